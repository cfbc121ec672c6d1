"""Finding a drawn board among the lines of a text, and the sign on each of its cells.

A board is just as many rows as the rules give it, each just as wide. The lines around it are the caller's to
account for. Labels say whether letters are rows or columns; without any, the rules do.
"""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from sunkcost.errors import InputError, quoted
from sunkcost.game.labels import Labels
from sunkcost.game.rules import MAX_SIDE, Rules
from sunkcost.notation.header import Header, read_axis, read_header, signs_under
from sunkcost.notation.lines import Line
from sunkcost.notation.signs import Legend, meaning
from sunkcost.notation.words import MOST_TITLE_LINES

MOST_LINES = MOST_TITLE_LINES + 3 * MAX_SIDE


class Drawing(NamedTuple):
    signs: dict[int, str]
    """By cell."""
    labels: Labels
    start: int
    end: int
    """The numbers of its first line, and of the first line after it."""


def find_drawing(lines: Sequence[Line], rules: Rules, legend: Legend, fleets: bool = False) -> Drawing | None:
    """The first board. Those of `fleets` may be in any signs, and another may follow at once."""
    header, rows = _gather(lines, rules, legend, fleets)
    by_letters = _by_letters(header, rules)
    height, width = rules.size if by_letters else rules.size[::-1]
    evidence = sum(1 + row.is_known for row in rows if not row.is_even)
    if not rows or not (header or evidence > 2 or len(rows) >= height):
        return None
    rows = _without_banners(rows, height, width, fleets)
    labelled = _is_labelled([row.signs for row in rows if not row.is_even][:height], width, legend)
    if labelled:
        rows = [row for row in rows if not row.is_even]
        by_letters = by_letters if header else rows[0].signs[0].isalpha()
        height, width = rules.size if by_letters else rules.size[::-1]
    rows = rows[:height] if fleets else rows
    if header and len(header.labels) != width:
        shown = quoted(header.line.text.strip())
        raise InputError(f"the grid's header, {shown}, does not fit a {rules.size_name} board")
    if len(rows) != height:
        after = [line.text.strip() for line in lines if line.number > rows[-1].number and len(rows) < height]
        where = f" before {quoted(after[0])}" if after else ""
        raise InputError(
            f"the grid has {len(rows)} rows{where}, but this {rules.size_name} board has {height}"
        )

    names = [row.signs[0] if labelled else str(n) for n, row in enumerate(rows, 1)]
    down, labels = read_axis(names, by_letters, rules.labels) if labelled else (range(height), rules.labels)
    across, labels = read_axis(header.labels, not by_letters, labels) if header else (range(width), labels)
    # Spaces can stand for cells not shot only if no sign does.
    has_blanks = any(sign and meaning(sign, legend) == "unshot" for row in rows for sign in row.signs[1:])
    signs = {}
    for r, name, row in zip(down, names, rows, strict=True):
        spaced = signs_under(header, row, legend) if header and labelled and not has_blanks else None
        for c, sign in zip(across, spaced or _fit(row.signs[labelled:], name, width), strict=True):
            signs[r * width + c if by_letters else c * height + r] = sign
    numbers = [line.number for line in (rows[0], rows[-1], *([header.line] if header else []))]
    return Drawing(dict(sorted(signs.items())), labels, min(numbers), max(numbers) + 1)


def _gather(
    lines: Sequence[Line], rules: Rules, legend: Legend, fleets: bool
) -> tuple[Header | None, list[Line]]:
    """The first run of lines that may be rows, and its header, which may also stand under them."""
    header, rows = None, list[Line]()
    for line, below in zip_longest(lines, lines[1:]):
        if line.is_ruler:
            # Markdown wants a header, even an empty one.
            rows = [] if line.text.startswith("|") and len(rows) == 1 and not any(rows[0].signs) else rows
            continue
        spare = sum(any(row.signs) for row in rows) - rules.size[not _by_letters(header, rules)]
        if fleets and spare > 1:
            break
        is_whole = spare >= 0
        has_begun = is_whole or sum(not row.is_even for row in rows) > (header is None)
        labels = read_header(line, rules, legend, fleets) if is_whole or not has_begun else None
        if labels and is_whole:
            if fleets and below and (below.is_row or below.is_ruler):
                break
            if header and header.labels != labels:
                raise InputError(f"the labels {quoted(line.text.strip())} are not those above the grid")
            return header or Header(line, labels), rows
        if labels:
            header, rows = Header(line, labels), []
        elif line.is_row or (line.signs and not is_whole and (header or has_begun)):
            rows.append(line)
        elif has_begun:
            break
        else:
            header, rows = None, []
    return header, rows


def _by_letters(header: Header | None, rules: Rules) -> bool:
    """Whether the rows are."""
    return header.labels[0].isdigit() if header else rules.letters == "rows"


def _without_banners(rows: list[Line], height: int, width: int, fleets: bool) -> list[Line]:
    """If enough remain: without one mark repeated, or a title or a note that happens to be as wide."""
    used = {sign for row in rows if not row.is_even for sign in row.signs[:width]} or {
        rows[len(rows) // 2].signs[0]
    }
    fewer = [row for row in rows if not row.is_even or row.signs[0] in used]
    rows = fewer if len(fewer) >= height else rows
    known = [n for n, row in enumerate(rows) if row.is_known]
    return rows[known[0] : known[-1] + 1] if len(known) == height and not fleets else rows


def _is_labelled(rows: list[list[str]], width: int, legend: Legend) -> bool:
    """Signs may be letters or digits too, so labels must differ, and leave the rows their width."""
    labels = {row[0].upper() for row in rows if row[0].isalnum()}
    if len(labels) < max(len(rows) - 1, len(rows) // 2 + 1):
        return False
    if all(meaning(label, legend) for label in labels):
        return all(any(row[width:]) or len(row) == width + 1 for row in rows) and len(labels) == len(rows)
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
