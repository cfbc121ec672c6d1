"""Many solo games stepped by one kernel. Given a seed, it plays as `SyncVectorEnv` over `SoloEnv` does."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from sunkcost.envs.boards import Boards
from sunkcost.envs.views import METADATA
from sunkcost.errors import InputError, within
from sunkcost.kernels.core.jit import Array


class SoloVectorEnv(VectorEnv[Array, Array, Array]):
    """A game that ends is reset by the next step, which ignores its action."""

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, num_envs: int = 1, max_episode_steps: int | None = None, **settings: Any) -> None:
        within("num_envs", num_envs, 1, 10**6)
        self._limit = 10**9 if max_episode_steps is None or max_episode_steps == -1 else max_episode_steps
        """Gymnasium's own limit. Unlike `max_steps`, it also truncates a game that has just ended."""
        within("max_episode_steps", self._limit, 1, 10**9)
        self._boards, self._over = Boards(num_envs, **settings), np.ones(num_envs, bool)
        self.num_envs, self.rules, self.render_mode = num_envs, self._boards.rules, self._boards.render_mode
        self.single_action_space = Discrete(self.rules.cells)
        self.single_observation_space = Box(0, 1, self._boards.shape, np.int8)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._boards.follow(self.np_random)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """One seed gives the games the seeds `seed`, `seed + 1` and so on, if they are reset."""
        given = self._boards.given(options, "reset_mask")
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,):
            raise InputError(f"reset_mask needs a truth value for each of the {self.num_envs} games")
        boards, games = self._boards, np.flatnonzero(mask)
        boards.follow(self.np_random)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            boards.source, seed = self.np_random, range(int(seed), int(seed) + self.num_envs)
        if seed is not None and len(seed) != self.num_envs:
            raise InputError(f"give one seed or {self.num_envs}, not {len(seed)}")
        for game in games.tolist():
            if seed is not None and seed[game] is not None:
                rng, _ = seeding.np_random(seed[game])
                boards.streams[game], boards.episodes[game] = rng.integers(2**53), 0
        if len(games):
            boards.deal(games, None if given is None else given[games])
        self._over[games] = False
        return self._seen()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        cells = np.asarray(actions)
        if cells.shape != (self.num_envs,) or cells.dtype.kind not in "iu":
            raise InputError(f"the actions are {self.num_envs} integers, not {cells.dtype} {cells.shape}")
        if cells.min() < 0 or cells.max() >= self.rules.cells:
            raise InputError(f"an action is a cell from 0 to {self.rules.cells - 1}")
        rewards = self._boards.step(cells, idle=self._over)
        if self._over.any():
            self._boards.deal(np.flatnonzero(self._over))
        ended, out_of_steps = self._boards.ends()
        out_of_steps |= self._boards.steps >= self._limit
        self._over = ended | out_of_steps
        observations, info = self._seen()
        return observations, rewards, ended, out_of_steps, info

    def action_masks(self) -> Array:
        """int8 [num_envs, cells]: 1 where a cell has not been chosen."""
        return self._boards.state.mask.copy()

    def render(self) -> Any:
        return tuple(map(self._boards.render, range(self.num_envs)))

    def _seen(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks(), "_action_mask": np.ones(self.num_envs, bool)}
        return self._boards.observations, info
