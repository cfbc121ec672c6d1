"""What is kept of the games of one contest: a record of each side's play in each game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sunkcost.arena.games import Attack
from sunkcost.forecast.luck import PHASES, STAGES
from sunkcost.game import Rules
from sunkcost.kernels.core.jit import Array


class Column(NamedTuple):
    dtype: str
    value: Callable[[Attack], Array | float]
    """[lanes] or [lanes, width], from the finished games. It is worked out by whoever played them."""
    width: Callable[[Rules], int] | None = None


RESULTS = {"shots": "<i2", "turns": "<i2", "won": "?", "sank": "?", "forfeit": "?"}
"""Every record's fields. A forfeit loses, and counts a shot and a turn for every cell of the board."""
EXTRAS = {
    "target": Column("<i2", lambda attack: attack.fleets, lambda rules: len(rules.fleet)),
    "cells": Column("<i2", lambda attack: attack.cells, lambda rules: rules.cells),
    "gains": Column("<f4", lambda attack: attack.agent.gains),
    "seconds": Column("<f8", lambda attack: attack.seconds / len(attack.seeds)),
    "slowest": Column("<f8", lambda attack: attack.slowest),
    "luck": Column("<f8", lambda attack: attack.split.luck),
    "lost": Column("<f4", lambda attack: attack.split.lost, lambda _: len(PHASES) * len(STAGES)),
}
"""The fields that a contest can ask for. Workers, stored runs and gates carry whatever is listed here."""
MOVES = ("target", "cells")
FAULTS_IN_MEMORY = 100


def drawn(records: Array) -> Array:
    """[games]: the duels that ran out of shots, with no winner and no forfeit."""
    return np.asarray(~(records["won"] | records["forfeit"]).any(axis=1))


class Forfeited(NamedTuple):
    game: int
    side: int
    reason: str
    transcript: str


@dataclass(eq=False)
class Played:
    """Consecutive games, from number `start`."""

    start: int
    records: Array
    """[games, sides], with the fields of RESULTS and some of EXTRAS."""
    seconds: float = 0.0
    """Time spent playing, summed over workers."""
    faults: list[Forfeited] = field(default_factory=list)

    @staticmethod
    def empty(rules: Rules, start: int, games: int, sides: int, extras: Sequence[str]) -> "Played":
        asked = {name: each for name, each in EXTRAS.items() if name in extras}
        more = [(name, each.dtype, each.width(rules) if each.width else ()) for name, each in asked.items()]
        return Played(start, np.zeros((games, sides), [*RESULTS.items(), *more]))

    @property
    def extras(self) -> list[str]:
        return [name for name in self.records.dtype.names or () if name in EXTRAS]

    @property
    def done(self) -> Array:
        """[games]: which have been played."""
        return np.asarray(self.records["shots"].any(axis=1))

    def note(self, games: Array, attacks: Sequence[Attack]) -> None:
        """Enter these games, just played."""
        for side, attack in enumerate(attacks):
            out, sank = attack.forfeited, attack.sank
            turns = np.where(out, attack.shots, attack.turns)
            won = ~out & (sank | attacks[side - 1].forfeited)
            results = zip(RESULTS, (attack.shots, turns, won, sank, out), strict=True)
            for name, values in (*results, *((name, EXTRAS[name].value(attack)) for name in self.extras)):
                self.records[name][games - self.start, side] = values
            self.faults += [Forfeited(int(games[lane]), side, *why) for lane, why in attack.forfeits.items()]

    def add(self, part: "Played") -> None:
        """Copy in some of the games. Only the first faults keep their reasons and transcripts."""
        rows = slice(part.start - self.start, part.start - self.start + len(part.records))
        self.records[rows] = part.records[[*RESULTS, *self.extras]]
        self.seconds += part.seconds
        self.faults = sorted({*self.faults, *part.faults})[:FAULTS_IN_MEMORY]
