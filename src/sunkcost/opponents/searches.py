"""Where an opponent's next search will come late, judged by their past ones.

A placement's *lateness* in a game is the share of its ship's placements that the search reached sooner, less
a half. A search always stops early, when either fleet is sunk. The placements that it had not reached then
tie, at the middle of the ranks that are left, so a short game says little and nothing false.

Several forecasts of lateness are weighed by least squares, on how they foretold each game. So a shooter who
never changes is judged on many games, one who adapts on the last few, and one who is random not at all.
"""

from dataclasses import dataclass, replace

import numpy as np

from sunkcost.game import Rules
from sunkcost.inference import weighted
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array

_FADES = 1 - 1 / np.array([3, 30])
"""A short memory and a long one, in games. The least squares mix them into any between."""
_START = np.array([1, 1, 1, 1, 0]) / 8
"""The forecasts' weights before any game: half of what was seen comes again."""
_RIDGE = 1 / 48
"""That start counts for one game: the mean square of a first forecast, which is half of a uniform rank."""


@dataclass(frozen=True, eq=False)
class Searches:
    rules: Rules
    mix: Array
    """[ships, slots]: how much each placement counts in a rank."""
    late: float
    """A ship found before this share of the placements gives its cells away. A later one hides them again."""
    exposure: Array
    """[cells]: what a shooter who learns from hits has been taught to expect there."""
    sums: Array
    """[fades, 2, ships, slots]: the faded lateness, as it was and averaged over the board's mirror images."""
    games: Array  # [fades]
    squares: Array  # [forecasts, forecasts]
    products: Array  # [forecasts]

    @staticmethod
    def none(rules: Rules, mix: Array, late: float) -> "Searches":
        blank = np.zeros(rules.cells), np.zeros((len(_FADES), 2, *mix.shape)), np.zeros(len(_FADES))
        return Searches(rules, mix, late, *blank, _RIDGE * np.eye(len(_START)), _RIDGE * _START)

    def worth(self, foresight: float) -> Array:
        """[ships, slots]: the lateness to expect next, with exposure counted `foresight` times."""
        weights = np.linalg.solve(self.squares, self.products)
        weights[-1] = foresight * min(weights[-1], 0)
        return np.asarray(np.einsum("f,fsp->sp", weights, self._forecasts()))

    def after(self, cells: Array, hits: Array) -> "Searches":
        """With one more game: the cells that they shot, in order, and which of them hit."""
        search = searching_shots(self.rules, cells, hits)
        when = np.full(self.rules.cells, len(search))
        when[search] = np.arange(len(search))
        mirrors = tables(self.rules).mirrors
        reached = np.array([weighted.gather(self.rules, when[m], len(search)).min(axis=2) for m in mirrors])
        ships = zip(reached[0], self.mix / self.mix.sum(axis=1, keepdims=True), strict=True)
        shares = np.array([np.bincount(times, mix, len(search) + 1) for times, mix in ships])
        ranks = shares.cumsum(axis=1) - shares / 2
        images = ranks[np.arange(len(ranks))[:, None], reached] - 0.5

        # A hit that follows another is as late as the search shot before it. At the median it costs 1.
        found = ranks.mean(axis=0)[(when[cells] < len(search)).cumsum()[hits] - 1]
        exposure = self.exposure.copy()
        exposure[cells[hits]] += (self.late - found) / (self.late - 0.5)

        real = self.mix > 0
        forecasts = self._forecasts()[:, real]
        return replace(
            self,
            exposure=np.maximum(exposure, 0),
            sums=_FADES[:, None, None, None] * self.sums + np.array([images[0], images.mean(axis=0)]),
            games=_FADES * self.games + 1,
            squares=self.squares + np.einsum("fp,gp->fg", forecasts, forecasts) / real.sum(),
            products=self.products + np.einsum("fp,p->f", forecasts, images[0][real]) / real.sum(),
        )

    def _forecasts(self) -> Array:
        """[forecasts, ships, slots]. The last is the exposure, in hundredths: a learner goes there."""
        means = self.sums / (self.games + 1)[:, None, None, None]
        exposure = weighted.gather(self.rules, self.exposure - self.exposure.mean(), 0).sum(axis=2)
        return np.concatenate([*means, exposure[None] / 100])


def searching_shots(rules: Rules, cells: Array, hits: Array) -> Array:
    """The shots, in order, less those beside an earlier hit: they follow the fleet, not a habit."""
    rows, columns = np.divmod(cells, rules.size[1])
    beside = np.abs(rows[:, None] - rows) + np.abs(columns[:, None] - columns) == 1
    return np.asarray(cells[~np.tril(beside & hits).any(axis=1)])
