"""Playing the lattice policy to the end against given fleets. The policy sees only the announcements."""

import numpy as np

from sunkcost.kernels.core.bits import has
from sunkcost.kernels.core.boards import HIT, MISSED, SUNK, Boards, hits_on, narrow
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, i64, inner, kernel
from sunkcost.kernels.core.loops import members, popcount
from sunkcost.kernels.core.referee import answer_if
from sunkcost.kernels.policy.lattice import rank
from sunkcost.kernels.policy.quick import Quick, Setting
from sunkcost.kernels.sample.independent import clear_wrecks, estimate, load
from sunkcost.kernels.search.tree import Tree, new_tree, plant
from sunkcost.kernels.search.value import NO_LIMIT, Game, value


@inner
def _shoot(setting: Setting, marks: Array, allowed: Array, gone: int, fleet: Array, cell: int) -> int:
    """Returns the ships now gone."""
    g, said = setting.geometry, MISSED
    for ship in range(len(fleet)):
        placement = i64(fleet[ship])
        if has(g.through[g.shape[ship], cell], placement):
            said = answer_if(g, setting.feedback, marks, ship, placement)
    narrow(g, marks, allowed, cell, said, setting.feedback.silent)
    return clear_wrecks(g, marks, allowed, gone) if said.mark == SUNK else gone


@inner
def _list_last(g: Geometry, tree: Tree, allowed: Array, gone: int) -> tuple[int, int]:
    """List the placements of the one ship not gone. Returns how many, and the hits that it still takes."""
    rows, hits, left = 0, 0, 0
    for mark in tree.marks:
        hits += mark >= HIT
    for ship in range(len(allowed)):
        if not (gone >> ship) & 1:
            left = g.length[ship] - hits
            for w in range(allowed.shape[1]):
                for placement in members(allowed[ship, w], w):
                    tree.layouts[rows, 0] = ship * g.cells.shape[1] + placement
                    rows += hits_on(g, tree.marks, ship, placement) == hits
    return rows, left


@kernel
def playouts(
    setting: Setting, boards: Boards, fleets: Array, firsts: Array, tables: Array, memo: Array
) -> Array:
    """[fleets]: the shots needed from the position in `boards`, after a first shot (or -1) for each fleet.

    The last ship's are averaged over all its placements. `tables` holds one weight table for each fleet,
    or one for all. `memo` must have met no others.
    """
    g, shots, no_worths = setting.geometry, np.zeros(len(fleets)), np.zeros((0, 0))
    room = g.cells.shape[1] + 1
    tree, even = new_tree(setting, np.empty((room, 1), np.int32), boards.marks[0], memo), np.ones(room)
    s, marks, allowed = tree.scorer, tree.marks, boards.allowed[0].copy()
    for n in range(len(fleets)):
        gone, cell, table = load(g, boards, 0, marks, allowed), firsts[n], tables[n % len(tables)]
        while cell >= 0 or popcount(np.uint64(gone)) < len(allowed) - 1:
            if cell < 0:
                estimate(g, s.estimator, marks, allowed, gone, 1)
                cell = rank(g, setting.board, s, marks, allowed, table, 0)
                if cell < 0:
                    break
            gone, cell = _shoot(setting, marks, allowed, gone, fleets[n], cell), -1
            shots[n] += 1
        if popcount(np.uint64(gone)) == len(allowed) - 1:
            rows, hits = _list_last(g, tree, allowed, gone)
            plant(g, tree, even[:rows])
            game = Game(NO_LIMIT, 0, 0, n % len(tables))
            misses = value(setting, Quick(table, no_worths, 0.0), tree, game, rows, cell) * rows
            shots[n] += (np.rint(misses) + hits * rows) / rows  # The memo's rounding must not show.
    return shots
