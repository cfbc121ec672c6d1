"""Many solo games stepped by one kernel. Given a seed, it plays as `SyncVectorEnv` over `SoloEnv` does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from sunkcost.envs.boards import Boards, new_stream
from sunkcost.envs.views import METADATA, render
from sunkcost.errors import InputError, within
from sunkcost.game import Rules
from sunkcost.kernels.core.jit import Array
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
        self._boards, self.render_mode = Boards(num_envs, rules, placer, max_steps, render_mode), render_mode
        self.num_envs, self.rules = num_envs, self._boards.rules
        self.single_action_space = Discrete(self.rules.cells)
        self.single_observation_space = Box(0, 1, self._boards.shape, np.int8)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._source, self._streams = self.np_random, self.np_random.integers(2**53, size=num_envs)
        self._episodes, self._over = np.zeros(num_envs, np.int64), np.ones(num_envs, bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """One seed gives the games the seeds `seed`, `seed + 1` and so on, if they are reset."""
        given = self._boards.given(options, "reset_mask")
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
        rewards = self._boards.step(cells, idle=self._over)
        if self._over.any():
            self._deal(np.flatnonzero(self._over))
        ended, out_of_steps = self._boards.ends()
        out_of_steps |= self._boards.steps >= self._time_limit
        self._over = ended | out_of_steps
        observations, info = self._seen()
        return observations, rewards, ended, out_of_steps, info

    def action_masks(self) -> Array:
        """int8 [num_envs, cells]: 1 where a cell has not been chosen."""
        return self._boards.state.mask.copy()

    def render(self) -> Any:
        return tuple(render([self._boards.referee(game)], self.render_mode) for game in range(self.num_envs))

    def _reseed(self, games: Array, seeds: Sequence[int | None]) -> None:
        if len(seeds) != self.num_envs:
            raise InputError(f"give one seed or {self.num_envs}, not {len(seeds)}")
        for game in games.tolist():
            if (seed := seeds[game]) is not None:
                self._streams[game], self._episodes[game] = new_stream(seeding.np_random(seed)[0]), 0

    def _deal(self, games: Array, fleets: Array | None = None) -> None:
        if fleets is None:
            fleets = self._boards.draw(self._streams[games], self._episodes[games])
        self._boards.deal(games, fleets)
        self._episodes[games] += 1

    def _seen(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks(), "_action_mask": np.ones(self.num_envs, bool)}
        return self._boards.observations, info
