// The form that takes a game to review. The address keeps its draft, for Back and for a reload.

import { address, api, isFinal, remember } from "../api.js";
import { positionBox } from "../board.js";
import { field, fill, h, note, problemLine } from "../dom.js";
import { rulesPicker } from "../picker.js";
import { specParams, withLabels } from "../rules.js";

const EXAMPLE =
  "A1 miss, E5 miss, F6 hit, F7 hit, G7 miss, F8 miss, F5 hit, F4 sunk battleship, J10 miss, C3 miss, D8 hit, " +
  "J1 miss, C8 hit, B8 sunk cruiser, H3 miss, H8 miss, B5 miss, I5 hit, I4 hit, I6 hit, I7 hit, I3 sunk carrier, " +
  "A10 miss, D2 hit, D3 miss, C2 hit, E2 sunk submarine, B1 miss, G10 miss, E9 miss, H1 miss, A3 hit, A4 sunk destroyer";
const ABOUT =
  "See what each shot cost beside the engine's choice, find your worst shots, and learn how much was luck. " +
  "A game in Advisor or Play links here.";

export async function form(root, spec, text, presets, signal, cause = "", suspects = null) {
  const keep = () => remember("review", { ...specParams(spec), draft: box.value });
  const box = positionBox({}, text, { rows: 7, required: true, oninput: keep });
  const choose = async (chosen) => {
    const { rules } = await api("position", { rules: chosen }, signal);
    picker.show(chosen, rules);
    box.placeholder = positionBox(rules).placeholder;
    spec = chosen;
  };
  const picker = rulesPicker(presets, (chosen) => choose(chosen).then(keep));
  await choose(spec);
  if (!cause) keep();
  const onsubmit = async (event) => {
    event.preventDefault();
    keep();
    try {
      const { rules, text } = await api("position", { rules: spec, position: box.value }, signal);
      location.assign(address("review", { ...specParams(withLabels(spec, rules)), position: text }));
    } catch (error) {
      if (!isFinal(error)) throw error;
      problem.textContent = error.message;
    }
  };
  const example = h("a.button", { href: address("review", { position: EXAMPLE }) }, "Try an example");
  const intro = [h("h1", "Review a game"), note(ABOUT)];
  const fields = [picker.element, field("The shots, in the order fired", box)];
  const problem = problemLine(cause);
  const buttons = h(".row", h("button.primary", "Review"), example);
  fill(root, h("form.card.narrow", { onsubmit }, intro, fields, problem, suspects, buttons));
}
