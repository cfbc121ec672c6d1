"""Reading users' text files, and writing files so that a crash never leaves half of one."""

import codecs
import csv
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from sunkcost.errors import InputError, quoted

MEGABYTE = 1 << 20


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
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := _decode(data)):
            return text
    raise InputError(f"{path} is not text in UTF-8, UTF-16 or a Western or Cyrillic Windows code page")


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    if data.count(0) > len(data) // 16:
        # Without a mark, UTF-16 shows in the zero half of every digit and space.
        return data.decode("utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be")
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")
    # Accented letters stand among plain ones, and × between digits. Cyrillic letters do neither.
    western = re.search(rb"[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]|[0-9] ?\xd7 ?[0-9]", data)
    return data.decode("cp1252" if western else "cp1251")


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path to write to; it replaces `path` only if the block ends without error."""
    path = Path(path)
    scratch = path.parent / f".{os.getpid()}.{path.name}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def check_writable(path: str | Path) -> None:
    """Refuse an output path before a long run rather than after it."""
    path = Path(path).absolute()
    folder = next(parent for parent in path.parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {path}: it is not a file in a writable folder")


def write_text(path: str | Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_csv(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows([_inert(value) for value in row] for row in rows)


def _inert(value: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value
