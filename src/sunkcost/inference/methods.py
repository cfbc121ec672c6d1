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
from sunkcost.inference.result import Odds
from sunkcost.inference.sweep import MOST_WAYS, corners, swept, whole_number
from sunkcost.inference.tempering import Ladders
from sunkcost.inference.witness import search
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
        found.put(rows, wait_for(partial(_count, batch.take(rows), given, longer), seconds))
    return found


def _estimate(batch: Batch, weights: Array | None, budget: Budget) -> Odds:
    """The mean field, which gives no total; or for uniform fleets only, the walk over the hits' covers."""
    if not has_mean_field(batch.rules):
        return Odds.of(batch, budget, *estimate_all(batch.geometry, batch.boards, budget.overlaps))
    given = NO_WEIGHTS if weights is None else weights
    chances = mean_field(batch.geometry, corners(batch.rules), batch.boards, given)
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
    found.noise[:] = noise
    for game in range(games) if budget.temper else ():
        if not found.is_sure(game):
            found.totals[game] = np.nan
    return found


def _temper(batch: Batch, weights: Array | None, budget: Budget) -> Odds:
    found = Odds.blank(batch, budget)
    for game in range(len(batch)):
        guess = Guess(batch, game, None if weights is None else weights[game])
        if guess.impossible:
            found.totals[game], found.exact[game] = 0, True
            continue
        seeds = batch.streams(budget.populations, game)
        ladders = Ladders(guess, seeds, budget.temper // len(batch))
        layout = ladders.find(len(seeds))
        if layout is None:
            layout = search(batch.take([game]), patient=True).layout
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
