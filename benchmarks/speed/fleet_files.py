"""Reading a file of fleets, beside reading each of its lines in full."""

from pathlib import Path
from tempfile import TemporaryDirectory

import sunkcost
from benchmarks.speed import Row, fastest
from sunkcost.game import read_fleets
from sunkcost.notation.fleets import FleetReader

LINES = 20_000


def run():
    rules = sunkcost.Rules.load()
    lines = [str(sunkcost.place(rules, seed=seed)) for seed in range(2000)]
    full = len(lines) / fastest(lambda: list(map(FleetReader(rules).read, lines)), 1)
    with TemporaryDirectory() as folder:
        (path := Path(folder, "fleets.txt")).write_text("\n".join(lines * (LINES // len(lines))))
        speed = LINES / fastest(lambda: read_fleets(path, rules), 2)
    measured = f"{speed:,.0f} a second, {speed / full:.0f} times"
    yield Row("lines of a fleet file, against reading each in full", measured, "8 times", speed >= 8 * full)
