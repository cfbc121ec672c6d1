"""Reading a drawn fleet: a grid with one sign for water, and one or more for the ships."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice

from sunkcost.errors import InputError, quoted
from sunkcost.game.placement import Placement, format_placement, placements_of, zone
from sunkcost.game.rules import Rules
from sunkcost.notation.drawing import MOST_LINES, Drawing, find_drawing
from sunkcost.notation.json_text import json_lines, load_json
from sunkcost.notation.lines import drawn_lines
from sunkcost.notation.signs import USUAL
from sunkcost.notation.typography import plain
from sunkcost.notation.words import has_cell

_MOST_STEPS = 20_000
_CURE = "draw ships that touch in different signs, or give each ship's ends, such as A1-A5"


def drawn_fleets(text: str, rules: Rules, source: str) -> Iterator[tuple[Drawing, list[Placement]]]:
    """Each grid with its ships. Nothing, if the text is not grids. Messages name the `source`."""
    data = load_json(text)
    typed = json_lines(data, rules, USUAL) if data else plain(text).split("\n")
    lines = drawn_lines(typed, rules, USUAL, any_signs=True)
    window, used = list(islice(lines, MOST_LINES)), set[str]()
    while window:
        try:
            drawing = find_drawing(window, rules, USUAL, fleets=True)
            if not drawing and not used:
                return
            # A row too many may have shifted every grid after it.
            for line in [line for line in window if not drawing or line.number < drawing.lines[0]]:
                if has_cell(line.text) or (line.is_row and used >= set(line.signs)):
                    raise InputError(f"{quoted(line.text.strip())} is not part of a whole grid")
            if drawing:
                yield drawing, _read_hulls(drawing.signs, drawing.rules)
                used = set(drawing.signs.values())
        except InputError as error:
            raise error.about(f"{source}, from line {window[0].number + 1}") from None
        window = [line for line in window if drawing and line.number > drawing.lines[-1]]
        window += islice(lines, MOST_LINES - len(window))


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
            both = " or ".join(format_placement(ship, rules, labelled=True) for ship in (one, other))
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
