"""Boards, logs and fleets in the forms that other tools and players keep them."""

import json
import random
import shlex
from pathlib import Path

import naive
import pytest

from sunkcost import Fleet, InputError, Position, Rules, Shot, place, posterior
from sunkcost.game import Game, read_fleets, volleys_of
from sunkcost.notation.board import frame

DATA = Path(__file__).parents[1] / "data"
REAL = [
    case for name in ("real", "reported") for case in json.loads((DATA / f"{name}_inputs.json").read_bytes())
]
GAME = "E5 miss, J10 hit, J9 sunk destroyer"
SMALL = Rules.load(size="4x5", fleet="3,2")
ROWS = [".o...", ".x...", ".....", "##..o"]
TURNS = (
    "Turn 1: A1 miss, B2 miss, C3 hit\nTurn 2: C4 sunk destroyer, E5 miss, F6 miss\nTurn 3: G7 miss, H8 hit"
)


@pytest.mark.parametrize("case", REAL, ids=range(len(REAL)))
def test_real_inputs(cli, tmp_path, case):
    def run(text, form="--json"):
        (path := tmp_path / "input.txt").write_text(text, encoding="utf-8")
        command = (
            "replay density --fleets" if "fleets" in case else "advise --prior uniform --agent density --file"
        )
        return cli(f"{command} {shlex.quote(str(path))} {form} {case['flags']}")

    found = run(case.get("typed", case.get("fleets")), "" if "advises" in case else "--json")
    if "error_names" in case:
        assert found.refuses(case["error_names"])
    elif "advises" in case:
        assert f"Best shot: {case['advises']} " in found.out
    elif "layouts" in case:
        assert found.json["layouts"] == case["layouts"]
    else:
        assert found.json.items() >= run(case["same_as"]).json.items()


def drawn(signs, cell="{}", between="", row="{}", rows=ROWS):
    meant = dict(zip(".ox#", signs, strict=True))
    return "\n".join(row.format(between.join(cell.format(meant[sign]) for sign in each)) for each in rows)


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        (drawn("-mhd"), None),
        (drawn("-MHD", between=" "), None),
        (drawn("⬜🌊💥💀"), None),
        (drawn(["⬜️", "⚪️", "🔴", "☠️"], between=","), None),
        ("⬛1️⃣2️⃣3️⃣4️⃣5️⃣\n🇦🟦⚪🟦🟦🟦\n🇧🟦🔥🟦🟦🟦\n🇨🟦🟦🟦🟦🟦\n🇩💀💀🟦🟦⚪", None),
        (drawn(" ox#", cell="[{}]"), None),
        (drawn(".ox#", cell="'{}'", between=", ", row="[{}],"), None),
        (json.dumps([list(row) for row in ROWS]), None),
        (json.dumps({"name": "Sam", "board": ROWS}, indent=2), None),
        ("| | | | | |\n|:-:|:-:|:-:|:-:|:-:|\n" + drawn(" ox#", between=" | ", row="| {} |"), None),
        (
            "```markdown\n| # | **1** | 2 | 3 | 4 | 5 |\n|-|-|-|-|-|-|\n| **A** | - | `o` | - | - | - |\n"
            "| **B** | - | **x** | - | - | - |\n| C | - | - | - | - | - |\n"
            "| D | \\# | \\# | - | - | o |\n```",
            None,
        ),
        ("~~~~~\nBoard\n-----\n" + drawn(".ox#") + "\n*******", None),
        (drawn("~!*D"), "unshot=~ miss=! hit=* sunk=D"),
        (drawn("~!*#", between=";"), "Miss = !, hit = *"),
        (drawn("oxX#"), "unshot=o miss=x hit=X"),
        (drawn("wabc"), "unshot=w miss=a hit=b sunk=c"),
        (drawn("0123"), "unshot=0 miss=1 hit=2 sunk=3"),
        (drawn(["0", "-1", "1", "2"], between=", ", row="[{}]"), "unshot=0 miss=-1 hit=1 sunk=2"),
        (drawn(["", "miss", "hit", "sunk"], between=","), "miss=miss hit=hit sunk=sunk"),
        (drawn("🌊❌💥🚢"), "unshot=🌊 miss=❌ sunk=🚢"),
    ],
)
def test_forms_of_one_grid(text, signs):
    assert Position.parse(text, SMALL, signs=signs) == Position.parse("\n".join(ROWS), SMALL)


