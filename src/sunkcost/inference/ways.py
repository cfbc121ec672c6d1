"""Quick odds under beliefs, for bulk play. Solving a position once for each way to hide would be slow."""

from functools import lru_cache

import numpy as np

from sunkcost.game import TOUCH, Rules
from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief
from sunkcost.inference.effort import has_mean_field, is_crowded
from sunkcost.inference.result import Odds
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.sample.ways import Ways, estimate_ways

_CERTAIN = 1 - 1e-9


def add_estimates(batch: Batch, out: Odds) -> None:
    """Add each way's weight to odds that are being summed. This is for few ships whose sinkings are told."""
    beliefs, which = _distinct(batch)
    for touch in TOUCH:
        kept = [[(n, way) for n, way in enumerate(each.ways) if way.touch == touch] for each in beliefs]
        if not any(kept):
            continue
        columns, ways = zip(*(pair for each in kept for pair in each), strict=True)
        weights, totals = np.array([way.weights for way in ways]), np.array([way.total for way in ways])
        discounts = totals / weights.sum(axis=2).prod(axis=1) / _clear_share(batch.rules, touch)
        free, ends = np.arange(weights.shape[1] + 1), np.cumsum([0, *map(len, kept)])
        pairs = free * (free - 1) / max(free[-1] * (free[-1] - 1), 1)
        scales = ([way.share for way in ways] / totals)[:, None] * discounts[:, None] ** pairs
        jostled = np.array([way.weights * way.jostling for way in ways])
        given = Ways(weights, jostled, scales, np.array(columns), ends[which], ends[which + 1])
        strict = weighted.empty_board(batch.rules, touch).geometry
        estimate_ways(strict, batch.boards, given, out.by_way, out.placements)
    out.totals[:], out.exact[:] = out.by_way.sum(axis=1), False


@lru_cache(maxsize=16)
def _clear_share(rules: Rules, touch: str) -> float:
    """The estimated chance that ships dropped anywhere on the empty board keep clear of each other."""
    empty, even = weighted.empty_board(rules, touch), weighted.levelled(rules, 1.0)[None]
    first, found = np.zeros(1, np.int64), np.zeros((1, 1))
    one = Ways(even, even, np.ones((1, len(rules.fleet) + 1)), first, first, first + 1)
    estimate_ways(empty.geometry, empty.boards, one, found, 0 * even)
    return float(found[0, 0] / even.sum(axis=2).prod())


def can_blend(batch: Batch) -> bool:
    """A blend gives no total, and so cannot be weighed against whole fleets."""
    crowded = is_crowded(batch.rules) and has_mean_field(batch.rules)
    return crowded and not any(len(belief.shares) for belief in set(batch.beliefs))


def blend(batch: Batch, uniform: Array, opening: Array) -> tuple[Array, Array]:
    """Each way's share [games, ways], and one table of weights [games, ships, slots] that stands for all.

    This is for ways with the game's own touch rule. It takes the ships as independent under the chances of
    placements for uniform fleets, which are `uniform` now and `opening` on the empty board.
    """
    (beliefs, which), shapes = _distinct(batch), batch.geometry.shape
    shares, tables = np.zeros((len(batch), batch.most_ways)), np.empty(uniform.shape)
    for n, belief in enumerate(beliefs):
        games, weights = np.flatnonzero(which == n), np.array([way.weights for way in belief.ways])
        logs, means = _evidence(shapes, uniform[games], weights)
        logs += np.log([way.share for way in belief.ways]) - _evidence(shapes, opening, weights)[0]
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        shares[games, : len(weights)] = odds = odds / odds.sum(axis=1, keepdims=True)
        tables[games] = np.einsum("gws,wsp->gsp", odds[..., None] / means, weights, optimize=True)
    return shares, tables


def _evidence(shapes: Array, chances: Array, weights: Array) -> tuple[Array, Array]:
    """The log of a fleet's mean weight [games, ways]; and the mean for each ship not yet placed."""
    logs, means = np.zeros((len(chances), len(weights))), np.empty((len(chances), *weights.shape[:2]))
    for shape in np.unique(shapes):
        alike = shapes == shape  # Such ships may share one row of chances.
        own, table = chances[:, alike].sum(axis=1), np.maximum(weights[:, alike].mean(axis=1), 1e-9)
        placed = own >= _CERTAIN
        unsure = np.where(placed, 0, own) + 1e-12
        mean = unsure @ table.T / unsure.sum(axis=1, keepdims=True)
        logs += placed @ np.log(table.T) + unsure.sum(axis=1, keepdims=True) * np.log(mean)
        means[:, :, alike] = mean[..., None]
    return logs, means


def _distinct(batch: Batch) -> tuple[list[Belief], Array]:
    """The batch's beliefs without repeats, and each game's index among them."""
    indexes: dict[Belief, int] = {}
    which = [indexes.setdefault(belief, len(indexes)) for belief in batch.beliefs]
    return list(indexes), np.array(which)
