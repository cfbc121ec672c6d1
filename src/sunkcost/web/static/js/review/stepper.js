// One shot at a time: the board before it, and what it cost.

import { Board, clamp, legend } from "../board.js";
import { button, card, fill, h, note, percent, reveal } from "../dom.js";
import { shortcuts } from "../input.js";
import { labelled } from "../rules.js";

const gap = (shots, less, even, more) =>
  Math.abs(shots) < 0.05 ? even : `${Math.abs(shots).toFixed(1)} shots ${shots < 0 ? less : more}`;

/** Why a hit can be bad luck, and a miss good luck. */
function surprise({ shots_left, shots_lost, shots_luck }, result) {
  if (Math.abs(shots_luck) < 0.05 || (result === "miss") !== shots_luck > 0) return "";
  const expected = shots_left + shots_lost - 1;
  const cause = result === "miss" ? "A hit would have told less" : "Another answer would have told more";
  return `${cause}. This one left ${(expected - shots_luck).toFixed(1)} shots to go, against ${expected.toFixed(1)} on average.`;
}

/** The steps that were fired together with this one. */
export const volleyOf = (steps, { before }) => steps.filter((each) => each.before.text === before.text);

/** `go` shows the shot of that number, and `jump` also brings it into view. */
export function stepper(rules, steps, { fleet, onstep, signal }) {
  const [first, last] = [steps[0].number, steps.at(-1).number];
  const board = new Board(rules, "The board before this shot");
  const oninput = () => go(Number(slider.value));
  const slider = h("input", { type: "range", min: first, max: last, "aria-label": "Shot", oninput });
  const words = h(".words", { "aria-live": "polite" });
  const [back, on] = [() => go(Number(slider.value) - 1), () => go(Number(slider.value) + 1)];

  function go(wanted) {
    const step = steps[(slider.value = clamp(wanted || first, first, last)) - first];
    const { number, shot, chance, choice, choice_chance, grade, probability, before, shots_lost, shots_luck } = step;
    const [[cell], [label, ...result]] = [shot.split(" "), labelled(rules, shot).split(" ")];
    const volley = volleyOf(steps, step).map((each) => each.shot.split(" ")[0]);
    board.draw({ position: before, heat: probability, ships: fleet, rings: { best: [choice], volley, aim: [cell] } });
    slider.ariaValueText = `Shot ${number}, ${labelled(rules, shot)}`;
    const headline = h("p.headline", h("strong", label), h("span", result.join(" ")), grade && h("span.grade", grade));
    const luck = gap(shots_luck, "of bad luck", "no luck either way", "of luck");
    const fired = h("p", h("span.key.aim"), `${percent(chance)} chance, ${luck}.`);
    const other = `Engine: ${choice}, ${percent(choice_chance)}, ${gap(shots_lost, "slower", "as quick", "quicker")}.`;
    const engines = h("p", h("span.key.best"), choice === cell ? "The engine chose it too." : labelled(rules, other));
    const shared = labelled(rules, `The volley ${volley.join(" ")} shares its luck evenly.`);
    const reason = volley.length > 1 ? h("p", h("span.key"), shared) : note(surprise(step, result[0]));
    fill(words, h(".row.spread", headline, h("h2", `Shot ${number} of ${last}`)), fired, reason, engines);
    onstep(step);
  }

  const previous = button("←", back, { "aria-label": "Previous shot" });
  const controls = h(".row.stepper", previous, slider, button("→", on, { "aria-label": "Next shot" }));
  const verdict = h("section.card.verdict", controls, words);
  const frame = card("Board", board.element, legend("Chance of a ship before the shot"));
  shortcuts({ arrowleft: back, arrowright: on }, signal);
  return { verdict, board: frame, go, jump: (number) => (go(number), reveal(frame), reveal(verdict)) };
}
