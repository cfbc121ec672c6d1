"""The speed of the ensembles and of each source, in games a second on one core."""

from benchmarks.speed import Row, fastest
from sunkcost import bench

GAMES = 500
SLOWEST = 40


def speed(agent):
    return GAMES / fastest(lambda: bench(agent, games=GAMES, workers=1), repeats=2)


def run():
    baseline = speed("density")
    for agent in ("cnn", "montecarlo", "infogain", "ensemble-uniform", "ensemble", "ensemble-hunt"):
        games = speed(agent)
        measured = f"{games:,.0f} games/s, {baseline / games:.1f} times the time of density"
        if agent.startswith("ensemble"):
            yield Row(agent, measured, f"at most {SLOWEST} times", baseline / games <= SLOWEST)
        else:
            yield Row(agent, measured)
