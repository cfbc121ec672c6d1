// A whole game at a glance: how it swung, its skill and luck, and its worst shots.

import { inParts } from "../api.js";
import { button, card, causeOf, count, fill, h, note, reported, sentence } from "../dom.js";
import { labelled } from "../rules.js";
import { assuming, beliefsOf, boardsOf } from "../state.js";

/** A column has the `number` of its shot, a `height` from -1 (bad) to 1 (good), a `text`, and perhaps a `grade`. */
function chart(name, title, [top, bottom], jump) {
  const [plot, figure] = [h(".chart", { role: "img" }), note()];
  const element = h(`section.card.swing.${name}`, h(".row.spread", h("h2", title), figure));
  element.append(h(".plot", h(".axis", h("span", top), h("span", bottom)), plot));
  let [columns, shot] = [[], 0];
  function mark(number = shot) {
    shot = number;
    const current = columns.findIndex((column) => column.number >= shot);
    [...plot.children].forEach((each, i) => each.classList.toggle("current", i === current));
    figure.textContent = columns[current]?.text ?? "";
  }
  function draw(drawn, total = drawn.length) {
    const column = ({ number, height, text, grade }) => {
      const classes = [height < 0 ? "down" : "up", grade && "marked"].filter(Boolean).join(".");
      return h(`.${classes}`, { "--height": Math.abs(height), title: text, onclick: () => jump(number) });
    };
    fill(plot, (columns = drawn).map(column)).style.setProperty("--columns", total);
    plot.ariaLabel = `${title}: at the end, ${columns.at(-1)?.text}`;
    plot.ariaBusy = drawn.length < total;
    mark();
  }
  return { element, draw, mark };
}

/** After each shot, how much shorter than par the whole game was expected to be. */
export function shotsChart(steps, jump) {
  let ahead = 0;
  const leads = steps.map((step) => (ahead += step.shots_luck - step.shots_lost));
  const reach = Math.ceil(Math.max(1, ...leads.map(Math.abs)));
  const drawing = chart("shots", "Shots against par", [`+${reach}`, `−${reach}`], jump);
  const text = (lead) => `${Math.abs(lead).toFixed(1)} ${lead < 0 ? "behind" : "ahead"}`;
  drawing.draw(steps.map(({ number, grade }, i) => ({ number, grade, height: leads[i] / reach, text: text(leads[i]) })));
  return drawing;
}

/** My chance of winning after each round. It is slow to work out, so it comes in as it is ready. */
export function winChart(state, side, jump, signal) {
  const drawing = chart("wins", "Your chance of winning", ["100", "0"], jump);
  const [problem, question] = [h(".row"), { ...boardsOf(state), ...beliefsOf(state), against: state.against }];
  const assumption = note();
  drawing.element.append(assumption);
  const column = (round) => {
    const text = round.win === null ? "not known" : `${Math.round(100 * round.win)}%`;
    return { number: side === "you" ? round.shots : round.their_shots, height: 2 * (round.win ?? 0.5) - 1, text };
  };
  async function load() {
    const rounds = [];
    problem.remove();
    drawing.draw([], 1);
    try {
      for await (const part of inParts("swing", question, signal)) {
        rounds.push(...part.rounds);
        assumption.textContent = sentence(assuming(part.against));
        drawing.draw(rounds.map(column), part.total);
      }
    } catch (error) {
      drawing.element.append(fill(problem, h("p.problem", causeOf(error)), button("Try again", load)));
    }
  }
  reported(load)();
  return drawing;
}

const WORST = 5;

/** `parts` are the server's answers. Their losses and luck add up. */
export function summary({ rules, race }, parts, steps, side, jump) {
  const [who, whose] = side === "you" ? ["You", "your"] : ["They", "their"];
  const total = (key) => parts.reduce((sum, part) => sum + part[key], 0);
  const figure = (title, saved, cause) => {
    const value = h("p.headline", h("strong", Math.abs(saved).toFixed(1)));
    return h("", h("h2", title), value, note(`shots ${saved >= 0.05 ? "saved" : "lost"} by ${cause}`));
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
    note(`Par was ${parts[0].shots_par.toFixed(1)} shots. ${fired}.`),
    h("h2", "Worst shots"),
    worst.length ? h("ol.entries", worst.map(chip)) : note("No shot lost much."),
  );
}
