"""Tuning the champion for one rule set: its quick policy, and then its network."""

import json
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sunkcost.agents.policy import Policy, PolicyFile, hunts_on_lattice, policy_name
from sunkcost.errors import InputError, within
from sunkcost.game import Rules, volley_size
from sunkcost.inference.possible import check_fits
from sunkcost.lab.tuning.margins import tune_margins
from sunkcost.support.files import check_writable, write_text
from sunkcost.support.folders import data_folder
from sunkcost.support.formats import check_resumable
from sunkcost.support.progress import Progress

ROUND = 5000
"""The games between two checkpoints."""
_POSITIONS = 400


class _Checkpoint(PolicyFile):
    settings: dict[str, Any]
    done: int
    state: str


def tune_policy(
    rules: str | Path | Rules = "classic",
    *,
    out: str | Path | None = None,
    games: int = 100_000,
    seed: int = 0,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Write a policy into the folder `out`, or by default where it is then used. The same call resumes."""
    rules = Rules.load(rules)
    check_fits(rules)
    within("games", games, 1, 10**8)
    path = Path(data_folder("models") if out is None else out, policy_name(rules))
    check_writable(path, updates=True)
    settings, partial = {"games": games, "seed": seed}, path.with_suffix(".partial")
    learn = _learner(rules, seed)
    if partial.exists():
        stored = _Checkpoint.read(partial)
        check_resumable(partial, stored.settings, settings)
        policy, done, state = Policy(stored.numbers, stored.layers()), stored.done, stored.state
    else:
        margins = {} if hunts_on_lattice(rules) else tune_margins(rules, min(games, _POSITIONS), seed)
        policy, done, state = Policy(Policy.untuned(rules).numbers | margins), 0, ""
    while learn and done < games:
        some = range(done, done := min(done + ROUND, games))
        policy, state = learn(policy, state, some, games)
        _write(partial, policy.stored(rules, settings=settings, done=done, state=state))
        if progress:
            progress(done, games)
    _write(path, policy.stored(rules, settings=settings))
    partial.unlink(missing_ok=True)
    return {"policy": str(path), **settings, "numbers": policy.numbers, "network": bool(policy.layers)}


def _learner(rules: Rules, seed: int) -> Callable[[Policy, str, range, int], tuple[Policy, str]] | None:
    """What plays some of a run's games, and gives the policy after them with any other state of its own."""
    if volley_size(rules) > 1 or rules.limit:
        return None  # The network learns to save single shots, which is another goal.
    if not find_spec("torch"):
        raise InputError('tuning for these rules needs PyTorch: run `pip install ".[train]"` in a clone')
    from sunkcost.lab.training.policy_fit import Student

    return Student(rules, seed).study


def _write(path: Path, stored: PolicyFile) -> None:
    write_text(path, json.dumps(stored.model_dump()) + "\n")