@pytest.mark.parametrize(
    ("text", "signs", "named"),
    [
        (drawn(".oxz"), None, "'z' on D1"),
        (drawn("wqx#"), None, "'w' on A1"),
        (drawn("0123", between=" "), None, "'0' on A1.*--signs"),
        (drawn("⬜❌💥💀"), None, "'❌' on A2"),
        (drawn("🌊⚪💥💀"), None, "water not yet shot"),
        (drawn("🌊🌊💥💀"), None, "water not yet shot"),
        (drawn("~!*D"), "miss=!", r"'\*' on B2"),
        (drawn(".ox#").replace(".....", "oh dear"), None, "2 rows, down to '.x...'"),
        (drawn(".ox#"), "miss=! hit=!", "both miss and hit"),
        (drawn(".ox#"), "mis=!", "did you mean 'miss'"),
        (drawn(".ox#"), "!", "not a meaning and its sign"),
        (drawn(".ox#"), "hit=|", "cannot be a sign"),
        (drawn(".@x#"), None, "no island"),
    ],
)
def test_signs_that_cannot_be_read_are_named(text, signs, named):
    with pytest.raises(InputError, match=named):
        Position.parse(text, SMALL, signs=signs)


@pytest.mark.parametrize("preset", ["classic", "russian"])
@pytest.mark.parametrize("size", ["5x1", "1x5"])
def test_a_board_one_cell_wide_needs_no_labels(preset, size):
    rules = Rules.load(preset, size=size, fleet="2,1")
    text = ("\n" if (size == "5x1") == (rules.letters == "rows") else " ").join("#o.x.")
    assert Position.parse(text, rules).shots == (Shot(0, "sunk"), Shot(1, "miss"), Shot(3, "hit"))


def test_the_label_of_a_lone_row_is_no_header():
    position = Position.parse("##...", Rules.load(size="1x5", fleet="2,1"))
    assert Position.parse(str(position), position.rules) == position


def test_a_lone_hash_among_tabs_is_a_row():
    rules = Rules.load(SMALL, fleet="2,1")
    assert Position.parse("\t\tx\t\t\n\t\t\t\t\n\t#\t\t\t\no\t\t\t\t", rules).unordered == 3


def test_islands_are_drawn_and_may_have_any_sign():
    rules = Rules.load(SMALL, blocked="C3")
    position = Position.parse("\n".join(ROWS), rules)
    assert "C . . @ . ." in str(position)
    for sign in "@#oI🌴":
        assert Position.parse(str(position).replace("@", sign), rules) == position
    with pytest.raises(InputError, match="C3 is an island"):
        Position.parse(str(position).replace("@", "x"), rules)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (".....\n.xx..\n.....\n.....", "afloat: ark, barge, 2. If any is sunk"),
        (".....\n.xx..\n.....\n.....\nsunk: 2", "afloat: ark, barge.\n"),
        (".....\n.###.\n.....\n.....", "afloat: 2, 1 of ark and barge.\n"),
        (".....\n.xxx.\n.....\n.....\n1 sunk", "% likely), 2 ("),
    ],
)
def test_advice_on_a_grid_says_what_is_afloat(cli, text, said):
    assert said in cli("advise --size 4x5 --fleet 'ark 3, barge 3, 2' --agent exact --", text).out


