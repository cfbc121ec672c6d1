"""The odds by shape of ship, as the CNN reads them."""

import numpy as np

from sunkcost.kernels.core.arrays import copy
from sunkcost.kernels.core.boards import UNSHOT
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, kernel
from sunkcost.kernels.core.loops import each


@kernel
def by_shape(g: Geometry, marks: Array, chances: Array) -> tuple[Array, Array]:
    """In float32: the chances [games, shapes, slots] of placements with an unshot cell, and of all cells."""
    (games, ships, slots), shapes, sums = chances.shape, len(g.placements), np.empty(marks.shape[1])
    prior = np.zeros((games, shapes, slots), np.float32)
    cells = np.empty((games, shapes, len(sums)), np.float32)
    for game in range(games):
        for shape in range(shapes):
            own, one, sums[:] = prior[game, shape], 0, 0
            for ship in range(ships):
                if g.shape[ship] == shape:
                    one = ship
                    for p in range(slots):
                        own[p] += chances[game, ship, p]
            for p in range(slots):
                if own[p]:
                    is_open = False
                    for cell in each(g.cells[one, p]):
                        sums[cell] += own[p]
                        is_open |= marks[game, cell] == UNSHOT
                    own[p] *= is_open
            copy(sums, cells[game, shape])
    return prior, cells
