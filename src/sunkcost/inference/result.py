"""The odds of a batch of positions, and how far sampled ones can be trusted."""

from dataclasses import dataclass, replace

import numpy as np

from sunkcost.game import TOUCH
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
TRAITS = ("corners", "none", "old fleet", "root of new fleet", "doubt")
"""The chances of those touch rules and of such a fleet, and the entropy of the ways to hide."""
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
    beliefs: Array
    by_way: Array
    """[games, ways]: the part of the total from each way to hide. The rest is from whole fleets."""

    @staticmethod
    def of(batch: Batch, budget: Budget, totals: Array, placements: Array, exact: bool = False) -> "Odds":
        games = len(batch)
        noise, by_way = np.zeros((games, budget.populations, batch.rules.cells)), np.zeros((games, 0))
        rest = np.full(games, exact), np.full(games, None), noise, np.zeros(games), batch.beliefs, by_way
        return Odds(batch.tables, batch.boards, totals, placements, *rest)

    @staticmethod
    def blank(batch: Batch, budget: Budget, total: float = np.nan) -> "Odds":
        """To `put` into, or with a total of 0 to `add` to."""
        chances = np.zeros(batch.tables.by_placement(len(batch)))
        found = Odds.of(batch, budget, np.full(len(batch), total), chances, exact=total == 0)
        return replace(found, by_way=np.zeros((len(batch), batch.most_ways)))

    @property
    def cells(self) -> Array:
        """[games, cells]: the chance of a ship. Where no layout was found, the density stands in."""
        g = self.tables.geometry
        chances = np.minimum(spread(g, self.placements), 1)
        if len(lost := np.flatnonzero(self.totals == 0)):
            rough = density(g, settle(g, Boards(*(array[lost] for array in self.boards))), FAVOUR)
            chances[lost] = rough / np.maximum(rough.max(axis=1, keepdims=True), 1)
        return np.asarray(chances)

    @property
    def shares(self) -> Array:
        """[games, ways]: the chance of each way to hide, as the shots so far weigh them."""
        return np.asarray(self.by_way / np.where(self.totals > 0, self.totals, 1)[:, None])

    @property
    def traits(self) -> Array:
        """[games, TRAITS]: what chances of placements do not show of a belief. Empty for uniform fleets."""
        if not len(self.beliefs) or self.beliefs[0].is_uniform:
            return np.zeros((len(self.totals), 0), np.float32)
        shares, touches = self.shares, np.zeros(self.by_way.shape)
        for belief in set(self.beliefs):
            touches[self.beliefs == belief, : len(belief.ways)] = [TOUCH.index(w.touch) for w in belief.ways]
        apart = [(shares * (touches == TOUCH.index(touch))).sum(axis=1) for touch in TRAITS[:2]]
        new = shares.sum(axis=1)
        doubt = -(shares * np.log(np.maximum(shares, 1e-12))).sum(axis=1)
        return np.column_stack([*apart, 1 - new, np.sqrt(new), doubt]).astype(np.float32)

    def error(self, game: int = 0) -> float:
        """The largest standard error of any cell's chance, from a budget of several populations."""
        if self.exact[game]:
            return 0.0
        total = self.totals[game]
        return float(max(standard_error(total, self.cells[game], self.noise[game]), self.doubt[game] / total))

    def is_sure(self, game: int = 0) -> bool:
        """Whether it is exact, or sampled with an error that can be trusted and is small enough."""
        total = self.totals[game]
        if self.exact[game] or not total > 0:
            return bool(self.exact[game])
        even = _excess(self.cells[game], self.noise[game]).std() < _UNEVEN * total
        return bool(even and self.error(game) <= GOAL)

    def put(self, games: Array | list[int], other: "Odds") -> None:
        for name in ("totals", "placements", "exact", "layouts", "noise", "doubt"):
            getattr(self, name)[games] = getattr(other, name)

    def add(self, game: int, scale: float, other: "Odds", row: int = 0) -> None:
        """So many times the layouts of an `other` position. Until `normalised`, placements hold weights."""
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


def _excess(cells: Array, noise: Array) -> Array:
    """[populations]: how far each one's total is off their mean. Every layout covers as many cells."""
    return np.asarray(noise.sum(axis=1) / cells.sum())
