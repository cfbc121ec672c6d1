"""A fast estimate of each placement's chance, for uniform fleets.

The covers of the hits are walked exactly. The free ships of each cover avoid the ships placed over
hits, but are treated as independent of each other, which costs about 0.03 shots a classic game.
A ship that is `gone` (a bit each) has been taken off the board by `clear_wrecks`.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.arrays import copy, copy_rows
from sunkcost.kernels.core.bits import ZERO, size
from sunkcost.kernels.core.boards import MISS, SUNK, Boards
from sunkcost.kernels.core.geometry import Geometry, exclude
from sunkcost.kernels.core.jit import Array, inner, kernel, part
from sunkcost.kernels.core.loops import each, members
from sunkcost.kernels.count.walk import Walk, advance, new_walk, restart, start
from sunkcost.kernels.sample.overlap import count_clashes, thin_out

_BUDGET = 10**9


class Estimator(NamedTuple):
    """Working memory, reused from one position to the next."""

    walk: Walk
    loose: Array  # [ships, words]: the allowed placements that cover no hit.
    chance: Array  # [ships, slots]: the result. Only the slots of allowed placements are written.
    room: Array  # [ships]: how many placements the current cover leaves.
    share: Array  # [ships]: the weight credited to each loose placement.
    clear: Array  # [ships, ships], or empty: the chance that two free ships keep clear of each other.


@part
def new_estimator(g: Geometry, overlaps: bool) -> Estimator:
    ships, words = len(g.length), g.through.shape[2]
    loose, chance = np.empty((ships, words), np.uint64), np.empty((ships, 64 * words))
    clear = np.ones((ships * overlaps, ships))
    return Estimator(new_walk(g), loose, chance, np.empty(ships), np.empty(ships), clear)


@inner
def _only_reading(g: Geometry, allowed: Array, cell: int) -> tuple[int, int]:
    """The ship and placement over a cell if there is just one, or else -1 for both."""
    found = (-1, -1)
    for ship in range(len(g.length)):
        for w in range(allowed.shape[1]):
            for placement in members(allowed[ship, w] & g.through[g.shape[ship], cell, w], w):
                if found[0] >= 0:
                    return -1, -1
                found = (ship, placement)
    return found


@inner
def clear_wrecks(g: Geometry, marks: Array, allowed: Array, gone: int) -> int:
    """Take off the board each sunk ship whose cells are certain, and return the ships now gone."""
    cell = 0
    while cell < len(marks):
        sunk, wreck = _only_reading(g, allowed, cell) if marks[cell] == SUNK else (-1, -1)
        cell += 1
        if sunk >= 0:
            for covered in each(g.cells[sunk, wreck]):
                marks[covered] = MISS
            exclude(g, sunk, wreck, allowed, allowed)
            allowed[sunk] = ZERO
            gone |= 1 << sunk
            cell = 0  # This may have settled an earlier sinking.
    return gone


@inner
def load(g: Geometry, boards: Boards, game: int, marks: Array, allowed: Array) -> int:
    """Copy one position out of a batch and clear its wrecks. Returns the ships gone."""
    copy(boards.marks[game], marks)
    copy_rows(boards.allowed[game], allowed)
    return clear_wrecks(g, marks, allowed, 0)


@inner
def layouts_of(e: Estimator, left: Array) -> float:
    """Of the walk's current cover, whose free ships have the placements `left`."""
    placed, layouts = e.walk.placed, 1.0
    for ship in range(len(placed)):
        if placed[ship] < 0:
            e.room[ship] = size(left[ship])
            layouts *= e.room[ship]
    for ship in range(len(e.clear)):
        for other in range(ship):
            if placed[ship] < 0 and placed[other] < 0:
                layouts *= e.clear[ship, other]
    return layouts


