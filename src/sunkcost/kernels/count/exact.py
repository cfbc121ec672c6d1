"""The exact posterior where at most five ships are free: walk the covers, and count the rest of each."""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.arrays import copy_rows, divide
from sunkcost.kernels.core.bits import bit, nth_member, size
from sunkcost.kernels.core.boards import HIT, Boards
from sunkcost.kernels.core.geometry import Geometry, share_alike
from sunkcost.kernels.core.jit import Array, inner, kernel, part
from sunkcost.kernels.core.loops import each
from sunkcost.kernels.count.few import Scratch, count_one, count_three, count_two, new_scratch
from sunkcost.kernels.count.many import MOST_PLACEMENTS, count_many
from sunkcost.kernels.count.walk import DONE, GAVE_UP, Walk, advance, find_twins, list_free, new_walk, start

MOST_FREE = 5
_TOO_DEAR = 2**62


class Counter(NamedTuple):
    """Working memory, reused from one position to the next."""

    walk: Walk
    free: Array
    scratch: Scratch
    together: Array  # [ships, words]
    weights: Array
    """[ships, slots]: after a count, the layouts that use each placement; of twins, only the sum holds."""
    used: Array  # [ships, words]: the placements whose weights may not be 0.


@part
def new_counter(g: Geometry) -> Counter:
    ships, words = len(g.length), g.through.shape[2]
    together, weights = np.empty((ships, words), np.uint64), np.zeros((ships, 64 * words), np.int64)
    free, scratch = np.empty(ships + 1, np.int64), new_scratch(64 * words)
    return Counter(new_walk(g), free, scratch, together, weights, np.zeros(together.shape, np.uint64))


@inner
def _cost(allowed: Array, free: Array) -> int:
    """Roughly the nanoseconds that counting these free ships takes."""
    n = 0
    for ship in free:
        n = max(n, size(allowed[ship]))
    if len(free) > MOST_FREE or (len(free) > 3 and n > MOST_PLACEMENTS):
        return _TOO_DEAR
    return (0, 2 * n, 8 * n, n * n, 12 * n * n, 2 * n * n * n)[len(free)]


@inner
def _take_together(g: Geometry, counter: Counter, marks: Array, depth: int) -> int:
    """Fill `together` for all the covers that differ from this one only in where its last ship lies.

    Four free ships cost more to prepare than to count, so those covers are counted as five ships, once.
    Returns the last ship's first placement among them.
    """
    walk, ship = counter.walk, counter.walk.ship[depth - 1]
    copy_rows(walk.allowed[depth - 1], counter.together)
    for cell in each(g.cells[ship, walk.placed[ship]]):
        if marks[cell] >= HIT:
            for other in range(len(g.length)):
                for w in range(counter.together.shape[1]):
                    over = g.through[g.shape[other], cell, w]
                    counter.together[other, w] &= over if other == ship else ~over
    return nth_member(counter.together[ship], 0)


@inner
def count(g: Geometry, counter: Counter, marks: Array, allowed: Array, budget: int) -> int:
    """The layouts of a position, or GAVE_UP past `budget` units of work (about a nanosecond each)."""
    walk, weights, used, total = counter.walk, counter.weights, counter.used, 0
    start(walk, marks, allowed, budget)
    find_twins(g, walk, allowed)
    for ship in range(len(weights)):
        for w in range(used.shape[1]):
            if used[ship, w]:
                for i in range(64):
                    weights[ship, 64 * w + i] = 0
            used[ship, w] = 0
    while True:
        depth = advance(g, walk, False)
        if depth < 0:
            return total if depth == DONE else GAVE_UP
        free, left, loose = counter.free[1 : 1 + list_free(walk, counter.free[1:])], walk.allowed[depth], -1
        copies = walk.copies[depth]
        walk.state[0].budget -= min(copies * float(_cost(left, free)), _TOO_DEAR)
        if walk.state[0].budget < 0 or copies >> 31:
            return GAVE_UP
        if len(free) == 4 and depth:
            loose = counter.free[0] = walk.ship[depth - 1]
            if _take_together(g, counter, marks, depth) != walk.placed[loose]:
                continue
            free, left = counter.free[:5], counter.together
        if len(free) == 0:
            layouts = copies
        elif len(free) == 1:
            layouts = count_one(left, free[0], copies, weights)
        elif len(free) == 2:
            layouts = count_two(g, left, free, copies, weights, counter.scratch)
        elif len(free) == 3:
            layouts = count_three(g, left, free, copies, weights, counter.scratch)
        else:
            layouts = count_many(g, left, free, copies, weights)
        total += layouts
        for ship in range(len(weights)):
            if walk.placed[ship] >= 0 and ship != loose:
                weights[ship, walk.placed[ship]] += layouts
                used[ship, walk.placed[ship] >> 6] |= bit(walk.placed[ship])
            else:
                for w in range(used.shape[1]):
                    used[ship, w] |= left[ship, w]


@kernel
def count_each(g: Geometry, boards: Boards, budget: int) -> tuple[Array, Array]:
    """Each position's layouts [games] (or GAVE_UP), and its placements' chances [games, ships, slots]."""
    counter, (games, ships, words) = new_counter(g), boards.allowed.shape
    totals, chances = np.empty(games, np.int64), np.zeros((games, ships, 64 * words))
    for game in range(games):
        totals[game] = count(g, counter, boards.marks[game], boards.allowed[game], budget)
        if totals[game] > 0:
            divide(counter.weights, totals[game], chances[game])
            share_alike(g, boards.allowed[game], chances[game])
    return totals, chances
