"""Reading a list of shots."""

import re

from sunkcost.errors import InputError, quoted, unknown
from sunkcost.files import MEGABYTE
from sunkcost.game.placement import parse_placement
from sunkcost.game.rules import Rules
from sunkcost.game.shot import Shot


def parse_shots(text: str, rules: Rules) -> tuple[Shot, ...]:
    if len(text) > MEGABYTE:
        raise InputError("the position is larger than the limit of 1 MB")
    return tuple(parse_shot(entry, rules) for entry in re.split(r"[,\n]", text) if entry.strip())


def parse_shot(entry: str, rules: Rules) -> Shot:
    where, *words = entry.split()
    cell = rules.parse_cell(where)
    if not words:
        raise InputError(f"{where} has no result: add miss, hit or sunk")
    result, detail = words[0].lower(), " ".join(words[1:]).lower()
    if result not in ("miss", "hit", "sunk"):
        raise unknown("result", words[0], ("miss", "hit", "sunk"))
    if not detail:
        return Shot(cell, result)
    if result == "miss":
        raise InputError(f"{where} is a miss, which takes no detail such as {quoted(detail)}")
    if re.fullmatch(r"[0-9]{1,9}", detail):
        return Shot(cell, result, length=int(detail))
    if result == "sunk" and re.fullmatch(r"[a-z][0-9]+(-[a-z][0-9]+)?", detail):
        return Shot(cell, result, cells=parse_placement(detail, rules))
    names = [ship.name for ship in rules.fleet if ship.name]
    if detail not in names:
        raise unknown("ship", detail, names or sorted({str(ship.length) for ship in rules.fleet}))
    return Shot(cell, result, name=detail)
