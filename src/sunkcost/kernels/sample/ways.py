"""The estimate of `independent` under several ways to hide that keep to the geometry's touch rule.

The covers of the hits are walked once. Each counts for its layouts times their mean weight, summed over the
ways. The correction of `overlap` knows no weights. What it leaves out is measured on the empty board, where
each way's true odds are known, and is taken to shrink with the ships that are still free.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.arrays import copy_rows
from sunkcost.kernels.core.bits import size, weight_of
from sunkcost.kernels.core.boards import HIT, SUNK, Boards
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, inner, kernel
from sunkcost.kernels.core.loops import members
from sunkcost.kernels.count.walk import advance, restart
from sunkcost.kernels.sample.independent import Estimator, begin, credit, finish, layouts_of, new_estimator
from sunkcost.kernels.sample.overlap import count_clashes, thin_out


class Ways(NamedTuple):
    weights: Array  # [ways, ships, slots]
    jostled: Array  # The same, times `jostling` as in `inference.belief.Way`.
    scales: Array
    """[ways, ships + 1]: its share over its total, corrected for the overlaps of so many free ships."""
    columns: Array  # [ways]: its place in its belief.
    first: Array
    last: Array  # [games]: the range of the ways that belong to each.


@inner
def _weigh_cover(e: Estimator, ways: Ways, game: int, layouts: float, sums: Array, by_way: Array) -> float:
    """`sums` [2, columns, ships] has each ship's mean loose weight, and gains the weight with it free."""
    placed, free, total = e.walk.placed, 0, 0.0
    for ship in range(len(placed)):
        free += placed[ship] < 0
    for way in range(ways.first[game], ways.last[game]):
        column, weight = ways.columns[way], layouts * ways.scales[way, free]
        for ship in range(len(placed)):
            weight *= sums[0, column, ship] if placed[ship] < 0 else ways.weights[way, ship, placed[ship]]
        for ship in range(len(placed)):
            sums[1, column, ship] += weight * (placed[ship] < 0)
        by_way[column], total = by_way[column] + weight, total + weight
    return total


@inner
def _tilt_loose(e: Estimator, ways: Ways, game: int, sums: Array, tilt: Array) -> None:
    """Move each ship's chance among its loose placements, which are level so far, by the ways' weights."""
    ships, unfound = len(e.loose), 0.0
    for ship in range(ships):
        e.room[ship] = weight_of(e.loose[ship], e.chance[ship])
        unfound += e.room[ship]
    for ship in range(ships):
        if e.room[ship] == 0:
            continue
        force, tilt[:], after = (unfound - e.room[ship]) / max(ships - 1, 1), 0.0, 1e-300
        for way in range(ways.first[game], ways.last[game]):
            share = sums[1, ways.columns[way], ship] / max(sums[0, ways.columns[way], ship], 1e-300)
            plain, jostled = ways.weights[way, ship], ways.jostled[way, ship]
            for p in range(len(tilt)):
                tilt[p] += share * (plain[p] + force * (jostled[p] - plain[p]))
        for w in range(e.loose.shape[1]):
            for p in members(e.loose[ship, w], w):
                e.chance[ship, p] *= tilt[p]
                after += e.chance[ship, p]
        for w in range(e.loose.shape[1]):
            for p in members(e.loose[ship, w], w):
                e.chance[ship, p] *= e.room[ship] / after


@kernel
def estimate_ways(g: Geometry, boards: Boards, ways: Ways, by_way: Array, out: Array) -> None:
    """Add each way's weight to `by_way` [games, columns], and to `out` [games, ships, slots] by placement."""
    e, (games, ships, words) = new_estimator(g, True), boards.allowed.shape
    clashes, tilt = np.empty((ships, ships, 64 * words), np.int64), np.empty(64 * words)
    allowed, sums = np.empty((ships, words), np.uint64), np.empty((2, by_way.shape[1], ships))
    for game in range(games):
        marks, most, total, prepared = boards.marks[game], 3, 0.0, False
        copy_rows(boards.allowed[game], allowed)
        for cell in range(len(marks)):
            most += marks[cell] == SUNK
            for ship in range(ships if marks[cell] >= HIT else 0):
                for w in range(words):
                    allowed[ship, w] &= ~g.beside[g.shape[ship], cell, w]
        begin(g, e, marks, allowed, 0)
        for deepest in range(min(most, ships), ships + 1):
            restart(e.walk, deepest)
            depth = advance(g, e.walk, False)
            if depth >= 0 and not prepared:  # Often the hits have ruled out a strict touch rule.
                prepared = True
                count_clashes(g, e.loose, clashes, e.clear)
                for way in range(ways.first[game], ways.last[game]):
                    for ship in range(ships):
                        mean = weight_of(e.loose[ship], ways.weights[way, ship]) / max(size(e.loose[ship]), 1)
                        sums[0, ways.columns[way], ship], sums[1, ways.columns[way], ship] = mean, 0.0
            while depth >= 0:
                left = e.walk.allowed[depth]
                weight = _weigh_cover(e, ways, game, layouts_of(e, left), sums, by_way[game])
                total += credit(e, left, weight)
                depth = advance(g, e.walk, False)
            if total > 0 or deepest >= e.walk.state[0].hits:
                break
        if total > 0:
            finish(e, allowed, total)
            _tilt_loose(e, ways, game, sums, tilt)
            thin_out(e.loose, clashes, e.clear, e.room, e.chance)
            for ship in range(ships):
                for w in range(words):
                    for p in members(allowed[ship, w], w):
                        out[game, ship, p] += total * e.chance[ship, p]
