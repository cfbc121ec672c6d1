"""A whole fleet on the board, and files of fleets."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from sunkcost.errors import InputError
from sunkcost.files import MEGABYTE, read_text
from sunkcost.game.placement import Placement, format_placement, parse_placement, zone
from sunkcost.game.rules import Rules


@dataclass(frozen=True)
class Fleet:
    rules: Rules
    ships: tuple[Placement, ...]
    """Each ship's cells, in the order of `rules.fleet`."""

    @staticmethod
    def parse(text: str, rules: str | Path | Rules = "classic") -> "Fleet":
        """Read `A1-A5 C3-F3 ...` and check that it is legal. Equal lengths match in the order given."""
        rules = Rules.load(rules)
        given = [parse_placement(word, rules) for word in text.split()]
        wanted = [ship.length for ship in rules.fleet]
        if sorted(map(len, given)) != sorted(wanted):
            raise InputError(
                f"the fleet has ships of lengths {[len(s) for s in given]}; the rules ask for {wanted}"
            )
        for one, other in combinations(given, 2):
            if zone(rules, one) & set(other):
                fault = "overlap" if set(one) & set(other) else "touch"
                raise InputError(
                    f"{format_placement(one, rules)} and {format_placement(other, rules)} {fault}"
                )
        by_length = {length: iter([ship for ship in given if len(ship) == length]) for length in wanted}
        return Fleet(rules, tuple(next(by_length[length]) for length in wanted))

    def __str__(self) -> str:
        return " ".join(format_placement(ship, self.rules) for ship in self.ships)


def read_fleets(path: str | Path, rules: Rules) -> list[Fleet]:
    """The fleets of a file, one a line."""
    fleets = []
    for number, line in enumerate(read_text(path, 64 * MEGABYTE).splitlines(), 1):
        if text := line.partition("#")[0].strip():
            try:
                fleets.append(Fleet.parse(text, rules))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
    if not fleets:
        raise InputError(f"{path} holds no fleet")
    return fleets
