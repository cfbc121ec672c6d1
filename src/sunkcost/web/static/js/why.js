// Why the engine chose a shot: its reason, and its rivals in shots to go.

import { tryApi } from "./api.js";
import { button, fill, h, note, pause, percent } from "./dom.js";
import { labelled } from "./rules.js";

const RIVALS = 3;
/** A player who taps on at once has no use for the reasons, and they would slow the next answer. */
const DELAY = 250;
const MINUS = "The engine does not choose by these estimates, so a rival can show a minus.";

/** Advice with its reasons, or the `problem` that kept it. */
export const askWhy = (question, signal) => pause(DELAY).then(() => tryApi("advise", question, signal));

export function whyCard(onretry) {
  const [title, left, body] = [h("h2"), h("p.note.to-go"), h(".stack")];
  const element = h("section.card.why", h(".row.spread", title, left), body);
  let drawn;
  function draw(rules, why) {
    if (why === drawn) return;
    drawn = why;
    // The last reasons keep their room, so that nothing below jumps.
    element.classList.toggle("outdated", !why);
    title.textContent = why?.shots ? `Why ${labelled(rules, why.shots.join(" "))}` : "Why";
    left.textContent = why?.shots ? `about ${why.shots_left.toFixed(1)} shots ${rules.limit ? "needed" : "to go"}` : "";
    if (!why) return;
    if (why.problem) return fill(body, h("p.problem", why.problem.message), button("Try again", onretry));
    const row = ({ cell, chance, shots_left }) => {
      const extra = (shots_left - why.shots_left).toFixed(2).replace(/^-?0\.00/, "0").replace(/^\d+\./, "+$&");
      const figures = [h("th", labelled(rules, cell)), h("td", percent(chance)), h("td", extra)];
      return h(why.shots.includes(cell) ? "tr.chosen" : "tr", figures);
    };
    const head = h("tr", ["Cell", "Chance of a hit", "Shots it adds"].map((text) => h("th", text)));
    const table = h("table", head, why.candidates.slice(0, why.shots.length + RIVALS).map(row));
    const minus = table.textContent.includes("-") && note(MINUS);
    fill(body, h("p", why.reason ?? "No other cell is likelier to hit."), table, minus);
  }
  return { element, draw };
}
