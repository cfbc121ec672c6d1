"""Placers with a habit, as opponents to tune and train against."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sunkcost.errors import InputError, within
from sunkcost.game import Rules
from sunkcost.inference.possible import check_fits
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.rng import derive
from sunkcost.opponents import likings
from sunkcost.opponents.placers.base import Placer
from sunkcost.opponents.placers.uniform import Uniform


class _Choosy(Placer):
    """Draws several uniform fleets and keeps the one that it likes best, which works under any rules."""

    liking: Callable[[Rules, Array], Array]

    def __init__(self, rules: Rules, *, choices: int = likings.CHOICES) -> None:
        super().__init__(rules)
        within("choices", choices, 1, 10_000)
        self.choices, self._uniform = choices, Uniform(rules)
        self._cells = [np.array(self.tables.placements(ship)) for ship in range(len(rules.fleet))]

    def place(self, seeds: Array, games: Array) -> Array:
        best = np.zeros((len(seeds), len(self._cells)), np.int16)
        most = np.full(len(seeds), -np.inf)
        for choice in range(self.choices):
            fleets = self._uniform.place(derive(seeds, np.full(len(seeds), choice)), games)
            cells = np.hstack([listed[fleets[:, ship]] for ship, listed in enumerate(self._cells)])
            liking = self.liking(self.rules, cells)
            better = liking > most
            best[better], most[better] = fleets[better], liking[better]
        return best


class Edge(_Choosy):
    """Of several uniform fleets, the one with the most cells on the border."""

    liking = staticmethod(likings.edge)


class Centre(_Choosy):
    """Of several uniform fleets, the one farthest from the border."""

    liking = staticmethod(likings.centre)


class Clustered(_Choosy):
    """Of several uniform fleets, the one whose cells lie closest together."""

    liking = staticmethod(likings.clustered)


class Spread(Placer):
    """Uniform over the fleets whose ships never touch, not even at a corner."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        apart = replace(rules, touch="none")
        try:
            check_fits(apart)
        except InputError as error:
            raise InputError(f"the placer spread keeps ships from touching, but then {error}") from None
        self._uniform, self.uniform_under = Uniform(apart), apart

    def place(self, seeds: Array, games: Array) -> Array:
        return self._uniform.place(seeds, games)
