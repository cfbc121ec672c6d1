// The advisor's side panels. Each has an element, and a function that draws the game in it.

import { tryApi } from "../api.js";
import { Board, shipList, shotList } from "../board.js";
import { button, card, count, fill, h, note, percent, reported } from "../dom.js";
import { labelled, shotsLeft } from "../rules.js";
import { whyCard } from "../why.js";

export function whyPanel(game) {
  const reasons = whyCard(() => game.advise(true));
  function draw() {
    reasons.element.hidden = Boolean(game.problem || game.over || game.pending.length);
    reasons.draw(game.position.rules, game.why);
  }
  return { element: reasons.element, draw };
}

export function fleetPanel(game) {
  const element = card("Ships afloat");
  function draw() {
    const { position, odds, why } = game;
    const { rules, afloat, finished } = position;
    // The count is exact wherever there is one, even if the odds under a belief are sampled.
    const accuracy = odds?.exact ? "exact odds" : odds && `odds sampled to ±${Math.max(100 * odds.error, 0.1).toFixed(1)} points`;
    const left = [odds?.layouts && `${count(odds.layouts, "layout")} left · `, accuracy];
    // A grid may say how many ships are down without saying which.
    const ships = ((!game.stale && odds?.afloat) || afloat).reduce((sum, each) => sum + each, 0);
    const about = Math.abs(ships - Math.round(ships)) > 1e-6 ? "About " : "";
    const title = rules.feedback === "silent" && !finished ? "Fleet" : `${about}${Math.round(ships)} afloat`;
    const chance = why?.finish != null && ` · ${percent(why.finish)} chance of finishing`;
    const inHand = rules.limit && `${shotsLeft(rules, position)} of ${count(rules.limit, "shot")} left`;
    const limit = inHand && h("p.note.limit", inHand, chance);
    const status = h(".row.spread", h("h2", title), h("p.note.layouts", left));
    fill(element, status, h("p.problem.rough", odds?.warning ?? ""), shipList(rules, position), limit);
  }
  return { element, draw };
}

export function entriesPanel(game, call) {
  const [ours, theirs, hint] = [h("ol.entries.ours"), h("ol.entries.theirs"), note()];
  const heading = h("h2", "Their shots");
  let drawn;
  function draw() {
    const { position, problem } = game;
    if (drawn?.position === position && drawn.problem === problem) return;
    drawn = { position, problem };
    const { rules, shots, untold, unordered, race } = position;
    const entry = (label, style, i) => {
      const correct = () => (call.pick(shots[i].cell, { moving: true }), call.buttons.miss.focus());
      const [only, ...others] = untold[shots[i].cell] ?? [];
      const ship = !others.length && only && labelled(rules, only.slice(shots[i].text.length + 1));
      const words = [h("span.unseen", "Correct entry"), label, ship && h("i", { title: "Worked out" }, ship)];
      return button(words, correct, { class: i === problem?.entry ? "fault" : style });
    };
    const incoming = (label, style, i) => {
      const correct = () => (call.pick(null, { mending: race.incoming.shots[i].cell }), call.extras.firstChild.focus());
      return button([h("span.unseen", "Correct their shot"), label], correct, { class: style });
    };
    ours.hidden = !fill(ours, shotList(rules, position, entry)).children.length;
    heading.hidden = theirs.hidden = !fill(theirs, race && shotList(rules, race.incoming, incoming)).children.length;
    const start = "Fire at the amber cell and say what happened. If you shot elsewhere, tap that cell first.";
    const grid = `After a grid of ${count(unordered, "shot")} in unknown order.`;
    hint.textContent = unordered ? grid : ours.hidden ? start : "";
  }
  return { element: h("section.card", h("h2", "Your shots"), ours, hint, heading, theirs), draw };
}

const SOURCES = {
  density: ["Density", "where each ship still fits"],
  montecarlo: ["Monte Carlo", "whole fleets drawn at random"],
  cnn: ["Neural network", "the odds, bent toward common habits"],
  infogain: ["Information gain", "what a shot would teach"],
};
const ABOUT = "The ensemble blends these maps, in the shares shown. Each is scaled so that its best cell has 100.";
const SECOND = "They take no account of who hid the fleet. This is a second opinion, so the advised shot may differ.";

/** An ensemble's maps beside their blend. */
export function explainPanel(game) {
  let drawn;
  const [maps, notes] = [h(".maps"), h(".stack")];
  const summary = h("summary", "Explain: the ensemble's maps and their blend");
  const body = h(".stack", note(`${ABOUT} ${SECOND}`), notes, maps);
  const element = h("details.card.explain", { ontoggle: draw }, summary, body);

  async function draw() {
    const { question, position, signal, stale, problem } = game;
    if (!element.open || stale || drawn === signal) return;
    drawn = signal;
    fill(notes);
    if (problem || position.finished) return fill(maps, note("There is no shot to explain."));
    const figure = (title, about, heat) => {
      const board = new Board(position.rules, title);
      board.draw({ position, heat, relative: true });
      return h("figure", h("figcaption", h("b", title), h("span.note", about)), board.element);
    };
    fill(notes, note("Working the maps out…"));
    const found = await tryApi("explain", question, signal);
    if (found.problem) return fill(notes, h("p.problem", found.problem.message)), fill(maps);
    const named = (name) => SOURCES[name] ?? [name, ""];
    const source = ({ name, percent, heat }) => figure(`${named(name)[0]} · ${percent}%`, named(name)[1], heat);
    const absent = ({ name, reason }) => note(`The ${named(name)[0].toLowerCase()} is left out: ${reason}.`);
    fill(notes, found.left_out.map(absent));
    fill(maps, found.sources.map(source), figure("Blend", "the weighted sum", found.blend));
  }
  return { element, draw: reported(draw) };
}
