"""A bot at one board. This file does not import the engine, so a submission's process starts quickly."""

import random
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any, Protocol

from sunkcost.bots import deadline
from sunkcost.errors import InputError, quoted
from sunkcost.game import Fleet, Position, Rules
from sunkcost.game.shot import name_of_cell
from sunkcost.support.classes import summary

_OURS = (__file__, deadline.__file__)


class Fault(Exception):
    """What a bot did wrong, worded to follow its name: `shot A1 twice`."""


class Player(Protocol):
    """The calls of one match, as a `Seat` takes them."""

    def begin_game(self, seed: int) -> None: ...
    def hide(self, seed: int) -> Fleet | None: ...
    def shoot(self, position: Position, count: int) -> list[int]: ...
    def answered(self, position: Position) -> None: ...
    def incoming(self, volley: Sequence[int]) -> None: ...
    def end_game(self, won: bool, revealed: Fleet | None, incoming: Position | None) -> None: ...


class ClassPlayer:
    """An instance of a class with `shoot(position, rng)`, and perhaps `place`, `incoming` and `gameover`."""

    def __init__(self, rules: Rules, cls: type, caller: deadline.Caller | None = None) -> None:
        self.rules, self.cls, self._caller = rules, cls, caller or deadline.Caller(None)
        self._bot: Any = None

    def begin_game(self, seed: int) -> None:
        self._rng, self._position = random.Random(seed), Position(self.rules)
        if self._bot is None:
            self._bot = self._call(self.cls, timed=False)

    def hide(self, seed: int) -> Fleet | None:
        if not hasattr(self.cls, "place"):
            return None
        return legal_fleet(str(self._ask("place", self.rules, random.Random(seed))), self.rules)

    def shoot(self, position: Position, count: int) -> list[int]:
        self._position, cells = position, list[int]()
        for _ in range(count):
            if cells:
                position = replace(position, pending=tuple(cells))
            choice = self._ask("shoot", position, self._rng)
            if (name := name_of_cell(choice, self.rules)) is None:
                raise Fault(f"chose {quoted(choice)}, which is not a cell of the board")
            cells.append(legal_shot(name, position))
        return cells

    def answered(self, position: Position) -> None:
        """The class learns the answers when it next shoots."""

    def incoming(self, volley: Sequence[int]) -> None:
        if hasattr(self.cls, "incoming"):
            for cell in volley:
                self._ask("incoming", cell)

    def end_game(self, won: bool, revealed: Fleet | None, incoming: Position | None) -> None:
        if hasattr(self.cls, "gameover"):
            self._ask("gameover", won, revealed)

    def give_up(self, fault: Fault) -> tuple[str, str]:
        """The reason and the transcript. The next game gets a new instance."""
        self._bot, error, trace = None, fault.__cause__, list[str]()
        if error:
            trace = [*traceback.format_list(_frames(error)), *traceback.format_exception_only(error)]
        return str(fault), f"Position: {self._position}\n{''.join(trace)}".rstrip()

    def _ask(self, method: str, *arguments: object) -> Any:
        if self._bot is None:
            raise Fault("failed earlier in this game")
        return self._call(lambda: getattr(self._bot, method)(*arguments))

    def _call(self, function: Callable[[], Any], timed: bool = True) -> Any:
        """Run the user's code. What it prints goes to stderr, since stdout is for results."""
        try:
            with redirect_stdout(sys.stderr):
                return self._caller.call(function, timed)
        except deadline.TimeUp as error:
            raise Fault(f"gave no answer within {self._caller.seconds:g} s") from error
        except (Exception, SystemExit) as error:
            file = next((frame.filename for frame in _frames(error)), "")
            raise Fault(f"raised {summary(error, file)}") from error


def _frames(error: BaseException) -> list[traceback.FrameSummary]:
    return [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename not in _OURS]


def legal_fleet(text: str, rules: Rules) -> Fleet:
    try:
        return Fleet.parse(text, rules)
    except InputError as error:
        raise Fault(f"placed an illegal fleet: {error}") from None


def legal_shot(name: str, position: Position) -> int:
    """The cell that a bot named, if it may be shot."""
    try:
        cell = position.rules.parse_cell(name)
    except InputError as error:
        raise Fault(f"fired an illegal shot: {error}") from None
    if cell in position.rules.blocked:
        raise Fault(f"shot the island {position.rules.cell_name(cell)}")
    if cell in position.pending or any(shot.cell == cell for shot in position.shots):
        raise Fault(f"shot {position.rules.cell_name(cell)} twice")
    return cell
