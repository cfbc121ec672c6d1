"""The folder of profiles. A file is named by a hash of the opponent's name, which never becomes a path."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.support.files import MEGABYTE, write_text
from sunkcost.support.folders import data_folder
from sunkcost.support.formats import Format

_LONGEST_NAME = 40


class ProfileFile(Format):
    KIND = "a profile"

    name: str
    games: list[Any]
    """They are checked only when used, so that a damaged one can be taken back."""

    def write(self, path: Path) -> None:
        text = json.dumps(dict(self), ensure_ascii=False)
        if len(text.encode()) > self.LIMIT:
            raise InputError(f"the profile would pass the limit of {self.LIMIT // MEGABYTE} MB")
        write_text(path, text)


def folder() -> Path:
    return data_folder("profiles")


def tidy(name: str) -> str:
    name = unicodedata.normalize("NFC", name).strip()
    # A comma would end the name in a spec such as `adaptive:profile=NAME`.
    if not (1 <= len(name) <= _LONGEST_NAME and name.isprintable()) or "," in name:
        raise InputError(
            f"{quoted(name)} is no profile name: use 1 to {_LONGEST_NAME} printable characters, no comma"
        )
    return name


def path_of(name: str) -> Path:
    return folder() / f"{sha256(tidy(name).casefold().encode()).hexdigest()[:32]}.json"


def existing(name: str) -> Path:
    if (path := path_of(name)).exists():
        return path
    if names := survey()[0]:
        raise unknown("profile", tidy(name), names)
    cause = f"unknown profile {quoted(tidy(name))}: recording a game starts one"
    raise InputError(cause, "unknown", tip=", as `sunkcost profile add` does", what="profile")


def survey() -> tuple[list[str], dict[str, str]]:
    """The names of the files that can be read; and for each of the rest, what is wrong with it."""
    names, faults = [], {}
    for path in sorted(folder().glob("[!.]*.json")):
        try:
            names.append(ProfileFile.read(path).name)
        except InputError as error:
            faults[_label(path)] = str(error)
    return sorted(names, key=str.casefold), faults


def forget(name: str) -> str:
    """Delete a profile, readable or not, by what `survey` calls it. Returns that."""
    by_file = [path for path in folder().glob("[!.]*.json") if path.name == name]
    path = by_file[0] if by_file else existing(name)
    label = _label(path)
    with locked(path):
        path.unlink(missing_ok=True)
    return label


def _label(path: Path) -> str:
    """The opponent's name if that much is left of the file, and else the file's."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        found = re.search(rb'"name":\s*("(?:[^"\\]|\\.)*")', file.read(1000))
        if found and path_of(name := json.loads(found[1])) == path:
            return str(name)
    return path.name


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Two games that end at once, in a terminal and a browser, must both be kept."""
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.parent / ".lock", timeout=30):
            yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or 'another program holds it'}") from None
