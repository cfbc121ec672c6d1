"""Whose turn it is, worked out from one player's two lists of shots. Either list may be behind."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from sunkcost.game.fleet import Fleet
from sunkcost.game.position import Position
from sunkcost.game.turns import passes_turn, shots_in_hand, volley_size, volleys_of

PLAYERS = ("you", "them")
FORMAT = "sunkcost two boards"
"""The `format` of a saved one."""


def is_race(text: str) -> bool:
    """Whether a file's text is meant as a saved game of two boards."""
    return text.lstrip().startswith("{") and (FORMAT in text or ('"incoming"' in text and '"fleet"' in text))


class _Moment(NamedTuple):
    fired: tuple[int, int]
    """The shots so far of each side."""
    mover: int
    volley: int
    made: int = 0
    """How many shots of that volley are fired."""


@dataclass(frozen=True)
class TwoBoards:
    position: Position
    """My shots at their fleet."""
    fleet: Fleet
    """My own."""
    incoming: Position
    """Their shots at it."""
    first: str | None = "you"
    """Who began: `you` or `them`. None if that is not known, and it is simply my turn."""

    @property
    def winner(self) -> str | None:
        """`you`, `them`, `draw` if both have reached the limit, or None while the game goes on."""
        limit = self.fleet.rules.limit or self.fleet.rules.cells
        ends = {n: len(s.shots) for n, s in enumerate(self._sides) if s.finished and len(s.shots) <= limit}
        if ends:
            earliest = (n for moment in self._moments for n in ends if moment.fired[n] == ends[n])
            return PLAYERS[next(earliest, min(ends))]
        return "draw" if self.position.spent and self.incoming.spent else None

    @property
    def turn(self) -> str | None:
        """`you` or `them`; None once it is over. A side whose list is behind is to move."""
        return None if self.winner else PLAYERS[self._moments[-1].mover]

    @property
    def guns(self) -> int:
        """How many shots that side has yet to fire in this volley."""
        return 0 if self.winner else self._moments[-1].volley - self._moments[-1].made

    @property
    def last_mover(self) -> str:
        """Who fired the latest shot; `you` before the first."""
        steps = list(dict.fromkeys([(0, 0), *(moment.fired for moment in self._moments), self._fired]))
        return PLAYERS[len(steps) > 1 and steps[-2][0] == steps[-1][0]]

    def volley(self, side: str = "you") -> int:
        """The size of the volley that a side is in the middle of, or else of its next."""
        n, now = PLAYERS.index(side), self._moments[-1]
        return now.volley if now.made and now.mover == n else self._size(n, self._fired)

    def volleys(self, side: str = "you") -> list[int]:
        """How many of its ordered shots each turn of that side had, as a review needs them."""
        n = PLAYERS.index(side)
        position, ends = self._sides[n], {moment.fired[n] for moment in self._moments}
        start, end = position.unordered, len(position.shots)
        if self.first is None or sum(position.volleys) == end - start:
            return volleys_of(position)
        ends |= {start, end, *range(max(ends), end, max(self.volley(side), 1))}
        return [after - before for before, after in pairwise(sorted(ends)) if before >= start]

    def rounds(self) -> list[tuple[int, int]]:
        """The shots of each side at the start, before each later turn of mine, and now."""
        turns = [now.fired for last, now in pairwise(self._moments) if last.mover > now.mover]
        return [
            each
            for each in dict.fromkeys([(0, 0), *turns, self._fired])
            if each[0] >= self.position.unordered
        ]

    def _down_in_grid(self) -> int:
        """How many of their ships the unordered shots have sunk."""
        return len(self.position.sunk or ())

    @property
    def _sides(self) -> tuple[Position, Position]:
        return self.position, self.incoming

    @property
    def _fired(self) -> tuple[int, int]:
        return len(self.position.shots), len(self.incoming.shots)

    @cached_property
    def _sinkings(self) -> tuple[list[int], list[int]]:
        """For each side, after how many shots it had sunk each ship, as far as I know."""
        start, shots = self.position.unordered, self.position.shots
        ours = [n for n, shot in enumerate(shots, 1) if n > start and shot.result == "sunk"]
        when = {shot.cell: n for n, shot in enumerate(self.incoming.shots, 1)}
        theirs = [max(when[cell] for cell in ship) for ship in self.fleet.ships if when.keys() >= set(ship)]
        return [start] * self._down_in_grid() + ours, theirs

    @cached_property
    def _moments(self) -> list[_Moment]:
        """The start, and the game after each volley. Only the last may be in the middle of one."""
        return list(self._walk())

    def _walk(self) -> Iterator[_Moment]:
        fired, mover = (0, 0), PLAYERS.index(self.first or "you")
        if self.first is None:
            fired, mover = self._fired, int(self.position.spent)
        while True:
            volley = self._size(mover, fired)
            yield _Moment(fired, mover, volley)
            if not (made := min(volley, self._fired[mover] - fired[mover])):
                return
            fired = (fired[0], fired[1] + made) if mover else (fired[0] + made, fired[1])
            if made < volley:
                yield _Moment(fired, mover, volley, made)
                return
            if passes_turn(*(self._sides[n].prefix(fired[n]) for n in (mover, 1 - mover))):
                mover = 1 - mover

    def _size(self, side: int, fired: tuple[int, int]) -> int:
        rules, told = self.fleet.rules, self._sides[side].volleys
        if side and told and rules.feedback == "silent" and not rules.volley:
            # Where sinkings go unsaid, only their volleys themselves show how many ships they have.
            wanted = dict(zip(accumulate(told, initial=0), told, strict=False)).get(fired[side], told[-1])
        else:
            sunk = sum(shots <= fired[1 - side] for shots in self._sinkings[1 - side])
            wanted = volley_size(rules, max(len(rules.fleet) - sunk, 1))
        return int(min(wanted, shots_in_hand(rules, fired[side])))
