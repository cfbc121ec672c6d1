"""Rules, presets, fleets and the referee."""

import naive
import pytest

from sunkcost import Fleet, InputError, Position, Referee, Rules, Shot
from sunkcost.game import read_fleets
from sunkcost.game.placement import placements, zone
from sunkcost.game.presets import PRESETS, describe
from sunkcost.game.rules import TOUCH, Ship

FLEET = "A1-A5 C3-F3 H1-H3 J8-J10 E7-F7"
HOUSE = Rules((8, 9), (Ship("carrier", 4), Ship("patrol boat", 2)), "none", "name-hits", "again")
HOUSE_TOML = """size = "8x9"
fleet = "carrier 4, patrol boat 2"
touch = "none"
feedback = "name-hits"
turns = "again"
"""


@pytest.mark.parametrize(
    ("name", "summary"),
    [
        ("classic", "10x10, fleet 5,4,3,3,2, touch any, feedback name, turns single"),
        ("salvo", "10x10, fleet 5,4,3,3,2, touch any, feedback name, turns salvo"),
        ("hasbro", "10x10, fleet 5,4,3,3,2, touch any, feedback name-hits, turns single"),
        ("milton-bradley", "10x10, fleet 5,4,3,3,2, touch any, feedback name-hits, turns single"),
        ("sploosh-kaboom", "8x8, fleet 4,3,2, touch any, feedback sunk, turns single, limit 24"),
        ("russian", "10x10, fleet 4,3,3,2,2,2,1,1,1,1, touch none, feedback sunk, turns again"),
        ("german", "10x10, fleet 5,4,4,3,3,3,2,2,2,2, touch none, feedback sunk, turns single"),
        ("gamepigeon-8", "8x8, fleet 4,3,3,3,2,2,2, touch none, feedback reveal, turns again"),
        ("gamepigeon-9", "9x9, fleet 4,4,4,3,3,3,3,3, touch none, feedback reveal, turns again"),
        ("gamepigeon-10", "10x10, fleet 4,3,3,2,2,2,1,1,1,1, touch none, feedback reveal, turns again"),
    ],
)
def test_presets(name, summary):
    rules = Rules.load(name.upper().replace("-", " "))
    assert (str(rules), describe(rules)) == (summary, name)
    assert Rules.from_json({**rules.to_json(), "letters": rules.letters}) == rules


@pytest.mark.parametrize("size", ["8x9", "8 X 9", "8×9", "8х9", "8*9", "8 by 9", "8,9", [8, 9]])
def test_sizes(size):
    assert Rules.load(size=size).size == (8, 9)


@pytest.mark.parametrize(
    "fleet", ["3,2,2", "3, 2, 2,", "3 2 2", "3;2;2", "3-2-2", "[3, 2, 2]", [3, "2", [None, 2]]]
)
def test_unnamed_fleets(fleet):
    assert Rules.load(fleet=fleet).fleet == (Ship(None, 3), Ship(None, 2), Ship(None, 2))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r"),
        ('"', "'"),
        ('"', ""),
        (" = ", ": "),
        ('"none"', "“None”  # not even corners"),
        ('"none"', "false"),
        ("name-hits", "Name_Hits"),
        ("size", '\ufeff# House rules\nname = "Ours"\nversion = 1\n\n[Rules]\n  Board'),
        ('"8x9"', "[8, 9]"),
        ('fleet = "carrier 4, patrol boat 2"', 'ships = ["Carrier: 4", "Patrol-Boat (2)"]'),
        ('"carrier 4, patrol boat 2"', '[\n  ["carrier", 4],\n  ["patrol boat", 2],\n]'),
        ('"carrier 4, patrol boat 2"', "{carrier = 4, patrol_boat = 2}"),
        ('"carrier 4, patrol boat 2"', '[{name = "carrier", length = 4}, {name = "patrol boat", size = 2}]'),
    ],
)
def test_rule_files_as_people_type_them(tmp_path, old, new):
    (path := tmp_path / "house.toml").write_text(HOUSE_TOML.replace(old, new), encoding="utf-16")
    assert Rules.load(path) == HOUSE


def test_a_rule_file_changes_a_preset_and_flags_change_the_file(tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        'preset = "russian"\nsize = 12\n[[fleet]]\nlength = 2\ncount = 3'
    )
    rules = Rules.load(path, turns="single")
    assert (str(rules), rules.letters) == (
        "12x12, fleet 2,2,2, touch none, feedback sunk, turns single",
        "columns",
    )


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('tuoch = "none"', "did you mean 'touch'"),
        ('touch = "never"', "any, corners, none"),
        ('preset = "french"', "unknown preset"),
        ("version = 2", "version 1 only"),
        ("size = 8\nboard = 9", "twice"),
        ("size = [8,", "house.toml"),
        ("fleet = " + "[" * 3000, "nested too deeply"),
        ("a." * 100_000, "limit"),
        ("fleet = [{length = 2, count = 0}]", "not a count"),
        ("fleet = []", "1 to 30 ships"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_in_rule_files(cli, tmp_path, text, named):
    (path := tmp_path / "house.toml").write_text(text)
    assert cli("advise --rules", path).refuses(named)


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--size 27x10", "26x26"),
        ("--size 0x10", "1x1"),
        ("--size ten", "not a size"),
        ("--fleet " + ",".join("1" * 31), "30 ships"),
        ("--fleet 11", "length 11"),
        ("--fleet 3,0", "length 0"),
        ("--fleet 3,-2", "not a ship"),
        ("--fleet 3,,2", "not a ship"),
        ("--fleet 2.5", "not a ship"),
        ("--fleet 2x3", "either number"),
        ("--fleet 'tug 2, tug 3'", "two ships are named"),
        ("--size 3x3 --fleet 3,3,3,1", "10 ship cells"),
        ("--rules clasic", "did you mean 'classic'"),
        ("--rules missing.toml", "cannot read"),
    ],
)
def test_limits_and_mistakes_in_flags(cli, flags, named):
    assert cli(f"advise {flags}").refuses(named)


