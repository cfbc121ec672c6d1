"""Games that end before the winner's fleet is found, and in which it is never shown."""

from pathlib import Path

import numpy as np
import pytest

from sunkcost import (
    Fleet,
    Position,
    Prior,
    Profile,
    Referee,
    Rules,
    StoredRun,
    advise,
    bench,
    check_bot,
    duel,
    place,
    posterior,
    replay,
)
from sunkcost.inference.batch import Batch
from sunkcost.inference.tables import tables
from sunkcost.opponents.learning import Opponent
from sunkcost.opponents.new_fleets import NewFleets
from sunkcost.opponents.placers.habits import draw
from sunkcost.opponents.placers.registry import make_placer

RULES, SMALL = Rules.load(), Rules.load(size="6x6", fleet="3,2,2")
QUICK = "adaptive:layouts=0"


def fleets(placer, count, rules=RULES):
    return map(tables(rules).decode, make_placer(placer, rules).place(np.arange(count), np.arange(count)))


def shot_at(fleet, cells):
    referee = Referee(fleet)
    for cell in cells:
        if referee.afloat:
            referee.fire(cell)
    return referee.position


def learned(positions):
    return Opponent(Prior(positions[0].rules), [Batch.of([each]) for each in positions])


def by_likelihood(positions):
    return posterior(Position(positions[0].rules), prior=learned(positions).belief()).grid.ravel()


def by_counting_hits(positions):
    hits = [shot.cell for each in positions for shot in each.shots if shot.result != "miss"]
    return 1 + np.bincount(hits, minlength=positions[0].rules.cells)


@pytest.mark.parametrize("placer", ["uniform", "edge", "centre"])
def test_the_cells_that_we_shoot_first_do_not_become_favourites(placer):
    """Every game ends when we have shot the top third of the board, so all our hits lie there."""
    hidden = list(fleets(placer, 60, SMALL))
    positions = [shot_at(fleet, range(12)) for fleet in hidden]
    truth = np.mean([cell < 12 for fleet in hidden for ship in fleet.ships for cell in ship])

    def error(learner):
        cells = learner(positions)
        return abs(cells[:12].sum() / cells.sum() - truth)

    assert error(by_likelihood) < 0.1 < error(by_counting_hits)


def test_misses_alone_teach_where_the_ships_are():
    low = Prior(SMALL, lambda _, cells: cells[0] >= 18).weights
    hidden = [tables(SMALL).decode(draw(SMALL, low, seed)) for seed in range(25)]
    cells = by_likelihood([shot_at(fleet, range(12)) for fleet in hidden])
    assert cells[:12].sum() < 0.25 * cells[24:].sum()


def test_games_of_one_shot_invent_no_habit():
    opponent = learned([shot_at(fleet, [14]) for fleet in fleets("uniform", 60, SMALL)])
    assert max(opponent.habits.values()) < 0.25


@pytest.mark.parametrize("text", ["", "C3 miss, D4 miss", "C3 hit, C4 sunk 2, A1 hit, F6 miss"])
def test_the_chance_of_the_answers_is_their_share_of_the_layouts(text):
    position = Position.parse(text, SMALL)
    chances = NewFleets(Prior(SMALL)).from_shots(Batch.of([position])).chances[:, 0]
    for touch, chance in zip(("any", "corners", "none"), chances, strict=True):
        rules = Rules.load(SMALL, touch=touch)
        exact = posterior(Position.parse(text, rules)).layouts / posterior(Position(rules)).layouts
        assert chance == pytest.approx(exact, rel=0.15)


def test_habits_are_learned_from_answers_alone():
    apart = learned([shot_at(fleet, range(60)) for fleet in fleets("spread", 20)])
    assert apart.habits["ships never touch"] > 0.55
    fleet = place(seed=1)
    again = Opponent(Prior(RULES), [np.array(tables(RULES).encode(fleet))])
    for _ in range(3):
        again.learn(Batch.of([shot_at(fleet, range(50))]))
    assert again.belief().shares.max() > 0.8
    again.learn(Batch.of([shot_at(place(seed=2), range(50))]))
    assert again.belief().shares.max() < 0.5


