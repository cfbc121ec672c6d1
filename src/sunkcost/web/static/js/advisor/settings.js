// The advisor's settings. Each menu is drawn from the state, so it never shows a choice that did not take.

import { api, isFinal } from "../api.js";
import { announce, button, capital, card, field, h, note, offer } from "../dom.js";
import { rulesPicker } from "../picker.js";
import { describe, labelled } from "../rules.js";
import { PERSON } from "../state.js";
import { startAnew } from "./tools.js";

const SHOOTERS = ["random", "adjacent", "parity", "density", "exact", "champion"];

/** The one question that sets the belief, and what the shots have shown of the hider's habits. */
export function hiderPanel(game, { profiles }) {
  const menu = h("select", { onchange: () => game.go(JSON.parse(menu.value)) });
  const habit = h("p.note.habit", { role: "status" });
  const choice = (prior, profile = null) => JSON.stringify({ prior, profile });
  function draw() {
    const { prior, profile } = game.state;
    const unknown = game.odds?.prior === "sequential" && !prior ? "The game's own program" : "Someone I don't know";
    const known = profiles.map((name) => [choice(null, name), name]);
    const hiders = [[choice(null), unknown], [choice("uniform"), "A random placer"], ...known];
    offer(menu, hiders, choice(prior, profile), `From the link: ${[prior, profile].filter(Boolean).join(", ")}`);
    announce(habit, game.odds?.habit);
  }
  return { element: h("section.card", field("Who hid the fleet?", menu), habit), draw };
}

/** Why the game cannot go on under other rules, if it cannot. */
async function objection({ state, position, problem }, spec) {
  // The text is in the players' labels, so that a refusal is in them too.
  const spoken = (text) => text && labelled(spec.labels ? position.rules : {}, text);
  const board = { rules: spec, position: spec.labels ? position.labelled_text : position.text };
  try {
    await api("position", { ...board, mine: spoken(state.mine), incoming: spoken(state.incoming.join(" ")) });
    if (state.text && !problem) await api("odds", { ...board, prior: "uniform" });
  } catch (error) {
    if (!isFinal(error)) throw error;
    const cause = error.code === "impossible" ? "No fleet of theirs would give its results." : error.message;
    return `This game does not suit the new rules. ${cause}`;
  }
}

async function changeRules(game, call, spec, relabelled) {
  if (relabelled) return call.go({ spec });
  const carryOn = () => call.go({ spec, guns: null, volley: [] });
  const cause = await objection(game, spec);
  if (!cause && !game.over) return carryOn();
  const keep = !cause && button("Keep its shots under the new rules", () => (box.close(), carryOn()));
  const box = startAnew(call, [h("p", cause ?? "This game is over."), keep], { spec });
}

export function settingsPanel(game, call, options) {
  const picker = rulesPicker(options.presets, (...chosen) => changeRules(game, call, ...chosen));
  const menu = (changes) => h("select", { onchange: (event) => game.go(changes(event.target.value)) });
  const guns = menu((size) => ({ guns: Number(size) }));
  const [first, against] = [menu((first) => ({ first })), menu((against) => ({ against }))];
  const gunsField = field("Your shots a turn", guns);
  const raceFields = [field("First shot", first), field("Opponent shoots like", against)];
  const about = note();

  const shooters = SHOOTERS.map((name) => [name, `${capital(name)}: ${options.levels[name].toLowerCase()}`]);
  function draw() {
    const { position, state } = game;
    const { rules, race } = position;
    picker.show(state.spec, rules);
    about.textContent = describe(rules);
    gunsField.hidden = rules.turns !== "salvo" || Boolean(rules.volley || race);
    const sizes = rules.fleet.map((_, i) => [String(i + 1), i + 1]);
    offer(guns, sizes, String(state.guns ?? rules.fleet.length), state.guns);
    raceFields.forEach((each) => (each.hidden = !race));
    offer(first, Object.entries({ you: "Yours", them: "Theirs" }), state.first);
    offer(against, [[PERSON, "A person"], ...shooters], state.against, state.against);
  }
  return { element: card("Settings", picker.element, about, gunsField, raceFields), draw };
}
