"""The chance of finishing within the limit, against games played one by one with the plain referee."""

from dataclasses import replace

import naive
import numpy as np
import pytest

from sunkcost import Fleet, Position, Prior, Referee, Rules, advise, bench
from sunkcost.agents.lattice import Lattice
from sunkcost.agents.seat import Seat
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Effort
from sunkcost.inference.odds import odds

SMALL = Rules.load(size="4x4", fleet="3,2", feedback="sunk", limit=9)


def makes_it(position, layout, first):
    rules, referee = position.rules, Referee(Fleet(position.rules, layout))
    seat, volley = Seat(Lattice(rules)), list(map(rules.parse_cell, first))
    seat.begin_game(0)
    for shot in position.shots:
        referee.fire(shot.cell)
    while True:
        for cell in volley:
            if referee.afloat:
                position = position.after(referee.fire(cell))
        if position.finished or position.spent:
            return position.finished
        volley = seat.shoot(
            Batch.of([position], 0, Effort.ROUGH), min(rules.volley or 1, rules.limit - len(position.shots))
        )


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"volley": 3},
        {"fleet": "XX/X., 2", "blocked": "B2", "feedback": "silent"},
        {"touch": "none", "limit": 7},
    ],
    ids=str,
)
def test_it_is_exact_where_few_layouts_are_left(changes):
    position = Position.parse("A1 miss, C3 hit", Rules.load(SMALL, **changes))
    advice = advise(position, prior="uniform")
    expected = np.mean([makes_it(position, layout, advice.shots) for layout in naive.layouts_of(position)])
    assert 0 < expected < 1 and (advice.finish, advice.finish_error) == (pytest.approx(expected), 0)


def test_under_a_prior_it_is_within_its_error():
    def weight(ship, cells):
        return 20.0 if min(cells) < 4 else 1.0

    position = Position.parse("C3 miss", SMALL)
    advice, layouts = advise(position, "lattice", prior=Prior(SMALL, weight)), naive.layouts_of(position)
    made = [makes_it(position, layout, advice.shots) for layout in layouts]
    expected = np.average(made, weights=[np.prod([weight(0, ship) for ship in each]) for each in layouts])
    assert abs(advice.finish - expected) < 4 * advice.finish_error < abs(np.mean(made) - expected)


def test_the_shooter_is_not_told_which_ship_of_a_grid_is_down():
    """It may be the 3, or the 2 beside the 3."""
    start = Position.parse(". . . .\nx x x .\n. . . .\n. . . .\n1 sunk", replace(SMALL, limit=8))
    advice, hits, agent, made = advise(start, prior="uniform"), {4, 5, 6}, Lattice(start.rules), []
    for three, two in naive.all_layouts(start.rules):
        if hits <= {*three, *two} and hits.issuperset(three) != hits.issuperset(two):
            referee = Referee(Fleet(start.rules, (three, two)))
            for cell in hits:
                referee.fire(cell)
            position = start.after(referee.fire(advice.shots[0]))
            while not (position.finished or position.spent):
                seen = Batch.of([position])
                position = position.after(
                    referee.fire(agent.aim(seen, odds(seen).placements, np.ones(1, int))[0, 0])
                )
            made.append(position.finished)
    assert 0 < np.mean(made) < 1 and (advice.finish, advice.finish_error) == (pytest.approx(np.mean(made)), 0)


def test_the_empty_board_agrees_with_a_bench(cli):
    found = cli("advise --rules sploosh-kaboom --json").json
    played = bench("lattice", rules="sploosh-kaboom", games=4000, workers=1).agents[0].finish_rate
    assert abs(found["finish"] - played.value) < 4 * np.hypot(found["finish_error"], played.se) < 0.06
    assert "24 of 24 shots in hand" in cli("advise --rules sploosh-kaboom").out


def test_at_and_near_the_limit(cli):
    flags = "advise --size 1x9 --fleet 2 --limit 4 --volley 3"
    assert cli(f"{flags} --json", "A1 hit, A2 sunk").json["finish"] == 1
    found = cli(f"{flags} --json", "A1 miss, A2 miss, A3 miss").json
    assert (len(found["shots"]), found["finish"]) == (1, 0)
    assert "used up" in cli(flags, "A1 miss, A2 miss, A3 miss, A4 miss").out
    assert "finish" not in cli("advise --size 1x9 --fleet 2 --json").json
