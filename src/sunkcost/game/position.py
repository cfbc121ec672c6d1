"""A position: all that a shooter knows about the other side's board."""

from dataclasses import dataclass, replace
from pathlib import Path

from sunkcost.errors import InputError
from sunkcost.game.notation import parse_shots
from sunkcost.game.rules import Rules
from sunkcost.game.shot import Shot


@dataclass(frozen=True)
class Position:
    rules: Rules
    shots: tuple[Shot, ...] = ()
    """In the order fired, which matters: a ship sinks with its last cell."""
    unordered: int = 0
    """How many of the first shots have no known order. Among them, `sunk` marks every cell of a sunk ship."""
    pending: tuple[int, ...] = ()
    """Cells already chosen for the current volley, and not yet answered."""

    def __post_init__(self) -> None:
        seen = set()
        for shot in self.shots:
            if not 0 <= shot.cell < self.rules.cells:
                raise InputError(f"cell {shot.cell} is off the {self.rules.size_name} board")
            if shot.cell in seen:
                raise InputError(f"{self.rules.cell_name(shot.cell)} is shot twice")
            seen.add(shot.cell)

    @staticmethod
    def parse(text: str = "", rules: str | Path | Rules = "classic") -> "Position":
        """Read `E5 miss, E6 hit, E7 sunk destroyer`. Whether any fleet agrees is left to `posterior`."""
        rules = Rules.load(rules)
        return Position(rules, parse_shots(text, rules))

    def after(self, shot: Shot) -> "Position":
        return replace(self, shots=(*self.shots, shot), pending=())

    def prefix(self, shots: int) -> "Position":
        """The position as it stood after that many shots."""
        return Position(self.rules, self.shots[:shots], min(shots, self.unordered))

    @property
    def unshot(self) -> list[int]:
        """The cells that may be shot next."""
        taken = {shot.cell for shot in self.shots}.union(self.pending)
        return [cell for cell in range(self.rules.cells) if cell not in taken]

    @property
    def finished(self) -> bool:
        return sum(shot.result != "miss" for shot in self.shots) >= self.rules.ship_cells

    def __str__(self) -> str:
        return ", ".join(shot.text(self.rules) for shot in self.shots)
