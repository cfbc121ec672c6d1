// Choosing a profile's name, and rules: from a menu of presets, or by typing, drawing ships and tapping islands.

import { api } from "./api.js";
import { Board, toggled } from "./board.js";
import { Refusal, button, capital, dialog, enable, field, fill, h, note, offer, select } from "./dom.js";
import { CHANGES, CHOICES, cellName, changesTo, labelled, placeOf, spelt, withLabels } from "./rules.js";
import { pictureOf } from "./shapes.js";

const PAD = [6, 6];
const LABEL = /[^\s,;-]+/g;
/** An island, or the two corners of a block of them. */
const BLOCK = /(\p{L}\d+)(?:\p{Pd}(\p{L}\d+))?/gu;
const NAMES = { "milton-bradley": "Milton Bradley", "sploosh-kaboom": "Sploosh Kaboom" };
const LABELS_HELP = "Give the letters, the numbers or both, such as РЕСПУБЛИКА, 0-9 or A-J 0-9.";
const title = (preset) => NAMES[preset] ?? capital(preset).replace(/^Gamepigeon-(\d+)$/, "GamePigeon $1×$1");
const fold = (label, ...parts) => h("details.fold", h("summary", label), h(".stack", parts));

/** A field for a profile's name, which suggests those that there are by now. */
export function nameBox(value) {
  const known = h("datalist", { id: "profiles" });
  const onfocus = async () => fill(known, (await api("options")).profiles.map((name) => h("option", { value: name })));
  return [h("input", { maxlength: 40, list: "profiles", value, autocomplete: "off", onfocus }), known];
}

/** A menu of presets with buttons for custom rules and labels. It goes back to the rules last given to `show`. */
export function rulesPicker(presets, onchange) {
  let spec, rules;
  const choose = async () => {
    try {
      await onchange({ preset: menu.value });
    } finally {
      show(spec, rules);
    }
  };
  const menu = h("select", { onchange: choose });
  const custom = button("Custom…", () => customise(spec, presets, rules, onchange), { "aria-label": "Custom rules" });
  const element = h(".row.fill.picker", field("Rules", menu), custom, button("Labels…", () => relabel(spec, onchange)));
  function show(...inForce) {
    [spec, rules] = inForce;
    const listed = Object.keys(presets).map((name) => [name, title(name)]);
    offer(menu, listed, CHANGES.some((key) => key in spec) ? "custom" : spec.preset, "Custom");
  }
  return { element, show };
}

/** `onchange` is told that only the labels differ. */
function relabel(spec, onchange) {
  const box = h("input", { value: spec.labels, placeholder: "From A and from 1", spellcheck: "false" });
  dialog("Labels", "Use these labels", [field("Your board's labels", box), note(LABELS_HELP)], async (signal) => {
    const { rules } = await api("position", { rules: { ...spec, labels: box.value } }, signal);
    await onchange(withLabels(spec, rules), true);
  });
}

function customise({ preset, labels }, presets, rules, onchange) {
  const now = spelt({ ...rules, blocked: rules.blocked?.map((cell) => labelled(rules, cell)) });
  const box = (key, settings) => h("input", { value: now[key] === "none" ? "" : now[key], ...settings });
  const number = (key) => box(key, { inputmode: "numeric", placeholder: "None" });
  const inputs = { size: box("size"), fleet: box("fleet"), limit: number("limit"), volley: number("volley") };
  inputs.blocked = box("blocked", { placeholder: labelled(rules, "B2 B3 D4") });
  inputs.flip = select(Object.entries({ false: "May be turned", true: "May be turned and mirrored" }), now.flip);
  const menus = Object.entries(CHOICES).map(([key, [label, texts]]) =>
    field(label, (inputs[key] = select(Object.entries(texts), now[key]))),
  );
  // A fixed volley is a kind of Salvo.
  inputs.volley.oninput = () => inputs.volley.value && (inputs.turns.value = "salvo");
  inputs.turns.onchange = () => inputs.turns.value !== "salvo" && (inputs.volley.value = "");
  const fields = [
    field("Board: letters by numbers, up to 26x26", inputs.size),
    field("Fleet: lengths such as 4,3,2 or pictures, with names if you like", inputs.fleet),
    fold("Draw a ship", drawingPad(rules.letters, inputs.fleet), field("Shapes", inputs.flip)),
    fold("Tap islands", islandChart(rules, inputs), field("Islands", inputs.blocked)),
    menus,
    h(".fields", field("Limit of shots", inputs.limit), field("Fixed shots a turn", inputs.volley)),
  ];
  dialog("Custom rules", "Use these rules", fields, async (signal) => {
    const typed = Object.fromEntries(CHANGES.map((key) => [key, inputs[key].value.trim() || "none"]));
    if (labels && typed.blocked !== "none") typed.blocked = typed.blocked.replace(LABEL, (word) => cellOf(rules, word));
    const changed = { preset, labels, ...changesTo(presets[preset], typed) };
    await api("odds", { rules: changed }, signal);
    await onchange(changed);
  });
}

/** The cell that has this label. */
function cellOf(rules, label) {
  const cells = Array.from({ length: 26 * 26 }, (_, i) => cellName(Math.floor(i / 26), i % 26));
  const cell = cells.find((each) => labelled(rules, each) === label.toUpperCase());
  if (!cell) throw new Refusal(`the island ${label} is not a cell of this board`);
  return cell;
}

/** Cells to tap, and a button that adds their picture to the `fleet` field. */
function drawingPad(letters, fleet) {
  const pad = new Board({ size: PAD, letters }, "Ship to draw", { onpick: (cell) => draw(toggled(cells, cell)) });
  const add = button("Add this ship", () => {
    const picture = pictureOf(cells.map((cell) => placeOf({ letters: "rows" }, cell)));
    fleet.value = [fleet.value.replace(/[\s,]+$/, ""), picture].filter(Boolean).join(", ");
    draw([]);
  });
  let cells;
  function draw(drawn) {
    cells = drawn;
    pad.draw({ ships: cells.length ? [cells] : [] });
    enable(add, cells.length);
  }
  draw([]);
  return [h(".pad", pad.element), add];
}

/** The board of the `size` field, on which a tap adds or removes an island in the `blocked` field. */
function islandChart({ letters, labels }, { size, blocked }) {
  const element = h("");
  let board;
  function islands() {
    const cells = [...board.cells.keys()];
    const named = (label) => cells.find((cell) => labelled({ labels }, cell) === label);
    const typed = [...blocked.value.toUpperCase().matchAll(BLOCK)];
    const blocks = typed.map(([, one, other = one]) => [one, other].map(named)).filter((ends) => ends.every(Boolean));
    const within = (spot, [one, other]) => spot.every((at, i) => (at - one[i]) * (at - other[i]) <= 0);
    const spotOf = (cell) => placeOf({ letters }, cell);
    return cells.filter((cell) => blocks.some((ends) => within(spotOf(cell), ends.map(spotOf))));
  }
  const draw = () => board?.draw({ islands: islands() });
  function onpick(cell) {
    blocked.value = labelled({ labels }, toggled(islands(), cell).join(" "));
    draw();
  }
  function resize() {
    const [down, across = down] = (size.value.match(/\d+/g) ?? []).map(Number);
    const fits = [down, across].every((side) => side >= 1 && side <= 26);
    board = fits ? new Board({ size: [down, across], letters, labels }, "Board for islands", { onpick }) : null;
    fill(element, board?.element);
    draw();
  }
  size.addEventListener("input", resize);
  blocked.addEventListener("input", draw);
  resize();
  return element;
}
