"""Lists of layouts, the search over them and rollouts, against plain play and the optimal solver."""

from collections import Counter
from math import prod

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sunkcost
from sunkcost import Fleet, Position, Prior, Referee, Rules
from sunkcost.agents.adaptive import Adaptive
from sunkcost.agents.champion import Champion
from sunkcost.agents.lattice import SHIPPED, Hunter, read_table
from sunkcost.agents.registry import make_agent
from sunkcost.agents.rollout import cross_fit
from sunkcost.arena.games import play_solo
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief
from sunkcost.inference.layouts import every_layout
from sunkcost.inference.tables import tables
from sunkcost.kernels.search.playout import playouts
from sunkcost.kernels.search.tree import new_memo
from sunkcost.solvers.optimal import solve

GAMES = [
    *({"size": "3x4", "fleet": "3,2,2", "feedback": each} for each in ("silent", "sunk", "name", "reveal")),
    {"size": "3x4", "fleet": "a 2, b 2, 1", "touch": "corners", "feedback": "name-hits"},
    {"size": "3x7", "fleet": "2,1,1,1,1,1", "touch": "none", "feedback": "sunk"},
    {"size": "4x4", "fleet": "XX/X., 3", "blocked": "B2", "feedback": "reveal"},
]


def encoded(rules, layouts):
    return np.array([tables(rules).encode(Fleet(rules, layout)) for layout in layouts], np.int16)


def shots_for_every_layout(agent, seed=0):
    fleets = encoded(agent.rules, naive.all_layouts(agent.rules))
    agent.begin_match(len(fleets))
    return play_solo(agent, np.full(len(fleets), seed), fleets).shots


def plain_shots(agent, position, layout, first):
    """Shots to finish against one layout, through the plain referee."""
    referee = Referee(Fleet(agent.rules, layout))
    for cell in [*(shot.cell for shot in position.shots), first]:
        referee.fire(cell)
    while referee.afloat:
        referee.fire(agent.shoot(Batch.of([referee.position]), np.ones(1, int))[0, 0])
    return len(referee.position.shots) - len(position.shots)


def leaning(ship, cells):
    return 1 + sum(cells) * ship.length


def chances_under(rules, layouts, apart):
    """Of each layout under the prior `leaning`, by an opponent who keeps ships apart with that chance."""
    strict = Rules.load(rules, touch="none")
    weights = np.array([prod(map(leaning, rules.fleet, layout)) for layout in layouts], float)
    spaced = weights * [layout in naive.all_layouts(strict) for layout in layouts]
    return (1 - apart) * weights / weights.sum() + apart * spaced / spaced.sum()


