// The panel that names the cell to shoot and takes its result, and what a tap on either board means.

import { api } from "../api.js";
import { announce, button, capital, count, enable, fill, h, percent, problemLine, reveal } from "../dom.js";
import { labelled, shipCells, shipName } from "../rules.js";
import { UNTOLD, positionOf } from "../state.js";
import { entered, mended, placeFor, removed, suspectButtons, textBefore } from "./entries.js";

const ENDINGS = { you: "You win", them: "They win", draw: "A draw" };

export class Call {
  /** `onedit` opens the position as text, the way to change a pasted grid. `endings` follow a game's end. */
  constructor(game, onedit, endings) {
    Object.assign(this, { game, onedit, endings });
    const result = (value) => {
      const label = [capital(value), h("kbd", { "aria-hidden": "true" }, capital(value[0]))];
      return button(label, () => this.answer(value), { value, "aria-keyshortcuts": value[0] });
    };
    this.buttons = { miss: result("miss"), hit: result("hit"), sunk: result("sunk") };
    this.results = h(".row.fill.results", Object.values(this.buttons));
    this.heading = h("", { "aria-live": "polite", "aria-atomic": "true" });
    this.choices = h(".row.choices", { role: "group", "aria-label": "Which ship?" });
    this.problem = problemLine();
    [this.suspects, this.extras] = [h(".suspects"), h(".row")];
    const parts = [this.heading, this.results, this.choices, this.problem, this.suspects, this.extras];
    this.element = h("section.card.call.single-taps", { "aria-label": "Next shot" }, parts);
  }

  /** The entry that makes the position impossible. A grid is judged whole, so none of its cells is to blame. */
  get fault() {
    const { position, problem } = this.game;
    return problem?.entry >= position.unordered ? position.shots[problem.entry].cell : undefined;
  }

  /** The cell that a result goes to: the one tapped, or else the impossible entry, or else the engine's choice. */
  get target() {
    const { aims, position } = this.game;
    const advised = position.race?.turn === "them" ? undefined : aims.find((cell) => cell !== UNTOLD);
    return this.mending ? undefined : (this.picked ?? this.fault ?? advised);
  }

  /** Whose waters a narrow screen shows: those that the next tap is for, unless the player has turned it. */
  get waters() {
    const theirTurn = this.game.position.race?.turn === "them" && !this.target;
    return this.turned ?? (this.mending || theirTurn ? "mine" : "theirs");
  }

