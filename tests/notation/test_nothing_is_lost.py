"""Every word of a list or a table is used, or is harmless, or is named in the message."""

import json
import random

import pytest

from sunkcost import InputError, Position, Referee, Rules, place

GAME = "E5 miss, J10 hit, J9 sunk destroyer"
MOVES = [{"cell": shot[:3], "result": shot[3:]} for shot in GAME.split(", ")]


def table(header, row, delimiter=","):
    return lambda shots: "\n".join([header, *(row.format(*s, n=n) for n, s in enumerate(shots, 1))]).replace(
        ",", delimiter
    )


def objects(shots):
    return json.dumps(
        [{key: text for key, text in zip(("cell", "result", "ship"), s, strict=True) if text} for s in shots]
    )


FORMS = {
    "one line": lambda shots: ", ".join(" ".join(shot) for shot in shots),
    "lines": table("Friday's game", "{} {} {}"),
    "numbered": table("", "{n}. {} {} {}"),
    "turns": table("", "Turn {n}: {} {} {}"),
    "result first": table("", "{1} {2} at {0}"),
    "no header": table("", "{n},{},{},{}"),
    "two columns": table("cell,result", "{},{} {}", ";"),
    "other columns": table("turn,ship,result,cell,time", "{n},{2},{1},{0},19:{n}", "\t"),
    "strange names": table("where,what", "{},{} {}"),
    "markdown": table(",cell,result,ship,\n,--,--,--,", ",{},{},{},", "|"),
    "json": objects,
}
SLIPS = [
    lambda text: "",
    lambda text: "?",
    lambda text: text[1:],
    lambda text: text[:-1] + "q",
    lambda text: text[0] + text,
    lambda text: text[::-1],
    lambda text: "xyz",
]


@pytest.mark.parametrize("form", FORMS)
def test_a_slip_in_one_cell_or_result_loses_no_shot(form):
    """It is refused, or it is another game of as many shots. Only `9J` for `J9` is the same game."""
    rng, refused = random.Random(form), 0
    for seed in range(3):
        rules = Rules.load(
            size=6, fleet="cruiser 3, destroyer 2", feedback=["name", "name-hits", "sunk"][seed]
        )
        referee = Referee(fleet := place(rules, seed=seed))
        for cell in rng.sample(sorted({*fleet.ships[1], *rng.sample(range(36), 3)}), 3):
            referee.fire(cell)
        true = referee.position
        shots = [[rules.cell_name(shot.cell), shot.result, shot.name or ""] for shot in true.shots]
        assert Position.parse(FORMS[form](shots), rules) == true
        for shot, part, slip in ((shot, part, slip) for shot in shots for part in (0, 1) for slip in SLIPS):
            kept, shot[part] = shot[part], slip(shot[part])
            text, is_same = FORMS[form](shots), shot[part] == kept[::-1] and part == 0
            shot[part] = kept
            try:
                read = Position.parse(text, rules)
            except InputError:
                refused += 1
                continue
            # On one line, `A1 hit, sunk` is a way to say that A1 sank a ship.
            lost = form == "one line" and kept[0].isupper() and shot[1] == "sunk"
            assert (read == true) == is_same and len(read.shots) >= len(shots) - lost, text
    assert refused > 100


@pytest.mark.parametrize(
    "text",
    [
        "cell,result,Ship Sunk?\nE5,miss,\nJ10,hit,no\nJ9,hit,destroyer",
        "cell,hit,sunk,ship\nE5,0,0,\nJ10,1,0,\nJ9,1,1,destroyer",
        "square,miss,hit,sunk\nE5,x,,\nJ10,,x,\nJ9,,x,destroyer",
        "shot number,target,hit/miss,is_sunk,ship name\n1,E5,miss,FALSE,\n2,J10,hit,,\n3,J9,sunk,1,destroyer",
        ",game,cell,result,ships left,app\n0,7,E5,miss,5,web\n1,7,J10,hit,5,web\n2,7,J9,s destroyer,4,web",
        "turn,shot,cell,result\n1,1,E5,miss\n2,1,J10,hit\n2,2,J9,sunk destroyer\n3,1,,",
        "turn  cell  result\n1     E5    miss\n2     J10   hit\n3     J9    sunk destroyer",
        'turn,shots\n1,E5 miss\n2,"J10 hit, J9 sunk destroyer"',
        "Turn 1\n1. E5 miss\nTurn 2\n1. J10 hit\n2. J9 sunk destroyer",
        json.dumps([*MOVES[:2], {"cell": "J9", "hit": True, "ship": {"name": "destroyer", "sunk": True}}]),
        json.dumps(
            [{"turn": 1, "shots": MOVES[:1], "by": "me"}, {"turn": 2, "shots": MOVES[1:], "by": "me"}]
        ),
    ],
)
def test_columns_that_are_used_or_harmless(text):
    assert str(Position.parse(text)) == GAME


