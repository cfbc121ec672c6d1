// Choosing a fleet: by hand, at random, hard to find, as last time, or pasted. The browser keeps the draft.

import { api, latest } from "../api.js";
import { Refusal, button, causeOf, dialog, enable, field, fill, h, memory, note, problemLine } from "../dom.js";
import { fleetText, labelled, withLabels } from "../rules.js";
import { FleetEditor } from "./editor.js";

const HELP = "Drag a ship to move it, and tap it to turn it. By keyboard: Tab to a ship, then the arrows and R.";
const PASTE_HELP = "Give each ship's ends, such as A1-A3, or paste a grid.";

/** A fleet carries over between rules that agree in this. */
const settingOf = ({ size, fleet, flip }) => JSON.stringify([size, fleet.map(([, form]) => form), Boolean(flip)]);

export class FleetChooser {
  #dealing = null;

  /** `name` keeps its drafts apart from another view's. A hard-to-find fleet allows for the `profile`. */
  constructor(name, signal, { onchange, profile } = {}) {
    Object.assign(this, { name, onchange, profile, renew: latest(signal), board: h("") });
    // A toast would lie behind the dialog that a chooser may be in.
    const failed = (error) => (this.problem.textContent = causeOf(error));
    const source = (label, ...how) => button(label, () => this.#deal(this.spec, ...how).catch(failed));
    const [shuffle, hide] = [source("Shuffle"), source("Hard to find", { hidden: true, profile })];
    this.last = source("Last fleet", {}, "last");
    this.problem = problemLine();
    [this.help, this.spoken] = [note(), h("p.unseen", { role: "status" })];
    const sources = h(".sources", shuffle, hide, this.last, button("Paste", () => this.#paste()));
    this.controls = [this.problem, this.spoken, sources, this.help];
  }

  /** Show the fleet given as text, or else the draft for these rules, or else a random one. */
  open(spec, fleet) {
    return fleet ? this.#deal(spec, { fleet, labelled: false }) : this.#deal(spec, {}, this.name);
  }

  /** Whether the fleet on show is legal, and no other is on its way. */
  get ready() {
    return this.legal && !this.#dealing;
  }

  get text() {
    if (!this.ready) throw new Refusal(this.#dealing ? "a fleet is still on its way" : "move the marked ships apart");
    return fleetText(this.rules, this.fleet);
  }

  /** The draft has gone into a game. */
  markPlayed() {
    memory.set(this.#key("last"), this.fleet);
    memory.set(this.#key(this.name), null);
  }

  #key(shelf) {
    return `fleet.${shelf}.${settingOf(this.rules)}`;
  }

  /** Ask the server for a fleet. One that is kept on the `shelf` goes before it. */
  async #deal(spec, wishes, shelf) {
    const signal = (this.#dealing = this.renew());
    this.#changed();
    try {
      const { rules, fleet } = await api("place", { rules: spec, ...wishes }, signal);
      Object.assign(this, { spec: withLabels(spec, rules), rules });
      const editor = new FleetEditor(rules, memory.get(this.#key(shelf)) ?? fleet, this.#moved.bind(this));
      fill(this.board, editor.element);
      enable(this.last, memory.get(this.#key("last")));
      this.help.textContent = HELP + (rules.flip ? " After its turns, a shape comes mirrored." : "");
    } finally {
      if (this.#dealing === signal) this.#dealing = null;
      this.#changed();
    }
  }

  #moved(fleet, legal, move) {
    Object.assign(this, { fleet, legal });
    memory.set(this.#key(this.name), fleet);
    this.spoken.textContent = move;
    const fault = this.rules.touch === "any" ? "overlap" : "touch";
    const ashore = this.rules.blocked ? ", or lie on an island" : "";
    this.problem.textContent = legal ? "" : `Move the marked ships apart: they may not ${fault}${ashore}.`;
    this.#changed();
  }

  #changed() {
    this.board.ariaBusy = Boolean(this.#dealing);
    this.onchange?.();
  }

  #paste() {
    const { rules, fleet } = this;
    const box = h("textarea", { rows: 6, spellcheck: "false", required: true }, labelled(rules, fleetText(rules, fleet)));
    const content = [field("Fleet", box), note(labelled(rules, PASTE_HELP))];
    dialog("Paste a fleet", "Place these ships", content, () => this.#deal(this.spec, { fleet: box.value }));
    box.select();
  }
}
