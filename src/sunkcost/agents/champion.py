"""The strongest agent that a gate has promoted: exact lookahead over `lattice`."""

import numpy as np

from sunkcost.agents.lattice import Lattice
from sunkcost.game.rules import Rules
from sunkcost.inference.batch import Batch
from sunkcost.kernels.jit import Array
from sunkcost.kernels.lookahead import look_ahead
from sunkcost.kernels.value import new_memo
from sunkcost.specs import within

LAYOUTS = 30_000


class Champion(Lattice):
    """The strongest: `lattice`, searching exactly once at most `layouts` layouts are left.

    It leaves the base policy's shot only for one that is exactly better, so under uniform fleets it
    cannot be weaker. `gains` holds each game's sum of those advantages, whose mean is its lead.
    """

    def __init__(self, rules: Rules, *, layouts: int = LAYOUTS, weights: str = "") -> None:
        super().__init__(rules, weights=weights)
        within("layouts", layouts, 0, 10**8)
        self.base = f"lattice:weights={weights}" if weights else "lattice"
        self.layouts, self.gains, self._memo = layouts, np.zeros(0), new_memo(32)
        if layouts:
            self.lanes = min(self.lanes, 50)

    def begin_game(self, seeds: Array) -> None:
        self.gains = np.zeros(len(seeds))

    def choose(self, batch: Batch) -> Array:
        cells, gains = look_ahead(
            self.game, batch.boards, self.table, self.mirrors(batch), self.layouts, self._memo
        )
        self.gains[batch.lanes] += gains
        return cells
