"""Where one ship can lie. A placement is the tuple of its cells, in rising order."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from sunkcost.errors import InputError, quoted
from sunkcost.game.rules import Rules
from sunkcost.game.ship import draw, lay, ways

Placement = tuple[int, ...]

_SIDES = ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))
_REACH = {"any": ((0, 0),), "corners": _SIDES, "none": (*_SIDES, (-1, -1), (-1, 1), (1, -1), (1, 1))}


@lru_cache(maxsize=256)
def placements(size: tuple[int, int], form: int | str, flip: bool = False) -> tuple[Placement, ...]:
    """Every placement of a ship of some length or picture on an open board, in rising order."""
    return tuple(sorted(lay(size, form if isinstance(form, str) else "X" * form, flip)))


@lru_cache(maxsize=256)
def placements_of(rules: Rules, ship: int) -> tuple[Placement, ...]:
    """Those that the rules allow a ship of their fleet. Kernels refer to one by its index here."""
    is_clear = set(rules.blocked).isdisjoint
    return tuple(filter(is_clear, placements(rules.size, rules.shapes[ship], rules.flip)))


def shape_of(cells: Placement, rules: Rules) -> str:
    """The picture that `rules.shapes` has for a ship that lies on these cells."""
    return _shape(tuple(cells), rules.size[1], rules.flip)


@lru_cache(maxsize=4096)
def _shape(cells: Placement, numbers: int, flip: bool) -> str:
    return ways(draw(divmod(cell, numbers) for cell in cells), flip)[0]


def zone(rules: Rules, placement: Placement) -> frozenset[int]:
    """The cells that a ship keeps other ships out of, its own included."""
    return _zone(tuple(placement), *rules.size, rules.touch)


@lru_cache(maxsize=4096)
def _zone(cells: Placement, letters: int, numbers: int, touch: str) -> frozenset[int]:
    spots = ((cell // numbers + r, cell % numbers + c) for cell in cells for r, c in _REACH[touch])
    return frozenset(r * numbers + c for r, c in spots if 0 <= r < letters and 0 <= c < numbers)


def between(one: int, other: int, rules: Rules) -> Placement:
    """The placement with these two ends or, if the fleet has such a rectangle, corners."""
    cells = rules.block(one, other)
    if not is_line(cells, rules) and shape_of(cells, rules) not in rules.shapes:
        nor = "" if rules.is_straight else ", nor a rectangle of the fleet: write a shape as in A1+A2+A3+B1"
        raise InputError(f"{rules.label(one)}-{rules.label(other)} is not a straight line{nor}")
    return cells


def joined(cells: Iterable[int], rules: Rules) -> Placement:
    """The placement with these cells, as in `A1+A2+A3+B1`."""
    placement = tuple(sorted(cells))
    typed = quoted("+".join(map(rules.label, placement)))
    if len(set(placement)) < len(placement):
        raise InputError(f"{typed} has a cell twice")
    if not is_line(placement, rules) and shape_of(placement, rules) not in rules.shapes:
        mirrored = set(ways(shape_of(placement, rules), True)) & set(rules.shapes)
        hint = ": it is the mirror image of one, which takes the rule flip" if mirrored else ""
        raise InputError(f"{typed} has the shape of no ship of the fleet{hint}")
    return placement


def listed(cells: Sequence[int], rules: Rules) -> Placement:
    """The placement with these two ends, or with these cells."""
    return between(cells[0], cells[1], rules) if len(cells) == 2 else joined(cells, rules)


def is_line(cells: Placement, rules: Rules) -> bool:
    return shape_of(cells, rules) == "X" * len(cells)


def format_placement(placement: Placement, rules: Rules, *, labelled: bool = False) -> str:
    name = rules.label if labelled else rules.cell_name
    if is_line(placement, rules):
        return f"{name(placement[0])}-{name(placement[-1])}"
    return "+".join(map(name, placement))
