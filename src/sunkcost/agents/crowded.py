"""The best policy found for fleets that may not touch. `kernels.policy.margins` explains it."""

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.errors import InputError, within
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import ADVICE_BYTES, BULK_BYTES, Effort, crowded_budget
from sunkcost.inference.odds import odds
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.policy.margins import margin_scores

FINISH, MARGIN, SINGLES = 8.0, 0.6, 0.2


def margin_for(rules: Rules, margin: float = MARGIN, singles: float = SINGLES) -> float:
    return margin + singles * sum(ship.length == 1 for ship in rules.fleet)


class Crowded(Agent):
    """For ships that may not touch: finishes a ship first, and spares the cells that a sinking will clear.

    Each one-cell ship of the fleet adds `singles` to `margin`: they force a search of most open water,
    so a miss there wastes less. The defaults are the best of a grid of three values each, on the presets.
    In bulk play a move is exact if its sweep fits in `kilobytes`.
    """

    follows_belief = True
    lanes = 200

    def __init__(
        self,
        rules: Rules,
        *,
        finish: float = FINISH,
        margin: float = MARGIN,
        singles: float = SINGLES,
        kilobytes: int = BULK_BYTES >> 10,
    ) -> None:
        super().__init__(rules)
        if rules.touch != "none":
            raise InputError("the agent crowded plays only where ships may not touch", tip=" (--touch none)")
        within("finish", finish, 1, 1000)
        within("margin", margin, 0, 10)
        within("singles", singles, 0, 1)
        within("kilobytes", kilobytes, 0, ADVICE_BYTES >> 10)
        self.worths = np.tile([1.0, finish], (len(rules.fleet), 1))
        self.budget = crowded_budget(rules, kilobytes << 10)
        self.margin = margin_for(rules, margin, singles)

    def scores(self, batch: Batch) -> Array:
        # Sampled odds depend on each game's seed, so equal positions cannot share them.
        distinct, same = batch.distinct() if self.budget.estimate else (batch, np.arange(len(batch)))
        found = odds(distinct, self.budget if batch.effort is Effort.BULK and batch.is_uniform else None)
        return np.asarray(self.rank(distinct, found.placements)[same])

    def rank(self, batch: Batch, chances: Array) -> Array:
        return margin_scores(batch.geometry, batch.boards, chances, self.worths, self.margin)
