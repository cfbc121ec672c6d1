"""Choosing the cells of a volley together.

A game's `worth` [ships, longest + 1] says what it is worth to have hit a ship so many times. A volley's
expected worth is a sum over ships, so it needs only each placement's chance, however the ships depend on
each other. If every hit is worth the same, the best volley is the likeliest cells. A premium on a first
hit spreads the volley over different placements, and one on the last hit gathers it on a wounded ship.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.boards import UNSHOT, hits_on
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, inner, kernel
from sunkcost.kernels.core.loops import each, members
from sunkcost.kernels.core.rng import below

_TIE = 1e-12
_MOST_ROUNDS = 20
"""Rounding could send the swaps round in a circle."""


class _Draft(NamedTuple):
    """A volley in the making, and working memory."""

    free: Array  # [cells]: neither shot nor chosen.
    hits: Array  # [ships, slots]: a placement's cells that are hit or chosen.
    stakes: Array  # [ships, slots]: a placement's chance, times the urgency if it is already hit.
    gains: Array  # [cells]
    rates: Array  # [longest + 1]
    tied: Array  # [cells]
    state: Array


@inner
def _mark(g: Geometry, draft: _Draft, cell: int, change: int) -> None:
    """Put a cell into the volley (1), or take it out (-1)."""
    draft.free[cell] = change < 0
    for ship in range(len(g.length)):
        for w in range(g.through.shape[2]):
            for placement in members(g.through[g.shape[ship], cell, w], w):
                draft.hits[ship, placement] += change


@inner
def _appraise(g: Geometry, draft: _Draft, worth: Array, shots: int) -> None:
    """What each cell would add. A sinking within reach of `shots` more is shared among the hits it takes."""
    draft.gains[:] = 0.0
    for ship in range(len(g.length)):
        shape, length = g.shape[ship], g.length[ship]
        for hits in range(length + 1):
            draft.rates[hits] = 0.0
            for more in range(1, min(shots, length - hits) + 1):
                rate = (worth[ship, hits + more] - worth[ship, hits]) / more
                draft.rates[hits] = max(draft.rates[hits], rate)
        for placement in range(g.placements[shape]):
            if draft.stakes[ship, placement] > 0:
                gain = draft.stakes[ship, placement] * draft.rates[draft.hits[ship, placement]]
                for cell in each(g.cells[ship, placement]):
                    draft.gains[cell] += gain


@inner
def _best(draft: _Draft, incumbent: int) -> int:
    """The free cell that gains most. Ties go to the incumbent (-1 for none), or else fall at random."""
    best, tied = 0.0, 0
    for cell in range(len(draft.free)):
        if draft.free[cell]:
            best = max(best, draft.gains[cell])
    for cell in range(len(draft.free)):
        if draft.free[cell] and draft.gains[cell] >= best * (1 - _TIE):
            if cell == incumbent:
                return cell
            draft.tied[tied] = cell
            tied += 1
    return int(draft.tied[below(draft.state, tied)])


@inner
def _choose(g: Geometry, draft: _Draft, worth: Array, volley: Array) -> None:
    """Add the best cell again and again, then swap cells until no single swap gains."""
    for i in range(len(volley)):
        _appraise(g, draft, worth, len(volley) - i)
        volley[i] = _best(draft, -1)
        _mark(g, draft, volley[i], 1)
    settled = 1
    for swap in range(_MOST_ROUNDS * len(volley)):
        if settled >= len(volley):
            break
        i = swap % len(volley)
        _mark(g, draft, volley[i], -1)
        _appraise(g, draft, worth, 1)
        cell = _best(draft, volley[i])
        settled = settled + 1 if cell == volley[i] else 1
        volley[i] = cell
        _mark(g, draft, cell, 1)


@kernel
def joint_volleys(
    g: Geometry, marks: Array, chances: Array, worth: Array, urgency: float, counts: Array, seeds: Array
) -> Array:
    """[games, max(counts)], padded with -1, from `chances` [games, ships, slots].

    Gains on a ship that was hit before this volley count `urgency` times over.
    """
    (games, ships, slots), cells = chances.shape, marks.shape[1]
    volleys = np.full((games, counts.max()), -1, np.int64)
    draft = _Draft(
        np.empty(cells, np.bool_),
        np.empty((ships, slots), np.int64),
        np.empty((ships, slots)),
        np.empty(cells),
        np.empty(worth.shape[2]),
        np.empty(cells, np.int64),
        np.empty(1, np.uint64),
    )
    for game in range(games):
        draft.state[0], unshot = seeds[game], 0
        for cell in range(cells):
            draft.free[cell] = marks[game, cell] == UNSHOT
            unshot += draft.free[cell]
        for ship in range(ships):
            for placement in range(g.placements[g.shape[ship]]):
                hits = draft.hits[ship, placement] = hits_on(g, marks[game], ship, placement)
                draft.stakes[ship, placement] = chances[game, ship, placement] * (urgency if hits else 1.0)
        _choose(g, draft, worth[game], volleys[game, : min(counts[game], unshot)])
    return volleys
