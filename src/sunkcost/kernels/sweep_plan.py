"""A position laid out for the sweep: what may start on each cell, and how ships used are counted.

Ships with the same length, allowed placements and weights form a *kind*, named by its first ship.
A *tally* says how many of each kind are on the board, as one mixed-radix number. Cells are taken in
the order of their *rank*, which runs along the board's shorter side, and sets of cells are by rank.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.bits import bit, members, next_common
from sunkcost.kernels.boards import HIT
from sunkcost.kernels.geometry import Geometry, cell_of, exclude
from sunkcost.kernels.jit import Array, inner, kernel

MOST_TALLIES = 4096


class Plan(NamedTuple):
    """A *step* decides one cell: it starts a ship there or, as kind number `ships`, leaves it empty."""

    kind: Array
    """[ships]"""
    placed: Array
    """[ships]: the placement of a ship that a hit leaves no choice, or -1."""
    stride: Array
    """[ships + 1]: what a kind adds to the tally."""
    spare: Array
    """[ships + 1, tallies]: 1 where a tally leaves a ship of that kind unused. Empty past MOST_TALLIES."""
    usable: Array
    """[words]: the cells that the ships still to place can or must cover."""
    first: Array
    """[cells + 1]: where each rank's steps begin."""
    steps: Array
    """[steps, 2]: kind and placement."""
    needs: Array
    """[steps, words]: the cells that a step takes."""
    blocks: Array
    """[steps, words]: the cells that it closes to later steps."""


@inner
def _find_kinds(g: Geometry, allowed: Array, weights: Array, kind: Array) -> None:
    for ship in range(len(kind)):
        kind[ship] = ship
        for other in range(ship):
            same = kind[other] == other and g.shape[other] == g.shape[ship]
            for w in range(allowed.shape[1] if same else 0):
                same &= allowed[other, w] == allowed[ship, w]
            for slot in range(weights.shape[1] if same else 0):
                same &= weights[other, slot] == weights[ship, slot]
            if same:
                kind[ship] = other


@inner
def _only_cover(g: Geometry, allowed: Array, kind: Array, placed: Array, cell: int) -> tuple[int, int]:
    """The ship and placement over a cell if, ships of one kind being alike, there is just one; else -1."""
    found = (-1, -1)
    for ship in range(len(kind)):
        if placed[ship] >= 0 or (found[0] >= 0 and kind[found[0]] == kind[ship]):
            continue
        over = g.through[g.shape[ship], cell]
        placement = next_common(allowed[ship], over, 0)
        if placement >= 0:
            if found[0] >= 0 or next_common(allowed[ship], over, placement + 1) >= 0:
                return -1, -1
            found = (ship, placement)
    return found


@inner
def _place_forced(g: Geometry, allowed: Array, kind: Array, placed: Array, open_hits: Array) -> None:
    """Place the ships that hits leave no choice, as every sunk one is where ships cannot touch."""
    changed = True
    while changed:
        changed = False
        for cell in range(len(open_hits)):
            if not open_hits[cell]:
                continue
            ship, placement = _only_cover(g, allowed, kind, placed, cell)
            if ship >= 0:
                placed[ship], changed = placement, True
                exclude(g, ship, placement, allowed, allowed)
                for i in range(g.length[ship]):
                    open_hits[cell_of(g, ship, placement, i)] = False


@inner
def _add_steps(g: Geometry, plan: Plan, rank: Array, kind: int, placements: Array, cursor: Array) -> None:
    shape = g.shape[kind]
    for placement in placements:
        start = rank[g.start[shape, placement]]
        step = cursor[start]
        cursor[start] += 1
        plan.steps[step, 0], plan.steps[step, 1] = kind, placement
        for i in range(g.length[kind]):
            cell = rank[cell_of(g, kind, placement, i)]
            plan.needs[step, cell >> 6] |= bit(cell)
            plan.usable[cell >> 6] |= bit(cell)
        for near in g.zone[shape, placement]:
            if near < 0:
                break
            plan.blocks[step, rank[near] >> 6] |= bit(rank[near])


@kernel
def make_plan(g: Geometry, rank: Array, marks: Array, allowed: Array, weights: Array) -> Plan:
    """Plan the sweep of one position. `weights` [ships, slots] only tell kinds apart here."""
    ships, cells, words = len(g.length), len(marks), (len(marks) + 63) // 64
    kind, placed, open_hits = np.empty(ships, np.int64), np.empty(ships, np.int64), np.empty(cells, np.bool_)
    placed[:] = -1
    for cell in range(cells):
        open_hits[cell] = marks[cell] >= HIT
    allowed = allowed.copy()
    _find_kinds(g, allowed, weights, kind)
    _place_forced(g, allowed, kind, placed, open_hits)

    left, stride = np.zeros(ships + 1, np.int64), np.zeros(ships + 1, np.int64)
    for ship in range(ships):
        left[kind[ship]] += placed[ship] < 0
    first, listed = np.zeros(cells + 1, np.int64), np.empty(g.start.shape[1], np.int64)
    tallies, steps = 1, 0
    for k in range(ships):
        stride[k] = tallies
        tallies *= left[k] + 1
        for n in range(members(allowed[k], listed) if left[k] else 0):
            first[rank[g.start[g.shape[k], listed[n]]] + 1] += 1
    for cell in range(cells):
        first[rank[cell] + 1] += not open_hits[cell]
    for r in range(cells):
        steps += first[r + 1]
        first[r + 1] = steps

    plan = Plan(
        kind,
        placed,
        stride,
        np.zeros((ships + 1, tallies if tallies <= MOST_TALLIES else 0), np.uint8),
        np.zeros(words, np.uint64),
        first,
        np.zeros((steps, 2), np.int64),
        np.zeros((steps, words), np.uint64),
        np.zeros((steps, words), np.uint64),
    )
    cursor = first.copy()
    for k in range(ships):
        if left[k]:
            _add_steps(g, plan, rank, k, listed[: members(allowed[k], listed)], cursor)
            for tally in range(plan.spare.shape[1]):
                plan.spare[k, tally] = tally // stride[k] % (left[k] + 1) < left[k]
    plan.spare[ships] = 1
    for cell in range(cells):
        r = rank[cell]
        if open_hits[cell]:
            plan.usable[r >> 6] |= bit(r)
        else:
            plan.steps[cursor[r], 0], plan.blocks[cursor[r], r >> 6] = ships, bit(r)
    return plan
