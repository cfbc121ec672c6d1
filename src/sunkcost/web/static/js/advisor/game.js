// The advisor's game, apart from how it is drawn: what the player said, its history, and the advice for it.

import { address, api, latest, remember } from "../api.js";
import { memory } from "../dom.js";
import { shotsLeft, withLabels } from "../rules.js";
import { beliefsOf, boardsOf, fromAddress, hasBegun, positionOf, toAddress } from "../state.js";
import { askWhy } from "../why.js";
import { takenBack } from "./entries.js";

export class Game {
  #queue = Promise.resolve();
  #asked;
  #counted;

  /** `changed` is called whenever there is something new to draw. */
  constructor(params, signal, changed) {
    Object.assign(this, { changed, viewSignal: signal, past: [], future: [], state: fromAddress(params) });
    this.renew = { shot: latest(signal), win: latest(signal) };
  }

  /** What was said, with each ship that follows from it. */
  get known() {
    return { ...this.state, text: this.position.worked_out };
  }

  get question() {
    return positionOf(this.state.spec, this.position.worked_out);
  }

  /** Whether there is no shot left to advise. */
  get over() {
    const { position } = this;
    return position.finished || shotsLeft(position.rules, position) === 0 || Boolean(position.race?.winner);
  }

  /** The size of my next volley. */
  get guns() {
    const { position, state } = this;
    const { turns, volley, fleet } = position.rules;
    const told = turns === "salvo" ? (volley ?? state.guns ?? fleet.length) : 1;
    return position.race?.volley ?? Math.min(told, shotsLeft(position.rules, position) ?? told);
  }

  /** The cells of the volley in the air that have no result yet. */
  get pending() {
    return this.over ? [] : this.state.volley.filter((cell) => this.entryOf(cell) < 0);
  }

  get midVolley() {
    return this.pending.length > 0 && this.pending.length < this.state.volley.length;
  }

  /** The cells to fire at, or to give the results of. */
  get aims() {
    return this.pending.length ? this.pending : (this.advised ?? []);
  }

  /** Where a cell stands among the entries, or -1. */
  entryOf(cell) {
    return this.position.shots.findIndex((shot) => shot.cell === cell);
  }

  /**
   * Move to a new state, unless the server cannot read it. An impossible position is kept.
   * `changes` may be a function, which is called once every earlier move is done.
   */
  go(changes, rewrite = () => ((this.future = []), this.past.push(this.state))) {
    const move = this.#queue.then(async () => this.#move(typeof changes === "function" ? await changes() : changes, rewrite));
    this.#queue = move.catch(() => this.position && this.changed());
    return move;
  }

  async #move(changes, rewrite) {
    if (!changes) return;
    const [state, opening] = [{ ...this.state, gap: null, ...changes }, !this.position];
    this.position = await api("position", boardsOf(state), this.viewSignal);
    rewrite();
    // A profile knows a game by its id, which it has from its first shot on.
    const id = hasBegun(state) ? (state.id ?? Math.random().toString(36).slice(2)) : null;
    this.state = { ...state, id, text: this.position.text, spec: withLabels(state.spec, this.position.rules) };
    // A link may hold only the cells that are yet to be answered.
    const flying = this.position.rules.turns === "salvo" && (opening ? this.pending.length : this.midVolley);
    if (!flying) this.state.volley = [];
    remember("advisor", toAddress(this.state));
    memory.set("advisor", address("advisor", toAddress(this.state)));
    memory.set("seed", hasBegun(this.state) ? null : this.state.seed);
    this.advise();
  }

  /** Ask for whatever the last move has outdated, or `again` for everything. */
  advise(again = false) {
    const wanted = !this.over && !this.pending.length && { shots: this.guns };
    // The three routes get the very same question, so that the engine works each part out once.
    const question = { ...this.question, ...beliefsOf(this.state), ...wanted };
    const asked = JSON.stringify(question);
    if (again || this.problem || asked !== this.#asked) this.#adviseShot(question, wanted);
    this.#asked = asked;
    this.#forecast();
    this.changed();
  }

  /** The odds, then the shot, then its reasons. Until they come, `odds` is stale and nothing is advised. */
  async #adviseShot(question, wanted) {
    const signal = this.renew.shot();
    Object.assign(this, { stale: true, problem: null, advised: null, why: null, signal });
    try {
      this.#counted = api("odds", question, signal);
      Object.assign(this, { odds: await this.#counted, stale: false });
      this.changed();
      if (!wanted) return;
      this.advised = (await api("choose", question, signal)).shots;
      this.changed();
      this.why = await askWhy(question, signal);
    } catch (error) {
      if (signal.aborted) return;
      Object.assign(this, { problem: error, odds: this.stale ? null : this.odds, stale: false });
    }
    this.changed();
  }

  /** The chance of winning. It waits for the odds, so that it never delays them. */
  async #forecast() {
    const signal = this.renew.win();
    this.win = null;
    if (!this.position.race) return;
    const question = { ...boardsOf(this.known), ...beliefsOf(this.state), against: this.state.against };
    try {
      await this.#counted;
      this.win = await api("win", question, signal);
    } catch (problem) {
      if (signal.aborted) return;
      this.win = { problem };
    }
    this.changed();
  }

  get canUndo() {
    return this.past.length > 0 || this.position.shots.length > this.position.unordered || this.state.incoming.length > 0;
  }

  /** After a reload there is no history, so undo takes the last shot back. */
  undo() {
    const before = () => this.canUndo && (this.past.at(-1) ?? takenBack(this));
    return this.go(before, () => (this.past.pop(), this.future.push(this.state)));
  }

  redo() {
    return this.go(() => this.future.at(-1), () => (this.future.pop(), this.past.push(this.state)));
  }
}
