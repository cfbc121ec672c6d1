"""What every placer is, and a user's class as one."""

import random
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost.errors import InputError
from sunkcost.game import Fleet, Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.support.classes import blamed, file_of

PLACE = "place(self, rules, rng)"


class Placer:
    """Hides a fleet for each of several matches in progress, called lanes.

    The keyword-only arguments of a subclass's `__init__` are the options of its spec.
    """

    learns = False
    """Whether it keeps something for each lane, so that `place` must be given them all."""
    files: tuple[Path, ...] = ()
    """The user's files that it was made from."""
    uniform_under: Rules | None = None
    """The rules whose every fleet it draws equally often, if there are such. Luck can then be measured."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.tables = rules, tables(rules)

    def begin_match(self, lanes: int) -> None:
        """Forget all that was learned."""

    def place(self, seeds: Array, games: Array) -> Array:
        """Fleets [lanes, ships] of int16 placements, given each game's seed and its number in the run."""
        raise NotImplementedError

    def end_game(self, incoming: Batch) -> None:
        """Learn from the shots that were fired at these fleets."""


class UserPlacer(Placer):
    """Wraps a class with a bot's `place(rules, rng)`. Each match gets a new instance."""

    learns = True

    def __init__(self, rules: Rules, cls: type) -> None:
        super().__init__(rules)
        if not callable(place := getattr(cls, "place", None)):
            raise InputError(f"{cls.__name__} has no method {PLACE}")
        self.cls, self.who, self.code, self.files = cls, f"the placer {cls.__name__}", place, file_of(cls)
        self.begin_match(1)

    def begin_match(self, lanes: int) -> None:
        with blamed(self.who, self.code):
            self._hiders: list[Any] = [self.cls() for _ in range(lanes)]

    def place(self, seeds: Array, games: Array) -> Array:
        with blamed(self.who, self.code):
            asked = zip(self._hiders, seeds.tolist(), strict=False)
            texts = [str(hider.place(self.rules, random.Random(seed))) for hider, seed in asked]
        try:
            fleets = [Fleet.parse(text, self.rules, labelled=False) for text in texts]
            return np.array([self.tables.encode(fleet) for fleet in fleets], np.int16)
        except InputError as error:
            raise InputError(f"{self.who} placed an illegal fleet: {error}") from None
