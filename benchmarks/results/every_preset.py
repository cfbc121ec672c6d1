"""The table of presets in docs/results.md: `python -m benchmarks.results.every_preset [PRESET...]`."""

import sys

import sunkcost
from sunkcost import stats
from sunkcost.game.presets import PRESETS

SEED = 1
FEW_SHIPS = {
    "classic": ("champion:layouts=300", 10_000),
    "salvo": ("champion", 2000),
    "hasbro": ("champion:layouts=300", 10_000),
    "sploosh-kaboom": ("champion:layouts=300", 10_000),
}
"""An agent and a number of games. The crowded presets, where the lead is wide, take fewer."""


def row(preset):
    agent, games = FEW_SHIPS.get(preset, ("champion", 500))
    density, ours = sunkcost.bench("density", agent, rules=preset, games=games, seed=SEED, workers=1).agents
    shots = [f"{density.mean}", f"{ours.mean}", f"{ours.minus(density):+.2f}"]
    saved = stats.mean(ours.turns - density.turns)
    turns = [f"{density.mean_turns}", f"{ours.mean_turns}", f"{saved:+.2f}"]
    return [
        f"`{preset}`",
        f"`{agent}`",
        f"{games:,}",
        *shots,
        *(turns if any(ours.turns != ours.shots) else [""] * 3),
    ]


if __name__ == "__main__":
    for preset in sys.argv[1:] or [
        name for name in PRESETS if name not in ("milton-bradley", "gamepigeon-10")
    ]:
        print(f"| {' | '.join(row(preset))} |", flush=True)
