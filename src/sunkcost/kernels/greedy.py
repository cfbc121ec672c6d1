"""The likeliest cells of each position in a batch, with a cache of the costly early positions.

Games share their openings up to the board's symmetries, so a position is filed under the least of its
mirror images' hashes. Counts are exact integers, so a cached answer is the one that would be computed.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.bits import ONE, ZERO, bit, has, lowest
from sunkcost.kernels.boards import HIT, SUNK, UNSHOT, Boards
from sunkcost.kernels.exact import count, new_counter
from sunkcost.kernels.geometry import Geometry, cell_of
from sunkcost.kernels.jit import Array, Word, inner, kernel
from sunkcost.kernels.rng import mix
from sunkcost.kernels.walk import BUDGET

_WAYS = 4
_FEWEST_AFLOAT = 3
"""Later positions seldom recur, and are cheap to count."""


class Cache(NamedTuple):
    mirrors: Array
    """[symmetries, cells]: where each symmetry takes a cell."""
    entries: Array
    """[a power of two, 2 + words]: a key, the number of ships afloat, and the set of best cells."""


def new_cache(mirrors: Array, megabytes: int = 64) -> Cache:
    width = 2 + (mirrors.shape[1] + 63) // 64
    rows = 1 << ((megabytes << 20) // (8 * width)).bit_length() - 1
    return Cache(mirrors, np.zeros((rows, width), np.uint64))


@inner
def _hash(g: Geometry, boards: Boards, game: int, mirror: Array) -> Word:
    """Order matters only in which hits came before each sinking, so only that is hashed."""
    key, hits = ZERO, ZERO
    for n in range(boards.shots[game]):
        cell = boards.log[game, n, 0]
        mark = boards.marks[game, cell]
        ships, revealed = boards.log[game, n, 1], boards.log[game, n, 2]
        shot = mix(ships, mirror[cell] * 4 + mark)
        if revealed >= 0:
            ship = lowest(np.uint64(ships))
            for i in range(g.length[ship]):
                key += mix(shot, mirror[cell_of(g, ship, revealed, i)])
        key += mix(hits, shot) if mark == SUNK else shot
        if mark >= HIT:
            hits += shot
    return key | ONE


@inner
def _row_for(entries: Array, key: Word) -> int:
    """The row that holds `key`, or else the one that is least worth keeping."""
    first = np.int64(key >> np.uint64(8)) & (len(entries) - _WAYS)
    worst = first
    for row in range(first, first + _WAYS):
        if entries[row, 0] == key:
            return row
        if entries[row, 1] < entries[worst, 1]:
            worst = row
    return int(worst)


@kernel
def best_cells(g: Geometry, boards: Boards, cache: Cache, cacheable: Array, budget: int) -> Array:
    """[games, cells]: which unshot cells are likeliest to hold a ship; none where counting gave up."""
    games, cells = boards.marks.shape
    counter = new_counter(g)
    best = np.zeros((games, cells), np.bool_)
    for game in range(games):
        marks, afloat = boards.marks[game], len(g.length)
        for cell in range(cells):
            afloat -= marks[cell] == SUNK
        cached = cacheable[game] and afloat >= _FEWEST_AFLOAT
        key, side, row = ~ZERO, 0, 0
        if cached:
            for m in range(len(cache.mirrors)):
                image = _hash(g, boards, game, cache.mirrors[m])
                if image <= key:
                    key, side = image, m
            row = _row_for(cache.entries, key)
            if cache.entries[row, 0] == key:
                stored = cache.entries[row, 2:]
                for cell in range(cells):
                    best[game, cell] = has(stored, cache.mirrors[side, cell])
                continue
        if count(g, counter, marks, boards.allowed[game], budget) < 0:
            continue
        most = 0
        for cell in range(cells):
            most = max(most, counter.covered[cell] if marks[cell] == UNSHOT else 0)
        for cell in range(cells):
            best[game, cell] = (counter.covered[cell] == most) & (marks[cell] == UNSHOT)
        # A mirror image takes slightly different work, so keep only what is well inside the budget.
        if cached and counter.walk.state[BUDGET] > budget // 2:
            cache.entries[row] = 0
            cache.entries[row, 0], cache.entries[row, 1] = key, afloat
            for cell in range(cells):
                if best[game, cell]:
                    image = cache.mirrors[side, cell]
                    cache.entries[row, 2 + (image >> 6)] |= bit(image)
    return best
