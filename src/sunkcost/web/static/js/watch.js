// Watch: two agents play, each with its own heatmap. The address holds the pairing and the seed.

import { api, latest, remember } from "./api.js";
import { Board, boardCard } from "./board.js";
import { button, capital, count, enable, field, fill, h, offer, pause, select, sentence } from "./dom.js";
import { rulesPicker } from "./picker.js";
import { labelled, specFrom, specParams } from "./rules.js";
import { newSeed } from "./state.js";

const SPEEDS = [
  ["1200", "Slow"],
  ["450", "Steady"],
  ["0", "Fast"],
];
const SCALE = "Its favourite cell has 100";

export async function watch(root, params, { presets }, signal) {
  const renew = latest(signal);
  // A seed that is no number goes to the server as it is, to be refused.
  const linked = params.get("seed") || newSeed();
  const seed = /^\d+$/.test(linked) ? Number(linked) : linked;
  let setting = { spec: specFrom(params), a: params.get("a") ?? "density", b: params.get("b") ?? "exact", seed };
  let game, able, cards, heats, playing;
  const menu = (side) => h("select", { onchange: (event) => restart({ [side]: event.target.value }) });
  const [menus, speed] = [{ a: menu("a"), b: menu("b") }, select(SPEEDS, "450")];
  const picker = rulesPicker(presets, (spec) => restart({ spec }));
  const [news, boards, problem] = [h(".news", { role: "status" }), h(".pair"), h("p.problem", { role: "alert" })];
  const toggle = button("Play", () => (playing ? stop() : run()), { class: "primary" });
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

  async function restart(changes) {
    const [starting, wanted] = [stop(), { ...setting, ...changes }];
    try {
      const { rules, agents } = await api("agents", { rules: wanted.spec }, starting);
      [setting, able, game, heats] = [wanted, agents, { moves: [] }, []];
      picker.show(setting.spec, rules);
    } finally {
      const named = able?.map((name) => [name, name]) ?? [];
      Object.entries(menus).forEach(([side, each]) => offer(each, named, setting[side]));
    }
    const { spec, ...pairing } = setting;
    remember("watch", { ...specParams(spec), ...pairing });
    fill(news, h("h1", "Setting up…"));
    fill(boards);
    await step(starting);
  }

  async function step(stepping) {
    const { spec, a, b, seed } = setting;
    try {
      game = await api("watch", { rules: spec, agents: [a, b], seed, moves: game.moves }, stepping);
      problem.textContent = "";
      draw();
    } catch (error) {
      if (error.name !== "Refusal") throw error;
      problem.textContent = sentence(error.message);
      if (!game.moves.length) fill(news, h("h1", "No game"));
      stop();
    }
    [toggle, once].forEach((each) => enable(each, game.winner == null));
  }

  function draw() {
    const { sides, moved, moves, winner, rules } = game;
    const [names, last] = [[setting.a, setting.b].map(capital), moves.at(-1).split(" ")];
    if (moves.length === 1) {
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
    fill(news, h("h1", title), h("p.note", `${names[moved]}: ${told.join(", ")}.`));
    if (winner !== null) stop();
  }

  const another = button("New game", () => restart({ seed: newSeed() }));
  const fields = [field("First agent", menus.a), field("Second agent", menus.b), field("Speed", speed)];
  const settings = h("section.card.settings", { "aria-label": "Settings" }, h(".fields", fields), picker.element);
  fill(root, h("section.card.status", news, h(".row", toggle, once, another)), problem, boards, settings);
  await restart({});
}
