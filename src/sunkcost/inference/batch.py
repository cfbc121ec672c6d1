"""A batch of positions under one rule set: what agents and heatmaps are given."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from sunkcost.game import Position, Rules, Shot
from sunkcost.inference.belief import UNIFORM, Belief
from sunkcost.inference.effort import Effort
from sunkcost.inference.sunk import sink, wholly_hit
from sunkcost.inference.tables import Tables, ships_meant, tables
from sunkcost.kernels.core.boards import (
    ANY_SHIP,
    HIT,
    LOGGED,
    MISS,
    NOT_SHOWN,
    SUNK,
    UNSHOT,
    Boards,
    announce_all,
)
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.rng import derive

_MARKS = {"miss": MISS, "hit": HIT, "sunk": SUNK}
_RESULTS = {mark: result for result, mark in _MARKS.items()}
_OPENING = 12
"""For this many shots, many games of a batch are in the same position."""


@dataclass(frozen=True, eq=False)
class Batch:
    tables: Tables
    boards: Boards
    seeds: Array
    """[games]: the shooter's seed, the same for a whole game."""
    lanes: Array
    """[games]: which of the matches in progress each game belongs to."""
    unordered: Array
    """[games]: as `Position.unordered`."""
    effort: Effort = Effort.BULK
    """How hard to work for its odds."""
    given: tuple[Position, ...] = ()
    """[games] or empty: the positions that it was made of, for what the arrays do not hold."""
    undecided: bool = False
    """Whether a line on sunk ships leaves a choice. `allowed` then suits any, and `odds` sums the cases."""
    beliefs: Array = field(default_factory=lambda: np.empty(0, object))
    """[games] of `Belief`, or empty if nothing is said of them. An agent may then bring its own, or take
    every layout as equally likely."""
    haste: float = 1.0
    """Its odds and searches get so many times less work than usual."""
    known: dict[Any, Any] = field(default_factory=dict, init=False)
    """The odds that were worked out for it since its last shot."""

    @staticmethod
    def empty(rules: Rules, seeds: Array) -> "Batch":
        """A new game for each seed."""
        t, games = tables(rules), len(seeds)
        boards = Boards(
            np.zeros((games, rules.cells), np.int8),
            np.tile(t.everywhere, (games, 1, 1)),
            np.zeros(games, np.int64),
            np.zeros((games, rules.cells), LOGGED),
        )
        boards.marks[:, list(rules.blocked)] = MISS  # Islands are known to be empty, and cost no shot.
        return Batch(t, boards, np.array(seeds, np.int64), np.arange(games), np.zeros(games, np.int64))

    @staticmethod
    def of(positions: Sequence[Position], seed: int = 0, effort: Effort = Effort.BULK) -> "Batch":
        batch = Batch.empty(positions[0].rules, np.full(len(positions), seed % 2**53))
        for game, position in enumerate(positions):
            batch.unordered[game] = position.unordered
            if position.unordered:
                batch._draw(game, position)
            batch.announce(game, position.shots[position.unordered :])
        undecided = any(len(ships) > count for each in positions for ships, count in each.sunk_among)
        return replace(batch, effort=effort, given=tuple(positions), undecided=undecided)

    def _draw(self, game: int, position: Position) -> None:
        """Announce a position's grid, in a way that says nothing about order."""
        grid, told = position.shots[: position.unordered], position.sunk is not None
        marks, allowed = self.boards.marks[game], self.boards.allowed[game]
        # A wreck lies wholly on cells marked sunk or, if the sunk ships are told, on any hits. Marking just
        # those, and then announcing each sunk cell as a sinking, says that.
        wreckage = ("sunk", "hit") if told else ("sunk",)
        marks[[shot.cell for shot in grid if shot.result in wreckage]] = SUNK
        self.announce(game, sorted(grid, key=lambda shot: shot.result != "sunk"), silent=told)
        if told:
            down = [ship for ships, count in position.sunk_among if len(ships) == count for ship in ships]
            up = set(range(len(allowed))).difference(*(ships for ships, _ in position.sunk_among))
            sink(self.tables, marks, allowed, wholly_hit(self.tables, grid), down, up)

    def announce(self, game: int, shots: Sequence[Shot], silent: bool = False) -> None:
        """Add answered shots to one game, in place. If `silent`, a hit may have sunk a ship."""
        index = self.tables.index
        logged = [
            (shot.cell, index.get(shot.cells or (), NOT_SHOWN), ships_meant(shot, self.rules))
            for shot in shots
        ]
        marks = np.array([_MARKS[shot.result] for shot in shots], np.int64)
        silent |= self.tables.feedback.silent
        announce_all(self.geometry, self.boards, game, np.array(logged, LOGGED), marks, silent)

    def __len__(self) -> int:
        return len(self.seeds)

    @property
    def rules(self) -> Rules:
        return self.tables.rules

    @property
    def geometry(self) -> Geometry:
        return self.tables.geometry

    @property
    def unshot(self) -> Array:
        """[games, cells]"""
        return np.asarray(self.boards.marks == UNSHOT)

    @property
    def hits_left(self) -> Array:
        """[games]"""
        return np.asarray(self.rules.ship_cells - (self.boards.marks >= HIT).sum(axis=1))

    @property
    def is_uniform(self) -> bool:
        return self.belief().is_uniform

    @property
    def most_ways(self) -> int:
        return 0 if self.is_uniform else max(len(belief.ways) for belief in set(self.beliefs))

    @property
    def uniform(self) -> "Batch":
        """The same positions, with every layout equally likely."""
        return self if self.is_uniform else self._uniform

    @cached_property
    def _uniform(self) -> "Batch":
        return self.believing(UNIFORM)

    def belief(self, game: int = 0) -> Belief:
        return self.beliefs[game] if len(self.beliefs) else UNIFORM

    def believing(self, beliefs: Belief | Array) -> "Batch":
        """Under one belief, or one for each game. All of them must be uniform, or none."""
        return replace(self, beliefs=np.full(len(self), beliefs, object))

    def move_seeds(self, purpose: int = 0) -> Array:
        """[games]: a seed for this move alone. Give each use of randomness in a move its own `purpose`."""
        return derive(self.seeds, self.boards.shots + 1024 * purpose)

    def streams(self, count: int, game: int = 0) -> Array:
        """[count]: independent seeds from that of one game."""
        return derive(np.full(count, self.seeds[game]), np.arange(count))

    def take(self, games: Array | list[int]) -> "Batch":
        """A copy holding the games at these indexes."""
        return replace(
            self,
            boards=Boards(*(array.take(games, axis=0) for array in self.boards)),
            seeds=self.seeds[games],
            lanes=self.lanes[games],
            unordered=self.unordered[games],
            given=self.given and tuple(self.given[game] for game in games),
            beliefs=self.beliefs[games] if len(self.beliefs) else self.beliefs,
        )

    def distinct(self, tags: Array | int = 0) -> tuple["Batch", Array]:
        """A batch without most repeats of a position and a small tag, and where each game is in it."""
        alike = len(self) > 1 and not self.undecided and (self.beliefs == self.beliefs[:1]).all()
        if not alike or self.boards.shots.max() >= _OPENING:
            return self, np.arange(len(self))
        allowed, tags = self.boards.allowed.reshape(len(self), -1), np.full(len(self), tags, np.int8)
        rows = np.column_stack([self.boards.marks, allowed.view(np.int8), tags])
        keys = rows.view(f"V{rows.shape[1]}")[:, 0]
        _, first, same = np.unique(keys, return_index=True, return_inverse=True)
        return self.take(first), same

    def shot(self, game: int, n: int) -> Shot:
        """The n-th shot of a game, as it was announced."""
        cell, revealed, ships = self.boards.log[game, n].tolist()
        result = _RESULTS[self.boards.marks[game, cell]]
        if ships == ANY_SHIP:
            return Shot(cell, result)
        first = (ships & -ships).bit_length() - 1
        if revealed != NOT_SHOWN:
            return Shot(cell, result, cells=self.tables.placements(first)[revealed])
        name, length, _ = self.rules.fleet[first]
        named = name and ships == 1 << first
        return Shot(cell, result, name=name) if named else Shot(cell, result, length=length)

    def position(self, game: int) -> Position:
        start = self.given[game] if self.given else Position(self.rules)
        later = (self.shot(game, n) for n in range(len(start.shots), self.boards.shots[game]))
        return replace(start, rules=self.rules, shots=(*start.shots, *later), pending=())