@inner
def credit(e: Estimator, left: Array, weight: float) -> float:
    """Give that cover a weight, and return it."""
    placed, room, share = e.walk.placed, e.room, e.share
    if weight == 0:
        return 0.0
    for ship in range(len(placed)):
        if placed[ship] >= 0:
            e.chance[ship, placed[ship]] += weight
            continue
        # A cover rules out few placements: credit them all at the end, and debit those few now.
        portion = weight / room[ship]
        share[ship] += portion
        for w in range(left.shape[1]):
            for placement in members(e.loose[ship, w] & ~left[ship, w], w):
                e.chance[ship, placement] -= portion
    return weight


@inner
def find_loose(g: Geometry, e: Estimator, marks: Array, allowed: Array) -> None:
    """Start the walk, and fill `e.loose`."""
    start(e.walk, marks, allowed, _BUDGET)
    for ship in range(len(g.length)):
        for w in range(allowed.shape[1]):
            word = allowed[ship, w]
            for cell in e.walk.hits[: e.walk.state[0].hits]:
                word &= ~g.through[g.shape[ship], cell, w]
            e.loose[ship, w] = word


@inner
def begin(g: Geometry, e: Estimator, marks: Array, allowed: Array, gone: int) -> None:
    find_loose(g, e, marks, allowed)
    for ship in range(len(g.length)):
        e.share[ship] = 0.0
        if (gone >> ship) & 1:
            e.walk.placed[ship] = 0
        elif e.walk.state[0].hits:
            e.chance[ship][:] = 0.0


@inner
def finish(e: Estimator, allowed: Array, total: float) -> None:
    """Turn the credits into chances."""
    scale, debited = 1 / total if total > 0 else 0.0, e.walk.state[0].hits > 0
    for ship in range(len(allowed)):
        for w in range(allowed.shape[1]):
            for p in members(e.loose[ship, w], w):
                e.chance[ship, p] = (
                    max(e.share[ship] + e.chance[ship, p], 0.0) if debited else e.share[ship]
                ) * scale
            for p in members(allowed[ship, w] & ~e.loose[ship, w], w):
                e.chance[ship, p] *= scale


@inner
def estimate(g: Geometry, e: Estimator, marks: Array, allowed: Array, gone: int, most: int) -> float:
    """Fill `e.chance` and `e.loose`, and return the number of layouts (0 if none was found).

    That ignores conflicts among free ships, so it runs high. Only covers of at `most` so many ships count,
    or if there are none, those of the fewest: hits in a line can be read as several ships in thousands of
    ways, which seldom matter.
    """
    walk, total = e.walk, 0.0
    begin(g, e, marks, allowed, gone)
    for deepest in range(min(most, len(g.length)), len(g.length) + 1):
        restart(walk, deepest)
        depth = advance(g, walk, False)
        while depth >= 0:
            total += credit(e, walk.allowed[depth], layouts_of(e, walk.allowed[depth]))
            depth = advance(g, walk, False)
        if total > 0 or deepest >= walk.state[0].hits:
            break
    finish(e, allowed, total)
    return total


@kernel
def estimate_all(g: Geometry, boards: Boards, overlaps: bool) -> tuple[Array, Array]:
    """Each position's layouts and its placements' chances, allowing for `overlaps` of free ships if asked.

    It saves time by reading the open hits as three ships at most, where it can.
    """
    e, (games, ships, words) = new_estimator(g, overlaps), boards.allowed.shape
    clashes = np.empty((len(e.clear), ships, 64 * words), np.int64)
    totals, chances = np.empty(games), np.zeros((games, ships, 64 * words))
    for game in range(games):
        allowed, most = boards.allowed[game], 3
        for mark in boards.marks[game]:
            most += mark == SUNK
        if overlaps:
            find_loose(g, e, boards.marks[game], allowed)
            count_clashes(g, e.loose, clashes, e.clear)
        totals[game] = estimate(g, e, boards.marks[game], allowed, 0, most)
        if overlaps:
            thin_out(e.loose, clashes, e.clear, e.room, e.chance)
        for ship in range(ships):
            for w in range(words):
                for p in members(allowed[ship, w], w):
                    chances[game, ship, p] = e.chance[ship, p]
    return totals, chances
