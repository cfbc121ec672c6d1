"""The files that games are saved in."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from sunkcost.support.folders import data_folder
from sunkcost.support.formats import Fields, Format


class _Fleets(Fields):
    you: str
    engine: str


class SavedPlay(Format):
    KIND = "a saved game"

    format: Literal["sunkcost game"]
    rules: dict[str, Any]
    level: str
    seed: int = Field(strict=False)
    """Written as text, since other readers of JSON would round it."""
    salt: str
    profile: str | None
    fleets: _Fleets
    first: Literal["you", "engine"]
    moves: list[str]
    resigned: bool


class SavedRace(Format):
    KIND = "a saved game of two boards"

    format: Literal["sunkcost two boards"]
    rules: dict[str, Any]
    position: str
    fleet: str
    incoming: str
    first: Literal["you", "them"] | None


def games_folder() -> Path:
    """Where games are saved unless a path is given."""
    return data_folder("games")
