from collections import Counter

import naive
import numpy as np
import pytest
from scipy.stats import chisquare

import sunkcost
from sunkcost import Fleet, Position, Referee, Rules
from sunkcost.agents.registry import make_agent
from sunkcost.game.presets import PRESETS
from sunkcost.inference.batch import Batch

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


def test_random_takes_the_water_in_every_order_equally_often():
    rules = Rules.load(size="1x5", fleet="2", blocked="A3")
    orders = Counter(choices("random", "", seeds=4800, rules=rules, shots=4))
    assert len(orders) == 24 and chisquare(list(orders.values())).pvalue > 0.001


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
            assert agent.scores(batch)[batch.unshot].max() < 2
            walk = naive_walk(referee, shot.cell) if shot.result == "hit" else iter(())


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_played_and_beats_random(preset):
    fleets = [sunkcost.place(preset, seed=seed) for seed in range(3)]
    random, *rungs = sunkcost.bench(
        "random", *LADDER, rules=preset, games=60, fleets=fleets, workers=1
    ).agents
    assert all(rung.minus(random).high < 0 for rung in rungs if preset not in ("russian", "gamepigeon-10"))
    assert all(rung.mean.value < random.mean.value for rung in rungs)
