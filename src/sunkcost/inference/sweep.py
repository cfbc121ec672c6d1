"""What the sweep and the mean field need to know of a board, and fleets drawn exactly from a sweep."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from threading import Lock

import numpy as np

from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.cancelling import checkpoint
from sunkcost.inference.effort import ADVICE_BYTES
from sunkcost.inference.tables import pack, tables
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.sample.meanfield import Corners
from sunkcost.kernels.sweep.batch import count_backward, count_forward, lay_out, sweep_each
from sunkcost.kernels.sweep.draw import draw
from sunkcost.kernels.sweep.graph import END
from sunkcost.kernels.sweep.plan import Ranks

MOST_WAYS = 2**100
"""Past this, a float's error can reach 2**63, and the exact count is no longer settled."""
SMALL_BYTES = 32 << 20
"""Larger sweeps take turns, so that their memory does not grow with the number of threads."""
_large_sweep = Lock()


@lru_cache(maxsize=8)
def ranks(rules: Rules) -> Ranks:
    """The sweep runs along the shorter side, to keep its nodes few."""
    (letters, numbers), g, order = rules.size, tables(rules).geometry, np.arange(rules.cells)
    of_cell = order if numbers <= letters else order.reshape(numbers, letters).T.flatten()
    # Padding takes the last rank, in a word of its own that is then dropped.
    rank = np.append(of_cell, 64 * (rules.cells // 64 + 1))

    def sets(cells: Array) -> Array:
        flags = np.zeros((*cells.shape[:2], rank[-1] + 64), bool)
        np.put_along_axis(flags, rank[cells], True, axis=2)
        return pack(flags[..., : 64 * -(-rules.cells // 64)])

    return Ranks(of_cell, rank[g.cells].min(axis=2), sets(g.cells), sets(g.zone))


@lru_cache(maxsize=8)
def corners(rules: Rules) -> Corners:
    """The ships that a straight one rules out, where ships may not touch, start within two rectangles."""
    (letters, numbers), g = rules.size, tables(rules).geometry
    lengths, ships = np.unique(g.length, return_index=True)
    cells = np.where(g.cells < 0, g.cells[..., :1], g.cells)[ships].astype(int)
    (top, left), (bottom, right) = (np.divmod(end, numbers) for end in (cells.min(axis=2), cells.max(axis=2)))

    def place(down: Array | int, row: Array, column: Array) -> Array:
        return np.asarray(
            (down * (letters + 1) + row.clip(0, letters)) * (numbers + 1) + column.clip(0, numbers)
        )

    ruled_out = np.empty((len(cells), *cells.shape[:2], 8), np.uint16)
    for other, length in enumerate(lengths):
        for down, (up, back) in enumerate([(1, length), (length, 1)]):
            rows, columns = (bottom + 2, top - up), (right + 2, left - back)
            for k, (r, c) in enumerate([(0, 0), (1, 1), (0, 1), (1, 0)]):
                ruled_out[:, other, :, 2 * k + down] = place(down, rows[r], columns[c])
    return Corners(place(bottom > top, top + 1, left + 1).astype(np.uint16), ruled_out, letters, numbers)


@contextmanager
def _room_for(budget: int) -> Iterator[None]:
    with _large_sweep if budget > SMALL_BYTES else nullcontext():
        checkpoint()
        yield


def new_room(budget: int) -> Array:
    return np.empty(budget // 8)


def swept(batch: Batch, weights: Array, budget: int) -> tuple[Array, Array, Array]:
    """What `sweep_each` gives. Most positions need little room, and neither wait for more nor take it."""
    given = batch.geometry, ranks(batch.rules), batch.boards, weights
    if budget > SMALL_BYTES:
        found = sweep_each(*given, new_room(SMALL_BYTES))
        if not np.isnan(found[0]).any():
            return found
    with _room_for(budget):
        return sweep_each(*given, new_room(budget))


class Sweep:
    """One position, swept with every layout counted once. It is `possible` only if it fits the budget."""

    def __init__(self, batch: Batch, game: int = 0, budget: int = ADVICE_BYTES, dtype: type = float) -> None:
        boards, self._weights = batch.boards, np.ones(batch.tables.by_placement(1)[1:])
        position = batch.geometry, ranks(batch.rules), boards.marks[game], boards.allowed[game]
        with _room_for(budget):
            plan, graph, fits = lay_out(*position, self._weights, budget)
            self._counts: Array = np.zeros((graph.heads[-1], plan.tallies) if fits else (1, 1), dtype)
            if fits:
                count_forward(plan, graph, self._weights.astype(dtype), self._counts)
        self._plan, self._graph = plan, graph
        self.ways = self._counts[END, -1]
        """To place the ships, with those of one kind not told apart."""
        self.possible = bool(self.ways > 0)
        if self.possible and dtype is float:
            count_backward(plan, graph, self._weights, self._counts)

    def draw(self, seeds: Array) -> Array:
        """A fleet for each seed [seeds, ships]."""
        return draw(self._plan, self._graph, self._weights, self._counts, seeds)


def whole_number(batch: Batch, game: int, ways: float, budget: int) -> int:
    """The exact count that a sweep in floats found to be about `ways`."""
    if ways < 2**53:
        return int(ways)
    # Floats have lost the last digits. Integers that wrap around keep just those.
    wrapped = int(Sweep(batch, game, budget, np.uint64).ways)
    return int(ways) + (wrapped - int(ways) + 2**63) % 2**64 - 2**63
