"""Tuning the lattice policy's weights by an evolution strategy.

Each step plays pairs of games on fresh fleets, one with the weights nudged a random way and one with
the opposite nudge, and moves against the nudges that cost shots. One nudge a game, rather than one a
population, is what lets some hundred weights be tuned through a noise of several shots a game.
"""

import json
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from sunkcost.agents.lattice import suits_lattice
from sunkcost.agents.lattice_weights import TABLE_SHAPE, TableFile
from sunkcost.agents.setting import setting
from sunkcost.arena.pool import Pool, map_tasks
from sunkcost.arena.seeds import game_seeds
from sunkcost.errors import InputError, within
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.policy.lattice import WEIGHTS
from sunkcost.kernels.search.playout import playouts
from sunkcost.kernels.search.tree import new_memo
from sunkcost.opponents.placers.registry import make_placer
from sunkcost.support.files import check_writable, write_text
from sunkcost.support.formats import Fields, check_resumable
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


def _slope(rules: Rules, table: Array, seed: int, number: int) -> tuple[Array, float]:
    """The estimated change in shots per nudge of each weight, and the nudged policies' mean shots."""
    games = number * _PAIRS + np.arange(_PAIRS)
    seeds = game_seeds(seed, "tune lattice", games)
    fleets = make_placer("uniform", rules).place(seeds, games)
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
) -> dict[str, Any]:
    """Write the tuned weights to `out`. The same call resumes a stopped run."""
    within("steps", steps, 1, 10**5)
    if not suits_lattice(rules):
        raise InputError("the lattice policy needs at most five straight ships, and sinkings announced")
    check_writable(out, updates=True)
    size = {"steps": steps, "games": steps * GAMES_A_STEP}
    run = {"version": TableFile.VERSION, "rules": rules.to_json(), "seed": seed, **size}
    table, mean, history = _resumed(out, run)
    for step in range(len(history), steps):
        tasks = range(step * _TASKS, (step + 1) * _TASKS)
        slopes, shots = zip(*map_tasks(partial(_slope, rules, table, seed), tasks, workers), strict=True)
        table = table - _RATE * np.clip(1.5 - step / 400, 0.5, 1) * _NUDGE * np.mean(slopes, axis=0)
        mean += (table - mean) / max(1, step + 1 - min(_BURN_IN, steps // 2))
        history.append(round(float(np.mean(shots)), 3))
        weights = {name: mean[..., i].round(3).tolist() for i, name in enumerate(WEIGHTS)}
        state = {"table": table.tolist(), "mean": mean.tolist()} if step + 1 < steps else None
        stored = {**run, "nudged_shots": history, "state": state, "weights": weights}
        write_text(out, json.dumps(stored) + "\n")
        if progress:
            progress(step + 1, steps)
    return stored


class _State(Fields):
    table: list[list[list[float]]]
    mean: list[list[list[float]]]


class _Checkpoint(TableFile):
    nudged_shots: list[float] = Field([])
    state: _State | None = None


def _resumed(out: str | Path, run: dict[str, Any]) -> tuple[Array, Array, list[float]]:
    """The table, its running mean and each step's mean shots so far."""
    if not Path(out).exists():
        return _START, _START.copy(), []
    stored = _Checkpoint.read(out)
    if stored.state is None:
        raise InputError(f"{out} holds a finished run: name another file, or delete it")
    check_resumable(out, dict(stored), run)
    return np.array(stored.state.table), np.array(stored.state.mean), stored.nudged_shots
