"""A depth-first walk over the ways to cover a position's hits, or over its whole layouts.

Each step takes the first hit not yet covered and tries every ship and placement over it, so each
*cover* is met once. The ships left over are *free*: they only have to avoid each other. Ships count
as distinct here, even when they are interchangeable.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.bits import copy_sets, next_common
from sunkcost.kernels.boards import HIT, SUNK
from sunkcost.kernels.geometry import Geometry, cell_of, exclude
from sunkcost.kernels.jit import Array, inner, kernel

DONE, GAVE_UP = -1, -2
DEPTH, HITS, BUDGET = range(3)
_FRESH = -1


class Walk(NamedTuple):
    allowed: Array
    """[ships + 1, ships, words]: the placements left at each depth."""
    placed: Array
    """[ships]: each ship's placement, or -1."""
    ship: Array
    """[ships + 1]: the ship being tried at each depth."""
    target: Array
    """[ships + 1]: the index in `hits` being covered at each depth."""
    hits: Array
    """[cells]"""
    covered: Array
    """[cells]"""
    state: Array
    """The DEPTH of the last stop, the number of HITS, and the BUDGET of work left."""


@kernel
def new_walk(g: Geometry) -> Walk:
    ships, (_, cells, words) = len(g.length), g.through.shape
    return Walk(
        np.empty((ships + 1, ships, words), np.uint64),
        np.empty(ships, np.int64),
        np.empty(ships + 1, np.int64),
        np.empty(ships + 1, np.int64),
        np.empty(cells, np.int64),
        np.empty(cells, np.bool_),
        np.empty(3, np.int64),
    )


@inner
def list_hits(marks: Array, hits: Array) -> int:
    """List the cells to cover, sinkings first because they leave the fewest choices."""
    count = 0
    for mark in (SUNK, HIT):
        for cell in range(len(marks)):
            if marks[cell] == mark:
                hits[count] = cell
                count += 1
    return count


@inner
def start(walk: Walk, marks: Array, allowed: Array, budget: int) -> None:
    copy_sets(allowed, walk.allowed[0])
    walk.placed[:] = -1
    walk.covered[:] = False
    walk.state[DEPTH], walk.state[HITS], walk.state[BUDGET] = _FRESH, list_hits(marks, walk.hits), budget


@inner
def _cover(g: Geometry, walk: Walk, ship: int, covered: bool) -> None:
    for i in range(g.length[ship]):
        walk.covered[cell_of(g, ship, walk.placed[ship], i)] = covered


@inner
def advance(g: Geometry, walk: Walk, whole: bool) -> int:
    """Move to the next cover, or with `whole` the next layout. Returns its depth, DONE or GAVE_UP."""
    ships, hits = len(g.length), walk.state[HITS]
    entering = walk.state[DEPTH] == _FRESH
    depth = 0 if entering else walk.state[DEPTH] - 1
    while depth >= 0:
        if entering:
            target = walk.target[depth - 1] if depth else 0
            while target < hits and walk.covered[walk.hits[target]]:
                target += 1
            if target == hits and (depth == ships or not whole):
                walk.state[DEPTH] = depth
                return int(depth)
            walk.target[depth] = target
            ship, placement = 0, -1
        else:
            target, ship = walk.target[depth], walk.ship[depth]
            placement = walk.placed[ship]
            _cover(g, walk, ship, False)
            walk.placed[ship] = -1
        while ship < ships:
            if walk.placed[ship] < 0:
                options = walk.allowed[depth, ship]
                needed = g.through[g.shape[ship], walk.hits[target]] if target < hits else options
                placement = next_common(options, needed, placement + 1)
                if placement >= 0 or target == hits:
                    break
            ship += 1
        entering = placement >= 0
        if not entering:
            depth -= 1
            continue
        walk.state[BUDGET] -= 16 + 4 * walk.allowed[0].size
        if walk.state[BUDGET] < 0:
            return GAVE_UP
        walk.ship[depth], walk.placed[ship] = ship, placement
        _cover(g, walk, ship, True)
        exclude(g, ship, placement, walk.allowed[depth], walk.allowed[depth + 1])
        depth += 1
    return DONE


@kernel
def list_layouts(g: Geometry, marks: Array, allowed: Array, most: int, budget: int) -> tuple[Array, bool]:
    """Up to `most` layouts [n, ships] of a position, and whether there are known to be no others."""
    walk = new_walk(g)
    start(walk, marks, allowed, budget)
    layouts = np.empty((most, len(g.length)), np.int16)
    for n in range(most):
        stop = advance(g, walk, True)
        if stop < 0:
            return layouts[:n], stop == DONE
        for ship in range(len(g.length)):
            layouts[n, ship] = walk.placed[ship]
    return layouts, False
