"""Volleys chosen as a whole. The policies share their odds, and differ only in what they value."""

import numpy as np

from sunkcost.agents import volleys
from sunkcost.agents.base import Agent
from sunkcost.agents.volleys import Premiums
from sunkcost.errors import unknown, within
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import VOLLEY_SAMPLES, for_shots, for_volleys
from sunkcost.inference.odds import odds, per_ship_density
from sunkcost.kernels.core.jit import Array

POLICIES = {
    "balanced": Premiums(),
    "finish": Premiums(urgency=1e3),
    "find": Premiums(urgency=1e-3),
    "top": Premiums(finding=0, aiming=0, sinking=0, widening=0),
}
DEFAULT_POLICY = "balanced"
"""The winner of the duels in `sunkcost reproduce patterns`."""


class Salvo(Agent):
    """Chooses a volley's cells together, weighing ships found against ships sunk."""

    follows_belief = True
    lanes = 250

    def __init__(self, rules: Rules, *, policy: str = DEFAULT_POLICY, samples: int = VOLLEY_SAMPLES) -> None:
        super().__init__(rules)
        if policy not in POLICIES:
            raise unknown("policy", policy, POLICIES)
        within("samples", samples, 1, 100_000)
        self.policy, self.budget = POLICIES[policy], for_volleys(samples)

    def scores(self, batch: Batch) -> Array:
        """Stands in on a board so crowded that no sampled fleet survives."""
        return per_ship_density(batch)

    def shoot(self, batch: Batch, counts: Array) -> Array:
        found = odds(batch, effort=for_shots(batch.effort, self.rules, self.budget))
        chosen = self.aim(batch, found.placements, counts)
        if len(failed := np.flatnonzero(found.totals == 0)):
            chosen[failed, : counts[failed].max()] = super().shoot(batch.take(failed), counts[failed])
        return chosen

    def aim(self, batch: Batch, chances: Array, counts: Array) -> Array:
        return volleys.choose(batch, chances, counts, self.policy)
