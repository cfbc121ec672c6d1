"""Placers with a habit, as opponents to tune and train against."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sunkcost.errors import InputError, within
from sunkcost.game import Rules
from sunkcost.inference import weighted
from sunkcost.inference.possible import check_fits
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.rng import derive
from sunkcost.opponents import likings, priors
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


class Spread(Uniform):
    """Uniform over the fleets whose ships never touch, not even at a corner."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.uniform_under = replace(rules, touch="none")
        try:
            check_fits(self.uniform_under)
        except InputError as error:
            raise InputError(f"the placer spread keeps ships from touching, but then {error}") from None


def draw(rules: Rules, weights: Array, seed: int) -> Array:
    """One fleet [ships], as likely as the product of its placements' weights.

    It is picked from a sampled population, whose size keeps the bias slight.
    """
    board, rng = weighted.empty_board(rules, rules.touch), np.random.default_rng(seed)
    for effort in (4, 64):
        fleets, shares = weighted.sample(board, weights, effort * len(rules.fleet) ** 2, seed)
        if len(fleets):
            return np.asarray(fleets[np.searchsorted(shares.cumsum(), rng.random() * shares.cumsum()[-1])])
    # A board this tight leaves a habit no room.
    return np.asarray(Uniform(rules).place(np.array([seed]), np.zeros(1, np.int64))[0])


class Human(Placer):
    """Puts a ship on each cell as often as people do: more on the rim."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._weights = priors.Human(rules).weights

    def place(self, seeds: Array, games: Array) -> Array:
        return np.array([draw(self.rules, self._weights, seed) for seed in seeds.tolist()])
