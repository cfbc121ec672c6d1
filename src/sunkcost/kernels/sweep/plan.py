"""A position laid out for the sweep: what may start on each cell, and how ships used are counted.

A *tally* says how many of each kind are on the board, as one mixed-radix number. Cells are taken in
the order of their *rank*, which runs along the board's shorter side, and sets of cells are by rank.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.bits import bit
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, inner, part
from sunkcost.kernels.core.loops import members
from sunkcost.kernels.sweep.kinds import find_kinds

MOST_TALLIES = 4096
_STEP = np.dtype([("kind", np.int64), ("placement", np.int64)])


class Ranks(NamedTuple):
    """The board's placements in the order of the sweep."""

    of_cell: Array  # [cells]
    first: Array  # [ships, slots]: the least rank of a placement's cells.
    needs: Array  # [ships, slots, words]: the cells that it takes.
    blocks: Array  # [ships, slots, words]: the cells that it closes to other ships.


class Plan(NamedTuple):
    """A *step* decides one cell: it starts a ship there or, as kind number `ships`, leaves it empty."""

    kind: Array
    placed: Array  # As in `Kinds`.
    stride: Array  # [ships + 1]: what a kind adds to the tally.
    tallies: int  # How many there are, or 0 past MOST_TALLIES.
    spare: Array  # [ships + 1, words of tallies]: the tallies that leave a ship of that kind unused.
    spares: Array  # [ships + 1, tallies]: the same, as 1 and 0.
    usable: Array  # [words]: the cells that the ships still to place can or must cover.
    first: Array  # [cells + 1]: where each rank's steps begin.
    steps: Array  # [steps]: kind and placement.
    needs: Array
    blocks: Array  # [steps, words]: as in `Ranks`.


@inner
def _mark_spare(plan: Plan, kind: int, period: int, run: int) -> None:
    """Of every `period` tallies, the first `run` have a ship of this kind to spare."""
    for start in range(0, plan.tallies, period):
        for tally in range(start, start + run):
            plan.spare[kind, tally >> 6] |= bit(tally)
            plan.spares[kind, tally] = 1


@part
def make_plan(g: Geometry, ranks: Ranks, marks: Array, allowed: Array, weights: Array) -> Plan:
    kind, placed, left, allowed, open_hits = find_kinds(g, marks, allowed, weights)
    ships, cells, words = len(kind), len(marks), ranks.needs.shape[2]
    stride, first, tallies = np.zeros(ships + 1, np.int64), np.zeros(cells + 1, np.int64), 1
    for k in range(ships):
        stride[k] = tallies
        tallies *= left[k] + 1
        for w in range(allowed.shape[1]):
            for p in members(allowed[k, w], w):
                first[ranks.first[k, p] + 1] += 1
    for cell in range(cells):
        first[ranks.of_cell[cell] + 1] += not open_hits[cell]
    for r in range(cells):
        first[r + 1] += first[r]

    tallies, steps, cursor = tallies if tallies <= MOST_TALLIES else 0, first[-1], first.copy()
    plan = Plan(
        kind,
        placed,
        stride,
        tallies,
        np.zeros((ships + 1, (tallies + 63) // 64), np.uint64),
        np.zeros((ships + 1, tallies), np.int64),
        np.zeros(words, np.uint64),
        first,
        np.empty(steps, _STEP),
        np.zeros((steps, words), np.uint64),
        np.zeros((steps, words), np.uint64),
    )
    for k in range(ships):
        _mark_spare(plan, k, stride[k] * (left[k] + 1), stride[k] * left[k])
        for w in range(allowed.shape[1]):
            for p in members(allowed[k, w], w):
                step = cursor[ranks.first[k, p]]
                cursor[ranks.first[k, p]] += 1
                plan.steps[step].kind, plan.steps[step].placement = k, p
                for v in range(words):
                    plan.needs[step, v] = ranks.needs[k, p, v]
                    plan.blocks[step, v] = ranks.blocks[k, p, v]
                    plan.usable[v] |= ranks.needs[k, p, v]
    _mark_spare(plan, ships, 1, 1)
    for cell in range(cells):
        r = ranks.of_cell[cell]
        if open_hits[cell]:
            plan.usable[r >> 6] |= bit(r)
        else:
            plan.steps[cursor[r]].kind, plan.blocks[cursor[r], r >> 6] = ships, bit(r)
    return plan
