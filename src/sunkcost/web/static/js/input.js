// Keys, taps and the keyboard's focus.

import { reported } from "./dom.js";

const DOUBLE_TAP = { milliseconds: 250, pixels: 12 };

/** Keys for a whole view, which rest while a text field or a dialog has the keyboard. */
export function shortcuts(actions, signal) {
  const listener = (event) => {
    const key = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.key?.toLowerCase()}`;
    // A menu keeps the focus after a choice, and would take a letter for the start of another.
    const owners = /^(ctrl\+)?.$/.test(key) ? "input, textarea, dialog" : "input, textarea, dialog, select";
    if (!actions[key] || event.altKey || event.defaultPrevented || event.target.closest(owners)) return;
    event.preventDefault();
    reported(actions[key])(event);
  };
  document.addEventListener("keydown", listener, { signal });
}

/** A double tap or a held Enter acts once, where its first half may have put something else under the finger. */
export function dropRepeats() {
  const drop = (event) => (event.stopPropagation(), event.preventDefault());
  let last;
  function tapped(event) {
    const control = event.target.closest("button, a, .cell");
    if (!event.detail || !control) return; // A key's click has no detail.
    const near = last && Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_TAP.pixels;
    // Safari on a phone does not count taps.
    const second = near && (event.detail === 2 || event.timeStamp - last.time < DOUBLE_TAP.milliseconds);
    if (second && (control !== last.control || control.closest(".single-taps"))) drop(event);
    last = { x: event.x, y: event.y, time: event.timeStamp, control };
  }
  addEventListener("click", tapped, true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && drop(event), true);
}

/** When the focused control is removed or hidden, hand the focus to the nearest one that is left. */
export function keepFocus(main) {
  let path = [];
  const shown = (element) => element.checkVisibility();
  main.addEventListener("focusin", (event) => (path = event.composedPath().filter((node) => node instanceof Element)));
  function rescue() {
    const [last, active] = [path[0], document.activeElement];
    if (!last || (active !== last && active !== document.body) || shown(last)) return;
    const around = path.filter((element) => main.contains(element) && element !== main && shown(element));
    const heirs = around.flatMap((element) => [...element.querySelectorAll("button, a.button")]);
    (heirs.find(shown) ?? main).focus({ preventScroll: true });
  }
  // The whole body, since a dialog that closes gives the focus back to a button that may have gone meanwhile.
  new MutationObserver(rescue).observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden"] });
}
