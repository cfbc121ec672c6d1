"""Learning an opponent's fleets, and hiding from their shots."""

import numpy as np
import pytest

from sunkcost import Fleet, Position, Prior, Rules, bench, duel, place
from sunkcost.agents.base import Agent
from sunkcost.game import Shot
from sunkcost.game.presets import PRESETS
from sunkcost.inference.batch import Batch
from sunkcost.inference.odds import per_ship_density
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.boards import HIT
from sunkcost.kernels.core.geometry import spread
from sunkcost.opponents.learning import Opponent
from sunkcost.opponents.placers.habits import draw
from sunkcost.opponents.placers.registry import make_placer
from sunkcost.opponents.searches import searching_shots

RULES = Rules.load()
QUICK = "adaptive:layouts=0"
COMPACT = Fleet.parse("A1-A5 C1-C4 B6-D6 E1-E3 E5-E6")


def placed(placer, count, rules=RULES):
    return make_placer(placer, rules).place(np.arange(count), np.arange(count))


def drawn(weight, count, first_seed=0):
    return [draw(RULES, Prior(RULES, weight).weights, first_seed + seed) for seed in range(count)]


def learned(fleets, rules=RULES):
    return Opponent(Prior(rules), fleets)


def transformed(move):
    return np.array([tables(RULES).index[tuple(sorted(map(move, ship)))] for ship in COMPACT.ships])


def across(_, cells):
    return cells[1] - cells[0] == 1


def test_uniform_fleets_earn_no_trust():
    opponent = learned(placed("uniform", 60))
    assert opponent.is_plain
    assert max(opponent.habits.values()) < 0.5


@pytest.mark.parametrize(
    ("habit", "fleets"),
    [
        ("ships never touch", lambda: placed("spread", 8)),
        ("ships meet at corners only", lambda: placed("uniform", 25, Rules.load(touch="corners"))),
        ("on the rim or off it", lambda: placed("edge", 15)),
        ("direction", lambda: drawn(lambda *ship: 1 + 5 * across(*ship), 20)),
        ("all ships close together", lambda: placed("clustered:choices=200", 30)),
        ("an earlier fleet", lambda: placed("uniform", 4)[np.random.default_rng(0).integers(4, size=25)]),
        ("the last fleet", lambda: placed("uniform", 5).repeat(5, axis=0)),
        ("fleets in turn", lambda: np.tile(placed("uniform", 5), (4, 1))),
        ("a mirrored fleet", lambda: [transformed(mirror.item) for mirror in tables(RULES).mirrors]),
        ("a moved fleet", lambda: [transformed(step.__add__) for step in (0, 11, 32, 4, 50, 23, 41)]),
    ],
)
def test_each_kind_of_habit_is_learned(habit, fleets):
    opponent = learned(fleets())
    assert opponent.habits[habit] > 0.55
    assert not opponent.is_plain


def test_parallel_ships_are_expected_in_both_directions():
    down = drawn(lambda *ship: not across(*ship), 6, first_seed=100)
    opponent = learned(fleet for pair in zip(drawn(across, 6), down, strict=True) for fleet in pair)
    assert opponent.habits["all ships parallel"] > 0.8


def test_cells_never_used_are_ruled_out():
    avoided = [11 * i for i in range(10)] + [9 * i for i in range(1, 11)]
    weights = learned(drawn(lambda _, cells: not set(cells) & set(avoided), 60)).belief().ways[0].weights
    cells = spread(tables(RULES).geometry, weights[None])[0]
    assert cells[avoided].mean() < 0.25 * cells.mean()


def test_trust_is_lost_when_a_habit_stops():
    fleets = [*placed("spread", 1).repeat(20, axis=0), *placed("uniform", 25)]
    assert not learned(fleets[:20]).is_plain
    assert learned(fleets).is_plain


def test_a_reused_fleet_is_known_with_its_equal_ships_swapped():
    rules = Rules.load(fleet="5,4,3,3,2")
    fleet = placed("uniform", 1, rules)[0]
    belief = learned([fleet, fleet[[0, 1, 3, 2, 4]]] * 2, rules).belief()
    assert belief.shares.max() > 0.8


