import json
from itertools import pairwise, permutations

import naive
import numpy as np
import pytest

import sunkcost
from sunkcost import Fleet, Position, Referee, Rules
from sunkcost.agents.registry import make_agent
from sunkcost.game.presets import PRESETS
from sunkcost.inference.batch import Batch
from sunkcost.lab.studies import ladder

LADDER = ("adjacent", "memory", "parity")


def choices(agent, text, seeds=1, rules="classic", shots=1):
    """The agent's volleys under each seed, as cell names."""
    position = Position.parse(text, rules)
    batch = Batch.of([position] * seeds)
    batch.seeds[:] = np.arange(seeds)
    volleys = make_agent(agent, position.rules).shoot(batch, np.full(seeds, shots))
    return [" ".join(map(position.rules.cell_name, volley)) for volley in volleys.tolist()]


@pytest.mark.parametrize("agent", LADDER)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("E5 hit", "E4"),
        ("E5 hit, E4 hit", "E3"),
        ("E5 hit, E4 hit, E3 miss", "E6"),
        ("E5 hit, E4 miss, E6 miss", "D5"),
        ("E5 hit, E4 miss, E6 miss, D5 hit, C5 miss", "F5"),
        ("E1 hit", "E2"),
        ("A9 miss, A10 hit", "B10"),
    ],
)
def test_the_walk_goes_left_right_up_down(agent, text, expected):
    assert set(choices(agent, text, seeds=4)) == {expected}


def test_a_volley_takes_every_end_of_the_walk():
    assert choices("adjacent", "E5 hit, E4 hit", shots=4) == ["E3 E6 D5 F5"]


def test_only_memory_returns_to_an_unexplained_hit():
    text = "E5 hit, E4 miss, E6 hit, E7 hit, E8 sunk cruiser"
    assert set(choices("memory", text, seeds=20)) == {"D5"}
    assert len(set(choices("adjacent", text, seeds=20))) > 10


def test_parity_hunts_on_either_colour_but_only_one_a_game():
    rules = Rules.load()
    colours = [
        {sum(divmod(rules.parse_cell(name), 10)) % 2 for name in volley.split()}
        for volley in choices("parity", "", seeds=4, shots=50)
    ]
    assert {frozenset(each) for each in colours} == {frozenset({0}), frozenset({1})}


def naive_walk(referee, first):
    """The study's walk as a plain loop. Yields each cell to shoot, until a sinking or a dead end."""
    letters, numbers = referee.fleet.rules.size
    for down, across in (0, -1), (0, 1), (-1, 0), (1, 0):
        letter, number = divmod(first, numbers)
        while True:
            letter, number = letter + down, number + across
            cell = letter * numbers + number
            if not (0 <= letter < letters and 0 <= number < numbers) or cell not in referee.position.unshot:
                break
            yield cell
            result = referee.position.shots[-1].result
            if result == "sunk":
                return
            if result == "miss":
                break


@pytest.mark.parametrize("seed", range(25))
def test_adjacent_agrees_with_its_naive_twin(seed):
    rules = Rules.load(size="4x5", fleet="4,3,1")
    layouts = naive.all_layouts(rules)
    referee, agent = Referee(Fleet(rules, layouts[seed * 97 % len(layouts)])), make_agent("adjacent", rules)
    walk = iter(())
    while referee.afloat:
        batch, expected = Batch.of([referee.position], seed), next(walk, None)
        shot = referee.fire(agent.shoot(batch, np.array([1]))[0, 0])
        if expected is not None:
            assert shot.cell == expected
        else:
            assert not agent.scores(batch)[batch.unshot].any()
            walk = naive_walk(referee, shot.cell) if shot.result == "hit" else iter(())


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_played_and_beats_random(preset):
    fleets = [sunkcost.place(preset, seed=seed) for seed in range(3)]
    random, *rungs = sunkcost.bench(
        "random", *LADDER, rules=preset, games=60, fleets=fleets, workers=1
    ).agents
    assert all(rung.minus(random).high < 0 for rung in rungs if preset not in ("russian", "gamepigeon-10"))
    assert all(rung.mean.value < random.mean.value for rung in rungs)


def test_the_calculation_agrees_with_listing_every_order_of_shots():
    needs = [max(order.index(0), order.index(1)) + 1 for order in permutations(range(4))]
    turns = [2 * a - 1 if a <= b else 2 * b for a in needs for b in needs]
    expected = np.mean(turns), np.mean(np.array(turns) % 2)
    assert ladder.random_duel(Rules.load(size="2x2", fleet="2")) == pytest.approx(expected)
    assert ladder.random_duel(ladder.RULES) == pytest.approx((182.01, 0.5388), rel=1e-4)


def test_the_report_keeps_the_order_and_matches_the_calculation(cli, tmp_path):
    found = cli("reproduce ladder --games 2000 --workers 1 --json --out", tmp_path).json
    rows, calculated = found["results"]["rows"], found["results"]["calculated"]
    assert found["results"]["published_order"]
    assert all(one["mean_turns"] > other["mean_turns"] for one, other in pairwise(rows[1:]))
    assert abs(rows[0]["mean_turns"] - calculated["mean_turns"]) < 3 * rows[0]["turns_se"]
    assert abs(rows[1]["a"]["win_rate"] - calculated["first_win_rate"]) < 3 * rows[1]["a"]["se"]
    assert json.loads((tmp_path / "report.json").read_text()) == found
    assert "| adjacent: wins | 92.1% | 9" in (tmp_path / "report.md").read_text()
    assert (tmp_path / "ladder.png").read_bytes().startswith(b"\x89PNG")


def test_reproduce_refuses_bad_input_before_playing(cli, tmp_path):
    (tmp_path / "file").touch()
    assert cli("reproduce lader").refuses("did you mean 'ladder'")
    assert cli("reproduce ladder --games 0").refuses("games")
    assert cli("reproduce ladder --out", tmp_path / "file").refuses("cannot write")
