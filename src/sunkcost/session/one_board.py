"""A game against somebody else, as its player tells it: the shots at the other's board."""

import json
from dataclasses import KW_ONLY, dataclass, field, replace
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Self

from sunkcost.game import Fleet, Position, Rules

if TYPE_CHECKING:
    from sunkcost.opponents.priors import PriorSpec


@dataclass(frozen=True)
class OneBoard:
    position: Position
    """My shots at their fleet."""
    _: KW_ONLY
    seed: int | None = field(default=None, compare=False)
    """The one that it is advised under."""
    id: str | None = field(default=None, compare=False)
    """It outlasts corrections and later shots, so a profile knows the game again."""
    prior: "PriorSpec | None" = field(default=None, compare=False)
    """How their fleet was hidden, where that is known."""

    @property
    def rules(self) -> Rules:
        return self.position.rules

    @property
    def over(self) -> bool:
        return self.position.finished or self.position.spent

    @property
    def identity(self) -> str:
        """A game without an `id` is known by its shots."""
        return self.id or sha256(repr(self._boards()).encode()).hexdigest()[:16]

    def labelled(self, rules: Rules) -> Self:
        """In the labels of these rules, which otherwise equal its own."""
        parts = {name: part for name, part in vars(self).items() if isinstance(part, Position | Fleet)}
        changes: dict[str, Any] = {name: replace(part, rules=rules) for name, part in parts.items()}
        return replace(self, **changes)

    def text(self) -> str:
        """The saved game."""
        kept = {name: value for name, value in (("seed", self.seed), ("id", self.id)) if value is not None}
        saved = {**self._boards(), "version": 1, "rules": self.rules.to_json(letters=True), **kept}
        return json.dumps(saved, indent=1) + "\n"

    def _boards(self) -> dict[str, str | None]:
        return {"format": "sunkcost one board", "position": str(self.position)}
