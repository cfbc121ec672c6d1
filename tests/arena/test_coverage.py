"""Each kind of interval that is printed holds the truth at least 93% of the time, from two matches up."""

import numpy as np
import pytest
from scipy.stats import binom

from sunkcost import bench, duel, stats, tournament
from sunkcost.game import Rules
from sunkcost.stats import ratings

LEAST = 0.93
SCHEDULES = [
    [1] * 2,
    [1] * 3,
    [1] * 5,
    [1] * 10,
    [1] * 30,
    [20] * 2,
    [20] * 5,
    [5] * 30,
    [50, 2],
    [20, 20, 3],
]
"""The games in each match. The last match of a run may be short."""
schedules = pytest.mark.parametrize("sizes", SCHEDULES, ids=lambda sizes: f"{sum(sizes)}-in-{len(sizes)}")
SHOTS = {
    "a strong agent": (44.4, lambda rng, n: rng.gamma(24, 1.85, n).round()),
    "a random shooter": (101 - 1 / 0.18, lambda rng, n: 101 - rng.geometric(0.18, n)),
    "misses in one phase": (1.5, lambda rng, n: rng.geometric(0.4, n) - 1),
    "a paired difference": (0, lambda rng, n: rng.laplace(0, 5, n).round() * (rng.random(n) < 0.5)),
}


def coverage(truth, estimate, runs=1000):
    rng = np.random.default_rng(0)
    found = [estimate(rng) for _ in range(runs)]
    return np.mean([each.low <= truth <= each.high for each in found if not np.isnan(each.low)])


def matches_of(sizes):
    return np.arange(len(sizes)).repeat(sizes)


@schedules
@pytest.mark.parametrize("kind", SHOTS)
def test_means(kind, sizes):
    (truth, draw), matches = SHOTS[kind], matches_of(sizes)

    def estimate(rng):
        # What an agent learns early helps or harms it all through a match.
        form = rng.integers(-3, 4, len(sizes))[matches] * (sizes[0] > 1)
        return stats.mean(draw(rng, len(matches)) + form, matches)

    assert coverage(truth, estimate) >= LEAST


@pytest.mark.parametrize("sizes", SCHEDULES[5:], ids=str)
@pytest.mark.parametrize(("truth", "alike"), [(0.5, 2), (0.5, 30), (0.85, 5), (0.3, 1000)])
def test_rates_over_matches(sizes, truth, alike):
    matches = matches_of(sizes)

    def estimate(rng):
        chances = rng.beta(truth * alike, (1 - truth) * alike, len(sizes))
        return stats.rate(rng.random(len(matches)) < chances[matches], matches)

    assert coverage(truth, estimate) >= LEAST


@pytest.mark.parametrize("games", [2, 3, 4, 5, 10, 30, 200])
def test_rates_of_single_games(games):
    truths, wins = np.linspace(0.001, 0.999, 999)[:, None], np.arange(games + 1)
    low, high = np.array([(e.low, e.high) for e in (stats.rate(np.arange(games) < k) for k in wins)]).T
    assert (binom.pmf(wins, games, truths) * ((low <= truths) & (truths <= high))).sum(axis=1).min() >= LEAST


@pytest.mark.parametrize("sizes", [[20] * 2, [20] * 5, [50, 2]], ids=str)
def test_shots_in_won_duels(sizes):
    matches = matches_of(sizes)

    def estimate(rng):
        shots = rng.normal(0, 3, len(sizes))[matches] + rng.normal(40, 8, len(matches))
        won = rng.random(len(matches)) < rng.beta(3, 3, len(sizes))[matches]
        return stats.count(shots[won].round(), 100, matches[won])

    assert coverage(40, estimate) >= LEAST


@pytest.mark.parametrize("sizes", [[1] * 2, [1] * 5, [1] * 80, [20] * 2, [20] * 5, [50, 2]], ids=len)
@pytest.mark.parametrize("lead", [50, 300])
def test_ratings(sizes, lead):
    truth, upper = np.array([lead, 0, -lead]), np.triu(np.ones((3, 3)), 1)[:, :, None]
    chance, starts = 1 / (1 + 10 ** ((truth[None, :] - truth[:, None]) / 400)), np.cumsum([0, *sizes[:-1]])

    def estimate(rng):
        # The pairs play the same deals, so they share their luck, and half of a match's deals go alike.
        luck, shared = rng.random(sum(sizes)), rng.random(len(sizes))[matches_of(sizes)]
        won = upper * (np.where(rng.random(len(luck)) < 0.5, luck, shared) < chance[:, :, None])
        return ratings(np.add.reduceat(2 * (won + (upper - won).transpose(1, 0, 2)), starts, axis=2))[0]

    assert coverage(lead, estimate, 250) >= LEAST


def test_a_mean_at_a_gates_early_stop():
    test = stats.SequentialTest(3200, 6, 0.5)

    def plain(rng):
        gains = rng.normal(0, 9, test.most)
        return stats.mean(gains[: (games := test.stop(gains))]), games

    assert coverage(0, lambda rng: plain(rng)[0]) < LEAST
    assert coverage(0, lambda rng: test.widened(*plain(rng))) >= LEAST


def test_a_gates_table_allows_for_its_looks(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("lab freeze few --size 5x5 --fleet 3,2 --fleets 400 --seed 1")
    cli("lab declare early density random --holdout few --looks 3")
    shown, stored = cli("lab run early --workers 1").out, cli("lab run early --json").json
    paired = stored["paired"]
    wide = stats.student(paired["value"], paired["se"], stored["games"], 0.05 / 3)
    assert f"{-wide:+.3f}" in shown and wide.low < paired["low"]


def test_no_interval_of_a_count_goes_below_zero():
    def lows(value):
        if isinstance(value, dict):
            for key, each in value.items():
                if str(key).endswith("interval"):
                    yield each[0] or 0
                elif key not in ("differences", "lost"):
                    yield from lows(each)
        elif isinstance(value, list):
            for each in value:
                yield from lows(each)

    terms = {"rules": Rules.load(size="5x5", fleet="3,2"), "games": 2, "workers": 1}
    solos = [each.solo for each in tournament("density", "random", **terms).standings]
    results = [bench("density", "random", **terms), duel("density", "random", **terms), *solos]
    assert min(lows([each.to_json() for each in results])) == 0


def test_no_interval_passes_the_number_of_cells():
    found = bench("density", "random", rules=Rules.load(size="4x4", fleet="2"), games=2, workers=1)
    first, other = found.agents
    assert other.mean.high == other.mean_turns.high == 16 and other.mean.low == 0
    assert (other.minus(first).low, other.minus(first).high) == (-16, 16)
