"""One step of many solo games for reinforcement learning."""

from typing import NamedTuple

from sunkcost.kernels.core.boards import ANY_SHIP, NOT_SHOWN, SUNK
from sunkcost.kernels.core.jit import Array, inner, kernel
from sunkcost.kernels.core.referee import Feedback, answer

MISSES, HITS, SINKINGS, PENDING, SHIPS = range(5)
"""The planes of an observation. From SHIPS on there is one for each ship."""


class Targets(NamedTuple):
    owner: Array  # [games, cells]: the ship on a cell, or -1.
    unhit: Array  # [games, ships]
    planes: Array  # [games, SHIPS + ships, cells]
    mask: Array  # [games, cells]: 1 where a cell has not been chosen.
    volley: Array  # [games, guns]: the cells chosen this turn, with -1 for a repeat.
    loaded: Array  # [games]: how many cells were chosen this turn.
    unchosen: Array  # [games]: how many cells never were.
    in_hand: Array  # [games]: the steps left before the rules' limit; without one, below 0.
    afloat: Array  # [games]


@inner
def _fire(feedback: Feedback, t: Targets, game: int, cell: int) -> None:
    ship = t.owner[game, cell]
    if ship < 0:
        t.planes[game, MISSES, cell] = 1
        return
    t.unhit[game, ship] -= 1
    sinks = t.unhit[game, ship] == 0
    t.afloat[game] -= sinks
    said = answer(feedback, ship, 0, sinks)
    t.planes[game, SINKINGS if said.mark == SUNK else HITS, cell] = 1
    for meant in range(t.unhit.shape[1]):
        if said.ships != ANY_SHIP and (said.ships >> meant) & 1:
            t.planes[game, SHIPS + meant, cell] = 1
            if said.revealed != NOT_SHOWN:
                for other in range(t.owner.shape[1]):
                    t.planes[game, SHIPS + meant, other] |= t.owner[game, other] == ship


@kernel
def aim(feedback: Feedback, t: Targets, cells: Array, idle: Array, rewards: Array) -> None:
    """Load a gun in each game that is not idle, and fire the volleys that are then full."""
    for game in range(len(cells)):
        if idle[game]:
            continue
        cell, loaded = cells[game], t.loaded[game] + 1
        t.volley[game, loaded - 1] = cell if t.mask[game, cell] else -1
        if t.mask[game, cell]:
            t.mask[game, cell], t.planes[game, PENDING, cell] = 0, 1
            t.unchosen[game] -= 1
        t.loaded[game], rewards[game] = loaded, -1
        t.in_hand[game] -= 1
        if loaded < t.volley.shape[1] and t.unchosen[game] and t.in_hand[game]:
            continue
        t.loaded[game] = 0
        for gun in range(loaded):
            cell = t.volley[game, gun]
            rewards[game] += t.afloat[game] == 0
            if cell >= 0:
                t.planes[game, PENDING, cell] = 0
                if t.afloat[game]:
                    _fire(feedback, t, game, cell)
