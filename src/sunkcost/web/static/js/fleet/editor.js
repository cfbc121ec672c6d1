// Placing a fleet: drag a ship or move it with the arrow keys; a tap, Enter or R turns it.

import { ARROWS, Board, clamp } from "../board.js";
import { h } from "../dom.js";
import { cellAt, extent, isShaped, labelled, placeOf, shipCells, shipName } from "../rules.js";
import { corner, span, waysOf } from "../shapes.js";

/** Whether two cells of different ships, this many rows and columns apart, break the touch rule. */
const TOO_CLOSE = {
  any: (rows, columns) => rows + columns === 0,
  corners: (rows, columns) => rows + columns <= 1,
  none: (rows, columns) => Math.max(rows, columns) <= 1,
};

export class FleetEditor {
  /** `onchange` is told the fleet, whether it is legal, and what the last move did. */
  constructor(rules, fleet, onchange) {
    Object.assign(this, { rules, onchange, board: new Board(rules, "Your board") });
    this.ships = fleet.map((cells, i) => {
      const spots = cells.map((cell) => placeOf(rules, cell));
      // It lies in the first of its ways.
      const ways = waysOf(spots, rules.flip).filter((way) => Math.min(...this.#room(way)) >= 0);
      const [kind, at] = [rules.fleet[i], corner(spots)];
      const ship = { kind, at, ways, label: kind[0] ?? shipCells(kind) };
      ship.hull = this.#hull(ship);
      return ship;
    });
    this.board.grid.role = "group";
    this.board.stop.tabIndex = -1;
    [...this.board.grid.children].forEach((row) => (row.ariaHidden = "true"));
    this.board.grid.append(...this.ships.map((ship) => ship.hull));
    this.element = this.board.element;
    this.#draw();
  }

  #places({ at: [row, column], ways }) {
    return ways[0].map(([down, across]) => [row + down, column + across]);
  }

  #cells(ship) {
    return this.#places(ship).map((place) => cellAt(this.rules, ...place));
  }

  /** How far down and across a ship that lies this way can start. */
  #room(way) {
    return extent(this.rules).map((side, i) => side - span(way)[i]);
  }

  #move(ship, at) {
    ship.at = at.map((place, i) => clamp(place, 0, this.#room(ship.ways[0])[i]));
    this.#draw(ship);
  }

  #shift(ship, from, steps) {
    this.#move(ship, [from[0] + steps[0], from[1] + steps[1]]);
  }

  #hull(ship) {
    let grip, dragged;
    const turn = () => (ship.ways.push(ship.ways.shift()), this.#move(ship, ship.at));
    const onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in ARROWS) this.#shift(ship, ship.at, ARROWS[event.key]);
      else if (["r", "enter", " "].includes(event.key.toLowerCase())) turn();
      else return;
      event.preventDefault();
    };
    const onpointerdown = (event) => {
      ship.hull.setPointerCapture(event.pointerId);
      [grip, dragged] = [{ from: [event.clientY, event.clientX], at: ship.at }, false];
    };
    const onpointermove = (event) => {
      if (!grip) return;
      const side = this.board.grid.clientWidth / (extent(this.rules)[1] + 0.6);
      const steps = [event.clientY, event.clientX].map((to, i) => Math.round((to - grip.from[i]) / side));
      dragged ||= steps.some(Boolean);
      if (dragged) this.#shift(ship, grip.at, steps);
    };
    const onlostpointercapture = () => (grip = null);
    const onclick = () => dragged || turn();
    const listeners = { onkeydown, onpointerdown, onpointermove, onlostpointercapture, onclick };
    return h("button.hull", { type: "button", ...listeners }, ship.label);
  }

  #draw(moved) {
    const near = ([row, column], [otherRow, otherColumn]) =>
      TOO_CLOSE[this.rules.touch](Math.abs(row - otherRow), Math.abs(column - otherColumn));
    const clash = (one, other) =>
      one !== other && this.#places(one).some((a) => this.#places(other).some((b) => near(a, b)));
    const faults = this.ships.map((ship) => {
      const [cells, shaped] = [this.#cells(ship), isShaped(ship.kind)];
      const aground = cells.some((cell) => this.rules.blocked?.includes(cell)) && "on an island";
      const fault = aground || (this.ships.some((other) => clash(ship, other)) && "too close to another");
      const where = labelled(this.rules, shaped ? cells.join(" ") : `${cells[0]} to ${cells.at(-1)}`);
      this.board.lay(ship.hull, cells, ship.label);
      ship.hull.classList.toggle("upright", !shaped && span(ship.ways[0])[0] > 1);
      ship.hull.classList.toggle("clash", Boolean(fault));
      ship.hull.ariaLabel = [shipName(ship.kind), where, fault].filter(Boolean).join(", ");
      return fault;
    });
    const fleet = this.ships.map((ship) => this.#cells(ship));
    this.onchange(fleet, !faults.some(Boolean), moved?.hull.ariaLabel ?? "");
  }
}
