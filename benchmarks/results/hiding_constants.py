"""The constants of the placer `adaptive`. It takes a few minutes.

It prints each setting's mean shots over a panel, on a seed that no reported figure uses, the best last.
"""

from itertools import product

import numpy as np

from benchmarks.results.rival import Quick, Rival
from sunkcost import Rules
from sunkcost.agents.registry import make_agent
from sunkcost.arena.contest import Contest
from sunkcost.opponents.placers.adaptive import Adaptive

SEED = 101
GRID = {"boldness": (40, 80, 160), "foresight": (2, 4, 8), "late": (0.75, 0.9)}
PANEL = (
    (Rival, 1000, 250, "classic"),
    (Quick, 1000, 100, "classic"),
    (Rival, 1000, 10, "classic"),
    ("density", 1000, 100, "classic"),
    ("density", 400, 50, "russian"),
)
"""Each shooter, with its games, their matches and the rules."""


class Source:
    """Stands for a `FleetSource`, which knows only the placers that have a name."""

    def __init__(self, placer):
        self.placer = placer


def shots(agent, placer, games, match, seed, rules="classic"):
    """[games]: what an agent needs against a subclass of `Placer`."""
    rules, needed = Rules.load(rules), np.zeros(games)
    contest = Contest(rules, (agent,), (Source(placer),), games, seed, match)
    for numbers, (attack,) in contest.play([make_agent(agent, rules)], 0, games):
        needed[numbers] = attack.shots
    return needed


def tune():
    tried = []
    for values in product(*GRID.values()):
        setting = dict(zip(GRID, values, strict=True))
        placer = type("Tried", (Adaptive,), setting)
        means = [
            shots(agent, placer, games, match, SEED, rules).mean() for agent, games, match, rules in PANEL
        ]
        tried.append((np.mean(means), f"{setting}: {np.mean(means):.2f}, from {np.round(means, 1)}"))
        print(tried[-1][1], flush=True)
    print("Best:", max(tried)[1])


if __name__ == "__main__":
    tune()
