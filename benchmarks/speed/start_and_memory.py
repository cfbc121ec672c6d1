"""Memory in a long run, and how soon the command answers."""

import os
import subprocess
import sys
import time

from benchmarks.speed import Row


def measure(*arguments, stdout=subprocess.DEVNULL):
    """Wall seconds and peak megabytes of a Python process."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=stdout)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(arguments)} failed")
    return time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def warm_seconds(*arguments):
    return min(measure(*arguments)[0] for _ in range(4))


def run():
    floor = warm_seconds("-c", "import numba; numba.njit(lambda: 0)()")
    yield Row("Python with Numba, doing nothing", f"{floor:.2f} s")
    for arguments, most in (("--help",), 0.5), (("advise", "E5 hit"), 2):
        seconds = warm_seconds("-m", "sunkcost", *arguments)
        measured = f"{seconds:.2f} s, {seconds / floor:.2f}x"
        yield Row(f"sunkcost {' '.join(arguments)}", measured, f"at most {most}x", seconds <= most * floor)
    _, megabytes = measure("-m", "sunkcost", "bench", "exact", "--games", "1000000", "--workers", "1")
    yield Row("exact, a million games in one process", f"{megabytes:.0f} MB", "1,000 MB", megabytes < 1000)
