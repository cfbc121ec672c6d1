"""Whole games by density. The count of placements over each cell is kept up to date, and not made anew."""

import numpy as np

from sunkcost.kernels.core.arrays import copy, copy_rows
from sunkcost.kernels.core.bits import ZERO
from sunkcost.kernels.core.boards import MISS, SUNK, UNSHOT, narrow
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, i64, kernel
from sunkcost.kernels.core.loops import popcount
from sunkcost.kernels.core.pick import move_seed, new_ties, take_best
from sunkcost.kernels.core.wrecks import new_settler, settle_one
from sunkcost.kernels.play.games import Games, begin, guns, strike
from sunkcost.kernels.sample.density import add_favour, new_counts, recount


@kernel
def density_games(g: Geometry, favour: float, named: bool, games: Games, rows: Array) -> None:
    """Where each hit is `named`, a wreck is the hits of one name, and other ships are off them already."""
    cells, settler, apart = len(games.marks), new_settler(g), g.beside.any()
    marks, allowed, counts, opening = games.marks.copy(), games.allowed.copy(), new_counts(g), new_counts(g)
    recount(g, opening, allowed, allowed)
    heat = np.full(-(-cells // 16) * 16, -np.inf)  # Padded to whole vectors.
    heat_bits = heat.view(np.int64)  # They sort alike, and a loop over integers is vectorised.
    hits, names = np.empty(cells, np.int64), np.empty(cells, np.int64)
    ties, state = new_ties(len(heat)), np.empty(1, np.uint64)
    for game in rows:
        copy(games.marks, marks)
        copy(opening.cells, counts.cells)
        for sets in allowed, counts.counted, settler.allowed:
            copy_rows(games.allowed, sets)
        settler.open_hits[:], whole = False, begin(g, games, game)
        n = turn = struck = sinkings = 0
        while struck < whole and guns(games, game, turn, n):
            due, turn = n + guns(games, game, turn, n), turn + 1
            recount(g, counts, allowed, settler.allowed)
            for cell in range(cells):
                count = float(counts.cells[cell])
                heat[cell] = count if marks[cell] == UNSHOT else -np.inf
            add_favour(g, counts, hits[:struck], settler.open_hits, favour, heat)
            state[0] = move_seed(games.seeds[game], n)
            for shot in range(n, due):
                top = 0
                for cell in range(len(heat)):
                    top = max(top, heat_bits[cell])
                games.cells[game, shot] = take_best(heat, np.int64(top).view(np.float64), ties, state)
            while n < due and struck < whole:
                cell, n = i64(games.cells[game, n]), n + 1
                said = strike(games, game, cell)
                if said.mark == MISS:
                    marks[cell] = MISS
                    for ship in range(len(allowed)):
                        for w in range(allowed.shape[1]):
                            allowed[ship, w] &= ~g.through[g.shape[ship], cell, w]
                    continue
                narrow(g, marks, allowed, cell, said, games.feedback.silent)
                hits[struck], names[struck], settler.open_hits[cell] = cell, said.ships, True
                struck, sinkings = struck + 1, sinkings + (said.mark == SUNK)
                if named and said.mark == SUNK:
                    settler.allowed[popcount(np.uint64(said.ships - 1))] = ZERO
                    for i in range(struck):
                        settler.open_hits[hits[i]] &= names[i] != said.ships
                elif struck < whole and (said.mark == SUNK or (sinkings and apart and not named)):
                    settle_one(g, marks, allowed, settler)
        games.shots[game] = n
