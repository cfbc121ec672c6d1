"""The default chance of winning: how far one shot moves it, and its fit to shooters outside its mix.

These are the tables in docs/results.md, for classic rules and uniform fleets. The true chance is the one that
is told the shooter, which `chance_of_winning` checks against duels. Exits 1 if an aim is missed.
Arguments: the number of fleets, and of duels for each shooter.
"""

import sys

import numpy as np

from benchmarks.results.chance_of_winning import duels, questions
from sunkcost import Race, Rules, stats
from sunkcost.forecast.winning import AGAINST, WORK, prospects
from sunkcost.inference.belief import UNIFORM

RULES, SHOOTERS, STRIDE = Rules.load("classic"), ("memory", "dial:strength=85", "density"), 10
MISS, HIT, FIFTH = -8, 5, 5
"""The aims, in points."""


def jumps(fleets):
    """Their first hit and the miss before it, with my turn next and no shot of mine."""
    misses, hits = [], []
    for race in (race for n, each in enumerate(SHOOTERS) for race in duels(RULES, (fleets + n) // 3, each)):
        first = [shot.result for shot in race.incoming.shots].index("hit")
        told = (race.incoming.prefix(n) for n in range(max(first - 1, 0), first + 2))
        *miss, hit = np.diff(
            [100 * Race.of("", race.fleet, each, first=None).prospects().win for each in told]
        )
        misses, hits = [*misses, *miss], [*hits, hit]
    for name, changes in (("A miss", misses), ("The first hit", hits)):
        spread = f"{stats.mean(np.array(changes)):+.1f} | {min(changes):+.1f} | {max(changes):+.1f}"
        print(f"| {name} | {len(changes)} | {spread} |", flush=True)
    return min(misses) >= MISS and max(hits) <= HIT


def fifths(shooter, count):
    rows = [
        (game, *(prospects(*now, against, UNIFORM, game, WORK // 4).win for against in (AGAINST, shooter)))
        for game, now, _ in questions(RULES, count, STRIDE, shooter)
    ]
    game, said, true = np.transpose(rows)
    each = [np.minimum(said * 5, 4).astype(int) == fifth for fifth in range(5)]
    gaps = [stats.mean(100 * (true - said)[here], game[here]) for here in each]
    print(f"| `{shooter}` | {len(rows)} |", " | ".join(f"{gap:+.1f}" for gap in gaps), "|", flush=True)
    return all(abs(gap.value) <= FIFTH for gap in gaps)


if __name__ == "__main__":
    fleets, count = map(int, sys.argv[1:] or (100, 500))
    met = [jumps(fleets), *(fifths(shooter, count) for shooter in SHOOTERS)]
    sys.exit(not all(met))
