// What can be answered while the engine loads, so that the Advisor's board shows at once and takes taps:
// answers that the build recorded, the last position that the engine read, and either with a miss or a hit added.

import { memory } from "../js/dom.js";
import built from "./built.js";
import { readFiles } from "./storage.js";

export async function earlyAnswer(route, body) {
  if (route === "status") return { compiling: [] };
  if (route === "options") return { ...built.options, profiles: await profileNames() };
  if (route !== "position") return null;
  const [last, text, preset] = [memory.get("position"), body.position ?? "", body.rules?.preset];
  const known = [
    last?.engine === built.archives.engine && last.setting === settingOf(body) && last.answer,
    settingOf(body) === settingOf({ rules: { preset } }) && Object.hasOwn(built.boards, preset) && built.boards[preset],
  ].filter(Boolean);
  return known.find((each) => each.text === text) ?? known.map((each) => extended(each, text)).find(Boolean);
}

export function noteAnswer(route, body, answer) {
  if (route === "position") memory.set("position", { engine: built.archives.engine, setting: settingOf(body), answer });
}

/** All that a request says beside its shots, in a form that can be compared. */
function settingOf({ rules, mine, incoming, first, change }) {
  const changes = Object.entries(rules ?? {}).filter(([, value]) => value != null);
  return JSON.stringify([changes.sort(), mine, incoming, first, change]);
}

/** Only where the new entry changes nothing but the list of shots. Anything else waits for the engine. */
function extended(before, text) {
  const { rules, shots } = before;
  const [, earlier = "", entry, cell, result] = text.match(/^(?:(.*), )?(([A-Z]\d+) (miss|hit))$/s) ?? [];
  const plain = !before.race && !before.grid && !rules.labels && !rules.blocked && rules.turns !== "salvo";
  const tellsNothing = result === "miss" || !["silent", "name-hits"].includes(rules.feedback);
  if (!cell || earlier !== before.text || !plain || !tellsNothing || shots.some((shot) => shot.cell === cell)) return null;
  if (cell.charCodeAt(0) - 65 >= rules.size[0] || !(cell.slice(1) >= 1 && cell.slice(1) <= rules.size[1])) return null;
  const worked_out = earlier ? `${before.worked_out}, ${entry}` : entry;
  return { ...before, text, labelled_text: text, worked_out, shots: [...shots, { cell, result, text: entry }] };
}

async function profileNames() {
  const files = await readFiles("profiles/").catch(() => []);
  return files.map(({ text }) => JSON.parse(text).name).sort((a, b) => a.localeCompare(b));
}
