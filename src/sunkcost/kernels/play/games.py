"""What the loops over whole games share, and the dealing of their shots into turns.

A loop plays one side alone and notes only its cells. The other side matters in two ways, both settled by
when its shots sink ships: it may end the game, and in Salvo it takes guns away.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.boards import MISSED, Answer
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, i64, inner, kernel
from sunkcost.kernels.core.referee import Feedback, Secrets, answer

NEVER = 10_000
"""Later than any turn."""


class Games(NamedTuple):
    seeds: Array  # [games]: the shooter's.
    secrets: Secrets
    feedback: Feedback
    marks: Array  # [cells], and
    allowed: Array  # [ships, words]: the empty board.
    volleys: Array  # [cells]: the size of a whole fleet's volley, after so many shots.
    lost: Array  # [games, ships]: the first turn without each own ship. Empty if volleys do not shrink.
    cells: Array  # [games, cells] of int16, and
    shots: Array  # [games]: the result.


@inner
def begin(g: Geometry, games: Games, game: int) -> int:
    """Make the hidden fleet whole, and return the hits that it takes."""
    hits = 0
    for ship in range(len(g.length)):
        games.secrets.unhit[game, ship] = g.length[ship]
        hits += g.length[ship]
    return hits


@inner
def guns(games: Games, game: int, turn: int, shots: int) -> int:
    if not len(games.lost):
        return i64(games.volleys[shots])
    afloat = 0
    for ship in range(games.lost.shape[1]):
        afloat += turn < games.lost[game, ship]
    return min(afloat, i64(games.volleys[shots]))


@inner
def strike(games: Games, game: int, cell: int) -> Answer:
    secrets = games.secrets
    ship = i64(secrets.owner[game, cell])
    if ship < 0:
        return Answer(*MISSED)
    secrets.unhit[game, ship] -= 1
    return answer(games.feedback, ship, i64(secrets.fleets[game, ship]), secrets.unhit[game, ship] == 0)


@kernel
def deal(
    g: Geometry, games: Games, again: bool, lost: Array, limit: int
) -> tuple[Array, Array, Array, Array]:
    """Stop each game at the `limit`, or when all the shooter's own ships are `lost` [games, ships].

    Returns its shots, its turns, the ships that it leaves afloat, and the turn of each sinking, from 0.
    """
    shots, turns, afloat = np.empty_like(games.shots), np.empty_like(games.shots), np.zeros_like(games.shots)
    sinkings, unhit = np.full(lost.shape, NEVER), games.secrets.unhit
    for game in range(len(shots)):
        left, n, turn, due, last = begin(g, games, game), 0, 0, 0, 0
        for ship in range(len(g.length)):
            last = max(last, lost[game, ship])
        while left and turn < last and n < limit:
            if n == due:
                due += guns(games, game, turn, n)
            ship, n = games.secrets.owner[game, games.cells[game, n]], n + 1
            if ship >= 0:
                left -= 1
                unhit[game, ship] -= 1
                sinkings[game, ship] = NEVER if unhit[game, ship] else turn
            turn += left == 0 or n == limit or (n == due and not (again and ship >= 0))
        shots[game], turns[game] = n, turn
        for ship in range(len(g.length)):
            afloat[game] += unhit[game, ship] > 0
    return shots, turns, afloat, sinkings
