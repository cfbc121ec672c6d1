// What Play says about a game, and its check that the engine never moved its ships.

import { capital, count, fill, h, note } from "../dom.js";
import { fleetText } from "../rules.js";

export function levelName(name, levels) {
  const rung = Object.keys(levels).indexOf(name) + 1;
  return `${rung ? `Level ${rung}: ` : ""}${capital(name)}`;
}

export function opponent({ level, profile }, levels) {
  const use = level === "adaptive" ? "playing by the profile" : "for the profile";
  const unnamed = level === "adaptive" ? ", without a profile" : "";
  return levelName(level, levels) + (profile ? `, ${use} ${profile}` : unnamed);
}

/** A side's latest turn, which goes on for as long as its hits let it fire again. */
export function lastRun({ volleys }, by) {
  const end = volleys.findLastIndex((volley) => volley.by === by) + 1;
  const start = volleys.slice(0, end).findLastIndex((volley) => volley.by !== by) + 1;
  return volleys.slice(start, end).flatMap((volley) => volley.shots);
}

/** A line for a run of shots. There is little room, so a long one is counted, and its sinkings come first. */
export function runLine(who, shots) {
  const withResult = (result) => shots.filter((text) => text.split(" ")[1] === result);
  const [hits, misses] = [withResult("hit").length, withResult("miss").length];
  const brief = [...withResult("sunk"), hits && count(hits, "hit"), misses && `${misses} missed`];
  const long = shots.length > (withResult("sunk").length ? 2 : 3);
  return shots.length ? `${who}: ${(long ? brief.filter(Boolean) : shots).join(", ")}.` : "";
}

export function title({ winner, turn, guns, rules, [winner]: position }, aimed) {
  if (winner === "draw") return `A draw after ${count(rules.limit, "shot")} each`;
  if (winner && !position.finished) return "You resigned";
  if (winner) return `${winner === "you" ? "You win" : "The engine wins"} in ${count(position.shots.length, "shot")}`;
  if (turn === "engine") return "The engine is aiming…";
  return rules.turns === "salvo" ? `Your volley: ${aimed.length} of ${guns} chosen` : "Your turn";
}

const SEALED =
  "The engine's fleet is sealed by this hash. You get the fleet and the salt at the end, to check that it never moved a ship.";
const HONEST = "✓ Checked in your browser: the salt and fleet give the hash, and every hit and miss was true.";
const CHEATED = "The fleet does not match the hash or the answers that were given.";

/** `promised` is the hash that this browser was given when the game began. */
export async function drawProof(element, game, promised) {
  const hash = h("code.commitment", promised);
  if (!game.reveal) return fill(element, h("h2", "Fair play"), note(SEALED), hash);
  const command = h("pre", `printf %s '${game.reveal.secret}' | sha256sum`);
  const honest = await verified(game, promised);
  const verdict = honest !== undefined && (honest ? h("p.verdict", HONEST) : h("p.problem", CHEATED));
  const start = [note("The hash from the start of the game:"), hash];
  const check = [note("To check the salt and fleet yourself:"), command];
  fill(element, h("h2", "Fair play"), verdict, start, check);
}

async function verified({ reveal: { secret, fleet }, you, rules }, promised) {
  // Browsers withhold hashing from a page that a phone reaches over plain HTTP.
  if (!crypto.subtle) return undefined;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(secret)));
  const sealed = [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("") === promised;
  const same = secret.split(" ").slice(1).join(" ") === fleetText(rules, fleet);
  const fair = you.shots.every(({ cell, result }) => fleet.flat().includes(cell) === (result !== "miss"));
  return sealed && same && fair;
}
