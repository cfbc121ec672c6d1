"""Even mixes of placers."""

from collections.abc import Sequence

import numpy as np

from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.rng import derive
from sunkcost.opponents.placers.base import Placer
from sunkcost.opponents.placers.habits import Centre, Clustered, Edge, Human, Spread
from sunkcost.opponents.placers.uniform import Uniform

POOL = {each.__name__.lower(): each for each in (Uniform, Edge, Centre, Spread, Clustered, Human)}


class Mixed(Placer):
    """Each game's seed picks one of several placers, all equally likely."""

    def __init__(self, rules: Rules, parts: Sequence[Placer], names: Sequence[str]) -> None:
        super().__init__(rules)
        self.parts, self.names = parts, names
        self.learns = any(part.learns for part in parts)
        self.files = tuple(file for part in parts for file in part.files)

    def chosen(self, seeds: Array) -> Array:
        """[games]: which part hides each fleet."""
        return derive(seeds, np.zeros(len(seeds), np.int64)) % len(self.parts)

    def begin_match(self, lanes: int) -> None:
        for part in self.parts:
            part.begin_match(lanes)

    def place(self, seeds: Array, games: Array) -> Array:
        chosen, seeds = self.chosen(seeds), derive(seeds, np.ones(len(seeds), np.int64))
        fleets = np.empty((len(seeds), len(self.rules.fleet)), np.int16)
        for i, part in enumerate(self.parts):
            if part.learns:
                fleets[chosen == i] = part.place(seeds, games)[chosen == i]
            elif len(own := np.flatnonzero(chosen == i)):
                fleets[own] = part.place(seeds[own], games[own])
        return fleets

    def end_game(self, incoming: Batch) -> None:
        for part in self.parts:
            part.end_game(incoming)


class Pool(Mixed):
    """An even mix of uniform, edge, centre, spread, clustered and human: an opponent who is not known."""

    def __init__(self, rules: Rules) -> None:
        try:
            super().__init__(rules, [make(rules) for make in POOL.values()], list(POOL))
        except InputError as error:
            rest = "+".join(name for name in POOL if name != "spread")
            raise InputError(f"{error}. The pool without it is {rest}") from None
