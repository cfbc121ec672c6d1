"""What no output may replace: a file that holds a user's games, or one that the same command reads."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from sunkcost.errors import InputError, quoted
from sunkcost.support.folders import data_folder

_OUTPUTS = ("out", "plot", "report", "summary")
_AROUND_PATHS = (r"[=,+]|:\w+(?=\+|$)", r"""[\s'":]""")
"""In a spec, as in `edge+hide.py:Mine` and `lattice:weights=my.json`; and in `exec:node bot.js`."""
_NAMES = {"sunkcost game": "a saved game", "sunkcost two boards": "a saved game of two boards"}
_LONGEST_READ = 1 << 26


def real(path: str | Path) -> Path:
    """Where links lead. Unlike `Path.resolve`, it leaves a loop of them to be reported on opening."""
    return Path(os.path.realpath(path))


def check_replaceable(path: Path, by: Path | None = None) -> None:
    """A stored file gives way only to a newer one of its kind, which is waiting at `by`."""
    old = _kind(path)
    # A one-board game that was saved as plain text is known only by where it lies.
    if not by and path.is_file() and real(path).parent == real(data_folder("games")):
        old = old or ("a saved game" if real(path).suffix == ".txt" else None)
    if old and not (by and _kind(by) == old):
        raise InputError(f"{path} is {old}, and would be lost: write to another file")


def check_arguments(arguments: Mapping[str, object]) -> None:
    """Refuse a command's arguments if they name one file both as an output and as anything else."""
    others = [value for name, value in arguments.items() if name not in _OUTPUTS and value]
    words = [str(word) for value in others for word in (value if isinstance(value, list) else [value])]
    inputs = {part for word in words for cuts in _AROUND_PATHS for part in (word, *re.split(cuts, word))}
    for output in (Path(str(arguments[name])) for name in _OUTPUTS if arguments.get(name)):
        # A stored file has its own guard, and a game may be saved where it was read from.
        if any(_same_file(name, output) for name in inputs) and not _kind(output):
            raise InputError(f"{real(output)} is an input of this command: write to another file")


def _same_file(name: str, other: Path) -> bool:
    with suppress(OSError, ValueError, RuntimeError):
        path = Path(name).expanduser()
        submitted = bool(name) and other.suffix == ".py" and real(path) in real(other).parents
        return other.is_file() and (submitted or path.samefile(other))
    return False


def _kind(path: Path) -> str | None:
    """What the file is, if it is one that we store."""
    with suppress(OSError, ValueError, RecursionError):
        if not path.is_file():
            return None
        with path.open("rb") as file:
            content = file.read(_LONGEST_READ)
        if content.startswith(b"SQLite format 3") and content[68:72] == b"sunk":
            return "a stored run"
        if b'\nseal: "' in content:
            return "a ledger"
        match json.loads(content):
            case {"version": _, "name": _, "games": list()}:
                return "a profile"
            case {"format": str(name)} if name.startswith("sunkcost "):
                return _NAMES.get(name, f"a stored file ({quoted(name)})")
    return None
