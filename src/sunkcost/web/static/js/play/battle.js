// A game in progress. The server holds it; the page shows what it is sent.

import { address, api, isFinal, latest } from "../api.js";
import { Board, boardCard, shotList, toggled } from "../board.js";
import { announce, button, dialog, enable, fill, h, note, pause, percent, reported, reveal, toast } from "../dom.js";
import { fleetText, labelled, specOf } from "../rules.js";
import { positionOf, toAddress } from "../state.js";
import { drawProof, lastRun, opponent, runLine, title } from "./words.js";

const REPLY_DELAY = 350;
const progress = (game) => `${game.volleys.length} ${game.winner}`;
/** Hints open each game with other shots, since an opponent that learns would notice. */
const hintSeed = (game) => parseInt(game.id.slice(0, 5), 16);

export class Battle {
  constructor(game, promised, { presets, levels }, signal, { onleave, onend }) {
    Object.assign(this, { game, promised, signal, onend, spec: specOf(game.rules, presets), aimed: [] });
    this.renewThoughts = latest(signal);
    const warning = h("p", "The engine wins, and shows you its fleet.");
    const giveUp = () => this.#run(() => this.#send("/resign", {}));
    const { fire, retry, hint, peek, resign, review, again } = (this.buttons = {
      fire: button("Fire", () => this.#fire(), { class: "primary" }),
      retry: button("Try again", () => this.#run(() => this.#send("")), { class: "primary" }),
      hint: button("Hint", () => this.#askHint()),
      peek: button("Engine's view", () => this.#togglePeek(), { "aria-pressed": "false" }),
      resign: button("Resign", () => dialog("Resign this game?", "Resign", warning, giveUp)),
      review: h("a.button.primary", "Review the game"),
      again: button("New game", () => onleave(this.spec)),
    });
    this.target = new Board(game.rules, "Enemy waters", { onpick: (cell) => this.#pick(cell) });
    this.advice = note({ role: "status" });
    const aiming = [h(".row.fill", fire, hint), this.advice];
    this.sides = {
      you: boardCard(this.target, "Enemy waters", "Chance of a ship, in percent", aiming),
      engine: boardCard(new Board(game.rules, "Your fleet"), "Your fleet", "Its favourite cell has 100", peek),
    };
    this.news = h(".news", { role: "status" });
    this.lists = { you: h("ol.entries.ours"), engine: h("ol.entries.theirs") };
    this.proof = h("section.card");
    const list = (side, heading) => h("section.card", h("h2", heading), this.lists[side]);
    const lists = [list("you", "Your shots"), list("engine", "The engine's shots")];
    this.elements = h(
      ".stack.battle",
      h("section.card.status", h("p.note.opponent", opponent(game, levels)), this.news, h(".row", retry, review, again)),
      h(".pair", this.sides.you.element, this.sides.engine.element, lists),
      h(".row.end", resign),
      this.proof,
    );
    // Another tab or device may have played on meanwhile.
    addEventListener("focus", () => this.#refresh(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.#refresh(), { signal });
  }

  resume() {
    if (!this.game.winner) this.target.stop.focus({ preventScroll: true });
    return this.#run(async () => this.game);
  }

  #send(route, body, signal = this.signal) {
    return api(`games/${this.game.id}${route}`, body, signal);
  }

  /** Show the game that `next` gives, and let the engine move for as long as it is its turn. */
  async #run(next) {
    if (this.busy) return;
    Object.assign(this, { busy: true, problem: null });
    this.#draw();
    try {
      this.#show(await next().catch((error) => this.#recover(error)));
      while (this.game.turn === "engine") {
        const reply = this.#send("/reply", {}).catch((error) => this.#recover(error));
        this.#show((await Promise.all([reply, pause(REPLY_DELAY)]))[0]);
      }
    } catch (error) {
      if (this.signal.aborted) return;
      this.problem = error;
    }
    this.busy = false;
    this.#draw();
    if (this.problem || this.game.winner) reveal(this.news.parentElement);
    else reported(() => this.#think())();
  }

  /** A move is refused if this page is behind the game, and then the game is all that is wanted. */
  async #recover(error) {
    const fresh = isFinal(error) && (await this.#send(""));
    if (!fresh || progress(fresh) === progress(this.game)) throw error;
    toast("This game has moved on in another window.");
    return fresh;
  }

  async #refresh() {
    const { game } = this;
    const fresh = !this.busy && this.elements.isConnected && (await this.#send("").catch(() => null));
    if (fresh && game === this.game && (this.problem || progress(fresh) !== progress(game))) this.#run(async () => fresh);
  }

  #show(game) {
    if (progress(game) !== progress(this.game)) Object.assign(this, { aimed: [], hint: null });
    this.game = game;
    if (game.winner) this.onend();
    Object.entries(this.lists).forEach(([side, list]) => fill(list, shotList(game.rules, game[side])));
    drawProof(this.proof, game, this.promised);
    this.#draw();
  }

  get #ready() {
    return this.game.turn === "you" && !this.busy && !this.problem;
  }

  #pick(cell) {
    const { you, guns, rules } = this.game;
    if (!this.#ready || you.shots.some((shot) => shot.cell === cell)) return;
    this.aimed = toggled(this.aimed, cell).slice(-guns);
    return rules.turns === "salvo" ? this.#draw() : this.#fire();
  }

  #fire() {
    const cells = this.aimed;
    if (this.game.rules.turns !== "salvo") this.aimed = [];
    return this.#run(() => this.#send("/shots", { cells }));
  }

  async #askHint() {
    const { game } = this;
    const question = { ...positionOf(this.spec, game.you.text), shots: game.guns, seed: hintSeed(game), game: game.id };
    announce(this.advice, "Thinking…");
    try {
      const hint = await api("advise", question, this.signal);
      if (progress(game) === progress(this.game)) this.hint = hint;
    } finally {
      this.#draw();
    }
  }

  #togglePeek() {
    this.peeking = !this.peeking;
    reveal(this.sides.engine.element);
    return this.#think();
  }

  /** The engine's view is fetched beside the game, which never waits for it. */
  async #think() {
    const signal = this.renewThoughts();
    this.#draw();
    try {
      this.thoughts = this.peeking && !this.game.winner && (await this.#send("/thoughts", undefined, signal)).heat;
    } catch (error) {
      if (!signal.aborted) this.peeking = false;
      throw error;
    } finally {
      this.#draw();
    }
  }

  #draw() {
    const { game, hint, aimed, buttons, problem } = this;
    const [runs, over] = [{ you: lastRun(game, "you"), engine: lastRun(game, "engine") }, Boolean(game.winner)];
    const cells = (shots) => shots.map((text) => text.split(" ")[0]);
    const rings = { last: cells(runs.you), best: hint?.shots, aim: aimed };
    this.sides.you.draw({ position: game.you, heat: hint?.probability, ships: game.reveal?.fleet, rings });
    this.sides.engine.draw({
      position: game.engine,
      heat: (this.peeking && !over && this.thoughts) || undefined,
      relative: true,
      ships: game.fleet,
      rings: { last: cells(runs.engine) },
    });

    const told = (who, shots) => labelled(game.rules, runLine(who, shots));
    const lines = game.volleys.length ? [told("You", runs.you), told("Engine", runs.engine)] : [];
    const opening = !lines.length && game.turn === "you" && note("Tap the enemy's waters to fire.");
    if (problem) announce(this.news, h("h1", "The game is held up"), h("p.problem", problem.message));
    else announce(this.news, h("h1", title(game, aimed)), opening, lines.map((line) => note(line)));
    const tries = hint?.shots.map((cell) => `${labelled(game.rules, cell)} (${percent(hint.probability[cell])})`);
    announce(this.advice, hint && `Try ${tries.join(", ")}. ${hint.reason ?? ""}`);

    const inPlay = { fire: !over && game.rules.turns === "salvo", hint: !over, peek: !over, resign: !over };
    const shown = { ...inPlay, retry: problem, review: over && game.you.shots.length, again: over || problem };
    Object.entries(shown).forEach(([name, show]) => (buttons[name].hidden = !show));
    enable(buttons.fire, this.#ready && aimed.length === game.guns);
    enable(buttons.hint, this.#ready);
    enable(buttons.resign, !this.busy);
    buttons.peek.ariaPressed = Boolean(this.peeking);
    this.sides.you.element.ariaBusy = Boolean(this.busy);
    if (over) buttons.review.href = this.#reviewLink();
  }

  #reviewLink() {
    const { you, engine, fleet, rules, level, prior, first } = this.game;
    const boards = { mine: fleetText(rules, fleet), incoming: engine.shots.map((shot) => shot.cell) };
    const state = { spec: this.spec, seed: hintSeed(this.game), text: you.text, volley: [], prior, against: level };
    return address("review", toAddress({ ...state, ...boards, first: first === "engine" ? "them" : "you" }));
  }
}
