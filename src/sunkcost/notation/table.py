"""Shots in a table, or as JSON objects. Each column is used, or shown to be harmless, or refused by name."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple

from sunkcost.errors import InputError, quoted
from sunkcost.game.rules import Rules
from sunkcost.notation.shots import read_entries
from sunkcost.notation.typography import fold
from sunkcost.notation.vocabulary import COLUMNS
from sunkcost.notation.volleys import Entry
from sunkcost.notation.words import LONGEST_LINE, has_cell, is_title, says_sunk, words_of

_FLAGS = ("miss", "hit", "sunk")
"""Roles of columns that say yes or no, or name the ship."""
_SHOT = ("axis", "cell", "text", "result", *_FLAGS, "detail")
_BLANK = ("", "none", "null", "na", "nan")
_YES, _NO = ("1", "10", "true", "yes", "y", "x", "да", "ja"), ("0", "00", "false", "no", "n", "нет", "nein")
_WHOLE = re.compile(r"[0-9]{1,9}(\.0+|(\.[0-9]{1,20})?[eE]\+?0?[0-9])?")
"""A whole number, however a spreadsheet writes it."""


class Field(NamedTuple):
    name: str
    role: str
    """A key of `COLUMNS`, one of `_FLAGS`, or `text` for words that may be any part of a shot."""
    text: str


Row = list[Field]


def role_of(name: str) -> str:
    words = list(words_of(re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*", " ", name[:100])))
    keys = {fold(name), *(word.key for word in words)}
    role = next((role for role, known in COLUMNS.items() if keys & set(known.split())), None)
    results = {word.result for word in words if word.result and not word.is_letter}
    if results and role not in ("note", "unknown"):
        return results.pop() if len(results) == 1 else "result"
    return role or ("number" if name.strip() in ("#", "№") else "unknown")


@lru_cache(maxsize=64)
def roles_of(names: tuple[str, ...]) -> tuple[str, ...]:
    roles = list(map(role_of, names))
    for n, name in enumerate(names):
        if fold(name) in ("shot", "move") and roles.count("cell") + roles.count("axis") // 2 > 1:
            roles[n] = "number"
    return tuple("note" if role == "axis" and "cell" in roles else role for role in roles)


def give_a_shot(roles: Sequence[str]) -> bool:
    return ("cell" in roles or roles.count("axis") > 1) and not {"result", "hit"}.isdisjoint(roles)


def table_rows(lines: Sequence[str]) -> list[Row] | None:
    """The rows under the first line, if that is a header."""
    if len(lines[0]) > LONGEST_LINE or has_cell(lines[0]):
        return None
    delimiter = max((sign for sign in ",;\t|" if sign in lines[0]), key=lines[0].count, default=" ")
    names, *rows = (_fields(line, delimiter) for line in lines)
    roles = roles_of(names)
    if not give_a_shot(roles):
        # Its names may be new to us. It is a header all the same if the shots keep to its columns.
        has_names = is_title(lines[0]) and sum(bool(re.fullmatch(r"\D{1,20}\d?", n)) for n in names) > 1
        if not (has_names and {len(row) for row in rows[:2]} == {len(names)}) or is_title(lines[1]):
            return None
        roles = tuple("text" if role == "unknown" else role for role in roles)
    return [_row(names, roles, texts) for texts in rows if texts != names]


def _fields(line: str, delimiter: str) -> tuple[str, ...]:
    """Columns that are lined up with spaces have at least two between them."""
    if delimiter == " " or len(line) > LONGEST_LINE:
        return tuple(re.split(r"  +", line.strip()))
    return tuple(map(str.strip, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))))


def _row(names: Sequence[str], roles: Sequence[str], texts: Sequence[str]) -> Row:
    if len(texts) == 1:
        return [Field("", "text", texts[0])]
    return [*map(Field, names, roles, texts), *(Field("", "detail", text) for text in texts[len(names) :])]


def read_rows(rows: list[Row], rules: Rules) -> list[Entry]:
    for row, (role, most) in product(rows, (("cell", 1), ("axis", 2), ("result", 1))):
        if extra := [quoted(field.name) for field in row if field.role == role][most:]:
            raise InputError(f"the column {extra[0]} gives a second shot in a row: keep one player's columns")
    rows = [[field for field in row if fold(field.text) not in _BLANK] for row in rows]
    rows = [row for row in rows if not _is_idle(row)]
    _check_harmless(rows)
    return [
        entry._replace(number=number, opens_line=n == 0)
        for row, number in zip(rows, _numbers(rows, rules), strict=True)
        for n, entry in enumerate(_read_row(row, rules))
    ]


def _texts(row: Row, *roles: str) -> list[str]:
    return [field.text for role in roles for field in row if field.role == role]


def _is_idle(row: Row) -> bool:
    """Whether it is empty, a ruler, or a note such as `Total,3`."""
    return (len(row) < 3 or not _texts(row, *_SHOT)) and is_title(" ".join(field.text for field in row))


def _check_harmless(rows: list[Row]) -> None:
    """A column that is not read must not tell some shots from others, as those of two players or games."""
    columns = defaultdict(list)
    for name, role, text in chain(*rows):
        columns[quoted(name), role].append(text)
    for (name, role), texts in columns.items():
        values = list(dict.fromkeys(texts))
        if role == "side" and len(values) > 1:
            both = " and ".join(map(quoted, values[:2]))
            raise InputError(f"the column {name} holds both {both}: keep the rows of one game, by one player")
        is_serial = len(values) == len(texts) and all(re.search("[0-9]", value) for value in values)
        treats_alike = len(texts) == len(rows) and (len(values) == 1 or is_serial)
        if role == "unknown" and not (treats_alike and all(map(is_title, values))):
            column = f"the column {name}, with {quoted(values[-1])},"
            raise InputError(f"{column} may change what the shots mean: delete it, or name it notes")


def _numbers(rows: list[Row], rules: Rules) -> list[int | None]:
    """Each row's own number if it has one, and else its turn. In Salvo the turn says more."""
    own, turns = ([(_texts(row, role) or [""])[0] for row in rows] for role in ("number", "turn"))
    odd = [turn for turn in turns if turn and not _WHOLE.fullmatch(turn)]
    if rules.turns == "salvo" and 0 < len(odd) < len(turns):
        raise InputError(f"the turn {quoted(odd[0])} is not a number, so the volleys cannot be told apart")
    by_turns = any(turns) and (rules.turns == "salvo" or len(set(own)) < len(own))
    return [int(float(text)) if _WHOLE.fullmatch(text) else None for text in (turns if by_turns else own)]


