"""Rechecking a verdict from its stored games, and those games by playing some of them again."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sunkcost.arena.pool import Pool
from sunkcost.errors import InputError
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.gates import evidence
from sunkcost.lab.gates.gate import Gate, Verdict, judge
from sunkcost.lab.gates.trial import AgentChanged, replay_gate
from sunkcost.opponents.placers.registry import runs_outside_placer
from sunkcost.support.progress import Progress


class Check(NamedTuple):
    gate: str
    status: str
    """`ok`; `outdated` if the figures hold but an agent or model has changed since; `open`; or `failed`."""
    detail: str
    replayed: int = 0


def recheck(
    gate: Gate, verdict: Verdict, path: Path, replay: int, seed: int, workers: Pool, progress: Progress | None
) -> Check:
    try:
        games = evidence.load(path, verdict.evidence)
        _check_figures(gate, verdict, games)
        if not replay and not runs_outside_placer(gate.holdout.placer):
            gate.holdout.part(gate.attempt)
        count = _replay(gate, games, replay, seed, workers, progress) if replay else 0
    except AgentChanged as error:
        return Check(gate.name, "outdated", f"the figures follow from the stored games, but {error}")
    except InputError as error:
        return Check(gate.name, "failed", str(error))
    replayed = f"{count:,} replayed alike" if replay else "none was replayed"
    return Check(gate.name, "ok", f"the figures follow from the stored games; {replayed}", count)


def _check_figures(gate: Gate, verdict: Verdict, games: Array) -> None:
    if gate.terms.test.stop(gate.terms.gains(games)) != len(games):
        raise InputError(f"the declared rule does not stop after these {len(games):,} games")
    stated, found = verdict.to_json(), judge(gate, games, verdict.costs, verdict.evidence).to_json()
    if wrong := [key for key in stated if key != "reason" and not _alike(stated[key], found[key])]:
        raise InputError(f"the stored games do not give the verdict's {', '.join(wrong)}")


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return all(_alike(one[key], other[key]) for key in one)
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, abs_tol=2e-6)
    return bool(one == other)


def _replay(gate: Gate, games: Array, count: int, seed: int, workers: Pool, progress: Progress | None) -> int:
    """Play a random sample of the games again, or all of them. Returns how many."""
    ordered = min(len(games), evidence.IN_ORDER)
    if count >= len(games):
        numbers = np.arange(len(games))
        again = evidence.compact(replay_gate(gate, numbers, workers, progress), gate.terms.test.sizes)
    else:
        numbers = np.sort(np.random.default_rng(seed % 2**64).permutation(ordered)[:count])
        again = replay_gate(gate, numbers, workers, progress)
    # Luck sums a network's outputs in single precision, whose last bits vary among processors.
    slack = {name: 1e-2 if name in evidence.LUCK else 1e-5 for name in evidence.names(again)}
    close = [np.isclose(again[name], games[name][numbers], atol=slack[name]) for name in slack]
    if wrong := np.count_nonzero(~np.all(close, axis=0)):
        raise InputError(f"{wrong:,} of {len(numbers):,} replayed games differ from the stored ones")
    return len(numbers)
