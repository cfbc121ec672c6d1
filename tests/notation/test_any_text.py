"""Whatever the text, each reader gives a value or one short InputError."""

import json
import random

import pytest

from sunkcost import Fleet, InputError, Position, Rules
from sunkcost.game import read_fleets

RULES = [
    Rules.load(size="4x5", fleet="ark 3, 2", turns="salvo"),
    Rules.load(size="4x5", fleet="XX/X., 2", blocked="C3", touch="corners"),
    Rules.load("russian", size="4x5", fleet="3,2"),
    Rules.load(size="5x1", fleet="2,1"),
]
POSITIONS = [
    "  1 2 3 4 5\nA . o . . .\nB . x . . .\nC . . . . .\nD # # . . o\nsunk: 2\nB3 hit",
    "|.|🌊|.|.|.|\n|--|--|--|--|--|\n|.|💥|.|.|.|\n|.|.|.|.|.|\n|x|x|.|.|.|\n1 sunk",
    "Turn 1: A1 miss, B1 touché\nTurn 2: B2 sunk 2 # at last\nD1 m",
    "turn,cell,result\n1,A1,miss\n1,B1,hit\n2,C1,sunk",
    json.dumps({"moves": [{"cell": "A1", "hit": True, "ship": None}, {"cell": "B1", "result": "sunk"}]}),
    json.dumps({"board": [list("xx.o.")] * 4, "sunk": [2]}),
]
FLEETS = ["ark: A1-A3, C2-D2", "A1 A3, C2 D2", "A1+A2+B1 D4-D5", "11100\n00000\n01000\n01000"]
RULE_FILES = ['size = "8x8"\nfleet = "hook XXX/X.., 3"\nblocked = "C3 D4-E5"\nlimit = 30', "[fleet]\ntug = 2"]
PIECES = [*'\n\n  ,;:=+\t|#.-@ox()[]{}"²ßД019', "B2", "hit", "sunk", "none", "Turn 2", "1 2 3 4 5", "[" * 990]


def damaged(samples):
    """Each is a sample with a few stretches replaced, by a piece or by another stretch."""
    rng = random.Random(0)
    for _ in range(350):
        text = rng.choice(samples)
        for _ in range(rng.randrange(1, 4)):
            at, source = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
            new = rng.choice(["", rng.choice(PIECES), text[source : source + 12]])
            text = text[:at] + new + text[at + rng.choice([0, 1, 1, 8]) :]
        yield text, rng.choice(RULES)


def read_position(text, rules, _):
    position = Position.parse(text, rules)
    return lambda: vars(Position.parse(str(position), rules)) == vars(position)


def read_signs(text, rules, _):
    position = Position.parse("~!~~~\n~*~~~\n~~~~~\nDD~~!", RULES[0], signs=text)
    return lambda: position.unordered == len(position.shots)


def read_fleet_file(text, rules, path):
    path.write_text(f"{text}\n{text}", encoding="utf-8")
    fleets = read_fleets(path, rules)
    return lambda: all(Fleet.parse(str(fleet), rules) == fleet for fleet in fleets)


def read_rule_file(text, _, path):
    path.write_text(text, encoding="utf-8")
    rules = Rules.load(path)
    return lambda: Rules.from_json(rules.to_json(letters=True)) == rules


@pytest.mark.parametrize(
    ("read", "samples"),
    [
        (read_position, POSITIONS),
        (read_signs, ["unshot=~ miss=! hit=* sunk=D"]),
        (read_fleet_file, FLEETS),
        (read_rule_file, RULE_FILES),
    ],
)
def test_any_text_is_read_or_refused(tmp_path, read, samples):
    values = 0
    for text, rules in damaged(samples):
        try:
            reads_back = read(text, rules, tmp_path / "input.toml")
        except InputError as error:
            assert "\n" not in str(error) and len(str(error)) < 400, text
        else:
            assert reads_back(), text
            values += 1
    assert 10 < values < 320
