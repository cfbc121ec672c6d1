"""Speed beside commit 8dbd5d7. Run it as `python -m benchmarks.speed release=CHECKOUT`.

Both run on this Python, in turn, each with a cache of its own that starts empty.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import Row

TIMED = """import time, zlib, sunkcost
def shots(agent, games):
    return zlib.crc32(sunkcost.bench(agent, games=games, workers=1).agents[0].shots.tobytes())
def layouts(rules):
    return sunkcost.posterior(sunkcost.Position.parse("", rules), exact=True).layouts
def ladder():
    sunkcost.reproduce("ladder", out="ladder", workers=1)
times = []
for _ in range(3):
    began = time.process_time()
    result = {call}
    times.append(time.process_time() - began)
print(min(times), result)"""
CALLS = {
    "exact, 20,000 games": ("shots('exact', 20_000)", 2),
    "lattice, 20,000 games": ("shots('lattice', 20_000)", 2),
    "champion, 60 games": ("shots('champion', 60)", 2),
    "ensemble, 500 games": ("shots('ensemble', 500)", 2),
    "ensemble-hunt, 500 games": ("shots('ensemble-hunt', 500)", 2),
    "the empty russian board": ("layouts('russian')", 2),
    "the empty german board": ("layouts('german')", 2),
    "reproduce ladder": ("ladder()", 10),
}
"""Each with the least gain that it should show. Its result must be the same in both."""


def python(checkout, folder, *arguments):
    """Seconds on the wall, and the words printed."""
    env = {**os.environ, "PYTHONPATH": str(Path(checkout, "src").resolve()), "SUNKCOST_CACHE": folder}
    began = time.perf_counter()
    printed = subprocess.check_output([sys.executable, *arguments], env=env, cwd=folder, text=True)
    return time.perf_counter() - began, printed.split()


def run(checkout):
    if not Path(checkout, "src/sunkcost").is_dir():
        raise SystemExit(f"{checkout} is not a checkout of sunkcost")
    with TemporaryDirectory() as old, TemporaryDirectory() as new:
        sides = (checkout, old), (Path(__file__).parents[2], new)
        then, now = (python(*side, "-m", "sunkcost", "advise", "E5 hit")[0] for side in sides)
        yield Row("a first advise", f"{then:.1f} s, now {now:.1f} s", "0.8 of the time", now <= 0.8 * then)
        for what, (call, least) in CALLS.items():
            (then, was), (now, result) = (python(*side, "-c", TIMED.format(call=call))[1] for side in sides)
            gain, same = float(then) / float(now), was == result
            measured = f"{float(then):.2f} s, now {float(now):.2f} s, {gain:.2f}x"
            yield Row(what + ": ANOTHER RESULT" * (not same), measured, f"{least}x", same and gain >= least)
