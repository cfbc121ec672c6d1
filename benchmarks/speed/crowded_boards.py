"""The sweep and bulk play on the no-touch presets, on one core."""

import json
import subprocess
import sys
from pathlib import Path

import sunkcost
from benchmarks.speed import Row, fastest

PRESETS = ("gamepigeon-8", "gamepigeon-9", "russian", "german")
KNOWN = Path(__file__).parents[2] / "tests" / "data" / "positions.json"
PEAK = """import resource, sunkcost
sunkcost.posterior(sunkcost.Position.parse("", "german"), exact=True)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"""


def exact_seconds(text, rules):
    position = sunkcost.Position.parse(text, rules)
    return fastest(lambda: sunkcost.posterior(position, exact=True), 2)


def speed(agent, rules, games):
    return games / fastest(lambda: sunkcost.bench(agent, rules=rules, games=games, workers=1), 3)


def run():
    for rules in PRESETS:
        seconds = exact_seconds("", rules)
        yield Row(f"exact posterior: {rules}, empty board", f"{1000 * seconds:.0f} ms", "2 s", seconds <= 2)
    known = [(each["position"], each["flags"].split()[1]) for each in json.loads(KNOWN.read_text())]
    crowded = [(text, rules) for text, rules in known if rules in PRESETS]
    slowest = max(exact_seconds(*each) for each in crowded)
    yield Row(f"slowest of {len(crowded)} crowded positions", f"{1000 * slowest:.0f} ms", "5 s", slowest <= 5)
    peak = int(subprocess.run([sys.executable, "-c", PEAK], capture_output=True, check=True).stdout)
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    yield Row(
        "peak memory of the process: german, empty board", f"{megabytes:.0f} MB", "1 GB", megabytes <= 1024
    )

    sampled = speed("montecarlo:samples=1000", "russian", 5)
    yield Row("russian: sampling 1,000 fleets a move", f"{sampled:.1f} games/s")
    for agent, least in ("exact", 10), ("crowded", 30), ("crowded:kilobytes=0", 30):
        rate = speed(agent, "russian", 200)
        measured = f"{rate:.0f} games/s, {rate / sampled:.0f}x"
        yield Row(f"russian: {agent}", measured, f"{least}x", rate >= least * sampled)
