"""A quick estimate of the chances of placements, where ships may not touch.

Each ship is taken to lie independently of the others, so a placement weighs the product, over the
other ships, of the chance that each keeps clear of it. A few rounds make that consistent. The ships
that a placement rules out start within a rectangle, so their chance comes from a summed-area table.

Hits are left out until the end. Then the placements over each open hit are scaled to sum to 1, which
is Bayes' rule for them, and the others are scaled to keep the number of ships.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.bits import list_members, weight_of
from sunkcost.kernels.core.boards import Boards
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, inner, kernel, part
from sunkcost.kernels.core.loops import members
from sunkcost.kernels.sweep.kinds import Kinds, find_kinds

_ROUNDS = 4
_DAMPING = 0.4
"""The share of a round's old chances that it keeps. Without it they swing between rim and centre."""
_LEAST_CLEAR = 1e-3
"""An estimate must not rule out what is possible."""


class Corners(NamedTuple):
    """Places in a summed-area table [2, letters + 1, numbers + 1] of ships across and down, flattened."""

    own: Array  # [shapes, slots]: where a placement's chance is entered.
    ruled_out: Array
    """[shapes, shapes, slots, 8]: `[a, b, p]` bound the b's that a's p rules out: add four, subtract four."""
    letters: int
    numbers: int


@inner
def _sum_areas(own: Array, listed: Array, chances: Array, areas: Array) -> None:
    """areas[down, r, c] = the chance that the ship lies that way and starts above row r, left of column c."""
    areas[:] = 0
    for i in range(len(listed)):
        areas.flat[own[listed[i]]] = chances[i]
    for r in range(1, areas.shape[1]):
        across, down = 0.0, 0.0
        for c in range(1, areas.shape[2]):
            across, down = across + areas[0, r, c], down + areas[1, r, c]
            areas[0, r, c], areas[1, r, c] = areas[0, r - 1, c] + across, areas[1, r - 1, c] + down


@inner
def _keep_clear(ruled_out: Array, listed: Array, areas: Array, ships: int, clear: Array, out: Array) -> None:
    """Multiply `out` by the chance that so many ships all keep clear of each listed placement."""
    for i in range(len(listed)):
        at, within = ruled_out[listed[i]], 0.0
        for k in range(4):
            within += areas.flat[at[k]] - areas.flat[at[4 + k]]
        clear[i] = max(1 - within, _LEAST_CLEAR)
    for _ in range(ships):
        for i in range(len(listed)):
            out[i] *= clear[i]


@inner
def _scale_over(g: Geometry, kinds: Kinds, cell: int, factor: float, chances: Array, bound: Array) -> float:
    """Scale the placements over a cell and add them to the sets `bound`. Returns their sum before."""
    total = 0.0
    for ship in range(len(kinds.left)):
        for w in range(bound.shape[1]):
            over = kinds.allowed[ship, w] & g.through[g.shape[ship], cell, w]
            bound[ship, w] |= over
            for p in members(over, w):
                total += chances[ship, p]
                chances[ship, p] *= factor
    return total


@part
def _cover_hits(g: Geometry, kinds: Kinds, chances: Array) -> None:
    bound = np.zeros_like(kinds.allowed)
    for cell in range(len(kinds.open_hits)):
        if kinds.open_hits[cell]:
            total = _scale_over(g, kinds, cell, 1.0, chances, bound)
            _scale_over(g, kinds, cell, 1 / total, chances, bound)
    for ship in range(len(kinds.left)):
        held = weight_of(bound[ship], chances[ship])
        loose = bound[ship]
        for w in range(len(loose)):
            loose[w] ^= kinds.allowed[ship, w]
        scale = max(kinds.left[ship] - held, _LEAST_CLEAR) / weight_of(loose, chances[ship])
        for w in range(len(loose)):
            for p in members(loose[w], w):
                chances[ship, p] *= scale


@kernel
def mean_field(g: Geometry, corners: Corners, boards: Boards, priors: Array) -> Array:
    """The chances of placements [games, ships, slots], under `priors` shaped alike, or none. Ships of one
    kind share a row."""
    (games, ships, _), slots = boards.allowed.shape, g.cells.shape[1]
    chances = np.zeros((games, ships, slots))
    areas = np.empty((ships, 2, corners.letters + 1, corners.numbers + 1))
    listed, counts = np.empty((ships, slots), np.int64), np.empty(ships, np.int64)
    own = np.empty((ships, slots))
    weights, clear = np.empty(slots), np.empty(slots)
    for game in range(games):
        kinds = find_kinds(g, boards.marks[game], boards.allowed[game], np.empty((ships, 0)))
        live = [ship for ship in range(ships) if kinds.left[ship]]
        for ship in live:
            counts[ship] = list_members(kinds.allowed[ship], listed[ship])
            own[ship][:] = 1 / counts[ship]
        for _ in range(_ROUNDS):
            for ship in live:
                _sum_areas(corners.own[g.shape[ship]], listed[ship, : counts[ship]], own[ship], areas[ship])
            for ship in live:
                options, total = listed[ship, : counts[ship]], 0.0
                for i in range(len(options)):
                    weights[i] = priors[game, ship, options[i]] if len(priors) else 1.0
                for other in live:
                    ruled_out = corners.ruled_out[g.shape[ship], g.shape[other]]
                    others = kinds.left[other] - (other == ship)
                    if others:
                        _keep_clear(ruled_out, options, areas[other], others, clear, weights)
                for i in range(len(options)):
                    total += weights[i]
                for i in range(len(options)):
                    own[ship, i] = _DAMPING * own[ship, i] + (1 - _DAMPING) / total * weights[i]
        for ship in live:
            for i in range(counts[ship]):
                chances[game, ship, listed[ship, i]] = own[ship, i] * kinds.left[ship]
        _cover_hits(g, kinds, chances[game])
        for ship in range(ships):
            if kinds.placed[ship] >= 0:
                chances[game, kinds.kind[ship], kinds.placed[ship]] = 1
    return chances
