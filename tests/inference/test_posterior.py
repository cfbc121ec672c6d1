import json
import shlex
from pathlib import Path

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunkcost import ImpossiblePosition, InputError, Position, Rules, Shot, posterior

KNOWN = json.loads((Path(__file__).parents[1] / "data" / "positions.json").read_text())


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


def count_by_matrices(rules, empty):
    """The layouts that leave these cells empty: loops over all but three ships, and products for those."""
    lines = [
        [line for line in naive.lines(rules, ship.length) if not empty & set(line)] for ship in rules.fleet
    ]
    covers = [np.array([np.bincount(line, minlength=rules.cells) for line in each], float) for each in lines]
    apart = [[(one @ other.T == 0) * 1.0 for other in covers] for one in covers]

    def count(ship, left):
        if len(left) == 3:
            x, y, z = left
            return x @ (apart[-3][-2] * (apart[-3][-1] * z @ apart[-1][-2])) @ y
        rest = range(1, len(left))
        return sum(
            count(ship + 1, [left[i] * apart[ship][ship + i][p] for i in rest]) for p in left[0].nonzero()[0]
        )

    return count(0, [np.ones(len(each)) for each in lines])


@pytest.mark.parametrize("fleet", ["a 4, b 3, c 2", "a 11, b 3, c 2, d 2", "a 11, b 11, c 3, d 2, e 2"])
def test_counts_hold_with_more_than_192_placements_a_ship(fleet):
    rules = Rules.load(size="11x11", fleet=fleet)
    misses = [rules.cell_name(cell) for cell in (0, 12, 24, 36, 48, 74, 86)]
    empty, text = set(map(rules.parse_cell, misses)), ", ".join(f"{name} miss" for name in misses)
    total = count_by_matrices(rules, empty)
    covering = total - count_by_matrices(rules, empty | {rules.parse_cell("K10")})
    found = posterior(Position.parse(text, rules))
    assert (found.layouts, found.probability["K10"]) == (total, covering / total)
    assert posterior(Position.parse(text + ", K10 hit", rules)).layouts == covering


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
