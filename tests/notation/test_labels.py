"""Cells in the players' own labels."""

import pytest

from sunkcost import Fleet, InputError, Position, Rules
from sunkcost.notation.shots import parse_cells

FROM_ZERO = Rules.load(size="4x5", fleet="3,2", labels="A-D 0-4")


@pytest.mark.parametrize(
    ("labels", "first", "last"),
    [
        ("республика", "Р1", "А10"),
        ("A-J 0-9", "A0", "J9"),
        ("0-9", "A0", "J9"),
        ("k – t, 11-20", "K11", "T20"),
        ("А-К", "А1", "К10"),
        ("A B C D E F G H I L", "A1", "L10"),
        ("none", "A1", "J10"),
    ],
)
def test_cells_are_read_and_printed_in_the_labels_and_stored_without(labels, first, last):
    rules = Rules.load(labels=labels)
    position = Position.parse(f"{first.lower()} miss, {last} hit", rules)
    assert (str(position), position.text(labelled=True)) == ("A1 miss, J10 hit", f"{first} miss, {last} hit")
    assert Position.parse(str(position), rules, labelled=False) == position
    assert Rules.from_json(rules.to_json(letters=True)).labels.text(rules.size) == rules.labels.text(
        rules.size
    )
    assert (rules, rules.to_json(), rules.parse_cell("J10")) == (Rules.load(), Rules.load().to_json(), 99)


@pytest.mark.parametrize(
    ("labels", "named"),
    [
        ("ABC", "10 letters"),
        ("A-J 0-5", "10 numbers"),
        ("J-A", "count up"),
        ("BATTLESHIP", "different"),
        ("?", "not labels"),
    ],
)
def test_labels_that_cannot_name_every_cell_are_refused(labels, named):
    with pytest.raises(InputError, match=named):
        Rules.load(labels=labels)


def test_a_latin_letter_is_not_taken_for_the_label_that_it_looks_like():
    with pytest.raises(InputError, match=r"C3 is off the board.*РЕСПУБЛИКА"):
        Position.parse("C3 miss", Rules.load("russian", labels="РЕСПУБЛИКА"))


def test_people_give_islands_in_their_labels_and_json_in_a1(tmp_path):
    (path := tmp_path / "isles.toml").write_text('labels = "A-J 0-9"\nblocked = "A0 B1-B2"')
    rules = Rules.load(path)
    assert rules.blocked == (0, 11, 12) == Rules.load(rules, limit=50).blocked
    assert Rules.from_json(rules.to_json(letters=True)) == rules


def test_fleets_under_equal_rules_keep_their_own_labels():
    assert str(Fleet.parse("A1-A3 C1-C2", FROM_ZERO.unlabelled)) == "A1-A3 C1-C2"
    assert str(Fleet.parse("A1-A3 C1-C2", FROM_ZERO)) == "A2-A4 C2-C3"


def test_cyrillic_cells_give_the_labels_under_russian_rules():
    position = Position.parse("б1 ранил, в1 мимо", "russian")
    assert position.text(labelled=True) == "Б1 hit, В1 miss"
    assert Position.parse(str(position), position.rules) == position
    assert Position.parse("B1 ранил, B2 у2", "russian").rules.label(10) == "B1"
    assert Fleet.parse("б1-б2", Rules.load("russian", fleet="2")).text(labelled=True) == "Б1-Б2"


def test_a_list_of_cells():
    assert parse_cells("a0, B-1;C2\n3d", FROM_ZERO) == [0, 6, 12, 18]
    for text, named in [("A1 BB2", "'BB2'"), ("A1 miss", "'miss'"), ("A1-A3", "'A1-A3'"), ("A5", "A0 to D4")]:
        with pytest.raises(InputError, match=named):
            parse_cells(text, FROM_ZERO)
