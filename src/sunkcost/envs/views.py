"""A game as a learner sees it, in planes of 0 and 1, and as a spectator does."""

from collections.abc import Sequence

import numpy as np

from sunkcost.arena.replay import Replay, Shooter, Turn
from sunkcost.game import Position, Referee
from sunkcost.kernels.core.environment import HITS, MISSES, PENDING, SHIPS, SINKINGS
from sunkcost.kernels.core.jit import Array
from sunkcost.notation.board import frame

RENDER_MODES = ["ansi", "human", "rgb_array"]
METADATA = {"render_modes": RENDER_MODES, "render_fps": 4}
_PLANE = {"miss": MISSES, "hit": HITS, "sunk": SINKINGS}
_WATER, _SHIP, _ISLAND = (20, 50, 90), (130, 140, 150), (90, 150, 70)
_COLOURS = {"miss": (190, 220, 245), "hit": (255, 170, 40), "sunk": (200, 40, 40)}
_PIXELS = 24


def observe(position: Position) -> Array:
    """The observation that the environments give in this position: int8 [4 + ships, letters, numbers]."""
    rules = position.rules
    planes = np.zeros((SHIPS + len(rules.fleet), rules.cells), np.int8)
    planes[MISSES, list(rules.blocked)] = 1
    for shot in position.shots:
        planes[_PLANE[shot.result], shot.cell] = 1
        if shot.name or shot.length or shot.cells:
            for ship in shot.ships(rules):
                planes[SHIPS + ship, list(shot.cells or (shot.cell,))] = 1
    planes[PENDING, list(position.pending)] = 1
    return planes.reshape(-1, *rules.size)


def render(referees: Sequence[Referee], mode: str | None) -> str | Array | None:
    """The boards side by side, ships included."""
    if mode == "rgb_array":
        return np.hstack([_picture(referee) for referee in referees])
    sides = tuple(Shooter("player", each.position, each.fleet) for each in referees)
    turns = (*(Turn(i, side.position.shots) for i, side in enumerate(sides)), Turn(0, ()))
    text = Replay(sides, turns).boards(len(turns))
    if mode == "human":
        print(text, end="\n\n")
    return text if mode == "ansi" else None


def _picture(referee: Referee) -> Array:
    rules = referee.fleet.rules
    cells = np.tile(np.array(_WATER, np.uint8), (rules.cells, 1))
    cells[[cell for ship in referee.fleet.ships for cell in ship]] = _SHIP
    cells[list(rules.blocked)] = _ISLAND
    for shot in referee.position.shots:
        cells[shot.cell] = _COLOURS[shot.result]
    picture: Array = cells[np.array(frame(rules).cells)].repeat(_PIXELS, axis=0).repeat(_PIXELS, axis=1)
    picture[::_PIXELS] = picture[:, ::_PIXELS] = 0
    return picture