@pytest.mark.parametrize("touch", TOUCH)
def test_placements_and_zones_match_their_definitions(touch):
    rules = Rules.load(size="3x4", fleet="3", touch=touch)
    for length in (1, 2, 4):
        assert sorted(placements(rules.size, length)) == naive.lines(rules, length)
        for ship in placements(rules.size, length):
            assert zone(rules, ship) == {cell for cell in range(12) if naive.clash(rules, ship, [cell])}


@pytest.mark.parametrize(
    "text",
    [
        "e7-f7, a5-a1; h1-h3\tc3-f3 | j8-j10,",
        "A1 – A5  C3 to F3  H1..H3  J8:J10  E-7-F-7  # mine",
        '1. "A1-5" C3-F3 H1-3 J8-10 E7-F7',
        "Carrier: A1-A5\nBattleship: C3-F3\nSubmarine: J8-J10\nCruiser: H1-H3\nDestroyer: E7-F7",
        "J8-J10 (sub), H1-H3 (cruiser), A1-A5 (carrier), C3-F3 (battleship), E7-F7 (destroyer)",
    ],
)
def test_forms_of_one_fleet(text):
    assert str(Fleet.parse(text)) == FLEET


@pytest.mark.parametrize(
    ("rules", "text", "named"),
    [
        ("classic", "A1-A5", "the ships '5'; the rules ask for 5,4,3,3,2"),
        ("classic", FLEET.replace("E7-F7", "A5-B5"), "A1-A5 and A5-B5 overlap"),
        (Rules.load(touch="none"), FLEET.replace("E7-F7", "B6-B7"), "touch"),
        ("classic", FLEET.replace("F7", "F8"), "E7-F8 is not a straight line"),
        ("classic", FLEET.replace("J10", "J11"), "J11 is off the board"),
        ("classic", f"destroyer {FLEET}", "destroyer has 2 cells"),
        ("classic", f"{FLEET} oops", "'oops' is not a ship"),
    ],
)
def test_mistakes_in_fleets(rules, text, named):
    with pytest.raises(InputError, match=named):
        Fleet.parse(text, rules)


def test_corners_may_meet_only_where_the_rules_say():
    assert Fleet.parse("A1-A2 B3", Rules.load(fleet="2,1", touch="corners")).ships == ((0, 1), (12,))
    with pytest.raises(InputError, match="touch"):
        Fleet.parse("A1-A2 B2", Rules.load(fleet="2,1", touch="corners"))


@pytest.mark.parametrize(
    "text",
    [
        f"{FLEET}\r\n\r\n# again\r\n{FLEET}",
        f"Fleets of 2024\n\nfleet\n1,{FLEET}\n,\n2,{FLEET}\n",
        "who;submarine;cruiser;carrier;battleship;destroyer\n" + "Sam;J8-J10;H1-H3;A1-A5;C3-F3;E7-F7\n" * 2,
    ],
)
def test_fleet_files(tmp_path, text):
    (path := tmp_path / "fleets.csv").write_text(text, encoding="utf-8-sig")
    assert list(map(str, read_fleets(path, PRESETS["classic"]))) == [FLEET] * 2


@pytest.mark.parametrize(("text", "named"), [("Title\n", "no fleet"), (f"{FLEET}\n\nA1-A5", "line 3")])
def test_mistakes_in_fleet_files(tmp_path, text, named):
    (path := tmp_path / "fleets.txt").write_text(text)
    with pytest.raises(InputError, match=named):
        read_fleets(path, PRESETS["classic"])


@pytest.mark.parametrize(
    ("fleet", "feedback", "told"),
    [
        (None, "silent", "E7 hit, F7 hit"),
        (None, "sunk", "E7 hit, F7 sunk"),
        (None, "name", "E7 hit, F7 sunk destroyer"),
        ("5,4,3,3,2", "name", "E7 hit, F7 sunk 2"),
        (None, "reveal", "E7 hit, F7 sunk E7-F7"),
        (None, "name-hits", "E7 hit destroyer, F7 sunk destroyer"),
        ("5,4,3,3,2", "name-hits", "E7 hit 2, F7 sunk 2"),
    ],
)
def test_the_referee_announces_what_the_rules_say(fleet, feedback, told):
    referee = Referee(Fleet.parse(FLEET, Rules.load(fleet=fleet, feedback=feedback)))
    for cell in ("B1", "E7", "F7"):
        referee.fire(cell)
    assert (str(referee.position), referee.afloat) == (f"B1 miss, {told}", 4)


def test_a_refused_shot_changes_nothing_and_the_last_hit_ends_the_game():
    referee = Referee(Fleet.parse("A1-A2", Rules.load(size="2x2", fleet="2")))
    referee.fire("A1")
    for cell in ("A1", "C1", 4, -1):
        with pytest.raises(InputError):
            referee.fire(cell)
    assert (referee.position.unshot, referee.position.finished) == ([1, 2, 3], False)
    assert referee.fire(1) == Shot(1, "sunk", length=2)
    assert referee.position.finished
    assert referee.position.prefix(1) == Position.parse("A1 hit", referee.fleet.rules)
