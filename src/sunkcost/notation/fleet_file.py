"""Files of fleets: one a line, or one grid after another."""

import re
from pathlib import Path

from sunkcost.errors import InputError
from sunkcost.game.fleet import Fleet, FleetReader
from sunkcost.game.rules import Rules
from sunkcost.notation.hulls import drawn_fleets
from sunkcost.notation.ships import Ships
from sunkcost.notation.table import MOST_TITLE_LINES, is_title
from sunkcost.notation.typography import fold, plain
from sunkcost.notation.words import uncommented
from sunkcost.support.files import MEGABYTE, read_text

_DELIMITER = re.compile(r"[,;\t|]")
_SHIP = re.compile(r"[^\W\d_][0-9]{1,2} ?- ?[^\W\d_][0-9]")


def read_fleets(path: str | Path, rules: Rules) -> list[Fleet]:
    text, reader = read_text(path, 64 * MEGABYTE), FleetReader(rules)
    fleets = [reader.check(Ships(ships, {})) for _, ships in drawn_fleets(text, rules, str(path))]
    if not (fleets := fleets or _read_lines(plain(text).split("\n"), rules, path)):
        raise InputError(f"{path} holds no fleet: write one a line, such as A1-A5 C3-F3, or draw grids")
    return fleets


def _read_lines(lines: list[str], rules: Rules, path: str | Path) -> list[Fleet]:
    """A header that names ships says which column holds which."""
    reader, fleets = FleetReader(rules), list[Fleet]()
    columns: dict[int, str] = {}
    for number, line in enumerate(map(uncommented, lines), 1):
        if not any(map(str.isalnum, line)):
            continue
        if not fleets and number <= MOST_TITLE_LINES and is_title(line) and not _SHIP.search(line):
            columns = _ship_columns(line, rules)
            continue
        if columns and len(fields := _DELIMITER.split(line)) > max(columns):
            line = ", ".join(f"{name} {fields[n]}" for n, name in columns.items())
        try:
            fleets.append(reader.recall(line) or reader.read(line))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return fleets


def _ship_columns(header: str, rules: Rules) -> dict[int, str]:
    """The columns that are named after ships, if every name has one."""
    names = {fold(name) for name in rules.named}
    columns = {n: name for n, name in enumerate(_DELIMITER.split(header)) if fold(name) in names}
    return columns if set(map(fold, columns.values())) == names else {}
