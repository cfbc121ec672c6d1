"""A Battleship engine and lab. The names listed here are the public Python API."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that `sunkcost --help` does not wait for Numba.
_HOMES = {
    "Advice": "advice",
    "Fleet": "game.fleet",
    "ImpossiblePosition": "errors",
    "InputError": "errors",
    "Position": "game.position",
    "Posterior": "inference.posterior",
    "Referee": "game.referee",
    "Rules": "game.rules",
    "Ship": "game.rules",
    "Shot": "game.shot",
    "advise": "advice",
    "bench": "arena.bench",
    "duel": "arena.duel",
    "place": "placers.registry",
    "posterior": "inference.posterior",
    "Profile": "profiles",
    "Prior": "inference.prior",
    "Lab": "lab.record.lab",
    "solve": "inference.optimal",
    "tournament": "arena.tournament",
    "check_bot": "arena.conformance",
    "engine": "arena.engine",
    "StoredRun": "arena.runs",
    "tune_lattice": "lab.lattice",
    "pattern": "inference.patterns",
    "replay": "arena.replay",
    "reproduce": "lab.studies",
    "train": "lab.train",
    "tune": "lab.tune",
    "explain": "agents.explain",
    "Source": "heatmaps.sources",
    "Ensemble": "agents.ensemble",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sunkcost' has no attribute {name!r}")
    return getattr(import_module(f"sunkcost.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
