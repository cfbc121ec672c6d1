"""Shots and boards kept as JSON, as the rows of a table or the lines of a grid."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sunkcost.errors import InputError, quoted
from sunkcost.game.rules import Rules
from sunkcost.notation.lines import drawn_lines
from sunkcost.notation.signs import Legend
from sunkcost.notation.table import Field, Row, give_a_shot, role_of, roles_of
from sunkcost.notation.typography import plain

_DEEPEST = 6


def load_json(text: str) -> Any:
    """A JSON value, or a list of those that stand one a line. None if the text is not JSON."""
    body = re.sub(r"(?m)^[ \t]*(#|//).*", "", plain(text) if "[" in text or "{" in text else "").strip()
    if not body.startswith(("[", "{")):
        return None
    for attempt in (text.lstrip("\ufeff"), body, "[" + re.sub(r"(?<=[]}])\s+(?=[{[])", ",", body) + "]"):
        with suppress(json.JSONDecodeError, RecursionError):
            # Numbers stay as they were written.
            return json.loads(attempt, object_pairs_hook=_object, parse_int=str, parse_float=str)
    if re.match(r'[\[\s]*\{\s*"[^"]{2,40}(?<![0-9])"\s*:', body):
        try:
            json.loads(body)
        except (ValueError, RecursionError) as error:
            raise InputError(f"the JSON is damaged: {str(error)[:100]}") from None
    return None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if twice := [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]:
        raise InputError(f"an object of the JSON has the key {quoted(twice[0])} twice")
    return dict(pairs)


def json_rows(data: Any, rules: Rules, depth: int = _DEEPEST) -> list[Row]:
    """A row for each object that is a shot. What stands beside a list of them is a column of each."""
    if not depth or not isinstance(data, list | dict):
        return []
    if isinstance(data, list):
        parts = [json_rows(item, rules, depth - 1) for item in data]
        odd = [quoted(_text(item)) for item, part in zip(data, parts, strict=True) if item and not part]
        if odd and any(parts):
            raise InputError(f'the JSON item {odd[0]} is not a shot: give it a "cell" and a "result"')
        rows = [row for part in parts for row in part]
        if all(len(part) < 2 for part in parts) or any(field.role == "turn" for field in rows[0]):
            return rows
        role = "turn" if rules.turns == "salvo" else "side"
        return [[*row, Field("list", role, str(n))] for n, part in enumerate(parts, 1) for row in part]
    leaves = dict(_leaves(data))
    if give_a_shot(roles := roles_of(tuple(leaves))):
        return [list(map(Field, leaves, roles, map(_text, leaves.values())))]
    found = {key: rows for key, value in leaves.items() if (rows := json_rows(value, rules, depth - 1))}
    if len(found) > 1:
        raise InputError(f"the JSON holds both {' and '.join(map(quoted, [*found][:2]))}: keep only one")
    beside = [_beside(key, value) for key, value in leaves.items() if found and key not in found][:100]
    return [[*row, *beside] for rows in found.values() for row in rows]


def _beside(key: str, value: Any) -> Field:
    """It is about all the shots, and so cannot be a part of one."""
    role = role_of(key)
    return Field(key, role if role in ("turn", "side", "note") else "unknown", _text(value))


def json_lines(
    data: Any, rules: Rules, legend: Legend, key: str = "", depth: int = _DEEPEST
) -> Iterator[str]:
    """A line for each row of a grid, and for each other value after its key."""
    # In a string of just the board's width, a space is a sign too.
    text = _text(list(data) if isinstance(data, str) and " " in data and len(data) in rules.size else data)
    rows = [line for line in drawn_lines([text], rules, legend) if line.is_row]
    items = data if isinstance(data, list) else []
    is_deep = any(isinstance(item, list | dict) for item in items)
    is_rows = len(items) in rules.size and [len(row.signs) for row in rows] != [len(items)]
    if role_of(key) == "sunk":
        # A bare number may be a count or a length, which the longer words get refused for.
        yield f"{'ships ' * (data == text)}sunk: {text or 'none'}"
    elif depth and (isinstance(data, dict) or is_deep or is_rows):
        for name, value in data.items() if isinstance(data, dict) else ((key, item) for item in items):
            yield from json_lines(value, rules, legend, name, depth - 1)
    elif role_of(key) != "note":
        yield text if rows else f"under {key}: {_text(data)}"


def _leaves(data: dict[str, Any], depth: int = 2) -> Iterator[tuple[str, Any]]:
    """`{"ship": {"sunk": true}}` as `ship sunk`."""
    for key, value in data.items():
        if isinstance(value, dict) and depth:
            yield from ((f"{key} {inner}", leaf) for inner, leaf in _leaves(value, depth - 1))
        else:
            yield key, value


def _text(value: Any, depth: int = 2) -> str:
    if isinstance(value, list | dict):
        parts = value.values() if isinstance(value, dict) else value
        return ",".join(_text(part, depth - 1) for part in parts) if depth else "[...]"
    return " ".join(plain(str({True: 1, False: 0, None: ""}.get(value, value))).split())
