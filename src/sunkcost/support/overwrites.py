"""What no output may replace: a file that the same command reads, or one that holds a user's games."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from sunkcost.errors import InputError
from sunkcost.support.folders import PACKAGE

_KEPT = {
    "a stored run": rb"(?s)SQLite format 3\0.{52}sunk",
    "a saved game": rb'(?s)\s*\{.*"format":\s*"sunkcost game"',
    # Before a profile, which also has the key "incoming".
    "a saved game of two boards": rb'(?s)\s*\{.*"format":\s*"sunkcost two boards"',
    # As we write it, which may be with no game; or with its keys in any order.
    "a profile": rb'\s*\{\s*"version":\s*[0-9.]+,\s*"name":\s*".*",\s*"games":\s*\[|(?s:\s*\{.*"incoming":)',
    "a ledger": rb'(?s).*\nseal: "[0-9a-f]{32}"',
}
_HEAD = 1 << 16


class _Command(NamedTuple):
    inputs: set[Path]
    outputs: set[Path]
    """Those that are still to be written."""


_command: ContextVar[_Command | None] = ContextVar("command", default=None)


@contextmanager
def one_command() -> Iterator[None]:
    """Within the block, a file noted as both input and output is refused, whichever comes first."""
    token = _command.set(_Command(set(), set()))
    try:
        yield
    finally:
        _command.reset(token)


def note_inputs(*paths: str | Path) -> None:
    if command := _command.get():
        # The shipped weights are made by commands that also read them.
        found = {real(path) for path in paths if not real(path).is_relative_to(PACKAGE)}
        _refuse_shared(found, command.outputs)
        command.inputs.update(found)


def note_output(path: Path) -> None:
    if command := _command.get():
        _refuse_shared(command.inputs, {real(path)})
        command.outputs.add(real(path))


def note_written(path: Path) -> None:
    """A command may go on to read what it made."""
    if command := _command.get():
        command.outputs.discard(real(path))


def check_replaceable(path: Path, by: Path | None = None) -> None:
    """A file of games gives way only to a newer one of its kind."""
    if (kind := _kind(path)) and not (by and _kind(by) == kind):
        raise InputError(f"{path} is {kind}, and would be lost: write to another file")


def real(path: str | Path) -> Path:
    """Where links lead. Unlike `Path.resolve`, it leaves a loop of them to be reported on opening."""
    return Path(os.path.realpath(path))


def _refuse_shared(inputs: set[Path], outputs: set[Path]) -> None:
    for output in outputs:
        for each in inputs:
            with suppress(OSError):
                if each.is_file() and each.samefile(output):
                    raise InputError(f"{output} is an input of this command: write to another file")


def _kind(path: Path) -> str | None:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(_HEAD).removeprefix(b"\xef\xbb\xbf")
            return next((kind for kind, mark in _KEPT.items() if re.match(mark, head)), None)
    return None
