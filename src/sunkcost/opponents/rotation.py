"""An opponent who uses every cell in turn, and so hides where their latest fleets were not.

Each rival forecast multiplies a placement's chance by exp(-strength * use), where use counts the ships
that lay on its cells, fading with age. The rivals are a geometric grid, among which Bayes' rule picks: a
grid of n costs at most log(n) nats, once, against knowing the best of them.
"""

import numpy as np

from sunkcost.game import Rules
from sunkcost.inference import weighted
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.trust import Trust

_FADES = 1 - 1 / np.array([1, 4, 16, np.inf])
"""Memories of one game, of 4, of 16, and of all."""
_STRENGTHS = np.array([0.25, 0.5, 1, 2, 4])
_ODDS = 0.01


class Rotation:
    def __init__(self, rules: Rules) -> None:
        self._rules, self._use = rules, np.zeros((len(_FADES), rules.cells + 1))
        rivals = len(_FADES) * len(_STRENGTHS)
        self._trust, self._rivals = Trust([1 - _ODDS, *[_ODDS / rivals] * rivals]), np.empty(0)

    @property
    def trust(self) -> float:
        return float(1 - self._trust.now[0])

    def forecast(self, usual: Array) -> Array:
        """[ships, slots]: each ship's chance of each placement, given what it would be with no rotation."""
        use = np.where(usual > 0, self._use[:, weighted.coverage(self._rules)].sum(axis=3), np.inf)
        use -= use.min(axis=2, keepdims=True)
        shunning = usual * np.exp(-_STRENGTHS[:, None, None, None] * use)
        self._rivals = np.concatenate([usual[None], *(shunning / shunning.sum(axis=3, keepdims=True))])
        # The sharp rivals would bend every opponent's odds a little, so they wait until they are likely.
        return np.einsum("r,rsp->sp", self._trust.now, self._rivals) if self.trust > 0.5 else usual

    def learn(self, chances: Array, support: Array) -> None:
        """As `Habits.learn`."""
        if len(self._rivals):
            self._trust.update(np.einsum("rsp,sp->rs", self._rivals, support).prod(axis=1))
        cells = weighted.coverage(self._rules)
        used = np.bincount(cells.ravel(), chances.repeat(cells.shape[2]), self._rules.cells + 1)
        self._use[:, :-1] = _FADES[:, None] * self._use[:, :-1] + used[:-1]
