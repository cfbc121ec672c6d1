"""The opponent's shots at a fleet that is known, so that their cells are all that need be told."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sunkcost.errors import InputError
from sunkcost.game import Fleet, Position, Referee
from sunkcost.notation.cells import with_labels_of
from sunkcost.notation.shots import parse_cells
from sunkcost.notation.typography import plain


def fired_at(fleet: Fleet, shots: str | Sequence[str] | Position, before: Position | None = None) -> Position:
    """What the shooter was told. `shots` are bare cells, or have results, which must be the true ones."""
    if not isinstance(shots, Position):
        text = plain(shots if isinstance(shots, str) else " ".join(shots))
        rules = with_labels_of(text, fleet.rules)
        try:
            shots = Position.parse(text, rules)
        except InputError:
            if re.search("(?i)miss|hit|sunk", text):
                raise
            return answered(fleet, before or Position(rules), parse_cells(text, rules))
    if shots.unordered:
        raise InputError("a grid does not show the order of their shots: list the cells, such as E5 F6 D4")
    shots = replace(before, shots=before.shots + shots.shots) if before else shots
    check_agrees(fleet, shots)
    return answered(fleet, shots)


def answered(fleet: Fleet, shots: Position, more: Sequence[int] = ()) -> Position:
    """The cells of these shots and any `more`, with the results that this fleet gives."""
    referee = Referee(replace(fleet, rules=replace(fleet.rules, labels=shots.rules.labels)))
    for cell in [*(shot.cell for shot in shots.shots), *more]:
        if not referee.afloat:
            raise InputError(f"their shot {shots.rules.label(cell)} comes after your last ship has sunk")
        referee.fire(cell)
    return replace(referee.position, volleys=shots.volleys)


def check_agrees(fleet: Fleet, position: Position) -> None:
    """Refuse a hit, a miss or a sinking that this fleet would not have given."""
    rules, referee = position.rules, Referee(fleet)
    for n, said in enumerate(position.shots):
        true = referee.fire(said.cell)
        false_sinking = n >= position.unordered and said.result == "sunk" and true.result == "hit"
        if (said.result == "miss") != (true.result == "miss") or (
            false_sinking and rules.feedback != "silent"
        ):
            told, due = (shot.text(rules, labelled=True) for shot in (said, true))
            raise InputError(f"the shots say {told}, but by the fleet it is {due}")
