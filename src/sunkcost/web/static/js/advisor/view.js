// Advisor: tap a cell, say what happened, and get the next shot.

import { isFinal } from "../api.js";
import { fill, h } from "../dom.js";
import { shortcuts } from "../input.js";
import { boardsPanel, racePanel } from "./boards.js";
import { Call } from "./call.js";
import { Game } from "./game.js";
import { entriesPanel, explainPanel, fleetPanel, whyPanel } from "./panels.js";
import { hiderPanel, settingsPanel } from "./settings.js";
import { edit, endingsPanel, toolbar } from "./tools.js";

export async function advisor(root, params, options, signal) {
  const game = new Game(params, signal, draw);
  const endings = endingsPanel(game, options);
  const call = new Call(game, () => edit(game, call), endings.elements);
  const [boards, race, explain] = [boardsPanel(game, call), racePanel(game, call), explainPanel(game)];
  const side = [
    call,
    toolbar(game, call, options),
    hiderPanel(game, options),
    whyPanel(game),
    fleetPanel(game),
    entriesPanel(game, call),
    settingsPanel(game, call, options),
  ];
  const layout = h(".split.advisor", boards.element, race.element, h(".stack", side.map((part) => part.element)));
  function draw() {
    layout.classList.toggle("both", Boolean(game.position.race));
    layout.dataset.turns = game.position.rules.turns;
    [boards, race, endings, ...side, explain].forEach((part) => part.draw());
  }

  const linked = game.state.text;
  try {
    await game.go({}, () => {});
  } catch (error) {
    if (!isFinal(error)) throw error;
    await game.go({ text: "" }, () => {});
    edit(game, call, linked, error.message);
  }
  fill(root, h("h1.unseen", "Advisor"), layout, explain.element);

  const say = (result) => (event) => event.repeat || call.answer(result);
  const { undo, redo } = call;
  const history = { u: undo, r: redo, "ctrl+z": (event) => (event.shiftKey ? redo : undo)(), "ctrl+y": redo };
  shortcuts({ m: say("miss"), h: say("hit"), s: say("sunk"), ...history, escape: () => call.pick(null) }, signal);
}
