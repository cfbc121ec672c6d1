"""Keeping score: what is sunk, what can be announced, and both as JSON, where a cell is its name."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from sunkcost.game import Fleet, Position, Shot
from sunkcost.inference.batch import Batch
from sunkcost.inference.cases import decided
from sunkcost.inference.possible import has_layout
from sunkcost.inference.sunk import wholly_hit
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.wrecks import settle

Json = dict[str, Any]
_DETAILED = {"name": ["sunk"], "reveal": ["sunk"], "name-hits": ["hit", "sunk"]}
"""By feedback rule, the results that are announced with a detail."""
_MOST_WORKED_OUT = 20
"""Each entry takes a search for each ship. One that is left bare gives the same odds."""


class Tally(NamedTuple):
    afloat: list[bool]
    """For each ship of the fleet, false if it is known to be sunk."""
    wrecks: list[int]
    """The cells known to belong to sunk ships."""


def tally(position: Position) -> Tally:
    struck = [shot.cell for shot in position.shots if shot.result != "miss"]
    if position.finished:
        return Tally([False] * len(position.rules.fleet), struck)
    batch = decided(Batch.of([position]))
    settled = settle(batch.geometry, batch.boards)
    if position.sunk:
        settled.afloat[0] &= (batch.boards.allowed[0] & ~wholly_hit(batch.tables, position.shots)).any(axis=1)
    return Tally(settled.afloat[0].tolist(), [cell for cell in struck if not settled.open_hits[0, cell]])


def announcements(position: Position, cell: int, result: str) -> list[Shot]:
    """The ways in which the rules could announce this result here, each with the detail that they give.

    A front end need ask for the detail only if there are several. If no detail is given or none is
    possible, the list holds the bare result.
    """
    rules, bare = position.rules, Shot(cell, result)
    position.after(bare)  # Refuses a repeated shot.
    if result not in _DETAILED.get(rules.feedback, []):
        return [bare]
    if rules.feedback == "reveal":
        struck = {cell, *(shot.cell for shot in position.shots if shot.result == "hit")}
        wrecks = (cells for cells in tables(rules).index if cell in cells and struck.issuperset(cells))
        detailed = [
            bare._replace(cells=cells) for cells in sorted(wrecks, key=lambda each: (len(each), each))
        ]
    else:
        detailed = [
            bare._replace(name=name, length=None if name else length)
            for name, length in dict.fromkeys((ship.name, ship.length) for ship in rules.fleet)
        ]
    return [shot for shot in detailed if has_layout(position.after(shot)) is not False] or [bare]


_remembered = lru_cache(maxsize=1024)(announcements)


def untold(position: Position) -> dict[int, list[Shot]]:
    """For the entries that lack a detail which the rules announce, the `announcements` that fit each."""
    told = _DETAILED.get(position.rules.feedback, [])
    ordered = list(enumerate(position.shots))[position.unordered :]
    bare = [(n, shot) for n, shot in ordered if shot.result in told and shot == Shot(shot.cell, shot.result)]
    return {n: _remembered(position.prefix(n), shot.cell, shot.result) for n, shot in bare[:_MOST_WORKED_OUT]}


def worked_out(position: Position) -> Position:
    """The position with each missing detail that the entries before it leave no doubt about.

    Store the position as it was told, and not this: a correction may change what follows from it.
    """
    certain = {n: shots[0] for n, shots in untold(position).items() if len(shots) == 1}
    return replace(position, shots=tuple(certain.get(n, shot) for n, shot in enumerate(position.shots)))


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
