"""Rules as people write them, on the command line or in a TOML file, and the presets written that way."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.notation.cells import parse_labels
from sunkcost.notation.rules_fleet import parse_ships
from sunkcost.notation.typography import fold, plain
from sunkcost.support.files import read_text

if TYPE_CHECKING:
    from sunkcost.game.rules import Rules

_CLASSIC = {"size": 10, "fleet": "carrier 5, battleship 4, cruiser 3, submarine 3, destroyer 2"}
_HASBRO = "carrier 5, battleship 4, destroyer 3, submarine 3, patrol boat 2"
_RUSSIAN = {"size": 10, "fleet": "4,3,3,2,2,2,1,1,1,1", "touch": "none", "turns": "again"}
_GAMEPIGEON = {**_RUSSIAN, "feedback": "reveal"}
PRESET_SETTINGS = {
    "classic": _CLASSIC,
    "salvo": {**_CLASSIC, "turns": "salvo"},
    "hasbro": {**_CLASSIC, "fleet": _HASBRO, "feedback": "name-hits"},
    "milton-bradley": {**_CLASSIC, "feedback": "name-hits"},
    "russian": {**_RUSSIAN, "feedback": "sunk", "letters": "columns"},
    "german": {"size": 10, "fleet": "5,4,4,3,3,3,2,2,2,2", "touch": "none", "feedback": "sunk"},
    "gamepigeon-8": {**_GAMEPIGEON, "size": 8, "fleet": "4,3,3,3,2,2,2"},
    "gamepigeon-9": {**_GAMEPIGEON, "size": 9, "fleet": "4,4,4,3,3,3,3,3"},
    "gamepigeon-10": _GAMEPIGEON,
    "sploosh-kaboom": {"size": 8, "fleet": "4,3,2", "feedback": "sunk", "limit": 24},
}
"""A rule that is left out has its default in `Rules`."""
_BY_FOLD = {fold(name): settings for name, settings in PRESET_SETTINGS.items()}

_LONGEST_FILE = 10_000
"""In characters, without comments. Reading TOML can take time that grows with the square of the length."""
_RULES = "size fleet touch feedback turns letters flip blocked limit volley labels"
_SYNONYMS = {"board": "size", "grid": "size", "ships": "fleet", "base": "preset", "rules": "preset"}
_SYNONYMS |= {"touching": "touch", "turn": "turns", "islands": "blocked", "mirror": "flip"}
_IS_YES = {"true": True, "yes": True, "false": False, "no": False}
_NOTES = ("name", "title", "description")


def read(source: str | Path, make: "type[Rules]") -> "Rules":
    """The rules of a preset or of a TOML file."""
    if ".toml" not in str(source).lower():
        return from_settings({"preset": source}, make)
    text = read_text(source)
    try:
        return from_settings(_parse_toml(text), make)
    except InputError as error:
        raise error.about(str(source)) from None


def from_settings(settings: Mapping[str, Any], make: "type[Rules]", *, labelled: bool = True) -> "Rules":
    """A `preset` (by default classic) and changes to it, perhaps in a `[rules]` table."""
    changes: dict[str, Any] = {}
    for table, contents in settings.items():
        is_nested = table.lower() in ("rules", "game") and isinstance(contents, Mapping)
        for typed, value in contents.items() if is_nested else [(table, contents)]:
            key = _SYNONYMS.get(typed.lower(), typed.lower())
            if key in changes:
                raise InputError(f"the rule {quoted(key)} is given twice")
            if key not in _NOTES:
                changes[key] = value
    if str(changes.pop("version", 1)) not in ("1", "1.0"):
        raise InputError("this release reads rules of version 1 only")
    preset = str(changes.pop("preset", "classic"))
    if fold(preset) not in _BY_FOLD:
        raise unknown("preset", preset, PRESET_SETTINGS)
    return changed(make(**_parsed(_BY_FOLD[fold(preset)])), changes, labelled=labelled)


def changed(base: "Rules", written: Mapping[str, Any], *, labelled: bool = True) -> "Rules":
    """With written changes, whose islands are in the labels only if people wrote them."""
    if not written:
        return base
    changes = _parsed(written)
    if changes.get("volley") is not None:
        changes.setdefault("turns", "salvo")
    elif changes.get("turns", "salvo") != "salvo":
        changes["volley"] = None
    if "labels" in changes:
        changes["labels"] = parse_labels(changes["labels"], changes.get("size", base.size))
    # The islands that were there go by name, to keep their places on a board of another size.
    islands = changes.pop("blocked", [(name, name) for name in map(base.cell_name, base.blocked)])
    rules = replace(base, **changes, blocked=())
    cell = rules.parse_label if labelled and "blocked" in written else rules.parse_cell
    try:
        blocks = [rules.block(cell(one), cell(other or one)) for one, other in islands]
    except InputError as error:
        raise error.about("among the blocked cells") from None
    return replace(rules, blocked=sum(blocks, ())) if blocks else rules


def _parse_toml(text: str) -> dict[str, Any]:
    """TOML, or what would be TOML but for quotes around its values."""
    lines = ["" if line.lstrip().startswith("#") else line for line in plain(text).split("\n")]
    if sum(map(len, lines)) > _LONGEST_FILE:
        raise InputError(f"the rules are longer than the limit of {_LONGEST_FILE:,} characters")
    try:
        return tomllib.loads("\n".join(map(_with_quotes, lines)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(str(error)[-200:]) from None
    except (ValueError, RecursionError):
        raise InputError("a value is too long, or nested too deeply") from None


def _with_quotes(line: str) -> str:
    """`touch: none` as `touch = "none"`, and `patrol boat = 2` with its key in quotes."""
    match = re.fullmatch(r"(\w[\w -]{0,60})[=:](.*)", line.strip())
    if not match:
        return line
    key, value = json.dumps(match[1].strip(), ensure_ascii=False), match[2].strip()
    if bare := re.fullmatch(r"([\w.][^#\"'\[\]{}=]*)(#.*)?", value):
        value = json.dumps(bare[1].strip(), ensure_ascii=False)
    return f"{key} = {value}"


def _parsed(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Written values as the fields of `Rules`. Islands and labels wait for the size of the board."""
    return {rule: _value(rule, value) for rule, value in settings.items()}


