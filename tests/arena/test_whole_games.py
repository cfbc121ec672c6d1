"""Games played whole in kernels, against the same games played move by move."""

import numpy as np
import pytest

from sunkcost import Rules
from sunkcost.agents.ladder import Memory
from sunkcost.agents.registry import make_agent
from sunkcost.arena.games import Attack, play, play_solo
from sunkcost.arena.seeds import game_seeds
from sunkcost.game import PRESETS, fires_volleys
from sunkcost.inference.effort import is_crowded
from sunkcost.opponents.placers.registry import make_placer

SMALL = Rules.load(size=6, fleet="a 4, b 3, c 3, d 2")
RULES = {
    **PRESETS,
    **{f"feedback {each}": Rules.load(SMALL, feedback=each) for each in ("silent", "sunk", "reveal")},
    "corners": Rules.load(size=7, fleet="4,3,3,2,1", touch="corners", feedback="sunk"),
    "some names": Rules.load(size=5, fleet="3, a 3, 2, b 2"),
    "named and apart": Rules.load(SMALL, size=7, feedback="name-hits", touch="none"),
    "named twins": Rules.load(size=5, fleet="3,3,2,2", feedback="name-hits"),
    "shapes": Rules.load(size=7, fleet="XXX/X.., XX/XX, 4, 3", flip=True, blocked="A2 D4-E5"),
    "many ships": Rules.load(size=6, fleet="3,2,2,2,1,1"),
    "again": Rules.load(SMALL, turns="again"),
    "again to a limit": Rules.load(SMALL, turns="again", limit=22),
    "salvo to a limit": Rules.load(SMALL, turns="salvo", limit=25, feedback="sunk"),
    "volleys": Rules.load(size=6, fleet="XX/X., 3", blocked="C3", volley=4, limit=14),
}
SIMPLE = ("random", "adjacent", "memory", "parity", "density", "density:favour=2.5")


def played(specs, rules, games, whole):
    numbers, placer = np.arange(games), make_placer("uniform", rules)
    attacks = [Attack(make_agent(spec, rules), game_seeds(0, spec, numbers)) for spec in specs]
    for side, attack in enumerate(attacks):
        assert attack.agent.plays_whole
        attack.aim_at(placer.place(game_seeds(side, "fleet", numbers), numbers))
    play(attacks, numbers % len(specs), whole=whole)
    return [[a.cells, a.shots, a.turns, a.afloat, a.sank, *a.batch.boards] for a in attacks]


def check(specs, rules, games):
    np.testing.assert_equal(played(specs, rules, games, True), played(specs, rules, games, False))


@pytest.mark.parametrize("rules", RULES)
def test_both_paths_fire_the_same_shots(rules):
    for spec in SIMPLE:
        check([spec], RULES[rules], 200)
    check(["parity", "density"], RULES[rules], 200)
    check(["random", "memory"], RULES[rules], 200)


@pytest.mark.parametrize("rules", [n for n, r in RULES.items() if not is_crowded(r) and not fires_volleys(r)])
def test_so_do_those_of_the_agents_that_work_from_the_odds(rules):
    check(["exact", "lattice"], RULES[rules], 3 if rules in ("shapes", "many ships") else 20)


def test_a_subclass_that_shoots_otherwise_is_asked_for_each_move():
    class InOrder(Memory):
        def scores(self, batch):
            return np.tile(-np.arange(36.0), (len(batch), 1))

    one = np.zeros(1, np.int64)
    attack = play_solo(InOrder(SMALL), one, make_placer("uniform", SMALL).place(one, one))
    assert attack.cells[0, :12].tolist() == list(range(12))
