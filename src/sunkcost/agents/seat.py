"""An agent at a single board: positions, cells and fleets, in place of batches and lanes."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.opening import vary_opening
from sunkcost.game import Fleet, Position
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief
from sunkcost.inference.cases import decided
from sunkcost.inference.tables import tables
from sunkcost.opponents.placers.base import Placer
from sunkcost.opponents.placers.registry import make_placer

_LANE = np.zeros(1, np.int64)


class Seat:
    """One match. The agent gets the calls that a contest would make, and so plays alike.

    A lone question needs only `begin_game` and `shoot`. A bot's fault raises InputError.
    """

    def __init__(self, agent: Agent, belief: Belief | None = None) -> None:
        """A `belief` takes the place of any that the agent has of its own."""
        self.agent, self._belief, self._game = agent, belief, -1
        agent.begin_match(1)

    def begin_game(self, seed: int) -> None:
        """`seed` is used as it is, from 0 up to 2**63, where `Batch.of` would take it modulo 2**53."""
        self.seed, self._game = seed, self._game + 1
        self._last: tuple[Position, Batch] | None = None
        self.agent.begin_game(np.array([seed]))

    def hide(self, seed: int) -> Fleet:
        """Its fleet for this game: a uniform one, unless it has a way of its own."""
        return self._placer.tables.decode(self._placer.place(np.array([seed]), np.array([self._game]))[0])

    def shoot(self, position: Position | Batch, count: int) -> list[int]:
        batch = position if isinstance(position, Batch) else self.batch(position)
        volleys = self.agent.shoot(decided(batch), np.array([count]))
        return list((vary_opening(batch, volleys, 5) if self._belief else volleys)[0].tolist())

    def answered(self, position: Position) -> None:
        """Its volley was answered, which led to `position`."""
        self.agent.answered(self.batch(position), _LANE)

    def incoming(self, volley: Sequence[int]) -> None:
        self.agent.incoming(_LANE, np.array([volley]))

    def end_game(self, won: bool, revealed: Fleet | None, incoming: Position | None) -> None:
        """`revealed` is the opponent's fleet if shown, and `incoming` the shots at the one from `hide`."""
        fleet = tables(revealed.rules).encode(revealed) if revealed else [-1] * len(self.agent.rules.fleet)
        self.agent.end_game(np.array([won]), np.array([fleet], np.int16))
        if incoming:
            self._placer.end_game(Batch.of([incoming]))

    def batch(self, position: Position) -> Batch:
        """The position as the agent is given it."""
        if not self._last or self._last[0] is not position:
            batch = Batch.of([position])
            self._last = position, batch.believing(self._belief) if self._belief else batch
            self._last[1].seeds[0] = self.seed
        return self._last[1]

    @cached_property
    def _placer(self) -> Placer:
        placer = self.agent.placer or make_placer("uniform", self.agent.rules)
        placer.begin_match(1)
        return placer
