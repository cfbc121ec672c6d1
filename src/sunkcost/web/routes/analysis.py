"""The routes that ask the engine about one board."""

import time
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from pydantic import Field

from sunkcost.advice import Advice
from sunkcost.agents.explain import explain as explain_position
from sunkcost.agents.registry import AGENTS
from sunkcost.game import MAX_SHIPS, PRESETS, Position
from sunkcost.game.labels import Labels
from sunkcost.inference.belief import Belief
from sunkcost.opponents.priors import PRIORS
from sunkcost.opponents.profiles import Profile
from sunkcost.review import Review, review_turns
from sunkcost.session.computer import built_in
from sunkcost.session.play import LEVELS
from sunkcost.session.tally import Json, position_json
from sunkcost.web.routes import COMPILING
from sunkcost.web.routes.bodies import CELLS, Believing, Body, Positioned, Start, Word

_PART_SECONDS = 1.0
_Item = TypeVar("_Item")


class Advised(Believing):
    agent: Word | None = Field(None, description="A built-in agent; by default the strongest.")

    def adviser(self) -> str | None:
        return None if self.agent is None else built_in(self.agent)


class AdviceBody(Advised):
    shots: int | None = Field(None, ge=1, le=MAX_SHIPS, description="By default 1; in Salvo, a full volley.")


def advise(body: AdviceBody) -> Json:
    """The best `shots` and every cell's `probability`, as `sunkcost advise --json` gives them."""
    return _advice(body).to_json()


def odds(body: AdviceBody) -> Json:
    """The quick half of advice: `probability`, `exact`, `layouts`, `error`, `belief` and `habit`."""
    return _advice(body).posterior.to_json()


def choose(body: AdviceBody) -> Json:
    """The searched half of advice: `shots`, and whether the agent `follows_belief`."""
    advice = _advice(body)
    return {"shots": advice.shots, "follows_belief": advice.follows_belief}


def _advice(body: AdviceBody) -> Advice:
    position = body.parsed()
    rules = position.rules
    return _kept_advice(position, rules.labels, body.belief(rules), body.adviser(), body.shots, body.seed)


@lru_cache(maxsize=16)
def _kept_advice(
    position: Position, _: Labels, belief: Belief, agent: str | None, shots: int | None, seed: int
) -> Advice:
    """The three routes above share their work. Positions that differ only in their labels are equal."""
    return Advice(position, belief, agent, shots=shots, seed=seed)


class ExplainBody(Positioned):
    agent: Word = Field("ensemble", description="A built-in ensemble.")


def explain(body: ExplainBody) -> Json:
    """An ensemble's `sources`, each with its `percent` and `heat`, their `blend`, and any `left_out`."""
    return explain_position(body.parsed(), built_in(body.agent)).to_json()


class ReviewBody(Advised):
    volleys: list[int] | None = Field(None, max_length=CELLS, description="Salvo: the shots in each turn.")
    start: Start = 0


def review(body: ReviewBody) -> Json:
    """About a second's worth of a review, as `sunkcost review --json` gives it, with each step's odds.

    Ask again with `start` set to `next` until that is null. The totals are those of each part alone:
    they add up, but for `shots_par` and `shots_left`, which are those of its start and its end.
    """
    game = body.parsed()
    belief = body.belief(game.rules, before=game)
    turns = review_turns(game, belief, body.adviser(), body.volleys, body.seed, body.start)
    steps = [step for turn in for_a_second(turns) for step in turn]
    part = Review(tuple(steps)).to_json()
    for step, shown in zip(steps, part["steps"], strict=True):
        shown.update(probability=step.before.probability, before=position_json(step.before.position))
    more = steps and steps[-1].number < len(game.shots)
    return {**part, "next": steps[-1].number if more else None}


def for_a_second(items: Iterable[_Item]) -> list[_Item]:
    """One part of a long answer. It holds at least one item, if there is any."""
    part, until = [], time.monotonic() + _PART_SECONDS
    for item in items:
        part.append(item)
        if time.monotonic() > until:
            break
    return part


def options(body: Body) -> Json:
    """What a request may name: `presets`, `agents`, `levels`, `priors` and `profiles`."""
    presets = {name: rules.to_json(letters=True) for name, rules in PRESETS.items()}
    names = {"agents": list(AGENTS), "levels": LEVELS, "priors": list(PRIORS), "profiles": Profile.names()}
    return {"presets": presets, **names}


def status(body: Body) -> Json:
    """The parts of the engine that are still `compiling`. Requests that need one wait for it."""
    return {"compiling": list(COMPILING)}
