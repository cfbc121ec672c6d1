"""A built-in agent, asked one position at a time."""

import numpy as np

from sunkcost.advice import odds
from sunkcost.agents.base import Agent
from sunkcost.agents.registry import AGENTS, make_agent
from sunkcost.arena.seeds import game_seeds
from sunkcost.errors import unknown
from sunkcost.game.fleet import Fleet
from sunkcost.game.position import Position
from sunkcost.game.rules import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.possible import check_fits
from sunkcost.placers.registry import make_placer
from sunkcost.specs import lookup

_FIRST_GAME = np.zeros(1, np.int64)


def built_in(agent: str) -> str:
    """Refuse all but a bare name from the registry: a spec with options can name a file or a command."""
    if agent not in AGENTS:
        raise unknown("agent", agent, AGENTS)
    return agent


class Engine:
    """Its fleet and shots follow from the seed and the position, so a game resumes with no other state.

    An agent's caches are not safe to share, so each thread makes its own.
    """

    def __init__(
        self, agent: str, rules: Rules, seed: int, side: int = 0, profile: str | None = None
    ) -> None:
        check_fits(rules)
        self._agent: Agent
        self._profile = profile if agent == "adaptive" else None
        if self._profile:
            self._agent = lookup("agent", AGENTS, agent)(rules, profile=profile)
        else:
            self._agent = make_agent(built_in(agent), rules)
        self._seeds = game_seeds(seed, f"shooter {side}", _FIRST_GAME)
        self._fleet_seeds = game_seeds(seed, f"fleet {side}", _FIRST_GAME)
        self._agent.begin_match(1)
        self._agent.begin_game(self._seeds)

    def hide(self) -> Fleet:
        placer = self._agent.placer or make_placer("uniform", self._agent.rules)
        placer.begin_match(1)
        return placer.tables.decode(placer.place(self._fleet_seeds, _FIRST_GAME)[0])

    def volley(self, position: Position, shots: int) -> list[int]:
        return list(self._agent.shoot(self._batch(position), np.array([shots]))[0].tolist())

    def heatmap(self, position: Position) -> list[float]:
        """The agent's own scores, or else its odds. Its favourite unshot cell has 1, and shot cells 0."""
        heat, unshot = np.zeros(position.rules.cells), position.unshot
        if position.finished:
            return list(heat.tolist())
        try:
            scores = self._agent.scores(self._batch(position))[0, unshot]
        except NotImplementedError:
            scores = odds(position, profile=self._profile).grid.ravel()[unshot]
        scores = scores - min(scores.min(), 0)
        heat[unshot] = scores / scores.max() if scores.max() > 0 else 1
        return list(heat.tolist())

    def _batch(self, position: Position) -> Batch:
        return Batch.of([position], int(self._seeds[0]))
