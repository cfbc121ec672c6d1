"""The kernels under the posterior and the arena, each against its naive twin."""

from collections import Counter

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from sunkcost import Fleet, Position, Referee, Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Budget
from sunkcost.inference.odds import odds, per_ship_density
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.pick import top_cells
from sunkcost.kernels.core.referee import fire, hide
from sunkcost.kernels.core.rng import derive
from sunkcost.kernels.core.wrecks import settle
from sunkcost.kernels.count.walk import NO_TWINS, list_layouts
from sunkcost.kernels.sample.fleets import uniform_fleets
from sunkcost.kernels.sample.smc import sample
from sunkcost.opponents.placers.registry import make_placer


def many_seeds(count):
    return derive(np.zeros(count, np.int64), np.arange(count))


def arrays(position):
    batch = Batch.of([position])
    return batch.geometry, batch.boards.marks[0], batch.boards.allowed[0]


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
def test_the_compiled_referee_announces_what_the_plain_one_does(touch, feedback):
    rules = Rules.load(size="5x7", fleet="a 3, b 3, 2, 2, 1", touch=touch, feedback=feedback)
    t, games = tables(rules), np.arange(10)
    fleets = make_placer("uniform", rules).place(many_seeds(10), games)
    volleys = np.array([np.random.default_rng(game).permutation(rules.cells) for game in games])
    batch = Batch.empty(rules, games)
    fire(t.geometry, t.feedback, hide(t.geometry, fleets), batch.boards, games, volleys)
    for game in games:
        referee = Referee(t.decode(fleets[game]))
        for cell in volleys[game]:
            if referee.afloat:
                referee.fire(cell)
        assert batch.position(game) == referee.position


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
@given(data=st.data())
def test_the_walk_lists_each_layout(touch, feedback, data):
    position = data.draw(naive.small_positions(touch, feedback))
    listed, complete = list_layouts(*arrays(position), 50_000, 10**12, NO_TWINS)
    found = Counter(tuple(sorted(tables(position.rules).decode(fleet).ships)) for fleet in listed)
    expected = Counter(
        tuple(sorted(layout)) for layout in naive.layouts_of(position) * position.rules.relabellings
    )
    assert complete and found == expected


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
@given(data=st.data())
def test_the_sampler_is_unbiased_even_with_few_fleets_a_population(touch, feedback, data):
    position = data.draw(naive.small_positions(touch, feedback))
    layouts, runs = naive.layouts_of(position), 1000
    batch = Batch.of([position]).take(np.zeros(runs, np.int64))
    batch.seeds[:] = many_seeds(runs)
    found = odds(batch, effort=Budget(sample=8))
    covered = found.cells * found.totals[:, None]
    expected = naive.occupancy(position.rules, layouts) * len(layouts) * position.rules.relabellings
    assert (abs(covered.mean(axis=0) - expected) <= 5 * covered.std(axis=0) / runs**0.5 + 1e-9).all()


@pytest.mark.parametrize(
    ("rules", "shots"),
    [
        (Rules.load("gamepigeon-9"), 0),
        (Rules.load("german"), 25),
        (Rules.load(size="20x20", fleet=[5, 4, 3] * 8), 130),
    ],
)
def test_the_sampler_finds_fleets_on_crowded_boards_and_over_many_open_hits(rules, shots):
    placer = make_placer("uniform", rules)
    referee = Referee(placer.tables.decode(placer.place(many_seeds(1), np.arange(1))[0]))
    for cell in np.random.default_rng(0).permutation(rules.cells)[:shots]:
        referee.fire(cell)
    fleets, weights = sample(*arrays(referee.position), np.empty((0, 0)), 4000, 1)
    assert weights.any()
    for fleet in fleets[weights > 0][:10]:
        assert naive.agrees(referee.position, Fleet.parse(str(placer.tables.decode(fleet)), rules).ships)


@pytest.mark.parametrize("touch", ["any", "corners", "none"])
def test_random_fleets_are_uniform_over_layouts(touch):
    rules = Rules.load(size="3x5", fleet="3,2,1", touch=touch)
    fleets, _ = uniform_fleets(tables(rules).geometry, many_seeds(60_000), 10**6)
    drawn, counts = np.unique(fleets, axis=0, return_counts=True)
    assert {tables(rules).decode(fleet).ships for fleet in drawn} == set(naive.all_layouts(rules))
    assert chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
@given(data=st.data())
def test_settling_never_guesses(touch, feedback, data):
    position = data.draw(naive.small_positions(touch, feedback))
    batch = Batch.of([position])
    settled = settle(batch.geometry, batch.boards)
    hits = {shot.cell for shot in position.shots if shot.result != "miss"}
    closed = hits - set(np.flatnonzero(settled.open_hits[0]))
    down = Counter(batch.geometry.length[~settled.afloat[0]])
    for layout in naive.layouts_of(position):
        sunk = [ship for ship in layout if hits.issuperset(ship) and feedback != "silent"]
        wrecks = {cell for ship in sunk for cell in ship}
        assert closed <= wrecks and down <= Counter(map(len, sunk))
        if feedback == "reveal":
            assert closed == wrecks and down == Counter(map(len, sunk))


@given(st.integers(0, 2**32))
def test_density_counts_each_ship_afloat_alone(seed):
    rules = Rules.load(size="4x5", fleet="4,3,2", feedback="reveal")
    position = naive.random_position(rules, seed)
    wrecks = [shot.cells for shot in position.shots if shot.cells]
    blocked = {shot.cell for shot in position.shots if shot.result == "miss"}.union(*wrecks)
    hits = {shot.cell for shot in position.shots} - blocked
    expected = np.zeros(rules.cells)
    for length in {4, 3, 2} - set(map(len, wrecks)):
        for line in naive.lines(rules, length):
            if blocked.isdisjoint(line) and not hits.issuperset(line):
                expected[list(line)] += 7.0 ** len(hits.intersection(line))
    np.testing.assert_allclose(per_ship_density(Batch.of([position]), 7.0)[0], expected)


def test_top_cells_takes_the_best_unshot_cells_and_breaks_ties_evenly():
    batch = Batch.of([Position.parse("A1 miss", Rules.load(size="1x6", fleet="2"))]).take(
        np.zeros(3000, np.int64)
    )
    scores = np.tile([9.0, -1, 5, 2, 2, 2], (3000, 1))
    chosen = top_cells(scores, batch.boards.marks, np.arange(3000) % 2 + 2, many_seeds(3000))
    assert (chosen[:, 0] == 2).all() and (chosen[::2, 2] == -1).all() and (chosen[:, 1] != chosen[:, 2]).all()
    assert set(chosen[:, 1]) == {3, 4, 5} and chisquare(np.bincount(chosen[:, 1])[3:]).pvalue > 0.001
