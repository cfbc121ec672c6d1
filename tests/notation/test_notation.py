"""Positions as people type, paste and save them."""

import json
import random
from pathlib import Path

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sunkcost import Fleet, InputError, Position, Referee, Rules, posterior
from sunkcost.notation.shots import parse_shot
from sunkcost.support.files import MEGABYTE, read_text

TYPED = json.loads((Path(__file__).parents[1] / "data" / "typed_inputs.json").read_text(encoding="utf-8"))
GAME = "E5 miss, J10 hit, J9 sunk destroyer"
SMALL = Rules.load(size="4x5", fleet="3,2")


@pytest.mark.parametrize("case", TYPED, ids=range(len(TYPED)))
def test_typed_inputs(cli, case):
    def advise(text):
        return cli(f"advise --json --prior uniform --agent density {case['flags']} --", text)

    if "error_names" in case:
        assert advise(case["typed"]).refuses(case["error_names"])
    else:
        typed, plain = advise(case["typed"]).json, advise(case["same_as"]).json
        assert (typed["layouts"], typed["probability"]) == (plain["layouts"], plain["probability"])


@pytest.mark.parametrize(
    "text",
    [
        "E5 miss J10 hit J9 sunk destroyer",
        "E5 miss. J10 hit. J9 sunk the Destroyer!",
        "E5 - miss / J10 - hit / J9 - hit and sunk (destroyer)",
        "E5=miss|J10=hit|J9=hit, sunk destroyer (2)",
        "E5 → miss\rJ10 → hit\rJ9 → sunk dest",
        "e5m j10h j9s destroyer",
        "E5 o, J10 x, J9 s destroyer",
        "E 5 miss, J 10 hit, J 9 sunk destroyer",
        "E,5,miss\nJ,10,hit\nJ,9,sunk,destroyer",
        "5E miss, 10J hit, 9J sunk destroyer",
        "E05\xa0miss,\u200b Ｊ１０ hit, J–9 sunk “destroyer”",
        "E5\nmiss\nJ10\nhit\nJ9\nsunk destroyer",
        "E5 was a miss, then J10 is a hit, and J9 sank my destroyer",
        "miss E5, hit J10, sunk destroyer at J9",
        "1. E5 miss 2. J10 hit 3. J9 sunk destroyer",
        "1 E5 miss 2 J10 hit 3 J9 sunk destroyer",
        "1) E5 miss, 2) J10 hit, 3) J9 sunk destroyer",
        "#1 E5 miss\n#2 J10 hit\n#3 J9 sunk destroyer",
        "Move 1: E5 miss; Move 2: J10 hit; Move 3: J9 sunk destroyer",
        "3. J9 sunk destroyer\n2. J10 hit\n1. E5 miss",
        "Turn 1: E5 miss, J10 hit\nTurn 2: J9 sunk destroyer",
        "- E5 miss (too bad)\n* J10 hit // corner\n• J9 sunk destroyer #at last\n# A1 hit",
        '["E5 miss", "J10 hit", "J9 sunk destroyer"]',
        "Game 2 against Sam, 2024-05-01\n=======\nE5 miss\nJ10 hit\nJ9 sunk destroyer",
        "##########\n# Friday\n##########\n#\n# ----\n# ----\nE5 miss\nJ10 hit\nJ9 sunk destroyer",
        "E,5,m,,,,,,,\nJ,10,h,,,,,,,\nJ,9,s,destroyer,,,,,,",
        "cell result\nE5 miss\nJ10 hit\nJ9 sunk destroyer",
        'sep=;\n"Cell";"Result";"Ship"\n"E5";"miss";""\n;;\n"J10";"hit";"-"\n"J9";"sunk";"destroyer"\nTotal;3;',
        'Notes,Result,#,Ship,Square\n"A1, next?",miss,1,N/A,E5\n,hit,2,,J10\nyes,sunk,3,destroyer,J9',
        "move,cell,result\n#REF!,E5,miss\nn/a,J10,hit\n#E6,hit\n3,J9,\x1b[1msunk\x1b[0m destroyer",
        "#,cell,result\n1,E5,miss\n2,J10,hit\n3,J9,sunk,destroyer",
        "shot\tcolumn\trow\tresult\n1\t5\tE\tmiss\n2\t10\tJ\thit\n3\t9\tJ\tsunk destroyer",
        "| Cell | Result |\n|---|---|\n| E5 | miss |\n| J10 | hit |\n| J9 | sunk destroyer |",
        "E5,miss,,,,,,,,\n,,,,,,,,,\n,,,,,,,,,\nJ10,hit,,,,,,,,\nJ9,sunk,destroyer,,,,,,,",
    ],
)
def test_forms_of_one_game(text):
    assert str(Position.parse(text)) == GAME


