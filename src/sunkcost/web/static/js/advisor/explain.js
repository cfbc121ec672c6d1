// An ensemble's maps beside their blend.

import { api } from "../api.js";
import { Board } from "../board.js";
import { fill, h, sentence } from "../dom.js";

const SOURCES = {
  density: ["Density", "where each ship still fits"],
  montecarlo: ["Monte Carlo", "whole fleets drawn at random"],
  cnn: ["Neural network", "the odds, bent toward common habits"],
  infogain: ["Information gain", "what a shot would teach"],
};
const ABOUT = "The ensemble blends these maps, in the shares shown. Each is scaled so that its best cell has 100.";
const SECOND = "They take no account of who hid the fleet. This is a second opinion, so the advised shot may differ.";

export function explainPanel(game) {
  let drawn;
  const [maps, notes] = [h(".maps"), h(".stack")];
  const summary = h("summary", "Explain: the ensemble's maps and their blend");
  const body = h(".stack", h("p.note", `${ABOUT} ${SECOND}`), notes, maps);
  const element = h("details.card.explain", { ontoggle: draw }, summary, body);

  async function draw() {
    const { question, position, signal, stale, problem } = game;
    if (!element.open || stale || drawn === signal) return;
    drawn = signal;
    fill(notes);
    if (problem || position.finished) return fill(maps, h("p.note", "There is no shot to explain."));
    const figure = (title, about, heat) => {
      const board = new Board(position.rules, title);
      board.draw({ position, heat, relative: true });
      return h("figure", h("figcaption", h("b", title), h("span.note", about)), board.element);
    };
    fill(notes, h("p.note", "Working the maps out…"));
    try {
      const found = await api("explain", question, signal);
      const source = ({ name, percent, heat }) => {
        const [title, about] = SOURCES[name] ?? [name, ""];
        return figure(`${title} · ${percent}%`, about, heat);
      };
      const absent = ({ name, reason }) =>
        h("p.note", `The ${(SOURCES[name]?.[0] ?? name).toLowerCase()} is left out: ${reason}.`);
      fill(notes, found.left_out.map(absent));
      fill(maps, found.sources.map(source), figure("Blend", "the weighted sum", found.blend));
    } catch (error) {
      if (!signal.aborted) fill(notes, h("p.problem", sentence(error.message))), fill(maps);
    }
  }
  return { element, draw };
}
