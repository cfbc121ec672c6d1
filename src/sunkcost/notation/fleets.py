"""Reading a fleet, typed or drawn, and checking that it is legal."""

import re
from functools import lru_cache, partial
from itertools import combinations, islice
from typing import NamedTuple

from sunkcost.errors import InputError
from sunkcost.game.labels import Labels
from sunkcost.game.placement import Placement, format_placement, shape_of, zone
from sunkcost.game.rules import Rules
from sunkcost.notation.cells import with_labels_of
from sunkcost.notation.hulls import drawn_fleets
from sunkcost.notation.typed_fleet import read_ships
from sunkcost.notation.typography import plain
from sunkcost.notation.words import uncommented

Ships = tuple[Placement, ...]
"""In the order of `rules.fleet`."""

_CELL = r"[^\W\d_][0-9]{1,2}"
_SHIP = re.compile(rf"\b({_CELL}(?:-{_CELL}|(?:\+{_CELL})*))\b")
_LINE_NUMBER = re.compile(r"[0-9]{1,9}(?=[.):,;\t ])")
_LONGEST_QUICK, _MOST_FORMS = 1000, 20_000


def read_fleet(text: str, rules: Rules) -> tuple[Rules, Ships]:
    """With the rules in the labels that the text shows."""
    reader = _reader(rules, rules.labels)
    ships = reader.recall(text)
    drawn = [] if ships else list(islice(drawn_fleets(text, rules, "the fleet"), 2))
    if len(drawn) > 1:
        raise InputError(f"a second fleet starts on line {drawn[1][0].lines[0] + 1}: give just one")
    if drawn:
        drawing, given = drawn[0]
        return drawing.rules, checked(given, {}, drawing.rules)
    typed = text if ships and text.isascii() else "\n".join(map(uncommented, plain(text).split("\n")))
    return with_labels_of(typed, rules), ships or reader.read(typed)


def checked(given: list[Placement], names: dict[str, int], rules: Rules) -> Ships:
    """A legal fleet's ships, matched to the rules by the `names` beside them, or else by shape."""
    lengths, wanted = list(map(len, given)), [ship.length for ship in rules.fleet]
    if sorted(lengths) != sorted(wanted):
        raise InputError(f"the fleet has ships of lengths {lengths}; the rules ask for {wanted}")
    shapes = [shape_of(ship, rules) for ship in given]
    if sorted(shapes) != sorted(rules.shapes):
        raise InputError(
            f"the fleet has ships of shapes {' '.join(shapes)}; the rules ask for {' '.join(rules.shapes)}"
        )
    typed = partial(format_placement, rules=rules, labelled=True)
    for ship in given:
        if aground := [rules.label(cell) for cell in ship if cell in rules.blocked]:
            raise InputError(f"{typed(ship)} lies on the island {aground[0]}")
    zones = {ship: zone(rules, ship) for ship in given}
    for one, other in combinations(given, 2):
        if not zones[one].isdisjoint(other):
            raise InputError(
                f"{typed(one)} and {typed(other)} {'overlap' if set(one) & set(other) else 'touch'}"
            )
    if len(set(names.values()) - {-1}) < len(names):
        raise InputError("the fleet's names do not each stand beside one ship")
    order = [(each.name, shape) for each, shape in zip(rules.fleet, rules.shapes, strict=True)]
    for name, shape in order:
        if name in names and shapes[names[name]] != shape:
            form = f"{len(shape)} cells" if rules.is_straight else f"the shape {shape}"
            raise InputError(f"the {name} has {form}, unlike {typed(given[names[name]])}")
    unnamed = [n for n in range(len(given)) if n not in names.values()]
    free = {shape: iter([n for n in unnamed if shapes[n] == shape]) for shape in shapes}
    return tuple(given[names[name] if name in names else next(free[shape])] for name, shape in order)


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

    def recall(self, text: str) -> Ships | None:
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
        return tuple([ships[i] for i in order]) if order else None

    def read(self, text: str) -> Ships:
        """From plain text without comments."""
        (given, names), (form, typed) = read_ships(text, self.rules), self._split(text)
        fleet = checked(given, names, self.rules)
        if len(typed) == len(given) and list(map(self._known, typed)) == given:
            if len(self._orders) > _MOST_FORMS:
                self._orders.clear()
            shapes = (self._ships[each].shape for each in typed)
            self._orders[*form, *shapes] = list(map(given.index, fleet))
        return fleet

    def _known(self, typed: str) -> Placement | None:
        """The ship that a text is by itself, which is remembered unless it lies on an island."""
        if typed not in self._ships:
            try:
                given = read_ships(typed, self.rules)[0]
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


@lru_cache(maxsize=8)
def _reader(rules: Rules, _: Labels) -> FleetReader:
    """Rules that differ only in their labels are equal, and must not share one."""
    return FleetReader(rules)
