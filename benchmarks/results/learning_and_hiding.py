"""The tables of opponents in docs/results.md. Its arguments are `[FOLDER [FILE]]`.

FOLDER holds a file of 100 classic fleets for each contest bot, and FILE the fleets of one match of a bot that
uses every cell equally. Without them, their tables are left out. It takes about twenty minutes of one core.
"""

import sys
from pathlib import Path

import numpy as np

import sunkcost
from benchmarks.results.hiding_constants import shots
from benchmarks.results.rival import Hidden, Quick, Rival, Sharp, Unreadable
from sunkcost import stats
from sunkcost.game import read_fleets
from sunkcost.opponents.placers.adaptive import Adaptive

SEED, MATCH = 5, 100
PLAIN, LEARNER = "lattice", "adaptive:layouts=0"


def row(*cells):
    print(f"| {' | '.join(map(format, cells))} |", flush=True)


def means(*agents, **options):
    return [score.mean for score in sunkcost.bench(*agents, seed=SEED, **options).agents]


def contest(folder):
    files = {
        path.stem: read_fleets(path, sunkcost.Rules.load()) for path in sorted(Path(folder).glob("*.txt"))
    }
    if not files or any(len(fleets) != MATCH for fleets in files.values()):
        sys.exit(f"{folder} must hold .txt files of {MATCH} fleets each")
    fleets = [fleet for listed in files.values() for fleet in listed]
    scores = sunkcost.bench(PLAIN, LEARNER, fleets=fleets, games=len(fleets), match=MATCH, seed=SEED).agents
    needed = [score.shots.reshape(-1, MATCH) for score in scores]
    distinct = np.array([len(set(listed)) for listed in files.values()])
    reusing = distinct < MATCH / 2
    for name, chosen in {"All": distinct > 0, "Reuse fleets": reusing, "Do not": ~reusing}.items():
        bots = np.flatnonzero(chosen).repeat(MATCH)
        row(name, chosen.sum(), *(stats.mean(each[chosen].ravel(), bots) for each in needed))
    print()
    for i, name in enumerate(files):
        row(name, distinct[i], *(f"{stats.mean(each[i]):.1f}" for each in needed))
    print()


def learning():
    for placer, games, match, agent in (
        ("uniform", 6000, MATCH, LEARNER),
        ("spread", 1000, 20, LEARNER),
        ("human", 3000, 1, f"{LEARNER},prior=human"),
    ):
        plain, ours = sunkcost.bench(PLAIN, agent, placer=placer, games=games, match=match, seed=SEED).agents
        row(f"`{placer}`", f"{games:,}", match, plain.mean, ours.mean, f"{ours.minus(plain):+.2f}")
    print()


def even(path, replays=5, block=30):
    """Replays share their fleets, and a fleet depends on those just before it, so errors go by blocks."""
    rules = sunkcost.Rules.load(fleet="5,4,3,3,2")
    fleets = read_fleets(path, rules)
    games = replays * len(fleets)
    blocks = np.arange(games) % len(fleets) // block
    run = sunkcost.bench(
        PLAIN, LEARNER, rules=rules, fleets=fleets, games=games, match=len(fleets), seed=SEED
    )
    row(len(fleets), f"{games:,}", *(stats.mean(score.shots, blocks) for score in run.agents))
    print()


def single_games():
    row("`uniform`", *means("density", PLAIN, games=3000), "")
    row("`adaptive`", *means("density", PLAIN, f"{LEARNER},prior=hidden", placer="adaptive", games=3000))
    print()


def hiding():
    for agent, games, match in (
        *((agent, 2000, MATCH) for agent in ("parity", "density", PLAIN, LEARNER)),
        *((agent, 5000, 500) for agent in (Rival, Sharp, Quick)),
        *((agent, 2000, 10) for agent in (Rival, LEARNER)),
    ):
        plain, ours = (shots(agent, placer, games, match, SEED) for placer in (Hidden, Adaptive))
        plain, ours, gain = (
            stats.mean(each, np.arange(games) // match) for each in (plain, ours, ours - plain)
        )
        row(f"`{getattr(agent, '__name__', agent)}`", f"{games:,}", match, plain, ours, f"{gain:+.2f}")
    print()


def duels():
    for rival in (Rival, Unreadable):
        played = (
            sunkcost.duel(agent, rival, games=5000, match=500, reveal=False, seed=SEED)
            for agent in (PLAIN, LEARNER)
        )
        row(f"`{rival.__name__}`", *(f"{each.a.win_rate:.1%}" for each in played))
    print()


if __name__ == "__main__":
    for table, path in zip((contest, even), sys.argv[1:], strict=False):
        table(path)
    duels()
    hiding()
    single_games()
    learning()
