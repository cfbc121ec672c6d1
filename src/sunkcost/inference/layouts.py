"""Every layout of a position as a list, each with its weight under its belief."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Way
from sunkcost.inference.effort import has_mean_field
from sunkcost.inference.result import Odds
from sunkcost.inference.tables import Tables
from sunkcost.kernels.core.boards import HIT
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.count.walk import list_layouts

_WORK_EACH, _LEAST_WORK = 20_000, 10**7
"""In units of about a nanosecond. On a crowded board most ways to begin a layout lead nowhere."""


class Listed(NamedTuple):
    slots: Array
    """[layouts, ships not surely sunk]: as in `kernels.search.tree`. Twins have the first one's number."""
    weights: Array  # [layouts]: all above 0.


def sizes(found: Odds) -> Array:
    """[games]: about how many layouts `every_layout` would list, from the odds for uniform fleets."""
    counted = (found.exact | (not has_mean_field(found.tables.rules))) & (found.totals > 0)
    return np.where(counted, found.totals / _swaps(_twins(found.tables)), np.inf)


def every_layout(batch: Batch, game: int, most: int) -> Listed | None:
    """None for none, or more than `most`. Swapping ships that nothing tells away gives no new one."""
    belief, twins, ways = batch.belief(game), _twins(batch.tables).copy(), weighted.ways(batch, game)
    for table in (batch.boards.allowed[game], *(way.weights for way in belief.ways)):
        twins[:-1] &= (table[:-1] == table[1:]).all(axis=1)
    found = [weighted.agreeing(batch, game, belief.fleets, belief.shares)] if len(belief.shares) else []
    for touch in dict.fromkeys(way.touch for way in ways):
        strict, work = weighted.under(batch, touch), _LEAST_WORK + _WORK_EACH * most
        marks, allowed = strict.boards.marks[game], strict.boards.allowed[game]
        fleets, complete = list_layouts(strict.geometry, marks, allowed, most + 1, work, twins)
        if not complete:
            return None
        mine = [way for way in ways if way.touch == touch]
        weights = np.ones(len(fleets)) if batch.is_uniform else _swaps(twins) * _weights(fleets, mine)
        found.append(weighted.Sample(fleets, weights))
    fleets, weights = map(np.concatenate, zip(*found, strict=True))
    if not weights.all():
        fleets, weights = fleets[weights > 0], weights[weights > 0]
    return Listed(_slots(batch, game, fleets, twins), weights) if len(weights) else None


@lru_cache(maxsize=8)
def _twins(t: Tables) -> Array:
    """[ships]: whether no answer tells a ship from the next."""
    traits = np.array([t.geometry.shape, t.feedback.on_hit, t.feedback.on_sinking])
    return np.append((traits[:, :-1] == traits[:, 1:]).all(axis=0), False)


def _firsts(twins: Array) -> Array:
    """[ships]: the first of each one's twins."""
    return np.maximum.accumulate(np.arange(len(twins)) * ~twins[np.arange(len(twins)) - 1])


def _swaps(twins: Array) -> float:
    return float(np.prod(np.arange(1.0, len(twins) + 1) - _firsts(twins)))


def _weights(fleets: Array, ways: list[Way]) -> Array:
    tables = np.stack([way.weights for way in ways], axis=-1)
    products = np.array([way.share / way.total for way in ways])
    sure = (fleets == fleets[:1]).all(axis=0)
    for ship in np.argsort(~sure):  # Most are sunk by now, and one row then serves for every layout.
        products = products * tables[ship].take(fleets[: 1 if sure[ship] else None, ship], axis=0)
    return np.asarray(products @ np.ones(len(ways)))


def _slots(batch: Batch, game: int, fleets: Array, twins: Array) -> Array:
    hit, ships = np.append(batch.boards.marks[game] >= HIT, True), np.arange(len(twins))
    whole = hit[weighted.coverage(batch.rules)[ships, fleets[0]]].all(axis=1)
    afloat = [ship for ship in ships if not whole[ship] or (fleets[:, ship] != fleets[0, ship]).any()]
    starts = (_firsts(twins) * batch.geometry.cells.shape[1]).astype(np.int32)
    slots = np.empty((len(fleets), len(afloat)), np.int32)
    for column, ship in enumerate(afloat):  # NumPy is slow along short rows.
        np.add(fleets[:, ship], starts[ship], out=slots[:, column])
    return slots
