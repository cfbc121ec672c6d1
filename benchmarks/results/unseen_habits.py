"""How the ensemble fares against fleets of a kind that it never saw, as the tables of docs/results.md.

Given `MODELS [FLEETS]`, it trains a short model without each placer of the pool, keeps
it in the folder MODELS, and plays that placer. FLEETS is a folder with one fleet file for each outside bot.
"""

import sys
from pathlib import Path

import numpy as np

from sunkcost import bench, stats, train
from sunkcost.opponents.placers.mixed import POOL

SEED, GAMES = 7, 3000
PASSES = 4
"""Over each bot's 100 fleets. The shooters' seeds differ, and with them their openings."""


def model_without(placer, folder):
    if not (path := Path(folder, f"without-{placer}.onnx")).exists():
        others = "+".join(name for name in POOL if name != placer)
        train(path, placer=others, fresh=True, epochs=4, games=6000, workers=1)
    return path


def left_out(folder):
    print(
        "| Left out | `lattice` | `cnn` | `ensemble-hunt` | `ensemble-hunt` less `lattice` |\n"
        + "|---" * 5
        + "|"
    )
    for placer in POOL:
        model = model_without(placer, folder)
        agents = "lattice", f"cnn:model={model}", f"ensemble-hunt:model={model}"
        lattice, cnn, hunt = bench(*agents, placer=placer, games=GAMES, seed=SEED, workers=1).agents
        print(
            f"| `{placer}` | {lattice.mean} | {cnn.mean} | {hunt.mean} | {hunt.minus(lattice):+.2f} |",
            flush=True,
        )


def outsiders(folder):
    """The fleets of one bot are much alike, so intervals are given over fleets and over bots."""
    files, agents = sorted(Path(folder).glob("*.txt")), ("lattice", "ensemble-hunt")
    runs = [bench(*agents, fleets=file, games=100 * PASSES, seed=SEED, workers=1) for file in files]
    lattice, hunt = (np.array([run.agents[i].shots for run in runs], float) for i in (0, 1))
    lines = np.array([file.read_text().splitlines()[:100] * PASSES for file in files])
    ahead = (hunt.mean(axis=1) < lattice.mean(axis=1)).sum()
    bots = np.indices(hunt.shape)[0]
    print("| Interval over | `lattice` | `ensemble-hunt` | Paired difference |\n" + "|---" * 4 + "|")
    for name, groups in (
        (f"{len(np.unique(lines)):,} different fleets", lines),
        (f"{len(files)} bots", bots),
    ):
        one, other, gap = (stats.mean(x.ravel(), groups.ravel()) for x in (lattice, hunt, hunt - lattice))
        print(f"| {name} | {one} | {other} | {gap:+.2f} |")
    print(f"\n`ensemble-hunt` needs fewer shots against {ahead} of the bots.\n")


if __name__ == "__main__":
    for folder in sys.argv[2:]:
        outsiders(folder)
    left_out(sys.argv[1])
