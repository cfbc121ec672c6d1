// A game as its player told it, which is all that the address holds. Whatever follows from it is asked anew.
// Its cells are such as A1, whatever the labels.

import { capital, memory } from "./dom.js";
import { specFrom, specParams } from "./rules.js";

/** How an opponent is taken to shoot, unless more is known. */
export const PERSON = "person";
export const assuming = (against) => `if they shoot like ${against === PERSON ? "a person" : capital(against)}`;
/** In a volley, a shot whose cell has not been told yet. */
export const UNTOLD = "?";

export const newSeed = () => 1 + Math.floor(Math.random() * 1e6);
const BLANK = { text: "", guns: null, volley: [], mine: null, incoming: [], first: "you" };
export const newGame = () => ({ ...BLANK, seed: newSeed() });
export const hasBegun = ({ text, incoming }) => Boolean(text || incoming.length);

/** A link's number. Anything but a whole one counts as not given, so that the rest of the link still opens. */
export const numberIn = (params, key) => (/^\d{1,15}$/.test(params.get(key)) ? Number(params.get(key)) : null);

export function fromAddress(params) {
  const words = (key) => (params.get(key) ?? "").toUpperCase().match(/[^\s,]+/g) ?? [];
  const shots = { text: params.get("position") ?? "", incoming: words("incoming") };
  return {
    ...shots,
    spec: specFrom(params),
    // A game under way that names no seed was advised with 0.
    seed: numberIn(params, "seed") ?? (hasBegun(shots) ? 0 : (memory.get("seed") ?? newSeed())),
    id: params.get("game"),
    prior: params.get("prior") || null,
    profile: params.get("profile") || null,
    guns: numberIn(params, "shots") || null,
    volley: words("volley").filter((word) => /^([A-Z]\d+|\?)$/.test(word)),
    mine: params.get("mine") || null,
    first: params.get("first") === "them" ? "them" : "you",
    against: params.get("against") || PERSON,
  };
}

/** An empty board has no seed in its address, or a bookmark of it would open every game with the same shots. */
export function toAddress(state) {
  const { spec, seed, id, text, prior, profile, guns, volley, mine, incoming, first, against } = state;
  return {
    ...specParams(spec),
    ...(hasBegun(state) && { seed, game: id }),
    ...{ prior, profile, against: against !== PERSON && against },
    ...(mine && { mine, first: first !== "you" && first, incoming: incoming.join(" ") }),
    ...{ position: text, shots: guns, volley: volley.join(" ") },
  };
}

/** The parts of requests. Where the rules have no labels, a link's text may bring its own. */
export const positionOf = (spec, text) => ({ rules: spec, position: text, labelled: !spec.labels });
export const beliefsOf = ({ prior, profile, seed }) => ({ prior, profile, seed });
export const boardsOf = ({ spec, text, mine, incoming, first }) => {
  return { ...positionOf(spec, text), ...(mine && { mine, incoming: incoming.join(" "), first }) };
};
