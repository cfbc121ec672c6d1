"""A position: all that a shooter knows about the other side's board."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path

from sunkcost.errors import InputError
from sunkcost.game.rules import Rules, check_made_for
from sunkcost.game.shot import Shot
from sunkcost.notation.grid import Grid, format_grid
from sunkcost.notation.html import board_html
from sunkcost.notation.positions import read_position
from sunkcost.notation.sunk import Sunk, check_sunk
from sunkcost.notation.volleys import format_shots


@dataclass(frozen=True)
class Position:
    rules: Rules
    shots: tuple[Shot, ...] = ()
    """In the order fired, which matters: a ship sinks with its last cell."""
    unordered: int = 0
    """How many of the first shots have no known order. Among them, a result of `sunk` is part of a wreck."""
    pending: tuple[int, ...] = ()
    """Cells already chosen for the current volley, and not yet answered."""
    sunk: Sunk | None = None
    """If told, just which ships the unordered shots wholly hit: each a name, a length, or None for any.

    Otherwise their results of `sunk` mark every cell of every wreck.
    """
    volleys: tuple[int, ...] = field(default=(), compare=False)
    """In Salvo, how many of the ordered shots each turn had, as far as that is known."""

    def __post_init__(self) -> None:
        seen = set()
        for shot in self.shots:
            if not 0 <= shot.cell < self.rules.cells:
                raise InputError(f"cell {shot.cell} is off the {self.rules.size_name} board")
            if shot.cell in self.rules.blocked:
                raise InputError(f"{self.rules.label(shot.cell)} is an island, where nobody shoots")
            if shot.cell in seen:
                raise InputError(f"{self.rules.label(shot.cell)} is shot twice")
            seen.add(shot.cell)
        if self.sunk is not None:
            check_sunk(self.sunk, self.rules)
            if self.sunk and not self.unordered:
                raise InputError("ships are said to be sunk, but the grid shows no shot")
            object.__setattr__(self, "sunk", tuple(self.sunk) if self.unordered else None)
        if self.volleys and (min(self.volleys) < 1 or sum(self.volleys) > len(self.shots) - self.unordered):
            raise InputError("the volleys must each have a shot, and no more in all than the position has")

    @staticmethod
    def parse(
        text: str = "",
        rules: str | Path | Rules = "classic",
        *,
        signs: str | None = None,
        labelled: bool = True,
    ) -> "Position":
        """Read `E5 miss, E6 hit, E7 sunk destroyer`, a table of shots, or a grid and any later shots.

        `signs` gives a grid's own, as in `miss=! hit=*`. Whether any fleet agrees is left to `posterior`.
        The position's rules have the labels of the grid, or of Cyrillic cells.
        Text that a program wrote, as `str` does, is not `labelled`: it says `A1` whatever the rules' labels.
        """
        rules = Rules.load(rules)
        grid, later, volleys = read_position(text, rules if labelled else rules.unlabelled, signs or "")
        shots, rules = (*grid.shots, *later), grid.rules if labelled else rules
        return Position(rules, shots, len(grid.shots), sunk=grid.sunk, volleys=volleys)

    @staticmethod
    def of(position: "Position | str", rules: str | Path | Rules | None = None) -> "Position":
        """A position as it is, or else read from its text, by default under classic rules."""
        if isinstance(position, str):
            return Position.parse(position, rules or "classic")
        check_made_for(position, Position, rules)
        return position

    def after(self, shot: Shot) -> "Position":
        return replace(self, shots=(*self.shots, shot), pending=())

    def changed(self, entry: int, shot: Shot) -> "Position":
        """With another shot in the place of one."""
        return replace(self, shots=(*self.shots[:entry], shot, *self.shots[entry + 1 :]))

    def prefix(self, shots: int) -> "Position":
        """The position as it stood after that many shots."""
        kept = self.shots[:shots]
        if len(kept) < self.unordered:
            return Position(self.rules, kept, len(kept))
        starts = zip(accumulate(self.volleys, initial=self.unordered), self.volleys, strict=False)
        volleys = tuple(min(size, len(kept) - start) for start, size in starts if start < len(kept))
        return replace(self, shots=kept, pending=(), volleys=volleys)

    @property
    def unshot(self) -> list[int]:
        """The cells that may be shot next."""
        taken = {shot.cell for shot in self.shots}.union(self.pending, self.rules.blocked)
        return [cell for cell in range(self.rules.cells) if cell not in taken]

    @property
    def sunk_among(self) -> list[tuple[list[int], int]]:
        """What `sunk` says, as sets of the fleet's ships, and how many of each are down. No others are."""
        sunk, fleet = self.sunk or (), list(enumerate(self.rules.fleet))
        named = [([i], 1) for i, ship in fleet if ship.name and ship.name in sunk]
        others = [(i, ship.length) for i, ship in fleet if not ship.name or ship.name not in sunk]
        counts = Counter(each for each in sunk if not isinstance(each, str))
        return named + [
            ([i for i, length in others if told in (None, length)], n) for told, n in counts.items()
        ]

    @property
    def finished(self) -> bool:
        return sum(shot.result != "miss" for shot in self.shots) >= self.rules.ship_cells

    @property
    def spent(self) -> bool:
        """Whether the rules' limit of shots is used up."""
        return self.rules.limit is not None and len(self.shots) >= self.rules.limit

    def _repr_html_(self) -> str:
        return board_html(self.rules, f"Shots: {len(self.shots)}", self.shots)

    def text(self, *, labelled: bool = False) -> str:
        """What `parse` reads back: a grid of the unordered shots, if any, and then the others."""
        rules = self.rules if labelled else self.rules.unlabelled
        drawn = format_grid(Grid(rules, self.shots[: self.unordered], self.sunk)) if self.unordered else []
        return "\n".join([*drawn, *format_shots(self.shots[self.unordered :], self.volleys, rules)])

    def __str__(self) -> str:
        return self.text()
