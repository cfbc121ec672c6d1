// The advisor's boards, and the race between them. Each panel has an element, and a function that draws it.

import { Board, legend, shipList } from "../board.js";
import { announce, button, card, count, fill, h, setAttribute } from "../dom.js";
import { labelled } from "../rules.js";
import { assuming } from "../state.js";

/** A card whose board is made anew when the rules change. */
function waters(label, actions, ...below) {
  const element = card(label);
  let board;
  function boardFor(rules) {
    if (JSON.stringify(board?.rules) === JSON.stringify(rules)) return board;
    board = new Board(rules, label, actions);
    fill(element, h("h2.whose", label), board.element, below);
    return board;
  }
  return { element, boardFor };
}

export function boardsPanel(game, call) {
  const ships = h("");
  const aiming = { onpick: (cell) => call.tap(cell), onwalk: (cell) => call.moving || call.pick(cell) };
  const theirs = waters("Opponent's board", aiming, legend("Chance of a ship, in percent"));
  const mine = waters("Your board", { onpick: (cell) => call.receive(cell) }, ships);
  const element = h(".boards.single-taps", theirs.element, mine.element);
  function draw() {
    const { position, odds, stale, aims } = game;
    const { rules, race } = position;
    const board = theirs.boardFor(rules);
    board.draw({ position, heat: odds?.probability, rings: { best: aims, aim: [call.target], fault: [call.fault] } });
    board.grid.classList.toggle("stale", stale);
    board.grid.ariaBusy = stale;
    element.dataset.waters = call.waters;
    mine.element.hidden = !race;
    if (!race) return;
    const rings = { last: race.latest.map((shot) => shot.cell), aim: [call.mending] };
    mine.boardFor(rules).draw({ position: race.incoming, ships: race.fleet, rings });
    fill(ships, shipList(rules, race.incoming, race.fleet));
  }
  return { element, draw };
}

/** A percentage that is 0 or 100 only once the game is over. */
const rounded = (chance, over) => (over ? 100 * chance : Math.min(Math.max(Math.round(100 * chance), 1), 99));

export function racePanel(game, call) {
  const turn = h("h2");
  const turnOver = () => call.pick(null, { turned: call.waters === "mine" ? "theirs" : "mine" });
  const other = button("", turnOver, { class: "quiet turner" });
  const bar = h(".odds-bar", { role: "meter", "aria-label": "Chance of winning" });
  const [figures, news] = [h("p.figures"), h("p.note.news", { role: "status" })];
  const forecast = h(".forecast", bar, figures);
  const element = h("section.card.race", { "aria-label": "The race" }, h(".row.spread", turn, other), forecast, news);
  const retry = button("Try again", () => game.advise(true), { class: "quiet" });
  function draw() {
    const { win, position } = game;
    const { race } = position;
    element.hidden = !race;
    if (!race) return;
    turn.textContent = { you: "Your turn", them: "Their turn" }[race.turn] ?? "Game over";
    announce(other, call.waters === "mine" ? "Show their board" : "Show my board");
    const told = labelled(position.rules, race.latest.map((shot) => shot.text).join(", "));
    announce(news, told ? `They fired ${told}.` : "Tap your board where they fire.");
    forecast.classList.toggle("stale", !win);
    forecast.ariaBusy = !win;
    if (!win) return;
    const known = win.win != null;
    const chance = known && rounded(win.win, race.winner);
    bar.hidden = !known;
    bar.style.setProperty("--share", chance / 100);
    setAttribute(bar, "aria-valuenow", chance);
    const yours = h("span", !race.winner && `You need ${count(Math.round(win.your_shots_left), "shot")}`);
    const theirs = h("span", !race.winner && `They need ${Math.round(win.their_shots_left)}`);
    const middle = h("b", `${chance}% to win`, win.draw >= 0.005 && `, ${Math.round(100 * win.draw)}% to draw`);
    if (known) return announce(figures, yours, middle, theirs, !race.winner && h("i", assuming(win.against)));
    const cause = win.problem && !game.problem && [" ", win.problem.message, retry];
    fill(figures, h("span", "The chance of winning is not known.", cause));
  }
  return { element, draw };
}
