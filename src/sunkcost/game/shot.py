"""One shot and what was announced about it."""

from typing import NamedTuple

from sunkcost.game.placement import Placement, format_placement
from sunkcost.game.rules import Rules, Ship

SIGNS = {"miss": "o", "hit": "x", "sunk": "#"}
"""How each result is drawn on a board."""


class Shot(NamedTuple):
    cell: int
    result: str
    """`miss`, `hit` or `sunk`."""
    name: str | None = None
    length: int | None = None
    cells: Placement | None = None
    """The sunk ship's cells, where they were revealed."""

    def could_be(self, ship: Ship) -> bool:
        """Whether the announcement's detail, if any, fits this ship."""
        length = len(self.cells) if self.cells else self.length
        return self.name in (None, ship.name) and length in (None, ship.length)

    def text(self, rules: Rules) -> str:
        """The shot in notation, such as `E7 sunk destroyer`."""
        details = (
            [self.name, format_placement(self.cells, rules)] if self.cells else [self.name or self.length]
        )
        return " ".join([rules.cell_name(self.cell), self.result, *map(str, filter(None, details))])
