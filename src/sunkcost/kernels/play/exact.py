"""Whole games by the likeliest cell."""

import numpy as np

from sunkcost.kernels.core.boards import MISS, Boards, announce
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, kernel
from sunkcost.kernels.count.cache import Cache, likeliest, new_work
from sunkcost.kernels.play.games import Games, strike


@kernel
def exact_games(
    g: Geometry, boards: Boards, cache: Cache, cacheable: bool, budget: int, games: Games, given: Array
) -> Array:
    """Play on from `boards`, first at any cell that is `given` [games]. Returns those too dear to count."""
    work, stuck = new_work(g, cache), np.zeros(len(given), np.bool_)
    for game in range(len(given)):
        left, cell = games.secrets.unhit[game].sum(), given[game]
        while left:
            if cell < 0:
                cell = likeliest(g, boards, game, cache, cacheable, budget, games.seeds[game], work)
            if cell < 0:
                stuck[game] = True
                break
            said, games.cells[game, boards.shots[game]] = strike(games, game, cell), cell
            announce(g, boards, game, cell, said, games.feedback.silent)
            left, cell = left - (said.mark != MISS), -1
        games.shots[game] = boards.shots[game]
    return stuck
