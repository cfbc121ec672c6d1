"""The likeliest cells of each position in a batch, with a cache of the costly early positions.

Games share their openings up to the board's symmetries, so a position is filed under the least of its
mirror images' hashes. Counts are exact integers, so a cached answer is the one that would be computed.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.bits import ONE, ZERO, bit, nth_member, size
from sunkcost.kernels.core.boards import ANY_SHIP, HIT, NOT_SHOWN, SUNK, UNSHOT, Boards
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, Word, i64, inner, kernel, part, routine
from sunkcost.kernels.core.loops import each, members, popcount
from sunkcost.kernels.core.pick import move_seed
from sunkcost.kernels.core.rng import below, mix
from sunkcost.kernels.count.exact import Counter, count, new_counter

_WAYS = 4
_KEY, _AFLOAT, _BEST = range(3)
_FEWEST_AFLOAT = 3
"""Later positions seldom recur, and are cheap to count."""


class Cache(NamedTuple):
    mirrors: Array
    sources: Array  # [symmetries, cells]: where each symmetry takes a cell, and where it takes one from.
    codes: Array  # [cells, symmetries]: a random word for a cell's image.
    entries: Array
    """[a power of two, _BEST + words]: the columns _KEY and _AFLOAT, and from _BEST on a set of cells."""


class Work(NamedTuple):
    counter: Counter
    keys: Array
    hits: Array  # [symmetries]: the hash of each mirror image, and of its hits.
    covered: Array  # [cells]
    best: Array  # The set of the likeliest cells.
    state: Array


def new_cache(mirrors: Array, megabytes: int = 64) -> Cache:
    width = _BEST + (mirrors.shape[1] + 63) // 64
    rows = 1 << ((megabytes << 20) // (8 * width)).bit_length() - 1
    codes = np.array(np.random.PCG64(0).random_raw(mirrors.shape[1]))
    entries = np.zeros((rows, width), np.uint64)
    return Cache(mirrors, mirrors.argsort(axis=1), codes[mirrors.T].copy(), entries)


@inner
def _hash(g: Geometry, boards: Boards, game: int, codes: Array, keys: Array, hits: Array) -> int:
    """Fill `keys` for each mirror image, and return the image of the least.

    Order matters only in which hits came before each sinking, so only that is hashed.
    """
    for m in range(len(keys)):
        keys[m] = hits[m] = 0
    named = False
    for n in range(boards.shots[game]):
        entry = boards.log[game, n]
        cell, ships, revealed = entry.cell, entry.ships, entry.revealed
        mark = boards.marks[game, cell]
        if mark < HIT:
            for m in range(len(keys)):
                keys[m] += codes[cell, m]
            continue
        named |= mark == HIT and ships != ANY_SHIP
        first = popcount((ships & -ships) - 1)
        # Unless a hit was named, the odds of cells depend on a sunk ship's shape, and not on its name.
        factor = mix(ships if named or ships == ANY_SHIP else -2 - g.shape[first], mark) | ONE
        for m in range(len(keys)):
            hits[m] += codes[cell, m] * factor
        if mark == SUNK:
            for m in range(len(keys)):
                keys[m] += mix(hits[m], codes[cell, m])
        if revealed != NOT_SHOWN:
            for covered in each(g.cells[first, revealed]):
                for m in range(len(keys)):
                    keys[m] += mix(codes[cell, m], codes[covered, m])
    least = 0
    for m in range(len(keys)):
        keys[m] += hits[m]
        least = m if keys[m] < keys[least] else least
    return least


@inner
def _row_for(entries: Array, key: Word) -> int:
    """The row that holds `key`, or else the one that is least worth keeping."""
    first = i64(key >> np.uint64(8)) & (len(entries) - _WAYS)
    worst = first
    for row in range(first, first + _WAYS):
        if entries[row, _KEY] == key:
            return row
        if entries[row, _AFLOAT] < entries[worst, _AFLOAT]:
            worst = row
    return int(worst)


@inner
def _mark_best(g: Geometry, counter: Counter, marks: Array, covered: Array, best: Array) -> None:
    covered[:] = 0
    for ship in range(len(g.length)):
        weights, cells = counter.weights[ship], g.cells[ship]
        for w in range(counter.used.shape[1]):
            for placement in members(counter.used[ship, w], w):
                weight = weights[placement]
                for cell in each(cells[placement]):
                    covered[cell] += weight
    most = 0
    for cell in range(len(marks)):
        covered[cell] = covered[cell] if marks[cell] == UNSHOT else -1
        most = max(most, covered[cell])
    for w in range(len(best)):
        word = ZERO
        for cell in range(64 * w, min(64 * w + 64, len(marks))):
            word |= bit(cell) if covered[cell] == most else ZERO
        best[w] = word


@inner
def _move(cells: Array, mirror: Array, images: Array) -> None:
    for w in range(len(cells)):
        for cell in members(cells[w], w):
            images[mirror[cell] >> 6] |= bit(mirror[cell])


@inner
def _find_best(
    g: Geometry, boards: Boards, game: int, cache: Cache, cacheable: bool, budget: int, work: Work
) -> bool:
    marks, afloat, entries, best = boards.marks[game], len(g.length), cache.entries, work.best
    for cell in range(len(marks)):
        afloat -= marks[cell] == SUNK
    cached, key, side, row = cacheable and afloat >= _FEWEST_AFLOAT, ONE, 0, 0
    if cached:
        side = _hash(g, boards, game, cache.codes, work.keys, work.hits)
        key = work.keys[side] | ONE
        row = _row_for(entries, key)
        if entries[row, _KEY] == key:
            _move(entries[row, _BEST:], cache.sources[side], best)
            return True
    if count(g, work.counter, marks, boards.allowed[game], budget) < 0:
        return False
    _mark_best(g, work.counter, marks, work.covered, best)
    # A mirror image takes slightly different work, so keep only what is well inside the budget.
    if cached and work.counter.walk.state[0].budget > budget // 2:
        entries[row][:] = 0
        entries[row, _KEY], entries[row, _AFLOAT] = key, afloat
        _move(best, cache.mirrors[side], entries[row, _BEST:])
    return True


@part
def new_work(g: Geometry, cache: Cache) -> Work:
    sides, cells = cache.sources.shape
    keys, best, state = (
        np.empty(sides, np.uint64),
        np.empty((cells + 63) // 64, np.uint64),
        np.empty(1, np.uint64),
    )
    return Work(new_counter(g), keys, np.empty_like(keys), np.empty(cells, np.int64), best, state)


@routine
def likeliest(
    g: Geometry, boards: Boards, game: int, cache: Cache, cacheable: bool, budget: int, seed: int, work: Work
) -> int:
    """An unshot cell likeliest to hold a ship, or -1 past the budget. Ties go as in `top_cells`."""
    work.best[:], work.state[0] = 0, move_seed(seed, boards.shots[game])
    if not _find_best(g, boards, game, cache, cacheable, budget, work):
        return -1
    return nth_member(work.best, below(work.state, size(work.best)))


@kernel
def likeliest_cells(
    g: Geometry, boards: Boards, cache: Cache, cacheable: Array, budget: int, seeds: Array
) -> Array:
    work, chosen = new_work(g, cache), np.empty(len(seeds), np.int64)
    for game in range(len(seeds)):
        chosen[game] = likeliest(g, boards, game, cache, cacheable[game], budget, seeds[game], work)
    return chosen
