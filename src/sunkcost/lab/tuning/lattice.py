"""`sunkcost tune-lattice`: tuning the lattice policy's weights by an evolution strategy.

Each step plays pairs of games on fresh fleets, one with the weights nudged a random way and one with
the opposite nudge, and moves against the nudges that cost shots. One nudge a game, rather than one a
population, is what lets some hundred weights be tuned through a noise of several shots a game.
"""

import json
from functools import partial
from pathlib import Path

import numpy as np
from pydantic import Field

from sunkcost.agents.lattice import TABLE_SHAPE, TableFile, suits_lattice
from sunkcost.agents.setting import setting
from sunkcost.arena.pool import Pool, map_tasks
from sunkcost.arena.seeds import UNIFORM, game_seeds
from sunkcost.errors import InputError, within
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.policy.lattice import WEIGHTS
from sunkcost.kernels.search.playout import playouts
from sunkcost.kernels.search.tree import new_memo
from sunkcost.lab.training.checkpoint import Checkpoint, Record, finish, partial_path
from sunkcost.support.files import check_writable
from sunkcost.support.progress import Progress

_PAIRS, _TASKS = 2500, 4
GAMES_A_STEP = 2 * _PAIRS * _TASKS
_RATE = 3.0
_BURN_IN = 100
"""Steps before the weights begin to be averaged, which takes out most of their noise."""
_STARTS_AND_NUDGE = {
    "ship +1": (-0.34, -0.79, 0.2),
    "ship +2": (-0.51, -0.85, 0.25),
    "ship +3": (-1.52, -1.42, 0.3),
    "own lattice": (0.24, 0.2, 0.1),
    "own lattice +1": (0.28, 0.05, 0.12),
    "own lattice +2": (0.36, -0.09, 0.15),
    "smallest lattice": (0.21, 0.17, 0.06),
    "lattice sharpness": (0.18, -0.27, 0.6),
    "cost": (0.75, 0.73, 0.5),
    "both ways": (-0.0, -0.14, 0.15),
    "rim": (-0.02, -0.05, 0.04),
    "inner rim": (0.01, 0.02, 0.02),
    "beside": (0.0, 0.0, 0.015),
    "diagonal": (0.016, 0.018, 0.015),
    "two apart": (0.018, -0.028, 0.015),
    "knight's move": (-0.007, 0.002, 0.01),
    "two diagonally": (-0.009, 0.018, 0.012),
    "three apart": (0.0, 0.0, 0.012),
    "rival": (-0.45, -0.39, 0.15),
    "rival +1": (-0.33, -0.3, 0.12),
    "rival +2": (-0.1, -0.1, 0.2),
    "rival squared": (-0.06, 0.44, 0.3),
    "second rival": (-0.36, -0.19, 0.12),
    "second rival squared": (-0.2, 0.08, 0.3),
    "found": (-0.72, -0.39, 0.25),
    "found hunt": (1.2, 0.66, 0.35),
    "found hunt squared": (0.5, 0.5, 0.35),
    "found squared": (0.63, 0.47, 0.5),
}
"""Where a weight starts, with and without a two-cell ship unfound, rounded from a trial that began near 0;
and its nudge, which changes a near-best cell's score by a few percent."""
_SETTINGS = np.array([_STARTS_AND_NUDGE[name] for name in WEIGHTS]).T
_START, _NUDGE = np.broadcast_to(_SETTINGS[:2, None], TABLE_SHAPE), _SETTINGS[2]


class _Run(Checkpoint):
    table: list[list[list[float]]] = Field(_START.tolist())
    mean: list[list[list[float]]] = Field(_START.tolist())
    nudged_shots: list[float] = Field([])


def _slope(rules: Rules, table: Array, seed: int, number: int) -> tuple[Array, float]:
    """The estimated change in shots per nudge of each weight, and the nudged policies' mean shots."""
    games = number * _PAIRS + np.arange(_PAIRS)
    seeds = game_seeds(seed, "tune lattice", games)
    fleets = UNIFORM.placer(rules).place(seeds, games)
    rng = np.random.default_rng(seeds[0])
    # Part of each nudge is common to all numbers of ships, so that what they share is learned from all.
    common = rng.standard_normal((_PAIRS, TABLE_SHAPE[0], 1, TABLE_SHAPE[2]))
    nudges = 0.85 * common + 0.5 * rng.standard_normal((_PAIRS, *TABLE_SHAPE))
    game, boards = setting(rules), Batch.empty(rules, seeds[:1]).boards
    no_first = np.full(_PAIRS, -1)
    up, down = (
        playouts(game, boards, fleets, no_first, table + sign * _NUDGE * nudges, new_memo(2))
        for sign in (1, -1)
    )
    return np.einsum("g,g...->...", up - down, nudges) / (2 * _PAIRS), float((up + down).mean() / 2)


def tune_lattice(
    out: str | Path,
    rules: Rules,
    *,
    steps: int = 280,
    seed: int = 0,
    workers: Pool = None,
    progress: Progress | None = None,
) -> Record:
    """Write the tuned weights to `out`. The same call resumes a stopped run."""
    within("steps", steps, 1, 10**5)
    if not suits_lattice(rules):
        raise InputError("the lattice policy needs at most five straight ships, and sinkings announced")
    out = Path(out)
    check_writable(out, updates=True)
    settings = {"rules": rules.to_json(), "seed": seed, "steps": steps, "games": steps * GAMES_A_STEP}
    if out.exists() and not partial_path(out).exists():
        _migrate(out, settings)
    run = _Run.open(out, settings)
    table, mean = np.array(run.table), np.array(run.mean)
    for step in range(len(run.nudged_shots), steps):
        tasks = range(step * _TASKS, (step + 1) * _TASKS)
        slopes, shots = zip(*map_tasks(partial(_slope, rules, table, seed), tasks, workers), strict=True)
        table = table - _RATE * np.clip(1.5 - step / 400, 0.5, 1) * _NUDGE * np.mean(slopes, axis=0)
        mean += (table - mean) / max(1, step + 1 - min(_BURN_IN, steps // 2))
        run.table, run.mean = table.tolist(), mean.tolist()
        run.nudged_shots.append(round(float(np.mean(shots)), 3))
        run.save(out)
        if progress:
            progress(step + 1, steps)
    weights = {name: mean[..., i].round(3).tolist() for i, name in enumerate(WEIGHTS)}
    record = {"version": TableFile.VERSION, **settings, "nudged_shots": run.nudged_shots, "state": None}
    finish(out, record | {"weights": weights})
    return record | {"weights": weights}


def _migrate(out: Path, settings: Record) -> None:
    """A stopped run may also be a file of weights with a `state`."""
    stored = TableFile.read(out).model_dump()
    if not isinstance(stored.get("state"), dict):
        raise InputError(f"{out} holds a finished run: name another file, or delete it")
    so_far = {"settings": stored, "nudged_shots": stored.get("nudged_shots")}
    so_far |= {name: stored["state"].get(name) for name in ("table", "mean")}
    run = _Run.parse(json.dumps({"version": _Run.VERSION, **so_far}), out)
    run.check(out, settings)
    run.model_copy(update={"settings": settings}).save(out)