MOVES = [{"move": "E5", "result": "Miss"}, {"move": "J10", "result": "Hit"}, {"move": "J9", "result": "Sunk"}]
MOVES[-1]["ship"] = "Destroyer"


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(MOVES, indent=2),
        "\ufeff```json\n" + json.dumps({"game": 7, "note": "A1 next", "moves": MOVES}) + "\n```",
        "\n".join(map(json.dumps, MOVES)),
        json.dumps([{"turn": 3 - n, **move} for n, move in enumerate(MOVES[::-1])]),
        json.dumps([{"row": "E", "col": 5, "hit": False}, {"row": "J", "col": 10, "hit": True, "sunk": False},
                    {"row": "J", "col": 9, "hit": True, "sunk": "destroyer"}]),
        json.dumps({"E5": "miss", "J10": "hit", "J9": "sunk destroyer"}),
        json.dumps([["E5", "miss"], ["J10", "hit"], ["J9", "sunk", "destroyer"]]),
        "## Moves\n- [x] **E5**: miss\n- [x] _J10_: hit 💥\n- [ ] `J9`: sunk (Destroyer)",
        "| Move | Result |\n|:--|--:|\n| `E5` | 🌊 Miss |\n| `J10` | 💥 Hit |\n| `J9` | **Sunk** destroyer |",
        "E5 À l’eau, J10 touché, J9 touché et coulé le destroyer",
        "E5 dans l'eau, J10 touche\u0301, J9 coule destroyer",
        "E5 agua, J10 tocado, J9 tocado y hundido destroyer",
        "E5 acqua, J10 colpito, J9 colpito e affondato destroyer",
        "E5 mis, J10 raak, J9 raak en gezonken destroyer",
        "E5 pudlo, J10 trafiony, J9 trafiony i zatopiony destroyer",
        "Case;Résultat;Navire\nE5;raté;\nJ10;touché;\nJ9;coulé;destroyer",
    ],
)  # fmt: skip
def test_forms_of_one_game(text):
    assert str(Position.parse(text)) == GAME


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("3,4 miss\n3,5 hit", "'3,4' does not say which"),
        ("1. (3, 4) miss", "'3, 4' does not say which"),
        ("miss 3,4", "'3,4' does not say which"),
        ("1,3,4,miss\n2,3,5,hit", "'3,4' does not say which"),
        ("x;y;result\n3;4;miss", "'3,4' does not say which"),
        ('[{"turn": 1, "cell": [3, 4], "result": "miss"}]', "'3,4' does not say which"),
        ('[{"cell": "E5", "result": "miss"}, {"cell": "E6"}]', "E6.* is not a shot"),
        ('[{"cell": "E5", "result": "miss"}, {"cell": "E6", "res', "JSON is damaged"),
        (json.dumps({"me": MOVES, "you": MOVES}), "both 'me' and 'you'"),
        (json.dumps([{**move, "player": n} for n, move in enumerate(MOVES)]), "one player"),
    ],
)
def test_mistakes_in_logs_are_named(text, named):
    with pytest.raises(InputError, match=named):
        Position.parse(text)


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("J10 hit destroyer, J9 hit destroyer", "to J9 sunk destroyer"),
        ("A1 hit, A2 hit, B1 miss, B2 miss, A3 miss", "--feedback silent"),
    ],
)
def test_a_sinking_that_went_unsaid_is_suspected(cli, text, cure):
    assert cli("advise", text).refuses("impossible", cure)


SHOTS = [line.partition(": ")[2].split(", ") for line in TURNS.split("\n")]
OBJECTS = [
    [dict(zip(("cell", "result"), shot.split(" ", 1), strict=True)) for shot in turn] for turn in SHOTS
]


