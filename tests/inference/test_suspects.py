"""The entries that may be wrong in an impossible position, against every layout of each mended one."""

import pickle

import naive
import pytest

from sunkcost import ImpossiblePosition, Position, Referee, Rules, advise, place, posterior
from sunkcost.notation.shots import parse_shot

SMALL = Rules.load(size="4x4", fleet="tug 3,raft 2", feedback="name")


def refusal(position, prior="uniform"):
    with pytest.raises(ImpossiblePosition) as refused:
        advise(position, prior=prior)
    return refused.value


def mended(position, suspect):
    return position.changed(suspect.entry, parse_shot(suspect.change, position.rules))


def test_each_suspect_mends_the_position_and_counts_for_its_layouts():
    position = Position.parse("B1 miss, A2 miss, C3 miss, A1 hit", SMALL)
    error = refusal(position)
    counts = [len(naive.layouts_of(mended(position, each))) for each in error.suspects]
    assert [each.change for each in error.suspects] == ["A1 miss", "B1 hit", "A2 hit"]
    assert error.entry == 3 and counts == sorted(counts, reverse=True)
    assert [each.chance for each in error.suspects] == pytest.approx(
        [n / sum(counts) for n in counts], abs=0.03
    )
    assert "One change would mend it: A1 hit to A1 miss (entry 4, " in str(error)
    assert pickle.loads(pickle.dumps(error)).suspects == error.suspects


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("A1 hit, A2 hit, A3 sunk raft, A4 miss, D1 hit, D2 sunk raft", "A3 sunk tug"),
        ("A1 hit, A2 hit, B1 miss, B2 miss, B3 miss, A4 miss, D1 hit, D2 sunk raft, A3 hit", "A3 sunk"),
        ("A1 hit, A2 hit, A3 sunk tug, D1 hit, C2 sunk raft", "C1 hit"),
        ("x o . .\no . . .\n. . . .\n. . . .", "A1 miss"),
    ],
)
def test_a_wrong_name_an_unsaid_sinking_a_wrong_cell_and_a_grid(text, change):
    position = Position.parse(text, SMALL)
    suspects = refusal(position).suspects
    assert change in [each.change for each in suspects]
    assert all(posterior(mended(position, each)).layouts for each in suspects)


def test_the_belief_ranks_them():
    position = Position.parse("A1 hit, A2 sunk raft, B2 hit, D4 sunk", SMALL)
    assert refusal(position).suspects and not refusal(position, "spread").suspects


def test_a_slip_on_the_largest_board_is_found_near_where_it_shows():
    rules = Rules.load(size="26x26", fleet=[5, 4, 3, 3, 2] * 6)
    referee = Referee(fleet := place(rules, seed=1))
    water = sorted(set(range(rules.cells)).difference(*fleet.ships))
    shots = [
        referee.fire(cell)
        for cell in (fleet.ships[0][2], *water[::2], *fleet.ships[0][:2], *fleet.ships[0][3:])
    ]
    error = refusal(Position(rules, (shots[0]._replace(result="miss"), *shots[1:])))
    assert 0 in [each.entry for each in error.suspects]
