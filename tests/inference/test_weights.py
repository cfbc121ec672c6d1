"""Posteriors under weights and beliefs, against a list of every layout."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from naive import agrees, all_layouts, clash, random_position, small_positions

from benchmarks.results import human_prior
from sunkcost import InputError, Position, Rules, posterior
from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief
from sunkcost.inference.effort import Budget, Effort
from sunkcost.inference.odds import odds
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.geometry import spread
from sunkcost.opponents.placers.registry import make_placer
from sunkcost.opponents.prior import Prior
from sunkcost.opponents.priors import HUMAN_FILE, make_prior

SMALL = Rules.load(size="4x5", fleet="a 3, b 2, c 2")
RIM = np.pad(np.zeros((8, 8), bool), 1, constant_values=True)


def lopsided(ship, cells):
    return (1 + cells[0] * ship.length % 5) * (cells[-1] != 3)


def is_apart(rules, layout):
    strict = Rules.load(rules, touch="none")
    return not any(clash(strict, one, other) for i, one in enumerate(layout) for other in layout[:i])


def naive_odds(position, apart=0.0, extra=()):
    """`extra` lists whole layouts, each with a chance of its own."""
    rules, layouts = position.rules, all_layouts(position.rules)
    weights = np.array([np.prod(list(map(lopsided, rules.fleet, layout))) for layout in layouts], float)
    chances = (1 - apart) * weights / weights.sum()
    if apart:
        weights *= [is_apart(rules, layout) for layout in layouts]
        chances += apart * weights / weights.sum()
    grid = np.zeros(rules.cells)
    for layout, chance in [*zip(layouts, chances, strict=True), *extra]:
        if agrees(position, layout):
            grid[[cell for ship in layout for cell in ship]] += chance
    return grid * rules.ship_cells / grid.sum() if grid.any() else None


@pytest.mark.parametrize(
    ("touch", "feedback"), [("any", "name"), ("any", "silent"), ("corners", "sunk"), ("none", "reveal")]
)
def test_weighted_odds_are_exact(touch, feedback):
    @given(small_positions(touch, feedback))
    def check(position):
        prior, expected = Prior(position.rules, lopsided), naive_odds(position)
        if expected is None:
            with pytest.raises(InputError, match="prior"):
                posterior(position, prior=prior)
            return
        found = posterior(position, prior=prior)
        assert found.layouts == posterior(position).layouts
        assert found.grid.ravel() == pytest.approx(expected, abs=1e-9)
        assert ((found.grid.ravel() == 0) == (expected == 0)).all()

    check()


def test_five_free_ships_are_weighed_exactly():
    position = Position.parse("A1 miss", Rules.load(size="3x3", fleet="a 2, b 2, c 1, d 1, e 1"))
    found = posterior(position, prior=Prior(position.rules, lopsided))
    assert found.grid.ravel() == pytest.approx(naive_odds(position))


@pytest.mark.parametrize("text", ["", "B2 hit, C3 hit", "A1 hit, A2 sunk b, D4 miss"])
def test_a_belief_about_touching_is_updated_by_the_position(text):
    position = Position.parse(text, SMALL)
    found = posterior(position, prior=Prior(SMALL, lopsided, apart=0.7))
    assert found.exact
    assert found.grid.ravel() == pytest.approx(naive_odds(position, apart=0.7))


def test_remembered_fleets_count_only_while_they_agree():
    layouts = [((0, 1, 2), (5, 6), (10, 11)), ((5, 6, 7), (0, 1), (10, 11)), ((2, 7, 12), (0, 5), (18, 19))]
    fleets = np.array([[tables(SMALL).index[ship] for ship in layout] for layout in layouts])
    belief = Belief(Prior(SMALL, lopsided).belief.ways, fleets, np.array([0.1, 0.2, 0.3]))
    for text in ("", "A1 hit, A2 hit", "A1 hit, A2 sunk b", "D1 hit"):
        position = Position.parse(text, SMALL)
        expected = naive_odds(position, extra=zip(layouts, belief.shares, strict=True))
        assert posterior(position, prior=belief).grid.ravel() == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(3))
def test_the_weighted_sampler_is_unbiased(seed):
    position = random_position(SMALL, seed, shots=3)
    batch, weights = Batch.of([position]), Prior(SMALL, lopsided).weights
    drawn = weighted.sample(batch, weights, 40_000, seed)
    index = tables(SMALL).index
    layouts = [layout for layout in all_layouts(SMALL) if agrees(position, layout)]
    total = sum(weights[range(3), [index[ship] for ship in layout]].prod() for layout in layouts)
    assert drawn.weights.sum() == pytest.approx(total, rel=0.02)
    cells = spread(batch.geometry, drawn.by_placement(weights.shape[1])[None])[0] / drawn.weights.sum()
    assert cells == pytest.approx(naive_odds(position), abs=0.02)


@pytest.mark.parametrize("text", ["E5 hit, E6 sunk destroyer", "A1 hit, A2 hit, A3 sunk cruiser, F6 hit"])
def test_the_fast_estimate_follows_the_exact_odds(text):
    position = Position.parse(text)
    prior = make_prior("human:apart=0.5", position.rules)
    chances = odds(Batch.of([position]).believing(prior.belief)).cells[0]
    exact = posterior(position, prior=prior, exact=True).grid.ravel()
    assert chances == pytest.approx(exact, abs=0.03)


def test_the_human_prior_and_placer_match_the_data():
    rules, games = Rules.load(), np.arange(2000)
    found = posterior(Position(rules), prior="human")
    assert not found.exact
    assert 0 < found.error < 0.005
    assert found.grid[RIM].sum() / 17 == pytest.approx(0.395, abs=0.005)
    fleets = make_placer("human", rules).place(games, games)
    on_rim = weighted.gather(rules, RIM.ravel(), False).sum(axis=2)[range(5), fleets]
    assert on_rim.sum(axis=1).mean() / 17 == pytest.approx(0.395, abs=0.015)
    assert json.loads(HUMAN_FILE.read_text())["games"] == 56_837


def test_the_fit_recovers_cell_totals(tmp_path):
    factors = np.linspace(0.7, 1.4, SMALL.cells)

    def odds(factors):
        return posterior(
            Position(SMALL), prior=Prior(SMALL, lambda _, cells: factors[list(cells)].prod())
        ).grid

    fitted = human_prior.fit_factors(SMALL, odds(factors).ravel(), fleets=30_000)
    assert odds(fitted) == pytest.approx(odds(factors), abs=0.012)
    table = tmp_path / "squares.csv"
    table.write_text("autoplay,ai_ships,square,games\n0,0,2,5\n0,0,2,1\n1,0,1,9\n0,1,1,9\n")
    assert human_prior.read_totals(table, 3).tolist() == [0, 6, 0]
    with pytest.raises(InputError, match="as published"):
        human_prior.read_totals(table, 1)


def test_the_hidden_mix_has_no_best_cell():
    grid = posterior(Position.parse(), prior="hidden").grid
    assert np.ptp(grid) < np.ptp(posterior(Position.parse()).grid) / 3


def test_advise_takes_a_prior(cli):
    position = "E5 hit, E6 sunk destroyer"
    plain, human = (cli(f"advise --json --prior {name}", position).json for name in ("uniform", "human"))
    assert (plain["agent"], human["agent"]) == ("champion", "champion")
    assert human["probability"]["A1"] > 1.5 * plain["probability"]["A1"]
    assert cli("advise --json --prior uniform:apart=1", position).json["probability"]["D4"] == 0


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--prior humane", "did you mean 'human'"),
        ("--prior human:apart=2", "from 0 to 1"),
        ("'A1 hit, B2 hit' --prior uniform:apart=1", "both the position and the prior"),
        ("--size 2x3 --fleet 3,3 --prior uniform:apart=1", "touch none"),
        ("--interactive --json", "cannot go with"),
    ],
)
def test_bad_priors_are_refused(cli, flags, words):
    assert cli(f"advise {flags}").refuses(words)


def test_bad_weights_are_refused():
    for weight in (0.0, -1.0, float("nan")):
        with pytest.raises(InputError, match="weights must be"):
            Prior(SMALL, lambda *_, weight=weight: weight)
    with pytest.raises(InputError, match="other rules"):
        posterior(Position.parse(), prior=Prior(SMALL))


def test_sliding_ships_follow_the_weights():
    batch = Batch.of([Position.parse("B2 hit", SMALL)]).believing(Prior(SMALL, lopsided).belief)
    assert odds(batch, Budget(slide=20_000)).cells == pytest.approx(
        odds(batch, Budget(count=10**9)).cells, abs=0.015
    )


def test_hurried_odds_under_a_belief_still_have_an_error():
    batch = replace(Batch.of([Position(Rules.load())], effort=Effort.ADVICE), haste=50)
    assert 0 < odds(batch.believing(make_prior("human:apart=0.5", batch.rules).belief)).error() < 0.03
