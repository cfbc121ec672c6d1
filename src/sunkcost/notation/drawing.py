"""Finding a drawn board among the lines of a text, and the sign on each of its cells.

Labels say whether letters are rows or columns. Without any, the rules do.
"""

import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from sunkcost.errors import InputError, quoted
from sunkcost.game.rules import MAX_SIDE, Rules
from sunkcost.notation.lines import is_row, is_ruler, may_be_row, read_header, without_comment
from sunkcost.notation.rows import split_row
from sunkcost.notation.signs import Legend, meaning
from sunkcost.notation.table import LONGEST_TITLE, MOST_TITLE_LINES, is_title

MOST_LINES = MOST_TITLE_LINES + 2 * MAX_SIDE + 6


class Drawing(NamedTuple):
    signs: dict[int, str]
    """By cell."""
    end: int
    """The index of the first line after it."""


class _Row(NamedTuple):
    signs: list[str]
    """With any labels."""
    sure: bool
    """Whether its signs show that it is a row. Otherwise only its place or its width does."""
    end: int

    @property
    def is_even(self) -> bool:
        """Whether it is one mark repeated, and so may be a banner or a spreadsheet's empty line."""
        return len(set(self.signs)) == 1 and not self.signs[0].isalnum()

    @property
    def is_doubtful(self) -> bool:
        """Whether it is as likely a banner."""
        return self.is_even and not self.sure


def find_drawing(lines: Sequence[str], rules: Rules, legend: Legend, several: bool = False) -> Drawing | None:
    """The board that the lines start with, after any titles. With `several`, another may follow at once.

    The lines hold no blank ones and no comments.
    """
    rows, letters, end = _gather(lines[:MOST_LINES], rules, legend, several)
    # A row of unknown signs is half the evidence, and one more is needed unless the height is right.
    evidence = sum(1 + row.sure for row in rows if set(row.signs) - {"", "#"} and not row.is_doubtful)
    if not letters and evidence < (2 if len(rows) in rules.size else 3):
        return None
    height, width = _extent(letters or rules.letters, rules)
    if len(rows) > height and not any(rows[0].signs) and re.match(r"[\s|:]*-", lines[rows[0].end]):
        rows = rows[1:]  # Markdown wants a header, even an empty one.
    if not several and sum(row.sure for row in rows) == height:
        rows = [row for row in rows if row.sure]  # Without a title or a note that happens to be as wide.
    rows = rows if len(rows) == height else _without_banners(rows, height, width)
    first = rows[:height] if several or len(rows) == height else [row for row in rows if not row.is_even]
    if labelled := _is_labelled([row.signs for row in first], width, legend):
        rows = [row for row in rows if any(map(str.isalnum, row.signs))]
        letters = letters or ("columns" if rows[0].signs[0].isdigit() else "rows")
    letters = letters or rules.letters
    height = _extent(letters, rules)[0]
    if several and len(rows) > height:
        rows, end = rows[:height], rows[height - 1].end
    if len(rows) != height:
        stop = _bounds(lines, rows[0].end - 1, end) if 0 < len(rows) < height else ""
        raise InputError(
            f"the grid has {len(rows)} rows{stop}, but this {rules.size_name} board has {height}"
        )
    return Drawing(_by_cell([row.signs for row in rows], labelled, letters, rules), end)


def _bounds(lines: Sequence[str], start: int, end: int) -> str:
    """The line beside a short grid that may have been meant as a row of it."""
    if end < len(lines):
        return f" before {quoted(lines[end].strip())}"
    return f" after {quoted(lines[start - 1].strip())}" if start else ""


def _extent(letters: str, rules: Rules) -> tuple[int, int]:
    """The height and the width."""
    return rules.size if letters == "rows" else rules.size[::-1]