def test_a_fleet_that_was_sunk_is_remembered_without_being_shown():
    fleet = place(seed=1)
    belief = learned([shot_at(fleet, range(100))] * 3).belief()
    assert tables(RULES).decode(belief.fleets[belief.shares.argmax()]) == fleet


@pytest.mark.parametrize("rules", [RULES, Rules.load(fleet="2,3,5,3,4", feedback="silent")])
def test_a_profile_of_lost_games_changes_the_advice(rules):
    profile, fleet = Profile.open("Ann", create=True), Fleet.parse("A1-A5 C1-C4 J8-J10 E1-E3 G10-H10")
    for _ in range(6):
        profile.record(RULES, outgoing=shot_at(fleet, range(30)))
    chances = advise(Position(rules), "density", profile="Ann").posterior.probability
    assert min(chances["A5"], chances["C4"]) > 0.8 and chances["B3"] < 0.1 < chances["F5"] < 0.5


def test_an_opponent_who_uses_every_cell_in_turn_is_read():
    use, hidden = np.zeros(SMALL.cells), []
    for seed in range(60):
        weights = Prior(SMALL, lambda _, cells: 20.0 ** -use[list(cells)].sum()).weights
        hidden.append(tables(SMALL).decode(draw(SMALL, weights, seed)))
        use[np.concatenate(hidden[-1].ships)] += 1
    plain, ours = bench("lattice", QUICK, rules=SMALL, fleets=hidden, games=60, match=60, workers=1).agents
    assert ours.mean.value < plain.mean.value - 3


def test_it_learns_in_a_match_though_it_loses_every_game_at_first():
    fleet = place(seed=3)
    ships = np.concatenate(fleet.ships).tolist()

    class Seer:
        """Misses nine times, and then no more."""

        def shoot(self, position, rng):
            return next(c for c in position.unshot if (c in ships) == (len(position.shots) >= 9))

    class Same:
        def place(self, rules, rng):
            return fleet

    won = duel(QUICK, Seer, games=20, match=20, placer=Same, reveal=False, workers=1).records["won"][:, 0]
    assert not won[0] and won[-5:].all()


def test_the_benchmarks_adapting_rival_plays_a_match():
    rival = f"{Path(__file__).parents[2]}/benchmarks/results/rival.py:Rival"
    assert duel(rival, "random", games=4, match=4, reveal=False, workers=1).a.win_rate.value == 1


class Listener:
    heard = []  # noqa: RUF012

    def shoot(self, position, rng):
        return rng.choice(position.unshot)

    def gameover(self, won, fleet):
        self.heard.append((won, len(fleet.ships) if fleet else None))


@pytest.mark.parametrize(("reveal", "after_a_loss"), [(True, 3), (False, None)])
def test_only_the_flag_keeps_a_fleet_from_the_loser(reveal, after_a_loss):
    Listener.heard.clear()
    duel(Listener, "random", rules=SMALL, games=12, reveal=reveal, workers=1)
    assert set(Listener.heard) == {(True, 3), (False, after_a_loss)}


def test_check_bot_warns_of_a_bot_that_needs_the_fleet():
    class Needy(Listener):
        def gameover(self, won, fleet):
            return fleet.ships

    checked = check_bot(Needy, rules=SMALL)
    (check,) = (each for each in checked.checks if each.status != "pass")
    assert checked.passed and "shown the fleet" in check.name
    assert "--no-reveal" in check.advice


def test_a_stored_run_and_a_replay_keep_the_flag(cli, tmp_path):
    command = (
        f"duel {QUICK} lattice --size 6x6 --fleet 3,2,2 --games 12 --match 12 --placer spread --workers 1"
    )
    path = tmp_path / "run.db"
    found = cli(f"{command} --no-reveal --json --store", path).json
    assert found["reveal"] is False and StoredRun(path).result.to_json() == found
    assert "no reveal" in cli("runs show", path).out
    assert cli(f"{command} --store", path).refuses("played with --no-reveal")
    terms = {"rules": SMALL, "game": 11, "match": 12, "placer": "spread"}
    stored = StoredRun(path).replay(game=11).to_json()
    assert stored == replay(QUICK, "lattice", reveal=False, **terms).to_json()
    assert any(
        StoredRun(path).replay(game=n).to_json() != replay(QUICK, "lattice", **terms | {"game": n}).to_json()
        for n in range(11, 0, -1)
    )
