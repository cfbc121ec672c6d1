// What can be done with the advisor's game as a whole.

import { address, api } from "../api.js";
import { positionBox } from "../board.js";
import { button, copy, count, dialog, enable, field, h, memory, note, toast } from "../dom.js";
import { FleetChooser } from "../fleet/chooser.js";
import { nameBox } from "../picker.js";
import { fleetText, labelled, withLabels } from "../rules.js";
import { boardsOf, hasBegun, newGame, newSeed, toAddress } from "../state.js";

const EDIT_HELP =
  "List the shots in order, or paste a grid with o for a miss, x for a hit, # for a sunk ship and a dot for the rest. " +
  "If you know what is sunk but not where, add a line such as “sunk: carrier” or “1 sunk”.";
const RECORD_HELP =
  "The profile learns where this opponent hides ships, and from your own board where they look first. " +
  "Choose it under “Who hid the fleet?” in your next game.";

export function edit(game, call, text = game.position.labelled_text, cause = "") {
  const box = positionBox(game.position.rules, text, { rows: 11 });
  const signs = h("input", { placeholder: "unshot=~ miss=! hit=* sunk=D", spellcheck: false });
  const own = h("details", h("summary", "My grid has other signs"), field("Signs", signs));
  async function submit(signal) {
    const typed = { rules: game.state.spec, position: box.value, signs: signs.value };
    const { text, rules, shots } = await api("position", typed, signal);
    // If most of the shots go, it is another game, which must not replace this one's record.
    const [old, place] = [game.position.shots, ({ cell, result }) => `${cell} ${result === "miss"}`];
    const kept = old.filter((shot) => shots.map(place).includes(place(shot)));
    const another = 2 * kept.length < old.length && { id: null, seed: newSeed() };
    await call.go({ text, spec: withLabels(game.state.spec, rules), volley: [], ...another });
  }
  const content = [field("Position", box), note(EDIT_HELP), own];
  dialog("Paste or edit a position", "Use this position", content, submit, cause);
  box.select();
}

async function placeFleet(game, call) {
  const { spec, mine, profile } = game.state;
  const chooser = new FleetChooser("advisor", game.viewSignal, { profile });
  await chooser.open(spec, mine);
  async function use() {
    await call.go({ mine: chooser.text, spec: chooser.spec, guns: null });
    chooser.markPlayed();
  }
  const drop = async () => (await call.go({ mine: null, incoming: [], first: "you" }), box.close());
  const without = mine && button("Go on without my board", drop, { class: "quiet" });
  const box = dialog("Your fleet", "Use this fleet", [h(".chooser", chooser.board), chooser.controls, without], use);
}

function record(game, options) {
  const [{ rules, finished }, last] = [game.position, memory.get("recorded")];
  const [name, known] = nameBox(game.state.profile ?? memory.get("rival"));
  const shown = h("input", { placeholder: labelled(rules, "A1-A3 C1-C2 …"), spellcheck: "false" });
  const report = (done, { profile, games }) => {
    game.advise(game.state.profile === profile);
    toast(`${done} The profile ${profile} holds ${count(games, "game")}.`);
  };
  async function submit() {
    const typed = shown.value.trim() && (await api("place", { rules: game.state.spec, fleet: shown.value }));
    const fleet = typed && fleetText(rules, typed.fleet);
    const answer = await api("record", { ...boardsOf(game.known), fleet, profile: name.value, game: game.state.id });
    memory.set("rival", answer.profile);
    memory.set("recorded", game.state.id && { profile: answer.profile, game: game.state.id });
    if (!options.profiles.includes(answer.profile)) options.profiles.push(answer.profile);
    report(answer.added ? "Recorded." : "This replaces the game's earlier record.", answer);
  }
  async function takeBack() {
    box.close();
    const answer = await api("unrecord", last);
    memory.set("recorded", null);
    report("The record is taken back.", answer);
  }
  const whose = last?.game === game.state.id ? "this game's" : "the last game's";
  const back = last && button(`Take back ${whose} record in ${last.profile}`, takeBack);
  const fields = [field("Opponent's name", name), known, !finished && field("Their fleet, if they showed it", shown)];
  const box = dialog("Record this game", "Record", [fields, note(RECORD_HELP), back], submit);
}

/** Ask first, with a `warning`. */
export const startAnew = (call, warning, changes) =>
  dialog("Start a new game?", "Start a new game", warning, () => call.go({ ...newGame(), ...changes }));

/** The buttons for the end of a game. */
export function endingsPanel(game, options) {
  const review = h("a.button.primary", "Review this game");
  const elements = [review, button("Record in a profile", () => record(game, options))];
  return { elements, draw: () => (review.href = reviewLink(game)) };
}

const reviewLink = (game) => address("review", toAddress({ ...game.known, id: null, guns: null, volley: [] }));

export function toolbar(game, call, options) {
  const undo = button("Undo", call.undo, { "aria-keyshortcuts": "u" });
  const redo = button("Redo", call.redo, { "aria-keyshortcuts": "r" });
  const paste = button("Paste", call.onedit);
  const share = button("Copy", () => copy(game.position.labelled_text, "Position"));
  const anew = button("New", () => startAnew(call, h("p", "This game's shots and your fleet are cleared.")));
  const fleet = button("My fleet", () => placeFleet(game, call));
  const review = button("Review", () => location.assign(reviewLink(game)));
  const keep = button("Record", () => record(game, options));
  const rows = [[undo, redo, paste, share, anew], [fleet, review, keep]].map((row) => h(".row.fill.tools", row));
  function draw() {
    const { state, position, canUndo, future } = game;
    enable(undo, canUndo);
    enable(redo, future.length);
    enable(share, state.text);
    enable(anew, state.text || state.mine);
    enable(review, position.shots.length > position.unordered);
    enable(keep, hasBegun(state) || memory.get("recorded"));
  }
  return { element: h(".toolbar", { role: "group", "aria-label": "Game" }, rows), draw };
}
