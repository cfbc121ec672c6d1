"""A run's settings as JSON: all that decides its games."""

import platform
from collections.abc import Sequence
from hashlib import file_digest
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost.agents.registry import built_in_name, spec_text
from sunkcost.arena.contest import Contest
from sunkcost.arena.records import MOVES
from sunkcost.errors import quoted
from sunkcost.game import Fleet, Rules
from sunkcost.inference.tables import tables
from sunkcost.opponents.placers.registry import FleetSource

_SHUFFLERS = ("random", "adjacent", "memory", "parity", "dial")


def describe(command: str, contests: Sequence[Contest], files: set[Path]) -> dict[str, Any]:
    """The contests must differ only in their agents, games and extras."""
    first, source = contests[0], contests[0].fleets[0]
    listed = None if source is None else source.listed
    extras = [[name for name in each.extras if name not in MOVES] for each in contests]
    return {
        "command": command,
        "rules": first.rules.to_json(letters=True),
        "seed": first.seed,
        "match": first.match,
        "first": first.first,
        "no_reveal": not first.reveal or None,
        "move_time": first.move_time,
        "placer": source.label if source else None,
        "fleets": None if listed is None else [str(tables(first.rules).decode(each)) for each in listed],
        "agents": [list(map(spec_text, each.agents)) for each in contests],
        "games": [each.games for each in contests],
        "keep_moves": [MOVES[0] in each.extras for each in contests],
        "extras": extras if any(extras) else None,
        "files": sorted([path.name, _digest(path)] for path in files),
    }


def contests_of(settings: dict[str, Any]) -> list[Contest]:
    rules, listed = Rules.from_json(settings["rules"]), None
    if settings["fleets"]:
        fleets = (Fleet.parse(text, rules, labelled=False) for text in settings["fleets"])
        listed = np.array([tables(rules).encode(fleet) for fleet in fleets], np.int16)
    source = FleetSource(settings["placer"], listed) if settings["placer"] else None
    shared = {key: settings[key] for key in ("seed", "match", "first", "move_time")}
    shared["reveal"] = not settings.get("no_reveal")
    extras = settings.get("extras") or [()] * len(settings["agents"])
    entries = zip(settings["agents"], settings["games"], settings["keep_moves"], extras, strict=True)
    return [
        Contest(rules, tuple(agents), (source,) * len(agents), games, extras=(*MOVES * keep, *more), **shared)
        for agents, games, keep, more in entries
    ]


def versions() -> dict[str, str]:
    installed = {name: metadata.version(name) for name in ("sunkcost", "numpy", "numba")}
    return {**installed, "python": platform.python_version(), "draws": "2"}


def redrawn(stored: dict[str, Any], begun_with: dict[str, str]) -> list[str]:
    """The agents of a stored run whose random numbers have changed since it was begun."""
    names = {built_in_name(spec) for specs in stored["agents"] for spec in specs}
    return [] if "draws" in begun_with else [name for name in _SHUFFLERS if name in names]


def difference(stored: dict[str, Any], begun_with: dict[str, str], wanted: dict[str, Any]) -> str:
    """The first reason why the stored games and the wanted ones may not be mixed, if there is one."""
    for key, value in wanted.items():
        if stored.get(key) == value:
            continue
        if key == "files":
            changed = {name for name, _ in {*map(tuple, value)} ^ {*map(tuple, stored[key])}}
            return f"{', '.join(sorted(changed))} has changed since"
        if key == "no_reveal":
            return f"played {'without' if value else 'with'} --no-reveal"
        if key in ("rules", "fleets"):
            return f"other {key}"
        return f"{key} {quoted(stored.get(key))}, not {quoted(value)}"
    if begun_with["sunkcost"] != versions()["sunkcost"]:
        return f"played by sunkcost {begun_with['sunkcost']}"
    return ""


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
