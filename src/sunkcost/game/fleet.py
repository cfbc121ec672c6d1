"""A whole fleet on the board."""

from dataclasses import dataclass
from pathlib import Path

from sunkcost.game.placement import Placement, format_placement
from sunkcost.game.rules import Rules, check_made_for
from sunkcost.notation.fleets import read_fleet, read_many
from sunkcost.notation.html import board_html
from sunkcost.support.files import MEGABYTE, read_text


@dataclass(frozen=True)
class Fleet:
    rules: Rules
    ships: tuple[Placement, ...]
    """Each ship's cells, in the order of `rules.fleet`."""

    @staticmethod
    def parse(text: str, rules: str | Path | Rules = "classic", *, labelled: bool = True) -> "Fleet":
        """Read `A1-A5 C3-F3 ...` or a grid, and check that it is legal.

        Ships are matched to the rules by any name beside them, and else by shape, in the order given.
        Text that a program wrote, as `str` does, is not `labelled`: it says `A1` whatever the rules' labels.
        """
        rules = rules if isinstance(rules, Rules) else Rules.load(rules)
        own, ships = read_fleet(text, rules if labelled else rules.unlabelled)
        return Fleet(own if labelled else rules, ships)

    @staticmethod
    def of(fleet: "Fleet | str", rules: str | Path | Rules | None = None) -> "Fleet":
        """A fleet as it is, or else read from its text, by default under classic rules."""
        if isinstance(fleet, str):
            return Fleet.parse(fleet, rules or "classic")
        check_made_for(fleet, Fleet, rules)
        return fleet

    def _repr_html_(self) -> str:
        return board_html(self.rules, "Fleet", ships=self.ships)

    def text(self, *, labelled: bool = False) -> str:
        return " ".join(format_placement(ship, self.rules, labelled=labelled) for ship in self.ships)

    def __str__(self) -> str:
        return self.text()


def read_fleets(path: str | Path, rules: Rules) -> list[Fleet]:
    return [Fleet(rules, ships) for ships in read_many(read_text(path, 64 * MEGABYTE), rules, str(path))]
