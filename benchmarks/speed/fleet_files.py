"""Reading a file of fleets as `str` writes them, beside one in lower case, which is read word by word."""

from pathlib import Path
from tempfile import TemporaryDirectory

import sunkcost
from benchmarks.speed import Row, fastest
from sunkcost.game import read_fleets


def lines_a_second(lines, rules):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "fleets.txt")).write_text("\n".join(lines))
        return len(lines) / fastest(lambda: read_fleets(path, rules), 2)


def run():
    rules = sunkcost.Rules.load()
    lines = [str(sunkcost.place(rules, seed=seed)) for seed in range(2000)]
    speed, full = lines_a_second(lines * 10, rules), lines_a_second([line.lower() for line in lines], rules)
    measured = f"{speed:,.0f} a second, {speed / full:.0f} times"
    yield Row("lines of a fleet file, against reading each in full", measured, "8 times", speed >= 8 * full)
