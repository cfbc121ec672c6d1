from collections import Counter
from itertools import product
from math import comb, prod

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from sunkcost import Fleet, ImpossiblePosition, InputError, Position, Referee, Rules, place, posterior
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief, Way
from sunkcost.inference.effort import Budget
from sunkcost.inference.odds import odds
from sunkcost.inference.sweep import Sweep
from sunkcost.opponents.placers.uniform import Uniform

SWEPT = Budget(sweep=1 << 22)


def labelled_layouts(position):
    """Every agreeing layout as placement indexes, once for each way to tell equal ships apart."""
    fleet, index = position.rules.fleet, Batch.of([position]).tables.index
    orders = [
        order
        for order in product(*([j for j, other in enumerate(fleet) if other == ship] for ship in fleet))
        if len(set(order)) == len(fleet)
    ]
    return [
        tuple(index[layout[j]] for j in order) for layout in naive.layouts_of(position) for order in orders
    ]


def weigh(position, weights):
    """The total weight, and each ship's chance of each placement."""
    using, ships = np.zeros(weights.shape), range(len(weights))
    for layout in labelled_layouts(position):
        using[ships, layout] += prod(weights[ships, layout])
    return using[0].sum(), using / using[0].sum()


@pytest.mark.parametrize(
    ("rules", "layouts"),
    [
        ("russian", 1_855_545_978_831_780),
        ("gamepigeon-10", 1_855_545_978_831_780),
        ("german", 26_509_655_816_984),
        ("gamepigeon-8", 382_820_608),
        ("gamepigeon-9", 213_723_152),
    ],
)
def test_empty_boards_are_exact_unasked(rules, layouts):
    found = posterior(Position.parse("", rules))
    assert found.layouts == layouts
    assert found.grid.sum() == pytest.approx(found.position.rules.ship_cells)
    np.testing.assert_allclose(found.grid, found.grid.T[::-1])


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
@given(data=st.data())
def test_matches_brute_force(touch, feedback, data):
    position = data.draw(naive.small_positions(touch, feedback))
    layouts, found = naive.layouts_of(position), odds(Batch.of([position]), effort=SWEPT)
    assert found.layouts[0] == len(layouts) * position.rules.relabellings
    np.testing.assert_allclose(found.cells[0], naive.occupancy(position.rules, layouts), atol=1e-12)


@pytest.mark.parametrize("feedback", ["sunk", "name-hits", "silent"])
@pytest.mark.parametrize("seed", range(6))
def test_the_count_agrees_with_the_sweep_on_many_twins(feedback, seed):
    rules = Rules.load(size="5x6", fleet="a 3, b 3, c 2, d 2, e 2, f 1, g 1", feedback=feedback)
    referee, rng = Referee(place(rules, seed=seed)), np.random.default_rng(seed)
    for ship in rng.choice(7, 3, replace=False):
        referee.fire(rng.choice(referee.fleet.ships[ship]))
    for cell in rng.choice(referee.position.unshot, seed, replace=False):
        referee.fire(cell)
    batch = Batch.of([referee.position])
    counted, swept = odds(batch, effort=Budget(count=10**11)), odds(batch, effort=Budget(sweep=1 << 26))
    assert counted.layouts[0] == swept.layouts[0] > 0
    np.testing.assert_allclose(counted.cells, swept.cells, atol=1e-12)


@pytest.mark.parametrize("touch", ["any", "none"])
@pytest.mark.parametrize("by_length", [False, True])
@given(data=st.data())
def test_weights_match_brute_force(touch, by_length, data):
    position = data.draw(naive.small_positions(touch, "name"))
    batch = Batch.of([position])
    weights = np.random.default_rng(1).uniform(0.2, 3, (len(position.rules.fleet), 64))
    if by_length:
        weights = weights[batch.geometry.shape]
    found, (total, chances) = (
        odds(batch.believing(Belief([Way(1, touch, weights, 1)])), SWEPT),
        weigh(position, weights),
    )
    assert found.totals[0] == pytest.approx(total)
    alike = batch.geometry.shape == batch.geometry.shape[:, None] if by_length else np.eye(len(weights))
    np.testing.assert_allclose(alike @ found.placements[0], alike @ chances, atol=1e-12)


def test_counts_past_the_precision_of_floats_are_exact():
    # On a strip where ships may touch, one-cell ships take any set of cells.
    found = posterior(Position.parse("", Rules.load(size="4x25", fleet=[1] * 21)))
    assert found.layouts == comb(100, 21) > 2**64


def test_a_count_too_large_to_settle_is_not_called_exact():
    assert not posterior(Position.parse("", Rules.load(size="10x26", fleet=[1] * 30))).exact


@pytest.mark.parametrize("text", ["", "A1 sunk 1, C3 hit"])
def test_draws_are_uniform(text):
    position = Position.parse(text, Rules.load(size="4x5", fleet="3,2,1,1", touch="none"))
    layouts = labelled_layouts(position)
    drawn = Counter(map(tuple, Sweep(Batch.of([position])).draw(np.arange(30 * len(layouts))).tolist()))
    assert set(drawn) == set(layouts) and chisquare(list(drawn.values())).pvalue > 1e-3


def test_the_uniform_placer_fills_a_crowded_board_evenly():
    rules, seeds = Rules.load("gamepigeon-9"), np.arange(4000)
    placer = Uniform(rules)
    fleets = [placer.tables.decode(fleet) for fleet in placer.place(seeds, seeds)]
    assert all(Fleet.parse(str(fleet), rules) == fleet for fleet in fleets[:50])
    assert placer.tables.decode(placer.place(seeds[7:8], seeds[:1])[0]) == fleets[7]
    seen = naive.occupancy(rules, [fleet.ships for fleet in fleets])
    np.testing.assert_allclose(seen, posterior(Position(rules)).grid.ravel(), atol=0.03)


@pytest.mark.parametrize("fleet", ["a 3, b 2, c 2", "3,2,1,1"])
def test_a_batch_is_swept_exactly(fleet):
    rules = Rules.load(size="4x5", fleet=fleet, touch="none")
    positions = [naive.random_position(rules, seed, seed) for seed in range(8)]
    batch = Batch.of(positions)
    by_length = batch.geometry.length == np.unique(batch.geometry.length)[:, None]
    expected = [weigh(position, np.ones((len(rules.fleet), 64)))[1] for position in positions]
    np.testing.assert_allclose(
        by_length @ odds(batch, effort=SWEPT).placements, by_length @ expected, atol=1e-12
    )


def test_a_sweep_that_outgrows_its_memory_says_so():
    batch = Batch.of([Position.parse("", "gamepigeon-8")])
    assert [Sweep(batch, budget=budget).possible for budget in (0, 10**4, 10**6, 10**7)] == [False] * 3 + [
        True
    ]


def test_verdicts_on_tight_fleets_are_certain():
    # With its margin a ship of three takes 8 cells of 100, so thirteen cannot fit.
    with pytest.raises(InputError, match="does not fit"):
        posterior(Position(Rules.load(size="9x9", fleet=[3] * 13, touch="none")))
    stripes = ", ".join(f"{letter}{number} miss" for letter in "CG" for number in range(1, 10))
    cells = "A4 B4 H4 I4 A7 B7 H7 I7 E5 D5 F5"
    text = stripes + "".join(f", {cell} miss" for cell in cells.split())
    with pytest.raises(ImpossiblePosition, match="is impossible"):
        posterior(Position.parse(text, "gamepigeon-9"))
