// The advisor's game, apart from how it is drawn: what the player said, its history, and the advice for it.

import { address, api, latest, remember } from "../api.js";
import { memory, toast } from "../dom.js";
import { shotsLeft } from "../rules.js";
import { beliefsOf, boardsOf, fromAddress, toAddress } from "../said.js";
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
    return { rules: this.state.spec, position: this.position.worked_out };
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
    const move = this.#queue.then(() => this.#move(typeof changes === "function" ? changes() : changes, rewrite));
    this.#queue = move.catch(() => this.position && this.changed());
    return move;
  }

  async #move(changes, rewrite) {
    if (!changes) return;
    const [{ signs, ...state }, opening] = [{ ...this.state, ...changes }, !this.position];
    this.position = await api("position", { ...boardsOf(state), signs }, this.viewSignal);
    rewrite();
    // The text that comes back is in the usual signs.
    this.state = { ...state, text: this.position.text };
    // Links of release 0.1.0 hold only the cells that were yet to be answered.
    const flying = this.position.rules.turns === "salvo" && (opening ? this.pending.length : this.midVolley);
    if (!flying) this.state.volley = [];
    this.#store();
    this.advise();
  }

  #store() {
    remember("advisor", toAddress(this.state));
    memory.set("advisor", address("advisor", toAddress(this.state)));
  }

  /** Ask for whatever the last move has outdated, or `again` for everything. */
  advise(again = false) {
    const question = { ...this.question, ...beliefsOf(this.state) };
    const wanted = !this.over && !this.pending.length && { shots: this.guns, agent: this.state.agent };
    const asked = JSON.stringify([question, wanted]);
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
      this.advised = (await api("choose", { ...question, ...wanted }, signal)).shots;
      this.changed();
      this.why = await askWhy({ ...question, ...wanted }, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (this.state.agent && error.code === "not-trained") return this.#dropStranger();
      Object.assign(this, { problem: error, odds: this.stale ? null : this.odds, stale: false });
    }
    this.changed();
  }

  /** The ensemble's network knows one board and fleet. Under other rules the usual adviser takes over. */
  #dropStranger() {
    this.state = { ...this.state, agent: null };
    toast("The ensemble was not trained for these rules, so the advice assumes ships placed at random.");
    this.#store();
    this.advise();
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
