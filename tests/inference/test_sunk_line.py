"""A grid with a line that says which ships are down, against listing every layout."""

import random
from collections import Counter

import naive
import numpy as np
import pytest

from sunkcost import Fleet, InputError, Position, Prior, Referee, Rules, advise, posterior, solve
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief
from sunkcost.inference.effort import Budget
from sunkcost.inference.odds import odds
from sunkcost.session.tally import tally

FLEETS = [
    ("4x4", "3,2,2"),
    ("3x5", "a 2, b 2, 1"),
    ("3x5", "a 3, b 2, c 2"),
    ("1x7", "2,1,1"),
    ("3x4", "a 2, 2, 2"),
]
SHAPED = [
    {"size": "4x4", "fleet": "3, XX/X., 1", "blocked": "B2 C3"},
    {"size": "3x5", "fleet": "a XX/X., b XX/X."},
]
WRECK = "..o.......\n..........\n..........\n.oxxxxxo..\n" + "..........\n" * 6
THREE = WRECK.replace("oxxxxxo", "oxxxo..")
SMALL = Rules.load(size="3x4", fleet="tug 2, yacht 2, 1")
GRID = "xx..\n..o.\nx...\n"


def is_told(sunk, ships):
    if None in sunk:
        return len(sunk) == len(ships)
    others = Counter(ship.length for ship in ships if ship.name not in sunk)
    return len(sunk) == len(ships) and others == Counter(each for each in sunk if isinstance(each, int))


def layouts_of(position):
    grid, fleet = position.shots[: position.unordered], position.rules.fleet
    hits = {shot.cell for shot in grid if shot.result != "miss"}
    for layout in naive.all_layouts(position.rules):
        taken = {cell for ship in layout for cell in ship}
        if any((shot.cell in taken) == (shot.result == "miss") for shot in position.shots):
            continue
        down = [i for i, cells in enumerate(layout) if hits.issuperset(cells)]
        marked = all(any(s.cell in layout[i] for i in down) for s in grid if s.result == "sunk")
        referee = Referee(Fleet(position.rules, layout))
        answers = tuple(referee.fire(shot.cell) for shot in position.shots)
        later = answers[len(grid) :] == position.shots[len(grid) :]
        if marked and later and is_told(position.sunk, [fleet[i] for i in down]):
            yield layout


