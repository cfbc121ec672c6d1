"""Sinking a fleet with nobody firing back, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from sunkcost.envs.boards import Boards
from sunkcost.envs.views import METADATA
from sunkcost.game import Position
from sunkcost.kernels.core.jit import Array


class SoloEnv(gymnasium.Env[Array, Any]):
    """An action is a cell. An episode's rewards add up to minus its shots, repeats included."""

    metadata = dict(METADATA)  # noqa: RUF012

    def __init__(self, **settings: Any) -> None:
        self._boards = Boards(1, **settings)
        self.rules, self.render_mode = self._boards.rules, self._boards.render_mode
        self.action_space = Discrete(self.rules.cells)
        self.observation_space = Box(0, 1, self._boards.shape, np.int8)

    @property
    def position(self) -> Position:
        """The answered shots, as `advise` and `posterior` take them."""
        return self._boards.referee(0, self._chosen).position

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        given = self._boards.given(options)
        super().reset(seed=seed)
        self._boards.follow(self.np_random)
        self._boards.deal(np.arange(1), given)
        self._chosen: list[int] = []
        return self._seen()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        self._chosen.append(self._boards.cell(action))
        rewards = self._boards.step(np.array(self._chosen[-1:]), idle=np.zeros(1, bool))
        (ended, out_of_steps), (observation, info) = self._boards.ends(), self._seen()
        return observation, float(rewards[0]), bool(ended[0]), bool(out_of_steps[0]), info

    def action_masks(self) -> Array:
        """int8 [cells]: 1 where a cell has not been chosen."""
        return np.array(self._boards.state.mask[0])

    def render(self) -> Any:
        return self._boards.render(0)

    def _seen(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return self._boards.observations[0], {"action_mask": self.action_masks()}
