"""The adapter that lets a user's one-move-at-a-time class play in a batch."""

import random
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from sunkcost.bots import deadline
from sunkcost.bots.bot import Bot, BotPlacer, Fault, legal_shot
from sunkcost.errors import InputError, quoted
from sunkcost.game import Position, Rules
from sunkcost.game.shot import name_of_cell
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array
from sunkcost.support.classes import summary

_OURS = (__file__, deadline.__file__)


class UserAgent(Bot):
    """Wraps a class with `shoot(position, rng)`. Each match gets a new instance.

    The class may also have `place(rules, rng)`, `incoming(cell)` and `gameover(won, fleet)`.
    """

    lanes = 50

    def __init__(self, rules: Rules, cls: type, move_time: float | None = None) -> None:
        super().__init__(rules, cls.__name__)
        if not callable(getattr(cls, "shoot", None)):
            raise InputError(f"{cls.__name__} has no method shoot(self, position, rng)")
        self.cls, self.move_time, self.traceback = cls, move_time, ""
        self._caller = deadline.Caller()
        self.placer = BotPlacer(self) if hasattr(cls, "place") else None
        # A class that cannot even be made is refused, rather than left to forfeit every game.
        self.begin_match(1)
        self.begin_game(np.zeros(1, np.int64))

    def begin_match(self, lanes: int) -> None:
        self.bots: dict[int, Any] = {}

    def begin_game(self, seeds: Array) -> None:
        self.rngs = [random.Random(seed) for seed in seeds.tolist()]
        self.positions = [Position(self.rules)] * len(seeds)
        for lane in range(len(seeds)):
            if lane not in self.bots:
                with self.guarded(lane):
                    self.bots[lane] = self._call(self.cls, limit=None)

    def place(self, lane: int, seed: int) -> str:
        return str(self._ask(lane, "place", self.rules, random.Random(seed)))

    def shoot(self, batch: Batch, counts: Array) -> Array:
        volleys = np.full((len(batch), counts.max()), -1)
        for game, lane in enumerate(batch.lanes.tolist()):
            if self.playing(lane):
                known = self.positions[lane].shots
                news = (batch.shot(game, n) for n in range(len(known), batch.boards.shots[game]))
                self.positions[lane] = (
                    batch.position(game) if batch.given else Position(self.rules, (*known, *news))
                )
                with self.guarded(lane):
                    volleys[game, : counts[game]] = self._volley(lane, counts[game])
        return volleys

    def incoming(self, lanes: Array, volleys: Array) -> None:
        if hasattr(self.cls, "incoming"):
            for row, column in np.argwhere(volleys >= 0):
                self._tell(int(lanes[row]), "incoming", int(volleys[row, column]))

    def end_game(self, won: Array, revealed: Array) -> None:
        if hasattr(self.cls, "gameover"):
            for lane, fleet in enumerate(revealed):
                self._tell(lane, "gameover", bool(won[lane]), self.shown(fleet))

    def drop(self, lane: int) -> str:
        self.bots.pop(lane, None)
        trace, self.traceback = self.traceback, ""
        return f"Position: {self.positions[lane]}\n{trace}".rstrip()

    def _volley(self, lane: int, count: int) -> list[int]:
        position, cells = self.positions[lane], list[int]()
        for _ in range(count):
            if cells:
                position = replace(position, pending=tuple(cells))
            choice = self._ask(lane, "shoot", position, self.rngs[lane])
            if (name := name_of_cell(choice, self.rules)) is None:
                raise Fault(f"chose {quoted(choice)}, which is not a cell of the board")
            cells.append(legal_shot(name, position))
        return cells

    def _tell(self, lane: int, method: str, *arguments: object) -> None:
        if self.playing(lane):
            with self.guarded(lane):
                self._ask(lane, method, *arguments)

    def _ask(self, lane: int, method: str, *arguments: object) -> Any:
        if lane not in self.bots:
            raise Fault("failed earlier in this game")
        return self._call(getattr(self.bots[lane], method), *arguments, limit=self.move_time)

    def _call(self, function: Callable[..., Any], *arguments: object, limit: float | None) -> Any:
        """Run the user's code. What it prints goes to stderr, since stdout is for results."""
        try:
            with redirect_stdout(sys.stderr):
                call = partial(function, *arguments)
                return self._caller.call(call, limit) if self.move_time else call()
        except (Exception, SystemExit, deadline.TimeUp) as error:
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename not in _OURS]
            self.traceback = "".join(
                [*traceback.format_list(frames), *traceback.format_exception_only(error)]
            )
            if isinstance(error, deadline.TimeUp):
                raise Fault(f"gave no answer within {limit:g} s") from None
            raise Fault(f"raised {summary(error, frames[0].filename if frames else '')}") from error
