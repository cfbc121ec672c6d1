"""The computer's side of a game: an agent, asked one position at a time."""

import re

import numpy as np

from sunkcost.agents.registry import (
    AGENTS,
    AgentSpec,
    built_in_name,
    make_agent,
    own_option,
    runs_outside_code,
)
from sunkcost.agents.seat import Seat
from sunkcost.arena.seeds import game_seed
from sunkcost.errors import InputError, unknown
from sunkcost.game import Fleet, Game, Position, Rules
from sunkcost.inference.possible import check_fits
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.learning import believed
from sunkcost.opponents.placers.adaptive import Adaptive
from sunkcost.opponents.prior import Prior
from sunkcost.opponents.profile_files import path_of

Level = AgentSpec | float
"""An agent's spec or class, or a strength from 0 to 100."""


def spec_of(level: Level) -> AgentSpec:
    is_strength = not isinstance(level, type) and re.fullmatch(r"-?[0-9.]{1,20}", str(level))
    return f"dial:strength={level}" if is_strength else level  # type: ignore[return-value]


def built_in(agent: str) -> str:
    """Refuse all but a strength or a bare name: a spec with options can name a file or a command."""
    if agent not in AGENTS and spec_of(agent) == agent:
        raise unknown("agent", agent, AGENTS)
    return str(spec_of(agent))


def harmless(level: str) -> str:
    """Refuse all but a strength, or a built-in agent with any options: a file must not start a program."""
    spec = str(spec_of(level))
    if runs_outside_code(spec) or not built_in_name(spec):
        raise InputError(
            f"{unknown('agent', level, AGENTS)}. A bot plays only if Python names it as the level"
        )
    return spec


class HiddenFrom(Prior):
    """How `adaptive` hid its fleet in one game from the person with this profile."""

    name = spec = "hidden"

    def __init__(self, rules: Rules, profile: str, game: str) -> None:
        self._placer = Adaptive(rules).facing(profile, before=game)
        self._placer.begin_match(1)
        super().__init__(rules)

    def _tables(self) -> list[Array]:
        return [self._placer.weights(0)]


class Computer:
    """A built-in agent's fleet and shots follow from the seed and the position, so it keeps no state.

    An agent's caches are not safe to share, so each thread makes its own.
    """

    def __init__(
        self, agent: AgentSpec, rules: Rules, seed: int, side: int | None = None, profile: str | None = None
    ) -> None:
        """With a `side` it plays another agent. Otherwise it takes its opponent for a stranger."""
        check_fits(rules)
        made = make_agent(agent, rules)
        if profile and path_of(profile).exists():  # One that was deleted has no habits left to play by.
            made.expect(profile)
        has_belief = built_in_name(agent) == "adaptive" or own_option(agent, "prior")
        is_told = side is None and made.follows_belief and not has_belief
        self._seat = Seat(made, believed(rules, "stranger") if is_told else None)
        self._seat.begin_game(game_seed(seed, f"shooter {side or 0}"))
        self._fleet_seed = game_seed(seed, f"fleet {side or 0}")
        self.is_bot = made.is_bot
        """A bot may remember what it is told, so it must be kept for the game."""

    def hide(self) -> Fleet:
        return self._seat.hide(self._fleet_seed)

    def volley(self, position: Position, shots: int) -> list[int]:
        return self._seat.shoot(position, shots)

    def tell(self, game: Game, side: int, resigned: bool) -> None:
        """Of its opponent's resigning or else the last volley, in a game where it plays that side."""
        if not resigned and game.volleys[-1].side == side:
            self._seat.answered(game.position(side))
        elif not resigned:
            self._seat.incoming(game.volleys[-1].cells)
        if resigned or game.over:
            self._seat.end_game(resigned or game.winner == side, game.fleets[1 - side], None)

    def heatmap(self, position: Position) -> list[float]:
        """The agent's own scores. Its favourite unshot cell has 1, and shot cells 0."""
        if self.is_bot:
            raise InputError("a bot does not show what it thinks")
        heat, unshot = np.zeros(position.rules.cells), position.unshot
        if not position.finished:
            scores = self._seat.agent.scores(self._seat.batch(position))[0, unshot]
            scores = scores - min(scores.min(), 0)
            heat[unshot] = scores / scores.max() if scores.max() > 0 else 1
        return list(heat.tolist())
