"""What other people's bots have in common: they may be faulty, and then forfeit the game."""

from collections.abc import Iterator
from contextlib import contextmanager
from weakref import proxy

import numpy as np

from sunkcost.agents.base import Agent, Forfeit
from sunkcost.errors import InputError
from sunkcost.game import Fleet, Position, Rules
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.base import Placer
from sunkcost.opponents.placers.uniform import Uniform


class Fault(Exception):
    """What a bot did wrong, worded to follow its name: `shot A1 twice`."""


class Bot(Agent):
    """A bot from outside. Once it has forfeited a lane's game it passes: its volleys there are all -1."""

    is_bot = True
    _forfeits: dict[int, Forfeit] | None = None
    """Until forfeits are allowed, a fault is an InputError."""

    def __init__(self, rules: Rules, name: str) -> None:
        super().__init__(rules.unlabelled)  # Programs always say A1.
        self.name = name

    def allow_forfeits(self) -> dict[int, Forfeit]:
        self._forfeits = {}
        return self._forfeits

    def place(self, lane: int, seed: int) -> str:
        """Its own fleet, in notation."""
        raise NotImplementedError

    def drop(self, lane: int) -> str:
        """Discard a lane's faulty bot, so that the next game gets a new one. Returns the transcript."""
        raise NotImplementedError

    def shown(self, revealed: Array) -> Fleet | None:
        """The fleet in one row of what `end_game` is given."""
        return tables(self.rules).decode(revealed) if revealed[0] >= 0 else None

    def playing(self, lane: int) -> bool:
        return lane not in (self._forfeits or ())

    @contextmanager
    def guarded(self, lane: int) -> Iterator[None]:
        """Turn a fault inside the block into a forfeit."""
        try:
            yield
        except Fault as fault:
            forfeit = Forfeit(str(fault), self.drop(lane))
            if self._forfeits is None:
                raise InputError(f"{self.name} {fault}") from fault.__cause__
            self._forfeits[lane] = forfeit


class BotPlacer(Placer):
    """A bot's own fleets. A uniform one stands in after a forfeit, for the opponent to sink."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot.rules)
        # A proxy, so that a bot is freed, and its process ended, as soon as it is let go.
        self.bot: Bot = proxy(bot)

    def place(self, seeds: Array, games: Array) -> Array:
        fleets = np.full((len(seeds), len(self.rules.fleet)), -1, np.int16)
        for lane in filter(self.bot.playing, range(len(seeds))):
            with self.bot.guarded(lane):
                fleets[lane] = self.tables.encode(self._legal(self.bot.place(lane, int(seeds[lane]))))
        if (missing := fleets[:, 0] < 0).any():
            fleets[missing] = Uniform(self.rules).place(seeds[missing], games[missing])
        return fleets

    def _legal(self, text: str) -> Fleet:
        try:
            return Fleet.parse(text, self.rules)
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
