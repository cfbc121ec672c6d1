"""Many solo games stepped by one kernel. Given a seed, it plays as `SyncVectorEnv` over `SoloEnv` does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from sunkcost.envs.setup import METADATA, Setup, new_stream
from sunkcost.envs.target import observation_shape, observe
from sunkcost.errors import InputError, within
from sunkcost.game import Position, Referee, Rules, volley_size
from sunkcost.kernels.core.environment import MISSES, PENDING, Targets, aim
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.referee import hide
from sunkcost.opponents.placers.registry import PlacerSpec


class SoloVectorEnv(VectorEnv[Array, Array, Array]):
    """A game that ends is reset by the next step, which ignores its action."""

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        rules: str | Path | Rules = "classic",
        placer: PlacerSpec = "uniform",
        max_steps: int | None = None,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        within("num_envs", num_envs, 1, 10**6)
        self._time_limit = (
            10**9 if max_episode_steps is None or max_episode_steps == -1 else max_episode_steps
        )
        """Gymnasium's own limit. Unlike `max_steps`, it also truncates a game that has just ended."""
        within("max_episode_steps", self._time_limit, 1, 10**9)
        self._setup, self.render_mode = Setup(rules, placer, max_steps, render_mode), render_mode
        self.num_envs, self.rules, self._tables = num_envs, self._setup.rules, self._setup.placer.tables
        shape, cells, ships = observation_shape(self.rules), self.rules.cells, len(self.rules.fleet)
        self.single_action_space = Discrete(cells)
        self.single_observation_space = Box(0, 1, shape, np.int8)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._targets = Targets(
            owner=np.zeros((num_envs, cells), np.int8),
            unhit=np.zeros((num_envs, ships), np.int8),
            planes=np.zeros((num_envs, shape[0], cells), np.int8),
            mask=np.zeros((num_envs, cells), np.int8),
            volley=np.zeros((num_envs, volley_size(self.rules)), np.int64),
            loaded=np.zeros(num_envs, np.int64),
            unchosen=np.zeros(num_envs, np.int64),
            in_hand=np.zeros(num_envs, np.int64),
            afloat=np.zeros(num_envs, np.int64),
        )
        self._empty = observe(Position(self.rules)).reshape(-1, cells)
        self._fleets = np.zeros((num_envs, ships), np.int16)
        self._source, self._streams = self.np_random, self.np_random.integers(2**53, size=num_envs)
        self._episodes, self._steps = np.zeros((2, num_envs), np.int64)
        self._over = np.ones(num_envs, bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """One seed gives the games the seeds `seed`, `seed + 1` and so on, if they are reset."""
        given = self._setup.given(options, self.num_envs, "reset_mask")
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,):
            raise InputError(f"reset_mask needs a truth value for each of the {self.num_envs} games")
        games = np.flatnonzero(mask)
        if self.np_random is not self._source:
            self._streams, self._episodes[:] = self.np_random.integers(2**53, size=self.num_envs), 0
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + self.num_envs)
        self._source = self.np_random
        if seed is not None:
            self._reseed(games, seed)
        if len(games):
            self._deal(games, None if given is None else given[games])
        self._over[games] = False
        return self._seen()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        cells = np.asarray(actions)
        if cells.shape != (self.num_envs,) or cells.dtype.kind not in "iu":
            raise InputError(
                f"give {self.num_envs} whole numbers as actions, not {cells.dtype} {cells.shape}"
            )
        if cells.min() < 0 or cells.max() >= self.rules.cells:
            raise InputError(f"an action is a cell from 0 to {self.rules.cells - 1}")
        rewards = np.zeros(self.num_envs)
        aim(self._tables.feedback, self._targets, cells.astype(np.int64), self._over, rewards)
        self._steps += 1
        if self._over.any():
            self._deal(np.flatnonzero(self._over))
        ended = (self._targets.afloat == 0) | (self._targets.in_hand == 0)
        out_of_steps = ~ended & (self._steps >= self._setup.max_steps) | (self._steps >= self._time_limit)
        self._over = ended | out_of_steps
        observations, info = self._seen()
        return observations, rewards, ended, out_of_steps, info

    def action_masks(self) -> Array:
        """int8 [num_envs, cells]: 1 where a cell has not been chosen."""
        return self._targets.mask.copy()

    def render(self) -> Any:
        return tuple(self._setup.render([self._referee(game)]) for game in range(self.num_envs))

    def _reseed(self, games: Array, seeds: Sequence[int | None]) -> None:
        if len(seeds) != self.num_envs:
            raise InputError(f"give one seed or {self.num_envs}, not {len(seeds)}")
        for game in games.tolist():
            if (seed := seeds[game]) is not None:
                self._streams[game], self._episodes[game] = new_stream(seeding.np_random(seed)[0]), 0

    def _deal(self, games: Array, fleets: Array | None = None) -> None:
        t = self._targets
        if fleets is None:
            fleets = self._setup.fleets(self._streams[games], self._episodes[games])
        self._fleets[games], t.owner[games], t.unhit[games] = hide(self._tables.geometry, fleets)
        t.planes[games], t.mask[games], t.loaded[games] = self._empty, 1 - self._empty[MISSES], 0
        t.unchosen[games], t.afloat[games] = self.rules.water, len(self.rules.fleet)
        t.in_hand[games] = self.rules.limit or -1
        self._episodes[games] += 1
        self._steps[games] = 0

    def _seen(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observations = self._targets.planes.reshape(self.num_envs, -1, *self.rules.size).copy()
        info = {"action_mask": self.action_masks(), "_action_mask": np.ones(self.num_envs, bool)}
        return observations, info

    def _referee(self, game: int) -> Referee:
        """The shots' order is not kept, but firing the sinkings last draws the same board."""
        referee = Referee(self._tables.decode(self._fleets[game]))
        for cell in np.nonzero(self._targets.planes[game, :PENDING])[1].tolist():
            if cell not in self.rules.blocked:
                referee.fire(cell)
        return referee
