"""The odds of one position, as a person is shown them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sunkcost.errors import InputError
from sunkcost.game import Position
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import POOR, Effort, exact_only
from sunkcost.inference.long_count import out_of_reach
from sunkcost.inference.odds import UNSEEN, odds
from sunkcost.inference.reading import Share, reading
from sunkcost.inference.sunk import afloat_chances
from sunkcost.kernels.core.jit import Array
from sunkcost.notation.html import board_html


@dataclass(frozen=True, eq=False)
class Posterior:
    """What a position says about the fleet, under a belief about how it was hidden."""

    position: Position
    grid: Array
    """[letters, numbers]: each cell's chance of holding a ship."""
    layouts: int | None
    """How many layouts agree with the position; None if they are too many to count."""
    error: float = 0.0
    """The largest standard error of any cell's chance; 0 if exact."""
    exact: bool = True
    """Whether the chances were counted, and not sampled."""
    afloat: tuple[float, ...] | None = None
    """With a grid, each ship's chance of being afloat, in the order of the fleet."""
    prior: str = "uniform"
    belief: Sequence[Share] = ()
    """The ways to hide, likeliest first, as the shots so far weigh them."""
    habit: str | None = None
    """A sentence on what the shots have shown of the hiding, if anything."""

    @staticmethod
    def of(position: Position, batch: Batch) -> "Posterior":
        """Of a possible position, which is the one in `batch`."""
        found, must_count = odds(batch), batch.effort is Effort.EXACT
        if must_count and not found.exact[0]:
            raise out_of_reach(batch)
        if not found.totals[0]:
            raise InputError("no fleet was found that both the position and the prior allow", "unexplained")
        counted = (
            found
            if batch.is_uniform
            else odds(batch.uniform, None if must_count else exact_only(batch.tables))
        )
        layouts, chances = counted.layouts[0], found.cells[0]
        if must_count and layouts is None:
            raise out_of_reach(batch.uniform)
        if layouts and batch.is_uniform:
            chances = np.rint(chances * found.totals[0]) / found.totals[0]  # Equal counts give equal chances.
        elif not found.exact[0]:
            chances = np.minimum(chances, 1 - UNSEEN)  # Samples do not prove a ship either.
        chances[[shot.cell for shot in position.shots if shot.result != "miss"]] = 1
        rules, afloat = position.rules, None
        if position.unordered:
            ships = afloat_chances(batch.tables, position.shots, batch.boards.allowed[0], found.placements[0])
            afloat = tuple(ships.tolist())
        figures = (
            layouts // rules.relabellings if layouts else None,
            found.error(),
            bool(found.exact[0]),
            afloat,
        )
        hiding = batch.belief().prior, *reading(batch.belief(), found.shares[0], rules.touch)
        return Posterior(position, chances.reshape(rules.size), *figures, *hiding)

    @property
    def probability(self) -> dict[str, float]:
        """The grid by cell name."""
        return {self.position.rules.cell_name(cell): p for cell, p in enumerate(self.grid.ravel().tolist())}

    @property
    def warning(self) -> str | None:
        """A sentence for the user, if the error stayed large."""
        if self.error <= POOR:
            return None
        return (
            f"These odds are rough: a cell's chance may be off by {min(300 * self.error, 100):.0f} points."
            " Another seed shows how much they vary."
        )

    def _repr_html_(self) -> str:
        now = self.position
        return board_html(
            now.rules, "Chance of a ship, in percent", now.shots, (), self.grid.ravel().tolist()
        )

    def to_json(self) -> dict[str, object]:
        told = {"afloat": list(self.afloat)} if self.afloat else {}
        names = "probability", "exact", "layouts", "error", "warning", "prior", "habit"
        return (
            {name: getattr(self, name) for name in names}
            | told
            | {"belief": [each._asdict() for each in self.belief]}
        )
