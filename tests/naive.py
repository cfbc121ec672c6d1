"""Slow, plain twins of the kernels. They use only the game layer, and list every layout."""

import random
from functools import cache
from itertools import combinations, product

import numpy as np
from hypothesis import strategies as st

from sunkcost import Fleet, Referee, Rules
from sunkcost.game.rules import FEEDBACK, TOUCH


def lines(rules, length):
    letters, numbers = rules.size
    across = {
        tuple(r * numbers + c + i for i in range(length))
        for r in range(letters)
        for c in range(numbers - length + 1)
    }
    down = {
        tuple((r + i) * numbers + c for i in range(length))
        for r in range(letters - length + 1)
        for c in range(numbers)
    }
    return sorted(across | down)


def clash(rules, one, other):
    for a, b in product(one, other):
        rows, columns = (
            abs(x - y) for x, y in zip(divmod(a, rules.size[1]), divmod(b, rules.size[1]), strict=True)
        )
        if {"any": rows + columns == 0, "corners": rows + columns <= 1, "none": max(rows, columns) <= 1}[
            rules.touch
        ]:
            return True
    return False


@cache
def all_layouts(rules):
    """Every legal layout, with interchangeable ships counted once."""
    conflict = cache(lambda one, other: clash(rules, one, other))
    layouts = [()]
    for ship in rules.fleet:
        options = lines(rules, ship.length)
        layouts = [
            (*some, new) for some in layouts for new in options if not any(conflict(new, old) for old in some)
        ]
    twins = [(i, j) for i, j in combinations(range(len(rules.fleet)), 2) if rules.fleet[i] == rules.fleet[j]]
    return [layout for layout in layouts if all(layout[i] < layout[j] for i, j in twins)]


def agrees(position, layout):
    """Whether the referee, holding this layout, would have announced the same."""
    taken = {cell for ship in layout for cell in ship}
    if any((shot.cell in taken) == (shot.result == "miss") for shot in position.shots):
        return False
    referee = Referee(Fleet(position.rules, layout))
    return all(referee.fire(shot.cell) == shot for shot in position.shots)


def layouts_of(position):
    return [layout for layout in all_layouts(position.rules) if agrees(position, layout)]


def occupancy(rules, layouts):
    """[cells]: the share of the layouts that cover each cell."""
    cells = [cell for layout in layouts for ship in layout for cell in ship]
    return np.bincount(cells, minlength=rules.cells) / len(layouts)


def random_position(rules, seed, shots=None):
    """Random shots at a random layout."""
    rng = random.Random(seed)
    referee = Referee(Fleet(rules, rng.choice(all_layouts(rules))))
    for cell in rng.sample(range(rules.cells), rng.randrange(rules.cells) if shots is None else shots):
        if referee.afloat:
            referee.fire(cell)
    return referee.position


SMALL = [("4x4", "3,2"), ("3x5", "a 2, b 2, 1"), ("4x4", "3,2,2"), ("4x5", "4,3,1"), ("1x7", "2,1,1")]
RULE_PAIRS = list(product(TOUCH, FEEDBACK))


@st.composite
def small_positions(draw, touch, feedback):
    size, fleet = draw(st.sampled_from(SMALL))
    rules = Rules.load(size=size, fleet=fleet, touch=touch, feedback=feedback)
    return random_position(rules, draw(st.integers(0, 2**32)))
