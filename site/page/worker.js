// The engine's thread. It starts Python, and then answers one request at a time.

import built from "./built.js";
import { lastChange, readFiles, writeFiles } from "./storage.js";

const DATA = "/data";
const FOLDERS = ["games/web", "profiles"];
const address = (path) => new URL(`../../${path}`, import.meta.url).href;

// Pyodide fetches files itself, and waits for ever if one fails. So all fetches are watched here.
const plainFetch = fetch;
let loaded = 0;
self.fetch = (...request) => {
  const sent = plainFetch(...request);
  sent.then((response) => tally(response.clone())).catch(fail);
  return sent;
};

async function tally(response) {
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  const reader = response.body.getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    loaded += part.value.length;
    postMessage({ loaded: loaded / built.bytes });
  }
}

const fail = (error) => postMessage({ failed: String(error) });

async function start() {
  const { python, ...others } = built.archives;
  const archives = Object.values(others).map(async (name) => (await fetch(address(name))).arrayBuffer());
  const { loadPyodide } = await import(address(`${built.pyodide}/pyodide.mjs`));
  const pyodide = await loadPyodide({ stdLibURL: address(python), lockFileContents: built.lock });
  for (const archive of archives) pyodide.unpackArchive(await archive, "zip");
  FOLDERS.forEach((folder) => pyodide.FS.mkdirTree(`${DATA}/${folder}`));
  return { pyodide, answer: pyodide.pyimport("browser.requests").answer, files: new Files(pyodide.FS) };
}

/** Keeps Python's data folder and the browser's storage alike. */
class Files {
  /** For each stored file, its `text` and the `stamp` of Python's copy. */
  known = new Map();

  constructor(system) {
    this.system = system;
  }

  /** Python writes a file by putting a new one in its place, so its number changes. */
  stamp = (path) => this.system.stat(`${DATA}/${path}`).ino;

  /** Take what other tabs have stored. */
  async pull() {
    const change = await lastChange();
    if (change === this.change) return;
    const stored = await readFiles();
    const paths = new Set(stored.map(({ path }) => path));
    for (const path of [...this.known.keys()].filter((each) => !paths.has(each))) {
      this.system.unlink(`${DATA}/${path}`);
      this.known.delete(path);
    }
    for (const { path, text, time } of stored.filter((file) => file.text !== this.known.get(file.path)?.text)) {
      this.system.writeFile(`${DATA}/${path}`, text);
      this.system.utime(`${DATA}/${path}`, time, time);
      this.known.set(path, { text, stamp: this.stamp(path) });
    }
    this.change = change;
  }

  /** Returns whether there was anything to store. What cannot be stored is tried again with the next request. */
  async push() {
    const inFolder = (folder) => this.system.readdir(`${DATA}/${folder}`).filter((name) => name[0] !== ".");
    const paths = new Set(FOLDERS.flatMap((folder) => inFolder(folder).map((name) => `${folder}/${name}`)));
    const read = (path) => ({ path, text: this.system.readFile(`${DATA}/${path}`, { encoding: "utf8" }), time: Date.now() });
    const written = [...paths].filter((path) => this.stamp(path) !== this.known.get(path)?.stamp).map(read);
    const removed = [...this.known.keys()].filter((path) => !paths.has(path));
    if (!written.length && !removed.length) return false;
    this.change = await writeFiles(written, removed);
    written.forEach(({ path, text }) => this.known.set(path, { text, stamp: this.stamp(path) }));
    removed.forEach((path) => this.known.delete(path));
    return true;
  }
}

const engine = start();
engine.then(() => postMessage({ ready: true }), fail);

async function respond(route, body) {
  const { pyodide, answer, files } = await engine;
  let refused = false;
  const note = () => void (refused = true);
  await files.pull().catch(note);
  const text = answer(route, body);
  const stored = await files.push().catch(note);
  postMessage({ text, stored, refused, heap: pyodide._module.HEAPU8.length });
}

// Tabs take turns, so that none writes over another's move. Only a secure page has locks.
const inTurn = (work) => (navigator.locks ? navigator.locks.request("sunkcost", work).catch(unlocked(work)) : work());
/** A browser that refuses storage refuses locks too. */
const unlocked = (work) => (error) => (error.name === "SecurityError" ? work() : Promise.reject(error));

onmessage = ({ data: { route, body } }) =>
  inTurn(() => respond(route, body)).catch((error) => {
    // After anything but an exception of Python's, Pyodide cannot go on.
    if (error.name !== "PythonError") return fail(error);
    console.error(error.message);
    postMessage({ text: JSON.stringify([500, { detail: `the engine failed (${error.type})`, code: "failed" }]) });
  });
