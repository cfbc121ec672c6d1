"""The tables on the shots left in docs/results.md. Name one of its functions to run only that."""

import sys
from unittest.mock import patch

import numpy as np

import sunkcost
from benchmarks.speed.luck_and_reviews import played
from sunkcost import stats
from sunkcost.game import PRESETS
from sunkcost.review import review

SEED = 11


def row(agent, rules, games):
    [score] = sunkcost.bench(agent, rules=rules, games=games, seed=SEED, adjusted=True, workers=1).agents
    spreads = (f"{each.se * games**0.5:.2f}" for each in (score.mean, score.adjusted))
    print(
        f"| `{rules}` | `{agent}` | {games:,} | {score.adjusted:.3f} |", " | ".join(spreads), "|", flush=True
    )


def spread():
    for agent, games in ("lattice", 20_000), ("exact", 20_000), ("density", 4000), ("parity", 4000):
        row(agent, "classic", games)


def presets():
    for rules in sys.argv[2:] or [name for name in PRESETS if name not in ("classic", "gamepigeon-10")]:
        row("lattice", rules, 500)


def reviews(games=200):
    """The engine that judges has a seed of its own, and so breaks ties otherwise than the players."""
    for agent in ("champion", "exact", "parity"):
        found = [review(played(agent, game, SEED), prior="uniform") for game in range(games)]
        lost, luck = (stats.mean([getattr(r, name) for r in found]) for name in ("shots_lost", "shots_luck"))
        marks = np.mean([sum(bool(step.grade) for step in each.steps) for each in found])
        print(f"| `{agent}` | {lost:.2f} | {luck:+.2f} | {marks:.1f} |", flush=True)


def accuracy(games=100):
    """The cost of each runner-up beside the advised shot, where the search gives it exactly."""
    errors = []
    for game in range(games):
        whole = played("exact", game, SEED)
        for position in map(whole.prefix, range(15, len(whole.shots), 3)):
            found = sunkcost.advise(position, prior="uniform")
            if len(found.candidates) > 1 and found.outlook.estimate == "exact":
                cells = np.array([[whole.rules.parse_cell(each.cell)] for each in found.candidates])
                with patch("sunkcost.forecast.costs._searched", return_value=None):
                    off = found.costs(cells).shots - [each.shots_left for each in found.candidates]
                errors.append((game, np.abs(off[1:] - off[0]).mean(), np.abs(off).mean()))
    game, *offs = np.transpose(errors)
    cost, level = (stats.mean(each, game) for each in offs)
    print(f"In {len(game)} positions, costs are off by {cost:.3f}, and the shots left by {level:.3f}")


if __name__ == "__main__":
    for part in sys.argv[1:2] or ("spread", "presets", "reviews", "accuracy"):
        globals()[part]()
