"""Reading a typed fleet: each ship as a range, as its two ends or as its cells, perhaps beside its name."""

import re
from itertools import pairwise
from typing import NamedTuple

from sunkcost.errors import InputError
from sunkcost.game.placement import Placement, between, joined
from sunkcost.game.rules import MAX_SHIPS, Rules
from sunkcost.game.ship import MAX_CELLS
from sunkcost.notation.words import Words, refuse_two_numbers

_FILLERS = ("fleet", "game", "ship", "and", "aircraft", "from", "start", "end", "name", "cells")
_PARTINGS = (r"[\])};|/\n]", r"[\])};|/\n,\t]")
"""What may part ships that are given as lone cells: first without the comma, which may also part cells."""


class Typed(NamedTuple):
    given: list[Placement]
    names: dict[str, int]
    """Which of them each name stands beside."""


def read_ships(text: str, rules: Rules) -> Typed:
    """From plain text without comments. Lone cells are joined into ships if that makes up the fleet."""
    words, gaps = Words(text, rules), list[str]()
    given, names = typed = Typed([], {})
    while words:
        if len(given) > MAX_SHIPS * MAX_CELLS:
            raise InputError(f"the fleet has more ships than the limit of {MAX_SHIPS}")
        if words.is_cell():
            gaps.append("\n" if len(given) in names.values() else words[0].gap)
            given.append(words.take_placement())
        elif name := words.take_name() or words.take_short_name():
            if name in names:
                raise InputError(f"the fleet names the {name} twice")
            names[name] = len(given)
        elif words[0].is_number or words[0].key in _FILLERS:
            words.take()
        else:
            raise InputError(f"{words.take_chunk()} is not a ship: write its two ends, such as A1-A5")
    if not given:
        refuse_two_numbers(text)
    given, names = typed if len(given) <= len(rules.fleet) else _joined(typed, gaps, rules)
    names_follow = len(given) in names.values()
    return Typed(given, {name: index - names_follow for name, index in names.items()})


def _joined(typed: Typed, gaps: list[str], rules: Rules) -> Typed:
    """Lone cells taken in pairs, or in the groups that their gaps make. If no way fits, as typed."""
    given, names = typed
    ways = [[n for n, gap in enumerate(gaps) if not n or re.search(part, gap)] for part in _PARTINGS]
    for starts in (*ways, list(range(0, len(given), 2))):
        bounds = [*starts, len(given)]
        if len(starts) == len(rules.fleet) and set(names.values()) <= set(bounds):
            groups = [given[a:b] for a, b in pairwise(bounds)]
            if all(len(group) == 1 or max(map(len, group)) == 1 for group in groups):
                ships = [group[0] if len(group) == 1 else _join(group, rules) for group in groups]
                return Typed(ships, {name: bounds.index(index) for name, index in names.items()})
    if len(given) > MAX_SHIPS:
        raise InputError(f"the fleet has more ships than the limit of {MAX_SHIPS}")
    return typed


def _join(parts: list[Placement], rules: Rules) -> Placement:
    cells = [part[0] for part in parts]
    return between(cells[0], cells[1], rules) if len(cells) == 2 else joined(cells, rules)
