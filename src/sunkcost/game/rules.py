"""The rules of a game: board, fleet, how ships may touch, what is announced, and whose turn it is.

A cell is an integer, `letter * numbers + number` with both counted from 0: on 10x10, A1 is 0,
A2 is 1 and J10 is 99.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import factorial, prod
from pathlib import Path
from typing import Any

from sunkcost.errors import InputError, quoted, unknown, within
from sunkcost.game.labels import STANDARD, Labels
from sunkcost.game.limits import MAX_SHIPS, MAX_SIDE, MAX_VOLLEY, check_sizes
from sunkcost.game.ship import Ship, ways
from sunkcost.notation import rules_file
from sunkcost.notation.cells import parse_cell

__all__ = ["FEEDBACK", "MAX_SHIPS", "MAX_SIDE", "TOUCH", "TURNS", "Rules", "Ship", "check_made_for"]

TOUCH = ("any", "corners", "none")
FEEDBACK = ("silent", "sunk", "name", "reveal", "name-hits")
TURNS = ("single", "again", "salvo")
_OPTIONS = ("flip", "blocked", "limit", "volley")
"""Written out only where they are used: bots may not know them, and hashes of rules name stored files."""


@dataclass(frozen=True)
class Rules:
    size: tuple[int, int]
    """Letters by numbers."""
    fleet: tuple[Ship, ...]
    touch: str = "any"
    feedback: str = "name"
    turns: str = "single"
    letters: str = "rows"
    """Whether letters are drawn as `rows` or `columns`, which allows Cyrillic. It changes nothing in play."""

    flip: bool = False
    """Whether shapes may be mirrored as well as turned."""
    blocked: tuple[int, ...] = ()
    """The islands: cells where no ship lies and nobody shoots."""
    limit: int | None = None
    """The shots within which a fleet must be sunk."""
    volley: int | None = None
    """In Salvo, the shots of every turn, whatever is afloat."""
    labels: Labels = field(default=STANDARD, compare=False, repr=False)
    """What the players call the cells. Rules that differ only in this are equal."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "blocked", tuple(sorted(set(self.blocked))))
        choices = {"touch": TOUCH, "feedback": FEEDBACK, "turns": TURNS, "letters": ("rows", "columns")}
        for rule, allowed in choices.items():
            if getattr(self, rule) not in allowed:
                raise unknown(f"{rule} rule", getattr(self, rule), allowed)
        check_sizes(self.size, self.fleet, self.flip, self.blocked)
        letters = self.labels.letters[: self.size[0]]
        if len(set(letters)) < self.size[0]:
            raise InputError(f"the labels {letters} do not give {self.size[0]} different letters")
        if self.limit is not None and self.limit < self.ship_cells:
            raise InputError(f"a limit of {self.limit} cannot sink {self.ship_cells} ship cells: raise it")
        if self.volley is not None:
            within("a volley", self.volley, 1, MAX_VOLLEY)
            if self.turns != "salvo":
                raise InputError(f"a fixed volley is a kind of Salvo, and cannot go with turns {self.turns}")

    @staticmethod
    def load(
        source: "str | Path | Rules" = "classic",
        *,
        size: str | Sequence[int] | None = None,
        fleet: str | Sequence[Any] | None = None,
        touch: str | None = None,
        feedback: str | None = None,
        turns: str | None = None,
        flip: bool | None = None,
        blocked: str | Sequence[str] | None = None,
        limit: int | str | None = None,
        volley: int | str | None = None,
        labels: str | None = None,
    ) -> "Rules":
        """A preset's or a TOML file's rules, with any overrides spelt as on the command line."""
        given = {"size": size, "fleet": fleet, "touch": touch, "feedback": feedback, "turns": turns}
        more = {"flip": flip, "blocked": blocked, "limit": limit, "volley": volley, "labels": labels}
        changes = {key: value for key, value in {**given, **more}.items() if value is not None}
        rules = source if isinstance(source, Rules) else rules_file.read(source, Rules)
        return rules_file.changed(rules, changes)

    @staticmethod
    def from_json(settings: Mapping[str, Any]) -> "Rules":
        """From a JSON object or a TOML table: a `preset` (by default classic) and changes to it."""
        return rules_file.from_settings(settings, Rules, labelled=False)

    @cached_property
    def cells(self) -> int:
        return self.size[0] * self.size[1]

    @property
    def water(self) -> int:
        """How many cells are not islands."""
        return self.cells - len(self.blocked)

    @cached_property
    def ship_cells(self) -> int:
        return sum(ship.length for ship in self.fleet)

    @cached_property
    def named(self) -> dict[str, Ship]:
        """The ships that have names, by them."""
        return {ship.name: ship for ship in self.fleet if ship.name}

    @property
    def size_name(self) -> str:
        return f"{self.size[0]}x{self.size[1]}"

    @cached_property
    def is_straight(self) -> bool:
        """Whether every ship is."""
        return all(ship.form == ship.length for ship in self.fleet)

    @cached_property
    def shapes(self) -> tuple[str, ...]:
        """For each ship a picture, which is the same for ships that have the same placements."""
        return tuple(ways(ship.picture, self.flip)[0] for ship in self.fleet)

    @cached_property
    def kinds(self) -> tuple[int, ...]:
        """For each ship, the first of those that it is interchangeable with."""
        keys = [(ship.name, shape) for ship, shape in zip(self.fleet, self.shapes, strict=True)]
        return tuple(map(keys.index, keys))

    @property
    def quirks(self) -> list[str]:
        """What decides the placements besides the size and the lengths. It tells models and habits apart."""
        shapes = sorted(shape for shape in self.shapes if "/" in shape)
        flips = any(ways(shape, self.flip) != ways(shape, False) for shape in shapes)
        parts = {"shapes": [*shapes, *["flip"] * flips], "blocked": list(map(self.cell_name, self.blocked))}
        return [" ".join([name, *words]) for name, words in parts.items() if words]

    @property
    def relabellings(self) -> int:
        """In how many ways the interchangeable ships of one layout can be told apart."""
        return prod(factorial(count) for count in Counter(self.kinds).values())

    def cell_name(self, cell: int) -> str:
        """For programs and stored files: `A1`, whatever the labels."""
        return STANDARD.name(*divmod(cell, self.size[1]))

    def label(self, cell: int) -> str:
        """For people: the cell in their own labels."""
        return self.labels.name(*divmod(cell, self.size[1]))

    def parse_label(self, text: str) -> int:
        """A cell as a person types it."""
        return parse_cell(text, self, self.labels)

    @property
    def unlabelled(self) -> "Rules":
        """The same rules, with `A1` for people too."""
        return self if self.labels == STANDARD else replace(self, labels=STANDARD)

    def block(self, one: int, other: int) -> tuple[int, ...]:
        """The cells of the line or rectangle that has these two as its ends or corners."""
        (top, left), (bottom, right) = sorted(divmod(cell, self.size[1]) for cell in (one, other))
        left, right = sorted((left, right))
        return tuple(r * self.size[1] + c for r in range(top, bottom + 1) for c in range(left, right + 1))

    def parse_cell(self, text: str) -> int:
        """A cell as programs and stored files give it: `E5`, whatever the labels."""
        return parse_cell(text, self, STANDARD)

    def to_json(self, *, letters: bool = False) -> dict[str, Any]:
        """The rules as the bot protocol spells them, and if asked also how they are drawn and labelled."""
        fleet = [[ship.name, ship.form] for ship in self.fleet]
        plain = {"touch": self.touch, "feedback": self.feedback, "turns": self.turns}
        drawn = {"letters": self.letters} if letters else {}
        if letters and self.labels != STANDARD:
            drawn["labels"] = self.labels.text(self.size)
        options = {name: getattr(self, name) for name in _OPTIONS if getattr(self, name)}
        islands = {"blocked": list(map(self.cell_name, self.blocked))} if self.blocked else {}
        return {"size": list(self.size), "fleet": fleet, **plain, **drawn, **options, **islands}

    def __str__(self) -> str:
        fleet = ",".join(str(ship.form) for ship in self.fleet)
        parts = [f"{self.size_name}, fleet {fleet}, touch {self.touch}, feedback {self.feedback}"]
        parts += [f"turns {self.turns}", *["flip"] * self.flip]
        parts += [f"blocked {' '.join(map(self.cell_name, self.blocked))}"] * bool(self.blocked)
        parts += [f"{name} {getattr(self, name)}" for name in ("limit", "volley") if getattr(self, name)]
        return ", ".join(parts)


def check_made_for(value: Any, kind: type, rules: str | Path | Rules | None) -> None:
    """Refuse what is not a `kind`, such as a position, or has rules of its own other than those given."""
    name = kind.__name__.lower()
    if not isinstance(value, kind):
        raise InputError(f"a {name} is text or a {kind.__name__}, not {quoted(value)}")
    if rules is not None and Rules.load(rules) != vars(value)["rules"]:
        raise InputError(f"the {name} was made for other rules than those given")
