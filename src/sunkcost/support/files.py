"""Reading users' text files, and writing files so that a crash never leaves half of one."""

import csv
import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from sunkcost.errors import InputError, quoted
from sunkcost.support.overwrites import check_replaceable, real

MEGABYTE = 1 << 20
_UNICODE = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WESTERN = re.compile(rb"[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]|[0-9] ?\xd7 ?[0-9]")
"""A game has too few words to tell code pages apart by language: `Б2 hit` would pass for `Á2 hit`.

But accented letters stand among plain ones, and × between digits. Cyrillic letters do neither.
"""
_REPLACE_TRIES = 20


def read_text(path: str | Path, limit: int = MEGABYTE) -> str:
    """The text of a file, or of standard input for `-`, refused if longer than `limit` bytes."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{quoted(path)} is not a file name") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // MEGABYTE} MB")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a workbook, document or archive: save it as CSV or plain text")
    if 0 not in data:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")  # Every command reads such files, and chardet is slow to load.
    import chardet

    code_page = "cp1252" if _WESTERN.search(data) else "cp1251"
    found = chardet.detect(data, include_encodings=[*_UNICODE, code_page], no_match_encoding=code_page)
    with suppress(UnicodeDecodeError):
        if found["encoding"]:
            return data.decode(found["encoding"])
    raise InputError(f"{path} is not text in UTF-8, UTF-16 or a Western or Cyrillic Windows code page")


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path to write to; it replaces `path` only if the block ends without error.

    A link is followed. A pipe, a device or this process's own output is written to, and stays what it is.
    """
    path = Path(path)
    # Writers choose a format by the suffix. The rest of the name may leave no room to add to it.
    name = f".{os.urandom(6).hex()}{path.suffix[:16]}"
    with _writing(path):
        if (stream := _stream(path)) is not None:
            with TemporaryDirectory() as folder:
                yield (scratch := Path(folder, name))
                print(end="", flush=True)
                with scratch.open("rb") as source, open(stream, "wb", closefd=stream is path) as sink:
                    shutil.copyfileobj(source, sink)
            return
        target = real(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = target.parent / name
        try:
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            check_replaceable(path, by=scratch)
            with suppress(OSError):
                shutil.copymode(target, scratch)
            _replace(target, scratch)
        finally:
            scratch.unlink(missing_ok=True)


def _replace(target: Path, scratch: Path) -> None:
    """Windows refuses while another program has the file open, which is mostly for a moment."""
    for _ in range(_REPLACE_TRIES):
        with suppress(PermissionError):
            scratch.replace(target)
            return
        time.sleep(0.1)
    spare = scratch.rename(target.with_name(f"{target.name[:50]}{scratch.name}.new"))
    raise InputError(f"cannot replace {target}, which another program may have open: the new one is {spare}")


def check_writable(path: str | Path, *, updates: bool = False) -> None:
    """Refuse an output path before a long run rather than after it.

    A caller that `updates` the file reads what is there, and itself refuses one of another kind.
    """
    path = Path(path)
    with _writing(path):
        target = real(path)
        folder = next((parent for parent in target.parents if parent.exists()), target)
        if path.is_dir() or not folder.is_dir():
            raise InputError(f"cannot write {path}: it is not a file in a writable folder")
        if (stream := _stream(path)) is None:
            TemporaryFile(dir=folder).close()
            for part in target.relative_to(folder).parts:
                with suppress(FileNotFoundError):
                    (folder / part).lstat()  # It fails if the name is too long.
        elif updates or (stream is path and (path.is_socket() or not os.access(path, os.W_OK))):
            raise InputError(f"cannot write {path}: it is not a plain file")
    if not updates:
        check_replaceable(path)


def _stream(path: Path) -> Path | int | None:
    """What to open, if `path` must be written in place."""
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(found, os.fstat(descriptor)):
                return descriptor
    return None if stat.S_ISREG(found.st_mode) else path


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def write_text(path: str | Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_csv(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    check_writable(path)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows([_inert(value) for value in row] for row in rows)


def _inert(value: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value