@pytest.mark.parametrize(
    "text",
    [
        TURNS,
        TURNS.replace("\n", " "),
        TURNS.replace("Turn ", "").replace(":", "."),
        TURNS.replace(", ", ",\n"),
        TURNS.replace("Turn", "## Round").replace(": ", "\n- ").replace(", ", "\n- "),
        "\n".join(TURNS.split("\n")[::-1]),
        "\n".join(map(", ".join, SHOTS)),
        "turn,shot,cell,result\n"
        + "\n".join(
            f"{t + 1},{n + 1},{s.replace(' ', ',', 1)}"
            for t, turn in enumerate(SHOTS)
            for n, s in enumerate(turn)
        ),
        "\n".join(
            [
                "turn,cell,result",
                *(f"{t + 1:.1e},{s.replace(' ', ',', 1)}" for t in range(3) for s in SHOTS[t]),
            ]
        ),
        json.dumps(OBJECTS),
        json.dumps({"turns": [{"turn": n + 1, "shots": turn} for n, turn in enumerate(OBJECTS)]}),
    ],
)
def test_a_salvo_position_keeps_its_volleys(text):
    assert str(Position.parse(text, "salvo")) == TURNS


def test_volleys_last_through_later_and_earlier_positions():
    position, flat = Position.parse(TURNS, "salvo"), Position.parse(", ".join(map(", ".join, SHOTS)), "salvo")
    assert (position.volleys, flat.volleys, volleys_of(flat)) == ((3, 3, 2), (), [5, 3])
    assert position == flat and hash(position) == hash(flat)
    assert [position.prefix(n).volleys for n in (0, 3, 4, -1)] == [(), (3,), (3, 1), (3, 3, 1)]
    for cell in (90, 91, 92):
        position = position.after(Shot(cell, "miss"))
    assert volleys_of(position) == volleys_of(Position.parse(str(position), "salvo")) == [3, 3, 2, 2, 1]
    assert not Position.parse("1. A1 miss\n2. B2 miss\n3. C3 miss", "salvo").volleys
    assert not Position.parse(TURNS).volleys


def test_a_damaged_turn_is_not_guessed():
    with pytest.raises(InputError, match="'#REF!' is not a number"):
        Position.parse("turn,cell,result\n#REF!,A1,miss\n1,B2,miss\n2,C3,miss", "salvo")


def test_a_salvo_game_is_reviewed_in_its_own_volleys(cli, tmp_path):
    rules = Rules.load(size="3x4", fleet="2,1,1", turns="salvo")
    game = Game((Fleet.parse("A1-A2 C1 C4", rules),) * 2)
    game.replay(["B1 B2 B3", "C1 B1 B2", "A1 A2", "B3 B4"])
    assert str(game.position(0)) == "Turn 1: B1 miss, B2 miss, B3 miss\nTurn 2: A1 hit, A2 sunk 2"
    # In threes, the last shot would come after the end.
    (path := tmp_path / "game.txt").write_text(
        "Turn 1: A1 hit, A2 sunk\nTurn 2: C1 sunk, B1 m\nTurn 3: B2 m\nTurn 4: C4 sunk, B3 m"
    )
    steps = cli("review --size 3x4 --fleet 2,1,1 --turns salvo --prior uniform --json", path).json["steps"]
    assert len(steps) == 7
    second = posterior(Position.parse("A1 hit, A2 sunk", rules)).probability
    assert len(cli("replay --size 3x4 --fleet 2,1,1 --turns salvo --json --file", path).json["turns"]) == 4
    assert [step["chance"] for step in steps[2:4]] == [second["C1"], second["B1"]]


FLEET = "A1-A3 C2-D2"
HULLS = ["xxx..", ".....", ".x...", ".x..."]


def hulls(water, ship, **how):
    return drawn([water, "", ship, ""], rows=HULLS, **how)


