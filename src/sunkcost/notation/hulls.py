"""Reading a drawn fleet: a grid with one sign for water, and one or more for the ships."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice

from sunkcost.errors import InputError, quoted
from sunkcost.game.placement import Placement, format_placement, placements_of, zone
from sunkcost.game.rules import Rules
from sunkcost.notation.drawing import MOST_LINES, find_drawing
from sunkcost.notation.lines import is_idle
from sunkcost.notation.markup import json_grids
from sunkcost.notation.rows import split_row
from sunkcost.notation.signs import USUAL
from sunkcost.notation.table import is_title
from sunkcost.notation.typography import plain
from sunkcost.notation.words import uncommented

_CELL = re.compile(r"\b[^\W\d_]-?[0-9]{1,2}\b")
_LONGEST_START, _MOST_STEPS = 10_000, 20_000
_CURE = "draw ships that touch in different signs, or give each ship's ends, such as A1-A5"


def drawn_fleets(text: str, rules: Rules, source: str) -> Iterator[tuple[int, list[Placement]]]:
    """Each grid's first line and its ships. Nothing, if the text is not grids. Messages name the `source`."""
    start = [uncommented(line) for line in plain(text[:_LONGEST_START]).split("\n")]
    if any(_CELL.search(line) and not is_title(line) for line in start[:MOST_LINES]):
        return
    numbered = enumerate(json_grids(text, rules) or plain(text).split("\n"), 1)
    kept = [(n, line) for n, line in numbered if not is_idle(line, rules, USUAL)]
    lines, at, used = [line for _, line in kept], 0, set[str]()
    while at < len(lines):
        try:
            drawing = find_drawing(lines[at : at + MOST_LINES], rules, USUAL, several=True)
            if not drawing:
                # A row too many may have shifted every grid after it.
                rest = lines[at:] if at else ()
                if stray := [line for line in rest if not is_title(line) or used >= {*split_row(line)}]:
                    raise InputError(f"{quoted(stray[0].strip())} is not part of a whole grid")
                return
            ships = _read_hulls(drawing.signs, rules)
        except InputError as error:
            raise InputError(f"{source}, from line {kept[at][0]}: {error}") from None
        yield kept[at][0], ships
        at, used = at + drawing.end, set(drawing.signs.values())


def _read_hulls(signs: dict[int, str], rules: Rules) -> list[Placement]:
    """The ships, from number 1 on. Where they touch, there must be just one way to tell them apart."""
    signs = {cell: sign for cell, sign in signs.items() if cell not in rules.blocked}
    water = _water(Counter(signs.values()), rules)
    drawn = {cell: sign for cell, sign in signs.items() if sign != water}
    # A sign may tell a ship from its neighbours, or only draw a part of one, as in `<==>`.
    for marks in (drawn, dict.fromkeys(drawn, "")):
        readings = list(islice(_readings(marks, Counter(rules.shapes), rules, count()), 2))
        if len(readings) > 1:
            one, other = (next(ship for ship in a if ship not in b) for a, b in (readings, readings[::-1]))
            both = f"{format_placement(one, rules)} or {format_placement(other, rules)}"
            raise InputError(f"the grid can be read with a ship on {both}: {_CURE}")
        if readings:
            return sorted(readings[0], key=lambda ship: ship[0] % rules.size[1])
    fleet = ",".join(str(ship.form) for ship in rules.fleet)
    apart = "" if rules.touch == "any" else f", kept apart as the rule touch {rules.touch} asks"
    raise InputError(f"the ships in the grid are not the fleet {fleet}{apart}")


def _water(counts: Counter[str], rules: Rules) -> str | None:
    """The sign that leaves just as many cells as the fleet has. None if the fleet fills the board."""
    if rules.water == rules.ship_cells:
        return None
    signs = [sign for sign, cells in counts.items() if cells == rules.water - rules.ship_cells]
    if not signs:
        commonest, cells = counts.most_common(1)[0]
        raise InputError(
            f"the grid has {rules.water - cells} cells other than {quoted(commonest)},"
            f" but the fleet has {rules.ship_cells}"
        )
    blanks = [sign for sign in signs if len(signs) == 1 or sign == "0" or USUAL.get(sign) == "unshot"]
    if len(blanks) != 1:
        raise InputError(f"either {' or '.join(map(quoted, signs[:2]))} may be the water: draw it with .")
    return blanks[0]


def _readings(
    marks: dict[int, str], left: Counter[str], rules: Rules, steps: Iterator[int]
) -> Iterator[list[Placement]]:
    """Each way to cut the marked cells into the shapes that are `left`, with one mark on each ship."""
    if not marks:
        yield []
        return
    if next(steps) > _MOST_STEPS:
        raise InputError(f"the ships in the grid are too close to tell apart: {_CURE}")
    first = min(marks)
    for shape, ship in _starting(rules)[first]:
        if left[shape] and all(marks.get(cell) == marks[first] for cell in ship):
            rest = {cell: mark for cell, mark in marks.items() if cell not in ship}
            if zone(rules, ship).isdisjoint(rest):
                for others in _readings(rest, left - Counter([shape]), rules, steps):
                    yield [ship, *others]


@lru_cache(maxsize=8)
def _starting(rules: Rules) -> dict[int, list[tuple[str, Placement]]]:
    """The shapes and placements that have each cell as their first."""
    found = defaultdict(list)
    for shape in dict.fromkeys(rules.shapes):
        for ship in placements_of(rules, rules.shapes.index(shape)):
            found[ship[0]].append((shape, ship))
    return found
