// The page's side of the worker: a queue of requests, each answered as the server's API would.

import { Refusal } from "../js/dom.js";
import { earlyAnswer, noteAnswer } from "./early.js";

/** A tap waits for these, and they change nothing, so they may pass the others. */
const URGENT = ["position", "answers"];

export class Engine {
  #waiting = [];
  #current;
  #worker;

  /** `report` is given each message of the worker's, to show what it says of loading and of storage. */
  constructor(report) {
    this.report = report;
  }

  start() {
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = (event) => this.#hear({ failed: event.message ?? "its script did not load" });
  }

  /** The route's answer. A refusal is thrown, with its `status` and the fields of the API's. */
  ask = async (route, body = {}, signal = undefined) => {
    const early = !this.ready && (await earlyAnswer(route, body));
    const found = early || (await this.#send(route, body, signal));
    signal?.throwIfAborted();
    noteAnswer(route, body, found);
    return found;
  };

  #send(route, body, signal) {
    return new Promise((resolve, reject) => {
      const request = { route, body: JSON.stringify(body), signal, resolve, reject };
      const passes = URGENT.includes(route) ? this.#waiting.findIndex((each) => !URGENT.includes(each.route)) : -1;
      this.#waiting.splice(passes < 0 ? Infinity : passes, 0, request);
      this.#next();
    });
  }

  #next() {
    while (this.ready && !this.#current && this.#waiting.length) {
      const request = this.#waiting.shift();
      if (request.signal?.aborted) request.reject(request.signal.reason);
      else this.#worker.postMessage({ route: (this.#current = request).route, body: request.body });
    }
  }

  #hear(message) {
    const request = this.#current;
    if (message.failed) {
      // The requests that wait are kept for the next start.
      this.#worker.terminate();
      [this.ready, this.#current] = [false, null];
      request?.reject(new Refusal("the engine has stopped"));
    } else if (message.text) {
      const [status, found] = JSON.parse(message.text);
      [this.#current, this.heap] = [null, message.heap];
      if (status < 400) request.resolve(found);
      else request.reject(Object.assign(new Refusal(found.detail), { ...found, name: "Refusal", status }));
    } else if (message.ready) this.ready = true;
    this.report(message);
    this.#next();
  }
}
