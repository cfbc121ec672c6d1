"""A duel as a PettingZoo environment, in which the players act in turn."""

from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from sunkcost.envs.setup import METADATA, Setup, new_stream
from sunkcost.envs.target import Target, observation_shape
from sunkcost.game import Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.registry import PlacerSpec


class DuelEnv(AECEnv):  # type: ignore[misc]
    """`player_0` starts. The winner gets 1 and the loser -1; a game that runs out of shots or steps is drawn.

    An observation has the solo planes, then the player's own ships, then the shots fired at them.
    """

    metadata = {**METADATA, "name": "battleship_v0", "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        rules: str | Path | Rules = "classic",
        placer: PlacerSpec = "uniform",
        max_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._setup, self.render_mode = Setup(rules, placer, max_steps, render_mode), render_mode
        self.rules, self.possible_agents = self._setup.rules, ["player_0", "player_1"]
        names, (planes, *size) = self.possible_agents, observation_shape(self.rules)
        self.action_spaces = {name: Discrete(self.rules.cells) for name in names}
        self.observation_spaces = {name: Box(0, 1, (planes + 2, *size), np.int8) for name in names}
        self.np_random = np.random.default_rng()

    def action_space(self, agent: str) -> Discrete[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        own = self._setup.given(options, 2)
        if seed is not None:
            self.np_random = np.random.default_rng(seed)
        streams = np.full(2, new_stream(self.np_random))
        fleets = self._setup.fleets(streams, np.arange(2)) if own is None else own[::-1]
        self.agents, self.agent_selection = list(self.possible_agents), self.possible_agents[0]
        decode = self._setup.placer.tables.decode
        self._targets = {name: Target(decode(fleet)) for name, fleet in zip(self.agents, fleets, strict=True)}
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self._announce()

    def step(self, action: Any) -> None:
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        target, other = self._targets[mover], self._other(mover)
        if target.aim(action, self._targets[other].referee.afloat) and not self._targets[other].spent:
            self.agent_selection = other
        if not target.referee.afloat:
            self.rewards, self.terminations = {mover: 1.0, other: -1.0}, dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif target.spent and self._targets[other].spent:
            self.terminations = dict.fromkeys(self.agents, True)
        elif target.steps >= self._setup.max_steps:
            self.truncations = dict.fromkeys(self.agents, True)
        self._announce()

    def observe(self, agent: str) -> Array:
        defence, own = self._targets[self._other(agent)].referee, np.zeros((2, self.rules.cells), np.int8)
        own[0, [cell for ship in defence.fleet.ships for cell in ship]] = 1
        own[1, [shot.cell for shot in defence.position.shots]] = 1
        return np.concatenate([self._targets[agent].observation, own.reshape(2, *self.rules.size)])

    def action_masks(self, agent: str | None = None) -> Array:
        """int8 [cells]: 1 where a player, by default the one to move, has not chosen a cell."""
        return self._targets[agent or self.agent_selection].mask.copy()

    def render(self) -> Any:
        return self._setup.render([target.referee for target in self._targets.values()])

    def close(self) -> None:
        """There is nothing to free."""

    def _other(self, agent: str) -> str:
        return self.possible_agents[agent == self.possible_agents[0]]

    def _announce(self) -> None:
        self.infos = {name: {"action_mask": self.action_masks(name)} for name in self.agents}
        if self.render_mode == "human":
            self.render()


def env(**settings: Any) -> Any:
    """A `DuelEnv` that refuses calls made out of order, as PettingZoo's own environments do."""
    return OrderEnforcingWrapper(DuelEnv(**settings))
