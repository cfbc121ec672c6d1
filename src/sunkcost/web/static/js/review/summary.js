// A whole game at a glance: skill and luck, the worst shots, and a bar for each shot.

import { button, count, h, percent } from "../dom.js";

const WORST = 5;

/** `parts` are the server's answers, whose totals add up. */
export function summary(parts, steps, go) {
  const total = (key) => parts.reduce((sum, part) => sum + part[key], 0);
  const [hits, par, givenAway, luck] = ["hits", "par", "given_away", "luck"].map(total);
  const ordinary = Math.hypot(...parts.map((part) => part.luck_sd));
  const fortune =
    Math.abs(luck) <= ordinary
      ? "Ordinary"
      : `${Math.abs(luck) > 2 * ordinary ? "Very " : ""}${luck > 0 ? "good" : "bad"}`;
  const figure = (title, value, note) =>
    h("", h("h2", title), h("p.headline", h("strong", value)), h("p.note", note));
  const signed = `${luck < 0 ? "−" : "+"}${Math.abs(luck).toFixed(1)}`;
  const worst = steps
    .filter((step) => step.grade)
    .sort((a, b) => b.loss - a.loss)
    .slice(0, WORST);
  const jump = (step) =>
    h(
      "li",
      button(
        [h("small", step.number), `${step.shot.split(" ")[0]} −${percent(step.loss)}`],
        () => go(steps.indexOf(step)),
        { class: "struck" },
      ),
    );
  return h(
    "section.card",
    { "aria-label": "Skill and luck" },
    h(
      ".fields",
      figure(
        "Skill",
        `${Math.round(100 * (par ? 1 - givenAway / par : 1))}%`,
        `${givenAway.toFixed(1)} hits given away`,
      ),
      figure("Luck", signed, `hits: ${fortune.toLowerCase()} (±${ordinary.toFixed(1)})`),
    ),
    h(
      "p.note",
      `Par for your positions was ${par.toFixed(1)} hits, and your choices expected ${(par - givenAway).toFixed(1)}. You scored ${count(hits, "hit")}; the rest is luck.`,
    ),
    h("h2", "Worst shots"),
    worst.length ? h("ol.entries", worst.map(jump)) : h("p.note", "No shot gave much away."),
  );
}

/** The slider and the text beside it say all that the bars do, so screen readers skip them. */
export function chart(steps, go) {
  const bar = (step, i) =>
    h(
      step.shot.includes(" miss") ? "" : ".struck",
      { title: `${step.number}. ${step.shot}`, onclick: () => go(i) },
      h(".lost", { "--share": step.loss }),
      h(".kept", { "--share": step.chance }),
    );
  const bars = steps.map(bar);
  const keys = Object.entries({ kept: "Your chance", lost: "Given away", struck: "Hit" }).map(
    ([style, text]) => h("span", h(`span.key.${style}`), text),
  );
  return {
    element: h(
      "section.card",
      { "aria-hidden": "true" },
      h(".row.spread", h("h2", "Shot by shot"), h("p.legend", keys)),
      h(".chart", bars),
    ),
    mark: (index) => bars.forEach((each, i) => each.classList.toggle("current", i === index)),
  };
}