SHOTS = [{"cell": cell, "result": "miss"} for cell in ("A1", "A2", "A3", "A4")]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("team,cell,result\nred,E5,miss\nblue,A1,hit", "'team' holds both 'red' and 'blue'"),
        ("who,cell,result\nme,E5,miss\nSam,A1,hit", "'who'"),
        ("match_id,cell,result\n1,E5,miss\n2,A1,hit", "'match_id'"),
        ("colour,cell,result\nred,E5,miss\nblue,A1,hit", "'colour', with 'blue'"),
        ("cell,result,down\nE5,hit,\nE6,hit,2", "'down', with '2'"),
        ("cell,result,theirs\nE5,miss,A1\nE6,hit,A2", "'theirs'"),
        ("cell,result,notes\nE5,hit,\nE6,hit,sank it", "E6 has 'sank it' under 'notes'"),
        ("turn,me,Sam\n1,E5 miss,A1 hit\n2,E6 hit,A2 hit", "'1, E5 miss, A1 hit' is not one shot"),
        ("turn,player 1,player 2\n1,E5 miss,A1 hit\n2,E6 hit,A2 hit", "'player 1'"),
        ("turn  my shot  result  their shot  result\n1     E5       miss    A1          hit", "'their shot'"),
        ("cell,result\nE5,miss\n,hit\nE6,miss", "'hit' has no cell"),
        ("turn,cell,result\n1,E5,miss\nE6 hit,,", "'E6 hit' is not one shot"),
        ("1. E5 miss\n2. E6 hit\n1. A1 hit\n2. A2 hit", "number 1 comes round again"),
        ("my shot E5 miss, their shot A1 hit", "'my' and 'their'"),
        ("Turn 1: F 6 hti\nA1 miss", "'hti'"),
        ('[{"cell": "E5", "cell": "E6", "result": "miss"}]', "'cell' twice"),
        (json.dumps([SHOTS[:2], SHOTS[2:]]), "one game"),
        (json.dumps([{"game": 1, "shots": SHOTS[:2]}, {"game": 2, "shots": SHOTS[2:]}]), "'game'"),
        (json.dumps({"shots": SHOTS, "last": "F7 hit"}), "'last', with 'F7 hit'"),
    ],
)
def test_what_cannot_be_used_is_named(text, named):
    with pytest.raises(InputError, match=named):
        Position.parse(text)


def test_a_sign_for_each_ship_survives_being_written():
    rules = Rules.load(size="3x4", fleet="patrol boat 2, tug 3")
    position = Position.parse("PP.o\nx...\nT.o.", rules, signs="Patrol Boat=P, tug=T")
    assert [shot.text(rules) for shot in position.shots] == (
        ["A1 sunk patrol boat", "A2 sunk patrol boat", "A4 miss", "B1 hit", "C1 hit tug", "C3 miss"]
    )
    assert Position.parse(str(position), rules) == position


@pytest.mark.parametrize(
    ("fleet", "meant"),
    [
        ("1 battleship 4, 2 cruisers 3", [["battleship", 4], [None, 3], [None, 3]]),
        ("1 battleship 4 2 cruisers 3", [["battleship", 4], [None, 3], [None, 3]]),
        ("2 Kreuzer 3, 5", [[None, 3], [None, 3], [None, 5]]),
        ("carrier 5 tug 2", [["carrier", 5], ["tug", 2]]),
        ("5 tug 2", "a count or a length"),
        ("4, 3 and 2", "a count or a length"),
        ("one battleship 4, two cruisers 3", "'two cruisers 3' may start with a count"),
        ("2 cruisers", "not a ship"),
        ("5, 4, tug 2 - 3", "'2 - 3', either number"),
        ([[2, 3]], "not a ship"),
    ],
)
def test_counts_of_ships(fleet, meant):
    if isinstance(meant, str):
        with pytest.raises(InputError, match=meant):
            Rules.load(fleet=fleet)
    else:
        assert Rules.load(fleet=fleet).to_json()["fleet"] == meant
