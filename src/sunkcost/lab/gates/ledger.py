"""The ledger: a text file that only grows, with an entry for each holdout, declaration and verdict.

An entry is a paragraph of `key: value` lines, each value in JSON. Its last line, the seal, hashes
the entry together with the seal before it, so an edit or a deletion breaks the chain from there on.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import reduce
from pathlib import Path
from typing import Any

from filelock import FileLock

from sunkcost.errors import InputError, quoted
from sunkcost.support.files import MEGABYTE, read_text, write_text
from sunkcost.support.formats import check_version, opening

FORMAT = 1
BROKEN = "broken-ledger"
"""The code of the error for a ledger that was edited or damaged."""
Entry = dict[str, Any]
"""Its first key says what kind of entry it is, and holds its name."""


def digest(data: bytes) -> str:
    """The first 128 bits of SHA-256."""
    return hashlib.sha256(data).hexdigest()[:32]


def check_name(what: str, name: str) -> None:
    """Names become file names, so they are kept plain."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):
        raise InputError(f"{quoted(name)} cannot name a {what}: use up to 60 of a-z, 0-9, - and _")


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "ledger.txt"
        self.scratch = folder / "running"
        """Holds the lock and unfinished runs. Git ignores it."""

    def read(self) -> list[Entry]:
        """The entries, oldest first. A broken seal is refused."""
        entries: list[Entry] = [{}]
        seal = ""
        for number, line in enumerate(self._text().splitlines(), 1):
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            key, _, text = (part.strip() for part in line.partition(":"))
            try:
                value = json.loads(text)
            except ValueError:
                raise InputError(f"{self.path}, line {number}: cannot read {quoted(line)}", BROKEN) from None
            if key == "version" and not entries[-1]:
                with opening(self.path, "a ledger"):
                    check_version(value, FORMAT)
            elif key != "seal":
                entries[-1][key] = value
            elif value == _seal(seal, entries[-1]):
                entries.append({})
                seal = value
            else:
                cause = "the seal does not match, so this entry was changed or the one before it removed"
                raise InputError(f"{self.path}, line {number}: {cause}; restore the file", BROKEN)
        if entries.pop():
            raise InputError(f"{self.path}: the last entry has no seal; restore the file", BROKEN)
        return entries

    def seal_of(self, gate: str) -> str:
        entries = self.read()
        return reduce(_seal, entries[: [each.get("gate") for each in entries].index(gate) + 1], "")

    def _text(self) -> str:
        return read_text(self.path, 64 * MEGABYTE) if self.path.exists() else f"version: {FORMAT}"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other processes from adding entries meanwhile."""
        write_text(self.scratch / ".gitignore", "*\n")
        with FileLock(self.scratch / "lock"):
            yield

    def append(self, entry: Entry) -> None:
        """Date and seal a new entry. The caller holds the lock."""
        entry = {**entry, "date": datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")}
        entry["seal"] = reduce(_seal, [*self.read(), entry], "")
        lines = [f"{key}: {json.dumps(value)}" for key, value in entry.items()]
        write_text(self.path, "\n".join([*self._text().rstrip().splitlines(), "", *lines, ""]))


def _seal(previous: str, entry: Entry) -> str:
    return digest(json.dumps([previous, entry]).encode())