@pytest.mark.parametrize(
    "text",
    [
        hulls("0", "1"),
        hulls("1", "0", between=" "),
        hulls("0.0", "1.0", between=","),
        hulls("0.000e+00", "1.000e+00", between=" "),
        hulls("0E+00", "1e0", between=";"),
        hulls(".", "#"),
        hulls("-", "S", between=" "),
        hulls("", "X", between=";"),
        hulls("w", "b"),
        hulls("🌊", "🚢"),
        json.dumps([[sign == "x" for sign in row] for row in HULLS]),
        "  1 2 3 4 5\nA < = > . .\nB . . . . .\nC . ^ . . .\nD . v . . .",
        "A1 A3, C2 D2",
        "A3 A1 D2 C2",
        "A1,A3,C2,D2",
        "(A1, A3), (C2, D2)",
        '[["A1", "A2", "A3"], ["C2", "D2"]]',
        "A1 A2 A3; C2-D2",
    ],
)
def test_forms_of_one_fleet(tmp_path, text):
    assert str(Fleet.parse(text, SMALL)) == FLEET
    for between in ("\n", "\n\n# next\n"):
        (path := tmp_path / "fleets.txt").write_text(
            "Our fleets\n" * (text[0] != "[") + between.join([text] * 3)
        )
        assert list(map(str, read_fleets(path, SMALL))) == [FLEET] * 3


def test_a_grid_in_a_file_keeps_its_first_row_whatever_its_signs(tmp_path):
    (path := tmp_path / "fleets.txt").write_text(("p p p q q\n" + ". . . . .\n" * 3) * 3)
    assert list(map(str, read_fleets(path, SMALL))) == ["A1-A3 A4-A5"] * 3


def test_names_go_with_pairs_of_ends():
    rules = Rules.load(SMALL, fleet="ark 2, barge 2, 1")
    for text in ("barge A1 A2, ark C1 D1, D5", "D5 D5, A1 A2 barge, C1 D1 ark"):
        assert str(Fleet.parse(text, rules)) == "C1-D1 A1-A2 D5-D5"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("xxxxx\n.....\n.....\n.....", "A1-A3 or A1-A2.*different signs"),
        ("xxx..\n.....\n.x...\n.....", "4 cells other than '.', but the fleet has 5"),
        ("xxx..\n.....\n.x...\n..x..", "not the fleet 3,2"),
        ("xxx..\n.....\n.x...", "3 rows"),
        (hulls(".", "x") + "\n.....", "has 5 rows"),
        (hulls(".", "x") + "\nNext fleet\n.....", "not part of a whole grid"),
        ("1,1 1,3; 3,2 4,2", "does not say which number is the row"),
        ("A1 B3, C2 D2", "A1-B3 is not a straight line"),
    ],
)
def test_mistakes_in_fleets_are_named(text, named):
    with pytest.raises(InputError, match=named):
        Fleet.parse(text, SMALL)


def test_any_fleet_is_read_from_its_drawing():
    shaped = Rules.load(size="6x6", fleet="XX/XX, XXX/X.., 3, 2, 2", blocked="C3 F6")
    for rules in (shaped, Rules.load(shaped, touch="corners", flip=True), Rules.load("russian")):
        for seed in range(8):
            fleet = place(rules, seed=seed)
            signs = dict.fromkeys(rules.blocked, "@")
            signs |= {
                cell: "pqrst"[n] if rules.touch == "any" else "x"
                for n, ship in enumerate(fleet.ships)
                for cell in ship
            }
            rows = [" ".join(signs.get(cell, ".") for cell in row) for row in frame(rules).cells]
            assert set(Fleet.parse("\n".join(rows), rules).ships) == set(fleet.ships)


def test_a_fleet_as_str_writes_it_is_read_as_any_other():
    """Such text takes a shorter way."""
    rules = Rules.load(size="4x4", fleet="ark 2, barge 2, 1", touch="corners", blocked="B2")
    ships = [
        f"{rules.cell_name(s[0])}-{rules.cell_name(s[-1])}" for n in (2, 1) for s in naive.lines(rules, n)
    ]

    def outcome(text):
        try:
            return Fleet.parse(text, rules)
        except InputError as error:
            return str(error)

    texts = [" ".join(random.Random(seed).choices(ships, k=3)) for seed in range(200)]
    outcomes = list(map(outcome, texts))
    assert outcomes == [outcome(text.lower()) for text in texts]
    assert 3 < sum(isinstance(each, Fleet) for each in outcomes) < 100