def random_position(rules, seed):
    rng = random.Random(seed)
    layout, cells = rng.choice(naive.all_layouts(rules)), rng.sample(Position(rules).unshot, rules.water)
    drawn, referee = rng.randrange(rules.water // 2, rules.water - 1), Referee(Fleet(rules, layout))
    shots = [referee.fire(cell) for cell in cells[: drawn + rng.randrange(3)]]
    signs = {
        s.cell: "o" if s.result == "miss" else rng.choice("xx#") if s.result == "sunk" else "x"
        for s in shots[:drawn]
    }
    rows = np.reshape([signs.get(cell, ".") for cell in range(rules.cells)], rules.size)
    down = [ship for ship, placed in zip(rules.fleet, layout, strict=True) if signs.keys() >= set(placed)]
    listed = ", ".join(str(rng.choice([ship.name or ship.length, ship.length])) for ship in down)
    line = rng.choice([f"{len(down)} sunk", f"sunk: {listed or 'none'}"])
    later = [shot.text(rules) for shot in shots[drawn:]]
    return Position.parse("\n".join([*map("".join, rows), line, *later]), rules)


@pytest.mark.parametrize(("touch", "feedback"), naive.RULE_PAIRS)
def test_the_odds_are_those_of_the_layouts_with_just_those_ships_down(touch, feedback):
    for seed, settings in enumerate([{"size": size, "fleet": fleet} for size, fleet in FLEETS * 2] + SHAPED):
        rules = Rules.load(**settings, touch=touch, feedback=feedback)
        if not naive.all_layouts(rules):
            continue
        position = random_position(rules, f"{seed}{touch}{feedback}")
        layouts, found = list(layouts_of(position)), posterior(position)
        assert found.layouts == len(layouts), position
        for cells in found.grid.ravel(), odds(Batch.of([position]), effort=Budget(sweep=10**7)).cells[0]:
            np.testing.assert_allclose(cells, naive.occupancy(rules, layouts), atol=1e-12)
        shot = {each.cell for each in position.shots}
        afloat = np.mean([[not shot.issuperset(ship) for ship in layout] for layout in layouts], axis=0)
        lengths = [ship.length for ship in rules.fleet]
        np.testing.assert_allclose(
            np.bincount(lengths, found.afloat), np.bincount(lengths, afloat), atol=1e-8
        )
        assert Position.parse(str(position), rules) == position == Batch.of([position]).position(0)


def test_a_prior_may_tell_the_ships_of_one_length_apart():
    def weight(ship, cells):
        return 1 + 5 * (ship.name == "tug") * (cells[0] == 0) + cells[-1]

    position = Position.parse(GRID + "1 sunk", SMALL)
    layouts = list(layouts_of(position))
    weights = [np.prod(list(map(weight, SMALL.fleet, layout))) for layout in layouts]
    meant = np.average([naive.occupancy(SMALL, [layout]) for layout in layouts], axis=0, weights=weights)
    np.testing.assert_allclose(posterior(position, prior=Prior(SMALL, weight)).grid.ravel(), meant)


@pytest.mark.parametrize("ships", ["A1-A2 C1-C2 A4", "C1-C2 A1-A2 A4"])
def test_a_remembered_fleet_counts_whichever_of_its_ships_is_down(ships):
    batch = Batch.of([Position.parse(GRID + "sunk: 2", SMALL)])
    fleets = [batch.tables.encode(Fleet.parse(each, SMALL)) for each in (ships, "A1-A2 C3-C4 C1")]
    assert odds(batch.believing(Belief([], np.array(fleets), np.array([0.25, 0.75])))).totals == [0.25]


def test_the_solver_plays_on_from_all_the_cases():
    # The last cell is A2 or A5 in two layouts each, one for either ship down, and A1 or A6 in one each.
    position = Position.parse("..xx..o\n1 sunk", Rules.load(size="1x7", fleet="2,1"))
    assert solve(position).shots == pytest.approx((2 * 1 + 2 * 2 + 3 + 4) / 6)


@pytest.mark.parametrize("agent", ["champion", "exact", "density"])
def test_no_agent_chases_a_ship_that_is_down(agent):
    for text in WRECK + "sunk: carrier", THREE + "sunk: 3":
        found = advise(Position.parse(text), agent)
        assert 0.8 * found.runners_up()[0][1] < found.posterior.probability[found.shots[0]] < 0.3


def test_a_length_is_advised_on_as_either_name_is():
    either, named = (advise(Position.parse(THREE + line)) for line in ("sunk: 3", "sunk: cruiser"))
    assert (either.shots, either.posterior.layouts) == (named.shots, 2 * named.posterior.layouts)
    assert either.posterior.afloat == (1, 1, 0.5, 0.5, 1)
    assert sum(tally(either.posterior.position).afloat) == 4


def test_with_several_cases_the_advised_shot_is_a_likely_one():
    found = advise(Position.parse(THREE.replace("oxxxo", "oxxx.") + "1 sunk\nJ1 hit, J2 hit"))
    assert found.shots == ["J3"]


@pytest.mark.parametrize(
    ("line", "sunk"),
    [
        ("sunk: tug, 1", ("tug", 1)),
        ("**Sunk:** the Tug (2) and yacht", ("tug", "yacht")),
        ('"sunk: 2, 1",,,', (2, 1)),
        ("Sunk ships: yac; 2 # so far", ("yacht", 2)),
        ("sunk\ttug", ("tug",)),
        ("tug sunk", ("tug",)),
        ("coulé : 2", (2,)),
        ("2 sunk", (None, None)),
        ("One ship is sunk.", (None,)),
        ("sunk: 2 ships", (None, None)),
        *((line, ()) for line in ("SUNK: NONE", "0 sunk", "no ships sunk", "sunk: 0")),
        ("The game of the year", None),
        ("2 sunk: tug and yacht", ("tug", "yacht")),
    ],
)
def test_forms_of_the_line(line, sunk):
    for text in f"{GRID}\n{line}\nB1 miss", f"{line}\n{GRID}B1 miss":
        position = Position.parse(text, SMALL)
        assert (position.sunk, position.unordered, len(position.shots)) == (sunk, 4, 5)
        assert position.prefix(4).sunk == sunk


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (GRID + "sunk: yaht", "did you mean 'yacht'"),
        (GRID + "sunk: tug, tug", "sunk twice"),
        (GRID + "sunk: 3", "write 3 sunk"),
        (GRID + "sunk: tug, 2, 2", "3 cannot be sunk"),
        (GRID + "4 sunk", "the fleet has 3"),
        (GRID + "ships sunk: 2", "a number of ships or a length"),
        (GRID + "they sunk the big one", "'big'"),
        (GRID + "Ships left: 2", "'Ships left: 2' may mean"),
        (GRID + "sunk: 2x1", "a number of ships or a length"),
        (GRID + "sunk: 1 of 3", "a number of ships or a length"),
        (GRID + "sunk:", "sunk: none"),
        (GRID + "sunk: tug\nsunk: 1", "two lines"),
        (GRID + "B1 miss\nsunk: tug", "right after a grid"),
        ("A1 hit, A2 hit\n1 sunk", "right after a grid"),
        ("....\n....\n....\n1 sunk", "no shot"),
        (GRID + "3 sunk", "the grid is impossible"),
        (GRID + "sunk: tug\nC2 sunk tug", "C2 sunk tug, is impossible"),
        ("xxo.\noo..\n....", "add a line such as 1 sunk"),
    ],
)
def test_mistakes_are_named(text, named):
    with pytest.raises(InputError, match=named):
        posterior(Position.parse(text, SMALL))
