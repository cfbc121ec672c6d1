"""Per-ship density: each ship's placements are counted as if the other ships afloat were not there."""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.arrays import copy
from sunkcost.kernels.core.bits import ZERO
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, inner, kernel, part
from sunkcost.kernels.core.loops import each, members
from sunkcost.kernels.core.wrecks import Settled


class Counts(NamedTuple):
    """Working memory. One position differs little from the last, so only the difference is counted."""

    counted: Array  # [ships, words]
    cells: Array  # [cells] of int32: how many of those placements cover each.
    open_hits: Array  # [cells + 1] of int16, ended by -1.


@part
def new_counts(g: Geometry) -> Counts:
    _, cells, words = g.through.shape
    counted = np.zeros((len(g.length), words), np.uint64)
    return Counts(counted, np.zeros(cells, np.int32), np.empty(cells + 1, np.int16))


@inner
def recount(g: Geometry, c: Counts, allowed: Array, within: Array) -> None:
    """Count the placements that are in both sets."""
    for ship in range(len(allowed)):
        for w in range(allowed.shape[1]):
            word = allowed[ship, w] & within[ship, w]
            before, c.counted[ship, w] = c.counted[ship, w], word
            for placement in members(before & ~word, w):
                for cell in each(g.cells[ship, placement]):
                    c.cells[cell] -= 1
            for placement in members(word & ~before, w):
                for cell in each(g.cells[ship, placement]):
                    c.cells[cell] += 1


@inner
def add_favour(g: Geometry, c: Counts, hits: Array, is_open: Array, favour: float, heat: Array) -> None:
    """Count each placement `favour` times for each of the `hits` that it covers and that is open."""
    n = 0
    for cell in hits:
        c.open_hits[n] = cell
        n += is_open[cell]
    c.open_hits[n] = -1
    for ship in range(len(g.length) if n else 0):
        for w in range(c.counted.shape[1]):
            over = ZERO
            for cell in each(c.open_hits):
                over |= g.through[g.shape[ship], cell, w]
            for placement in members(over & c.counted[ship, w], w):
                weight, cells = 1.0, g.cells[ship, placement]
                for cell in each(cells):
                    weight *= 1 + (favour - 1) * is_open[cell]
                for cell in each(cells):
                    heat[cell] += weight - 1


@kernel
def density(g: Geometry, settled: Settled, favour: float) -> Array:
    """[games, cells]: the placements over each cell, each times `favour` per open hit that it covers."""
    heat, counts = np.empty(settled.open_hits.shape), new_counts(g)
    cells = np.arange(len(counts.cells))
    for game in range(len(heat)):
        recount(g, counts, settled.allowed[game], settled.allowed[game])
        copy(counts.cells, heat[game])
        add_favour(g, counts, cells, settled.open_hits[game], favour, heat[game])
    return heat
