// Before a game: the rules, the opponent and the fleet.

import { api, latest, remember } from "../api.js";
import { button, capital, enable, field, fill, h, memory, select } from "../dom.js";
import { describe, rulesPicker, specParams } from "../rules.js";
import { Harbour } from "./harbour.js";

export async function setup(root, spec, { presets, levels, profiles }, signal, onstart) {
  const renew = latest(signal);
  const last = memory.get("opponent") ?? {};
  const [waters, about, spoken] = [h(""), h("p.note"), h("p.unseen", { role: "status" })];
  const problem = h("p.problem", { role: "alert" });
  const picker = rulesPicker(presets, deal);
  const ladder = Object.keys(levels).map((name, i) => [name, `Level ${i + 1}: ${capital(name)}`]);
  const level = select(ladder, last.level ?? "density", { onchange: introduce });
  const manner = h("p.note");
  const first = select(
    [
      ["you", "You"],
      ["engine", "The engine"],
    ],
    last.first,
  );
  const name = h("input", { maxlength: 40, list: "profiles", value: last.profile, autocomplete: "off" });
  const named = field("Your name, if it should remember your habits", name);
  const start = button("Start the game", begin, { class: "primary" });
  let harbour;

  async function deal(chosen) {
    const { rules, fleet } = await api("place", { rules: chosen }, renew());
    spec = chosen;
    harbour = new Harbour(rules, fleet, (legal, move) => {
      enable(start, legal);
      spoken.textContent = move;
      problem.textContent = legal
        ? ""
        : `Move the marked ships apart: they may not ${rules.touch === "any" ? "overlap" : "touch"}.`;
    });
    fill(waters, harbour.element);
    picker.show(spec, rules);
    about.textContent = describe(rules);
    remember("play", specParams(spec));
  }

  async function begin() {
    const opponent = {
      level: level.value,
      first: first.value,
      profile: (!named.hidden && name.value.trim()) || null,
    };
    memory.set("opponent", opponent);
    enable(start, false);
    await onstart(
      await api("games", { rules: spec, fleet: harbour.text, ...opponent }, signal).finally(() =>
        enable(start, true),
      ),
    );
  }

  function introduce() {
    manner.textContent = `${levels[level.value]}.`;
    named.hidden = level.value !== "adaptive";
  }

  introduce();
  await deal(spec);
  const help = h(
    "p.note",
    "Drag a ship to move it, and tap it to turn it. By keyboard: Tab to a ship, then the arrows and R.",
  );
  const placing = h(
    "section.card",
    h("h1", "Place your fleet"),
    help,
    problem,
    spoken,
    h(
      ".row.fill",
      button("Shuffle", () => deal(spec)),
      start,
    ),
  );
  const known = h(
    "datalist",
    { id: "profiles" },
    profiles.map((value) => h("option", { value })),
  );
  const settings = h(
    "section.card",
    { "aria-label": "Settings" },
    field("Opponent", level),
    manner,
    named,
    known,
    picker.element,
    about,
    field("First shot", first),
  );
  fill(
    root,
    h(".split", h("section.card", { "aria-label": "Your fleet" }, waters), h(".stack", placing, settings)),
  );
}
