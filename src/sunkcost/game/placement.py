"""Where one ship can lie. A placement is the tuple of its cells, in rising order."""

from functools import lru_cache

from sunkcost.errors import InputError
from sunkcost.game.rules import Rules

Placement = tuple[int, ...]

_SIDES = ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1))
_REACH = {"any": ((0, 0),), "corners": _SIDES, "none": (*_SIDES, (-1, -1), (-1, 1), (1, -1), (1, 1))}


@lru_cache(maxsize=256)
def placements(size: tuple[int, int], length: int) -> tuple[Placement, ...]:
    """Every placement of a ship, ordered by first cell. Kernels refer to one by its index here."""
    letters, numbers = size
    found = []
    for cell in range(letters * numbers):
        letter, number = divmod(cell, numbers)
        if number + length <= numbers:
            found.append(tuple(range(cell, cell + length)))
        if length > 1 and letter + length <= letters:
            found.append(tuple(range(cell, cell + length * numbers, numbers)))
    return tuple(found)


def zone(rules: Rules, placement: Placement) -> set[int]:
    """The cells that a ship keeps other ships out of, its own included."""
    letters, numbers = rules.size
    return {
        cell + down * numbers + across
        for cell in placement
        for down, across in _REACH[rules.touch]
        if 0 <= cell // numbers + down < letters and 0 <= cell % numbers + across < numbers
    }


def between(one: int, other: int, rules: Rules) -> Placement:
    """The placement with these two ends."""
    first, last, numbers = min(one, other), max(one, other), rules.size[1]
    if first // numbers == last // numbers:
        return tuple(range(first, last + 1))
    if first % numbers == last % numbers:
        return tuple(range(first, last + 1, numbers))
    raise InputError(f"{format_placement((one, other), rules)} is not a straight line")


def format_placement(placement: Placement, rules: Rules) -> str:
    return f"{rules.cell_name(placement[0])}-{rules.cell_name(placement[-1])}"
