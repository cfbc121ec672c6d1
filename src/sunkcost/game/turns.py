"""Whose turn it is and how many shots it has, and a game of two fleets played by that."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sunkcost.errors import InputError
from sunkcost.game.fleet import Fleet
from sunkcost.game.position import Position
from sunkcost.game.referee import Referee
from sunkcost.game.rules import Rules
from sunkcost.game.shot import Shot


def volley_size(rules: Rules, afloat: Any = None) -> Any:
    """The shots in a volley of a side with `afloat` ships: a number, an array of them, or None for all.

    Near the end fewer than that may be in hand.
    """
    if rules.turns != "salvo":
        return 1
    return rules.volley or (len(rules.fleet) if afloat is None else afloat)


def fires_volleys(rules: Rules) -> bool:
    return rules.turns == "salvo" and rules.volley != 1


def shots_in_hand(rules: Rules, fired: Any) -> Any:
    """The shots to the limit or the last cell, for a side that has `fired` so many: a number or an array.

    Whoever plays on past the limit, as in a bench, then has the rest of the cells.
    """
    last = min(rules.limit or rules.water, rules.water)
    return rules.water - fired - (rules.water - last) * (fired < last)


def keeps_turn(rules: Rules, hit: Any) -> Any:
    """Whether a side fires again after a volley whose last shot `hit`: a bool, or an array of them."""
    return hit & (rules.turns == "again")


def passes_turn(own: Position, other: Position) -> bool:
    """Whether the other side is to move, after a volley that led to the mover's `own` position."""
    again = keeps_turn(own.rules, own.shots[-1].result != "miss") and not own.spent
    return not again and not other.spent


def volleys_of(position: Position) -> list[int]:
    """How many of its ordered shots each turn had. Turns that it does not know are as large as the last."""
    size = position.volleys[-1] if position.volleys else volley_size(position.rules)
    starts = range(position.unordered + sum(position.volleys), len(position.shots), size)
    return [*position.volleys, *(min(size, len(position.shots) - start) for start in starts)]


def ending_in_volley(position: Position, shots: int) -> Position:
    """In Salvo, the position knowing that so many of its last shots were one turn."""
    if position.rules.turns != "salvo":
        return position
    return replace(position, volleys=(*volleys_of(position.prefix(len(position.shots) - shots)), shots))


class Turn(NamedTuple):
    mover: int
    guns: int
    """The shots left of the mover's volley."""
    fired: tuple[int, int] = (0, 0)
    """The shots so far of each side."""
    made: int = 0
    """How many of those belong to this volley."""


class Volley(NamedTuple):
    side: int
    cells: tuple[int, ...]
    shots: tuple[Shot, ...]
    """The answers, which stop at the last sinking."""


class Game:
    """Side 0 owns the first fleet, and side 1 the second. If both reach the limit, it is a draw."""

    def __init__(self, fleets: tuple[Fleet, Fleet], first: int = 0) -> None:
        self.rules, self.first, self.mover = fleets[0].rules, first, first
        self.fleets = fleets[0], replace(fleets[1], rules=self.rules)  # Equal rules may have other labels.
        self.volleys: list[Volley] = []
        self._referees = Referee(self.fleets[0]), Referee(self.fleets[1])

    def position(self, side: int) -> Position:
        """What that side knows of the other's board."""
        return self._referees[1 - side].position

    @property
    def winner(self) -> int | None:
        return next((side for side in (0, 1) if self.position(side).finished), None)

    @property
    def over(self) -> bool:
        return self.winner is not None or (self.position(0).spent and self.position(1).spent)

    @property
    def guns(self) -> int:
        """How many shots the mover fires next."""
        wanted: int = volley_size(self.rules, self._referees[self.mover].afloat)
        return int(min(wanted, shots_in_hand(self.rules, len(self.position(self.mover).shots))))

    def fire(self, cells: Sequence[int]) -> Volley:
        """Play the mover's volley. A bad one raises InputError and changes nothing."""
        self._check(cells)
        referee = self._referees[1 - self.mover]
        shots = tuple(referee.fire(cell) for cell in cells if referee.afloat)
        referee.position = ending_in_volley(referee.position, len(shots))
        self.volleys.append(Volley(self.mover, tuple(cells), shots))
        if passes_turn(referee.position, self.position(1 - self.mover)):
            self.mover = 1 - self.mover
        return self.volleys[-1]

    def _check(self, cells: Sequence[int]) -> None:
        if self.over:
            raise InputError("the game is over")
        if len(cells) != self.guns:
            raise InputError(f"this turn has {self.guns} shot{'s' * (self.guns > 1)}, not {len(cells)}")
        unshot = set(self.position(self.mover).unshot)
        for cell in cells:
            if cell in self.rules.blocked:
                raise InputError(f"{self.rules.label(cell)} is an island")
            if cell not in unshot:
                raise InputError(f"{self.rules.label(cell)} is shot twice")
            unshot.remove(cell)

    @property
    def moves(self) -> list[str]:
        """Each volley's cells, such as `E5 C3`: with the fleets, the whole game."""
        return [" ".join(map(self.rules.cell_name, volley.cells)) for volley in self.volleys]

    def labelled(self, rules: Rules) -> "Game":
        """In the labels of these rules, which otherwise equal its own."""
        game = Game((replace(self.fleets[0], rules=rules), self.fleets[1]), self.first)
        game.replay(self.moves)
        return game

    def replay(self, moves: Iterable[str]) -> None:
        for move in moves:
            self.fire([self.rules.parse_cell(name) for name in move.split()])
