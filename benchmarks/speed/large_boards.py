"""Advice on large boards with many open hits: its time and memory, and whether its stated error holds."""

import json
import os
import random
import shlex
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from benchmarks.speed import Row
from benchmarks.speed.start_and_memory import measure
from sunkcost import Fleet, Referee, Rules, compile
from sunkcost.agents.registry import make_agent
from sunkcost.agents.seat import Seat
from sunkcost.game import placements_of, zone

KNOWN = json.loads((Path(__file__).parents[2] / "tests/data/large_positions.json").read_text())
SEEN = 1e-8
"""A cell that no sample covered has a token chance far below this, which must not pass for a real one."""


def rules_from(flags):
    words = shlex.split(flags)
    return Rules.load(**{flag[2:]: value for flag, value in zip(words[::2], words[1::2], strict=True)})


def random_game(seed):
    """Part of a game on 15x15 to 26x26, shot by `density`, at random, or with the luck to find ships."""
    rng = random.Random(seed)
    side, touch = rng.randint(15, 26), rng.choice(["any", "any", "corners", "none"])
    sets, feedback = min(6, side**2 // (50 if touch == "any" else 90)), rng.choice(["silent", "sunk", "name"])
    fleet = ",".join(["5,4,3,3,2"] * sets)
    flags = f"--size {side}x{side} --fleet {fleet} --touch {touch} --feedback {feedback}"
    rules, ships, taken = rules_from(flags), [], set()
    for ship in range(len(rules.fleet)):
        ships.append(rng.choice([*filter(taken.isdisjoint, placements_of(rules, ship))]))
        taken |= zone(rules, ships[-1])
    referee, seat = Referee(Fleet(rules, tuple(ships))), Seat(make_agent("density", rules))
    seat.begin_game(seed)
    luck = [8 ** (seed % 3 - 1) if any(cell in ship for ship in ships) else 1 for cell in range(rules.cells)]
    order = sorted(range(rules.cells), key=lambda cell: rng.expovariate(luck[cell]))
    hits = rng.uniform(0.3, 0.9)
    while sum(shot.result != "miss" for shot in referee.position.shots) < hits * rules.ship_cells:
        referee.fire(order.pop(0) if seed % 3 else seat.shoot(referee.position, 1)[0])
    return {"flags": flags, "position": str(referee.position), "fleet": str(referee.fleet)}


def advise(game, seed, more):
    """Processor seconds, megabytes and the answer."""
    with TemporaryFile() as out:
        command = [
            "advise",
            "--prior=uniform",
            game["position"],
            *shlex.split(f"{game['flags']} {more} --seed {seed} --json"),
        ]
        before = sum(os.times()[2:4])
        _, megabytes = measure("-m", "sunkcost", *command, stdout=out)
        out.seek(0)
        return sum(os.times()[2:4]) - before, megabytes, json.load(out)


def check(name, game, seeds, more=""):
    seconds, megabytes, answers = zip(*(advise(game, seed, more) for seed in range(seeds)), strict=True)
    fleet = Fleet.parse(game["fleet"], rules_from(game["flags"]))
    odds = [(np.array([*each["probability"].values()]), each["error"]) for each in answers]
    least = min(cells[list(ship)].min() for cells, _ in odds for ship in fleet.ships)
    apart = max(abs(a - b).max() / max(np.hypot(e, f), 1e-9) for (a, e), (b, f) in combinations(odds, 2))
    error = max(error for _, error in odds)
    measured = (
        f"{max(seconds):.1f} s, {max(megabytes):.0f} MB, ±{error:.2%}, {apart:.1f} apart, least {least:.1%}"
    )
    met = max(seconds) < 30 and max(megabytes) < 1000 and apart < 4 and least > SEEN
    return Row(f"{name}, {seeds} seeds", measured, "30 s, 1 GB, 4 errors apart, no ship at 0", met)


def run():
    compile()
    for number, game in enumerate(KNOWN, 1):
        yield check(f"Position {number}", game, 16)
    yield check("Position 3 under human:apart=0.5", KNOWN[2], 4, "--prior human:apart=0.5")
    for seed in (*range(12), 20, 26):  # The last two are on 26x26.
        game = random_game(seed)
        yield check(f"Random game on {game['flags'].split()[1]}", game, 4)
