"""The opponent's shots at a fleet that is known, so that their cells are all that need be told."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sunkcost.errors import InputError
from sunkcost.game.fleet import Fleet
from sunkcost.game.position import Position
from sunkcost.game.referee import Referee
from sunkcost.notation.typography import plain

_CELLS = re.compile(r"(?:[\s,;]*\b[^\W\d_][0-9]{1,9}\b)*+[\s,;]*")


def are_bare(text: str) -> bool:
    """Whether it is just cells."""
    return bool(_CELLS.fullmatch(text))


def fired_at(fleet: Fleet, shots: str | Sequence[str] | Position) -> Position:
    """What the shooter was told. `shots` are bare cells, or have results, which must be the true ones."""
    rules, referee = fleet.rules, Referee(fleet)
    if not isinstance(shots, Position):
        text = plain(shots if isinstance(shots, str) else " ".join(shots))
        if are_bare(text):
            for name in re.findall(r"\w+", text):
                _fire(referee, rules.parse_cell(name))
            return referee.position
        try:
            shots = Position.parse(text, rules)
        except InputError:
            for word in () if re.search("(?i)miss|hit|sunk", text) else re.findall(r"[^\s,;]+", text):
                rules.parse_cell(word)  # Of bare cells, the one with a slip is named.
            raise
    if shots.unordered:
        raise InputError("a grid does not show the order of their shots: list the cells, such as E5 F6 D4")
    check_agrees(fleet, shots)
    for shot in shots.shots:
        _fire(referee, shot.cell)
    return replace(referee.position, volleys=shots.volleys)


def check_agrees(fleet: Fleet, position: Position) -> None:
    """Refuse a hit, a miss or a sinking that this fleet would not have given."""
    rules, referee = fleet.rules, Referee(fleet)
    for n, said in enumerate(position.shots):
        true = referee.fire(said.cell)
        false_sinking = n >= position.unordered and said.result == "sunk" and true.result == "hit"
        if (said.result == "miss") != (true.result == "miss") or (
            false_sinking and rules.feedback != "silent"
        ):
            raise InputError(f"the shots say {said.text(rules)}, but by the fleet it is {true.text(rules)}")


def _fire(referee: Referee, cell: int) -> None:
    if not referee.afloat:
        raise InputError(
            f"their shot {referee.fleet.rules.cell_name(cell)} comes after your last ship has sunk"
        )
    referee.fire(cell)
