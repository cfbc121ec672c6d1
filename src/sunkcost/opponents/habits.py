"""Where an opponent likes to put single ships, learned from what was seen of their fleets.

A *habit* sorts placements into classes: by direction, say, or by ship and row. It multiplies each
placement's weight by (seen + a) / (expected + a) for its class, the posterior mean of a rate with a
gamma prior. Habits apply in turn, coarse to fine, so each explains only what the earlier ones left.
Several strengths `a` compete with having no such habit, on how well each foretold the next fleet.

Last comes the opponent who uses every cell in turn, and so hides where their latest fleets were not. Each
rival forecast of that multiplies a placement's chance by exp(-strength * use), where use counts the ships
that lay on its cells, fading with age.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sunkcost.game import Rules
from sunkcost.inference.weighted import coverage
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.trust import Trust

_STRENGTHS = np.array([1e12, 20, 4, 0.8, 0.15, 0.01])[:, None]
"""Sightings that it takes to move a class's weight. The first stands for no habit."""
_START = (0.9, 0.03, 0.03, 0.02, 0.01, 0.01)
_IN_TURN, _IN_TURN_ODDS = "every cell in turn", 0.01
_FADES = 1 - 1 / np.array([1, 4, 16, np.inf])
"""Memories of one game, of 4, of 16, and of all."""
_SHUNNING = np.array([0.25, 0.5, 1, 2, 4])


class Habit(NamedTuple):
    name: str
    classes: Array
    """[n, ships, slots]: a placement's classes, of which it takes the geometric mean."""
    parts: Array
    """[n, ships, slots]: how much it belongs to each."""


@lru_cache(maxsize=8)
def habits(rules: Rules) -> list[Habit]:
    cells = coverage(rules)
    real = cells < rules.cells
    first = cells[:, :, 0] * real[:, :, 0]
    spots = np.array(np.divmod(np.where(real, cells, first[..., None]), rules.size[1]))
    (top, left), (bottom, right) = spots.min(axis=3), spots.max(axis=3)
    down, letters, numbers = bottom - top > right - left, *rules.size
    gaps = np.array([top, letters - 1 - bottom, left, numbers - 1 - right])
    vertical, horizontal = gaps[:2].min(axis=0), gaps[2:].min(axis=0)
    sideways, lengthways = np.where(down, horizontal, vertical), np.where(down, vertical, horizontal)
    line, offset = np.where(down, left, top), np.where(down, top, left)
    thirds = 3 * (top + bottom + 1) // (2 * letters), 3 * (left + right + 1) // (2 * numbers)
    halves = (top + bottom + 1) // letters, (left + right + 1) // numbers
    ship = np.array(rules.kinds)[:, None]

    def sorting(name: str, *keys: Array) -> Habit:
        rows = np.stack(np.broadcast_arrays(first, *keys)[1:], axis=-1).reshape(first.size, -1)
        classes = np.unique(rows @ 32 ** np.arange(len(keys)), return_inverse=True)[1]
        return Habit(name, classes.reshape(1, *first.shape), np.ones((1, *first.shape)))

    lengths = np.maximum(real.sum(axis=2, keepdims=True), 1)
    return [
        sorting("direction", down),
        sorting("on the rim or off it", gaps.min(axis=0) == 0),
        sorting("which edges", *(gaps == 0)),
        sorting("distance from the rim", sideways, lengthways == 0),
        sorting("part of the board", *thirds),
        sorting("rows and columns", down, line),
        sorting("how far along a row or column", down, offset),
        Habit("favourite cells", np.moveaxis(cells, 2, 0), np.moveaxis(real / lengths, 2, 0)),
        sorting("starting cells", top, left),
        sorting("each ship's direction", ship, down),
        sorting("each ship's distance from the rim", ship, gaps.min(axis=0)),
        sorting("each ship's quarter", ship, *halves),
        sorting("each ship's row or column", ship, down, line),
        sorting("how far along each ship lies", ship, down, offset),
        sorting("each ship's places, mirrored", ship, sideways, lengthways),
        sorting("each ship's places", ship, down, top, left),
    ]


class Habits:
    """One opponent's habits."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._trusts = rules, {habit.name: Trust(_START) for habit in habits(rules)}
        rivals = len(_FADES) * len(_SHUNNING)
        self._trusts[_IN_TURN] = Trust([1 - _IN_TURN_ODDS, *[_IN_TURN_ODDS / rivals] * rivals])
        self._seen, self._use = np.zeros(coverage(rules).shape[:2]), np.zeros((len(_FADES), rules.cells + 1))
        self._forecasts: list[Array] = []

    @property
    def trust(self) -> dict[str, float]:
        """The belief that each habit is real."""
        return {name: float(1 - trust.now[0]) for name, trust in self._trusts.items()}

    def forecast(self, usual: Array) -> Array:
        """[ships, slots]: each ship's chance of each placement, given what it would be with no habit."""
        chances, games = usual, self._seen[0].sum()
        self._forecasts = []
        for name, classes, parts in habits(self._rules):
            seen = np.bincount(classes.ravel(), (parts * self._seen).ravel())
            expected = np.bincount(classes.ravel(), (parts * chances).ravel()) * games
            rates = (seen + _STRENGTHS) / (expected + _STRENGTHS)
            if len(classes) == 1:
                rivals = chances * rates[:, classes[0]]
            else:
                rivals = chances * np.exp((np.log(rates)[:, classes] * parts).sum(axis=1))
            rivals /= rivals.sum(axis=2, keepdims=True)
            self._forecasts.append(rivals)
            chances = np.einsum("r,rsp->sp", self._trusts[name].now, rivals)
        use = np.where(chances > 0, self._use[:, coverage(self._rules)].sum(axis=3), np.inf)
        shunning = chances * np.exp(-_SHUNNING[:, None, None, None] * (use - use.min(axis=2, keepdims=True)))
        rivals = np.concatenate([chances[None], *(shunning / shunning.sum(axis=3, keepdims=True))])
        self._forecasts.append(rivals)
        if self.trust[_IN_TURN] <= 0.5:  # The sharp rivals would bend every opponent's odds a little.
            return chances
        return np.asarray(np.einsum("r,rsp->sp", self._trusts[_IN_TURN].now, rivals))

    def learn(self, chances: Array, support: Array) -> None:
        """Judge the last forecast by a game, and then count that game in. Both arrays are [ships, slots].

        `chances` is where each ship is now believed to have been, and `support` is in proportion to the
        chance of what was seen, had it been there. A ship that was never found so counts everywhere that it
        could have been, and shooting a cell early does not make it a favourite.
        """
        for rivals, trust in zip(self._forecasts, self._trusts.values(), strict=False):
            trust.update(np.einsum("rsp,sp->rs", rivals, support).prod(axis=1))
        self._seen += chances
        cells = coverage(self._rules)
        used = np.bincount(cells.ravel(), chances.repeat(cells.shape[2]), self._rules.cells + 1)
        self._use[:, :-1] = _FADES[:, None] * self._use[:, :-1] + used[:-1]
