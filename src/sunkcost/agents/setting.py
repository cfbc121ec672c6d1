"""What the compiled policies and the search need to know of a rule set."""

from functools import lru_cache
from math import ceil

import numpy as np

from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.vectors import LINE, WIDTH
from sunkcost.kernels.policy.features import REACH, F, Grid
from sunkcost.kernels.policy.quick import Setting

_NEIGHBOURS = ((0, 1), (1, 1), (0, 2), (1, 2), (2, 2), (0, 3))
"""The kinds of neighbour, in the order of their weights: the shorter distance, then the longer."""


@lru_cache(maxsize=8)
def setting(rules: Rules) -> Setting:
    t, (letters, numbers) = tables(rules), rules.size
    g, lengths = t.geometry, np.unique(t.geometry.length)
    span = WIDTH * ceil(rules.cells / WIDTH)
    margin = LINE * ceil(max(lengths[-1], REACH + 1) * numbers / LINE)
    cells = np.arange(span)
    row, column = np.divmod(cells, numbers)
    lattice = (_slants(rules, cells) % lengths[:, None, None])[:, :, None] == np.arange(lengths[-1])[:, None]
    ring = np.min([row, column, letters - 1 - row, numbers - 1 - column], axis=0)
    across = range(-REACH, REACH + 1)
    columns = [(row < letters) & (column >= c) & (column - c < numbers) for c in across]
    # Each pair of neighbours is listed once, from its earlier cell.
    moves = [(r, c) for r in range(REACH + 1) for c in across if (r, c) > (0, 0) and abs(c) < numbers]
    kinds = {(r, c): (min(r, abs(c)), max(r, abs(c))) for r, c in moves}
    offsets = [(r * numbers + c, c, _NEIGHBOURS.index(k)) for (r, c), k in kinds.items() if k in _NEIGHBOURS]
    first = g.cells[..., 0].astype(np.int32)
    grid = Grid(
        lattices=np.array(lattice, F, order="C"),
        rims=np.array([ring == 0, ring == 1], F),
        columns=np.array(columns, F),
        offsets=np.array(offsets),
        tie_break=1 + 2e-6 * np.pad(t.mirrors, ((0, 0), (0, span - rules.cells))).astype(F),
        countdown=np.array(span - cells, F),
        origins=np.where(g.cells[..., 1] > first + 1, first + span + margin, first),
        lengths=lengths,
        numbers=numbers,
        span=span,
        stride=span + margin,
    )
    return Setting(g, t.feedback, grid)


@lru_cache(maxsize=8)
def lattices(rules: Rules) -> Array:
    """[shapes, 2, cells]: which of a shape's lattices each cell is on, in both slants."""
    g = tables(rules).geometry
    lengths = g.length[np.unique(g.shape, return_index=True)[1]]
    return np.asarray(_slants(rules, np.arange(rules.cells)) % lengths[:, None, None])


def mirrors(batch: Batch) -> Array:
    """Each game breaks ties in its own mirror image of the board, and so opens differently."""
    return np.asarray(batch.seeds % len(batch.tables.mirrors))


def _slants(rules: Rules, cells: Array) -> Array:
    row, column = np.divmod(cells, rules.size[1])
    return np.array([row + column, row - column])
