// The server's JSON API, and the page's address.

import { Refusal, pause, toast } from "./dom.js";

const TRIES = 3;
const SILENT = "the server does not answer: is it still running, and is this device on its network?";

/** The page's one way to the engine: GET, or POST with a body. A refusal has its `status`, `code` and any `entry`. */
export async function api(route, body, signal, tries = TRIES) {
  // The page that needs no server has the engine in it.
  if (window.sunkcost) return window.sunkcost.ask(route, body, signal);
  const headers = { "Content-Type": "application/json" };
  const post = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, { ...(body && post), signal }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  if (response?.ok && answer) return answer;
  if (!response || response.ok) throw new Refusal(SILENT);
  const { status } = response;
  // A busy server has done nothing, so even a move can be sent again.
  if (status === 503 && tries > 1) {
    const milliseconds = 1000 * (parseInt(response.headers.get("Retry-After") ?? 1) || 0);
    toast("The server is busy. Trying again…", milliseconds);
    await pause(milliseconds);
    return api(route, body, signal, tries - 1);
  }
  const cause = answer?.detail ?? (status === 503 ? "the server is busy" : `the server answered ${status}`);
  throw Object.assign(new Refusal(cause), answer, { status });
}

/** Whether what was asked is at fault, so that asking again is of no use. */
export const isFinal = (error) => error.status === 422 || error.status === 404;

/** The answers of a route that gives a long result in parts. */
export async function* inParts(route, body, signal) {
  for (let start = 0; start !== null; ) {
    const part = await api(route, { ...body, start }, signal);
    start = part.next;
    yield part;
  }
}

/** The answer, or else the `problem` that kept it. */
export const tryApi = (route, body, signal) =>
  api(route, body, signal).catch((problem) => (signal.throwIfAborted(), { problem }));

/** Returns a function that drops the requests made under its last signal, and gives a new one. */
export function latest(viewSignal) {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return AbortSignal.any([viewSignal, controller.signal]);
  };
}

export function address(view, settings) {
  const query = new URLSearchParams(Object.entries(settings).filter(([, value]) => value || value === 0));
  return `#/${view}?${query}`.replaceAll("%2C", ",").replace(/\?$/, "");
}

/** Put a view's state in the address, and in its tab so that leaving the view loses nothing. */
export function remember(view, settings) {
  const tab = document.querySelector(`[data-view="${view}"]`);
  tab.href = address(view, settings);
  try {
    if (tab.hasAttribute("aria-current") && tab.href !== location.href) history.replaceState(null, "", tab.href);
  } catch {
    // Safari refuses more than about ten changes a second, which a dragged slider can reach.
  }
}
