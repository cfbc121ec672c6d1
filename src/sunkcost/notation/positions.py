"""Reading a position: a grid, then shots in a list, a table or JSON. Each line goes to one reader."""

import re
from itertools import islice

from sunkcost.errors import InputError
from sunkcost.game.rules import Rules
from sunkcost.game.shot import Shot
from sunkcost.notation.cells import with_labels_of
from sunkcost.notation.grid import Grid, split_grid
from sunkcost.notation.json_text import json_lines, json_rows, load_json
from sunkcost.notation.shots import read_entries
from sunkcost.notation.signs import parse_legend
from sunkcost.notation.table import read_rows, table_rows
from sunkcost.notation.typography import plain
from sunkcost.notation.volleys import Entry, arrange, heads_turn
from sunkcost.notation.words import MOST_TITLE_LINES, is_title, uncommented
from sunkcost.support.files import MEGABYTE

MOST_LINES = 5000
_SIGNS_LINE = re.compile(r"(?im)^[ \t]*signs:(.*)$")
_TASK = re.compile(r"^\s*(?:[-*+]|[0-9]+\.) \[[ xX]\] (?!\[)")
"""A box to tick in Markdown."""


def read_position(text: str, rules: Rules, signs: str) -> tuple[Grid, tuple[Shot, ...], tuple[int, ...]]:
    """The grid, which may be empty; the shots after it; and the sizes of any volleys that they show."""
    if len(text) > MEGABYTE:
        raise InputError("the position is larger than the limit of 1 MB")
    data, text = load_json(text), plain(text)
    # A text that says what its signs mean knows best.
    legend = parse_legend(" ".join(_SIGNS_LINE.findall(text)) or signs, rules)
    rows = json_rows(data, rules)
    if len(rows) > MOST_LINES:
        raise InputError(f"the JSON has more shots than the limit of {MOST_LINES:,}")
    if rows:
        grid, entries = Grid(rules), read_rows(rows, rules)
    else:
        lines = _SIGNS_LINE.sub("", text).split("\n")
        drawn = list(islice(json_lines(data, rules, legend), MOST_LINES + 1)) if data else lines
        grid, lines = split_grid(drawn, rules, legend) or (Grid(rules), lines)
        entries = _read_lines(lines, grid.rules)
    grid = grid._replace(rules=with_labels_of(" ".join(entry.typed for entry in entries), grid.rules))
    return grid, *arrange(entries, rules)


def _read_lines(lines: list[str], rules: Rules) -> list[Entry]:
    """Shots in a table or a list, after any titles."""
    lines = [line.replace("#", "") if heads_turn(line, rules) else _TASK.sub("", line) for line in lines]
    lines = [line for line in map(uncommented, lines) if line.strip(' \t,;"')]
    if len(lines) > MOST_LINES:
        raise InputError(f"the position is longer than the limit of {MOST_LINES:,} lines")
    for n, line in enumerate(lines[:MOST_TITLE_LINES]):
        rows = table_rows(lines[n:])
        if rows is not None:
            return read_rows(rows, rules)
        if heads_turn(line, rules) or not is_title(line):
            return read_entries("\n".join(lines[n:]), rules)
    return read_entries("\n".join(lines), rules)