@pytest.mark.parametrize("feedback", ["silent", "sunk", "name", "name-hits"])
@given(seed=st.integers(0, 2**32))
def test_the_list_gives_each_layout_its_weight(feedback, seed):
    rules = Rules.load(size="3x5", fleet="2,2,1", feedback=feedback)
    position, layouts = naive.random_position(rules, seed, 5), naive.all_layouts(rules)
    chances, again = chances_under(rules, layouts, 0.3), layouts[seed % len(layouts)]
    belief = Belief(Prior(rules, leaning, apart=0.3).belief.ways, encoded(rules, [again]), np.array([0.01]))
    shot, expected, found = {each.cell for each in position.shots}, Counter(), Counter()
    for layout, chance in zip(layouts, chances, strict=True):
        if naive.agrees(position, layout):
            expected[frozenset(ship for ship in layout if set(ship) - shot)] += chance + 0.01 * (
                layout == again
            )
    for slots, weight in zip(*every_layout(Batch.of([position]).believing(belief), 0, 10**4), strict=True):
        ships = (tables(rules).placements(slot // 64)[slot % 64] for slot in slots)
        found[frozenset(ship for ship in ships if set(ship) - shot)] += weight
    assert found == pytest.approx(expected)


def test_ships_that_nothing_tells_apart_are_listed_once_and_too_many_layouts_not_at_all():
    rules = Rules.load(**GAMES[5])
    empty, count = Batch.of([Position(rules)]), len(naive.all_layouts(rules))
    assert len(every_layout(empty, 0, count).weights) == count and every_layout(empty, 0, count - 1) is None


@pytest.mark.parametrize("game", GAMES)
def test_the_search_knows_the_shots_of_its_policy_and_exactly_its_lead_over_that(game):
    champion = Champion(rules := Rules.load(**game), layouts=1000)
    plain = shots_for_every_layout(make_agent(champion.base, rules), 3).mean()
    assert champion.search.shots_left(Batch.of([Position(rules)], 3), 0) == pytest.approx(plain)
    assert plain - shots_for_every_layout(champion, 3).mean() == pytest.approx(champion.gains.mean())
    assert champion.gains.mean() > 0


def test_under_a_limit_it_plays_for_the_chance_of_finishing():
    rules = Rules.load(size="5x5", fleet="3,2", limit=9)
    champion, unlimited = Champion(rules), Champion(Rules.load(size="5x5", fleet="3,2"))
    ours, plain, quickest = map(shots_for_every_layout, (champion, Champion(rules, candidates=1), unlimited))
    assert (ours <= 9).mean() > max((plain <= 9).mean(), (quickest <= 9).mean())
    assert (ours <= 9).mean() - (plain <= 9).mean() == pytest.approx(champion.gains.mean())


@pytest.mark.parametrize(("text", "searched"), [("B2 hit", False), ("A1 hit, A2 sunk destroyer", True)])
def test_in_salvo_only_the_last_ship_is_searched(text, searched):
    rules = Rules.load("salvo", size="5x5", fleet="cruiser 3, destroyer 2")
    (champion := Champion(rules)).begin_game(np.zeros(1))
    chosen = champion.searched(Batch.of([Position.parse(text, rules)]), np.full((1, 1), -1), np.ones(1, int))
    assert (chosen[0, 0] >= 0) == searched


def test_under_a_prior_the_search_weighs_each_layout():
    rules = Rules.load(size="3x5", fleet="3,2")
    prior, chances = Prior(rules, leaning, apart=0.5), chances_under(rules, naive.all_layouts(rules), 0.5)
    searching, plain = (Adaptive(rules, prior=prior) for _ in range(2))
    plain.champion.search.candidates = 1
    before, after = (chances @ shots_for_every_layout(agent) for agent in (plain, searching))
    assert plain.champion.search.shots_left(
        Batch.of([Position(rules)]).believing(prior.belief), 0
    ) == pytest.approx(before)
    assert before - after == pytest.approx(chances @ searching.champion.gains) and after < before


def test_the_memo_changes_no_result():
    rules, seeds = Rules.load(), np.arange(4)
    fleets = encoded(rules, [sunkcost.place(seed=seed).ships for seed in range(4)])
    roomy, cramped = (Champion(rules, layouts=1500) for _ in range(2))
    cramped.search.memo = cramped.search.memo[:1]
    one, other = (play_solo(agent, seeds, fleets).batch.boards.log for agent in (roomy, cramped))
    assert (one == other).all() and (roomy.gains == cramped.gains).all() and roomy.gains.any()


@pytest.mark.parametrize(
    ("size", "fleet"), [("3x3", "2"), ("4x3", "2"), ("4x4", "3"), ("3x4", "3,2"), ("3x3", "2,2")]
)
def test_the_search_is_within_a_hundredth_of_perfect_play_and_never_beats_it(size, fleet):
    rules = Rules.load(size=size, fleet=fleet)
    best = solve(Position(rules)).shots
    assert best - 1e-9 <= shots_for_every_layout(Champion(rules)).mean() <= 1.01 * best


@pytest.mark.parametrize("seed", range(3))
def test_playouts_average_to_plain_play(seed):
    rules = Rules.load(size="4x4", fleet="3,2")
    agent, position = Hunter(rules, read_table(SHIPPED)), naive.random_position(rules, seed, shots=4)
    layouts, first = naive.layouts_of(position), position.unshot[3]
    arguments = encoded(rules, layouts), np.full(len(layouts), first), agent.table[None], new_memo(1)
    shots = playouts(agent.setting, Batch.of([position]).boards, *arguments)
    assert shots.mean() == pytest.approx(
        np.mean([plain_shots(agent, position, layout, first) for layout in layouts])
    )


def test_cross_fitting_needs_held_out_evidence():
    base, wobble = np.full(8, 20.0), np.array([0.1, 0.1, -0.1, -0.1] * 2)
    lucky_in_one_fold = base + np.array([-5, 1] * 4) + wobble
    better_in_both = base - 1 + wobble
    assert cross_fit(np.array([base, lucky_in_one_fold]), z=0) == 0
    assert cross_fit(np.array([base, lucky_in_one_fold, better_in_both]), z=1) == 2
    assert cross_fit(np.array([base, base - 1 + 30 * wobble]), z=1) == 0


def test_rollouts_start_at_their_number_of_layouts():
    specs = "exact", "rollout:layouts=0", "rollout:layouts=500,fleets=16,z=0"
    exact, never, late = (score.shots for score in sunkcost.bench(*specs, games=15, workers=1).agents)
    assert (exact == never).all() and (exact != late).any()
