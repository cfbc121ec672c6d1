"""The ways to get the odds of a batch of positions, best first.

Each takes the placements' weights [games, ships, slots], or None where every layout counts once.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import prod

import numpy as np

from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.cancelling import checkpoint
from sunkcost.inference.effort import Budget, has_mean_field
from sunkcost.inference.long_count import count_cost, wait_for
from sunkcost.inference.proposals import Guess
from sunkcost.inference.result import Odds, is_settled
from sunkcost.inference.sweep import MOST_WAYS, corners, swept, whole_number
from sunkcost.inference.tables import unpack
from sunkcost.inference.tempering import Ladders
from sunkcost.inference.witness import search
from sunkcost.kernels.core.boards import HIT
from sunkcost.kernels.core.geometry import spread
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.rng import derive
from sunkcost.kernels.count.exact import count_each
from sunkcost.kernels.count.weighted import weigh_each
from sunkcost.kernels.sample.independent import estimate_all
from sunkcost.kernels.sample.meanfield import mean_field
from sunkcost.kernels.sample.slide import sample_each

NO_WEIGHTS = np.empty((0, 0, 0))


def _sweep(batch: Batch, weights: Array | None, budget: Budget) -> Odds:
    given = NO_WEIGHTS if weights is None else weights
    ways, factors, chances = swept(batch, given, budget.sweep)
    found = Odds.of(batch, budget, ways * factors.prod(axis=1), chances, True)
    if weights is None and not budget.estimate:
        found.totals[ways >= MOST_WAYS] = np.nan
        for game in np.flatnonzero(found.totals >= 0).tolist():
            labellings = prod(map(int, factors[game]))
            found.layouts[game] = whole_number(batch, game, ways[game], budget.sweep) * labellings
    return found


def _count(batch: Batch, weights: Array | None, budget: Budget) -> Odds:
    if weights is not None and not weighted.is_even(batch.rules, weights):
        return Odds.of(batch, budget, *weigh_each(batch.geometry, batch.boards, weights, budget.count), True)
    totals, chances = count_each(batch.geometry, batch.boards, budget.count)
    found = Odds.of(batch, budget, np.where(totals < 0, np.nan, totals), chances, True)
    return replace(found, layouts=totals.astype(object))


def _long_count(batch: Batch, weights: Array | None, budget: Budget) -> Odds:
    costs = [count_cost(batch, game, weights) for game in range(len(batch))]
    found = Odds.blank(batch, budget)
    if rows := [game for game, cost in enumerate(costs) if cost.may_fit(budget.long_count)]:
        given, longer = None if weights is None else weights[rows], budget._replace(count=budget.long_count)
        seconds = sum(costs[game].seconds for game in rows)
        found.put(rows, wait_for(partial(_count, batch.take(np.array(rows)), given, longer), seconds))
    return found


def _estimate(batch: Batch, weights: Array | None, budget: Budget) -> Odds:
    """The walk over the covers of the hits, or the mean field, which gives no total."""
    if weights is not None or not has_mean_field(batch.rules):
        given = NO_WEIGHTS if weights is None else weights
        overlaps = budget.overlaps and weights is None
        return Odds.of(batch, budget, *estimate_all(batch.geometry, batch.boards, given, overlaps))
    chances = mean_field(batch.geometry, corners(batch.rules), batch.boards)
    return Odds.of(batch, budget, np.ones(len(batch)), chances)


def _sampled(batch: Batch, weights: Array | None, budget: Budget, sliding: bool) -> Odds:
    fleets, purpose = (budget.slide, 3) if sliding else (budget.sample, 1)
    given, g, games = NO_WEIGHTS if weights is None else weights, batch.geometry, len(batch)
    if budget.populations == 1:
        totals, chances = sample_each(g, batch.boards, given, fleets, batch.move_seeds(purpose), sliding)
        return Odds.of(batch, budget, np.where(totals > 0, totals, np.nan), chances)
    totals, sums, covered = np.zeros(games), np.zeros(batch.tables.by_placement(games)), []
    for population in range(budget.populations):
        checkpoint()
        seeds = derive(batch.seeds, np.full(games, population))
        total, chances = sample_each(g, batch.boards, given, fleets, seeds, sliding)
        totals, sums = totals + total, sums + chances * total[:, None, None]
        covered.append(spread(g, chances) * total[:, None])
    totals[totals == 0] = np.nan
    noise = np.stack(covered, axis=1) - np.mean(covered, axis=0)[:, None]
    found = Odds.of(batch, budget, totals / budget.populations, sums / totals[:, None, None])
    for game, cells in enumerate(spread(g, found.placements) if budget.temper else ()):
        if not is_settled(found.totals[game], cells, noise[game]):
            found.totals[game] = np.nan
    return replace(found, noise=noise)


def _temper(batch: Batch, weights: Array | None, budget: Budget) -> Odds:
    found = Odds.blank(batch, budget)
    for game in range(len(batch)):
        guess = Guess(batch, game, None if weights is None else weights[game])
        if guess.impossible:
            found.totals[game], found.exact[game] = 0, True
            continue
        seeds = derive(np.full(budget.populations, batch.seeds[game]), np.arange(budget.populations))
        ladders = Ladders(guess, seeds, budget.temper // len(batch))
        layout = ladders.find(len(seeds))
        if layout is None:
            layout = search(batch.take(np.array([game])), patient=True).layout
        if layout is not None and guess.weights[range(len(layout)), layout].all():
            measured = ladders.measure(layout)
            found.totals[game], found.placements[game], found.noise[game], found.doubt[game] = measured
    return found


METHODS: dict[str, Callable[[Batch, Array | None, Budget], Odds]] = {
    "sweep": _sweep,
    "count": _count,
    "long_count": _long_count,
    "estimate": _estimate,
    "slide": partial(_sampled, sliding=True),
    "sample": partial(_sampled, sliding=False),
    "temper": _temper,
}
"""By the field of a `Budget` that pays for each."""


def overlap_discount(batch: Batch, weights: Array, totals: Array, chances: Array) -> Array:
    """[games]: the factor that corrects the total weight found by the walk.

    The walk lets ships not yet found overlap each other. On the empty board, `totals` says by how much
    that overstates the weight, and the same discount for each pair of such ships is applied here.
    """
    ships, unfound = weights.shape[1], unfound_chances(batch, chances).sum(axis=2)
    pairs = unfound.sum(axis=1) ** 2 - np.square(unfound).sum(axis=1)
    return np.asarray((totals / weights.sum(axis=2).prod(axis=1)) ** (pairs / max(ships * (ships - 1), 1)))


def unfound_chances(batch: Batch, chances: Array) -> Array:
    """The `chances` [games, ships, slots], with 0 for each placement that covers a hit."""
    g, (games, hits) = batch.geometry, np.nonzero(batch.boards.marks >= HIT)
    struck = np.zeros_like(batch.boards.allowed)
    np.bitwise_or.at(struck, games, g.through[g.shape, hits[:, None]])
    return np.where(unpack(struck), 0, chances)