def _read_row(row: Row, rules: Rules) -> list[Entry]:
    """Its one shot. A single field may also hold several."""
    entries = read_entries(" ".join(_as_typed(row)), rules)
    if not entries or (len(entries) > 1 and len(_texts(row, *_SHOT)) > 1):
        typed = quoted(", ".join(field.text for field in row))
        raise InputError(f"the row {typed} is not one shot: give each row one cell and its result")
    for name, role, text in row:
        if role == "note" and says_sunk(text) and entries[-1].shot.result != "sunk":
            raise InputError(f"{entries[-1].typed} has {quoted(text)} under {quoted(name)}, but is not sunk")
    return entries


def _as_typed(row: Row) -> list[str]:
    """The words of a row in the order in which a person would type them."""
    axes = sorted(_texts(row, "axis"), key=str.isdigit)
    cell = ("," if all(map(str.isdigit, axes)) else "").join(axes)
    flagged = {field.role for field in row if fold(field.text) not in _NO}
    flagged |= {"miss" for text in _texts(row, "hit") if fold(text) in _NO}
    said = {word.result for text in _texts(row, "result") for word in words_of(text)}
    results = [flag for flag in _FLAGS if flag in flagged - said and not (flag == "hit" and "sunk" in said)]
    ships = [text for flag in _FLAGS for text in _texts(row, flag) if fold(text) not in (*_YES, *_NO, flag)]
    return [cell, *_texts(row, "cell", "text", "result"), *results, *_texts(row, "detail"), *ships]
