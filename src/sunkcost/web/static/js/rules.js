// Rules as the page holds them. A "spec" is what the API takes: a preset and any changes to it.

import { count } from "./dom.js";
import { isLine, spotsOf } from "./shapes.js";

const FEEDBACK = {
  silent: "Sinkings not told",
  sunk: "Sinkings told, without a name",
  name: "Sunk ships named",
  reveal: "Sunk ships shown",
  "name-hits": "Every hit named",
};
const TOUCH = { any: "Ships may touch", corners: "Only corners may touch", none: "No touching" };
const TURNS = {
  single: "One shot a turn",
  again: "A hit shoots again",
  salvo: "A shot for each ship afloat",
};
export const CHOICES = { touch: ["Ships", TOUCH], feedback: ["Announced", FEEDBACK], turns: ["Turns", TURNS] };
const OPTIONS = ["flip", "blocked", "limit", "volley"];
export const CHANGES = ["size", "fleet", ...Object.keys(CHOICES), ...OPTIONS];

export const cellName = (letter, number) => String.fromCharCode(65 + letter) + (number + 1);
/** A ship is its name or null, and its length or picture. */
export const isShaped = ([, form]) => typeof form === "string";
export const shipCells = (ship) => (isShaped(ship) ? spotsOf(ship[1]).length : ship[1]);
export const shipName = (ship) => ship[0] ?? `${shipCells(ship)}-cell ${isShaped(ship) ? "shape" : "ship"}`;

/** Text from the API as the players would say it. The rules' `labels` are such as "РЕСПУБЛИКА 1-10". */
export function labelled({ labels }, text) {
  const [letters, first] = labels?.split(/[ -]/) ?? [];
  const label = (cell) => ([...letters][cell.charCodeAt(0) - 65] ?? "?") + (cell.slice(1) - 1 + Number(first));
  return labels ? text.replace(/\b[A-Z]\d\d?\b/g, label) : text;
}

/** A spec with the labels of the rules in an answer, which a pasted text may have set. */
export const withLabels = (spec, { labels }) => ({ ...spec, labels });

/** The cell drawn at a row and column, and the reverse. */
export const cellAt = (rules, row, column) =>
  rules.letters === "rows" ? cellName(row, column) : cellName(column, row);
export function placeOf(rules, cell) {
  const place = [cell.charCodeAt(0) - 65, cell.slice(1) - 1];
  return rules.letters === "rows" ? place : place.reverse();
}
export const extent = (rules) => (rules.letters === "rows" ? rules.size : [rules.size[1], rules.size[0]]);

/** A ship's cells in the server's notation. They must be in its order, if the texts are to be the same. */
const placementText = (rules, cells) =>
  isLine(cells.map((cell) => placeOf(rules, cell))) ? `${cells[0]}-${cells.at(-1)}` : cells.join("+");

export const fleetText = (rules, fleet) => fleet.map((cells) => placementText(rules, cells)).join(" ");

/** Under a limit, how many shots a position has left. */
export const shotsLeft = ({ limit }, { shots }) => (limit ? Math.max(limit - shots.length, 0) : undefined);

export function specFrom(params) {
  const changes = [...CHANGES, "labels"].map((key) => [key, params.get(paramOf(key))]).filter(([, value]) => value);
  return { preset: params.get("rules") || "classic", ...Object.fromEntries(changes) };
}

/** A spec as it stands in the address. */
export function specParams({ preset, ...changes }) {
  const params = Object.entries(changes).map(([key, value]) => [paramOf(key), value]);
  return { rules: preset, ...Object.fromEntries(params) };
}

/** In the advisor's address, `volley` holds the cells of the volley that is being answered. */
const paramOf = (key) => (key === "volley" ? "guns" : key);

export function specOf({ labels, ...rules }, presets) {
  const names = Object.keys(presets).filter((name) => presets[name].letters === rules.letters);
  const preset = names.find((name) => JSON.stringify(presets[name]) === JSON.stringify(rules));
  return preset ? { preset, labels } : { preset: names[0], labels, ...changesTo(presets[names[0]], spelt(rules)) };
}

/** Spelt rules, without the options that the preset has just so. */
export function changesTo(preset, changes) {
  const usual = preset ? spelt(preset) : {};
  const needed = ([key, value]) => !OPTIONS.includes(key) || value !== usual[key];
  return Object.fromEntries(Object.entries(changes).filter(needed));
}

export function spelt({ size, fleet, touch, feedback, turns, flip = false, blocked, limit, volley }) {
  const ships = fleet.map((ship) => ship.join(" ").trim()).join(", ");
  const options = Object.entries({ flip, blocked: blocked?.join(" "), limit, volley });
  const texts = Object.fromEntries(options.map(([key, value]) => [key, String(value ?? "none")]));
  return { size: size.join("x"), fleet: ships, touch, feedback, turns, ...texts };
}

export function describe(rules) {
  const words = Object.entries(CHOICES).map(([key, [, texts]]) => texts[rules[key]].toLowerCase());
  if (rules.volley) words[2] = `${count(rules.volley, "shot")} a turn`;
  const options = [
    rules.flip && "shapes may be mirrored",
    rules.blocked && count(rules.blocked.length, "island"),
    rules.limit && `${count(rules.limit, "shot")} at most`,
  ];
  return [rules.size.join("×"), count(rules.fleet.length, "ship"), ...words, ...options].filter(Boolean).join(" · ");
}
