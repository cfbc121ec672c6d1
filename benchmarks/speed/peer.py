"""Games a second beside github.com/gNOR-mu/Battleship-Solver at commit 5a625b1. It needs a JDK, 17 or later.

Run it as `python -m benchmarks.speed peer=CHECKOUT`. The peer has no licence, so none of it is kept here.
"""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import sunkcost
from benchmarks.speed import Row, fastest

LEAST = {"density": 2, "memory": 1, "random": 1}
GAMES = {"density": 60_000, "memory": 600_000, "random": 600_000}
"""As in Race.java."""


def race(checkout):
    """Each of our agents' names, with the games a second and the mean shots of the peer's counterpart."""
    sources = [
        path for path in Path(checkout, "src/main/java").rglob("*.java") if path.parent.name != "benchmarks"
    ]
    if not sources:
        raise SystemExit(f"{checkout} is not a checkout of the peer")
    with TemporaryDirectory() as folder:
        for path in *sources, Path(__file__).with_name("Race.java"):
            # Java has `threadId` only from version 19.
            Path(folder, path.name).write_bytes(path.read_bytes().replace(b"threadId()", b"getId()"))
        compiler = ["javac", "-nowarn", "-encoding", "UTF-8", "-d", folder]
        subprocess.run([*compiler, *Path(folder).glob("*.java")], check=True)
        lines = subprocess.check_output(["java", "-cp", folder, "Race"], text=True).splitlines()
    return [(agent, float(speed), float(shots)) for agent, speed, shots in map(str.split, lines)]


def run(checkout):
    for agent, theirs, their_shots in race(checkout):

        def play(agent=agent):
            return sunkcost.bench(agent, rules="hasbro", games=GAMES[agent], workers=1).agents[0].shots.mean()

        ours, least = GAMES[agent] / fastest(play, 3), LEAST[agent]
        yield Row(f"{agent}: the peer, in {their_shots:.1f} shots", f"{theirs:,.0f} games/s")
        measured = f"{ours:,.0f} games/s, {ours / theirs:.2f}x"
        yield Row(f"{agent}: ours, in {play():.1f} shots", measured, f"{least}x", ours >= least * theirs)
