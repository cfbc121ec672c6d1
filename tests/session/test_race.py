"""Two boards: the turns against `Game`, and the chance of winning against duels played one by one."""

import random
from types import SimpleNamespace

import naive
import numpy as np
import pytest

from sunkcost import Fleet, InputError, Position, Race, Referee, Rules, place
from sunkcost.agents.registry import make_agent
from sunkcost.agents.seat import Seat
from sunkcost.forecast.person import Person
from sunkcost.forecast.winning import WORK, prospects
from sunkcost.game.turns import Game, Turn, volley_size
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import UNIFORM
from sunkcost.inference.effort import Effort

SMALL = Rules.load(size="4x4", fleet="3,2,2", feedback="sunk")
FLEET = "A1-A5 C1-C4 E1-E3 G1-G3 I1-I2"
TURNS = [{}, {"turns": "again"}, {"turns": "salvo"}, {"volley": 2}, {"turns": "again", "limit": 11}]


class Reader:
    def shoot(self, position, rng):
        return position.unshot[0]


def seen(game, first):
    cells = [game.rules.cell_name(shot.cell) for shot in game.position(1).shots]
    mine = Position(game.rules, game.position(0).shots)
    return Race.of(mine, game.fleets[0], cells, first=("you", "them")[first])


@pytest.mark.parametrize("changes", [*TURNS, {"turns": "salvo", "limit": 10}], ids=str)
def test_the_turns_follow_from_the_two_lists_of_shots(changes):
    rules, rng = Rules.load(SMALL, **changes), random.Random(0)
    for seed in range(12):
        game = Game((place(rules, seed=seed), place(rules, seed=99 + seed)), seed % 2)
        while not game.over:
            race = seen(game, seed % 2)
            assert (race.turn, race.guns, race.winner) == (("you", "them")[game.mover], game.guns, None)
            game.fire(rng.sample(game.position(game.mover).unshot, game.guns))
        race = seen(game, seed % 2)
        assert (race.winner, race.turn) == ({0: "you", 1: "them", None: "draw"}[game.winner], None)
        assert race.incoming == game.position(1)
        assert race.prospects()[:2] == (game.winner == 0, game.winner is None)
        for side, name in enumerate(("you", "them")):
            assert race.volleys(name) == [len(each.shots) for each in game.volleys if each.side == side]


def test_a_volley_may_be_half_entered_and_a_side_behind():
    race = Race.of("A1 miss, A2 miss", FLEET, "I1 I2", first="them", rules="salvo")
    assert (race.turn, race.guns, race.volley("them"), race.volley()) == ("them", 3, 5, 4)
    assert Race.of("A1 miss", FLEET, "I1 I2 J1 J2 J3", first="them", rules="salvo").guns == 3
    assert Race.of("", FLEET, "I1 I2 J1", first=None, rules="salvo").to_json() == {
        "turn": "you",
        "guns": 4,
        "winner": None,
        "incoming": ["I1 hit", "I2 sunk destroyer", "J1 miss"],
    }


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("changes", TURNS, ids=str)
def test_the_chance_is_that_of_duels_against_every_layout(changes, first):
    rules = Rules.load(SMALL, **changes)
    mine, opening, ends = Fleet.parse("A1-A3 B1-B2 C2-C3", rules), "D4 D3 A4 B3 A1", []
    start = Position.parse("A1 miss, B2 hit, C3 miss, B3 hit, A4 miss", rules)
    seat = Seat(make_agent("lattice", rules))
    seat.begin_game(0)
    for layout in naive.layouts_of(start):
        game = Game((mine, Fleet(rules, layout)), first)
        for side, cells in enumerate((opening.split(), [shot.cell for shot in start.shots])):
            for cell in cells:
                game._referees[side].fire(cell)
        while not game.over:
            own = game.position(game.mover)
            game.fire(
                own.unshot[: game.guns]
                if game.mover
                else seat.shoot(Batch.of([own], 0, Effort.ROUGH), game.guns)
            )
        ends.append(game.winner)
    sides = start, Race.of(start, mine, opening).incoming
    found = prospects(sides, mine, Turn(first, volley_size(rules)), Reader, UNIFORM, 0)
    win, draw = np.mean([end == 0 for end in ends]), np.mean([end is None for end in ends])
    assert 0 < win < 1 and found.win == pytest.approx(win, abs=0.15 if changes == TURNS[2] else 0.01)
    assert found.draw == pytest.approx(draw, abs=0.01)


def test_on_a_crowded_board_my_side_is_played_as_well_as_the_advice_is():
    rules = Rules.load("gamepigeon-8")
    now = (Position(rules), Position(rules)), place(rules, seed=0), Turn(0, 1)
    # `lattice` needs 30.8 shots there from quick odds, and the champion without its search 30.5.
    assert prospects(*now, "random", UNIFORM, 0, 25 * WORK).shots_left < 30.63


