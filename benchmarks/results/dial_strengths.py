"""The table of the dial in docs/results.md: mean shots at each strength. Name presets to run only those."""

import sys

import sunkcost

STRENGTHS, GAMES, SEED = range(0, 101, 10), 2000, 21

if __name__ == "__main__":
    print("| Rules |", " | ".join(map(str, STRENGTHS)), "| Largest 95% half-width |")
    for rules in sys.argv[1:] or ("classic", "gamepigeon-8", "salvo"):
        specs = (f"dial:strength={strength}" for strength in STRENGTHS)
        means = [
            each.mean
            for each in sunkcost.bench(*specs, rules=rules, games=GAMES, seed=SEED, workers=1).agents
        ]
        print(
            f"| `{rules}` |",
            *(f"{m.value:.1f} |" for m in means),
            f"{max(m.value - m.low for m in means):.1f} |",
        )
