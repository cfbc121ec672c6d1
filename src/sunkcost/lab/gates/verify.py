"""Rechecking a verdict: its figures from its stored games, and those against today's agents."""

import math
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunkcost.agents.registry import runs_outside_code
from sunkcost.arena.pool import Pool
from sunkcost.errors import InputError
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.gates import evidence
from sunkcost.lab.gates.gate import Gate, Verdict, judge
from sunkcost.lab.gates.pin import Changed
from sunkcost.lab.gates.trial import check_forecast, replay_gate
from sunkcost.opponents.placers.registry import runs_outside_placer
from sunkcost.support.progress import Progress

_HOLD = "the figures follow from the stored games"


class Check(NamedTuple):
    gate: str
    status: str
    """`ok`; `partial` if nothing vouches for a bot's code; `outdated` if it changed; `open`; or `failed`."""
    detail: str
    replayed: int = 0
    checked: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()


class Replay(NamedTuple):
    """Which games of a gate to play again, and how."""

    games: int
    bots: bool
    seed: int
    workers: Pool
    progress: Progress | None


def recheck(gate: Gate, verdict: Verdict, path: Path, replay: Replay) -> Check:
    """Check each thing that the verdict rests on, up to the first that does not hold."""
    pins, holdout = (gate.candidate, gate.incumbent), gate.holdout
    barred = [pin for pin in pins if runs_outside_code(pin.spec) and not replay.bots]
    may_hide = replay.bots or not runs_outside_placer(holdout.placer)
    numbers = _sample(verdict.games, replay.games if may_hide and not barred else 0, replay.seed)
    games, part = cache(lambda: evidence.load(path, verdict.evidence)), cache(holdout.part)

    # None stands for what this run cannot check.
    checks: dict[str, Callable[[], object] | None] = {
        "the figures": lambda: _check_figures(gate, verdict, games()),
        "the holdout's fleets": partial(part, gate.attempt) if may_hide else None,
    }
    if gate.forecast:
        checks["the estimate of the shots left"] = partial(check_forecast, gate) if may_hide else None
    for pin in pins:
        checks |= {name: partial(pin.check_file, name) for name in pin.files} | dict.fromkeys(pin.unhashed())
    for pin in pins if not len(numbers) else ():
        checks[f"how {pin.spec} plays"] = None if pin in barred else partial(pin.make, holdout.rules)
    if len(numbers):
        sample = f"how both agents play, with {len(numbers):,} of the {verdict.games:,} games"
        checks[sample] = lambda: _check_games(gate, games(), part(gate.attempt), numbers, replay)
    if len(numbers) < verdict.games:
        checks["the other games" if len(numbers) else "the games"] = None
    checks["the times"] = None

    replayed, checked = len(numbers), []
    status, detail = "ok", f"{_HOLD}; {f'{replayed:,} replayed alike' if replayed else 'none was replayed'}"
    if barred or not may_hide:
        status = "partial" if any(pin.unhashed() for pin in barred) else "ok"
        detail += ", as outside code runs only with --bots"
    try:
        for name, check in checks.items():
            if check:
                checked.append(name)
                check()
    except Changed as error:
        status, detail, replayed = "outdated", f"{_HOLD}, but {error}", 0
    except InputError as error:
        status, detail, replayed = "failed", str(error), 0
    unchecked = tuple(name for name in checks if name not in checked)
    return Check(gate.name, status, detail, replayed, tuple(checked), unchecked)


def _sample(games: int, wanted: int, seed: int) -> Array:
    """The numbers of the games to replay: all, or some of those that are stored in order."""
    if wanted >= games:
        return np.arange(games)
    return np.sort(np.random.default_rng(seed % 2**64).permutation(min(games, evidence.IN_ORDER))[:wanted])


def _check_figures(gate: Gate, verdict: Verdict, games: Array) -> None:
    if gate.terms.test.stop(gate.terms.gains(games)) != len(games):
        raise InputError(f"the declared rule does not stop after the {len(games):,} stored games")
    again = judge(gate, games, verdict.costs, verdict.evidence).to_json()
    if wrong := [key for key, value in verdict.to_json().items() if not _alike(value, again[key])]:
        raise InputError(f"the stored games do not give the verdict's {', '.join(wrong)}")


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return all(_alike(one[key], other[key]) for key in one)
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, abs_tol=1e-5)
    return bool(one == other)


def _check_games(gate: Gate, games: Array, part: tuple[Array, Array], numbers: Array, replay: Replay) -> None:
    seeds, fleets = part
    again = replay_gate(gate, seeds[numbers], fleets[numbers], replay.workers, replay.progress)
    again = evidence.compact(again, gate.terms.test.sizes)
    # Luck sums a network's outputs in single precision, whose last bits vary among processors.
    slack = {name: 1e-2 if name in evidence.LUCK else 1e-5 for name in evidence.names(again)}
    close = [np.isclose(again[name], games[name][numbers], atol=slack[name]) for name in slack]
    if wrong := np.count_nonzero(~np.all(close, axis=0)):
        raise InputError(f"{wrong:,} of {len(numbers):,} replayed games differ from the stored ones")
