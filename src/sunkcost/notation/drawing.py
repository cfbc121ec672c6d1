"""Finding a drawn board among the lines of a text, and the sign on each of its cells.

A board is just as many rows as the rules give it, each just as wide. The caller must account for every other
line. Labels say whether letters are rows or columns; without any, the rules do.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from sunkcost.errors import InputError, quoted
from sunkcost.game.rules import MAX_SIDE, Rules
from sunkcost.notation.header import read_axis, signs_under
from sunkcost.notation.lines import Line
from sunkcost.notation.signs import Legend, meaning
from sunkcost.notation.words import MOST_TITLE_LINES

MOST_LINES = MOST_TITLE_LINES + 2 * MAX_SIDE


class Drawing(NamedTuple):
    signs: dict[int, str]
    """By cell."""
    rules: Rules
    """With its labels."""
    lines: list[int]
    """The numbers of those that it takes up."""


def find_drawing(lines: Sequence[Line], rules: Rules, legend: Legend, fleets: bool = False) -> Drawing | None:
    """The first board. Those of `fleets` may be in any signs, and another may follow at once."""
    for n, first in enumerate(lines):
        header = first if first.labels else None
        run = list(takewhile(lambda line: line.signs and not line.labels, lines[n + bool(header) :]))
        after = lines[n + bool(header) + len(run) :]
        if after and after[0].labels and not (after[1:] and after[1].is_row):
            if header and header.labels != after[0].labels:
                raise InputError(f"the labels {quoted(after[0].text.strip())} are not those above the grid")
            header = header or after[0]
        height, width = rules.size if _by_letters(header, rules) else rules.size[::-1]
        rows = _rows(run[: height + 2] if fleets else run, height, width, bool(header), fleets)
        # One line that looks like a row may be a title, or a list of shots in short.
        evidence = sum(1 + row.is_known for row in rows if not row.is_even)
        if rows and (header or evidence > 2 or len(rows) >= height):
            return _read(header, rows, rules, legend, fleets)
    return None


def _by_letters(header: Line | None, rules: Rules) -> bool:
    """Whether the rows are."""
    return header.labels[0].isdigit() if header else rules.letters == "rows"


def _rows(run: list[Line], height: int, width: int, has_header: bool, fleets: bool) -> list[Line]:
    """The rows, without what only looks like one, as long as enough are left."""
    drawn = [line for line in run if any(line.signs)][:height]
    rows = [line for line in run if line.is_row or (has_header and line in drawn)]
    if len(rows) == height + 1 and rows[0].text.startswith("|") and not any(rows[0].signs):
        return rows[1:]  # Markdown wants a header, even an empty one.
    used = {sign for row in rows if not row.is_even for sign in row.signs[:width]}
    used = used or set(rows[len(rows) // 2].signs if rows else ())
    not_banners = [row for row in rows if not row.is_even or row.signs[0] in used]
    rows = not_banners if len(not_banners) >= height else rows
    known = [row for row in rows if row.is_known]
    return known if len(known) == height and not fleets else rows


def _read(header: Line | None, rows: list[Line], rules: Rules, legend: Legend, fleets: bool) -> Drawing:
    by_letters, uneven = _by_letters(header, rules), [row for row in rows if not row.is_even]
    labelled = _is_labelled(uneven[: rules.size[not by_letters]], rules.size[by_letters], legend)
    if labelled:
        rows, by_letters = uneven, by_letters if header else uneven[0].signs[0].isalpha()
    height, width = rules.size if by_letters else rules.size[::-1]
    rows = rows[:height] if fleets else rows
    if header and len(header.labels) != width:
        raise InputError(f"the header {quoted(header.text.strip())} does not fit a {rules.size_name} board")
    if len(rows) != height:
        last = quoted(rows[-1].text.strip())
        raise InputError(f"the grid has {len(rows)} rows, down to {last}, but this board has {height}")
    names = [row.signs[0] if labelled else str(n) for n, row in enumerate(rows, 1)]
    down, labels = read_axis(names, by_letters, rules.labels) if labelled else (range(height), rules.labels)
    across, labels = read_axis(header.labels, not by_letters, labels) if header else (range(width), labels)
    # Spaces can stand for cells not shot only if no sign does.
    has_blanks = any(sign and meaning(sign, legend) == "unshot" for row in rows for sign in row.signs[1:])
    above, signs = header if labelled and not has_blanks else None, {}
    for r, name, row in zip(down, names, rows, strict=True):
        spaced = signs_under(above.text, above.labels, row.text, legend) if above else None
        for c, sign in zip(across, spaced or _fit(row.signs[labelled:], name, width), strict=True):
            signs[r * width + c if by_letters else c * height + r] = sign
    numbers = sorted(line.number for line in (header, *rows) if line)
    return Drawing(dict(sorted(signs.items())), replace(rules, labels=labels), numbers)


def _is_labelled(lines: list[Line], width: int, legend: Legend) -> bool:
    """Signs may be letters or digits too, so labels must differ, and leave the rows their width."""
    rows = [line.signs for line in lines]
    labels = {row[0].upper() for row in rows if row[0].isalnum()}
    if len(labels) < max(len(rows) - 1, len(rows) // 2 + 1):
        return False
    if all(meaning(label, legend) for label in labels):
        return all(any(row[width:]) for row in rows)
    return any(len(row) != width for row in rows) or labels == {str(n + 1) for n in range(max(4, len(rows)))}


def _fit(signs: list[str], label: str, width: int) -> list[str]:
    """A row of just `width` signs. Spreadsheets add and drop empty fields at the end."""
    if signs[width : width + 1] in ([label], [""]) and not any(signs[width + 1 :]):
        signs = signs[:width]
    if "" in signs or not signs:
        signs = signs + [""] * (width - len(signs))
    if len(signs) != width:
        raise InputError(f"row {label} of the grid has {len(signs)} cells, not {width}")
    return signs
