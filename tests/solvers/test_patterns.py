from itertools import combinations

import naive
import pytest

from sunkcost import Rules
from sunkcost.solvers.patterns import pattern


def possible(size, ship, misses=""):
    rules = Rules.load(size=size, fleet=[ship])
    missed = {rules.parse_cell(name) for name in misses.split()}
    return [line for line in naive.lines(rules, ship) if missed.isdisjoint(line)]


def hits_all(cells, lines):
    return not any(set(cells).isdisjoint(line) for line in lines)


def test_the_studys_thirteen_shots_and_the_twelve_that_suffice(cli):
    greedy = cli("pattern --size 5x5 --ship 2 --json").json
    assert " ".join(greedy["shots"]) == "B2 B4 C3 D2 D4 A3 C1 C5 E3 A1 A5 E1 E5"
    assert greedy["left"] == [36, 32, 28, 24, 20, 17, 14, 11, 8, 6, 4, 2, 0]
    assert (len(greedy["placements"]), greedy["proven"]) == (40, False)
    assert [greedy["counts"][cell] for cell in ("A1", "A2", "B2")] == [2, 3, 4]
    optimal = cli("pattern --size 5x5 --ship 2 --optimal --json").json
    assert (len(optimal["shots"]), optimal["bound"], optimal["proven"]) == (12, 12, True)


@pytest.mark.parametrize("optimal", [False, True])
def test_ten_by_ten_takes_fifty(optimal):
    assert len(pattern(optimal=optimal).shots) == 50


@pytest.mark.parametrize("misses", ["C3", "c3, C3", "C3 miss", ["C3"]])
def test_a_miss_lowers_its_neighbours(misses):
    counts = pattern("5x5", 2, misses).to_json()["counts"]
    assert [counts[cell] for cell in ("B3", "C2", "C4", "D3", "C3", "B2")] == [3, 3, 3, 3, 0, 4]


@pytest.mark.parametrize(
    ("size", "ship", "misses"),
    [("3x3", 2, ""), ("4x4", 3, ""), ("3x5", 2, "B2 A5"), ("4x5", 3, "B3"), ("1x7", 3, ""), ("2x3", 1, "A1")],
)
def test_no_smaller_set_of_cells_hits_every_placement(size, ship, misses):
    lines, found = possible(size, ship, misses), pattern(size, ship, misses, optimal=True)
    assert sorted(found.placements) == lines
    assert (
        found.proven and hits_all(found.cells, lines) and hits_all(pattern(size, ship, misses).cells, lines)
    )
    fewer = combinations(range(found.rules.cells), len(found.cells) - 1)
    assert not any(hits_all(cells, lines) for cells in fewer)


def test_out_of_time_it_gives_a_whole_pattern_and_a_bound(cli):
    found = pattern("26x26", 5, "C3 H9", optimal=True, time_limit=0)
    assert hits_all(found.cells, possible("26x26", 5, "C3 H9"))
    assert not found.proven and 100 < found.bound < len(found.cells) <= 26 * 26 // 5
    text = cli("pattern --size 26x26 --ship 5 --misses C3 --misses H9 --optimal --time-limit 0").out
    assert f"no pattern has fewer than {found.bound}" in text


def test_a_ship_with_no_room_needs_no_shots(cli):
    found = cli("pattern --size 1x3 --ship 2 --misses A2 --optimal --json").json
    assert (found["shots"], found["placements"], found["proven"]) == ([], [], True)
    assert "no room" in cli("pattern --size 1x3 --ship 2 --misses A2").out


def test_people_are_answered_in_their_own_labels(cli, tmp_path):
    (tmp_path / "r.toml").write_text('size = "2x3"\nfleet = [2]\nlabels = "ЮЯ 0-2"', encoding="utf-8")
    command = "pattern --misses Ю0 --placements --rules", tmp_path / "r.toml"
    assert "Ю1-Ю2" in cli(*command).out and cli(*command).out.endswith("Я1 Ю2\n")
    assert cli(*command, "--json").json["shots"] == ["B2", "A3"]


def test_it_draws_the_pattern(cli, tmp_path):
    text = cli("pattern --size 2x3 --ship 2 --misses A1 --placements --plot", tmp_path / "p.svg").out
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert {"A2-A3 A2-B2 A3-B3 B1-B2 B2-B3", "A o 2 2", "B 1 3 2", "A o . 2", "B . 1 .", "B2 A3"} <= set(
        lines
    )
    assert "<svg" in (tmp_path / "p.svg").read_text()


@pytest.mark.parametrize(
    ("flags", "word"),
    [
        ("--size 5x5 --ship 6", "does not fit"),
        ("--ship 0", "length"),
        ("--size 30x30", "limits"),
        ("--size 5x5 --misses F1", "off the board"),
        ("--misses 'C3 hit'", "only misses"),
        ("--time-limit -1", "time limit"),
        ("--plot p.txt", ".png"),
    ],
)
def test_bad_input_is_refused(cli, flags, word):
    assert cli(f"pattern {flags}").refuses(word)