  get #inGrid() {
    const entry = this.game.entryOf(this.target);
    return entry >= 0 && entry < this.game.position.unordered;
  }

  /** Whether the result will take the place of a shot that was removed from an earlier volley. */
  get #fillsGap() {
    return this.target && placeFor(this.game, this.target) === this.game.state.gap;
  }

  /** Choose a cell of the opponent's board, or with `mending` one of their shots. An entry may be `moving`. */
  pick(picked, more = {}) {
    Object.assign(this, { picked, mending: null, moving: false, asking: false, turned: null }, more);
    this.game.changed();
  }

  go = (changes) => this.#travel(this.game.go(changes));
  undo = () => this.#travel(this.game.undo());
  redo = () => this.#travel(this.game.redo());

  /** Wait for a move to another state, where the tapped cell no longer applies. */
  async #travel(move) {
    const { picked, mending } = this;
    await move;
    if (picked === this.picked && mending === this.mending) this.pick(null);
  }

  /** A tap on the opponent's board chooses a cell, or gives the entry that is moving its new one. */
  tap(cell) {
    const { game } = this;
    if (!this.moving || game.entryOf(cell) >= 0) return this.pick(cell);
    const entry = game.entryOf(this.picked);
    // A wreck's cells belong to the old place.
    const change = game.position.shots[entry].text.replace(/ [A-Z]\d\S*$/, "").replace(this.picked, cell);
    return this.#mend({ entry, change });
  }

  /** It was meant for the position on show, and so is dropped if another comes first. */
  #mend(suspect) {
    const { position } = this.game;
    return this.go(() => position === this.game.position && mended(this.game, suspect));
  }

  /** A tap on my own board is their shot, or starts or ends the correction of one. */
  async receive(cell) {
    const { game, mending } = this;
    if (game.state.incoming.includes(cell)) return this.pick(null, { mending: cell !== mending && cell });
    if (game.position.race.winner && !mending) return;
    await this.go(() => {
      const { incoming, text } = game.state;
      if (incoming.includes(cell)) return null;
      if (mending) return { incoming: incoming.map((each) => (each === mending ? cell : each)) };
      return { incoming: [...incoming, cell], ...(!incoming.length && !text && { first: "them" }) };
    });
  }

  async answer(result) {
    const { game, target } = this;
    if (!target || this.busy || this.#inGrid || this.buttons[result].hidden) return;
    const named = result === "sunk" || (result === "hit" && game.position.rules.feedback === "name-hits");
    const question = { ...positionOf(game.state.spec, textBefore(game, target)), cell: target, result };
    const { answers } = named ? await this.#alone(api("answers", question, game.viewSignal)) : { answers: [] };
    // Where only one ship is possible the player has not named it, and a correction may yet change it.
    return answers.length > 1 ? this.#ask(target, result, answers) : this.#enter(target, `${target} ${result}`);
  }

  /** Take no other result until this is done. */
  #alone(work) {
    this.busy = true;
    return work.finally(() => (this.busy = false));
  }

  #ask(cell, result, answers) {
    const { rules } = this.game.position;
    // A ship without a name is announced by its length.
    const unnamed = (length) => rules.fleet.filter((ship) => !ship[0] && shipCells(ship) === Number(length));
    const kinds = (length) => [...new Set(unnamed(length).map(shipName))].join(" or ");
    const detail = (text) => labelled(rules, text).split(" ").slice(2).join(" ").replace(/^\d+$/, kinds);
    const ships = answers.map((text) => button(detail(text), () => this.#enter(cell, text)));
    const untold = button("Not told", () => this.#enter(cell, `${cell} ${result}`), { class: "quiet" });
    fill(this.choices, ships, untold, button("Back", () => this.pick(cell), { class: "quiet" }));
    this.pick(cell, { asking: result });
    ships[0].focus();
  }

  /** Without a `text`, the cell's entry is removed. */
  async #enter(cell, text) {
    const { game } = this;
    if (this.busy) return;
    const before = game.position.untold;
    await this.#alone(this.go(() => (text ? entered(game, cell, text) : removed(game, cell))));
    // After a correction, a ship that was worked out may be in doubt.
    const { untold, shots } = game.position;
    const doubted = shots.find((shot) => untold[shot.cell]?.length > 1 && before[shot.cell]?.length === 1);
    if (doubted && doubted.cell !== cell) this.#ask(doubted.cell, doubted.result, untold[doubted.cell]);
  }

  draw() {
    const { position, problem } = this.game;
    const [eyebrow, big, small] = this.#words().map((text) => labelled(position.rules, text));
    announce(this.heading, h("h2", eyebrow), h("p.headline", h("strong", big), h("span", small)));
    const idle = this.#inGrid || this.mending || (this.game.over && !this.target);
    this.results.hidden = Boolean(this.asking || idle);
    this.choices.hidden = !this.asking;
    this.buttons.sunk.hidden = position.rules.feedback === "silent";
    Object.values(this.buttons).forEach((each) => enable(each, this.target));
    this.problem.textContent = problem ? problem.message : "";
    if (problem !== this.offered) {
      this.offered = problem;
      fill(this.suspects, problem && suspectButtons(position, problem, (suspect) => this.#mend(suspect)));
      if (problem) reveal(this.suspects);
    }
    // Buttons that were made anew between a press and its release would lose the tap.
    announce(this.extras, this.asking ? [] : this.#extras());
    this.extras.hidden = !this.extras.children.length;
  }

  #words() {
    const { target, game, mending } = this;
    const { position, odds, stale, state, problem, aims } = game;
    const { race, shots, rules } = position;
    const entry = game.entryOf(target);
    if (this.asking) return ["Which ship?", target, this.asking];
    if (mending) return [`Correct their shot ${state.incoming.indexOf(mending) + 1}`, mending, "tap the right cell"];
    if (this.#inGrid) return ["From the pasted grid", target, shots[entry].result];
    if (entry >= 0) {
      const was = `was: ${shots[entry].text.replace(/^\S+ /, "")}`;
      return [`Correct entry ${entry + 1}`, target, this.moving ? `${was}. Tap a cell to move it` : was];
    }
    if (this.#fillsGap) return [`In place of entry ${state.gap.entry + 1}`, target, "in its volley"];
    if (target) {
      const known = odds && !stale && target in odds.probability;
      const chance = known ? `${percent(odds.probability[target])} chance of a hit` : "";
      if (rules.turns === "salvo" && aims.includes(target)) return [`Volley: ${aims.join(" ")}`, target, chance];
      return [target === aims[0] ? "Best shot" : "Your shot", target, chance];
    }
    if (problem) return ["Best shot", "–", "no advice"];
    const fired = count(shots.length, "shot");
    if (race?.winner) return ["Game over", ENDINGS[race.winner], `after ${fired} of yours`];
    if (race?.turn === "them") return [`${count(race.guns, "shot")} to come`, "Tap their shot", ""];
    if (game.over) return ["Game over", ...(position.finished ? ["Fleet sunk", `in ${fired}`] : ["Out of shots", `after ${fired}`])];
    return aims.length ? [`Volley: ${aims.join(" ")}`, "Tap its next cell", ""] : ["Best shot", "…", "thinking"];
  }

  /** Their actions look the cell up when pressed, since a button outlives the state that it was made in. */
  #extras() {
    const { game } = this;
    const cancel = button("Cancel", () => this.pick(null), { class: "quiet" });
    if (this.mending) {
      const without = (cell) => () => ({ incoming: game.state.incoming.filter((each) => each !== cell) });
      return [button("Remove this shot", () => this.go(without(this.mending))), cancel];
    }
    if (this.#inGrid || (game.problem?.entry >= 0 && !this.target)) return [button("Edit the grid", this.onedit)];
    if (game.entryOf(this.target) >= 0) {
      const move = !this.moving && button("Move it", () => this.pick(this.target, { moving: true }));
      return [move, button("Remove this entry", () => this.#enter(this.target)), this.picked && cancel];
    }
    if (this.#fillsGap) return [button("No, this is a new shot", () => game.go({ gap: null }))];
    if (game.problem) return [button("Try again", () => game.advise(true))];
    if (game.over && game.position.race?.turn !== "them") return this.endings;
    const cutShort = game.midVolley && !game.position.race && !game.position.rules.volley;
    return [cutShort && button("I fired no more this turn", () => this.go({ volley: [] }), { class: "quiet" })];
  }
}
