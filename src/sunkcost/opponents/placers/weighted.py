"""Fleets that are as likely as the product of their placements' weights."""

import numpy as np

from sunkcost.game import Rules
from sunkcost.inference import weighted
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents import priors
from sunkcost.opponents.placers.base import Placer
from sunkcost.opponents.placers.uniform import Uniform


def draw(rules: Rules, weights: Array, seed: int) -> Array:
    """One fleet [ships], picked by weight from a sampled population, whose size keeps the bias slight."""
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
