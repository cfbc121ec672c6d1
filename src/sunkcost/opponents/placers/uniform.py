from functools import lru_cache

import numpy as np

from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.sweep import Sweep
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.sample.fleets import uniform_fleets
from sunkcost.opponents.placers.base import Placer

_QUICK_TRIES, _TRIES = 2000, 10**8
_PROBES = 16


class Uniform(Placer):
    """Every legal layout is equally likely."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.uniform_under: Rules = rules

    def place(self, seeds: Array, games: Array) -> Array:
        if sweep := _sweep_if_crowded(self.uniform_under):
            return sweep.draw(seeds)
        fleets, found = uniform_fleets(tables(self.uniform_under).geometry, seeds, _TRIES)
        if not found:
            raise InputError(
                f"the fleet fits too tightly to be drawn uniformly ({self.uniform_under}): use a larger board"
                " or fewer ships. `bench`, `replay` and `tournament` can also read their fleets from a file"
            )
        return fleets


@lru_cache(maxsize=2)
def _sweep_if_crowded(rules: Rules) -> Sweep | None:
    """The empty board's sweep, where rejection is slow. The probe has fixed seeds: the rules decide."""
    empty = Batch.empty(rules, np.zeros(1))
    if uniform_fleets(empty.geometry, np.arange(_PROBES), _QUICK_TRIES)[1]:
        return None
    sweep = Sweep(empty)
    return sweep if sweep.possible else None
