"""What a shooter believes about the fleet before the first shot."""

from collections.abc import Callable, Sequence

import numpy as np

from sunkcost.errors import InputError, within
from sunkcost.game import TOUCH, Placement, Rules, Ship
from sunkcost.inference import weighted
from sunkcost.inference.belief import Belief, Way
from sunkcost.inference.effort import Effort, has_few_covers
from sunkcost.inference.odds import odds
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.support.lazy import lazy

_APART = {"corners": "{}, sharing no side", "none": "{}, never touching"}


class Prior:
    """A weight for each placement of each ship, and a belief about touching.

    A fleet is as likely as the product of `weight(ship, cells)` over its ships. With the chance `apart`,
    the opponent is one who never lets ships touch, not even at a corner.
    """

    name = spec = "custom"
    habit = ""
    """As `Way.habit`."""
    strict = "none"
    """The touch rule that `apart` is the chance of."""

    def __init__(
        self, rules: Rules, weight: Callable[[Ship, Placement], float] | None = None, *, apart: float = 0.0
    ) -> None:
        within("apart", apart, 0, 1)
        self.rules, self.apart = rules, apart * (TOUCH.index(self.strict) > TOUCH.index(rules.touch))
        raw = [self._tabulate(weight)] if weight else self._tables()
        self.tables = [weighted.levelled(rules, table) for table in raw]
        """Equally likely tables of weights [ships, slots]. Most priors have just `weights`."""
        self.weights = self.tables[0]

    def ways(self) -> list[Way]:
        """Their totals are still to be found."""
        strict = _APART[self.strict].format(self.name) if self.name != "spread" else self.name
        kinds = (1 - self.apart, self.rules.touch, self.name), (self.apart, self.strict, strict)
        return [
            Way(share / len(self.tables), touch, table, 1, name, self.habit)
            for share, touch, name in kinds
            for table in self.tables * bool(share)
        ]

    @lazy
    def belief(self) -> Belief:
        """Ways that are alike become one, and those that no fleet fits are left out."""
        ways: dict[object, Way] = {}
        for way in self.ways():
            alike = ways.get(key := (way.touch, way.weights.tobytes()), way._replace(share=0))
            ways[key] = alike._replace(share=alike.share + way.share)
        if list(ways) == [(self.rules.touch, weighted.levelled(self.rules, 1.0).tobytes())]:
            return Belief(prior=self.spec)
        possible = [way for way in map(self._measured, ways.values()) if way.total]
        if not possible:
            raise InputError(f"no fleet was found that the prior allows with touch {way.touch}")
        whole = sum(way.share for way in possible)
        return Belief([way._replace(share=way.share / whole) for way in possible], prior=self.spec)

    def _measured(self, way: Way) -> Way:
        """With its total, and what the quick odds need to know."""
        board = weighted.empty_board(self.rules, way.touch)
        found = odds(board.believing(Belief([way._replace(share=1)])), Effort.SETUP)
        way = way._replace(total=float(found.totals[0]))
        if not way.total or not has_few_covers(self.rules):
            return way
        quick = odds(board.believing(Belief([way])), Effort.BULK).placements[0]
        return way._replace(jostling=(found.placements[0] / np.maximum(quick, 1e-300)).clip(0.1, 10))

    def _tables(self) -> list[Array]:
        return [np.ones(1)]

    def _tabulate(self, weight: Callable[[Ship, Placement], float]) -> Array:
        table = np.zeros(weighted.coverage(self.rules).shape[:2])
        for i, ship in enumerate(self.rules.fleet):
            placements = tables(self.rules).placements(i)
            table[i, : len(placements)] = [weight(ship, cells) for cells in placements]
        if not (np.isfinite(table).all() and (table >= 0).all() and table.any(axis=1).all()):
            raise InputError("weights must be finite and not negative, and above 0 somewhere for each ship")
        return table


class Mix(Prior):
    """An opponent who follows one of several priors, each with its odds."""

    def __init__(self, parts: Sequence[tuple[float, Prior]]) -> None:
        super().__init__(parts[0][1].rules)
        self.parts = parts

    def ways(self) -> list[Way]:
        whole = sum(share for share, _ in self.parts)
        ways = ((share, way) for share, prior in self.parts for way in prior.ways())
        return [way._replace(share=way.share * share / whole) for share, way in ways]
