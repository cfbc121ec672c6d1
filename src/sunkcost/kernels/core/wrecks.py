"""What the sinkings alone settle: which ships are down, and which hits surely belong to them.

This is for methods that look at one ship at a time. It never guesses cells: where a sinking has
several readings, only the cells common to all of them are closed.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.arrays import copy_rows
from sunkcost.kernels.core.bits import ZERO
from sunkcost.kernels.core.boards import HIT, SUNK, Boards
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, i64, inner, kernel, part, routine
from sunkcost.kernels.core.loops import each, members


class Settled(NamedTuple):
    afloat: Array
    """[games, ships]: false for a ship known to be sunk. Of equal ships, one stands for whichever sank."""
    allowed: Array  # [games, ships, words]: the placements left to the ships afloat; none for the others.
    open_hits: Array  # [games, cells]: hits not known to be part of a sunk ship.


class Settler(NamedTuple):
    """One position's part of `Settled`, and working memory."""

    afloat: Array
    allowed: Array
    open_hits: Array
    votes: Array  # [cells]: how many readings of a sinking have each.
    owner: Array  # [cells]: the sinking that closed each, or -1.
    sinkings: Array  # The cells of those whose ship is in doubt, or -1.


@part
def new_settler(g: Geometry) -> Settler:
    ships, (_, cells, words) = len(g.length), g.through.shape
    work, allowed = np.empty((3, cells), np.int16), np.empty((ships, words), np.uint64)
    return Settler(np.empty(ships, np.bool_), allowed, np.empty(cells, np.bool_), work[0], work[1], work[2])


@inner
def _readings(g: Geometry, allowed: Array, s: Settler, sinking: int) -> tuple[int, int, int, bool]:
    """How many ways a sinking can be read, the last one's ship and placement, and if its shape is sure."""
    s.votes[:] = 0
    readings, sunk, wreck, sure = 0, 0, 0, True
    for ship in range(len(allowed)):
        for w in range(allowed.shape[1] * s.afloat[ship]):
            for placement in members(allowed[ship, w] & g.through[g.shape[ship], sinking, w], w):
                free = True
                for cell in each(g.cells[ship, placement]):
                    free &= s.owner[cell] < 0 or s.owner[cell] == sinking
                if free:
                    sure &= readings == 0 or g.shape[sunk] == g.shape[ship]
                    readings, sunk, wreck = readings + 1, ship, placement
                    for cell in each(g.cells[ship, placement]):
                        s.votes[cell] += 1
    return readings, sunk, wreck, sure


@routine
def settle_one(g: Geometry, marks: Array, allowed: Array, s: Settler) -> None:
    copy_rows(allowed, s.allowed)
    s.afloat[:], s.owner[:], pending = True, -1, 0
    for cell in range(len(marks)):
        s.open_hits[cell], s.sinkings[pending] = marks[cell] >= HIT, cell
        pending += marks[cell] == SUNK
    # Closing one wreck's cells can settle another, so go round until nothing changes.
    changed = True
    while changed:
        changed = False
        for i in range(pending):
            sinking = i64(s.sinkings[i])
            if sinking < 0 or s.owner[sinking] not in (-1, sinking):
                continue
            readings, sunk, wreck, sure = _readings(g, allowed, s, sinking)
            if not readings:
                continue
            if sure:
                s.afloat[sunk], s.allowed[sunk], s.sinkings[i], changed = False, ZERO, -1, True
            for cell in each(g.cells[sunk, wreck]):
                if s.votes[cell] == readings and s.owner[cell] < 0:
                    s.owner[cell], s.open_hits[cell], changed = sinking, False, True
                    for ship in range(len(allowed)):
                        for w in range(allowed.shape[1] * s.afloat[ship]):
                            s.allowed[ship, w] &= ~g.through[g.shape[ship], cell, w]


@kernel
def settle(g: Geometry, boards: Boards) -> Settled:
    s, allowed = new_settler(g), np.empty_like(boards.allowed)
    afloat, open_hits = np.empty(allowed.shape[:2], np.bool_), np.empty(boards.marks.shape, np.bool_)
    for game in range(len(allowed)):
        one = Settler(afloat[game], allowed[game], open_hits[game], s.votes, s.owner, s.sinkings)
        settle_one(g, boards.marks[game], boards.allowed[game], one)
    return Settled(afloat, allowed, open_hits)
