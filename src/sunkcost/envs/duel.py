"""A duel as a PettingZoo environment, in which the players act in turn."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from sunkcost.envs.boards import Boards
from sunkcost.envs.views import METADATA
from sunkcost.game import keeps_turn, volley_size
from sunkcost.kernels.core.environment import PENDING
from sunkcost.kernels.core.jit import Array

_SIDES = np.arange(2)


class DuelEnv(AECEnv):  # type: ignore[misc]
    """`player_0` starts. The winner gets 1 and the loser -1; a game that runs out of shots or steps is drawn.

    An observation has the solo planes, then the player's own ships, then the shots fired at them.
    """

    metadata = {**METADATA, "name": "battleship_v0", "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self._targets = Boards(2, **settings)
        """What each player shoots at."""
        self.possible_agents = ["player_0", "player_1"]
        self.rules, self.render_mode = self._targets.rules, self._targets.render_mode
        names, (planes, *size) = self.possible_agents, self._targets.shape
        self.action_spaces = {name: Discrete(self.rules.cells) for name in names}
        self.observation_spaces = {name: Box(0, 1, (planes + 2, *size), np.int8) for name in names}
        self.np_random = np.random.default_rng()

    def action_space(self, agent: str) -> Discrete[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        own = self._targets.given(options)
        if seed is not None:
            self.np_random = np.random.default_rng(seed)
        self._targets.streams[:], self._targets.episodes[:] = self.np_random.integers(2**53), _SIDES
        self._targets.deal(_SIDES, None if own is None else own[::-1].copy())
        self.agents, self.agent_selection = list(self.possible_agents), self.possible_agents[0]
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self._announce()

    def step(self, action: Any) -> None:
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        targets, side = self._targets, self.possible_agents.index(mover)
        other = self.possible_agents[1 - side]
        if self._aim(side, targets.cell(action)) and not targets.spent[1 - side]:
            self.agent_selection = other
        if not targets.state.afloat[side]:
            self.rewards, self.terminations = {mover: 1.0, other: -1.0}, dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif targets.spent.all():
            self.terminations = dict.fromkeys(self.agents, True)
        elif targets.steps[side] >= targets.max_steps:
            self.truncations = dict.fromkeys(self.agents, True)
        self._announce()

    def observe(self, agent: str) -> Array:
        side, t = self.possible_agents.index(agent), self._targets.state
        incoming = t.planes[1 - side, :PENDING].max(axis=0)
        incoming[list(self.rules.blocked)] = 0
        planes = np.vstack([t.planes[side], t.owner[1 - side] >= 0, incoming])
        return planes.reshape(-1, *self.rules.size)

    def action_masks(self, agent: str | None = None) -> Array:
        """int8 [cells]: 1 where a player, by default the one to move, has not chosen a cell."""
        return np.array(self._targets.state.mask[self.possible_agents.index(agent or self.agent_selection)])

    def render(self) -> Any:
        return self._targets.render(0, 1)

    def close(self) -> None:
        """There is nothing to free."""

    def _aim(self, side: int, cell: int) -> bool:
        """Whether the turn then ends."""
        targets, t = self._targets, self._targets.state
        if not t.loaded[side]:
            guns = volley_size(self.rules, t.afloat[1 - side])
            targets.state = t._replace(volley=np.zeros((2, guns), np.int64))
        hit = t.mask[side, cell] and t.owner[side, cell] >= 0
        targets.step(np.full(2, cell), idle=np.not_equal(_SIDES, side))
        return bool(targets.spent[side] or not (t.loaded[side] or keeps_turn(self.rules, bool(hit))))

    def _announce(self) -> None:
        self.infos = {name: {"action_mask": self.action_masks(name)} for name in self.agents}
        if self.render_mode == "human":
            self.render()


def env(**settings: Any) -> Any:
    """A `DuelEnv` that refuses calls made out of order, as PettingZoo's own environments do."""
    return OrderEnforcingWrapper(DuelEnv(**settings))
