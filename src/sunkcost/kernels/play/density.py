"""Whole games by density. The count of placements over each cell is kept up to date, and not made anew."""

import numpy as np

from sunkcost.kernels.core.arrays import copy, copy_rows
from sunkcost.kernels.core.boards import MISS, SUNK, UNSHOT, narrow
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, i64, kernel
from sunkcost.kernels.core.pick import move_seed, new_ties, take_best
from sunkcost.kernels.core.wrecks import new_settler, settle_one
from sunkcost.kernels.play.games import Games, begin, guns, strike
from sunkcost.kernels.sample.density import add_favour, new_counts, recount


@kernel
def density_games(g: Geometry, favour: float, games: Games, rows: Array) -> None:
    cells, settler, apart = len(games.marks), new_settler(g), g.beside.any()
    marks, allowed, counts, opening = games.marks.copy(), games.allowed.copy(), new_counts(g), new_counts(g)
    recount(g, opening, allowed, allowed)
    heat = np.full(-(-cells // 16) * 16, -np.inf)  # Padded to whole vectors.
    heat_bits = heat.view(np.int64)  # They sort alike, and a loop over integers is vectorised.
    hits, ties, state = np.empty(cells, np.int64), new_ties(len(heat)), np.empty(1, np.uint64)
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
                narrow(g, marks, allowed, cell, said, games.feedback.silent)
                if said.mark != MISS:
                    hits[struck], settler.open_hits[cell] = cell, True
                    struck, sinkings = struck + 1, sinkings + (said.mark == SUNK)
                    if struck < whole and (said.mark == SUNK or (sinkings and apart)):
                        settle_one(g, marks, allowed, settler)
        games.shots[game] = n
