"""What surrounds a list of shots in a note or a spreadsheet: titles, comments, a header and other columns."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sunkcost.errors import InputError, quoted
from sunkcost.game.rules import Rules
from sunkcost.notation.typography import fold
from sunkcost.notation.vocabulary import COLUMNS, RESULTS, TURN_WORDS
from sunkcost.notation.words import uncommented

MOST_TITLE_LINES = 20
LONGEST_TITLE = 500
MOST_LINES = 5000
TURN = re.compile(rf"\W*(?:{'|'.join(TURN_WORDS)}) #?[0-9]{{1,3}}\W*", re.I)
"""A line that only heads a turn."""

Row = list[tuple[str | None, str]]
"""Each field after its role."""


def entry_lines(lines: list[str], rules: Rules) -> list[str]:
    """The lines that hold shots, without comments. A table's rows keep only the columns that matter."""
    lines = [kept for line in lines if (kept := uncommented(line)).strip(' \t,;"')]
    if len(lines) > MOST_LINES:
        raise InputError(f"the position is longer than the limit of {MOST_LINES:,} lines")
    for n, line in enumerate(lines[:MOST_TITLE_LINES]):
        if header := _header(line):
            return [_without_remarks(row, rules) for row in as_entries(_rows(lines[n + 1 :], *header), rules)]
        if not is_title(line) or (rules.turns == "salvo" and TURN.fullmatch(line)):
            return [_without_remarks(row, rules) for row in lines[n:]]
    return lines


def is_title(line: str) -> bool:
    """Whether nothing in a line looks like part of a shot, even a mistyped one."""
    if len(line) > LONGEST_TITLE:
        return False
    words = re.findall(r"[^\W\d_]+", line.lower())
    results = [word for word in words if word in RESULTS and (len(word) > 1 or word == words[-1])]
    starts_with_cell = re.match(r"[\W\d]*\b[^\W\d_]-?[0-9]{1,2}\b", line)
    cells = re.findall(r"\b[^\W\d_]-?[0-9]{1,2}\b", line)
    lists_cells = len(cells) > 1 or (cells and {"hits", "misses"} & set(words))
    has_number = any(map(str.isdigit, line))
    return not (starts_with_cell or lists_cells or (results and has_number))


def roles_of(columns: Sequence[str]) -> list[str | None] | None:
    """What each column of a table holds, by its name. None unless they give a cell and a result."""
    names = [fold(name.partition("(")[0]) or name.strip(' "') for name in columns]
    roles = [COLUMNS.get(name, "number" if name in ("#", "№") else None) for name in names]
    if "shot" in names and roles.count("cell") + roles.count("axis") // 2 > 1:
        roles[names.index("shot")] = "number"
    if "move" in names and "cell" not in roles and roles.count("axis") != 2:
        roles[names.index("move")] = "cell"
    if "result" not in roles or not (roles.count("cell") == 1 or roles.count("axis") == 2):
        return None
    return [None if role == "axis" and "cell" in roles else role for role in roles]


def as_entries(rows: Iterable[Row | str], rules: Rules) -> list[str]:
    """Each row as a person would type it. Text stays as it is."""
    entries, players, turns = [], set(), set[str]()
    for row in rows:
        if isinstance(row, str):
            entries.append(row)
            continue
        fields: dict[str | None, list[str]] = defaultdict(list)
        for role, field in row:
            fields[role].append(field)
        players.update(fields["player"])
        # In Salvo a turn says more than a shot's own number.
        counts = ("number", "turn") if rules.turns == "salvo" else ("turn", "number")
        number = [f"{n}." for role in counts for n in map(_whole, fields[role]) if n is not None][-1:]
        turns.update(field for field in fields["turn"] if field)
        axes = ("," if all(map(str.isdigit, fields["axis"])) else "").join(
            sorted(fields["axis"], key=str.isdigit)
        )
        details = [d for d in fields["detail"] if d.lower() not in ("none", "null", "na", "n/a", "nan")]
        entries.append(" ".join([*number, axes, *fields["cell"], *fields["result"], *details]))
    if len(players - {""}) > 1:
        names = " and ".join(map(quoted, sorted(players - {""})[:2]))
        raise InputError(f"the table holds shots by {names}: keep the rows of one player")
    odd = sorted(turn for turn in turns if _whole(turn) is None)
    if rules.turns == "salvo" and 0 < len(odd) < len(turns):
        raise InputError(f"the turn {quoted(odd[0])} is not a number, so the volleys cannot be told apart")
    return entries


def _whole(field: str) -> int | None:
    """A whole number, however a spreadsheet writes it."""
    is_number = re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,20})?([eE]\+?0?[0-9])?", field)
    return int(float(field)) if is_number and float(field).is_integer() else None


def _header(line: str) -> tuple[str, list[str | None]] | None:
    """A header's delimiter, and the role of each of its columns."""
    delimiter = max(",;\t|", key=line.count)
    if len(line) > LONGEST_TITLE or delimiter not in line or any(map(str.isdigit, line)):
        return None
    roles = roles_of(_fields(line, delimiter))
    return (delimiter, roles) if roles else None


def _rows(lines: list[str], delimiter: str, roles: list[str | None]) -> Iterator[Row | str]:
    for line in lines:
        fields = _fields(line, delimiter)
        if _header(line) == (delimiter, roles) or (is_title(line) and sum(map(bool, fields)) < 3):
            continue  # The header again, or a note such as `Total,3`.
        yield line if len(fields) < 2 or any(fields[len(roles) :]) else [*zip(roles, fields, strict=False)]


def _fields(line: str, delimiter: str) -> list[str]:
    try:
        return [
            field.strip() for field in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        ]
    except csv.Error:
        return [line]


def _without_remarks(line: str, rules: Rules) -> str:
    """Drop `(lucky)`, but not `(2)`, `(miss)` or a ship's name, however misspelt its end."""
    stems = {name[:3] for name in rules.named}

    def kept(match: re.Match[str]) -> str:
        words = re.findall(r"\w+", match[0].lower())
        matters = any(word in RESULTS or word[:3] in stems or not word.isalpha() for word in words)
        return match[0] if matters else " "

    return re.sub(r"\([^()]{1,200}\)", kept, line)
