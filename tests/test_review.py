import random

import numpy as np
import pytest

from sunkcost import InputError, Position, Profile, Referee, Rules, advise, place, replay
from sunkcost.inference.belief import UNIFORM
from sunkcost.inference.methods import METHODS
from sunkcost.review import review, review_turns
from sunkcost.session.play import Session

TUG = Rules.load(size="1x4", fleet="2")
SMALL = Rules.load(size="4x4", fleet="3,2")


def test_a_game_worked_by_hand():
    # The ship has three places. A1 is in one and A2 in two; after a miss at A1, A3 is certain.
    found = review(Position.parse("A1 miss, A3 hit, A4 sunk", TUG), "exact", prior="uniform")
    assert [step.chance for step in found.steps] == pytest.approx([1 / 3, 1, 1 / 2])
    assert [step.loss for step in found.steps] == pytest.approx([1 / 3, 0, 0])
    assert (found.hits, found.par, found.luck) == pytest.approx((2, 13 / 6, 1 / 6))
    assert (found.accuracy, found.luck_sd) == pytest.approx((11 / 13, (2 / 9 + 1 / 4) ** 0.5))
    assert [(step.number, step.grade) for step in found.worst()] == [(1, "inaccuracy")]
    # Starting at A2 takes 2, 3 or 3 shots, and starting at A1 takes 2, 3 or 4.
    assert (found.shots_par, found.shots_lost, found.shots_luck) == pytest.approx((8 / 3, 1 / 3, 0))


def test_the_engine_finds_no_fault_with_itself():
    referee = Referee(place(SMALL, seed=4))
    while referee.afloat:
        referee.fire(advise(referee.position).shots[0])
    found = review(referee.position)
    assert (found.given_away, found.accuracy, found.shots_lost, found.worst()) == (0, 1, 0, [])


def test_a_blind_player_lacks_skill_and_not_luck():
    reviews = []
    for seed in range(40):
        referee = Referee(place(SMALL, seed=seed))
        for cell in random.Random(seed).sample(range(16), 16):
            if referee.afloat:
                referee.fire(cell)
        reviews.append(review(referee.position, "density", prior="uniform"))
    error = np.hypot.reduce([each.luck_sd for each in reviews])
    assert abs(sum(each.luck for each in reviews)) < 3 * error
    assert sum(each.given_away for each in reviews) > 10 * error


@pytest.mark.parametrize("rules", ["classic", "salvo", "gamepigeon-8"])
def test_shots_are_par_and_lost_less_luck(rules):
    game = replay("parity", rules=rules).to_json()["sides"][0]["position"]
    position = Position.parse(game, rules)
    whole, part = review(position, prior="uniform"), review(position.prefix(3))
    assert whole.shots_par + whole.shots_lost - whole.shots_luck == pytest.approx(len(position.shots))
    assert whole.shots_left == 0 and whole.shots_lost > 2 and whole.worst()
    assert part.shots_left == pytest.approx(advise(position.prefix(3)).shots_left)


def test_a_game_is_judged_under_the_prior_that_advised_it(cli, tmp_path):
    referee = Referee(place(seed=4))
    for _ in range(3):
        referee.fire(advise(referee.position, prior="human").shots[0])
    (tmp_path / "game.txt").write_text(str(referee.position))
    lost = [
        cli(f"review --json {flag}", tmp_path / "game.txt").json["shots_lost"]
        for flag in ("", "--prior human")
    ]
    assert lost[0] > 0 == lost[1]


def test_a_volley_is_judged_on_what_was_known_before_it():
    position = Position.parse("A2 hit, A1 miss, A3 sunk", Rules.load(TUG, turns="salvo"))
    found = review(position, "exact", volleys=[2, 1], prior="uniform")
    assert [step.chance for step in found.steps] == pytest.approx([2 / 3, 1 / 3, 1])
    assert [step.choice for step in found.steps] == [1, 2, 2]
    with pytest.raises(InputError, match="add up to the game's 3"):
        review(position, volleys=[2, 2])


def test_the_command_reads_a_list_of_shots(cli, tmp_path):
    path = tmp_path / "game.txt"
    path.write_text("A1 miss\nA3 hit\nA4 sunk\n")
    assert cli("review --size 1x4 --fleet 2 --json", path).json["worst"] == [1]
    text = cli("review --size 1x4 --fleet 2", path).out
    assert "inaccuracy" in text
    assert "your choices cost 0.3 shots" in text


def test_the_command_reads_a_saved_game_with_its_volleys(cli, tmp_path):
    session = Session.start(place(Rules.load(SMALL, turns="salvo"), seed=1), "random", seed=1)
    session.fire(["B2", "C3"])
    session.save(tmp_path / "game.json")
    first, second = cli("review --json", tmp_path / "game.json").json["steps"]
    assert first["chance"] == pytest.approx(second["chance"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "nothing to review"),
        ("A2 miss, A3 miss", "entry 2"),
        ("A1 hit, A2 sunk, A4 miss", "entry 3"),
        ('{"fleets":', "saved"),
    ],
)
def test_the_command_refuses(text, cause, cli, tmp_path):
    (tmp_path / "game.txt").write_text(text)
    assert cli("review --size 1x4 --fleet 2", tmp_path / "game.txt").refuses(cause)


def test_a_last_volley_that_the_win_cut_short_is_not_marked():
    rules, cut = Rules.load(size=6, fleet="3,2,2", volley=4), 0
    for seed in range(8):
        referee = Referee(place(rules, seed=seed))
        while referee.afloat:
            for cell in advise(referee.position).shots[::-1]:
                if referee.afloat:
                    referee.fire(cell)
        cut += len(referee.position.shots) % 4 > 0
        found = review(referee.position)
        assert (found.shots_lost, found.shots_left) == (0, 0)
    assert cut


@pytest.mark.parametrize("shown", [True, False])
def test_a_game_recorded_since_is_left_out_of_its_own_review(shown):
    profile, fleet = Profile.open("Ann", create=True), place(SMALL, seed=5)
    profile.record(SMALL, place(SMALL, seed=4))
    referee = Referee(fleet)
    while referee.afloat:
        referee.fire(advise(referee.position, profile="Ann").shots[0])
    then = review(referee.position, profile="Ann").to_json()
    profile.record(SMALL, fleet if shown else None, outgoing=referee.position)
    assert review(referee.position, profile="Ann").to_json() == then


def test_a_long_game_on_a_large_board_gets_no_more_work_than_a_short_one(monkeypatch):
    def work(turns):
        allowed.clear()
        misses = ", ".join(f"{rules.cell_name(cell)} miss" for cell in range(turns))
        next(review_turns(Position.parse(misses, rules), UNIFORM))
        return turns * max(allowed)

    def count(batch, weights, budget):
        allowed.append(budget.count)
        return real(batch, weights, budget._replace(count=1))

    rules, allowed, real = Rules.load(size=26, fleet="3,2"), [], METHODS["count"]
    monkeypatch.setitem(METHODS, "count", count)
    assert work(600) < 1.01 * work(20)
