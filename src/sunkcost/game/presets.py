"""Where rules come from: presets, TOML files and overrides."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.files import read_text
from sunkcost.game.rules import Rules, Ship


def parse_size(value: object) -> tuple[int, int]:
    """`10x10`, or the pair of numbers."""
    text = "x".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", text)
    if not match:
        raise InputError(f"{quoted(value)} is not a size: write letters by numbers, such as 10x10")
    return int(match[1]), int(match[2])


def parse_ships(value: object) -> tuple[Ship, ...]:
    """`5,4,3` or `carrier 5, tug 2`, or a list of lengths, such words, or [name, length] pairs."""
    items = value if isinstance(value, list | tuple) else str(value).split(",")
    return tuple(_parse_ship(item) for item in items)


def _parse_ship(item: object) -> Ship:
    parts = item if isinstance(item, list | tuple) else [item]
    *words, length = " ".join(str(part) for part in parts if part is not None).lower().split() or [""]
    name = " ".join(words)
    if not re.fullmatch(r"[0-9]{1,9}", length) or len(name) > 40 or not all(map(str.isalpha, words)):
        raise InputError(f"{quoted(item)} is not a ship: write a length, or a name in letters and a length")
    return Ship(name or None, int(length))


_CLASSIC = Rules((10, 10), parse_ships("carrier 5, battleship 4, cruiser 3, submarine 3, destroyer 2"))
_HASBRO = parse_ships("carrier 5, battleship 4, destroyer 3, submarine 3, patrol boat 2")
_RUSSIAN = parse_ships("4,3,3,2,2,2,1,1,1,1")

PRESETS = {
    "classic": _CLASSIC,
    "salvo": replace(_CLASSIC, turns="salvo"),
    "hasbro": replace(_CLASSIC, fleet=_HASBRO, feedback="name-hits"),
    "russian": Rules((10, 10), _RUSSIAN, "none", "sunk", "again", letters="columns"),
    "german": Rules((10, 10), parse_ships("5,4,4,3,3,3,2,2,2,2"), "none", "sunk", "single"),
    "gamepigeon-8": Rules((8, 8), parse_ships("4,3,3,3,2,2,2"), "none", "reveal", "again"),
    "gamepigeon-9": Rules((9, 9), parse_ships("4,4,4,3,3,3,3,3"), "none", "reveal", "again"),
    "gamepigeon-10": Rules((10, 10), _RUSSIAN, "none", "reveal", "again"),
}


def find(source: str | Path | Rules) -> Rules:
    """The rules of a preset or of a TOML file."""
    if isinstance(source, Rules):
        return source
    if str(source).lower() in PRESETS:
        return PRESETS[str(source).lower()]
    if not str(source).lower().endswith(".toml"):
        raise InputError(f"{unknown('rules', source, PRESETS)}, or name a .toml file")
    text = read_text(source)
    try:
        return from_mapping(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{source}: {error}") from None


def from_mapping(settings: Mapping[str, Any]) -> Rules:
    """Rules from a TOML table or a JSON object: a `preset` (by default classic) and changes to it."""
    changes = dict(settings)
    if changes.pop("version", 1) != 1:
        raise InputError("this release reads rules of version 1 only")
    preset = str(changes.pop("preset", "classic")).lower()
    if preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    return amend(PRESETS[preset], changes)


def amend(rules: Rules, changes: Mapping[str, Any]) -> Rules:
    keys = [field.name for field in fields(Rules)]
    parsers = {"size": parse_size, "fleet": parse_ships}
    parsed: dict[str, Any] = {}
    for key, value in changes.items():
        if key not in keys:
            raise unknown("rule", key, keys)
        parsed[key] = parsers[key](value) if key in parsers else str(value).strip().lower()
    return replace(rules, **parsed)


def describe(rules: Rules) -> str:
    """A preset's name, or else the rules in full."""
    return next((name for name, preset in PRESETS.items() if preset == rules), str(rules))
