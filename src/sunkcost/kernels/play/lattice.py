"""Whole games by the lattice policy. Wrecks are cleared once, and games share their openings."""

import numpy as np

from sunkcost.kernels.core.arrays import copy, copy_rows
from sunkcost.kernels.core.boards import MISS, SUNK, narrow
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, i64, kernel
from sunkcost.kernels.core.loops import popcount
from sunkcost.kernels.core.rng import mix
from sunkcost.kernels.play.games import Games, begin, strike
from sunkcost.kernels.policy.features import Grid
from sunkcost.kernels.policy.lattice import new_scorer, rank
from sunkcost.kernels.sample.independent import clear_wrecks, estimate

OPENINGS = 2**20
"""A shot is filed under the low bits of a hash of the answers so far, with the rest of the hash above it."""
_LOW, _OPENING = np.uint64(OPENINGS - 1), 30


@kernel
def lattice_games(g: Geometry, board: Grid, table: Array, openings: Array, games: Games) -> None:
    s, marks, allowed = new_scorer(g, board), np.empty_like(games.marks), np.empty_like(games.allowed)
    for game in range(len(games.seeds)):
        copy(games.marks, marks)
        copy_rows(games.allowed, allowed)
        left, mirror = begin(g, games, game), games.seeds[game] % len(board.tie_break)
        key, n, sinkings, gone = mix(0, mirror), 0, 0, 0
        while left:
            if n < _OPENING and openings[key & _LOW] ^ key <= _LOW:
                cell = i64(openings[key & _LOW] & _LOW)
            else:
                if popcount(np.uint64(gone)) < sinkings:
                    gone = clear_wrecks(g, marks, allowed, gone)
                estimate(g, s.estimator, marks, allowed, gone, 1)
                cell = rank(g, board, s, marks, allowed, table, mirror)
                if cell < 0:
                    raise ValueError("the lattice policy found no cell to shoot")
                if n < _OPENING:
                    openings[key & _LOW] = key & ~_LOW | np.uint64(cell)
            said = strike(games, game, cell)
            narrow(g, marks, allowed, cell, said, False)
            games.cells[game, n], key = cell, mix(mix(key, said.ships), 4 * said.revealed + said.mark)
            n, left, sinkings = n + 1, left - (said.mark != MISS), sinkings + (said.mark == SUNK)
        games.shots[game] = n
