"""Volleys chosen as a whole, by what hits are worth. `kernels.policy.volley` explains it."""

from typing import NamedTuple

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.errors import unknown, within
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import VOLLEY_SAMPLES, for_shots, for_volleys
from sunkcost.inference.odds import odds, per_ship_density
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.policy.volley import joint_volleys

_USUAL, _WIDEST = 3, 5
"""Shots in a volley."""


class Premiums(NamedTuple):
    """Every hit is worth 1, and some are worth more. Tuning these on duels gained nothing to speak of."""

    finding: float = 1.8  # A ship's first hit.
    aiming: float = 0.5  # Its second.
    sinking: float = 1.5  # Its last.
    widening: float = 0.35  # Added to finding and sinking for each shot in the volley above the usual.
    urgency: float = 1.0  # Gains on a ship that is already hit count this many times.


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
        g, premiums, seeds = batch.geometry, self.policy, batch.move_seeds()
        lengths, hits = g.length[:, None], np.arange(g.length.max() + 1)
        wide = premiums.widening * (np.minimum(counts, _WIDEST) - _USUAL)[:, None, None]
        worth = hits + (premiums.finding + wide) * (hits >= 1) + premiums.aiming * (hits >= 2) * (lengths > 2)
        worth += (premiums.sinking + wide) * (hits >= lengths)
        return joint_volleys(g, batch.boards.marks, chances, worth, premiums.urgency, counts, seeds)
