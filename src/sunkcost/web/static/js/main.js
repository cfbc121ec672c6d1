// Shows the view that the address names. A view is a function of its element, the address's
// parameters, the server's options, and a signal that ends when the view is left.

import { advisor } from "./advisor/view.js";
import { api } from "./api.js";
import { button, capital, fill, h, memory, problemLine, setAttribute, toast } from "./dom.js";
import { dropRepeats, keepFocus } from "./input.js";
import { play } from "./play/view.js";
import { review } from "./review/view.js";
import { watch } from "./watch.js";

const VIEWS = { advisor, play, review, watch, docs: () => location.replace("docs") };
const main = document.querySelector("main");
let leaving;

async function show() {
  const [, named, query] = location.hash.match(/^#\/(\w+)\??(.*)/s) ?? [];
  const name = Object.hasOwn(VIEWS, named) ? named : "advisor";
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  document.title = `${capital(name)} · sunkcost`;
  document.querySelectorAll("dialog").forEach((box) => box.close());
  for (const tab of document.querySelectorAll("[data-view]")) {
    setAttribute(tab, "aria-current", tab.dataset.view === name && "page");
  }
  toast("");
  const root = h(".stack");
  fill(main, root);
  try {
    await VIEWS[name](root, new URLSearchParams(query), await api("options", undefined, signal), signal);
  } catch (error) {
    if (signal.aborted || error.name === "AbortError") return;
    const start = `#/${name}?rules=classic`;
    const afresh = () => (location.hash === start ? show() : location.assign(start));
    const buttons = h(".row", button("Try again", show), button("Start afresh", afresh));
    fill(root, h(".card.narrow", problemLine(error.message), buttons));
    if (error.name !== "Refusal") throw error;
  }
}

async function showCompiling() {
  const { compiling } = await api("status").catch(() => ({ compiling: [] }));
  const text = `The engine is compiling, which happens once. Still to come: ${compiling.join(", ")}.`;
  document.querySelector("#status").textContent = compiling.length ? text : "";
  if (compiling.length) setTimeout(showCompiling, 1000);
}

function setTheme(theme) {
  setAttribute(document.documentElement, "data-theme", theme);
  const dark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.querySelector("#theme").ariaPressed = dark;
}

document.querySelector("#theme").addEventListener("click", (event) => {
  const theme = event.currentTarget.ariaPressed === "true" ? "light" : "dark";
  memory.set("theme", theme);
  setTheme(theme);
});
setTheme(memory.get("theme"));
// A page on a home screen opens without the address that held the advisor's game.
const advised = memory.get("advisor");
if (advised) document.querySelector('[data-view="advisor"]').href = advised;
if (advised && !location.hash) history.replaceState(null, "", advised);
for (const action of ["click", "keydown", "change"]) addEventListener(action, () => toast(""), true);
dropRepeats();
keepFocus(main);
addEventListener("hashchange", show);
show();
showCompiling();
