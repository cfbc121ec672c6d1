"""The search for one layout of a position, or for a proof that there is none. Cheap ways come first."""

from typing import NamedTuple

import numpy as np

from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.cancelling import checkpoint
from sunkcost.inference.effort import ADVICE_BYTES
from sunkcost.inference.proposals import Guess
from sunkcost.inference.sweep import swept
from sunkcost.inference.tempering import Ladders
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.count.walk import NO_TWINS, list_layouts

_QUICK, _THOROUGH, _PATIENT = 10**6, 5 * 10**8, 5 * 10**9
"""Budgets in units of about a nanosecond."""
_FLEETS, _LADDERS = 4000, 4


class Witness(NamedTuple):
    exists: bool | None  # None if that was not settled.
    layout: Array | None = None  # [ships]. The sweep gives none.


def search(batch: Batch, patient: bool = False) -> Witness:
    """For the one position in `batch`. Its seed plays no part, so a position is accepted by all or none."""
    g, marks, allowed = batch.geometry, batch.boards.marks[0], batch.boards.allowed[0]

    def walk(allowed: Array, budget: int) -> Witness | None:
        checkpoint()
        layouts, complete = list_layouts(g, marks, allowed, 1, budget, NO_TWINS)
        return Witness(True, layouts[0]) if len(layouts) else Witness(False) if complete else None

    def temper(guess: Guess, budget: int) -> Witness | None:
        layout = Ladders(guess, np.arange(_LADDERS), budget).find()
        return None if layout is None else Witness(True, layout)

    def sweep() -> Witness | None:
        ways = swept(batch, np.empty((0, 0, 0)), ADVICE_BYTES // 2)[0][0]
        return None if np.isnan(ways) else Witness(bool(ways))

    if not allowed.any(axis=1).all():
        return Witness(False)
    if found := walk(allowed, _QUICK):
        return found
    if len(fleets := weighted.sample(batch, np.empty((0, 0)), _FLEETS, 0).fleets):
        return Witness(True, fleets[0])
    guess = Guess(batch)
    if guess.impossible:
        return Witness(False)
    found = temper(guess, _THOROUGH // 2) or sweep() or walk(guess.allowed, _THOROUGH)
    return found or (temper(guess, _PATIENT) if patient else None) or Witness(None)
