import json
import shlex
from pathlib import Path

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunkcost import ImpossiblePosition, InputError, Position, Rules, Shot, posterior

KNOWN = json.loads((Path(__file__).parent / "data" / "positions.json").read_text())


def rules_from(flags):
    words = shlex.split(flags)
    options = {flag.removeprefix("--"): value for flag, value in zip(words[::2], words[1::2], strict=True)}
    return Rules.load(options.pop("rules", "classic"), **options)


@pytest.mark.parametrize("known", KNOWN)
def test_known_positions(known):
    found = posterior(Position.parse(known["position"], rules_from(known["flags"])), exact=True)
    assert found.layouts == known["layouts"]
    expected = {cell: count / known["layouts"] for cell, count in known["covered"].items()}
    assert found.probability == pytest.approx(expected, abs=1e-9)


def check_against_brute_force(position):
    layouts, found = naive.layouts_of(position), posterior(position)
    assert found.layouts == len(layouts)
    np.testing.assert_allclose(found.grid.ravel(), naive.occupancy(position.rules, layouts), atol=1e-12)


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
@given(data=st.data())
def test_matches_brute_force(touch, feedback, data):
    check_against_brute_force(data.draw(naive.small_positions(touch, feedback)))


@pytest.mark.parametrize(
    ("size", "fleet", "touch"),
    [
        ("3x4", "3,2,2,1", "any"),
        ("3x4", "3,2,2,2,1", "any"),
        ("4x5", "3,2,2,1,1", "corners"),
        ("5x5", "3,2,2,1,1", "none"),
    ],
)
@pytest.mark.parametrize("shots", [0, 1, 3])
def test_four_and_five_free_ships_match_brute_force(size, fleet, touch, shots):
    check_against_brute_force(
        naive.random_position(Rules.load(size=size, fleet=fleet, touch=touch), shots, shots)
    )


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
@given(data=st.data())
def test_blames_the_first_impossible_entry(touch, feedback, data):
    real = data.draw(naive.small_positions(touch, feedback))
    if not real.shots:
        return
    shots, n = list(real.shots), data.draw(st.integers(0, len(real.shots) - 1))
    if shots[n].result == "miss" and feedback == "name-hits":
        return
    shots[n] = Shot(shots[n].cell, "hit" if shots[n].result == "miss" else "miss")
    lie = Position(real.rules, tuple(shots))
    if naive.layouts_of(lie):
        check_against_brute_force(lie)
        return
    with pytest.raises(ImpossiblePosition) as caught:
        posterior(lie)
    assert naive.layouts_of(lie.prefix(caught.value.entry))
    assert not naive.layouts_of(lie.prefix(caught.value.entry + 1))


def test_unnamed_ships_are_interchangeable():
    assert posterior(Position.parse("", Rules.load(fleet="5,4,3,3,2"))).layouts == 30_093_975_536 // 2


def test_detail_is_used_where_the_rules_would_not_give_it():
    def layouts(detail):
        return posterior(Position.parse(f"A1 hit, A2 hit, A3 sunk {detail}")).layouts

    assert layouts("3") == layouts("A1-A3") == 2 * layouts("cruiser") < layouts("")


def test_a_large_game_is_sampled_and_says_so():
    position = Position.parse("E5 hit", Rules.load(size="16x16", fleet="6,5,5,4,4,3,3,2,2"))
    found = posterior(position)
    assert (found.exact, found.layouts) == (False, None)
    assert 0 < found.error < 0.02
    assert found.grid.sum() == pytest.approx(34)
    with pytest.raises(InputError, match="out of reach"):
        posterior(position, exact=True)
