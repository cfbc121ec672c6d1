"""Bulk play where ships may not touch: the mean-field estimate, and the agent that spares margins."""

import naive
import numpy as np
import pytest

from sunkcost import InputError, Position, Rules, advise, bench, posterior
from sunkcost.agents.registry import make_agent
from sunkcost.agents.seat import Seat
from sunkcost.inference import odds as inference
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Budget
from sunkcost.inference.tables import unpack

RULES = Rules.load(size="4x6", fleet="3,2,1,1", touch="none", feedback="sunk")


def naive_mean_field(batch):
    """[cells], ship by ship with whole conflict matrices, for a position with at most one hit."""
    rules, ships = batch.rules, range(len(batch.rules.fleet))
    allowed = unpack(batch.boards.allowed[0])
    options = [
        [p for p, ok in zip(batch.tables.placements(s), allowed[s], strict=False) if ok] for s in ships
    ]
    clashes = [
        [np.array([[naive.clash(rules, p, q) for q in b] for p in a]) for b in options] for a in options
    ]
    odds = [np.full(len(each), 1 / len(each)) for each in options]
    for _ in range(4):
        clear = [
            np.prod([np.maximum(1 - clashes[a][b] @ odds[b], 1e-3) for b in ships if b != a], 0)
            for a in ships
        ]
        odds = [0.4 * old + 0.6 * new / new.sum() for old, new in zip(odds, clear, strict=True)]
    covers = [np.array([[cell in p for cell in range(rules.cells)] for p in each]) for each in options]
    for hit in np.flatnonzero(batch.boards.marks[0] > 1):
        total = sum(odds[s] @ covers[s][:, hit] for s in ships)
        for s in ships:
            over = covers[s][:, hit]
            odds[s][over] /= total
            odds[s][~over] *= (1 - odds[s][over].sum()) / odds[s][~over].sum()
    return sum(odds[s] @ covers[s] for s in ships)


@pytest.mark.parametrize("text", ["", "B2 miss, D6 miss, C4 miss", "A1 miss, C3 hit"])
def test_mean_field_matches_its_plain_twin(text):
    batch = Batch.of([Position.parse(text, RULES)])
    found = inference.odds(batch, effort=Budget(estimate=True)).cells[0]
    np.testing.assert_allclose(found, naive_mean_field(batch), atol=1e-12)


def test_mean_field_rules_out_nothing_possible():
    positions = [naive.random_position(RULES, seed) for seed in range(20)]
    batch = Batch.of(positions)
    estimated = inference.odds(batch, effort=Budget(estimate=True)).cells
    possible = np.array([naive.occupancy(RULES, naive.layouts_of(each)) for each in positions]) > 0
    assert (estimated[possible] > 0).all()


def test_bulk_odds_are_close_early_and_exact_later():
    stripes = ", ".join(f"{letter}{number} miss" for letter in "BDFH" for number in range(1, 11))
    early, later = (Position.parse(text, "russian") for text in ("E5 miss, C3 sunk, H7 hit", stripes))
    found = inference.odds(Batch.of([early, later])).cells
    assert 1e-6 < np.sqrt(np.mean((found[0] - posterior(early).grid.ravel()) ** 2)) < 0.03
    np.testing.assert_allclose(found[1], posterior(later).grid.ravel(), atol=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_scores_match_brute_force(seed):
    position = naive.random_position(RULES, seed, shots=seed)
    layouts, shot = naive.layouts_of(position), {each.cell for each in position.shots}
    worth, beside = np.zeros((2, RULES.cells))
    for ship in (ship for layout in layouts for ship in layout):
        worth[list(ship)] += 3 if shot & set(ship) else 1
        beside += [cell not in ship and naive.clash(RULES, ship, [cell]) for cell in range(RULES.cells)]
    scores = make_agent("crowded:finish=3,margin=0.1", RULES).scores(Batch.of([position]))[0]
    np.testing.assert_allclose(
        scores, worth / len(layouts) * np.exp(-0.5 * beside / len(layouts)), atol=1e-12
    )


@pytest.mark.parametrize("agent", ["exact", "crowded"])
def test_beats_density_in_shots_and_turns(agent):
    density, ours = bench("density", agent, rules="gamepigeon-9", games=40, seed=1, workers=1).agents
    assert ours.minus(density).high < 0
    assert ours.mean_turns.value < density.mean_turns.value


@pytest.mark.parametrize("agent", ["adaptive", "lattice", "crowded"])
def test_advice_rests_on_exact_odds_whoever_gives_it(agent):
    position = Position.parse("D4 miss, E5 miss", "gamepigeon-9")
    seat = Seat(make_agent(agent, position.rules))
    seat.begin_game(0)
    assert seat.shoot(position, 1) != [position.rules.parse_cell("C3")]
    assert [advise(position, each, prior="uniform").shots for each in (agent, "champion")] == [["C3"]] * 2


def test_refuses_rules_where_ships_may_touch():
    with pytest.raises(InputError, match="touch"):
        make_agent("crowded", Rules.load("classic"))
