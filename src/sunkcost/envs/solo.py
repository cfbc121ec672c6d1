"""Sinking a fleet with nobody firing back, as a Gymnasium environment."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from sunkcost.envs.boards import Boards, new_stream
from sunkcost.envs.views import METADATA, render
from sunkcost.game import Position, Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.registry import PlacerSpec


class SoloEnv(gymnasium.Env[Array, Any]):
    """An action is a cell. An episode's rewards add up to minus its shots, repeats included."""

    metadata = dict(METADATA)  # noqa: RUF012

    def __init__(
        self,
        rules: str | Path | Rules = "classic",
        placer: PlacerSpec = "uniform",
        max_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._boards, self.render_mode = Boards(1, rules, placer, max_steps, render_mode), render_mode
        self.rules = self._boards.rules
        self.action_space = Discrete(self.rules.cells)
        self.observation_space = Box(0, 1, self._boards.shape, np.int8)
        self._stream, self._episode = 0, -1
        self._source: np.random.Generator | None = None
        """The generator that the stream came from. A seed replaces it, and so may the user."""

    @property
    def position(self) -> Position:
        """The answered shots, as `advise` and `posterior` take them."""
        return self._boards.referee(0, self._chosen).position

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        given = self._boards.given(options)
        super().reset(seed=seed)
        if self.np_random is not self._source:
            self._source, self._stream, self._episode = self.np_random, new_stream(self.np_random), -1
        self._episode += 1
        numbers = np.array([self._stream]), np.array([self._episode])
        self._boards.deal(np.arange(1), self._boards.draw(*numbers) if given is None else given)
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
        return render([self._boards.referee(0)], self.render_mode)

    def _seen(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return self._boards.observations[0], {"action_mask": self.action_masks()}
