// Changes to the list of shots. Each takes the game, and gives what differs in its next state.

import { api } from "../api.js";
import { button, h } from "../dom.js";
import { labelled } from "../rules.js";
import { UNTOLD, positionOf } from "../state.js";

/** The shots as told, each with its `turn` in Salvo. */
function numbered({ rules, shots, unordered, turns }) {
  const numbers = rules.turns === "salvo" ? turns.flatMap((size, turn) => Array(size).fill(turn + 1)) : [];
  return shots.map((shot, i) => ({ ...shot, turn: numbers[i - unordered] }));
}

/** The position's text with these shots in place of its own. A pasted grid stays as it is. */
function textOf({ grid, unordered }, shots) {
  const entries = shots.slice(unordered).map(({ text, turn }, i, all) => {
    if (i && turn === all[i - 1].turn) return `, ${text}`;
    return `\n${turn ? `Turn ${turn}: ` : ""}${text}`;
  });
  return (grid + entries.join("")).replace(/^\n/, "");
}

/** The `shots`, and the `entry` among them that a result on this cell replaces, or -1. */
export function placeFor(game, cell) {
  const [entry, { gap }] = [game.entryOf(cell), game.state];
  return gap && entry < 0 && !game.aims.includes(cell) ? gap : { shots: numbered(game.position), entry };
}

/** The text of what was known before a cell was shot. */
export function textBefore(game, cell) {
  const { shots, entry } = placeFor(game, cell);
  return entry < 0 ? game.state.text : textOf(game.position, shots.slice(0, entry));
}

/** A volley that is over keeps a `gap` for the shot that was really fired, until the next change. */
export function removed(game, cell) {
  const { shots, entry } = placeFor(game, cell);
  const gap = shots[entry]?.turn && !game.state.volley.includes(cell) && { shots, entry };
  return { text: textOf(game.position, shots.filter((shot) => shot.cell !== cell)), gap };
}

/** Add a cell's entry, or replace it. */
export function entered(game, cell, text) {
  const { shots, entry } = placeFor(game, cell);
  if (entry >= 0) return { text: textOf(game.position, shots.with(entry, { ...shots[entry], text })) };
  if (game.position.rules.turns !== "salvo") return { text: textOf(game.position, [...shots, { text }]) };
  // A volley is fired whole, so its first result fixes its size and its cells.
  const volley = [...(game.pending.length ? game.state.volley : (game.advised ?? Array(game.guns).fill(UNTOLD)))];
  if (!volley.includes(cell)) volley[volley.findLastIndex((each) => game.entryOf(each) < 0)] = cell;
  const turn = (shots.at(-1)?.turn ?? 0) + (game.midVolley ? 0 : 1);
  return { text: textOf(game.position, [...shots, { text, turn }]), volley };
}

/** Put the shot `change`, which may be on another cell, in the place of an `entry`. */
export async function mended({ state, position }, { entry, change }) {
  const { text } = await api("position", { ...positionOf(state.spec, position.text), entry, change });
  const [from, to] = [position.shots[entry].cell, change.split(" ")[0]];
  const swapped = { [to]: state.volley.includes(from) ? from : UNTOLD, [from]: to };
  return { text, volley: state.volley.map((cell) => swapped[cell] ?? cell) };
}

/** A button for each change that would mend an impossible position. */
export function suspectButtons({ rules, shots }, { suspects = [] }, accept) {
  const offer = (suspect) => {
    const words = labelled(rules, `${shots[suspect.entry].text} → ${suspect.change}`);
    return button([words, h("small", `${Math.max(Math.round(100 * suspect.chance), 1)}% likely`)], () => accept(suspect));
  };
  return suspects.length > 0 && [h("h2", "One change would mend it"), suspects.map(offer)];
}

/** Take back the last shot of either side. In Salvo its volley is then open again. */
export function takenBack(game) {
  const { position, state } = game;
  if (position.race?.last === "them") return { incoming: state.incoming.slice(0, -1) };
  const shots = numbered(position);
  const lastTurn = shots.filter(({ turn }) => turn && turn === shots.at(-1).turn).map(({ cell }) => cell);
  return { text: textOf(position, shots.slice(0, -1)), volley: game.midVolley ? state.volley : lastTurn };
}
