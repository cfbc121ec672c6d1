"""A game gone over shot by shot, with luck told apart from skill. For any game,

    shots fired + shots left = par + lost - luck

where par is what the engine expected to need at the start, lost adds up what each choice cost beside the
engine's, and luck is how much the answers did to shorten the game. The same can be said in hits:

    hits = par - given away + luck

where par adds up the chance of the engine's choice in each position (or the player's, if higher).
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost.advice import DEFAULT_AGENT, Advice, Series, belief_for
from sunkcost.agents.registry import AgentSpec, built_in_name, make_agent
from sunkcost.errors import InputError
from sunkcost.game import Position, Rules, Shot, shots_in_hand, volley_size, volleys_of
from sunkcost.inference.belief import Belief
from sunkcost.inference.possible import check_possible
from sunkcost.inference.posterior import Posterior
from sunkcost.opponents.priors import PriorSpec
from sunkcost.support.progress import Progress

GRADES = {"blunder": 0.7, "mistake": 0.4, "inaccuracy": 0.2}
"""The fewest shots lost that earn each mark. A shot that can only miss loses one."""
_FULL_WORK = 10_000
"""Up to so many turns times cells, each turn gets the work of `advise`. A larger game shares that total."""


@dataclass(frozen=True)
class Step:
    number: int
    """The shot's place in the position, from 1."""
    shot: Shot
    choice: int
    """The cell that the engine would have shot instead."""
    before: Posterior
    """The odds when the shot was chosen: in Salvo, before its whole volley."""
    shots_left: float
    """What the engine expected to need from then on."""
    shots_lost: float
    """How many more this shot was expected to take. It is below zero if it was the better one."""
    shots_luck: float = 0.0
    """How many fewer were left after the answer than expected. A volley's is shared among its shots."""
    error: float = 0.0
    """Of `shots_lost`."""

    @property
    def chance(self) -> float:
        return float(self.before.grid.flat[self.shot.cell])

    @property
    def choice_chance(self) -> float:
        return float(self.before.grid.flat[self.choice])

    @property
    def loss(self) -> float:
        """The engine may prefer a less likely cell for the sake of later shots: a likelier one loses 0."""
        return max(self.choice_chance - self.chance, 0.0)

    @property
    def luck(self) -> float:
        return (self.shot.result != "miss") - self.chance

    @property
    def grade(self) -> str | None:
        earned = (grade for grade, least in GRADES.items() if self.shots_lost >= max(least, self.error))
        return next(earned, None)

    def to_json(self) -> dict[str, Any]:
        rules = self.before.position.rules
        figures = "chance", "choice_chance", "loss", "luck", "shots_left", "shots_lost", "shots_luck", "grade"
        named = {"number": self.number, "shot": self.shot.text(rules), "choice": rules.cell_name(self.choice)}
        return {**named, **{name: getattr(self, name) for name in figures}}


class Review:
    """Some steps, and their totals in shots and in hits."""

    def __init__(self, steps: tuple[Step, ...]) -> None:
        self.steps = steps
        self.shots_par = steps[0].shots_left if steps else 0.0
        self.shots_lost = sum(step.shots_lost for step in steps)
        self.shots_luck = sum(step.shots_luck for step in steps)
        self.shots_left = round(self.shots_par + self.shots_lost - self.shots_luck - len(steps), 9) + 0.0
        """After the last step: 0 in a finished game."""
        self.hits = sum(step.shot.result != "miss" for step in steps)
        self.par = sum(step.chance + step.loss for step in steps)
        self.given_away = sum(step.loss for step in steps)
        self.accuracy = 1 - self.given_away / self.par if self.par else 1.0
        """The share of par that the player's choices kept."""
        self.luck = sum(step.luck for step in steps)
        self.luck_sd = math.sqrt(sum(step.chance * max(1 - step.chance, 0) for step in steps))

    def worst(self, count: int = 5) -> list[Step]:
        """The marked shots that lost most."""
        return sorted((step for step in self.steps if step.grade), key=lambda step: -step.shots_lost)[:count]

    def to_json(self) -> dict[str, Any]:
        totals = ("hits", "par", "given_away", "accuracy", "luck", "luck_sd")
        shots = ("shots_par", "shots_lost", "shots_luck", "shots_left")
        return {
            **{name: getattr(self, name) for name in (*shots, *totals)},
            "worst": [step.number for step in self.worst()],
            "steps": [step.to_json() for step in self.steps],
        }


