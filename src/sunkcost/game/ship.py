"""A ship, and its shape as a *picture*: rows joined by `/`, with `X` for a cell and `.` for a gap."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from sunkcost.errors import InputError, quoted

MAX_CELLS = 26
Spot = tuple[int, int]
"""A letter and a number, from 0."""


class Ship(NamedTuple):
    """Named ships are distinct; unnamed ships of one shape are interchangeable."""

    name: str | None
    length: int
    """How many cells it has."""
    shape: str | None = None
    """Its picture, unless it is straight."""

    @staticmethod
    def drawn(picture: str, name: str | None = None) -> "Ship":
        """The ship in a picture such as `XXX/X..`."""
        if fault := _fault(picture):
            raise InputError(f"the picture {quoted(picture)} {fault}")
        picture = draw(spots(picture.upper()))
        straight = "/" not in picture or set(picture.split("/")) == {"X"}
        return Ship(name, picture.count("X"), None if straight else picture)

    @property
    def picture(self) -> str:
        return self.shape or "X" * self.length

    @property
    def form(self) -> int | str:
        """As a fleet gives it: the length of a straight ship, or else the picture."""
        return self.shape or self.length


def spots(picture: str) -> list[Spot]:
    return [(r, c) for r, row in enumerate(picture.split("/")) for c, sign in enumerate(row) if sign == "X"]


def draw(cells: Iterable[Spot]) -> str:
    """The picture of some cells, without any empty border."""
    filled = set(cells)
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*filled, strict=True))
    return "/".join("".join("X" if (r, c) in filled else "." for c in columns) for r in rows)


@lru_cache(maxsize=1024)
def ways(picture: str, flip: bool) -> tuple[str, ...]:
    """The different pictures of a shape turned, and with `flip` mirrored. The first stands for them all."""
    found, cells = set(), spots(picture)
    for _ in range(4):
        cells = [(c, -r) for r, c in cells]
        found |= {draw(cells), draw((r, -c if flip else c) for r, c in cells)}
    return tuple(sorted(found, reverse=True))


@lru_cache(maxsize=256)
def room(size: Spot, picture: str) -> tuple[int, ...]:
    """The cells of a board on which the picture's top left corner can lie."""
    (letters, numbers), rows = size, picture.split("/")
    down, across = range(letters - len(rows) + 1), range(numbers - len(rows[0]) + 1)
    return tuple(r * numbers + c for r in down for c in across)


def lay(size: Spot, picture: str, flip: bool) -> Iterator[tuple[int, ...]]:
    """The cells of each place on a board where a shape can lie."""
    for way in ways(picture, flip):
        offsets = [r * size[1] + c for r, c in spots(way)]
        yield from (tuple(corner + offset for offset in offsets) for corner in room(size, way))


def _fault(picture: str) -> str | None:
    """Why a picture is no ship, if it is not."""
    cells = spots(picture.upper())
    if strange := [sign for sign in picture if sign not in "Xx./"]:
        return f"has the sign {quoted(strange[0])}: write X for a cell, . for a gap and / between rows"
    if len({len(row) for row in picture.split("/")}) > 1:
        return "is ragged: fill its rows to one width with dots, as in XXX/X.."
    if not 1 <= len(cells) <= MAX_CELLS:
        return f"has {len(cells)} cells, past the limit of {MAX_CELLS}" if cells else "is empty"
    joined = cells[:1]
    for r, c in joined:
        joined += {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}.intersection(cells).difference(joined)
    return "is in pieces: a ship's cells must be joined by their sides" if len(joined) < len(cells) else None
