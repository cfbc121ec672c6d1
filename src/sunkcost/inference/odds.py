"""The odds of a batch of positions under their beliefs, each by the best method that its budget allows."""

import numpy as np

from sunkcost.game import TOUCH
from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.cancelling import checkpoint
from sunkcost.inference.cases import split
from sunkcost.inference.effort import Budget, Effort, budget_for
from sunkcost.inference.methods import METHODS, overlap_discount
from sunkcost.inference.proposals import usable
from sunkcost.inference.result import FAVOUR, Odds
from sunkcost.inference.tables import unpack
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.wrecks import settle
from sunkcost.kernels.sample.density import density

UNSEEN = 1e-12
"""The chance of a placement that no sample used, but that is not proved useless. Zero would claim that."""


def odds(batch: Batch, effort: Effort | Budget | None = None) -> Odds:
    """The effort is the batch's unless it is given. The batch remembers the answer until its next shot."""
    effort = batch.effort if effort is None else effort
    key = int(batch.boards.shots.sum()), effort
    if key not in batch.known:
        if any(other[0] != key[0] for other in list(batch.known)):
            batch.known.clear()
        batch.known[key] = _find(batch, effort)
    found: Odds = batch.known[key]
    return found


def per_ship_density(batch: Batch, favour: float = FAVOUR) -> Array:
    """[games, cells]: the textbook count of placements. It ranks cells, but is not a probability."""
    return density(batch.geometry, settle(batch.geometry, batch.boards), favour)


def _find(batch: Batch, effort: Effort | Budget) -> Odds:
    if batch.undecided:
        return _over_cases(batch, effort)
    if not batch.is_uniform:
        return _over_ways(batch, effort)
    return _solve(batch, None, _budget(batch, effort))


def _budget(batch: Batch, effort: Effort | Budget, ways: int = 0) -> Budget:
    return budget_for(effort, batch.tables, ways).hurried(batch.haste)


def _solve(batch: Batch, weights: Array | None, budget: Budget) -> Odds:
    """Give each method in turn the positions that those before it did not reach."""
    methods = [method for name, method in METHODS.items() if getattr(budget, name)]
    checkpoint()
    found = methods[0](batch, weights, budget)
    for method in methods[1:]:
        if len(rest := np.flatnonzero(np.isnan(found.totals))):
            checkpoint()
            found.put(rest, method(batch.take(rest), None if weights is None else weights[rest], budget))
    lost = np.isnan(found.totals)
    found.totals[lost], found.placements[lost], found.exact[lost], found.layouts[lost] = 0, 0, False, None
    found.noise[lost] = 0
    for game in np.flatnonzero(~found.exact & ~lost).tolist() if budget.temper else ():
        possible = unpack(usable(batch, game, None if weights is None else weights[game]))
        np.maximum(found.placements[game], UNSEEN * possible, out=found.placements[game])
    return found


def _over_cases(batch: Batch, effort: Effort | Budget) -> Odds:
    """Summed over the cases of which ships are sunk."""
    summed = Odds.blank(batch, _budget(batch, effort), total=0.0)
    cases, games, copies = split(batch)
    layouts = summed.layouts
    layouts[:] = 0 if batch.is_uniform else None
    if len(games):
        found = _find(cases, effort)
        summed.add(games, copies, found)
        for game, count, more in zip(games, copies, found.layouts, strict=True):
            layouts[game] = None if layouts[game] is None or more is None else layouts[game] + count * more
    return summed.normalised()


def _over_ways(batch: Batch, effort: Effort | Budget) -> Odds:
    """Each way to hide counts for its share of the belief, times the chance that it gives to the position."""
    most = max(len(belief.ways) for belief in batch.beliefs)
    mixed = Odds.blank(batch, _budget(batch, effort), total=0.0)
    for touch in TOUCH:
        rows = [(n, way) for n, each in enumerate(batch.beliefs) for way in each.ways if way.touch == touch]
        if not rows:
            continue
        games, ways = np.array([game for game, _ in rows]), [way for _, way in rows]
        weights, totals = np.array([way.weights for way in ways]), np.array([way.total for way in ways])
        strict = weighted.under(batch.take(games), touch)
        budget = _budget(strict, effort, most)
        found, scales = _solve(strict, weights, budget), [way.share for way in ways] / totals
        if budget.estimate:
            scales *= overlap_discount(strict, weights, totals, found.placements)
        mixed.add(games, scales, found)
    for game, belief in enumerate(batch.beliefs):
        if len(belief.shares):
            recalled = weighted.agreeing(batch, game, belief.fleets, belief.shares)
            mixed.totals[game] += recalled.weights.sum()
            mixed.placements[game] += recalled.by_placement(mixed.placements.shape[2])
    return mixed.normalised()