@pytest.mark.parametrize(
    ("rules", "text", "meant"),
    [
        ("classic", "A1 hit. A2 sunk 2. B1 miss", "A1 hit, A2 sunk 2, B1 miss"),
        ("classic", "1. A1 hit 2. A2 sunk 3. B1 miss", "A1 hit, A2 sunk, B1 miss"),
        ("classic", "1. A1 hit 2. A2 sunk 2 3. B1 miss", "A1 hit, A2 sunk 2, B1 miss"),
        ("classic", "1. A1 hit\n2. A2 sunk 2.\n3. B1 miss", "A1 hit, A2 sunk 2, B1 miss"),
        ("classic", "A1 hit, A2 sunk a 2, A3,sunk,3.0", "A1 hit, A2 sunk 2, A3 sunk 3"),
        ("classic", "H1 h H2 s2 H3 m", "H1 hit, H2 sunk 2, H3 miss"),
        ("classic", "A5 sunk aircraft carrier, B4 sunk battle ship", "A5 sunk carrier, B4 sunk battleship"),
        ("hasbro", "a1 h2, a2 s patrol-boat, b1 h sub", "A1 hit 2, A2 sunk patrol boat, B1 hit submarine"),
        ("gamepigeon-10", "C3 sunk C3 D5 hit D6 sunk D6 – D5", "C3 sunk C3-C3, D5 hit, D6 sunk D5-D6"),
        ("gamepigeon-10", "D6 sunk (D5, D6), A2 sunk A1-2", "D6 sunk D5-D6, A2 sunk A1-A2"),
        ("classic", "A2 sunk destroyer A1 to A2", "A2 sunk destroyer A1-A2"),
        ("russian", "1. А-1 Попал 2. б1 убил двухпалубный 3. Ж7 промах", "A1 hit, B1 sunk 2, G7 miss"),
        ("german", "B2 Wasser, C3 Treffer, C4 Treffer, versenkt", "B2 miss, C3 hit, C4 sunk"),
        ("russian", "Игра у Маши\nб1 мимо", "B1 miss"),
        ("classic", "cell,result\n", ""),
        ("classic", " \n# nothing yet\n,,\n", ""),
    ],
)
def test_details_and_languages(rules, text, meant):
    assert str(Position.parse(text, rules)) == meant


@pytest.mark.parametrize(
    ("rules", "text", "named"),
    [
        ("classic", "E5, H2", "E5 has no result"),
        ("classic", "E5 H2 miss", "E5 has no result"),
        ("classic", "E5\nE6 hit", "E5 has no result"),
        ("classic", "A1 hit, A2 sunk, B7", "B7 has no result"),
        ("classic", "cell,result\nE5,\nE6,hit", "E5 has no result"),
        ("classic", "EE5 miss\nE6 hit", "'EE5' is not a cell"),
        ("classic", "EE5 m\nE6 h", "'EE5' is not a cell"),
        ("classic", "E5 splosh\nE6 hit", "splosh"),
        ("classic", "E5 hit, EE6 hit", "'EE6' is not a cell"),
        ("classic", "E5 hit, 6 hit", "'hit' is not a cell"),
        ("classic", "Hits: A1\nE5 miss", "'Hits' is not a cell"),
        ("classic", "hello", "'hello' is not a cell"),
        ("classic", "???", "not a shot"),
        ("classic", "E5 miss carrier", "takes no detail"),
        ("classic", "E5 sunk destoryer", "did you mean 'destroyer'"),
        ("classic", "E5 sunk destroyer 3", "disagree"),
        ("classic", "E5 sunk cruiser submarine", "two ships"),
        ("classic", "E5 sunk A1-A2", "not a cell of the ship"),
        ("classic", "E5 sunk E5-F6", "not a straight line"),
        ("classic", "В3 miss", "Cyrillic"),
        ("russian", "й3 мимо", "in the letters АБВГДЕЖЗИК"),
        ("russian", "Л3 мимо", "from А1 to К10"),
        ("russian", "E5 мимо, Д4 мимо", "one alphabet"),
        ("classic", "player,cell,result\nme,E5,miss\nSam,A1,hit", "one player"),
    ],
)
def test_mistakes_are_named(rules, text, named):
    with pytest.raises(InputError, match=named):
        Position.parse(text, rules)


def test_one_shot():
    assert parse_shot("e5 s2", Rules.load()).length == 2
    for entry in ("", "A1 miss, A2 miss"):
        with pytest.raises(InputError, match="not one shot"):
            parse_shot(entry, SMALL)


