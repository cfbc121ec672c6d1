"""Comparing what a release answered with what today's code answers."""

import numpy as np
from released.command import load

UNSTEADY = {"games_per_second", "description", "detail", "reason", "file"}
"""Speeds, prose and paths."""
REDEFINED = {"grade", "worst"}
"""A review's marks, which follow the shots lost where the release's followed the chance given away."""
CORRECTED = load("corrected.json")
"""What the release got wrong, each under its place and its value then, with what it must be now."""


def steady(value):
    if isinstance(value, dict):
        return {key: steady(each) for key, each in value.items() if key not in UNSTEADY | REDEFINED}
    return list(map(steady, value)) if isinstance(value, list) else value


def differences(then, now, path=""):
    """Where `now` lacks or contradicts `then`. It may have more keys."""
    if path.endswith(("interval", "se", "mean", "status")):
        then = CORRECTED.get(f"{path}: {then}", then)
    if isinstance(then, dict) and isinstance(now, dict):
        pairs = [(each, now.get(key, "(missing)"), f"{path}.{key}") for key, each in steady(then).items()]
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        pairs = [(*pair, f"{path}[{i}]") for i, pair in enumerate(zip(then, now, strict=True))]
    elif isinstance(then, float) and isinstance(now, float):
        return [] if np.isclose(then, now, rtol=1e-3, atol=1e-6) else [f"{path}: {then} -> {now}"]
    else:
        return [] if then == now else [f"{path}: {then} -> {now}"]
    return [line for pair in pairs for line in differences(*pair)]
