"""Shots and boards kept as JSON, as the rows of a table or the lines of a grid."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sunkcost.errors import InputError, quoted
from sunkcost.game.rules import Rules
from sunkcost.notation.lines import drawn_lines
from sunkcost.notation.signs import Legend
from sunkcost.notation.table import Field, Row, give_a_shot, role_of, roles_of
from sunkcost.notation.typography import plain

_DEEPEST = 12


def load_json(text: str) -> Any:
    """Lists and objects of plain texts. Values that stand one a line make a list. None if it is not JSON."""
    body = re.sub(r"(?m)^[ \t]*(#|//).*", "", plain(text) if "[" in text or "{" in text else "").strip()
    if not body.startswith(("[", "{")):
        return None
    faults = []
    for attempt in (text.lstrip("\ufeff"), body, "[" + re.sub(r"(?<=[]}])\s+(?=[{[])", ",", body) + "]"):
        try:
            return _tidy(json.loads(attempt, object_pairs_hook=tuple, parse_int=str, parse_float=str))
        except (json.JSONDecodeError, RecursionError) as error:
            faults.append(str(error)[:100])
    if re.match(r'[\[\s]*\{\s*"[^"]{2,40}(?<![0-9])"\s*:', body):
        raise InputError(f"the JSON is damaged: {faults[1]}")
    return None


def _tidy(value: Any, depth: int = 0) -> Any:
    """An object comes as a tuple of its pairs."""
    if depth > _DEEPEST:
        raise InputError("the JSON is nested too deeply")
    if isinstance(value, list):
        return [_tidy(item, depth + 1) for item in value]
    if not isinstance(value, tuple):
        return plain(str({True: 1, False: 0, None: ""}.get(value, value))).replace("\n", " ")
    if twice := [key for key, times in Counter(key for key, _ in value).items() if times > 1]:
        raise InputError(f"an object of the JSON has the key {quoted(twice[0])} twice")
    return {key: _tidy(item, depth + 1) for key, item in value}


def json_rows(data: Any, rules: Rules) -> list[Row]:
    """A row for each object that is a shot. What stands beside a list of them is a column of each."""
    if not isinstance(data, list | dict):
        return []
    if isinstance(data, list):
        parts = [json_rows(item, rules) for item in data]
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
    found = {key: rows for key, value in leaves.items() if (rows := json_rows(value, rules))}
    if len(found) > 1:
        raise InputError(f"the JSON holds both {' and '.join(map(quoted, [*found][:2]))}: keep only one")
    beside = [_beside(key, value) for key, value in leaves.items() if found and key not in found][:100]
    return [[*row, *beside] for rows in found.values() for row in rows]


def _beside(key: str, value: Any) -> Field:
    """It is about all the shots, and so cannot be a part of one."""
    role = role_of(key)
    return Field(key, role if role in ("turn", "side", "note") else "unknown", _text(value))


def json_lines(data: Any, rules: Rules, legend: Legend, key: str = "") -> Iterator[str]:
    """A line for each row of a grid, and for each other value after its key."""
    # In a string of just the board's width, a space is a sign too.
    text = _text(list(data) if isinstance(data, str) and " " in data and len(data) in rules.size else data)
    rows = [len(line.signs) for line in drawn_lines([text], rules, legend) if line.is_row]
    is_nested = not all(isinstance(item, str) for item in data)
    if role_of(key) == "sunk":
        # A bare number may be a count or a length, which the longer words get refused for.
        yield f"{'ships ' * (data == text)}sunk: {text or 'none'}"
    elif isinstance(data, dict):
        yield from (line for name, value in data.items() for line in json_lines(value, rules, legend, name))
    elif is_nested or (isinstance(data, list) and len(data) in rules.size and rows != [len(data)]):
        yield from (line for item in data for line in json_lines(item, rules, legend, key))
    elif role_of(key) != "note":
        yield text if rows else f"under {key}: {text}"


def _leaves(data: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """`{"ship": {"sunk": true}}` as `ship sunk`."""
    for key, value in data.items():
        if isinstance(value, dict):
            yield from ((f"{key} {inner}", leaf) for inner, leaf in _leaves(value))
        else:
            yield key, value


def _text(value: Any) -> str:
    parts = value.values() if isinstance(value, dict) else value
    return value.strip() if isinstance(value, str) else ",".join(map(_text, parts))
