from collections import defaultdict
from fractions import Fraction

import naive
import pytest

from sunkcost import Fleet, InputError, Position, Referee, Rules
from sunkcost.game.rules import FEEDBACK
from sunkcost.solvers.optimal import solve


# From Canon-Regularis/mayflower.
@pytest.mark.parametrize(
    ("size", "ship", "shots"),
    [
        ("3x3", "2", 4.5),
        ("4x3", "2", 5.1176),
        ("4x4", "2", 6.0833),
        ("4x4", "3", 5.625),
        ("5x4", "3", 6.2273),
        ("4x4", "2,2", 8.669643),
    ],
)
def test_known_optima(size, ship, shots):
    assert solve(Position(Rules.load(size=size, fleet=ship))).shots == pytest.approx(shots, abs=5e-5)


def plain_value(position, layouts, cell):
    """Try every order of shots, asking the referee each time."""
    parts = defaultdict(list)
    for layout in layouts:
        referee = Referee(Fleet(position.rules, layout))
        for shot in position.shots:
            referee.fire(shot.cell)
        parts[position.after(referee.fire(cell))].append(layout)
    return 1 + sum(
        Fraction(len(part), len(layouts)) * min(plain_value(after, part, then) for then in after.unshot)
        for after, part in parts.items()
        if not after.finished
    )


@pytest.mark.parametrize("feedback", FEEDBACK)
@pytest.mark.parametrize(
    ("size", "fleet", "shots"), [("2x3", "2,1", 1), ("3x3", "2,2", 4), ("2x4", "a 2, b 2", 3)]
)
def test_every_cells_value_matches_a_plain_search(feedback, size, fleet, shots):
    position = naive.random_position(Rules.load(size=size, fleet=fleet, feedback=feedback), 3, shots)
    expected = {cell: plain_value(position, naive.layouts_of(position), cell) for cell in position.unshot}
    found = solve(position)
    assert found.values == pytest.approx({cell: float(value) for cell, value in expected.items()})
    assert found.cells == [cell for cell, value in expected.items() if value == min(expected.values())]


def test_a_finished_game_needs_no_shot():
    assert solve(Position.parse("A1 hit, A2 sunk 2", Rules.load(size="3x3", fleet="2"))).shots == 0


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({}, "2,000 layouts"),
        ({"size": "5x5", "fleet": "2"}, "100 were searched"),
        ({"size": "20x20", "fleet": "1"}, "cells in doubt"),
        ({"turns": "salvo"}, "Salvo"),
    ],
)
def test_what_is_out_of_reach_is_refused(rules, words):
    with pytest.raises(InputError, match=words):
        solve(Position(Rules.load(**rules)), most_positions=100)
