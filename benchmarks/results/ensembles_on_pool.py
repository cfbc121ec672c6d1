"""The ensembles and their sources on the pool, as the tables of docs/results.md.

`python -m benchmarks.results.ensembles_on_pool FOLDER` keeps the games in FOLDER, and resumes from there.
"""

import sys
from pathlib import Path

import numpy as np

from sunkcost import Rules, bench, stats
from sunkcost.arena.seeds import game_seeds
from sunkcost.opponents.placers.mixed import Pool

SEED, GAMES = 1, 50_000
AGENTS = (
    "ensemble-hunt",
    "ensemble",
    "cnn",
    "lattice",
    "density",
    "ensemble-uniform",
    "montecarlo",
    "infogain",
)


def play(agent, folder):
    store = Path(folder, f"{agent}.db")
    return bench(agent, placer="pool", games=GAMES, seed=SEED, store=store, workers=1).agents[0].shots


def table(header, rows):
    for line in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(format, line)), "|")
    print()


def main(folder):
    shots, pool = {agent: play(agent, folder) for agent in AGENTS}, Pool(Rules.load())
    hiders = pool.chosen(game_seeds(SEED, "fleet 0", np.arange(GAMES)))
    whole, parts = [], []
    for agent, own in shots.items():
        gaps = (stats.mean(own - shots[other]) for other in ("ensemble", "ensemble-hunt"))
        whole.append((f"`{agent}`", stats.mean(own), *(f"{g:+.2f}" * (g.se > 0) for g in gaps)))
        means = (stats.mean(own[hiders == i]) for i in range(len(pool.names)))
        parts.append((f"`{agent}`", *(f"{each.value:.2f} ± {each.high - each.value:.2f}" for each in means)))
    table(("Agent", "Shots to sink a fleet", "Less `ensemble`", "Less `ensemble-hunt`"), whole)
    table(("Agent", *(f"`{name}`" for name in pool.names)), parts)


if __name__ == "__main__":
    main(sys.argv[1])
