"""A whole fleet on the board, and what makes one legal."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from sunkcost.errors import InputError
from sunkcost.game.labels import Labels
from sunkcost.game.placement import Placement, format_placement, shape_of, zone
from sunkcost.game.rules import Rules, check_made_for
from sunkcost.notation.cells import with_labels_of
from sunkcost.notation.html import board_html
from sunkcost.notation.hulls import drawn_fleets
from sunkcost.notation.ships import Ships, read_ships
from sunkcost.notation.typography import plain
from sunkcost.notation.words import uncommented

_CELL = r"[^\W\d_][0-9]{1,2}"
_SHIP = re.compile(rf"\b({_CELL}(?:-{_CELL}|(?:\+{_CELL})*))\b")
_LINE_NUMBER = re.compile(r"[0-9]{1,9}(?=[.):,;\t ])")
_LONGEST_QUICK, _MOST_FORMS = 1000, 20_000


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
        if not labelled:
            return Fleet(rules, Fleet.parse(text, rules.unlabelled).ships)
        reader = fleet_reader(with_labels_of(text, rules))
        if known := reader.recall(text):
            return known
        for n, (line, ships) in enumerate(drawn_fleets(text, rules, "the fleet")):
            if n:
                raise InputError(f"a second fleet starts on line {line}: give just one")
            known = reader.check(Ships(ships, {}))
        return known or reader.read("\n".join(map(uncommented, plain(text).split("\n"))))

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


class _Known(NamedTuple):
    """A ship as it was once typed, with its cells and its zone as a bit each."""

    placement: Placement
    shape: str
    cells: int
    zone: int


class FleetReader:
    """Reads typed fleets under one rule set, and remembers what it can, since files hold many alike.

    A fleet's *form* is what stands between its ships, and their shapes in order. A text whose form and ships
    have all been seen in legal fleets needs only a check that its ships keep clear of each other.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._ships: dict[str, _Known] = {}
        self._orders: dict[tuple[str, ...], list[int]] = {}
        """By form: where in the text each ship of the rules stands."""

    def recall(self, text: str) -> Fleet | None:
        """The fleet, if it is legal and of a known form."""
        form, typed = self._split(text)
        taken, ships = 0, []
        for ship in map(self._ships.get, typed):
            if ship is None or taken & ship.cells:
                return None
            taken |= ship.zone
            ships.append(ship.placement)
            form.append(ship.shape)
        order = self._orders.get(tuple(form))
        return Fleet(self.rules, tuple([ships[i] for i in order])) if order else None

    def read(self, text: str) -> Fleet:
        """From plain text without comments."""
        ships, (form, typed) = read_ships(text, self.rules), self._split(text)
        fleet = self.check(ships)
        if len(typed) == len(ships.given) and list(map(self._known, typed)) == ships.given:
            if len(self._orders) > _MOST_FORMS:
                self._orders.clear()
            shapes = (self._ships[each].shape for each in typed)
            self._orders[*form, *shapes] = list(map(ships.given.index, fleet.ships))
        return fleet

    def check(self, ships: Ships) -> Fleet:
        rules, given = self.rules, ships.given
        wanted = [ship.length for ship in rules.fleet]
        if sorted(map(len, given)) != sorted(wanted):
            raise InputError(
                f"the fleet has ships of lengths {[len(s) for s in given]}; the rules ask for {wanted}"
            )
        if sorted(shape_of(ship, rules) for ship in given) != sorted(rules.shapes):
            shapes, forms = (" ".join(each) for each in ((shape_of(s, rules) for s in given), rules.shapes))
            raise InputError(f"the fleet has ships of shapes {shapes}; the rules ask for {forms}")
        for ship in given:
            if aground := [rules.label(cell) for cell in ship if cell in rules.blocked]:
                raise InputError(f"{format_placement(ship, rules)} lies on the island {aground[0]}")
        zones = {ship: zone(rules, ship) for ship in given}
        for one, other in combinations(given, 2):
            if not zones[one].isdisjoint(other):
                fault = "overlap" if set(one) & set(other) else "touch"
                raise InputError(
                    f"{format_placement(one, rules)} and {format_placement(other, rules)} {fault}"
                )
        return Fleet(rules, _match(given, ships.names, rules))

    def _known(self, typed: str) -> Placement | None:
        """The ship that a text is by itself, which is remembered unless it lies on an island."""
        if typed not in self._ships:
            try:
                given = read_ships(typed, self.rules).given
            except InputError:
                return None
            if len(given) != 1 or set(given[0]) & set(self.rules.blocked) or len(self._ships) > _MOST_FORMS:
                return None
            sets = (sum(1 << cell for cell in cells) for cells in (given[0], zone(self.rules, given[0])))
            self._ships[typed] = _Known(given[0], shape_of(given[0], self.rules), *sets)
        return self._ships[typed].placement

    def _split(self, text: str) -> tuple[list[str], list[str]]:
        """What stands between the ships, without a line number, and the ships. Of a long text, nothing."""
        number = _LINE_NUMBER.match(text)
        parts = _SHIP.split(text[number.end() :] if number else text) if len(text) < _LONGEST_QUICK else []
        if len(parts) == 4 * len(self.rules.fleet) + 1:  # Pairs of ends.
            return parts[::2], list(map("-".join, zip(parts[1::4], parts[3::4], strict=True)))
        return parts[::2], parts[1::2]


def fleet_reader(rules: Rules) -> FleetReader:
    return _reader(rules, rules.labels)


@lru_cache(maxsize=8)
def _reader(rules: Rules, _: Labels) -> FleetReader:
    """Rules that differ only in their labels are equal, and must not share one."""
    return FleetReader(rules)


def _match(given: list[Placement], names: dict[str, int], rules: Rules) -> tuple[Placement, ...]:
    if len(set(names.values()) - {-1}) < len(names):
        raise InputError("the fleet's names do not each stand beside one ship")
    wanted = [(ship.name, shape) for ship, shape in zip(rules.fleet, rules.shapes, strict=True)]
    for name, shape in wanted:
        if name in names and shape_of(given[names[name]], rules) != shape:
            form = f"{len(shape)} cells" if rules.is_straight else f"the shape {shape}"
            raise InputError(f"the {name} has {form}, unlike {format_placement(given[names[name]], rules)}")
    unnamed = [ship for index, ship in enumerate(given) if index not in names.values()]
    by_shape = {
        shape: iter([s for s in unnamed if shape_of(s, rules) == shape]) for shape in set(rules.shapes)
    }
    return tuple(given[names[name]] if name in names else next(by_shape[shape]) for name, shape in wanted)
