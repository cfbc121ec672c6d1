"""Reading fleets, typed or drawn, and checking that they are legal."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import accumulate, islice, pairwise
from operator import and_, or_

from sunkcost.errors import InputError, quoted
from sunkcost.game.labels import Labels
from sunkcost.game.placement import Placement, format_placement, listed, shape_of, zone
from sunkcost.game.rules import Rules
from sunkcost.notation.cells import with_labels_of
from sunkcost.notation.hulls import drawn_fleets
from sunkcost.notation.typography import fold, plain
from sunkcost.notation.words import MOST_TITLE_LINES, Words, has_cell, refuse_two_numbers, uncommented

Ships = tuple[Placement, ...]
"""In the order of `rules.fleet`."""

_SHIP = re.compile(r"[A-Z]\d\d?(?:-[A-Z]\d\d?|(?:\+[A-Z]\d\d?)+)")
_AS_WRITTEN = re.compile(rf"(?:\d+[.,;\t] ?)?(?:{_SHIP.pattern}(?:[ ,;\t]+|$)){{1,30}}")
"""As `str` writes a fleet, after any line number. Bots and files give many, so each ship is read once."""
_FILLERS = ("fleet", "game", "ship", "and", "aircraft", "from", "start", "end", "name", "cells")
_PARTINGS = (r"[\])};|/\n]", r"[\])};|/\n,\t]")
"""What may part ships that are given as lone cells: first without the comma, which may also part cells."""


def read_fleet(text: str, rules: Rules) -> tuple[Rules, Ships]:
    """With the rules in the labels that the text shows."""
    if _AS_WRITTEN.fullmatch(text):
        return rules, _typed(text, rules)
    drawn = list(islice(drawn_fleets(text, rules, "the fleet"), 2))
    if len(drawn) > 1:
        raise InputError("the text has a second fleet: give just one")
    if drawn:
        rules, given = drawn[0]
        return rules, _checked(given, {}, rules)
    text = uncommented(plain(text))
    return with_labels_of(text, rules), _typed(text, rules)


def read_many(text: str, rules: Rules, source: str) -> list[Ships]:
    """One a line, or one grid after another. A header that names ships says which column holds which."""
    fleets = [_checked(given, {}, rules) for _, given in drawn_fleets(text, rules, source)]
    names, columns = set(map(fold, rules.named)), dict[int, str]()
    for number, line in enumerate([] if fleets else uncommented(plain(text)).split("\n"), 1):
        if not any(map(str.isalnum, line)):
            continue
        if not fleets and number <= MOST_TITLE_LINES and not has_cell(line):
            columns = {n: name for n, name in enumerate(re.split(r"[,;\t|]", line)) if fold(name) in names}
            continue
        fields = re.split(r"[,;\t|]", line) if columns and len(columns) == len(names) else []
        if fields and len(fields) > max(columns):
            line = ", ".join(f"{name} {fields[n]}" for n, name in columns.items())
        try:
            fleets.append(_typed(line, rules))
        except InputError as error:
            raise error.about(f"{source}, line {number}") from None
    if not fleets:
        raise InputError(f"{source} holds no fleet: write one a line, such as A1-A5 C3-F3, or draw grids")
    return fleets


def _typed(text: str, rules: Rules) -> Ships:
    """Each ship as a range, as its two ends or as its cells, perhaps beside its name."""
    if _AS_WRITTEN.fullmatch(text):
        read = map(_ship_reader(rules, rules.labels), _SHIP.findall(text))
        written, shapes, cells, zones = zip(*read, strict=True)
        is_clear = not rules.blocked and not any(map(and_, accumulate(zones, or_), cells[1:]))
        return written if is_clear and shapes == rules.shapes else _checked(list(written), {}, rules)
    words, given, gaps, names = Words(text, rules), list[Placement](), list[str](), dict[str, int]()
    while words:
        if words.is_cell():
            gaps.append("\n" if len(given) in names.values() else words[0].gap)
            given.append(words.take_placement())
        elif name := words.take_name():
            if name in names:
                raise InputError(f"the fleet names the {name} twice")
            names[name] = len(given)
        elif words[0].is_number or words[0].key in _FILLERS:
            words.take()
        else:
            raise InputError(f"{words.take_chunk()} is not a ship: write its two ends, such as A1-A5")
    if not given:
        refuse_two_numbers(text)
    bounds = _bounds(given, gaps, set(names.values()), rules)
    groups = [given[a:b] for a, b in pairwise(bounds)]
    ships = [group[0] if len(group) == 1 else listed(sum(group, ()), rules) for group in groups]
    names_follow = len(given) in names.values()
    return _checked(ships, {name: bounds.index(n) - names_follow for name, n in names.items()}, rules)


@lru_cache(maxsize=8)
def _ship_reader(rules: Rules, _: Labels) -> Callable[[str], tuple[Placement, str, int, int]]:
    """It gives a placement, its shape, and its cells and zone as bits. Equal rules may differ in labels."""

    def read(text: str) -> tuple[Placement, str, int, int]:
        ship = Words(text, rules).take_placement()
        return ship, shape_of(ship, rules), sum(1 << n for n in ship), sum(1 << n for n in zone(rules, ship))

    return lru_cache(maxsize=1 << 14)(read)


def _bounds(given: list[Placement], gaps: list[str], named: set[int], rules: Rules) -> list[int]:
    """Where each ship starts and ends. Lone cells go in groups or in pairs, if that makes up the fleet."""
    ways = [[n for n, gap in enumerate(gaps) if not n or re.search(part, gap)] for part in _PARTINGS]
    for starts in (*ways, range(0, len(given), 2)):
        bounds = [*starts, len(given)]
        are_lone = all(b - a == 1 or max(map(len, given[a:b])) == 1 for a, b in pairwise(bounds))
        if len(starts) == len(rules.fleet) and are_lone and named <= set(bounds):
            return bounds
    return list(range(len(given) + 1))


def _checked(given: list[Placement], names: dict[str, int], rules: Rules) -> Ships:
    """A legal fleet's ships, matched to the rules by the `names` beside them, or else by shape."""
    shapes, typed = [shape_of(ship, rules) for ship in given], partial(format_placement, labelled=True)
    if sorted(shapes) != sorted(rules.shapes):
        found = ",".join(shape if "/" in shape else str(len(shape)) for shape in shapes)
        wanted = ",".join(str(ship.form) for ship in rules.fleet)
        raise InputError(f"the fleet has the ships {quoted(found)}; the rules ask for {wanted}")
    taken = set(rules.blocked)
    for ship in given:
        if not taken.isdisjoint(ship):
            if aground := set(ship) & set(rules.blocked):
                raise InputError(f"{typed(ship, rules)} lies on the island {rules.label(min(aground))}")
            other = next(other for other in given if not zone(rules, other).isdisjoint(ship))
            fault = "overlap" if set(ship) & set(other) else "touch"
            raise InputError(f"{typed(other, rules)} and {typed(ship, rules)} {fault}")
        taken |= zone(rules, ship)
    if names and len(set(names.values()) - {-1}) < len(names):
        raise InputError("the fleet's names do not each stand beside one ship")
    for name, n in names.items():
        each = rules.named[name]
        if shapes[n] != rules.shapes[rules.fleet.index(each)]:
            form = f"the shape {each.shape}" if each.shape else f"{each.length} cells"
            raise InputError(f"the {name} has {form}, unlike {typed(given[n], rules)}")
        shapes[n] = name
    ships = []
    for each, shape in zip(rules.fleet, rules.shapes, strict=True):
        n = shapes.index(each.name if each.name in names else shape)
        shapes[n] = ""  # It is taken.
        ships.append(given[n])
    return tuple(ships)
