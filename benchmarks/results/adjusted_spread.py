"""The spread of `exact`'s games with the luck taken out, seed by seed. One wild game would show in it."""

import sys

import sunkcost

GAMES, MOST = 4000, 0.85
SEEDS = (60221, *range(1, 10))

if __name__ == "__main__":
    spreads = []
    for seed in map(int, sys.argv[1:] or SEEDS):
        [score] = sunkcost.bench("exact", games=GAMES, seed=seed, adjusted=True).agents
        games = score.shots + score.luck
        spreads.append(games.std(ddof=1))
        extremes = f"{games.min():.1f} to {games.max():.1f}"
        print(f"| {seed} | {score.adjusted:.3f} | {spreads[-1]:.2f} | {extremes} |", flush=True)
    sys.exit(int(max(spreads) >= MOST))
