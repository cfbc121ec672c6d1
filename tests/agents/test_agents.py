"""The contract that every registered agent keeps, on every preset and variant that it supports."""

import numpy as np
import pytest

import sunkcost
from sunkcost import InputError, Position, Referee, Rules
from sunkcost.agents.registry import AGENTS, make_agent
from sunkcost.arena.games import play_solo
from sunkcost.game.presets import PRESETS
from sunkcost.inference.batch import Batch
from sunkcost.opponents.placers.registry import make_placer

QUICK = {"champion": ":layouts=500", "adaptive": ":layouts=100", "rollout": ":layouts=200,fleets=8"}
PARTIAL = {
    **dict.fromkeys(["cnn", "ensemble", "ensemble-uniform", "ensemble-hunt"], ("classic",)),
    "rollout": ("classic", "hasbro", "sploosh-kaboom", "islands"),
    "crowded": [name for name, rules in PRESETS.items() if rules.touch == "none"] + ["crowded shapes"],
}
"""Agents that may refuse presets, with those that they must play."""
VARIANTS = {
    "shapes": Rules.load(size=7, fleet="hook XXX/X.., XX/XX, 3", flip=True),
    "crowded shapes": Rules.load("gamepigeon-9", fleet="XXX/.X., XX/X., XX/X., 2, 2, 1"),
    "islands": Rules.load(size=7, fleet="4,3,2", blocked="A2 B1 D4-E5"),
    "volleys": Rules.load(size=6, fleet="XX/X., 3", blocked="C3", volley=4, limit=14),
}
SEEDS = np.array([11, 12, 11])


def shots_of(agent, seeds, fleets):
    """Each game's shots, played as the first game of a match."""
    agent.begin_match(len(seeds))
    batch = play_solo(agent, seeds, fleets).batch
    return [batch.position(game).shots for game in range(len(seeds))]


@pytest.mark.parametrize("preset", [*PRESETS, *VARIANTS])
@pytest.mark.parametrize("name", AGENTS)
def test_contract(name, preset):
    rules = {**PRESETS, **VARIANTS}[preset]
    try:
        agent = make_agent(name + QUICK.get(name, ""), rules)
    except InputError:
        assert preset not in PARTIAL.get(name, [preset])
        return
    placer = make_placer("uniform", rules)
    fleets = placer.place(np.arange(3), np.arange(3))
    games = shots_of(agent, SEEDS, fleets)

    # It finishes, and never repeats a shot: the plain referee would refuse one.
    for fleet, shots in zip(fleets, games, strict=True):
        referee = Referee(placer.tables.decode(fleet))
        assert tuple(referee.fire(shot.cell) for shot in shots) == shots
        assert referee.afloat == 0

    # With one seed and two fleets, it shoots alike until it is told something different.
    for one, other in zip(games[0], games[2], strict=False):
        assert one.cell == other.cell
        if one != other:
            break

    # Played again, alone and in another lane, a game is the same: nothing carries over.
    assert shots_of(agent, SEEDS[1:2], fleets[1:2]) == games[1:2]


@pytest.mark.parametrize("name", ["random", "density", "exact", "lattice", "champion"])
def test_ties_fall_by_the_seed(name):
    assert (
        len(
            {
                sunkcost.advise(Position.parse(), name, seed=seed, prior="uniform").shots[0]
                for seed in range(8)
            }
        )
        > 1
    )


@pytest.mark.parametrize("feedback", ["silent", "sunk", "name", "reveal", "name-hits"])
def test_exact_always_shoots_a_likeliest_cell_though_it_caches(feedback):
    rules = Rules.load(size="5x5", fleet="a 3, b 3, c 2, d 2", feedback=feedback)
    seeds = np.arange(150)
    for shots in shots_of(
        make_agent("exact", rules), seeds, make_placer("uniform", rules).place(seeds, seeds)
    )[-12:]:
        for n, shot in enumerate(shots):
            position = Position(rules, shots[:n])
            chances = sunkcost.posterior(position).grid.ravel()
            assert chances[shot.cell] == chances[position.unshot].max()


def test_an_agent_is_given_no_fleet():
    assert set(Batch.__dataclass_fields__) == {
        "tables",
        "beliefs",
        "haste",
        "boards",
        "seeds",
        "lanes",
        "unordered",
        "effort",
        "given",
        "undecided",
        "known",
    }
    assert Batch.of([Position.parse()]).boards._fields == ("marks", "allowed", "shots", "log")


@pytest.mark.parametrize(
    ("spec", "named"),
    [
        ("densty", "density"),
        ("density:flavour=2", "favour"),
        ("density:favour=lots", "lots"),
        ("random:x=1", "no options"),
    ],
)
def test_a_bad_spec_is_named(cli, spec, named):
    assert cli("bench", spec).refuses(named)
