"""Files of fleets: one a line, or one grid after another."""

import re
from pathlib import Path

from sunkcost.errors import InputError
from sunkcost.game.fleet import Fleet
from sunkcost.game.rules import Rules
from sunkcost.notation.fleets import FleetReader, checked
from sunkcost.notation.hulls import drawn_fleets
from sunkcost.notation.typography import fold, plain
from sunkcost.notation.words import MOST_TITLE_LINES, has_cell, uncommented
from sunkcost.support.files import MEGABYTE, read_text

_DELIMITER = re.compile(r"[,;\t|]")


def read_fleets(path: str | Path, rules: Rules) -> list[Fleet]:
    text = read_text(path, 64 * MEGABYTE)
    drawn = [Fleet(rules, checked(ships, {}, rules)) for _, ships in drawn_fleets(text, rules, str(path))]
    fleets = drawn or _read_lines(plain(text).split("\n"), rules, path)
    if not fleets:
        raise InputError(f"{path} holds no fleet: write one a line, such as A1-A5 C3-F3, or draw grids")
    return fleets


def _read_lines(lines: list[str], rules: Rules, path: str | Path) -> list[Fleet]:
    """A header that names ships says which column holds which."""
    reader, fleets = FleetReader(rules), list[Fleet]()
    columns: dict[int, str] = {}
    for number, line in enumerate(map(uncommented, lines), 1):
        if not any(map(str.isalnum, line)):
            continue
        if not fleets and number <= MOST_TITLE_LINES and not has_cell(line):
            columns = _ship_columns(line, rules)
            continue
        if columns and len(fields := _DELIMITER.split(line)) > max(columns):
            line = ", ".join(f"{name} {fields[n]}" for n, name in columns.items())
        try:
            fleets.append(Fleet(rules, reader.recall(line) or reader.read(line)))
        except InputError as error:
            raise error.about(f"{path}, line {number}") from None
    return fleets


def _ship_columns(header: str, rules: Rules) -> dict[int, str]:
    """The columns that are named after ships, if every name has one."""
    names = {fold(name) for name in rules.named}
    columns = {n: name for n, name in enumerate(_DELIMITER.split(header)) if fold(name) in names}
    return columns if set(map(fold, columns.values())) == names else {}