def test_both_sides_can_run_out_of_shots():
    found = Race.of("", "A1-A4 C1-C3 H7-H8", rules="sploosh-kaboom").prospects("random")
    assert 0.35 < found.win < 0.5 and found.win + found.draw == pytest.approx(1, abs=0.01)
    assert found.their_shots_left > 50 > found.shots_left > 24


def test_a_grid_that_leaves_open_which_ship_is_down():
    grid = Position.parse(". . . .\nx x x .\n. . . .\n. . . .\n1 sunk", Rules.load(SMALL, turns="salvo"))
    assert 0 < Race.of(grid, "A1-A3 B1-B2 C2-C3", "A1 D4 B1", first=None).prospects().win < 1


@pytest.mark.parametrize(
    ("incoming", "words"),
    [
        ("E5 E5", "E5 is shot twice"),
        ("E5 Z6", "Z6 is off the board"),
        ("E5 FF6 D4", "'FF6' is not a cell"),
        ("A1 miss", "by the fleet it is A1 hit"),
        ("A1 A2 A3 A4 A5 C1 C2 C3 C4 E1 E2 E3 G1 G2 G3 I1 I2 J1", "J1 comes after your last ship"),
    ],
)
def test_shots_that_cannot_be_are_refused(incoming, words):
    with pytest.raises(InputError, match=words):
        Race.of("", FLEET, incoming)


def test_a_game_is_reviewed_for_both_sides_and_recorded_lost_or_won():
    rules = Rules.load(SMALL, turns="salvo")
    game = Game((place(rules, seed=1), place(rules, seed=2)))
    while not game.over:
        game.fire(game.position(game.mover).unshot[: game.guns])
    race, done = seen(game, 0), []
    found = race.review(progress=lambda *counts: done.append(counts))
    assert [len(side.steps) for side in found[:2]] == [len(game.position(side).shots) for side in (0, 1)]
    assert found.swing[0][:2] == (0, 0) and 0 < found.swing[0].win < 1
    assert found.swing[-1].win == (game.winner == 0) and found.swing[2:] == list(race.swing(start=2))
    assert done == sorted(done) and done[-1][0] == done[-1][1]
    with pytest.raises(InputError, match="by the fleet it is"):
        race.record("Ann", game.fleets[0])
    [unseen] = race.record("Ann").games()
    [shown] = Race.parse(race.text()).record("Ann", game.fleets[1]).games()
    assert (unseen.outgoing, unseen.incoming) == (game.position(0), game.position(1))
    assert shown.fleet == game.fleets[1]


def test_the_chart_of_a_review_is_bounded_by_the_game(monkeypatch):
    monkeypatch.setattr("sunkcost.session.race._CHART_WORK", 3 * SMALL.cells)
    race = Race.of("A1 m, A2 m, A3 m, A4 m, B1 m", "A1-A3 B1-B2 C2-C3", "D1 D2 D3 D4 C1", rules=SMALL)
    assert [point.shots for point in race.review("density").swing] == [0, 2, 4, 5]


@pytest.mark.parametrize(("agent", "style"), [("memory", [0, 1]), ("parity", [2, 3]), ("density", [5])])
def test_a_persons_style_is_read_from_their_shots(agent, style):
    seat, referee = Seat(make_agent(agent, Rules.load())), Referee(Fleet.parse(FLEET))
    seat.begin_game(1)
    for _ in range(35):
        referee.fire(*seat.shoot(referee.position, 1))
    assert (
        Person(referee.position).shares[style].sum()
        > 0.6
        > Person(Position(Rules.load())).shares[style].sum()
    )


def test_against_a_person_no_shot_of_theirs_moves_the_chance_far():
    shots = ["E5", "F6", "D4", "C3"]
    *misses, hit = np.diff([Race.of("", FLEET, shots[:n], first=None).prospects().win for n in range(5)])
    assert min(misses) > -0.08 and hit < 0.05


def test_my_side_needs_the_shots_that_the_belief_leaves(monkeypatch):
    race = Race.of("", "A1-A3 B1-B2 C2-C3", rules=SMALL)
    before = race.prospects("density")
    model = SimpleNamespace(layers=[0], shots_left=lambda inputs: np.full(len(inputs), 8.0))
    monkeypatch.setattr("sunkcost.forecast.winning.Model.load", lambda *_, **__: model)
    after = race.prospects("density")
    assert (
        after.shots_left == pytest.approx(8, abs=0.1)
        and before.shots_left > 9
        and after.win > before.win + 0.1
    )
