"""An advised game between two prompts, and what each entry makes of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sunkcost.errors import InputError
from sunkcost.game import Fleet, Position, Shot, ending_in_volley
from sunkcost.inference.possible import check_possible
from sunkcost.session.incoming import fired_at
from sunkcost.session.race import Race


@dataclass(frozen=True)
class Advised:
    game: Position | Race
    volley: tuple[str, ...] = ()
    """The proposed cells with no result yet. A volley is fired whole, so it outlives its first results."""
    guns: int | None = None
    """The size of volley that was asked for."""
    answered: int = 0
    """How many shots of the volley have their results."""
    skipping: bool = False
    """Whether the person fires now, though the lists say that it is the opponent's turn."""

    @property
    def position(self) -> Position:
        return self.game.position if isinstance(self.game, Race) else self.game

    @property
    def race(self) -> Race | None:
        return self.game if isinstance(self.game, Race) else None

    @property
    def over(self) -> bool:
        return bool(self.race.winner) if self.race else self.position.finished or self.position.spent

    @property
    def is_their_turn(self) -> bool:
        return bool(self.race and self.race.turn == "them" and not self.skipping and not self.answering)

    @property
    def answering(self) -> bool:
        """Whether a volley of the person's has some of its results, and not all."""
        return bool(self.volley and self.answered)

    def text(self) -> str:
        """As it is saved."""
        return self.race.text() if self.race else f"{self.position}\n"

    def due(self) -> tuple[int | None, int]:
        """How many shots to propose, and how many of their volley are answered already."""
        if not self.race or self.guns:
            return self.guns, 0
        size = self.race.volley()
        return (self.race.guns, size - self.race.guns) if self.race.turn == "you" else (size, 0)

    def after(self, shot: Shot) -> "Advised":
        after = ending_in_volley(self.position.after(shot), self.answered + 1)
        check_possible(after)
        name = after.rules.cell_name(shot.cell)
        left = tuple(cell for cell in self.volley if cell != name)[: len(self.volley) - 1]
        game = replace(self.race, position=after) if self.race else after
        return Advised(game, left, self.guns, self.answered + 1 if left else 0)

    def after_theirs(self, text: str) -> "Advised":
        """The opponent fired at these cells. If nobody had fired yet, they began."""
        if not (race := self.race):
            raise InputError("give your own fleet first: type fleet and your ships, or fleet hidden")
        rules, before = race.fleet.rules, race.incoming
        cells = [rules.parse_cell(name) for name in re.findall(r"[^\s,;]+", text)]
        if not cells:
            raise InputError("name the cells that they fired at, as in: they E5")
        incoming = _answered(race.fleet, before, cells)
        if rules.feedback == "silent":  # Then only a line shows where a volley ends.
            incoming = ending_in_volley(incoming, len(cells))
        first = race.first if before.shots or race.position.shots else "them"
        return self._with(replace(race, incoming=incoming, first=first))

    def with_fleet(self, fleet: Fleet) -> "Advised":
        """The person's own, given or corrected."""
        if race := self.race:
            return self._with(replace(race, fleet=fleet, incoming=_answered(fleet, race.incoming)))
        return self._with(Race.of(self.position, fleet))

    def before(self) -> "Advised":
        """Without the last shot, in a game that was resumed and so has no history."""
        position, race = self.position, self.race
        if (
            race
            and race.incoming.shots
            and (race.last_mover == "them" or len(position.shots) == position.unordered)
        ):
            return Advised(replace(race, incoming=race.incoming.prefix(-1)), guns=self.guns)
        if len(position.shots) == position.unordered:
            raise InputError("there is nothing to undo")
        earlier = position.prefix(-1)
        return Advised(replace(race, position=earlier) if race else earlier, guns=self.guns)

    def _with(self, race: Race) -> "Advised":
        """A volley that is partly answered stands. Any other is proposed anew."""
        return replace(self, game=race) if self.answering else Advised(race, guns=self.guns)


def _answered(fleet: Fleet, incoming: Position, more: Sequence[int] = ()) -> Position:
    """Their shots and any `more` cells, with the results that this fleet gives."""
    cells = [*(shot.cell for shot in incoming.shots), *more]
    return replace(fired_at(fleet, list(map(fleet.rules.cell_name, cells))), volleys=incoming.volleys)
