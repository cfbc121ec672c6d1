"""Shaped ships and islands: how they are written, and their odds against brute force."""

import json
import pickle
from copy import deepcopy
from pathlib import Path

import naive
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from sunkcost import Fleet, InputError, Position, Referee, Rules, Ship, place, posterior
from sunkcost.agents.registry import make_agent
from sunkcost.arena.games import play_solo
from sunkcost.game import placements_of
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Budget
from sunkcost.inference.odds import odds
from sunkcost.inference.sweep import Sweep
from sunkcost.inference.tables import tables
from sunkcost.opponents.placers.registry import make_placer

KNOWN = json.loads((Path(__file__).parents[1] / "data" / "shaped_positions.json").read_text())
HOOK, RAFT = Ship.drawn("XXX/X..", "hook"), Ship.drawn("XX/XX")
MIXED = Rules((6, 6), (Ship(None, 4), RAFT, HOOK), feedback="reveal", blocked=(35,))


@pytest.mark.parametrize("known", KNOWN, ids=range(len(KNOWN)))
def test_known_positions(cli, known):
    found = cli(f"advise --json --prior uniform --agent random {known['flags']}", known["position"]).json
    assert found["layouts"] == known["layouts"]
    expected = {cell: count / known["layouts"] for cell, count in known["covered"].items()}
    assert found["probability"] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
@given(data=st.data())
def test_every_method_matches_brute_force(touch, feedback, data):
    position = data.draw(naive.shaped_positions(touch, feedback))
    rules, layouts = position.rules, naive.layouts_of(position)
    expected = naive.occupancy(rules, layouts)
    assert Position.parse(str(position), rules) == position
    assert posterior(position).layouts == len(layouts)
    for budget in (Budget(count=10**9), Budget(sweep=10**7)):
        found = odds(Batch.of([position]), effort=budget)
        assert found.layouts[0] == len(layouts) * rules.relabellings
        np.testing.assert_allclose(found.cells[0], expected, atol=1e-12)
    early = position.prefix(2)
    sampled = odds(Batch.of([early]), effort=Budget(slide=16_000)).cells[0]
    np.testing.assert_allclose(sampled, naive.occupancy(rules, naive.layouts_of(early)), atol=0.06)


@pytest.mark.parametrize("feedback", ["silent", "sunk", "name", "reveal", "name-hits"])
@pytest.mark.parametrize("settings", naive.SHAPED[:4], ids=range(4))
def test_exact_shoots_a_likeliest_cell_and_is_answered_as_the_plain_referee_would(settings, feedback):
    """Its cache files positions under their mirror images, which shapes and islands may not have."""
    rules, seeds = Rules.load(**settings, feedback=feedback), np.arange(100)
    fleets = make_placer("uniform", rules).place(seeds, seeds)
    played = play_solo(make_agent("exact", rules), seeds, fleets).batch
    for game in seeds[-5:]:
        referee = Referee(tables(rules).decode(fleets[game]))
        for shot in played.position(game).shots:
            chances = odds(Batch.of([referee.position])).cells[0]
            assert chances[shot.cell] == pytest.approx(chances[referee.position.unshot].max())
            assert referee.fire(shot.cell) == shot


@pytest.mark.parametrize("settings", naive.SHAPED, ids=range(len(naive.SHAPED)))
def test_placements_and_symmetries(settings):
    rules = Rules.load(**settings)
    listed = [naive.places(rules, ship) for ship in rules.fleet]
    assert [list(placements_of(rules, ship)) for ship in range(len(listed))] == listed
    for mirror in tables(rules).mirrors:
        assert [sorted(tuple(sorted(mirror[list(p)])) for p in each) for each in listed] == listed


def test_random_fleets_are_uniform():
    rules, seeds = Rules.load(**naive.SHAPED[2], touch="corners"), np.arange(20_000)
    for fleets in (
        make_placer("uniform", rules).place(seeds, seeds),
        Sweep(Batch.of([Position(rules)])).draw(seeds),
    ):
        drawn, counts = np.unique(fleets, axis=0, return_counts=True)
        assert {tables(rules).decode(fleet).ships for fleet in drawn} == set(naive.all_layouts(rules))
        assert chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize(
    "fleet",
    [
        "4, XX/XX, hook XXX/X..",
        "4, xx/xx, Hook: xxx/x..",
        "XXXX; XX / XX; hook (XXX/X..);",
        "X/X/X/X,..../.XX./.XX.,hook=XXX/X..",
        [4, "XX/XX", ["hook", "XXX/X.."]],
        [{"length": 4}, {"shape": "XX/XX", "count": 1}, {"name": "hook", "picture": "XXX/X.."}],
        MIXED.fleet,
    ],
)
def test_fleets_of_shapes_as_people_type_them(fleet):
    assert Rules.load(fleet=fleet).fleet == MIXED.fleet


def test_a_ship_keeps_its_shape():
    assert (HOOK.name, HOOK.length, HOOK._replace(name="claw").picture) == ("hook", 4, "XXX/X..")
    assert len({RAFT, Ship(None, 4), Ship.drawn("XXX/X.."), Ship.drawn("XXXX"), deepcopy(RAFT)}) == 3
    assert Ship(None, 4) != RAFT and pickle.loads(pickle.dumps(MIXED)) == MIXED


def test_names_that_look_like_shapes_stay_names():
    assert Rules.load(fleet=[["l", 4], "x 3", "XX 2", "C5"]).fleet == tuple(
        map(Ship, ["l", "x", "xx", "c"], [4, 3, 2, 5])
    )


