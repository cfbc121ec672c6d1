"""What a second worker gains, and the memory of ten million games."""

import time

import sunkcost
from benchmarks.speed import Row
from benchmarks.speed.start_and_memory import measure

GAMES = {"random": 10**7, "memory": 10**6, "density": 400_000, "lattice": 100_000}


def seconds(agent, workers):
    """On the wall. The better of two runs leaves out the start of the workers."""
    times = []
    for _ in range(2):
        began = time.perf_counter()
        sunkcost.bench(agent, games=GAMES[agent], workers=workers)
        times.append(time.perf_counter() - began)
    return min(times)


def run():
    for command in "bench memory --rules hasbro", "duel random random":
        _, peak = measure("-m", "sunkcost", *command.split(), "--games", str(10**7), "--workers", "1")
        yield Row(f"{command}, ten million games", f"{peak:.0f} MB", "1,000 MB", peak < 1000)
    for agent, games in GAMES.items():
        gain = seconds(agent, 1) / seconds(agent, 2)
        yield Row(f"two workers: {agent}, {games:,} games", f"{gain:.2f}x", "1.8x", gain >= 1.8)
