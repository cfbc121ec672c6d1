"""Reading a drawn fleet: a grid with one sign for water, and one or more for the ships."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice

from sunkcost.errors import InputError, quoted
from sunkcost.game.placement import Placement, format_placement, placements_of, zone
from sunkcost.game.rules import Rules
from sunkcost.notation.drawing import Drawing, find_drawings
from sunkcost.notation.json_text import json_lines, load_json
from sunkcost.notation.lines import drawn_lines
from sunkcost.notation.signs import USUAL
from sunkcost.notation.typography import plain
from sunkcost.notation.words import has_cell, uncommented

_MOST_STEPS = 20_000
_CURE = "draw ships that touch in different signs, or give each ship's ends, such as A1-A5"


def drawn_fleets(text: str, rules: Rules, source: str) -> Iterator[tuple[Rules, list[Placement]]]:
    """Each grid's ships, with the rules in its labels. Nothing, if the text is not grids."""
    data, done = load_json(text), 0
    lines = json_lines(data, rules, USUAL) if data else plain(text).split("\n")
    try:
        for part in find_drawings(drawn_lines(lines, rules, USUAL), rules, USUAL):
            if isinstance(part, Drawing):
                yield part.rules, _ships(part.signs, part.rules)
                done = part.number + 1
            elif has_cell(uncommented(part.text)) or (done and part.is_row and not part.is_ruler):
                if not done:
                    return
                raise InputError(f"{quoted(part.text.strip())} is not part of a whole grid")
    except InputError as error:
        raise error.about(f"{source}, from line {done + 1}") from None


def _ships(signs: dict[int, str], rules: Rules) -> list[Placement]:
    """From number 1 on. Where ships touch, there must be just one way to tell them apart."""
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
    raise InputError(f"the ships in the grid are not the fleet {fleet}, under the rule touch {rules.touch}")


def _water(counts: Counter[str], rules: Rules) -> str | None:
    """The sign that leaves just as many cells as the fleet has. None if the fleet fills the board."""
    signs = [sign for sign, cells in counts.items() if cells == rules.water - rules.ship_cells]
    blanks = [sign for sign in signs if len(signs) == 1 or sign == "0" or USUAL.get(sign) == "unshot"]
    if len(blanks) == 1 or rules.water == rules.ship_cells:
        return min(blanks, default=None)
    if signs:
        raise InputError(f"either {' or '.join(map(quoted, signs[:2]))} may be the water: draw it with .")
    sign, cells = counts.most_common(1)[0]
    others = f"{rules.water - cells} cells other than {quoted(sign)}"
    raise InputError(f"the grid has {others}, but the fleet has {rules.ship_cells}")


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
    for shape in left:
        ships = placements_of(rules, rules.shapes.index(shape))
        for ship in ships[bisect_left(ships, (first,)) : bisect_left(ships, (first + 1,))]:
            if all(marks.get(cell) == marks[first] for cell in ship):
                rest = {cell: mark for cell, mark in marks.items() if cell not in ship}
                if zone(rules, ship).isdisjoint(rest):
                    yield from (
                        [ship, *more] for more in _readings(rest, left - Counter([shape]), rules, steps)
                    )
