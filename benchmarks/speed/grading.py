"""A class of 30 bots, of which 8 are broken in different ways, against the 22 sound ones alone."""

import csv
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.speed import Row

GAMES = 100
SOUND = (Path(__file__).parents[2] / "examples/hunter.py").read_text()
SHOOTS = "import os, subprocess, sys, time\nclass Bot:\n    def shoot(self, position, rng):\n        {}\n"
BROKEN = {
    "syntax": "class Bot(:",
    "no_class": "def shoot(position, rng):\n    return 0",
    "hangs_at_import": "import time\ntime.sleep(600)",
    "spins": SHOOTS.format("while True: pass"),
    "exits": SHOOTS.format("os._exit(3)"),
    "prints": SHOOTS.format("while True: print('thinking')"),
    "eats": SHOOTS.format("[b'x' * 10**7 for _ in range(1000)]"),
    "starts": SHOOTS.format("subprocess.Popen(['sleep', '600'], start_new_session=True); time.sleep(600)"),
}


def grade(folder, games=GAMES):
    """The seconds that the command takes, and the rows of its summary."""
    command = [sys.executable, "-m", "sunkcost", "bench", folder, f"--games={games}", "--summary=sheet.csv"]
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    seconds = time.perf_counter() - began
    return seconds, list(csv.DictReader((folder / "sheet.csv").read_text().splitlines()))


def run():
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for n in range(22):
            (folder / f"student{n:02}.py").write_text(SOUND)
        grade(folder, 1)
        alone, sound = grade(folder)
        for bot, code in BROKEN.items():
            (folder / f"{bot}.py").write_text(code)
        together, rows = grade(folder)
        left = [each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == str(folder)]
    ratio, same = together / alone, [row for row in rows if not row["problem"]] == sound
    yield Row(f"22 sound bots, {GAMES} games each", f"{alone:.1f} s")
    yield Row("With 8 broken ones", f"{ratio:.2f} times", "at most 1.5 times", ratio <= 1.5)
    yield Row("Rows in the summary", str(len(rows)), "30, the sound ones unchanged", len(rows) == 30 and same)
    yield Row("Processes left behind", str(len(left)), "none", not left)
