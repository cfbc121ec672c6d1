// A whole game at a glance: skill and luck in shots, and the worst of them.

import { button, card, count, h } from "../dom.js";
import { labelled } from "../rules.js";

const WORST = 5;

/** `parts` are the server's answers. Their losses and luck add up. */
export function summary({ rules, race }, parts, steps, side, jump) {
  const [who, whose] = side === "you" ? ["You", "your"] : ["They", "their"];
  const total = (key) => parts.reduce((sum, part) => sum + part[key], 0);
  const figure = (title, saved, cause) => {
    const value = h("p.headline", h("strong", Math.abs(saved).toFixed(1)));
    return h("", h("h2", title), value, h("p.note", `shots ${saved >= 0.05 ? "saved" : "lost"} by ${cause}`));
  };
  const graded = steps.filter((step) => step.grade);
  const worst = graded.sort((a, b) => b.shots_lost - a.shots_lost).slice(0, WORST);
  const chip = (step) => {
    const label = [h("small", step.number), `${labelled(rules, step.shot.split(" ")[0])} +${step.shots_lost.toFixed(1)}`];
    return h("li", button(label, () => jump(step.number), { class: "struck" }));
  };
  const skill = figure("Skill", -total("shots_lost"), `${whose} choices`);
  const [left, spent] = [Math.round(parts.at(-1).shots_left), steps.at(-1).number >= rules.limit];
  const rest = spent || race?.winner ? `, and would have needed about ${left} more` : `, with about ${left} to go`;
  const fired = `${who} fired ${count(steps.length, "shot")}${spent ? ", which is the limit" : ""}${left ? rest : ""}`;
  return card(
    "Skill and luck",
    h(".fields", skill, figure("Luck", total("shots_luck"), "the answers")),
    h("p.note", `Par was ${parts[0].shots_par.toFixed(1)} shots. ${fired}.`),
    h("h2", "Worst shots"),
    worst.length ? h("ol.entries", worst.map(chip)) : h("p.note", "No shot lost much."),
  );
}
