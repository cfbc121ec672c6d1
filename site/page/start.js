// Starts the engine in place of the server, and tells the player of its loading, of storage and of new versions.

import { button, fill, h } from "../js/dom.js";
import { showData } from "./data.js";
import { Engine } from "./engine.js";

const REFUSED = "This browser refuses to store games and profiles, so they last only until the page is closed.";

const [bar, words] = [h("progress", { "aria-label": "Loading the engine" }), h("span", "Loading the engine")];
const loading = h("", { id: "loading" }, bar, words);
const [failure, storage, update] = ["alert", "alert", "status"].map((role) => h("p.notice.row.spread", { role }));
const engine = new Engine(report);
const dataButton = (label, settings) => button(label, () => showData(engine, offline), settings);
let [offline, persisting] = [false, null];

function report({ loaded, ready, failed, stored, refused }) {
  if (loaded) {
    if (loaded < 1) bar.value = loaded;
    else bar.removeAttribute("value");
    words.textContent = loaded < 1 ? `Loading the engine: ${Math.floor(100 * loaded)}%` : "Starting the engine";
  }
  if (ready || failed) loading.hidden = true;
  // By now the browser has the large files, and need not fetch them twice.
  if (ready) keepOffline().catch(console.warn);
  if (failed) fill(failure, h("span", `The engine did not start, or has stopped. ${failed}`), button("Start it again", start));
  if (refused) sayRefused();
  // Without this, a browser that is short of room may drop what it stores.
  if (stored) persisting ??= navigator.storage?.persist();
}

const sayRefused = () => storage.hasChildNodes() || fill(storage, h("span", REFUSED), dataButton("Export them"));

function start() {
  fill(failure);
  loading.hidden = false;
  engine.start();
}

/** A new version waits until the player asks for it or closes the page. Games are in storage, which it shares. */
async function keepOffline() {
  const workers = navigator.serviceWorker;
  if (!workers) return; // Only a secure page has them.
  const registration = await workers.register("service-worker.js");
  workers.ready.then(() => (offline = true));
  function offer() {
    const { waiting, active } = registration;
    const take = () => {
      workers.oncontrollerchange = () => location.reload();
      if (waiting.state === "installed") waiting.postMessage("take over");
      else location.reload();
    };
    if (waiting && active) fill(update, h("span", "A new version is ready."), button("Update", take));
  }
  const follow = () => registration.installing?.addEventListener("statechange", offer);
  registration.onupdatefound = follow;
  follow();
  offer();
  // A page on a home screen can stay open for weeks.
  document.onvisibilitychange = () => document.hidden || registration.update().catch(() => {});
}

window.sunkcost = engine;
if (!document.querySelector("#too-old")) {
  document.querySelector("header").after(loading, h("", { id: "notices" }, failure, storage, update));
  document.querySelector("footer a").replaceWith(dataButton("Your games and profiles", { class: "quiet" }));
  try {
    localStorage.setItem("sunkcost.storage", "true");
  } catch {
    sayRefused();
  }
  start();
}
