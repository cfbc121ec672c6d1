// Before a game: the rules, the opponent and the fleet.

import { api, latest, remember } from "../api.js";
import { button, card, enable, field, h, memory, note, offer, select } from "../dom.js";
import { FleetChooser } from "../fleet/chooser.js";
import { nameBox, rulesPicker } from "../picker.js";
import { describe, specParams } from "../rules.js";
import { levelName } from "./words.js";

/** Returns the form, once it has a fleet. */
export async function setup(spec, { presets, levels }, signal, onstart) {
  const [last, renew] = [memory.get("opponent") ?? {}, latest(signal)];
  const [about, manner, picker] = [note(), note(), rulesPicker(presets, change)];
  const level = h("select", { onchange: () => ((chosen = level.value), draw()) });
  const first = select(Object.entries({ you: "You", engine: "The engine" }), last.first);
  const [name, known] = nameBox(last.profile);
  const named = field("Your name, if it should remember your habits", name);
  const start = button("Start the game", begin, { class: "primary" });
  const chooser = new FleetChooser("play", signal, { onchange: draw });
  let [chosen, able, waits] = [last.level ?? "density", [], 0];

  /** Nothing starts while the rules are changing, or a game is being made. */
  async function waitFor(work) {
    waits++;
    draw();
    return work().finally(() => (waits--, draw()));
  }

  function change(rules) {
    return waitFor(async () => {
      const { agents } = await api("agents", { rules }, renew());
      await chooser.open(rules);
      able = Object.keys(levels).filter((each) => agents.includes(each));
    });
  }

  async function begin() {
    const profile = (!named.hidden && name.value.trim()) || null;
    const opponent = { level: chosen, first: first.value, profile };
    const fleet = { rules: chooser.spec, fleet: chooser.text, labelled: false };
    const game = await waitFor(() => api("games", { ...fleet, ...opponent }, signal));
    chooser.markPlayed();
    onstart(game);
  }

  function draw() {
    const plays = able.includes(chosen);
    offer(level, able.map((each) => [each, levelName(each, levels)]), chosen, levelName(chosen, levels));
    manner.textContent = plays ? `${levels[chosen]}.` : "It cannot play these rules: choose another opponent.";
    named.hidden = chosen !== "adaptive";
    enable(start, chooser.ready && plays && !waits);
    if (waits || !chooser.rules) return;
    picker.show(chooser.spec, chooser.rules);
    about.textContent = describe(chooser.rules);
    remember("play", specParams(chooser.spec));
  }

  await change(spec);
  const placing = h("section.card", h("h1", "Place your fleet"), chooser.controls, start);
  const opponent = [field("Opponent", level), manner, named, known];
  const settings = card("Settings", opponent, picker.element, about, field("First shot", first));
  settings.oninput = () => memory.set("opponent", { level: level.value, first: first.value, profile: name.value });
  return h(".split", card("Your fleet", chooser.board), h(".stack", placing, settings));
}
