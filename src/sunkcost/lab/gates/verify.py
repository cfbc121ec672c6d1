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
    """Whether outside code that the ledger names may run."""
    seed: int
    workers: Pool
    progress: Progress | None

    def sample(self, games: int) -> Array:
        """The numbers of all the games, or of some of those that are stored in order."""
        some = np.random.default_rng(self.seed % 2**64).permutation(min(games, evidence.IN_ORDER))
        return np.arange(games) if self.games >= games else np.sort(some[: self.games])


def recheck(gate: Gate, verdict: Verdict, path: Path, replay: Replay) -> Check:
    """Check each thing that the verdict rests on, up to the first that does not hold."""
    pins, holdout = (gate.candidate, gate.incumbent), gate.holdout
    barred = [pin for pin in pins if runs_outside_code(pin.spec) and not replay.bots]
    may_hide = replay.bots or not runs_outside_placer(holdout.placer)
    numbers = replay.sample(verdict.games if may_hide and not barred else 0)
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
    if len(numbers):
        sample = f"how both agents play, with {len(numbers):,} of the {verdict.games:,} games"
        checks[sample] = lambda: _check_games(gate, games(), part(gate.attempt), numbers, replay)
        detail = f"{_HOLD}; {len(numbers):,} replayed alike"
    else:
        for pin in pins:
            checks[f"how {pin.spec} plays"] = None if pin in barred else partial(pin.make, holdout.rules)
        why = ", as outside code runs only with --bots" if barred or not may_hide else ""
        detail = f"{_HOLD}; none was replayed{why}"
    if len(numbers) < verdict.games:
        checks["the other games" if len(numbers) else "the games"] = None
    checks["the times"] = None
    status = "partial" if any(pin.unhashed() for pin in barred) else "ok"
    return _run_checks(checks, Check(gate.name, status, detail, len(numbers)))


def _run_checks(checks: dict[str, Callable[[], object] | None], if_all_hold: Check) -> Check:
    found, checked = if_all_hold, []
    try:
        for name, check in checks.items():
            if check:
                checked.append(name)
                check()
    except Changed as error:
        found = Check(found.gate, "outdated", f"{_HOLD}, but {error}")
    except InputError as error:
        found = Check(found.gate, "failed", str(error))
    return found._replace(checked=tuple(checked), unchecked=tuple(n for n in checks if n not in checked))


def _check_figures(gate: Gate, verdict: Verdict, games: Array) -> None:
    if gate.terms.test.stop(gate.terms.gains(games)) != len(games):
        raise InputError(f"the declared rule does not stop after the {len(games):,} stored games")
    again = judge(gate, games, verdict.costs, verdict.evidence).to_json()
    wrong = [key for key, value in verdict.to_json().items() if not _alike(value, again[key])]
    if wrong:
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
    wrong = np.count_nonzero(~np.all(close, axis=0))
    if wrong:
        raise InputError(f"{wrong:,} of {len(numbers):,} replayed games differ from the stored ones")