def _gather(
    lines: Sequence[str], rules: Rules, legend: Legend, several: bool
) -> tuple[list[_Row], str | None, int]:
    """The rows, whether a header makes letters `rows` or `columns`, and the first line that is left."""
    rows: list[_Row] = []
    letters, drawn = None, 0
    for n, whole in enumerate(lines):
        if len(whole) > LONGEST_TITLE or (several and drawn > max(rules.size) + 1):
            return rows, letters, n
        line, height = without_comment(whole, rules, legend), _extent(letters or rules.letters, rules)[0]
        signs, expected = split_row(line, legend), bool(letters or drawn > 1) and drawn < height
        unbegun = not drawn or (drawn == 1 < height and (rows[-1].is_even or not rows[-1].sure))
        if heads := read_header(line, rules):
            if not letters and (unbegun or (drawn < max(rules.size) and not any(row.sure for row in rows))):
                letters, rows, drawn = heads, [], 0
            elif several:
                return rows, letters, n
        elif is_ruler(line, signs, rules, legend):
            continue
        elif (sure := is_row(line, signs, rules, legend)) or may_be_row(line, signs, rules, legend, expected):
            rows.append(_Row(signs, sure, n + 1))
            drawn += any(signs)
        elif unbegun and is_title(line) and not (letters and rows):
            rows, drawn = [], 0
        else:
            return rows, letters, n
    return rows, letters, len(lines)


def _without_banners(rows: list[_Row], height: int, width: int) -> list[_Row]:
    """A mark repeated is a row if the other rows use it, or are too few without it."""
    used = {sign for row in rows if not row.is_even for sign in row.signs[:width]}
    without_unused = [row for row in rows if not row.is_even or row.signs[0] in used]
    without_empty = [row for row in rows if any(row.signs)]
    return next((fewer for fewer in (without_unused, without_empty) if len(fewer) >= height), rows)


def _is_labelled(rows: list[list[str]], width: int, legend: Legend) -> bool:
    """Signs may be letters or digits too, so labels must count up, or differ and make the rows too wide."""
    firsts = [row[0].upper() for row in rows if any(map(str.isalnum, row))]
    counting = list(ascii_uppercase[: len(firsts)]), [str(n + 1) for n in range(len(firsts))]
    if firsts in counting and firsts not in ([], ["1"]) and 2 * len(firsts) > len(rows):
        return True
    labels = {first for first in firsts if first.isalnum()}
    differ = 2 * len(labels) > len(rows) and not all(meaning(label, legend) for label in labels)
    return differ and any(len(row) != width for row in rows)


def _by_cell(rows: list[list[str]], labelled: bool, letters: str, rules: Rules) -> dict[int, str]:
    height, width = _extent(letters, rules)
    signs = {}
    for n, row in enumerate(rows):
        label = row[0] if labelled else str(n + 1)
        r = _row_number(label, letters, height, rules) if labelled else n
        for c, sign in enumerate(_fit(row[labelled:], label, width)):
            signs[r * width + c if letters == "rows" else c * height + r] = sign
    if len(signs) < rules.cells:
        raise InputError("two rows of the grid have the same label")
    return dict(sorted(signs.items()))


def _row_number(label: str, letters: str, height: int, rules: Rules) -> int:
    alphabet = rules.labels.letters
    number = (
        alphabet.find(label.upper()) if letters == "rows" else int(label) - 1 if label.isdecimal() else None
    )
    if number is None or not 0 <= number < height:
        raise InputError(f"the grid has a row labelled {quoted(label)}, which this board has not")
    return number


def _fit(signs: list[str], label: str, width: int) -> list[str]:
    """A row of just `width` signs. Spreadsheets add and drop empty fields at the end."""
    if signs[width : width + 1] in ([label], [""]) and not any(signs[width + 1 :]):
        signs = signs[:width]
    if "" in signs or not signs:
        signs = signs + [""] * (width - len(signs))
    if len(signs) != width:
        raise InputError(f"row {label} of the grid has {len(signs)} cells, not {width}")
    return signs