@pytest.mark.parametrize(
    "text",
    [
        "  1 2 3 4 5\nA . o . . .\nB . x . . .\nC . . . . .\nD # # . . o",
        ". o . . .\n. x . . .\n. . . . .\n# # . . o",
        ".O...\n.X...\n.....\n##..O",
        "-o---\n-x---\n-----\nss--o",
        "a: _ m _ _ _\nb: _ h _ _ _  # open\nc: _ _ _ _ _\nd: s s _ _ m",
        "Sam's board\n# so far\n\n 12345\nA.o...\nB.x...\nC.....\nD##..o\n 12345",
        "D # # . . o D\nC . . . . . C\nB . x . . . B\nA . o . . . A\n  1 2 3 4 5",
        "  A B C D\n1 . . . #\n2 o x . #\n3 . . . .\n4 . . . .\n5 . . . o",
        ",1,2,3,4,5\nA,,o,,,\nB,,x\nC\nD,#,#,,,o\n,,,,,",
        "Title;;;;\n;o;;;\n;x;;;\n;;;;\n#;#;;;o",
        "\t1\t2\t3\t4\t5\nA\t\to\t\t\t\nB\t\tx\t\t\t\nC\t\t\t\t\t\nD\t#\t#\t\t\to",
        "| |1|2|3|4|5|\n|--|--|--|--|--|--|\n|A| |o| | | |\n|B| |x| | | |\n|C| | | | | |\n|D|#|#| | |o|",
        "    1 2 3 4 5\n  ┌──────────┐\nA │ · o · · ·│\nB │ · x · · ·│\n"
        "C │ · · · · ·│\nD │ # # · · o│\n  └──────────┘",
        "  5 4 3 2 1\nA . . . o .\nB . . . x .\nC . . . . .\nD o . . # #",
        "Sam's board: 5. 4. 3. 2. 1.\nA . . . o .\nB . . . x .\nC . . . . .\nD o . . # #",
        "A . . . o .\nB . . . x .\nC . . . . .\nD o . . # #\n  5 4 3 2 1",
        "  1 2 3 4 5\nA   o\nB   x\nC\nD # #     o",
        '[" o   ", " x   ", "     ", "##  o"]',
        ".o....x........##..o",
        '{"board": ".o.../.x.../...../##..o", "moves": 5}',
        json.dumps(list(".o....x........##..o")),
        "12/24\n.o...\n.x...\n.....\n##..o\nKey: o = miss, x = hit, # = sunk",
        "signs: miss=! hit=*\n.!...\n.*...\n.....\n##..!",
        "```\n.o...\n.x...\n.....\n##..o\n```",
    ],
)
def test_forms_of_one_grid(text):
    position = Position.parse(text, SMALL)
    assert position.unordered == 5
    assert position.shots == Position.parse("A2 miss, B2 hit, D1 sunk, D2 sunk, D5 miss", SMALL).shots


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (".o...\n.x...\n.....", "3 rows"),
        (".o...\n.x..\n.....\n.....", "the row '.x..' has 4 cells"),
        (".o...\n.*...\n.....\n.....", r"'\*' on B2 could mean several things"),
        ("  1 2 3 4 5\nA 0 0 1 0 0\nB 0 0 0 0 0\nC 0 0 0 0 0\nD 0 0 0 0 0", "'0' on A1"),
        (".~...\n.x...\n.....\n.....", "either may stand for a miss"),
        (".....\n.x#..\n.....\n.....", "B3 stands alone"),
        ("A .....\nB .....\nB .....\nD .....", "same label"),
        ("A .....\nB .....\nC .....\n4 .....", "'A B C 4' should be letters"),
        ("  1 2 3 4 0\nA .....\nB .....\nC .....\nD .....", "count up or down"),
        ("  1 2 3 4 5\nA .....\nB .....\nC .....\nD .....\n  5 4 3 2 1", "not those above"),
        ("  1 2 3 4 5\nA  o\nB\nC\nD", "the row 'A  o' has 1 cells"),
        ("  5 4 3 2\nA .o...\nB .x...\nC .....\nD .....", "'5 A B C D'"),
        (".o...\n.x...\n.....\n.....\n" * 2, "a second grid"),
        ("B3 hit\n.o...\n.x...\n.....\n.....", "'B3 hit' is not part of the grid"),
        ("o = hit, x = miss\n.o...\n.x...\n.....\n.....", "'o = hit, x = miss'"),
        ('{"board": [".o...", ".x...", ".....", "....."], "Sam": ["B3 hit"]}', "'under' is not a cell"),
        ("  1 2 3 4 5 6\nA . . . . . .\nB . . . . . .", "4x5 board"),
        (".o...\n.x...\n.....\n.....\nB2 miss", "B2 is shot twice"),
    ],
)
def test_mistakes_in_grids_are_named(text, named):
    with pytest.raises(InputError, match=named):
        Position.parse(text, SMALL)


