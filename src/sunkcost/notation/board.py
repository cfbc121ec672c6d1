"""Where a board's cells and labels go when it is drawn. The rules say whether letters are rows or columns."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from sunkcost.game.rules import Rules

Drawn = TypeVar("Drawn")


class Frame(NamedTuple):
    rows: list[str]
    columns: list[str]
    cells: list[range]
    """[rows, columns]"""


def frame(rules: Rules) -> Frame:
    letters = list(rules.labels.letters[: rules.size[0]])
    numbers = [str(rules.labels.first + n) for n in range(rules.size[1])]
    cells, step = range(rules.cells), len(numbers)
    if rules.letters == "rows":
        return Frame(letters, numbers, [cells[first : first + step] for first in cells[::step]])
    return Frame(numbers, letters, [cells[first::step] for first in range(step)])


def pieces(rules: Rules, draw: Callable[[int], Drawn], width: int) -> Iterator[str | Drawn]:
    """A labelled board as text to be joined, with each cell as `draw` gives it in `width` characters."""
    rows, columns, cells = frame(rules)
    yield "   " + "".join(f"{label:>{width - 1}} " for label in columns)
    for label, row in zip(rows, cells, strict=True):
        yield f"\n{label:>2} "
        yield from map(draw, row)
