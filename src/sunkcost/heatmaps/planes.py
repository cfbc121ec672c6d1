"""A position as the CNN reads it: planes of what was announced, and the odds under uniform fleets.

Trained models depend on these arrays and their order: a change needs a new model version.
"""

from functools import lru_cache

import numpy as np

from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Effort
from sunkcost.inference.odds import odds
from sunkcost.inference.tables import tables, unpack
from sunkcost.kernels.core.boards import ANY_SHIP, HIT, MISS, UNSHOT
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.wrecks import settle
from sunkcost.kernels.forecast.shapes import by_shape


def planes(batch: Batch) -> Array:
    """[games, planes, letters, numbers] of uint8.

    The planes are: unshot cells; misses; open hits; hits on sunk ships; for each ship length, the number
    afloat, on every cell; and where hits are named, for each length the open hits on such a ship.
    """
    marks, g = batch.boards.marks, batch.geometry
    settled = settle(g, batch.boards)
    layers = [marks == UNSHOT, marks == MISS, settled.open_hits, (marks >= HIT) & ~settled.open_hits]
    shapes = [g.shape == shape for shape in range(len(g.placements))]
    layers += [settled.afloat[:, ships].sum(axis=1, keepdims=True) for ships in shapes]
    if batch.rules.feedback == "name-hits":
        named = _named(batch)
        layers += [settled.open_hits & (named & (1 << np.flatnonzero(ships)).sum() > 0) for ships in shapes]
    out = np.empty((len(batch), len(layers), marks.shape[1]), np.uint8)
    for i, layer in enumerate(layers):
        out[:, i] = layer
    return out.reshape(len(batch), len(layers), *batch.rules.size)


def with_odds(batch: Batch) -> tuple[Array, Array]:
    """The planes, and the prior [games, shapes, slots] that they are to refine, both of float32.

    The prior is each placement's chance under uniform fleets, or 0 once it has no unshot cell. Each shape
    adds a plane: the root of its chance to lie on a cell, which on a hit tells whose hit that is.
    """
    chances = odds(batch.uniform, effort=Effort.ROUGH).placements
    prior, sums = by_shape(batch.geometry, batch.boards.marks, chances)
    roots = np.sqrt(sums).reshape(*sums.shape[:2], *batch.rules.size)
    return np.concatenate([planes(batch), roots], axis=1), prior


@lru_cache(maxsize=4)
def cover(rules: Rules) -> Array:
    """[shapes, cells, slots] of float32: 1 where a placement covers a cell."""
    return unpack(tables(rules).geometry.through).astype(np.float32)


def _named(batch: Batch) -> Array:
    """[games, cells]: the ships that the announcement for each cell named, a bit each."""
    log, named = batch.boards.log, np.zeros(batch.boards.marks.shape, np.int64)
    game, n = np.nonzero((np.arange(log.shape[1]) < batch.boards.shots[:, None]) & (log["ships"] != ANY_SHIP))
    named[game, log["cell"][game, n]] = log["ships"][game, n]
    return named