def test_rows_of_x_are_ships_unless_they_start_a_name():
    assert Rules.load(fleet="X wing 3, XXXX XX X").fleet == tuple(
        map(Ship, ["x wing", None, None, None], [3, 4, 2, 1])
    )


def test_a_rule_file_and_json_hold_the_new_rules(tmp_path):
    (path := tmp_path / "isles.toml").write_text(
        'size = 8\nfleet = .X./XXX, 2\nflip = true\nislands = ["C3-D4", "g7"]\nlimit = 30\nvolley = 3\n'
    )
    rules = Rules.load(path)
    assert str(rules) == (
        "8x8, fleet .X./XXX,2, touch any, feedback name, turns salvo,"
        " flip, blocked C3 C4 D3 D4 G7, limit 30, volley 3"
    )
    assert Rules.from_json(json.loads(json.dumps(rules.to_json()))) == rules == eval(repr(rules))
    assert Rules.load(rules, size=9).to_json()["blocked"] == ["C3", "C4", "D3", "D4", "G7"]
    plain = Rules.load(rules, fleet="2", flip=False, blocked="none", limit="none", turns="single")
    assert list(plain.to_json()) == ["size", "fleet", "touch", "feedback", "turns"]


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--fleet XXX/X", "ragged"),
        ("--fleet XX/XX/", "ragged"),
        ("--fleet X.X", "in pieces"),
        ("--fleet X./.X", "in pieces"),
        ("--fleet ../..", "empty"),
        ("--fleet XO/XX", "the sign 'O'"),
        ("--fleet " + "/".join(["XXXXXX"] * 5), "limit of 26"),
        ("--size 2x9 --fleet XXX/X../X..", "does not fit"),
        ("--size 4x4 --fleet XXX/XXX/XXX --blocked B2", "between its islands"),
        ("--size 26 --flip --fleet 1,2,3,4,5,6,7,XXX/X..", "too many shapes"),
        ("--fleet L4,3,2", "'L4' could be a shape"),
        ("--fleet '3, t5'", "'t5' could be a shape"),
        ("--fleet 'L-shape 4'", "could be a shape"),
        ("--blocked K1", "K1 is off the board"),
        ("--blocked 3,4", "not a cell"),
        ("--blocked C3 'C3 miss'", "C3 is an island"),
        ("--limit 16", "17 ship cells"),
        ("--limit lots", "whole number"),
        ("--volley 0", "from 1 to 30"),
        ("--volley 3 --turns again", "kind of Salvo"),
    ],
)
def test_mistakes_in_the_rules(cli, flags, named):
    assert cli(f"advise {flags}").refuses(named)


@given(st.text("Xx./, 3h()-:\n", max_size=14))
def test_any_fleet_is_read_or_refused(text):
    try:
        rules = Rules.load(fleet=text)
    except InputError:
        return
    assert Rules.from_json(rules.to_json()) == rules


@pytest.mark.parametrize(
    "text",
    [
        "F1-F4 A5-B6 A1+A2+A3+B1",
        "hook b1 + a1 + a2 + a3, B5-A6, F1+F2+F3+F4",
        "A5+A6+B5+B6 A1+A2+A3+B1 F1-F4",
    ],
)
def test_placements_of_shapes(text):
    assert str(Fleet.parse(text, MIXED)) == "F1-F4 A5+A6+B5+B6 A1+A2+A3+B1"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("F1-F4 A5-B6 A1+A2+A3+B3", "mirror image"),
        ("F1-F4 A5-B6 A1+A2+A3+B2", "shape of no ship"),
        ("F1-F4 A5-B6 A1-B3", "nor a rectangle"),
        ("F1-F4 A5-B6 A1+A2+A3+A3", "twice"),
        ("F1-F4 A5-B6 A1-A4", "the rules ask for"),
        ("F3-F6 A5-B6 A1+A2+A3+B1", "island F6"),
        ("hook F1-F4, A5-B6 A1+A2+A3+B1", "the hook has the shape"),
    ],
)
def test_mistakes_in_placements(text, named):
    with pytest.raises(InputError, match=named):
        Fleet.parse(text, MIXED)


@pytest.mark.parametrize("wreck", ["A1-B2", "A1+A2+B1+B2", "A1 A2 B1 B2"])
def test_a_revealed_shape(wreck):
    position = Position.parse(f"A1 hit, A2 hit, B1 hit, B2 sunk {wreck}, C3 miss", MIXED)
    assert str(position).endswith("B2 sunk A1+A2+B1+B2, C3 miss")


@pytest.mark.parametrize("seed", range(20))
def test_fleets_and_wrecks_are_read_back_on_every_row(seed):
    """Some letters are also results."""
    rules = Rules.load(size="26x5", fleet="XXX/X.., XX/XX, .X./XXX, XX/X., 3, 2, 1, 1", feedback="reveal")
    referee = Referee(place(rules, seed=seed))
    for ship in referee.fleet.ships:
        for cell in ship:
            referee.fire(cell)
    assert Fleet.parse(str(referee.fleet), rules) == referee.fleet
    assert Position.parse(str(referee.position), rules) == referee.position


def test_plus_still_parts_straight_ships():
    rules = Rules.load(fleet="3,2,1")
    assert str(Fleet.parse("A1+A2+A3 C1-C2+J1", rules)) == "A1-A3 C1-C2 J1-J1"