def review(
    position: Position | str,
    agent: AgentSpec | None = None,
    *,
    volleys: Sequence[int] | None = None,
    seed: int = 0,
    prior: PriorSpec | Belief | None = None,
    profile: str | None = None,
    progress: Progress | None = None,
    rules: str | Path | Rules | None = None,
) -> Review:
    """Judge each shot against the agent's choice. `volleys` says how many were chosen together each turn."""
    position, steps = Position.of(position, rules), list[Step]()
    belief = belief_for(position.rules, agent, prior, profile, before=position)
    for turn in review_turns(position, belief, agent, volleys, seed):
        steps += turn
        if progress:
            progress(steps[-1].number, len(position.shots))
    return Review(tuple(steps))


def review_turns(
    position: Position,
    belief: Belief,
    agent: AgentSpec | None = None,
    volleys: Sequence[int] | None = None,
    seed: int = 0,
    start: int = 0,
) -> Iterator[list[Step]]:
    """The steps of a review a turn at a time, leaving out the turns that begin before shot `start` + 1."""
    ordered = len(position.shots) - position.unordered
    if not ordered:
        raise InputError("there is nothing to review: give a list of shots, in the order fired")
    if volleys is None:
        volleys = volleys_of(position)
    elif sum(volleys) != ordered or min(volleys) < 1:
        raise InputError(f"the volleys must each have a shot, and add up to the game's {ordered}")
    check_possible(position, belief)
    # A search keeps what it has learned. A bot is promised an end to each game, so it starts anew each time.
    make = cache(make_agent) if built_in_name(agent or DEFAULT_AGENT) else make_agent
    haste = max(len(volleys) * position.rules.cells / _FULL_WORK, 1.0)
    advise = partial(Advice, belief=belief, agent=agent, seed=seed, series=Series(make, haste))
    steps: list[Step] = []
    for begin, size in zip(accumulate(volleys, initial=position.unordered), volleys, strict=False):
        if start <= begin < len(position.shots):
            before, shots = position.prefix(begin), position.shots[begin : begin + size]
            if before.finished:
                raise InputError(f"entry {begin + 1} comes after the last ship has sunk")
            last, steps = steps, _judged(_advice(advise, before, shots, position), shots)
            if last:
                yield _with_luck(last, steps[0].shots_left)
    if steps:
        yield _with_luck(steps, advise(position).shots_left)


def _advice(
    advise: Callable[..., Advice], before: Position, shots: Sequence[Shot], whole: Position
) -> Advice:
    """The last volley may have been cut short. It is taken to be of the size that best explains it."""
    sizes, fired = [len(shots)], {shot.cell for shot in shots}
    if len(before.shots) + len(shots) == len(whole.shots):
        most = min(volley_size(before.rules), shots_in_hand(before.rules, len(before.shots)))
        sizes += range(len(shots) + 1, most + 1)
    return max((advise(before, shots=n) for n in sizes), key=lambda each: len(fired.intersection(each.cells)))


def _judged(found: Advice, shots: Sequence[Shot]) -> list[Step]:
    """The engine's volley is turned into the player's a cell at a time, and each change is charged."""
    before, chances = found.posterior.position, found.posterior.grid.ravel()
    fired, chosen = {shot.cell for shot in shots}, set(found.cells)
    # Cells in both volleys stand for themselves; the others pair off in order of chance.
    others = (sorted(each, key=lambda c: (chances[c], c)) for each in (fired - chosen, chosen - fired))
    instead, volleys = dict(zip(*others, strict=False)), [sorted(chosen)]
    for ours, theirs in instead.items():
        volleys.append([ours if cell == theirs else cell for cell in volleys[-1]])
    costs = found.costs(np.array(volleys))
    par, lost = float(costs.shots[0]), dict(zip(instead, np.diff(costs.shots).tolist(), strict=True))
    step = partial(Step, before=found.posterior, shots_left=par, error=costs.error)
    return [
        step(number, shot, instead.get(shot.cell, shot.cell), shots_lost=lost.get(shot.cell, 0.0))
        for number, shot in enumerate(shots, len(before.shots) + 1)
    ]


def _with_luck(turn: list[Step], left: float) -> list[Step]:
    luck = turn[0].shots_left + sum(step.shots_lost for step in turn) - len(turn) - left
    return [replace(step, shots_luck=luck / len(turn)) for step in turn]
