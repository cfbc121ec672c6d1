"""The speed of the ensembles and of each source, in games a second on one core."""

from benchmarks.speed import Row, fastest
from benchmarks.speed._baselines import numpy_density
from sunkcost import bench, place

GAMES = 500
SLOWEST = 2.5


def speed(agent):
    return GAMES / fastest(lambda: bench(agent, games=GAMES, workers=1), repeats=2)


def run():
    fleets = [place(seed=seed) for seed in range(200)]
    baseline = len(fleets) / fastest(lambda: numpy_density(fleets), 3)
    for agent in ("cnn", "montecarlo", "infogain", "ensemble-uniform", "ensemble", "ensemble-hunt"):
        games = speed(agent)
        measured = f"{games:,.0f} games/s, {baseline / games:.1f} times the time of the NumPy density bot"
        if agent.startswith("ensemble"):
            yield Row(agent, measured, f"at most {SLOWEST} times", baseline / games <= SLOWEST)
        else:
            yield Row(agent, measured)
