"""A position played on many times at once, against fleets that agree with it."""

from dataclasses import replace

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.game import shots_in_hand, volley_size
from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.cases import Cases
from sunkcost.inference.effort import PLAYOUT, Effort, has_few_covers
from sunkcost.inference.odds import odds
from sunkcost.kernels.core.boards import HIT
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.referee import fire, hide
from sunkcost.kernels.count.walk import NO_TWINS, list_layouts

FEWEST_GAMES, _MOST_GAMES = 16, 4096


class Playout:
    """A game against each of the `fleets` [games, ships], from the one position of a batch.

    The shooter is not told which of several cases holds. A game then has a row for the position and one
    for each case, which all get its answers.
    """

    def __init__(
        self, position: Batch, cases: Cases, fleets: Array, agent: Agent, seeds: Array | None = None
    ) -> None:
        """`seeds` [games] are the shooter's, if not the position's own."""
        self.rules, self._agent, self._copies = position.rules, agent, cases.copies
        width = len(cases.games) + (len(cases.games) > 1)
        self._rows = rows = np.arange(len(fleets) * width).reshape(-1, width)
        plain = replace(position.uniform, effort=Effort.ROUGH, given=(), undecided=False)
        batch = plain.take(0 * rows.ravel())
        batch.lanes[rows] = np.arange(len(fleets))[:, None]
        if seeds is not None:
            batch.seeds[rows] = seeds[:, None]
        own = rows[:, -len(cases.games) :]
        batch.boards.marks[own], batch.boards.allowed[own] = cases.batch.boards[:2]
        self._batch, self._secrets = batch, hide(position.geometry, fleets.repeat(width, axis=0))
        struck = self._secrets.owner[:, position.boards.marks[0] >= HIT]
        np.subtract.at(self._secrets.unhit, (rows.reshape(-1, 1), struck), 1)
        self.unhit = self._secrets.unhit[::width]
        """[games, ships]: the cells that each has left."""
        self.shots = batch.boards.shots[::width]
        """[games], with those of the position."""
        agent.begin_match(len(fleets))
        agent.begin_game(batch.seeds[::width])

    def choose(self, games: Array, counts: Array) -> Array:
        """The agent's volleys in these games."""
        rows = self._rows[games]
        seen = self._batch.take(rows[:, 0])
        if rows.shape[1] == 1:
            return self._agent.shoot(seen, counts)
        return self._agent.aim(seen, _mixed(self._batch.take(rows[:, 1:].ravel()), self._copies), counts)

    def fire(self, games: Array, volleys: Array) -> Array:
        """Returns whether the last shot of each hit."""
        rows, batch = self._rows[games], self._batch
        each = volleys.repeat(rows.shape[1], axis=0)
        hit, _ = fire(batch.geometry, batch.tables.feedback, self._secrets, batch.boards, rows.ravel(), each)
        return hit[:: rows.shape[1]]


def affordable(position: Batch, cases: int, work: int) -> int:
    """How many games of `lattice` take so much work, in units of about 40 nanoseconds."""
    rules, (_, ships, words) = position.rules, position.boards.allowed.shape
    quick = has_few_covers(rules) and rules.is_straight and volley_size(rules) == cases == 1
    each = shots_in_hand(rules, position.boards.shots[0]) * ships**2 * words * (1 if quick else 4 * cases)
    return int(np.clip(work // max(each, 1), FEWEST_GAMES, _MOST_GAMES))


def listed(cases: Cases, most: int) -> weighted.Sample | None:
    """Every layout, if there are at most so many."""
    fleets, weights = [], list[float]()
    for marks, allowed, copies in zip(*cases.batch.boards[:2], cases.copies, strict=True):
        room = most - len(weights) + 1
        layouts, complete = list_layouts(cases.batch.geometry, marks, allowed, room, 10**8, NO_TWINS)
        if not complete:
            return None
        fleets.append(layouts)
        weights += [float(copies)] * len(layouts)
    return weighted.Sample(np.concatenate(fleets), np.array(weights))


def drawn(cases: Cases, count: int, seed: int) -> tuple[Array, float] | None:
    """So many fleets from one population, and its estimate of the position's weight."""
    batch, rng, pools = cases.batch, np.random.default_rng(seed), []
    for case, copies in enumerate(map(float, cases.copies)):
        belief = batch.belief(case)
        for way in weighted.ways(batch, case):
            strict = weighted.under(batch, way.touch)
            found = weighted.sample(strict, way.weights, 500 + 4 * count, int(rng.integers(2**53)), case)
            pools.append((found.fleets, found.weights * copies * way.share / way.total))
        if len(belief.shares):
            found = weighted.agreeing(batch, case, belief.fleets, belief.shares)
            pools.append((found.fleets, found.weights * copies))
    fleets, weights = map(np.concatenate, zip(*pools, strict=True))
    if not weights.any():
        return None
    return rng.choice(fleets, count, p=weights / weights.sum()).astype(np.int16), float(weights.sum())


def _mixed(batch: Batch, copies: Array) -> Array:
    """[games, ships, slots]: the chances of placements, from a row for each game and case."""
    found = odds(batch, PLAYOUT)
    shares = found.totals.reshape(-1, len(copies)) * copies.astype(float)
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    by_case = found.placements.reshape(*shares.shape, *found.placements.shape[1:])
    return np.asarray(np.einsum("gc,gcsp->gsp", shares, by_case))
