"""The hidden fleets behind every environment, which one kernel steps together."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost.envs.views import RENDER_MODES, observe, render
from sunkcost.errors import InputError, quoted, unknown, within
from sunkcost.game import Fleet, Position, Referee, Rules, volley_size
from sunkcost.kernels.core.environment import MISSES, PENDING, Targets, aim
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.referee import hide
from sunkcost.kernels.core.rng import derive
from sunkcost.opponents.placers.registry import PlacerSpec, make_placer


class Boards:
    """Its settings are the keywords of every environment. A game's fleets follow from its stream's seed."""

    def __init__(
        self,
        count: int,
        rules: str | Path | Rules = "classic",
        placer: PlacerSpec = "uniform",
        max_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render mode", render_mode, RENDER_MODES)
        self.count, self.rules, self.render_mode = count, Rules.load(rules), render_mode
        self._placer, self._empty = make_placer(placer, self.rules), observe(Position(self.rules))
        self.shape, cells, ships = self._empty.shape, self.rules.cells, len(self.rules.fleet)
        self.max_steps = 10 * cells if max_steps is None else max_steps
        within("max_steps", self.max_steps, 1, 10**9)
        self.state = Targets(
            owner=np.zeros((count, cells), np.int8),
            unhit=np.zeros((count, ships), np.int8),
            planes=np.zeros((count, self.shape[0], cells), np.int8),
            mask=np.zeros((count, cells), np.int8),
            volley=np.zeros((count, volley_size(self.rules)), np.int64),
            **{name: np.zeros(count, np.int64) for name in ("loaded", "unchosen", "in_hand", "afloat")},
        )
        self._fleets = np.zeros((count, ships), np.int16)
        self.steps, self.streams, self.episodes = np.zeros((3, count), np.int64)
        self.source: np.random.Generator | None = None

    @property
    def observations(self) -> Array:
        return self.state.planes.reshape(self.count, *self.shape).copy()

    @property
    def spent(self) -> Array:
        """Where the rules' limit is used up, wasted shots included."""
        return self.steps >= (self.rules.limit or np.inf)

    def ends(self) -> tuple[Array, Array]:
        """Which games have terminated, and which are truncated."""
        ended = (self.state.afloat == 0) | self.spent
        return ended, ~ended & (self.steps >= self.max_steps)

    def follow(self, rng: np.random.Generator) -> None:
        """Start new streams if the generator is a new one. A seed replaces it, and so may the user."""
        if rng is not self.source:
            self.source, self.streams[:], self.episodes[:] = rng, rng.integers(2**53, size=self.count), 0

    def given(self, options: Mapping[str, Any] | None, *others: str) -> Array | None:
        """The fleets that `reset` was asked for, if any. `others` are its other options."""
        options, known = options or {}, ("fleet", *others)
        for key in options.keys() - known:
            # Not an error, as PettingZoo's own check passes one.
            warnings.warn(str(unknown("option of reset", str(key), known)), stacklevel=3)
        asked = options.get("fleet")
        if not isinstance(asked, list | tuple):
            return None if asked is None else np.tile(self._encode(asked), (self.count, 1))
        if len(asked) != self.count:
            raise InputError(f"give one fleet or a list of {self.count}, not of {len(asked)}")
        return np.array([self._encode(each) for each in asked])

    def deal(self, games: Array, fleets: Array | None = None) -> None:
        """Start these games, by default with the next fleet of each stream."""
        if fleets is None:
            self._placer.begin_match(len(games))
            fleets = self._placer.place(
                derive(self.streams[games], self.episodes[games]), self.episodes[games]
            )
        self.episodes[games] += 1
        t, empty = self.state, self._empty.reshape(-1, self.rules.cells)
        self._fleets[games], t.owner[games], t.unhit[games] = hide(self._placer.tables.geometry, fleets)
        t.planes[games], t.mask[games], t.loaded[games] = empty, 1 - empty[MISSES], 0
        t.unchosen[games], t.afloat[games] = self.rules.water, len(self.rules.fleet)
        t.in_hand[games], self.steps[games] = self.rules.limit or -1, 0

    def cell(self, action: object) -> int:
        number = np.asarray(action)
        if number.size != 1 or number.dtype.kind not in "iu" or not 0 <= number.item() < self.rules.cells:
            raise InputError(f"an action is a cell from 0 to {self.rules.cells - 1}, not {quoted(action)}")
        return int(number.item())

    def step(self, cells: Array, idle: Array) -> Array:
        """Choose a cell in each game that is not idle. A repeat is a wasted shot. Returns the rewards."""
        rewards = np.zeros(self.count)
        aim(self._placer.tables.feedback, self.state, cells.astype(np.int64), idle, rewards)
        self.steps += ~idle
        return rewards

    def referee(self, game: int, order: Iterable[int] = ()) -> Referee:
        """After the answered shots. Without their `order` the sinkings come last, which draws alike."""
        referee = Referee(self._placer.tables.decode(self._fleets[game]))
        answered = np.nonzero(self.state.planes[game, :PENDING])[1].tolist()
        for cell in dict.fromkeys([*order, *answered]):
            if cell in answered and cell not in self.rules.blocked:
                referee.fire(cell)
        return referee

    def render(self, *games: int) -> Any:
        return render([self.referee(game) for game in games], self.render_mode)

    def _encode(self, fleet: object) -> Array:
        if not isinstance(fleet, str | Fleet):
            raise InputError(f"a fleet is a Fleet or its text, not {quoted(fleet)}")
        legal = Fleet.parse(str(fleet), self.rules, labelled=isinstance(fleet, str))
        return np.asarray(self._placer.tables.encode(legal), np.int16)
