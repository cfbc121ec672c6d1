"""Rechecking a verdict: its figures from its stored games, and those against today's agents."""

import math
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunkcost.agents.registry import runs_outside_code
from sunkcost.errors import InputError
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.gates import evidence
from sunkcost.lab.gates.gate import Gate, Verdict, judge
from sunkcost.lab.gates.pin import Changed
from sunkcost.lab.gates.trial import check_forecast
from sunkcost.opponents.placers.registry import runs_outside_placer

_HOLD = "the figures follow from the stored games"


class Check(NamedTuple):
    gate: str
    status: str
    """`ok`; `partial` if nothing vouches for a bot's code; `outdated` if it changed; `open`; or `failed`."""
    detail: str
    replayed: int = 0
    checked: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()


def recheck(
    gate: Gate, verdict: Verdict, path: Path, replay: int, bots: bool, seed: int, play: Callable[..., Array]
) -> Check:
    """Check each thing that the verdict rests on, up to the first that does not hold.

    Outside code that the ledger names runs only with `bots`. `play` is `replay_gate` with its workers.
    """
    pins, holdout = (gate.candidate, gate.incumbent), gate.holdout
    barred = [pin for pin in pins if runs_outside_code(pin.spec) and not bots]
    may_hide = bots or not runs_outside_placer(holdout.placer)
    numbers = _sample(verdict.games if may_hide and not barred else 0, replay, seed)
    games, part = cache(lambda: evidence.load(path, verdict.evidence)), cache(holdout.part)

    def check_games() -> None:
        seeds, fleets = part(gate.attempt)
        again, stored = play(gate, seeds[numbers], fleets[numbers]), games()[numbers]
        # Luck sums a network's outputs in single precision, whose last bits vary among processors.
        slack = {name: 1e-2 if name in evidence.LUCK else 1e-5 for name in evidence.names(again)}
        close = np.all([np.isclose(again[name], stored[name], atol=slack[name]) for name in slack], axis=0)
        if wrong := np.count_nonzero(~close):
            raise InputError(f"{wrong:,} of {len(again):,} replayed games differ from the stored ones")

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
        checks[sample] = check_games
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
    found, checked = Check(gate.name, status, detail, len(numbers)), []
    try:
        for name, check in checks.items():
            if check:
                checked.append(name)
                check()
    except Changed as error:
        found = Check(gate.name, "outdated", f"{_HOLD}, but {error}")
    except InputError as error:
        found = Check(gate.name, "failed", str(error))
    return found._replace(checked=tuple(checked), unchecked=tuple(n for n in checks if n not in checked))


def _sample(games: int, wanted: int, seed: int) -> Array:
    """The numbers of all the games, or of some of those that are stored in order."""
    some = np.random.default_rng(seed % 2**64).permutation(min(games, evidence.IN_ORDER))
    return np.arange(games) if wanted >= games else np.sort(some[:wanted])


def _check_figures(gate: Gate, verdict: Verdict, games: Array) -> None:
    if gate.terms.test.stop(gate.terms.gains(games)) != len(games):
        raise InputError(f"the declared rule does not stop after the {len(games):,} stored games")
    again = judge(gate, games, verdict.costs, verdict.evidence).entry()
    wrong = [key for key, value in verdict.entry().items() if not _alike(value, again[key])]
    if wrong:
        raise InputError(f"the stored games do not give the verdict's {', '.join(wrong)}")


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return all(_alike(one[key], other[key]) for key in one)
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, abs_tol=1e-5)
    return bool(one == other)