def test_a_russian_grid_has_letters_as_columns_and_whole_wrecks():
    rows = ["x x # . . . . . . o", *[". " * 10] * 9]
    labelled = ["   а б в г д е ж з и к", *(f"{n + 1} {row}" for n, row in enumerate(rows))]
    meant = Position.parse("A1 sunk, B1 sunk, C1 sunk, J1 miss", "russian").shots
    assert [Position.parse("\n".join(each), "russian").shots for each in (rows, labelled)] == [meant] * 2


def test_lengths_beside_a_grid_are_no_header():
    grid = "xxxxoxxxo.\n..........\nxxoxo.....\n" + "..........\n" * 7
    assert Position.parse(f"Fleet: 5 4 3 2\n{grid}sunk: 4, 3, 2, 1", "russian").sunk == (4, 3, 2, 1)


def as_grid(position, layout):
    """Each cell's sign once these shots were fired at this layout, in whatever order."""
    shot = {each.cell for each in position.shots}
    signs = ["o" if cell in shot else "." for cell in range(position.rules.cells)]
    for ship in layout:
        for cell in shot & set(ship):
            signs[cell] = "#" if shot >= set(ship) else "x"
    return "\n".join(map(" ".join, np.reshape(signs, position.rules.size)))


@pytest.mark.parametrize("touch", ["any", "none"])
@given(data=st.data())
def test_a_grid_says_nothing_of_order(touch, data):
    played = data.draw(naive.small_positions(touch, "sunk"))
    rules, grid = played.rules, as_grid(played, naive.layouts_of(played)[0])
    layouts = [layout for layout in naive.all_layouts(rules) if as_grid(played, layout) == grid]
    found = posterior(Position.parse(grid, rules))
    assert found.layouts == len(layouts)
    np.testing.assert_allclose(found.grid.ravel(), naive.occupancy(rules, layouts), atol=1e-12)


@pytest.mark.parametrize("feedback", ["sunk", "name", "reveal", "name-hits"])
@pytest.mark.parametrize(
    ("preset", "size", "fleet", "ships"),
    [
        ("classic", "26x26", "a 3, hit 2, the big s 2, 1", "H1-H3 S1-S2 M2-M3 X2"),
        ("russian", "10x7", "3,2,1", "H1-H3 A1-B1 J7"),
        ("classic", "1x7", "2,1", "A1-A2 A7"),
        ("russian", "5x1", "2,1", "A1-B1 E1"),
    ],
)
def test_a_position_reads_back_as_it_is_written(feedback, preset, size, fleet, ships):
    rules = Rules.load(preset, size=size, fleet=fleet, feedback=feedback)
    referee = Referee(Fleet.parse(ships, rules))
    for cell in random.Random(0).sample(range(rules.cells), rules.cells):
        referee.fire(cell)
    played = referee.position
    assert Position.parse(str(played), rules) == played
    misses = sorted(shot for shot in played.shots if shot.result == "miss")[::2]
    joined = Position(rules, (*misses, *(shot for shot in played.shots if shot not in misses)), len(misses))
    for position in (joined, joined.prefix(len(misses))):
        assert Position.parse(str(position), rules) == position


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251"]
)
def test_russian_in_any_encoding(tmp_path, encoding):
    (path := tmp_path / "game.txt").write_bytes("Игра\r\nв3 мимо\r\nК10 ранил".encode(encoding))
    assert str(Position.parse(read_text(path), "russian")) == "C3 miss, J10 hit"


@pytest.mark.parametrize("text", ["zerstörer 2", "10×10", "A1–A5 “x”"])
def test_western_code_page(tmp_path, text):
    (path := tmp_path / "text.txt").write_bytes(text.encode("cp1252"))
    assert read_text(path) == text


@pytest.mark.parametrize(
    ("data", "named"),
    [(b"PK\x03\x04...", "save it as CSV"), (bytes(range(256)), "not text"), (b" " * (MEGABYTE + 1), "1 MB")],
    ids=["workbook", "binary", "large"],
)
def test_files_that_are_not_positions(cli, tmp_path, data, named):
    (path := tmp_path / "game").write_bytes(data)
    assert cli("advise --file", path).refuses(named)


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "9",
        "(",
        "a ",
        "A1 miss,",
        "1.",
        "x\n",
        ". o\n",
        "é\u0301\u0323",
        "A1 sunk A1 ",
        "cell,result\n1",
        '[{"a":',
        "1 sunk\n",
        '{"cell":1,"hit":1}\n',
    ],
)
def test_junk_past_every_limit_gets_one_short_message(unit):
    for parse in (Position.parse, Fleet.parse):
        with pytest.raises(InputError) as caught:
            parse(unit * (150_000 // len(unit)))
        assert len(str(caught.value)) < 200
