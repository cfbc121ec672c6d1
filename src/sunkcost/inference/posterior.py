"""The odds of one position, as a person is shown them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sunkcost.errors import InputError
from sunkcost.game import Position
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief
from sunkcost.inference.effort import POOR, Effort, exact_only
from sunkcost.inference.long_count import out_of_reach
from sunkcost.inference.odds import UNSEEN, odds
from sunkcost.inference.sunk import afloat_chances
from sunkcost.kernels.core.jit import Array
from sunkcost.notation.html import board_html

_OLD_FLEET = "a fleet from an earlier game"
_REUSE, _APART = "be using a fleet again", "keep their ships apart"
_NO_SIDE = "keep their ships from sharing a side"
_WORTH_SAYING = 0.75


class Share(NamedTuple):
    name: str
    share: float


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
        counting = None if must_count else exact_only(batch.tables)
        counted = found if batch.is_uniform else odds(batch.uniform, counting)
        layouts, chances = counted.layouts[0], found.cells[0]
        if must_count and layouts is None:
            raise out_of_reach(batch.uniform)
        if layouts and batch.is_uniform:
            chances = np.rint(chances * found.totals[0]) / found.totals[0]  # Equal counts give equal chances.
        elif not found.exact[0]:
            chances = np.minimum(chances, 1 - UNSEEN)  # Samples do not prove a ship either.
        chances[[shot.cell for shot in position.shots if shot.result != "miss"]] = 1
        rules, grid, afloat = position.rules, chances.reshape(position.rules.size), None
        if position.unordered:
            ships = afloat_chances(batch.tables, position.shots, batch.boards.allowed[0], found.placements[0])
            afloat = tuple(ships.tolist())
        layouts, exact = layouts // rules.relabellings if layouts else None, bool(found.exact[0])
        hiding = batch.belief().prior, *_reading(batch.belief(), found.shares[0], rules.touch)
        return Posterior(position, grid, layouts, found.error(), exact, afloat, *hiding)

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
        now, chances = self.position, self.grid.ravel().tolist()
        return board_html(now.rules, "Chance of a ship, in percent", now.shots, (), chances)

    def to_json(self) -> dict[str, object]:
        told = {"afloat": list(self.afloat)} if self.afloat else {}
        names = "probability", "exact", "layouts", "error", "warning", "prior", "habit"
        belief = [each._asdict() for each in self.belief]
        return {**{name: getattr(self, name) for name in names}, **told, "belief": belief}


def _reading(belief: Belief, shares: Array, touch: str) -> tuple[list[Share], str | None]:
    """The ways to hide with their `shares`, and a sentence on the first habit that is likely enough."""
    if belief.is_uniform:
        return [Share("uniform", 1.0)], None
    named, habits = defaultdict[str, float](float), defaultdict[str, float](float)
    if len(belief.shares):
        named[_OLD_FLEET] = habits[_REUSE] = max(1 - float(shares.sum()), 0.0)
    habits[_APART] = habits[_NO_SIDE] = 0.0
    for way, share in zip(belief.ways, shares.tolist(), strict=False):
        named[way.name] += share
        habits[way.habit] += share
        if way.touch != touch:
            habits[_APART] += share * (way.touch == "none")
            habits[_NO_SIDE] += share * (touch == "any")
    likely = (name for name, share in habits.items() if name and share >= _WORTH_SAYING and len(named) > 1)
    habit = next(likely, None)
    listed = sorted(map(Share._make, named.items()), key=lambda each: -each.share)
    return listed, habit and f"They seem to {habit} ({min(habits[habit], 0.99):.0%})."
