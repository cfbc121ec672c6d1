"""Sinking a fleet with nobody firing back, as a Gymnasium environment."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from sunkcost.envs.setup import METADATA, Setup, new_stream
from sunkcost.envs.target import Target, observation_shape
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
        self._setup, self.render_mode = Setup(rules, placer, max_steps, render_mode), render_mode
        self.rules = self._setup.rules
        self.action_space = Discrete(self.rules.cells)
        self.observation_space = Box(0, 1, observation_shape(self.rules), np.int8)
        self._stream, self._episode = 0, -1
        self._source: np.random.Generator | None = None
        """The generator that the stream came from. A seed replaces it, and so may the user."""

    @property
    def position(self) -> Position:
        """The answered shots, as `advise` and `posterior` take them."""
        return self._target.referee.position

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        given = self._setup.given(options, 1)
        super().reset(seed=seed)
        if self.np_random is not self._source:
            self._source, self._stream, self._episode = self.np_random, new_stream(self.np_random), -1
        self._episode += 1
        numbers = np.array([self._stream]), np.array([self._episode])
        fleet = (self._setup.fleets(*numbers) if given is None else given)[0]
        self._target = Target(self._setup.placer.tables.decode(fleet))
        return self._seen()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        target, before = self._target, self._target.shots
        target.aim(action)
        ended, (observation, info) = target.spent or not target.referee.afloat, self._seen()
        out_of_steps = not ended and target.steps >= self._setup.max_steps
        return observation, float(before - target.shots), ended, out_of_steps, info

    def action_masks(self) -> Array:
        """int8 [cells]: 1 where a cell has not been chosen."""
        return self._target.mask.copy()

    def render(self) -> Any:
        return self._setup.render([self._target.referee])

    def _seen(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return self._target.observation, {"action_mask": self.action_masks()}
