"""The exact posterior and bulk play, on one core."""

import json
from pathlib import Path

import sunkcost
from benchmarks.speed import Row, fastest
from benchmarks.speed._baselines import nested_loops, numpy_density
from sunkcost.inference.tables import tables

OPENINGS = ("", "E5 miss, F6 miss, D4 miss", "E5 hit", "E5 miss, C3 miss, F7 hit")
KNOWN = Path(__file__).parents[2] / "tests" / "data" / "positions.json"


def posterior_seconds(text):
    position = sunkcost.Position.parse(text)
    return fastest(lambda: sunkcost.posterior(position))


def games_per_second(agent, games):
    return games / fastest(lambda: sunkcost.bench(agent, games=games, workers=1), 2)


def run():
    classic, count = tables(sunkcost.Rules.load()), nested_loops()
    if count(classic) != sunkcost.posterior(sunkcost.Position.parse("")).layouts:
        raise SystemExit("the baseline and the engine count different numbers of layouts")
    loops = fastest(lambda: count(classic), 3)
    yield Row("nested loops, empty board", f"{1000 * loops:.0f} ms")
    for text in OPENINGS:
        seconds = posterior_seconds(text)
        measured = f"{1000 * seconds:.1f} ms, {loops / seconds:.0f}x"
        yield Row(f"posterior: {text or 'empty board'}", measured, "45x", loops / seconds >= 45)
    known = [each["position"] for each in json.loads(KNOWN.read_text()) if each["flags"] == "--rules classic"]
    slowest = max(map(posterior_seconds, known))
    yield Row(
        f"slowest of {len(known)} classic positions", f"{1000 * slowest:.1f} ms", "50 ms", slowest <= 0.05
    )

    fleets = [sunkcost.place(seed=seed) for seed in range(200)]
    textbook = len(fleets) / fastest(lambda: numpy_density(fleets), 3)
    yield Row("NumPy density bot", f"{textbook:,.0f} games/s")
    exact = games_per_second("exact", 100_000)
    yield Row(
        "exact, 100,000 games",
        f"{exact:,.0f} games/s, {exact / textbook:.1f}x",
        "16x",
        exact >= 16 * textbook,
    )
    lattice = games_per_second("lattice", 20_000)
    yield Row(
        "lattice", f"{lattice:,.0f} games/s, {lattice / exact:.2f}x exact", "0.5x", lattice >= exact / 2
    )
