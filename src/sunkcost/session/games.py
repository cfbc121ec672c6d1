"""Any game in a file: one that was played here, one advised on one board or two, or a list of shots.

The engine is slow to import, so a plain position is read, or refused, without it.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sunkcost.errors import InputError
from sunkcost.game import Position, Rules
from sunkcost.session.one_board import OneBoard

if TYPE_CHECKING:
    from sunkcost.session.play import Session


def read_game(
    text: str, source: str, given: Mapping[str, Any], signs: str | None = None
) -> "Session | OneBoard":
    """`given` are arguments of `Rules.load`. A saved game has its own rules, which they must not change."""
    game = _saved(text, source) if text.lstrip().startswith("{") else None
    if game is None:
        return OneBoard(Position.parse(text, Rules.load(**given), signs=signs))
    check_same_rules(game.rules, given, source)
    return game


def _saved(text: str, source: str) -> "Session | OneBoard | None":
    """Other tools' lists of moves are JSON too. A damaged save is still told by its keys."""
    from sunkcost.agents.registry import runs_outside_code
    from sunkcost.session.play import Session
    from sunkcost.session.race import Race
    from sunkcost.session.saved import SavedBoard, SavedPlay
    from sunkcost.support.formats import opening

    if '"sunkcost one board"' in text:
        saved = SavedBoard.parse(text, source)
        with opening(source, saved.KIND):
            position = Position.parse(saved.position, Rules.from_json(saved.rules), labelled=False)
        return OneBoard(position, seed=saved.seed, id=saved.id)
    if '"sunkcost two boards"' in text or ('"incoming"' in text and '"fleet"' in text):
        return Race.parse(text, source)
    if '"sunkcost game"' in text or '"fleets"' in text:
        level = SavedPlay.parse(text, source).level  # A bot is only named here, and never started.
        return Session.parse(text, source, level="bot" if runs_outside_code(level) else level)
    if '"sides"' in text and '"turns"' in text:
        with opening(source, "a replay"):
            return _replayed(text)
    return None


def _replayed(text: str) -> OneBoard:
    """What `replay --json` printed. A duel is seen from its first agent's side."""
    from sunkcost.session.race import Race
    from sunkcost.session.saved import SavedReplay

    saved = SavedReplay.model_validate_json(text)
    rules, boards = Rules.from_json(saved.rules), []
    for n, side in enumerate(saved.sides):
        position = Position.parse(side.position, rules, labelled=False)
        volleys = [len(turn.shots) for turn in saved.turns if turn.side == n and rules.turns == "salvo"]
        boards.append(position if position.unordered else replace(position, volleys=tuple(volleys)))
    if len(boards) == 1 or not saved.turns or saved.faults:
        return OneBoard(boards[0])
    first = "them" if saved.turns[0].side else "you"
    return Race.of(boards[0], saved.sides[1].target or "", boards[1], first=first)


def check_same_rules(own: Rules, given: Mapping[str, Any], source: str) -> None:
    wanted = Rules.load(**{"source": own, **given})
    has_labels = "labels" in given or wanted.unlabelled is not wanted
    if wanted != own or (has_labels and wanted.labels != own.labels):
        raise InputError(
            f"{source} has its own rules ({own}, labels {own.labels.text(own.size)}), and those given differ",
            "other-rules",
            tip=": leave out the rule options",
        )
