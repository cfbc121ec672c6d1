// Watch: two agents play, each with its own heatmap. The address holds the pairing, the seed and the moves.

import { api, latest, remember } from "./api.js";
import { Board, boardCard } from "./board.js";
import { button, capital, causeOf, count, enable, field, fill, h, note, offer, pause, problemLine, reported, select } from "./dom.js";
import { rulesPicker } from "./picker.js";
import { labelled, specFrom, specParams } from "./rules.js";
import { newSeed, numberIn } from "./state.js";

const SPEEDS = [["1200", "Slow"], ["450", "Steady"], ["0", "Fast"]];
const SCALE = "Its favourite cell has 100";

export async function watch(root, params, { presets }, signal) {
  const [renew, renewSetting] = [latest(signal), latest(signal)];
  const seed = numberIn(params, "seed") ?? newSeed();
  let setting = { spec: specFrom(params), a: params.get("a") ?? "density", b: params.get("b") ?? "exact", seed };
  let wanted = setting;
  let game, able, cards, heats, playing, loaded;
  const menu = (side) => h("select", { onchange: (event) => restart({ [side]: event.target.value }) });
  const [menus, speed] = [{ a: menu("a"), b: menu("b") }, select(SPEEDS, "450")];
  const picker = rulesPicker(presets, (spec) => restart({ spec }));
  const [news, boards, problem] = [h(".news", { role: "status" }), h(".pair"), problemLine()];
  const toggle = button("Play", () => void (playing ? stop() : reported(run)()), { class: "primary" });
  const once = button("Step", () => step(stop()));

  /** Returns the signal for whatever follows. */
  function stop() {
    playing = false;
    toggle.textContent = "Play";
    news.ariaLive = "polite";
    return renew();
  }

  async function run() {
    const running = renew();
    playing = true;
    toggle.textContent = "Pause";
    news.ariaLive = "off";
    while (playing && !running.aborted) await Promise.all([step(running), pause(Number(speed.value))]);
  }

  async function load(moves, loading) {
    try {
      const { rules, agents } = await api("agents", { rules: wanted.spec }, loading);
      [setting, able, game, heats, cards] = [wanted, agents, { moves }, [], null];
      picker.show(setting.spec, rules);
      store();
      fill(news, h("h1", "Setting up…"));
      fill(boards);
    } finally {
      if (!loading.aborted) wanted = setting;
      const named = able?.map((name) => [name, name]) ?? [];
      Object.entries(menus).forEach(([side, each]) => offer(each, named, wanted[side]));
    }
  }

  /** Play and Step wait until the changes are `loaded`, or have failed. */
  async function restart(changes, moves = []) {
    wanted = { ...wanted, ...changes };
    const [starting, loading] = [stop(), load(moves, renewSetting())];
    loaded = Promise.allSettled([loading]);
    await loading;
    await step(starting);
  }

  function store() {
    const { spec, ...pairing } = setting;
    remember("watch", { ...specParams(spec), ...pairing, moves: game.moves.join() });
  }

  async function step(stepping) {
    await loaded;
    const { spec, a, b, seed } = setting;
    try {
      game = await api("watch", { rules: spec, agents: [a, b], seed, moves: game.moves }, stepping);
      store();
      problem.textContent = "";
      draw();
    } catch (error) {
      problem.textContent = causeOf(error);
      if (!cards) fill(news, h("h1", "No game"));
      stop();
    }
    [toggle, once].forEach((each) => enable(each, game.winner == null));
  }

  function draw() {
    const { sides, moved, moves, winner, rules } = game;
    const names = [setting.a, setting.b].map((name, i) => capital(name) + (setting.a === setting.b ? ` ${i + 1}` : ""));
    const last = moves.at(-1).split(" ");
    if (!cards) {
      cards = names.map((name) => boardCard(new Board(rules, `Shots of ${name}`), `${name} fires`, SCALE));
      fill(boards, cards[0].element, cards[1].element);
    }
    sides.forEach(({ position, heat }, i) => {
      heats[i] = heat ?? heats[i];
      const rings = { last: i === moved ? last : [] };
      cards[i].draw({ position, heat: heats[i], relative: true, ships: sides[1 - i].fleet, rings });
    });
    const { shots } = sides[moved].position;
    const end = winner === "draw" ? "A draw after" : `${names[winner]} wins in`;
    const title = winner === null ? names.join(" against ") : `${end} ${count(shots.length, "shot")}`;
    const told = shots.filter((shot) => last.includes(shot.cell)).map((shot) => labelled(rules, shot.text));
    fill(news, h("h1", title), note(`${names[moved]}: ${told.join(", ")}.`));
    if (winner !== null) stop();
  }

  const another = button("New game", () => restart({ seed: newSeed() }));
  const fields = [field("First agent", menus.a), field("Second agent", menus.b), field("Speed", speed)];
  const settings = h("section.card.settings", { "aria-label": "Settings" }, h(".fields", fields), picker.element);
  fill(root, h("section.card.status", news, h(".row", toggle, once, another)), problem, boards, settings);
  // The agents' moves follow from the seed, so the first step plays the last one again.
  await restart({}, params.get("moves")?.split(",").slice(0, -1));
}
