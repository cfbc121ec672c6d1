// Play: place a fleet, then fight the engine. The address and the browser both remember the game.

import { address, api, isFinal, remember } from "../api.js";
import { fill, h, memory, problemLine } from "../dom.js";
import { specFrom } from "../rules.js";
import { Battle } from "./battle.js";
import { setup } from "./setup.js";

const PROMISES_KEPT = 20;
const current = () => memory.get("game")?.id;
const forget = (id) => current() === id && memory.set("game", null);

/** The hash as it first arrived, which is the only one that the check at the end can rest on. */
function promised({ id, commitment }) {
  const kept = [memory.get("game"), ...(memory.get("promises") ?? [])].find((each) => each?.id === id);
  if (!kept) memory.set("promises", [{ id, commitment }, ...(memory.get("promises") ?? [])].slice(0, PROMISES_KEPT));
  return kept ?? { id, commitment };
}

/** A link to the game in progress, unless that is the one on show. */
function wayBack(shown) {
  const link = h("a", { href: address("play", { game: current() }) }, "Back to your game in progress");
  return current() && current() !== shown && h("p.notice", link);
}

export async function play(root, params, options, signal) {
  function fight(game, isNew) {
    const promise = promised(game);
    if (isNew || !current()) memory.set("game", promise);
    const events = { onleave: prepare, onend: () => forget(game.id) };
    const battle = new Battle(game, promise.commitment, options, signal, events);
    remember("play", { game: game.id });
    fill(root, wayBack(game.id), battle.elements);
    scrollTo(0, 0);
    battle.resume();
  }

  async function prepare(spec, cause) {
    const form = await setup(spec, options, signal, (game) => fight(game, true));
    fill(root, cause && problemLine(cause), wayBack(), form);
  }

  const id = params.get("game") ?? (params.has("rules") ? null : current());
  if (!id) return prepare(specFrom(params));
  try {
    fight(await api(`games/${encodeURIComponent(id)}`, undefined, signal));
  } catch (error) {
    if (!isFinal(error)) throw error;
    forget(id);
    await prepare(specFrom(params), error.message);
  }
}
