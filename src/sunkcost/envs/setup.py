"""What the environments share: rules, a supply of fleets, a step limit and a way to be drawn."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost.arena.replay import Replay, Shooter, Turn
from sunkcost.errors import InputError, quoted, unknown, within
from sunkcost.game import Fleet, Referee, Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.rng import derive
from sunkcost.notation.board import frame
from sunkcost.opponents.placers.registry import PlacerSpec, make_placer

RENDER_MODES = ["ansi", "human", "rgb_array"]
METADATA = {"render_modes": RENDER_MODES, "render_fps": 4}
_WATER, _SHIP, _ISLAND = (20, 50, 90), (130, 140, 150), (90, 150, 70)
_COLOURS = {"miss": (190, 220, 245), "hit": (255, 170, 40), "sunk": (200, 40, 40)}
_PIXELS = 24


class Setup:
    def __init__(
        self, rules: str | Path | Rules, placer: PlacerSpec, max_steps: int | None, render_mode: str | None
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render mode", render_mode, RENDER_MODES)
        self.rules, self.render_mode = Rules.load(rules), render_mode
        self.placer = make_placer(placer, self.rules)
        self.max_steps = 10 * self.rules.cells if max_steps is None else max_steps
        within("max_steps", self.max_steps, 1, 10**9)

    def fleets(self, streams: Array, episodes: Array) -> Array:
        """The fleet [n, ships] of each stream's numbered episode."""
        self.placer.begin_match(len(streams))
        return self.placer.place(derive(streams, episodes), episodes)

    def given(self, options: Mapping[str, Any] | None, count: int, *others: str) -> Array | None:
        """The fleets [count, ships] that `reset` was asked for, if any. `others` are its other options."""
        options, known = options or {}, ("fleet", *others)
        for key in options.keys() - known:
            # Not an error, as PettingZoo's own check passes one.
            warnings.warn(str(unknown("option of reset", str(key), known)), stacklevel=3)
        if (asked := options.get("fleet")) is None:
            return None
        if not isinstance(asked, list | tuple):
            return np.tile(self._encode(asked), (count, 1))
        if len(asked) != count:
            raise InputError(f"give one fleet or a list of {count}, not of {len(asked)}")
        return np.array([self._encode(each) for each in asked])

    def _encode(self, fleet: object) -> Array:
        if not isinstance(fleet, str | Fleet):
            raise InputError(f"a fleet is a Fleet or its text, not {quoted(fleet)}")
        return np.asarray(self.placer.tables.encode(Fleet.parse(str(fleet), self.rules)), np.int16)

    def render(self, referees: Sequence[Referee]) -> str | Array | None:
        """The boards side by side as a spectator sees them, ships included."""
        if self.render_mode == "rgb_array":
            return np.hstack([_picture(referee) for referee in referees])
        sides = tuple(Shooter("player", each.position, each.fleet) for each in referees)
        turns = (*(Turn(i, side.position.shots) for i, side in enumerate(sides)), Turn(0, ()))
        text = Replay(sides, turns).boards(len(turns))
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None


def new_stream(rng: np.random.Generator) -> int:
    """A seed from which all of one environment's fleets follow."""
    return int(rng.integers(2**53))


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
