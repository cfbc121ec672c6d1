"""Other people's bots as agents, with a player in each lane. A faulty one forfeits the game."""

import time
from collections.abc import Sequence
from typing import Any
from weakref import proxy

import numpy as np

from sunkcost.agents.base import Agent, Forfeit
from sunkcost.bots.deadline import Caller
from sunkcost.bots.player import ClassPlayer, Fault
from sunkcost.bots.program import Program, Submission
from sunkcost.errors import InputError
from sunkcost.game import Position, Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.base import Placer
from sunkcost.opponents.placers.uniform import Uniform
from sunkcost.support.submissions import submitted_at


class Bot(Agent):
    """Once it has forfeited a lane's game it passes: its volleys there are all -1."""

    is_bot = True
    _forfeits: dict[int, Forfeit] | None = None
    """Until forfeits are allowed, a fault is an InputError."""

    def __init__(self, rules: Rules, name: str, hides: bool) -> None:
        super().__init__(rules.unlabelled)  # Programs always say A1.
        self.name, self.placer = name, BotPlacer(self) if hides else None
        self.players: Sequence[ClassPlayer | Program] = []

    def allow_forfeits(self) -> dict[int, Forfeit]:
        self._forfeits = {}
        return self._forfeits

    def begin_game(self, seeds: Array) -> None:
        self._positions = [Position(self.rules)] * len(seeds)
        for lane, seed in enumerate(seeds.tolist()):
            self.ask(lane, "begin_game", seed)

    def shoot(self, batch: Batch, counts: Array) -> Array:
        volleys = np.full((len(batch), counts.max()), -1)
        for game, lane in enumerate(batch.lanes.tolist()):
            if cells := self.ask(lane, "shoot", self._position(lane, batch, game), int(counts[game])):
                volleys[game, : len(cells)] = cells
        return volleys

    def answered(self, own: Batch, lanes: Array) -> None:
        for lane in lanes.tolist():
            self.ask(lane, "answered", self._position(lane, own, lane))

    def incoming(self, lanes: Array, volleys: Array) -> None:
        for lane, volley in zip(lanes.tolist(), volleys.tolist(), strict=True):
            self.ask(lane, "incoming", [cell for cell in volley if cell >= 0])

    def end_game(self, won: Array, revealed: Array) -> None:
        for lane, fleet in enumerate(revealed):
            shown = tables(self.rules).decode(fleet) if fleet[0] >= 0 else None
            self.ask(lane, "end_game", bool(won[lane]), shown, None)

    def ask(self, lane: int, method: str, *arguments: object) -> Any:
        """What a lane's player answers, or None if it has forfeited this game."""
        if lane in (self._forfeits or ()):
            return None
        try:
            return getattr(self.players[lane], method)(*arguments)
        except Fault as fault:
            forfeit = Forfeit(*self.players[lane].give_up(fault))
            if self._forfeits is None:
                raise InputError(f"{self.name} {forfeit.reason}") from fault.__cause__
            self._forfeits[lane] = forfeit
            return None

    def _position(self, lane: int, batch: Batch, game: int) -> Position:
        known = self._positions[lane].shots
        if batch.given:
            return batch.position(game)
        if news := [batch.shot(game, n) for n in range(len(known), batch.boards.shots[game])]:
            self._positions[lane] = Position(self.rules, (*known, *news))
        return self._positions[lane]


class ClassBot(Bot):
    """A user's class, played in this process. Each match gets a new instance."""

    lanes = 50

    def __init__(self, rules: Rules, cls: type, move_time: float | None) -> None:
        super().__init__(rules, cls.__name__, hasattr(cls, "place"))
        if not callable(getattr(cls, "shoot", None)):
            raise InputError(f"{cls.__name__} has no method shoot(self, position, rng)")
        self._cls, self._caller = cls, Caller(move_time)
        # A class that cannot even be made is refused, rather than left to forfeit every game.
        self.begin_match(1)
        self.begin_game(np.zeros(1, np.int64))

    def begin_match(self, lanes: int) -> None:
        self.players = [ClassPlayer(self.rules, self._cls, self._caller) for _ in range(lanes)]


class ProgramBot(Bot):
    """A program or a submission, in a process of its own."""

    lanes = 1

    def __init__(self, rules: Rules, spec: str, move_time: float | None) -> None:
        super().__init__(rules, spec, hides=True)
        kind = Submission if submitted_at(spec) else Program
        self.program = kind(self.rules, spec.partition(":")[2], move_time)
        self.players, self.files = [self.program], self.program.files

    def clock(self) -> float:
        """Another program's work does not show in this process's time."""
        return time.perf_counter()

    def begin_match(self, lanes: int) -> None:
        if lanes > 1:
            raise InputError(f"{self.name} plays one game at a time, and cannot be used here")
        self.program.begin_match()


class BotPlacer(Placer):
    """A bot's own fleets. A uniform one stands in after a forfeit, for the opponent to sink."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot.rules)
        # A proxy, so that a bot is freed, and its process ended, as soon as it is let go.
        self.bot: Bot = proxy(bot)

    def place(self, seeds: Array, games: Array) -> Array:
        fleets = Uniform(self.rules).place(seeds, games)
        for lane, seed in enumerate(seeds.tolist()):
            if fleet := self.bot.ask(lane, "hide", seed):
                fleets[lane] = self.tables.encode(fleet)
        return fleets