def test_it_plays_as_the_champion_until_it_has_learned():
    champion, adaptive = bench(
        "champion:layouts=50,prior=stranger", "adaptive:layouts=50", games=20, workers=1
    ).agents
    assert (champion.shots == adaptive.shots).all()


@pytest.mark.parametrize("preset", PRESETS)
def test_a_repeated_fleet_is_sunk_without_a_miss(preset):
    fleet = place(preset, "adaptive", seed=1)
    assert Fleet.parse(str(fleet), preset) == fleet
    shots = bench(QUICK, rules=preset, fleets=[fleet], games=3, match=3, workers=1).agents[0].shots
    assert shots[0] > shots[2] == fleet.rules.ship_cells


def test_it_saves_shots_against_ships_that_never_touch():
    champion, adaptive = bench("lattice", QUICK, placer="spread", games=120, match=12, workers=1).agents
    assert adaptive.minus(champion).high < 0


def test_lanes_do_not_leak_into_each_other():
    few, many = (
        duel(QUICK, "density", games=games, match=4, placer="edge", workers=1).records for games in (4, 46)
    )
    assert (few == many[:4]).all()


def test_hiding_learns_where_a_shooter_looks_last():
    single, match = (
        bench("density", placer="adaptive", games=200, match=n, workers=1).agents[0].mean for n in (1, 50)
    )
    assert match.value > max(single.value + 6, 54)


class Counter(Agent):
    """The density, times how often each cell has been hit."""

    def begin_match(self, lanes):
        self.hits = np.full((lanes, self.rules.cells), 2.0)

    def scores(self, batch):
        return per_ship_density(batch) * self.hits[batch.lanes]

    def answered(self, own, lanes):
        self.marks = own.boards.marks

    def end_game(self, won, revealed):
        self.hits += self.marks >= HIT


def test_hiding_gains_on_a_shooter_who_learns_where_it_hid():
    single, match = (
        bench(Counter, placer="adaptive", games=600, match=n, workers=1).agents[0].mean for n in (1, 100)
    )
    assert match.value > single.value + 2


def hiding_after(searches):
    """[ships, slots]: each placement's weight after these games of misses, beside its weight before them."""
    placer = make_placer("adaptive", RULES)
    placer.begin_match(1)
    before = placer.weights(0)
    for cells in searches:
        placer.end_game(Batch.of([Position(RULES, tuple(Shot(int(cell), "miss") for cell in cells))]))
    return np.divide(placer.weights(0), before, out=np.full_like(before, np.nan), where=before > 0)


def test_a_search_that_was_cut_off_makes_none_of_its_shots_look_late():
    weights, places = hiding_after([[0, 9, 90, 99]] * 10)[4], tables(RULES).index
    first, last, unreached = (weights[places[cells]] for cells in ((0, 1), (98, 99), (44, 45)))
    assert last < 1e-3 * unreached and first <= last
    assert unreached == pytest.approx(weights[places[23, 33]])


def test_a_random_shooter_is_met_with_nearly_the_plain_mix():
    rng = np.random.default_rng(0)
    weights = hiding_after(rng.permutation(100)[: rng.integers(5, 60)] for _ in range(300))
    assert np.nanstd(np.log(weights)) < 1


def test_its_own_hiding_is_used_in_duels():
    result = duel(QUICK, "lattice", games=40, match=20, workers=1)
    assert result.a.win_rate.value > 0.7


def test_shots_that_follow_a_hit_are_not_part_of_the_search():
    cells, hits = np.array([45, 44, 43, 9, 10, 54]), np.array([False, True, False, True, False, False])
    assert searching_shots(RULES, cells, hits).tolist() == [45, 44, 9, 10]


def test_place_prints_a_legal_fleet(cli):
    first, again, other = (cli(f"place --rules russian --json --seed {n}").json["fleet"] for n in (1, 1, 2))
    assert first == again != other
    assert Fleet.parse(first, "russian")
    assert cli("place --rules russian --seed 1").out.splitlines()[-1] == first
    assert Fleet.parse(
        cli("place --size 3x3 --fleet 3,3,3 --json").json["fleet"], Rules.load(size="3x3", fleet="3,3,3")
    )
    assert cli("place --size 3x3 --fleet 3,3,3 --touch none").refuses("does not fit")
