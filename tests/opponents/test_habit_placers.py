from collections import Counter
from dataclasses import replace

import naive
import numpy as np
import pytest
from scipy.stats import chisquare

from sunkcost import Fleet, Rules
from sunkcost.opponents.placers.registry import make_placer

HABITS = ("edge", "centre", "spread", "clustered")


def fleets(spec, rules, count):
    placer = make_placer(spec, rules)
    return [placer.tables.decode(each) for each in placer.place(np.arange(count), np.arange(count))]


def coordinates(spec):
    """[2, fleets, ship cells], from the middle of the board."""
    return np.array(np.divmod([sum(each.ships, ()) for each in fleets(spec, Rules.load(), 200)], 10)) - 4.5


@pytest.mark.parametrize("rules", [Rules.load(), Rules.load(size="4x7", fleet="3,2,2,1", touch="corners")])
@pytest.mark.parametrize("spec", HABITS)
def test_fleets_are_legal_varied_and_follow_from_their_own_seed(spec, rules):
    placed = fleets(spec, rules, 20)
    assert all(Fleet.parse(str(fleet), rules) == fleet for fleet in placed)
    assert len(set(placed)) > 15
    assert fleets(spec, rules, 3) == placed[:3]


def test_each_placer_has_its_habit():
    border = {
        spec: (abs(coordinates(spec)).max(axis=0) == 4.5).mean() for spec in ("edge", "uniform", "centre")
    }
    assert border["edge"] > 2 * border["uniform"] > 4 * border["centre"]
    assert coordinates("clustered").var(axis=2).mean() < 0.6 * coordinates("uniform").var(axis=2).mean()


def test_spread_is_uniform_over_the_fleets_that_never_touch():
    rules = Rules.load(size="4x4", fleet="3,2")
    counts = Counter(fleet.ships for fleet in fleets("spread", rules, 5000))
    assert set(counts) == set(naive.all_layouts(replace(rules, touch="none")))
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_spread_refuses_a_fleet_that_must_touch(cli):
    assert cli("bench random --size 2x3 --fleet 3,3 --placer spread").refuses("spread", "does not fit")
