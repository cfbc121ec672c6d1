"""Finding drawn boards among the lines of a text, and the sign on each of their cells.

A run of rows must be whole boards, and the caller must account for every other line. A text has one header,
wherever it stands. Labels say whether letters are rows or columns; without any, the rules do.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import NamedTuple
from unicodedata import east_asian_width

from sunkcost.errors import InputError, quoted
from sunkcost.game.labels import ALPHABETS, Labels
from sunkcost.game.rules import Rules
from sunkcost.notation.lines import Line
from sunkcost.notation.signs import Legend, meaning

MOST_LINES = 100
"""Of one board, with the titles and notes around it."""


class Drawing(NamedTuple):
    number: int
    """Of its last line."""
    signs: dict[int, str]
    """By cell."""
    rules: Rules
    """With its labels."""


def find_drawings(lines: Iterator[Line], rules: Rules, legend: Legend) -> Iterator[Drawing | Line]:
    """The boards, and between them the lines that are no part of one."""
    first = list(islice(lines, MOST_LINES))
    header = next((line for line in first if line.labels), Line(0, ""))

    def is_row(line: Line) -> bool:
        """Under a header, a labelled row may leave out cells."""
        if line.labels and line.labels != header.labels:
            raise InputError(f"the labels {quoted(line.text.strip())} are not those above the grid")
        return line.is_row or bool(header.labels and line.signs and line.signs[0].isalnum())

    for is_run, run in groupby(chain(first, lines), is_row):
        if is_run:
            yield from _boards(list(run), header, rules, legend)
        else:
            yield from run


def _boards(run: list[Line], header: Line, rules: Rules, legend: Legend) -> Iterator[Drawing | Line]:
    by_letters = header.labels[0].isdecimal() if header.labels else rules.letters == "rows"
    rows = [line for line in run if not line.is_ruler]
    labelled = _is_labelled(rows[: rules.size[not by_letters]], rules.size[by_letters], legend)
    if labelled and not header.labels:
        by_letters = rows[0].signs[0].isalpha()
    height, width = rules.size if by_letters else rules.size[::-1]
    # One line that looks like a row may be a title.
    if len(rows) < 2 and not (len(run) >= height and any(any(line.signs) for line in run)):
        yield from run
        return
    if header.labels and len(header.labels) != width:
        raise InputError(f"the header {quoted(header.text.strip())} does not fit a {rules.size_name} board")
    rows = rows if labelled else _without_rulers(run, height)
    for end in range(height, len(rows) + 1, height):
        yield _read(rows[end - height : end], header, labelled, by_letters, rules, legend)
    if len(rows) % height:
        last = quoted(rows[-1].text.strip())
        raise InputError(f"the grid has {len(rows)} rows, down to {last}, but this board has {height}")


def _is_labelled(lines: list[Line], width: int, legend: Legend) -> bool:
    """Signs may be letters or digits too, so labels must differ, and leave the rows their width."""
    rows = [line.signs for line in lines]
    labels = {row[0].upper() for row in rows if row[0].isalnum()}
    if len(labels) < max(len(rows) - 1, len(rows) // 2 + 1):
        return False
    if all(meaning(label, legend) for label in labels):
        return all(any(row[width:]) for row in rows)
    return any(len(row) != width for row in rows) or labels == {str(n + 1) for n in range(max(4, len(rows)))}


def _without_rulers(run: list[Line], height: int) -> list[Line]:
    """Where the lines are too many, a ruler is a row only if other rows have its sign."""
    if len(run) == height + 1 and run[0].text.startswith("|") and not any(run[0].signs):
        return run[1:]  # Markdown wants a header, even an empty one.
    drawn = {sign for line in run if not line.is_ruler for sign in line.signs}
    return [line for line in run if len(run) <= height or not drawn or drawn.issuperset(line.signs)]


def _read(
    rows: list[Line], header: Line, labelled: bool, by_letters: bool, rules: Rules, legend: Legend
) -> Drawing:
    height, width, labels = len(rows), rules.size[by_letters], rules.labels
    names = [row.signs[0] for row in rows]
    down, labels = _axis(names, by_letters, labels) if labelled else (range(height), labels)
    across, labels = _axis(header.labels, not by_letters, labels) if header.labels else (range(width), labels)
    # Spaces can stand for cells not shot only if no sign does.
    has_blanks = any(sign and meaning(sign, legend) == "unshot" for row in rows for sign in row.signs[1:])
    signs = {}
    for r, row in zip(down, rows, strict=True):
        spaced = labelled and not has_blanks and _under(header, row)
        for c, sign in zip(across, spaced or _fit(row, labelled, width), strict=True):
            signs[r * width + c if by_letters else c * height + r] = sign
    return Drawing(rows[-1].number, dict(sorted(signs.items())), replace(rules, labels=labels))


def _axis(typed: Sequence[str], are_letters: bool, labels: Labels) -> tuple[Sequence[int], Labels]:
    """The place on the board of each row or column, and the labels with theirs."""
    typed, shown = [label.upper() for label in typed], quoted(" ".join(typed))
    if len(set(typed)) < len(typed):
        raise InputError(f"two rows or columns of the grid have the same label: {shown}")
    if are_letters:
        if not all(len(label) == 1 and label.isalpha() for label in typed):
            raise InputError(f"the grid's labels {shown} should be letters")
        known = (each for each in (labels.letters, *ALPHABETS) if set(each[: len(typed)]) == set(typed))
        letters = next(known, "".join(typed))
        return list(map(letters.index, typed)), Labels.of(letters, labels.first)
    numbers = [int(label) for label in typed if label.isdecimal() and len(label) < 3] or [0]
    first, counted = min(numbers), list(range(min(numbers), min(numbers) + len(typed)))
    # In `1 2 3 0` the last is hardly the first column.
    if numbers not in (counted, counted[::-1]) and (first != 1 or sorted(numbers) != counted):
        raise InputError(f"the grid's labels {shown} should be numbers that count up or down")
    return [number - first for number in numbers], labels._replace(first=first)


def _under(header: Line, row: Line) -> list[str]:
    """What stands right under each label, if all the row's signs do."""
    # A tab or an emoji takes more than one column on the screen, so the places after it say nothing.
    if not header.labels or any(sign in ",;\t" or east_asian_width(sign) == "W" for sign in row.text):
        return []
    labels = list(re.finditer(r"\w+", header.text))[-len(header.labels) :]
    signs = [row.text[label.start() : label.end()].strip() for label in labels]
    return signs if len(signs) == len(header.labels) and [*filter(None, signs)] == row.signs[1:] else []


def _fit(row: Line, labelled: bool, width: int) -> list[str]:
    """A row of just `width` signs. Spreadsheets add and drop empty fields at the end."""
    label, signs = row.signs[0] if labelled else "", list(row.signs[labelled:])
    if signs[width : width + 1] in ([label], [""]) and not any(signs[width + 1 :]):
        signs = signs[:width]
    if "" in signs or not signs:
        signs = signs + [""] * (width - len(signs))
    if len(signs) != width:
        raise InputError(f"the row {quoted(row.text.strip())} has {len(signs)} cells, not {width}")
    return signs
