"""The adapter that lets a user's one-move-at-a-time class play in a batch."""

import random
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.errors import InputError, quoted
from sunkcost.game.position import Position
from sunkcost.game.rules import Rules
from sunkcost.inference.batch import Batch
from sunkcost.kernels.jit import Array


class UserAgent(Agent):
    """Wraps a class with `shoot(position, rng)`. Each match gets a new instance."""

    lanes = 50

    def __init__(self, rules: Rules, cls: type) -> None:
        super().__init__(rules)
        if not callable(getattr(cls, "shoot", None)):
            raise InputError(f"{cls.__name__} has no method shoot(self, position, rng)")
        self.cls = cls

    def begin_match(self, lanes: int) -> None:
        self.bots: list[Any] = [self.cls() for _ in range(lanes)]

    def begin_game(self, seeds: Array) -> None:
        self.rngs = [random.Random(seed) for seed in seeds.tolist()]
        self.positions = [Position(self.rules)] * len(seeds)

    def shoot(self, batch: Batch, counts: Array) -> Array:
        volleys = np.full((len(batch), counts.max()), -1)
        for game, lane in enumerate(batch.lanes):
            known = self.positions[lane].shots
            news = (batch.shot(game, n) for n in range(len(known), batch.boards.shots[game]))
            position = self.positions[lane] = Position(
                self.rules, (*known, *news), int(batch.unordered[game])
            )
            for i in range(counts[game]):
                if i:
                    position = replace(position, pending=tuple(volleys[game, :i].tolist()))
                volleys[game, i] = self._checked(self.bots[lane].shoot(position, self.rngs[lane]), position)
        return volleys

    def _checked(self, choice: object, position: Position) -> int:
        cell = self.rules.parse_cell(choice) if isinstance(choice, str) else choice
        if not isinstance(cell, Integral) or not 0 <= int(cell) < self.rules.cells:
            raise InputError(f"{self.cls.__name__} chose {quoted(choice)}, which is not a cell of the board")
        if cell in position.pending or any(shot.cell == cell for shot in position.shots):
            raise InputError(f"{self.cls.__name__} shot {self.rules.cell_name(int(cell))} twice")
        return int(cell)