def _value(rule: str, value: object) -> object:
    text = " ".join(
        plain(" ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)).split()
    )
    choice = re.sub("[ _]", "-", text.lower())
    match rule:
        case "fleet":
            return parse_ships(value)
        case "size":
            sides = re.fullmatch(r"([0-9]{1,9})(?:(?: ?(?:[x×х*,]|by) ?| )([0-9]{1,9}))?", text.lower())
            if not sides:
                raise InputError(f"{quoted(value)} is not a size: write letters by numbers, such as 10x10")
            return int(sides[1]), int(sides[2] or sides[1])
        case "touch" if choice in _IS_YES:
            return "any" if _IS_YES[choice] else "none"
        case "touch" | "feedback" | "turns" | "letters":
            return choice
        case "flip":
            if choice not in _IS_YES:
                raise InputError(f"flip is true or false, not {quoted(value)}")
            return _IS_YES[choice]
        case "limit" | "volley":
            if not re.fullmatch(r"[0-9]{1,9}|none|", choice):
                raise InputError(f"the {rule} is a whole number of shots, or none, not {quoted(value)}")
            return int(choice) if choice.isdigit() else None
        case "blocked":  # Each a cell, with the other corner if it is a block.
            blocks = re.findall(r"(\w[0-9]+(?=-\w[0-9])|[^ ,;+\[\]]+)(?:-([^ ,;+\[\]]+))?", text)
            return [] if choice == "none" else blocks
        case "labels":
            return text
    raise unknown("rule", rule, _RULES.split())
