"""What the champion gains by expecting a stranger, and whether the shots left come true under a belief.

Name the functions to run. `contest` needs `CONTEST_FLEETS` to name a folder with one fleet file a bot.
"""

import os
import sys
from pathlib import Path

import numpy as np

import sunkcost
from sunkcost import Fleet, Rules, stats
from sunkcost.advice import Advice
from sunkcost.agents.base import Agent
from sunkcost.agents.champion import Champion
from sunkcost.agents.lattice import Lattice
from sunkcost.arena.games import play_solo
from sunkcost.arena.seeds import game_seeds
from sunkcost.forecast.costs import costs
from sunkcost.forecast.model import Model, features
from sunkcost.forecast.playout import drawn
from sunkcost.game import read_fleets
from sunkcost.inference.batch import Batch
from sunkcost.inference.cases import split
from sunkcost.inference.effort import Effort
from sunkcost.inference.odds import odds
from sunkcost.inference.tables import tables
from sunkcost.opponents.learning import Opponent
from sunkcost.opponents.placers.registry import make_placer
from sunkcost.opponents.priors import make_prior

SEED, CLASSIC = 2103, Rules.load()
GAMES = int(os.environ.get("GAMES", "10000"))
SEARCH = os.environ.get("LAYOUTS", "100000")


def placed(rules, placer, games, role="fleet"):
    numbers = np.arange(games)
    return make_placer(placer, rules).place(game_seeds(SEED, role, numbers), numbers)


def compare(name, rules, repeats=None, **fleets):
    """`repeats` [games] numbers the distinct fleets, where games share them and so are not independent."""
    agents = (f"champion:layouts={SEARCH},prior={prior}" for prior in ("uniform", "stranger"))
    plain, expecting = sunkcost.bench(*agents, rules=rules, seed=SEED, **fleets).agents
    means = (
        stats.mean(each, repeats) for each in (plain.shots, expecting.shots, plain.shots - expecting.shots)
    )
    print(f"| {name} | {len(plain.shots):,} | {' | '.join(map(format, means))} |", flush=True)


def stranger():
    for touch, name in (("none", "never touching"), ("corners", "sharing no side")):
        fleets = map(tables(CLASSIC).decode, placed(Rules.load(touch=touch), "human", GAMES))
        compare(f"`human`, {name}", CLASSIC, fleets=list(fleets), games=GAMES)
    for placer in ("human", "uniform"):
        compare(f"`{placer}`", CLASSIC, placer=placer, games=GAMES)


def contest():
    files, rng = sorted(Path(os.environ["CONTEST_FLEETS"]).glob("*.txt")), np.random.default_rng(SEED)
    known = [fleet for file in files for fleet in read_fleets(file, CLASSIC)]
    fleets = []
    for fleet in known * max(GAMES // len(known), 1):
        mirror = rng.choice(tables(CLASSIC).mirrors)
        fleets.append(
            Fleet(CLASSIC, tuple(tuple(sorted(mirror[list(ship)].tolist())) for ship in fleet.ships))
        )
    repeats = np.resize(np.unique(list(map(str, known)), return_inverse=True)[1], len(fleets))
    compare("The contest bots', mirrored", CLASSIC, repeats, fleets=fleets, games=len(fleets))


def pool():
    agents = "ensemble-hunt", f"champion:layouts={SEARCH},prior=pool"
    theirs, ours = sunkcost.bench(*agents, placer="pool", games=2 * GAMES, seed=SEED).agents
    print(f"| {len(ours.shots):,} | {theirs.mean} | {ours.mean} | {theirs.minus(ours):.2f} |", flush=True)


def presets():
    for preset in ("salvo", "russian", "gamepigeon-8"):
        compare(f"`human`, under `{preset}`", Rules.load(preset), placer="human", games=GAMES // 2)


def beliefs():
    """A stranger, and what ten games against someone with one habit have taught."""
    start = make_prior("stranger", CLASSIC)
    yield "`stranger`", start.belief
    for habit in ("edge", "spread"):
        yield f"Ten fleets of `{habit}`", Opponent(start, placed(CLASSIC, habit, 10, "past")).belief()
    yield (
        "One fleet, five times",
        Opponent(start, placed(CLASSIC, "uniform", 1, "past").repeat(5, 0)).belief(),
    )


def games_under(belief, agent, games):
    """The finished games, against fleets drawn from the belief."""
    seeds, empty = (
        game_seeds(SEED, "shooter", np.arange(games)),
        split(Batch.empty(CLASSIC, np.zeros(1)).believing(belief)),
    )
    fleets = np.concatenate([drawn(empty, 100, seed)[0] for seed in seeds[::100].tolist()])
    believer = Agent(CLASSIC)
    believer.shoot = lambda batch, counts: agent.shoot(batch.believing(belief), counts)
    return play_solo(believer, seeds, fleets).batch


def shots_left():
    """The estimate, less the shots that `lattice` then took.

    Advice refines the model's figure by looking ahead. That is slow, so its effect is taken from a sample.
    """
    for name, belief in beliefs():
        played, errors = games_under(belief, Lattice(CLASSIC), GAMES // 2), []
        for fired in (0, 10, 20, 30):
            going = np.flatnonzero(played.boards.shots > fired).tolist()
            now = Batch.of([played.position(game).prefix(fired) for game in going]).believing(belief)
            said = Model.load(CLASSIC, habits=True).shots_left(features(odds(now, Effort.ROUGH)))
            some = [now.take(np.array([game])) for game in range(min(len(going), 50 if fired else 2))]
            advised = [costs(one, Lattice(CLASSIC).shoot(one, np.ones(1, int))).shots[0] for one in some]
            error = stats.mean(said - played.boards.shots[going] + fired)
            errors.append(f"{error.minus(stats.mean(said[: len(some)] - advised)):+.2f}")
        print(f"| {name} | {len(played):,} | {' | '.join(errors)} |", flush=True)


def runners_up(positions=200):
    """How often a runner-up is better than the advice by more than the stated error."""
    for name, belief in beliefs():
        played, better = games_under(belief, Champion(CLASSIC, layouts=0), positions), []
        for game, share in enumerate(np.random.default_rng(SEED).random(positions)):
            position = played.position(game)
            outlook = Advice(position.prefix(int(share * len(position.shots))), belief).outlook
            better.append(outlook.shots_left - min(c.shots_left for c in outlook.candidates) > outlook.error)
        print(f"| {name} | {positions} | {stats.rate(np.array(better)):.1%} |", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("stranger", "pool", "presets", "shots_left", "runners_up"):
        globals()[part]()
