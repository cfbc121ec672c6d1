// Advisor: tap a cell, say what happened, and get the next shot.

import { address } from "../api.js";
import { Board, legend, shipList } from "../board.js";
import {
  button,
  copy,
  count,
  dialog,
  enable,
  field,
  fill,
  h,
  percent,
  select,
  sentence,
  shortcuts,
  toast,
} from "../dom.js";
import { describe, rulesPicker, specParams } from "../rules.js";
import { Call } from "./call.js";
import { explainPanel } from "./explain.js";
import { Game } from "./game.js";

const PRIORS = { uniform: "At random", human: "As people do", hidden: "To be hard to find" };

export async function advisor(root, params, options, signal) {
  const game = new Game(params, signal, () => parts.forEach((part) => part.draw()));
  const reviewLink = () => address("review", { ...specParams(game.state.spec), position: game.state.text });
  const call = new Call(game, () => edit(game, call), reviewLink);
  const parts = [
    boardPanel(game, call),
    call,
    toolbar(game, call),
    fleetPanel(game),
    entriesPanel(game, call),
    settingsPanel(game, call, options),
    explainPanel(game),
  ];
  const [board, ...side] = parts.slice(0, -1).map((part) => part.element);

  const linked = game.state.text;
  await game
    .go(game.state, () => {})
    .catch(async (error) => {
      await game.go({ text: "" }, () => {});
      edit(game, call, linked, sentence(error.message));
    });
  fill(root, h("h1.unseen", "Advisor"), h(".split", board, h(".stack", side)), parts.at(-1).element);

  const answers = Object.fromEntries(
    ["miss", "hit", "sunk"].map((result) => [result[0], () => call.answer(result)]),
  );
  const [undo, redo] = [() => travel(call, game.undo()), () => travel(call, game.redo())];
  const history = { u: undo, r: redo, "ctrl+z": (event) => (event.shiftKey ? redo : undo)(), "ctrl+y": redo };
  shortcuts({ ...answers, ...history, escape: () => call.pick(null) }, signal);
}

/** Wait for a move to another position, where the tapped cell no longer applies. */
async function travel(call, move) {
  await move;
  call.pick(null);
}

function edit(game, call, text = game.state.text, cause = "") {
  const box = h(
    "textarea",
    { rows: 11, spellcheck: "false", placeholder: "E5 miss, F6 hit, F7 sunk destroyer" },
    text,
  );
  const help = h(
    "p.note",
    "List the shots in order, or paste a grid with o for a miss, x for a hit, # for a sunk ship and . for the rest.",
  );
  dialog(
    "Paste or edit a position",
    "Use this position",
    [field("Position", box), help],
    () => travel(call, game.go({ text: box.value })),
    cause,
  );
  box.select();
}

function boardPanel(game, call) {
  const element = h("section.card", { "aria-label": "Board" });
  let board;
  function draw() {
    const { position, odds, state, stale, problem } = game;
    if (JSON.stringify(board?.rules) !== JSON.stringify(position.rules)) {
      const pick = (cell) => call.pick(cell);
      board = new Board(position.rules, "Opponent's board", { onpick: pick, onwalk: pick });
      fill(element, board.element, legend("Chance of a ship, in percent"));
    }
    const fault = problem?.entry >= position.unordered ? [position.shots[problem.entry].cell] : [];
    board.draw({
      position,
      heat: odds?.probability,
      rings: { best: state.volley, aim: [call.target], fault },
    });
    board.grid.classList.toggle("stale", stale);
    board.grid.ariaBusy = stale;
  }
  return { element, draw };
}

function toolbar(game, call) {
  const undo = button("Undo", () => travel(call, game.undo()), { "aria-keyshortcuts": "u" });
  const redo = button("Redo", () => travel(call, game.redo()), { "aria-keyshortcuts": "r" });
  const share = button("Copy", () => copy(game.state.text, "Position"));
  const clear = button("New", () => travel(call, game.go({ text: "", guns: null })));
  const element = h(
    ".row.fill.tools",
    { role: "group", "aria-label": "Position" },
    undo,
    redo,
    button("Paste", () => edit(game, call)),
    share,
    clear,
  );
  function draw() {
    enable(undo, game.canUndo);
    enable(redo, game.future.length);
    [share, clear].forEach((each) => enable(each, game.state.text));
  }
  return { element, draw };
}

function fleetPanel(game) {
  const element = h("section.card", { "aria-label": "Ships afloat" });
  function draw() {
    const {
      position: { rules, afloat, finished },
      odds,
    } = game;
    const left = odds?.exact
      ? `${count(odds.layouts, "layout")} left · exact`
      : odds && `sampled, to ±${percent(odds.error)}`;
    const title =
      rules.feedback === "silent" && !finished ? "Fleet" : `${afloat.filter(Boolean).length} afloat`;
    fill(element, h(".row.spread", h("h2", title), h("p.note.layouts", left)), shipList(rules, afloat));
  }
  return { element, draw };
}

function entriesPanel(game, call) {
  const [list, note] = [h("ol.entries"), h("p.note")];
  let drawn;
  function draw() {
    const { position, problem } = game;
    if (drawn?.position === position && drawn.problem === problem) return;
    drawn = { position, problem };
    const entry = ({ cell, result, text }, i) => {
      const style = i === problem?.entry ? "fault" : result === "miss" ? "" : "struck";
      const correct = () => (call.pick(cell), call.buttons.miss.focus());
      return h(
        "li",
        button([h("span.unseen", "Correct entry"), h("small", i + 1), text], correct, { class: style }),
      );
    };
    fill(list, position.shots.map(entry).slice(position.unordered).reverse());
    list.hidden = !list.children.length;
    const start = "Fire at the amber cell and say what happened. If you shot elsewhere, tap that cell first.";
    note.textContent = position.unordered
      ? `After a grid of ${count(position.unordered, "shot")} in unknown order.`
      : list.hidden
        ? start
        : "";
  }
  return { element: h("section.card", h("h2", "Shots"), list, note), draw };
}

function settingsPanel(game, call, { presets, priors, profiles }) {
  const picker = rulesPicker(presets, async (spec) => {
    await game.go({ spec, guns: null }).catch(async () => {
      await game.go({ spec, guns: null, text: "" });
      toast("Those shots do not suit the new rules. Undo brings them back.");
    });
    call.pick(null);
  });
  const beliefs = [
    ...priors.map((prior) => [{ prior, profile: null }, PRIORS[prior] ?? prior]),
    ...profiles.map((profile) => [{ prior: "uniform", profile }, `Profile: ${profile}`]),
  ].map(([belief, text]) => [JSON.stringify(belief), text]);
  const believe = (event) => {
    game.beliefs = JSON.parse(event.target.value);
    return game.go({}, () => {});
  };
  const guns = h("select", { onchange: () => game.go({ guns: Number(guns.value) }) });
  const [gunsField, about] = [field("Your shots a turn", guns), h("p.note")];
  const fields = h(
    ".fields",
    field("Opponent places ships", select(beliefs, JSON.stringify(game.beliefs), { onchange: believe })),
    gunsField,
  );
  let drawn;
  function draw() {
    const { position, state } = game;
    if (drawn === position) return;
    const { rules } = (drawn = position);
    picker.show(state.spec, rules);
    about.textContent = describe(rules);
    gunsField.hidden = rules.turns !== "salvo";
    fill(
      guns,
      rules.fleet.map((_, i) => h("option", i + 1)),
    ).value = state.guns ?? rules.fleet.length;
  }
  return { element: h("section.card", { "aria-label": "Settings" }, picker.element, about, fields), draw };
}
