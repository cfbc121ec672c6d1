"""Shots and boards kept as JSON or Markdown, turned into the lines that a person would type."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sunkcost.errors import InputError, quoted
from sunkcost.game.rules import Rules
from sunkcost.notation.table import MOST_LINES, TURN, as_entries, roles_of
from sunkcost.notation.typography import fold, plain

_TASK = re.compile(r"^\s*(?:[-*+]|[0-9]+\.) \[[ xX]\] (?!\[)")
_DEEPEST = 6


def typed_lines(text: str, rules: Rules) -> list[str]:
    text, data = plain(text), _load(text)
    if data is not None and (lines := list(_json_lines(data, rules, 0))):
        return "\n".join(lines).split("\n")
    lines = text.split("\n")
    if rules.turns == "salvo":
        lines = [line.replace("#", "") if TURN.fullmatch(line[:100]) else line for line in lines]
    return [_TASK.sub("", line) for line in lines]


def json_grids(text: str, rules: Rules) -> list[str]:
    """The rows of all the grids in a text, if it is JSON."""

    def within(data: Any, depth: int) -> list[str]:
        parts = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
        return _rows(data, rules) or [row for part in parts if depth for row in within(part, depth - 1)]

    return within(_load(text), _DEEPEST)


def _load(text: str) -> Any:
    """A JSON value, or a list of those that stand one a line. None if the text is not JSON."""
    body = re.sub(r"(?m)^[ \t]*(#|//).*", "", plain(text)).strip()
    if not body.startswith(("[", "{")):
        return None
    for attempt in (text.lstrip("\ufeff"), body, "[" + re.sub(r"(?<=[]}])\s+(?=[{[])", ",", body) + "]"):
        with suppress(ValueError, RecursionError):
            return json.loads(attempt)
    if re.match(r'[\[\s]*\{\s*"[^"]{2,40}(?<![0-9])"\s*:', body):
        try:
            json.loads(body)
        except (ValueError, RecursionError) as error:
            raise InputError(f"the JSON is damaged: {str(error)[:100]}") from None
    return None


def _json_lines(data: Any, rules: Rules, depth: int) -> Iterator[str]:
    """Nothing, if the data holds no list of objects or of rows: the plain readers pass over its brackets."""
    if depth > _DEEPEST or not isinstance(data, list | dict):
        return
    if len(data) > MOST_LINES:
        raise InputError(f"the JSON has a list longer than the limit of {MOST_LINES:,} items")
    if isinstance(data, dict) and _is_move(data):
        yield from _moves([data], rules)
    elif isinstance(data, dict):
        found = {
            key: lines for key, value in data.items() if (lines := [*_json_lines(value, rules, depth + 1)])
        }
        if len(found) > 1:
            raise InputError(f"the JSON holds both {' and '.join(map(quoted, [*found][:2]))}: keep only one")
        yield from next(iter(found.values()), ())
        if "sunk" in data and any(_rows(data[key], rules) for key in found):
            # A bare number may be a count or a length, which the longer words get refused for.
            yield f"{'ships ' * isinstance(data['sunk'], int)}sunk: {_text(data['sunk']) or 'none'}"
    elif data and all(map(_is_move, data)):
        yield from _moves(data, rules)
    elif rows := _rows(data, rules):
        yield from rows
    else:
        parts = [lines for item in data if (lines := [*_json_lines(item, rules, depth + 1)])]
        if len(parts) < len(data) and any(isinstance(item, dict) for item in data):
            _refuse(next(item for item in data if not [*_json_lines(item, rules, depth + 1)]))
        for turn, lines in enumerate(parts, 1):
            is_volley = rules.turns == "salvo" and len(parts) > 1
            yield from (
                [f"Turn {turn}:", *(re.sub(r"^\W*\d+\.", "", line) for line in lines)] if is_volley else lines
            )


def _rows(data: Any, rules: Rules) -> list[str]:
    """The lines of a grid, if the data is one."""
    if not (isinstance(data, list) and len(data) in rules.size and all(_is_row(row, rules) for row in data)):
        return []
    return [plain(row) if isinstance(row, str) else ",".join(map(_text, row)) for row in data]


def _is_row(row: Any, rules: Rules) -> bool:
    if isinstance(row, str):
        return len(row.replace(" ", "")) in rules.size and not re.search(r"[^\W\d][0-9]", row)
    return (
        isinstance(row, list)
        and len(row) in rules.size
        and not any(isinstance(s, list | dict) or re.match(r"[^\W\d][-\d]", _text(s)) for s in row)
    )


def _is_move(item: Any) -> bool:
    return isinstance(item, dict) and roles_of([*_with_result(item)]) is not None


def _with_result(move: dict[str, Any]) -> dict[str, Any]:
    """`"hit": true` and `"sunk": true` as a result, and `"sunk": "cruiser"` as one with its ship."""
    move = {fold(key): value for key, value in move.items()}
    hit, sunk = (move.get(key, move.get(f"is{key}")) for key in ("hit", "sunk"))
    if hit in (True, False):
        move.setdefault("result", "hit" if hit else "miss")
    if sunk and not isinstance(sunk, list) and "result" in move:
        move["result"] = f"{_text(move['result'])} sunk {sunk if isinstance(sunk, str) else ''}"
        move["result"] = re.sub(r"(?i)^sunk (?=sunk)", "", move["result"])
    return move


def _moves(moves: list[dict[str, Any]], rules: Rules) -> list[str]:
    rows = list(map(_with_result, moves))
    return as_entries(
        ([*zip(roles_of([*row]) or (), map(_text, row.values()), strict=True)] for row in rows), rules
    )


def _text(value: Any, depth: int = 2) -> str:
    if isinstance(value, dict):
        value = [value["name"]] if "name" in value else [*value.values()]
    if isinstance(value, list):
        return ",".join(_text(part, depth - 1) for part in value) if depth else "[...]"
    return " ".join(
        plain(str(int(value) if isinstance(value, bool) else "" if value is None else value)).split()
    )


def _refuse(item: Any) -> None:
    raise InputError(f'the JSON item {quoted(_text(item))} is not a shot: give each a "cell" and a "result"')
