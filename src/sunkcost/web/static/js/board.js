// A board: a grid with one tab stop, walked with the arrow keys.

import { count, fill, h, note, setAttribute } from "./dom.js";
import { cellAt, extent, isShaped, labelled, placeOf, shipName, shotsLeft } from "./rules.js";
import { corner, drawShape, isLine, span, spotsOf } from "./shapes.js";

export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const LEVELS = 8;
const RINGS = { last: "last shot", best: "engine's choice", volley: "same volley", aim: "selected", fault: "impossible entry" };

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
export const toggled = (cells, cell) => (cells.includes(cell) ? cells.filter((each) => each !== cell) : [...cells, cell]);
const isSunk = (cells, shot) => cells.every((cell) => shot.has(cell));
const upTo = (n, make) => Array.from({ length: n }, (_, i) => make(i));

export class Board {
  /** `onpick` is called for a tap, Enter or Space on a cell, and `onwalk` when an arrow key reaches one. */
  constructor(rules, label, { onpick, onwalk } = {}) {
    const atSea = (action) => (cell) => rules.blocked?.includes(cell) || action?.(cell);
    Object.assign(this, { rules, onpick: atSea(onpick), onwalk: atSea(onwalk), cells: new Map(), hulls: [] });
    const [rows, columns] = extent(rules);
    const heading = (role, cell, letter) => h(".label", { role }, labelled(rules, cell).match(letter ? /\D+/ : /\d+/));
    const lettered = rules.letters === "rows";
    const line = (head, make) => h("", { role: "row" }, head, upTo(columns, make));
    const origin = h("", { role: "columnheader" }, h("span.unseen", "Row"));
    const top = line(origin, (column) => heading("columnheader", cellAt(rules, 0, column), !lettered));
    const cells = upTo(rows, (row) => {
      const head = heading("rowheader", cellAt(rules, row, 0), lettered);
      return line(head, (column) => this.#cell(cellAt(rules, row, column)));
    });
    // A click on a board that is only for show must not take the arrow keys from its view.
    const onmousedown = (event) => onpick || event.target.closest("button") || event.preventDefault();
    const settings = { role: "grid", "aria-label": label, onmousedown, onkeydown: (event) => this.#key(event) };
    this.grid = h(onpick ? ".board.live" : ".board", settings, top, cells);
    this.element = h(".frame", { "--rows": rows, "--columns": columns }, this.grid);
    this.#tabStop("A1");
    this.draw({});
  }

  /**
   * Show the shots of a `position`, a `heat` from 0 to 1 for each cell, `ships` as lists of cells,
   * and `rings`: lists of cells by kind. A `relative` heat is a score rather than a chance.
   */
  draw({ position, heat, relative = false, ships = [], rings = {}, islands = this.rules.blocked ?? [] }) {
    const results = new Map(position?.shots.map((shot) => [shot.cell, shot.result]));
    // Where the ships are on show, so is which of them are sunk, whatever the shooter can tell.
    const wrecks = ships.length ? ships.filter((cells) => isSunk(cells, results)).flat() : position?.wrecks;
    wrecks?.forEach((cell) => results.set(cell, "sunk"));
    islands.forEach((cell) => results.set(cell, "island"));
    const unshot = [...this.cells.keys()].filter((cell) => !results.has(cell));
    const level = scale(unshot.map((cell) => heat?.[cell] ?? 0));
    const hulled = new Set(ships.flat());
    for (const [name, cell] of this.cells) {
      const value = results.has(name) ? undefined : heat?.[name];
      const ring = Object.keys(RINGS).findLast((kind) => rings[kind]?.includes(name));
      setAttribute(cell, "data-result", results.get(name));
      setAttribute(cell, "data-heat", value > 0 && level(value));
      setAttribute(cell, "data-ring", ring);
      const text = value > (relative ? 0.005 : 0) ? figure(value) : "";
      // Writing even the same text makes the browser lay the cell out again.
      if (cell.firstChild.textContent !== text) cell.firstChild.textContent = text;
      const odds = value !== undefined && `${figure(value)} ${relative ? "of 100" : "percent"}`;
      const words = [labelled(this.rules, name), hulled.has(name) && "ship", results.get(name), odds, RINGS[ring]];
      setAttribute(cell, "aria-label", words.filter(Boolean).join(", "));
    }
    this.grid.classList.toggle("heated", Boolean(heat));
    this.hulls.forEach((hull) => hull.remove());
    this.hulls = ships.map((cells) => this.lay(h(".hull", { "aria-hidden": "true" }), cells));
    this.grid.append(...this.hulls);
  }

  /** Stretch an element over a ship's cells. One that is not straight is drawn in parts, with any `label`. */
  lay(hull, cells, label) {
    const spots = cells.map((cell) => placeOf(this.rules, cell));
    const [[top, left], [rows, columns]] = [corner(spots), span(spots)];
    hull.style.gridArea = `${top + 2} / ${left + 2} / span ${rows} / span ${columns}`;
    return isLine(spots) ? hull : drawShape(hull, spots, label);
  }

  #cell(name) {
    const listeners = { onclick: () => this.onpick(name), onfocus: () => this.#tabStop(name) };
    const cell = h(".cell", { role: "gridcell", tabindex: -1, "data-cell": name, ...listeners }, h("span"));
    this.cells.set(name, cell);
    return cell;
  }

  #tabStop(name) {
    if (this.stop) this.stop.tabIndex = -1;
    this.stop = this.cells.get(name);
    this.stop.tabIndex = 0;
  }

  #key(event) {
    const name = event.target.dataset.cell;
    if (!name || !(event.key in ARROWS || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (!(event.key in ARROWS)) return event.repeat || this.onpick(name);
    const [limits, step] = [extent(this.rules), ARROWS[event.key]];
    const place = placeOf(this.rules, name).map((at, i) => clamp(at + step[i], 0, limits[i] - 1));
    const next = cellAt(this.rules, ...place);
    this.cells.get(next).focus();
    return this.onwalk(next);
  }
}

/** A function from a value to its colour, stretched over these values. Equal values all get a mild one. */
function scale(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (most - least < 1e-9) return () => 2;
  return (value) => Math.min(Math.floor((LEVELS * (value - least)) / (most - least)), LEVELS - 1);
}

/** A percentage that never rounds to certainty. */
function figure(value) {
  if (value > 0 && value < 0.005) return "<1";
  return String(value > 1 - 1e-9 ? 100 : Math.min(Math.round(100 * value), 99));
}

export function legend(text) {
  const steps = upTo(LEVELS, (level) => h("span", { "data-heat": level }));
  return h("p.legend", h("span.scale", steps), text);
}

/** The fleet as a list, with the sunk ships struck out: as the `position` tells, unless its `ships` are known. */
export function shipList(rules, position, ships) {
  const shot = new Set(position.shots.map(({ cell }) => cell));
  const afloat = ships?.map((cells) => !isSunk(cells, shot)) ?? position.afloat;
  const plain = rules.fleet.every((ship) => !ship[0] && !isShaped(ship));
  const asDrawn = (spot) => (rules.letters === "rows" ? spot : spot.reverse());
  const item = (ship, i) => {
    const spots = isShaped(ship) ? spotsOf(ship[1]).map(asDrawn) : spotsOf("X".repeat(ship[1]));
    const icon = drawShape(h("span.icon"), spots);
    const name = h(plain ? "span.unseen" : "span", shipName(ship));
    return h(afloat[i] ? "li" : "li.down", icon, name, h("span.unseen", afloat[i] ? " afloat" : " sunk"));
  };
  return h("ul.ships", rules.fleet.map(item));
}

/** A position's ordered shots, the latest first. `chip` makes one's element from its label, class and index. */
export function shotList(rules, { shots, unordered }, chip = (label, style) => h("span", { class: style }, label)) {
  const entry = ({ text, result }, i) =>
    h("li", chip([h("small", i + 1), labelled(rules, text)], result === "miss" ? "" : "struck", i));
  return shots.map(entry).slice(unordered).reverse();
}

/** A field for a position, as people type it. */
export function positionBox(rules, text, settings) {
  const placeholder = labelled(rules, "B2 miss, C3 hit, C4 sunk destroyer");
  return h("textarea", { spellcheck: "false", placeholder, ...settings }, text);
}

/** A card with a board, any `controls`, its ships, and a legend while it has a heatmap. */
export function boardCard(board, title, scale, controls) {
  const [ships, key, tally] = [h(""), legend(scale), note()];
  const element = h("section.card", h(".row.spread", h("h2", title), tally), board.element, controls, ships, key);
  function draw(view) {
    board.draw(view);
    fill(ships, shipList(board.rules, view.position, view.ships));
    const left = shotsLeft(board.rules, view.position);
    tally.textContent = count(view.position.shots.length, "shot") + (left >= 0 ? `, ${left} left` : "");
    key.style.visibility = view.heat ? "" : "hidden";
  }
  return { element, draw };
}
