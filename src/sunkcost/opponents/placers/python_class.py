"""A user's class as a placer."""

import random
from typing import Any

import numpy as np

from sunkcost.errors import InputError
from sunkcost.game import Fleet, Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.base import Placer
from sunkcost.support.classes import blamed, file_of

PLACE = "place(self, rules, rng)"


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
