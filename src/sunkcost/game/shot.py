"""One shot and what was announced about it."""

from typing import Any, NamedTuple

from sunkcost.game.placement import Placement, format_placement, shape_of
from sunkcost.game.rules import Rules

SIGNS = {"miss": "o", "hit": "x", "sunk": "#"}
"""How each result is drawn on a board."""
ISLAND = "@"


class Shot(NamedTuple):
    cell: int
    result: str
    """`miss`, `hit` or `sunk`."""
    name: str | None = None
    length: int | None = None
    cells: Placement | None = None
    """The sunk ship's cells, where they were revealed."""

    def ships(self, rules: Rules) -> list[int]:
        """The ships of the fleet that it may have hit, by its detail."""
        fleet = enumerate(rules.fleet)
        fitting = [
            i for i, ship in fleet if self.name in (None, ship.name) and self.length in (None, ship.length)
        ]
        if self.cells:
            shape = shape_of(self.cells, rules)
            return [i for i in fitting if rules.shapes[i] == shape]
        # Where names are announced, a length is said of a ship that has none.
        if self.length and not self.name and rules.feedback in ("name", "name-hits"):
            return [i for i in fitting if not rules.fleet[i].name] or fitting
        return fitting

    def text(self, rules: Rules, *, ranges: bool = False, labelled: bool = False) -> str:
        """The shot in notation, such as `E7 sunk destroyer`; if `labelled`, for people.

        With `ranges`, a ship of one cell is `C1-C1`, as in a fleet, so that a program has one form to read.
        """
        where = rules.label(self.cell) if labelled else rules.cell_name(self.cell)
        details = [self.name or self.length]
        if self.cells:
            ship = format_placement(self.cells, rules, labelled=labelled)
            details = [self.name, ship if ranges or self.cells[1:] else where]
        return " ".join([where, self.result, *map(str, filter(None, details))])


def name_of_cell(choice: Any, rules: Rules) -> str | None:
    """A program's shot as text, if it is text or the number of a cell.

    NumPy's scalars, and arrays or tensors of no dimensions, count as what they hold.
    """
    if getattr(choice, "ndim", None) == 0:
        choice = choice.item()
    if isinstance(choice, str):
        return choice
    is_cell = isinstance(choice, int | float) and choice in range(rules.cells)
    return rules.cell_name(int(choice)) if is_cell else None
