"""The odds of a batch of positions, and how far sampled ones can be trusted."""

from dataclasses import dataclass, replace

import numpy as np

from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import GOAL, Budget
from sunkcost.inference.tables import Tables
from sunkcost.kernels.core.boards import Boards
from sunkcost.kernels.core.geometry import spread
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.wrecks import settle
from sunkcost.kernels.sample.density import density

FAVOUR = 50.0
"""How many times more a placement counts in the density for each open hit that it covers."""
_UNEVEN = 0.25
"""The most that the populations' totals may vary, as a share of their mean. Past it a few of them carry
the weight, and their spread shrinks as the answer gets worse."""


@dataclass(frozen=True, eq=False)
class Odds:
    tables: Tables
    boards: Boards
    totals: Array
    """[games]: the weight of the layouts that agree. It is 0 if none was found, as are the chances then.
    A single method gives NaN for a position that it did not reach."""
    placements: Array
    """[games, ships, slots]: each one's chance of being used. Ships that are alike may share one row."""
    exact: Array  # [games]
    layouts: Array
    """[games]: the total as a Python integer, with all ships told apart; None unless uniform, exact and
    from a budget that allows no estimate."""
    noise: Array
    """[games, populations, cells]: how far each sampled population's weight over a cell is off their mean."""
    doubt: Array
    """[games]: a weight of layouts that all of the populations could have missed."""

    @staticmethod
    def of(batch: Batch, budget: Budget, totals: Array, placements: Array, exact: bool = False) -> "Odds":
        games = len(batch)
        noise = np.zeros((games, budget.populations, batch.rules.cells))
        rest = np.full(games, exact), np.full(games, None), noise, np.zeros(games)
        return Odds(batch.tables, batch.boards, totals, placements, *rest)

    @staticmethod
    def blank(batch: Batch, budget: Budget, total: float = np.nan) -> "Odds":
        """To `put` into, or with a total of 0 to `add` to."""
        chances = np.zeros(batch.tables.by_placement(len(batch)))
        return Odds.of(batch, budget, np.full(len(batch), total), chances, exact=total == 0)

    @property
    def cells(self) -> Array:
        """[games, cells]: the chance of a ship. Where no layout was found, the density stands in."""
        g = self.tables.geometry
        chances = np.minimum(spread(g, self.placements), 1)
        if len(lost := np.flatnonzero(self.totals == 0)):
            rough = density(g, settle(g, Boards(*(array[lost] for array in self.boards))), FAVOUR)
            chances[lost] = rough / np.maximum(rough.max(axis=1, keepdims=True), 1)
        return np.asarray(chances)

    def error(self, game: int = 0) -> float:
        """The largest standard error of any cell's chance, from a budget of several populations."""
        if self.exact[game]:
            return 0.0
        total = self.totals[game]
        return float(max(standard_error(total, self.cells[game], self.noise[game]), self.doubt[game] / total))

    def put(self, games: Array | list[int], other: "Odds") -> None:
        for name in ("totals", "placements", "exact", "layouts", "noise", "doubt"):
            getattr(self, name)[games] = getattr(other, name)

    def add(self, games: Array, scales: Array, other: "Odds") -> None:
        """Add each of the `other` positions' layouts, so many times, to one of these games.

        Until `normalised`, the placements hold weights in place of chances.
        """
        for row, (game, scale) in enumerate(zip(games, scales, strict=True)):
            self.totals[game] += scale * other.totals[row]
            self.placements[game] += scale * other.totals[row] * other.placements[row]
            self.exact[game] &= other.exact[row]
            self.noise[game] += scale * other.noise[row]
            self.doubt[game] += scale * other.doubt[row]

    def normalised(self) -> "Odds":
        totals = np.where(self.totals > 0, self.totals, 1)
        return replace(self, placements=self.placements / totals[:, None, None])


def standard_error(total: float, cells: Array, noise: Array) -> float:
    """The largest of any of the chances `cells`, in one position."""
    residuals = (noise - np.outer(_excess(cells, noise), cells)) / total
    return float(residuals.std(axis=0, ddof=1).max() / np.sqrt(len(noise)))


def is_settled(total: float, cells: Array, noise: Array) -> bool:
    """Whether the error can be trusted, and is small enough."""
    return bool(_excess(cells, noise).std() < _UNEVEN * total and standard_error(total, cells, noise) <= GOAL)


def _excess(cells: Array, noise: Array) -> Array:
    """[populations]: how far each one's total is off their mean. Every layout covers as many cells."""
    return np.asarray(noise.sum(axis=1) / cells.sum())
