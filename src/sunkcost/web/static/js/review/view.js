// Review: a game, or either side of one with two boards, beside the engine's choices.

import { mended, suspectButtons } from "../advisor/entries.js";
import { address, api, inParts, isFinal, latest, remember } from "../api.js";
import { fill, h, note, reported } from "../dom.js";
import { specParams, withLabels } from "../rules.js";
import { beliefsOf, boardsOf, fromAddress, positionOf, toAddress } from "../state.js";
import { askWhy, whyCard } from "../why.js";
import { shotsChart, summary, winChart } from "./charts.js";
import { form } from "./form.js";
import { stepper, volleyOf } from "./stepper.js";

export async function review(root, params, { presets }, signal) {
  const state = fromAddress(params);
  if (!state.text) return form(root, state.spec, params.get("draft") ?? "", presets, signal);
  const [volleys, side] = [params.get("volleys"), state.mine && params.get("side") === "them" ? "them" : "you"];
  const waiting = note({ role: "status" }, "Going over the game…");
  fill(root, h(".card.narrow", waiting));
  const parts = [];
  let position, question, settings;
  try {
    position = await api("position", boardsOf(state), signal);
    Object.assign(state, { spec: withLabels(state.spec, position.rules), text: position.text });
    settings = { ...toAddress(state), volleys, side: side !== "you" && side };
    remember("review", settings);
    const { text, shots, turns } = side === "you" ? position : position.race.incoming;
    // My shots are judged as they were advised. Nothing is known of what the opponent believed.
    question = { ...positionOf(state.spec, text), ...(side === "you" && beliefsOf(state)) };
    const sizes = volleys?.match(/\d+/g)?.map(Number) ?? turns;
    for await (const part of inParts("review", { ...question, volleys: sizes }, signal)) {
      parts.push(part);
      waiting.textContent = `Going over the game: shot ${part.next ?? shots.length} of ${shots.length}…`;
    }
  } catch (error) {
    if (!isFinal(error)) throw error;
    const accept = async (suspect) => {
      const { text } = await mended({ state, position }, suspect);
      location.assign(address("review", { ...settings, position: text }));
    };
    const suspects = position && h(".suspects", suspectButtons(position, error, accept));
    const text = position?.labelled_text ?? state.text;
    return form(root, state.spec, text, presets, signal, error.message, suspects);
  }

  const { rules, race } = position;
  const [steps, renew] = [parts.flatMap((part) => part.steps), latest(signal)];
  const jump = (number) => shown.jump(number);
  const charts = [shotsChart(steps, jump), race && winChart(state, side, jump, signal)].filter(Boolean);
  const why = whyCard(() => onstep(current));
  let current;
  async function onstep(step) {
    current = step;
    charts.forEach((chart) => chart.mark(step.number));
    remember("review", { ...settings, shot: step.number });
    const shots = volleyOf(steps, step).length;
    why.draw(rules, null);
    const advice = await askWhy({ ...question, position: step.before.text, shots }, renew());
    // A profile that has since learned this very game would advise otherwise.
    why.element.hidden = !advice.problem && !advice.shots.includes(step.choice);
    why.draw(rules, advice);
  }
  const shown = stepper(rules, steps, { fleet: side === "them" ? race.fleet : [], onstep: reported(onstep), signal });
  const another = h("a.button", { href: address("review", specParams(state.spec)) }, "Review another game");
  const rest = h(".stack.rest", summary(position, parts, steps, side, jump), why.element, another);
  const layout = h(".split.review", shown.verdict, shown.board, h(".swings", charts.map((chart) => chart.element)), rest);
  fill(root, h("h1.unseen", "Review"), race?.incoming.shots.length > 0 && sides(settings, side), layout);
  shown.go(parseInt(params.get("shot")));
}

function sides(settings, shown) {
  const link = ([side, text]) => {
    const href = address("review", { ...settings, side: side !== "you" && side });
    return h("a.button", { href, "aria-current": side === shown && "true" }, text);
  };
  return h(".row.sides", Object.entries({ you: "Your shots", them: "Their shots" }).map(link));
}
