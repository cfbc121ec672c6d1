"""One line of a grid as a row of signs, whatever they mean.

A *layout* cuts a line into fields, or gives None if the line is not laid out its way.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

PUNCTUATION = "|,;\"'`[]"
"""What only frames or separates signs."""

_SIGN = rf"(?<![0-9])[0-9]{{2}}(?![0-9])|[^\s{re.escape(PUNCTUATION)}][\u0300-\u036f]*"
_LABEL = re.compile(r"^(\s*\w{1,2})[:)]")
_MARKED_UP = re.compile(r"^\*\*(\w{1,2})\*\*$|^\\(.)$")
_BOX = r"\[([^\[\],]{0,4})\]"


def _table(line: str) -> list[str] | None:
    """`| A | . | **x** |`, as in Markdown."""
    if "|" not in line:
        return None
    fields = line.strip().removeprefix("|").removesuffix("|").split("|")
    return [_MARKED_UP.sub(r"\1\2", field.strip()) for field in fields] if fields[2:] else fields


def _spreadsheet(line: str) -> list[str] | None:
    """`A,,x`, also with semicolons or tabs, or as a list in a program: `[".", "x"],`."""
    line = re.sub(r"\]\s*,\s*$", "", line)
    delimiter = max(",;\t", key=line.count)
    return line.split(delimiter) if delimiter in line else None


def _boxes(line: str) -> list[str] | None:
    """`A [ ][x]`"""
    match = re.fullmatch(rf"\s*(\w{{0,2}})\s*(?:{_BOX}\s*)+", line)
    return match and [*match[1].split(), *re.findall(_BOX, line)]


def split_row(line: str, known: Iterable[str] = ()) -> list[str]:
    """A row's label, if it has one, and its signs. An empty field is the empty sign.

    The first layout that leaves about one sign in each field is taken, or else the signs stand side by side.
    """
    signs = _sign_pattern(tuple(known)).findall
    line = _LABEL.sub(r"\1 ", line)
    for layout in (_table, _spreadsheet, _boxes):
        fields = [signs(field) for field in layout(line) or ()]
        if fields and max(map(len, fields)) <= 2:  # A label may share a field with the first sign.
            return [sign for field in fields for sign in field or [""]]
    return signs(line)


def find_signs(line: str, known: Iterable[str]) -> Iterator[re.Match[str]]:
    """Each with its place in the line."""
    return _sign_pattern(tuple(known)).finditer(_LABEL.sub(r"\1 ", line))


@lru_cache(maxsize=16)
def _sign_pattern(known: tuple[str, ...]) -> re.Pattern[str]:
    """A sign is one of the longer ones that are `known`, a number of two digits, or one character."""
    longer = sorted((sign for sign in known if len(sign) > 1), key=len, reverse=True)
    return re.compile("|".join([*map(re.escape, longer), _SIGN]), re.I)
