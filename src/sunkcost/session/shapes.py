"""The library's values as JSON, for `Session.view` and the web. A cell is always its name."""

from typing import Any

from sunkcost.game import Fleet, Position
from sunkcost.session.tally import tally

Json = dict[str, Any]
DRAW = "draw"
"""The `winner` of a game in which both sides reached the limit."""


def fleet_json(fleet: Fleet) -> list[list[str]]:
    return [[fleet.rules.cell_name(cell) for cell in ship] for ship in fleet.ships]


def position_json(position: Position) -> Json:
    rules, (afloat, wrecks) = position.rules, tally(position)
    shots = [
        {"cell": rules.cell_name(shot.cell), "result": shot.result, "text": shot.text(rules)}
        for shot in position.shots
    ]
    return {
        "text": str(position),
        "shots": shots,
        "unordered": position.unordered,
        "volleys": list(position.volleys),
        "grid": str(position.prefix(position.unordered)),
        "afloat": afloat,
        "wrecks": [rules.cell_name(cell) for cell in wrecks],
        "finished": position.finished,
    }
