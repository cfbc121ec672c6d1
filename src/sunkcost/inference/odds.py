"""The odds of a batch of positions under their beliefs, each by the best method that its budget allows."""

from dataclasses import replace

import numpy as np

from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.cancelling import checkpoint
from sunkcost.inference.cases import split
from sunkcost.inference.effort import (
    FINE,
    MEAN_FIELD,
    Budget,
    Effort,
    budget_for,
    budget_for_way,
    exact_only,
    has_few_covers,
)
from sunkcost.inference.methods import METHODS
from sunkcost.inference.proposals import usable
from sunkcost.inference.result import FAVOUR, Odds
from sunkcost.inference.tables import unpack
from sunkcost.inference.ways import add_estimates, blend, can_blend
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
    found = _solve(batch, None, _budget(batch, effort)) if batch.is_uniform else _over_ways(batch, effort)
    sampled = np.flatnonzero(~found.exact & (found.totals > 0)).tolist()
    for game in sampled if _budget(batch, effort).temper else ():
        np.maximum(found.placements[game], UNSEEN * _possible(batch, game), out=found.placements[game])
    return found


def _possible(batch: Batch, game: int) -> Array:
    """[ships, slots]: the placements that are not proved to have no chance in some way to hide."""
    ways, flags = weighted.ways(batch, game), np.zeros(batch.tables.by_placement(1)[1:], bool)
    for touch in {way.touch for way in ways}:
        weights = None if batch.is_uniform else np.sum([w.weights for w in ways if w.touch == touch], axis=0)
        flags |= unpack(usable(weighted.under(batch, touch), game, weights))
    return flags


def _budget(batch: Batch, effort: Effort | Budget) -> Budget:
    return budget_for(effort, batch.tables).hurried(batch.haste)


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
    return found


def _over_cases(batch: Batch, effort: Effort | Budget) -> Odds:
    """Summed over the cases of which ships are sunk."""
    summed = Odds.blank(batch, _budget(batch, effort), total=0.0)
    cases, games, copies = split(batch)
    layouts = summed.layouts
    layouts[:] = 0 if batch.is_uniform else None
    if len(games):
        found = _find(cases, effort)
        for row, (game, count, more) in enumerate(zip(games, copies, found.layouts, strict=True)):
            summed.add(game, count, found, row)
            summed.by_way[game, : found.by_way.shape[1]] += count * found.by_way[row]
            layouts[game] = None if layouts[game] is None or more is None else layouts[game] + count * more
    return summed.normalised()


def _over_ways(batch: Batch, effort: Effort | Budget) -> Odds:
    """Each way to hide counts for its share of the belief, times the chance that it gives to the position."""
    quick = effort in (Effort.ROUGH, Effort.BULK)
    if quick and can_blend(batch):
        return _blended(batch, effort)
    mixed = Odds.blank(batch, _budget(batch, effort), total=0.0)
    if quick and has_few_covers(batch.rules):
        add_estimates(batch, mixed)
    else:
        for game in range(len(batch)):
            _add_ways(batch, game, effort, mixed)
    for game, belief in enumerate(batch.beliefs):
        if len(belief.shares):
            recalled = weighted.agreeing(batch, game, belief.fleets, belief.shares)
            mixed.totals[game] += recalled.weights.sum()
            mixed.placements[game] += recalled.by_placement(mixed.placements.shape[2])
    return mixed.normalised()


def _blended(batch: Batch, effort: Effort | Budget) -> Odds:
    opening = odds(weighted.empty_board(batch.rules, batch.rules.touch), MEAN_FIELD).placements
    shares, weights = blend(batch, odds(batch.uniform, MEAN_FIELD).placements, opening)
    found = _solve(batch, weights, _budget(batch, effort))
    return replace(found, by_way=shares * found.totals[:, None], exact=np.zeros(len(batch), bool))


def _add_ways(batch: Batch, game: int, effort: Effort | Budget, mixed: Odds) -> None:
    """Solve one position for each of its ways, with most of the samples going to the likely ones."""
    one, ways = batch if len(batch) == 1 else batch.take([game]), batch.belief(game).ways
    waits = effort is Effort.ADVICE
    likely = odds(one, Effort.BULK).shares[0] if waits and len(ways) > 1 else np.zeros(len(ways))
    portions = (likely + 0.2 / len(ways)) / (likely.sum() + 0.2)

    def summed(more: float, tempering: bool) -> Odds:
        found = Odds.blank(one, _budget(one, effort), total=0.0)
        for column, way in enumerate(ways):
            strict = weighted.under(one, way.touch)
            budget = budget_for_way(effort, strict.tables, len(ways), more * portions[column])
            is_plain = waits and strict is one and weighted.is_even(one.rules, way.weights)
            part = odds(one.uniform, exact_only(one.tables)) if is_plain else None  # Advice needs it anyway.
            if not (part and part.exact[0]):
                budget = budget._replace(temper=budget.temper * tempering).hurried(one.haste)
                part = _solve(strict, way.weights[None], budget)
            found.add(0, way.share / way.total, part)
            mixed.by_way[game, column] = way.share / way.total * part.totals[0]
        return found.normalised()

    # Tempering is slow, so in advice it waits until the ways' samples prove unsure between them.
    found = summed(1, tempering=not waits)
    if waits and not found.is_sure():
        found = summed(1, tempering=True)
    elif waits and one.haste == 1 and FINE < found.error() < 2 * FINE:
        found = summed(1.5 * (found.error() / FINE) ** 2, tempering=False)
    mixed.add(game, 1.0, found)
