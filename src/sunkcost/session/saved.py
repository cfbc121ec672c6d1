"""The files that games are saved in."""

from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from sunkcost.support.files import read_text, write_text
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


class SavedBoard(Format):
    KIND = "a saved game"

    format: Literal["sunkcost one board", "sunkcost two boards"]
    rules: dict[str, Any]
    position: str
    seed: int | None = None
    id: str | None = None


class SavedRace(SavedBoard):
    format: Literal["sunkcost two boards"]
    fleet: str
    incoming: str
    first: Literal["you", "them"] | None


class _Side(BaseModel):
    target: str | None
    position: str


class _Turn(BaseModel):
    side: int
    shots: list[str]


class SavedReplay(BaseModel):
    rules: dict[str, Any]
    sides: list[_Side] = Field(min_length=1, max_length=2)
    turns: list[_Turn]
    faults: list[Any] = []


def games_folder() -> Path:
    """Where games are saved unless a path is given."""
    return data_folder("games")


def new_path(kind: str) -> Path:
    stem = f"{kind}-{datetime.now():%Y%m%d-%H%M%S}"
    paths = (games_folder() / f"{stem}{f'-{n}' if n > 1 else ''}.json" for n in count(1))
    return next(path for path in paths if not path.exists())


@dataclass
class SaveFile:
    """Where one terminal keeps its game. If another has saved there since, this one moves to a new file."""

    kind: str
    path: Path
    found: str = ""
    """The text that is expected there."""
    state: str = ""
    """The game in that text, as it would be written."""

    def write(self, state: str) -> None:
        if state == self.state:
            return
        if self.path.exists() and read_text(self.path).splitlines() != self.found.splitlines():
            taken, self.path = self.path, new_path(self.kind)
            print(f"{taken} was changed elsewhere, and is left so. This game goes on in {self.path}")
        write_text(self.path, state)
        self.found = self.state = state
