"""The built-in priors, and the quick odds under them."""

from itertools import product
from math import prod

import naive
import numpy as np
import pytest

import sunkcost
from sunkcost import InputError, Position, Rules, posterior
from sunkcost.game import PRESETS
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Budget, Effort
from sunkcost.inference.odds import odds
from sunkcost.inference.tables import tables
from sunkcost.kernels.sample.ways import Ways, estimate_ways
from sunkcost.opponents.placers.registry import make_placer
from sunkcost.opponents.priors import PRIORS, default_prior, make_prior

APART = "A1 hit, A2 sunk destroyer, C5 hit, C6 hit, C7 sunk cruiser, B5 miss, B1 miss, D7 miss"
OPEN_HIT = "E5 miss, C3 miss, F6 hit"


def occupancy(rules, fleets):
    cells = [cell for fleet in fleets for ship in tables(rules).decode(fleet).ships for cell in ship]
    return np.bincount(cells, minlength=rules.cells) / len(fleets)


@pytest.mark.parametrize("name", ["edge", "centre", "clustered", "spread", "edge+spread"])
def test_a_placers_prior_foretells_its_fleets(name):
    rules, games = Rules.load(), np.arange(3000)
    seen = occupancy(rules, make_placer(name, rules).place(games * 7919, games))
    fitted, plain = (posterior("", prior=prior).grid.ravel() for prior in (name, "uniform"))
    assert (fitted - seen).std() < min(0.02, 0.6 * (plain - seen).std())


def test_sequential_gives_the_odds_of_placing_the_shortest_ship_first():
    rules = Rules.load(size="5x5", fleet="4,3,2")
    long, middle, short = (tables(rules).placements(ship) for ship in range(3))
    truth = np.zeros(rules.cells)
    for first in short:
        seconds = [each for each in middle if not set(each) & set(first)]
        for second in seconds:
            thirds = [each for each in long if not set(each) & {*first, *second}]
            for third in thirds:
                truth[[*first, *second, *third]] += 1 / (len(short) * len(seconds) * len(thirds))
    ours, plain = (posterior("", rules=rules, prior=each).grid.ravel() for each in ("sequential", "uniform"))
    assert abs(ours - truth).max() < abs(plain - truth).max() / 3
    assert [default_prior(PRESETS[name]) for name in ("sploosh-kaboom", "salvo")] == [
        "sequential",
        "stranger",
    ]


@pytest.mark.parametrize(
    "changes",
    [
        {"size": "2x3", "fleet": "3,3"},
        {"size": "1x4", "fleet": "2"},
        {"size": "5x5", "fleet": "XX/X., 2", "blocked": "B2", "feedback": "silent"},
        {"size": "6x6", "fleet": "2,2,1,1,1,1", "touch": "corners"},
        {"size": "6x6", "fleet": "2,2,1,1,1,1", "touch": "none", "turns": "salvo"},
    ],
    ids=str,
)
def test_a_stranger_can_be_played_under_any_rules(changes):
    rules = Rules.load(**changes)
    assert sum(way.share for way in make_prior("stranger", rules).belief.ways) == pytest.approx(1)
    assert sunkcost.advise(Position(rules), prior="stranger").shots_left >= rules.ship_cells - 1e-9
    sunkcost.bench("champion:prior=stranger,layouts=100", rules=rules, games=3, workers=1)


def test_the_shots_reweigh_the_ways_and_the_count_stays_exact():
    start, later = (posterior(text, prior="stranger") for text in ("", APART))
    assert not start.exact and start.error <= 0.003 and start.layouts == posterior("").layouts
    assert (start.prior, start.habit) == ("stranger", None)
    assert dict(start.belief)["uniform"] == pytest.approx(0.3, abs=0.01)
    assert dict(later.belief)["human, never touching"] > dict(start.belief)["human, never touching"]
    touching = dict(posterior("A1 hit, A2 sunk destroyer, B1 hit", prior="stranger").belief)
    assert touching["spread"] == 0 and sum(touching.values()) == pytest.approx(1)
    assert posterior(APART, prior="uniform:apart=0.7").habit.startswith(
        "They seem to keep their ships apart ("
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_estimate_of_several_ways_is_their_sum_where_one_ship_is_free(seed):
    """It then has no overlaps to allow for, and with level weights for that ship it is exact."""
    rules, rng = Rules.load(size="4x4", fleet="3,2", feedback="name-hits"), np.random.default_rng(seed)
    position = Position.parse("B2 hit 3, D4 miss", rules)
    batch, weights = Batch.of([position]), rng.uniform(0.2, 2, (2, 2, 64))
    weights[:, 1] = weights[:, 1, :1]
    by_way, found, expected = np.zeros((1, 2)), np.zeros((1, 2, 64)), np.zeros((2, 2, 64))
    ways = Ways(weights, weights, np.ones((2, 3)), np.arange(2), np.array([0]), np.array([2]))
    estimate_ways(batch.geometry, batch.boards, ways, by_way, found)
    for way, layout in product(range(2), naive.layouts_of(position)):
        fleet = [batch.tables.index[cells] for cells in layout]
        expected[way, range(2), fleet] += prod(weights[way, range(2), fleet])
    assert by_way[0] == pytest.approx(expected[:, 0].sum(axis=1))
    assert found[0] == pytest.approx(expected.sum(axis=0))


@pytest.mark.parametrize(("preset", "most"), [("classic", 0.008), ("gamepigeon-8", 0.06)])
@pytest.mark.parametrize("text", ["", OPEN_HIT])
def test_quick_odds_are_close_to_sampled_ones(preset, most, text):
    position = Position.parse(text, PRESETS[preset])
    batch = Batch.of([position]).believing(make_prior("stranger", position.rules).belief)
    quick, sampled = odds(batch, Effort.BULK), odds(batch, Budget(slide=3000))
    assert (quick.cells - sampled.cells).std() < most and abs(quick.shares - sampled.shares).max() < 0.05


def test_the_champion_gains_by_expecting_a_stranger():
    agents = "champion:layouts=0", "champion:layouts=0,prior=stranger"
    plain, expecting = sunkcost.bench(*agents, placer="spread", games=150, workers=1).agents
    assert expecting.minus(plain).high < -1


def test_every_placer_of_the_pool_is_a_prior_and_a_bad_mix_is_refused():
    assert {way.name for way in make_prior("pool", Rules.load()).belief.ways} < PRIORS.keys()
    with pytest.raises(InputError, match="did you mean 'spread'"):
        make_prior("edge+spred", Rules.load())


@pytest.mark.parametrize("level", ["exact", "lattice", "champion", "adaptive"])
def test_the_engine_opens_differently_from_game_to_game(level):
    def opening(seed):
        session = sunkcost.Session.start(None, level, seed=seed)
        session.play("A1")
        return session.game.position(1).shots[0].cell

    assert len(set(map(opening, range(8)))) > 2


def test_advice_opens_by_its_seed_unless_the_belief_has_a_favourite_corner():
    corner = sunkcost.Prior(Rules.load(), lambda _, cells: 1 + 1000 * (0 in cells))
    firsts = [{sunkcost.advise("", prior=each, seed=n).cells[0] for n in range(6)} for each in (None, corner)]
    assert len(firsts[0]) > 2 and all(cell // 10 + cell % 10 < 9 for cell in firsts[1])
