"""An advised game between two prompts, and what each entry makes of it."""

import secrets
from dataclasses import dataclass, replace

from sunkcost.errors import InputError
from sunkcost.game import Fleet, Position, Shot, ending_in_volley
from sunkcost.session.incoming import answered, fired_at
from sunkcost.session.one_board import OneBoard
from sunkcost.session.race import Race


@dataclass(frozen=True)
class Advised:
    game: OneBoard
    guns: int | None = None
    """The size of volley that was asked for."""
    volley: tuple[int, ...] = ()
    """The proposed cells with no result yet. A volley is fired whole, so it outlives its first results."""
    answered: int = 0
    """How many shots of the volley have their results."""
    skipping: bool = False
    """Whether the person fires now, though the lists say that it is the opponent's turn."""
    refused: Shot | None = None
    """The latest entry, if it was impossible. It may be true, and wait only for an earlier one's fix."""

    @staticmethod
    def start(game: OneBoard, guns: int | None) -> "Advised":
        """A file with no shots may start many games, so only one that has begun keeps its id."""
        begun = game.position.shots or (isinstance(game, Race) and game.incoming.shots)
        return Advised(game if game.id and begun else replace(game, id=secrets.token_hex(8)), guns)

    @property
    def position(self) -> Position:
        return self.game.position

    @property
    def race(self) -> Race | None:
        return self.game if isinstance(self.game, Race) else None

    @property
    def is_their_turn(self) -> bool:
        return bool(self.race and self.race.turn == "them" and not self.skipping and not self.answering)

    @property
    def answering(self) -> bool:
        """Whether a volley of the person's has some of its results, and not all."""
        return bool(self.volley and self.answered)

    def due(self) -> tuple[int | None, int]:
        """How many shots to propose, and how many of their volley are answered already."""
        if not self.race or self.guns:
            return self.guns, 0
        size = self.race.volley()
        return (self.race.guns, size - self.race.guns) if self.race.turn == "you" else (size, 0)

    def after(self, shot: Shot) -> "Advised":
        after = ending_in_volley(self.position.after(shot), self.answered + 1)
        left = tuple(cell for cell in self.volley if cell != shot.cell)[: len(self.volley) - 1]
        return Advised(replace(self.game, position=after), self.guns, left, self.answered + 1 if left else 0)

    def fixed(self, entry: int, shot: Shot) -> "Advised":
        """With another shot in the place of one of the person's."""
        return self._with(replace(self.game, position=self.position.changed(entry, shot)))

    def after_theirs(self, shots: str) -> "Advised":
        """The opponent fired these, which need only be cells. If nobody had fired yet, they began."""
        race = self.race
        if not race:
            raise InputError("give your own fleet first: type fleet and your ships, or fleet hidden")
        incoming = fired_at(race.fleet, shots, race.incoming)
        count = len(incoming.shots) - len(race.incoming.shots)
        if not count:
            raise InputError(f"name the cells that they fired at, as in: they {race.rules.label(0)}")
        if race.rules.feedback == "silent":  # Then only a line shows where a volley ends.
            incoming = ending_in_volley(incoming, count)
        first = race.first if race.incoming.shots or race.position.shots else "them"
        return self._with(replace(race, incoming=incoming, first=first))

    def with_fleet(self, fleet: Fleet) -> "Advised":
        """The person's own, given or corrected."""
        race = self.race or Race.around(self.game, fleet, "", "you")
        return self._with(replace(race, fleet=fleet, incoming=answered(fleet, race.incoming)))

    def before(self) -> "Advised":
        """Without the last shot, in a game that was resumed and so has no history."""
        position, race = self.position, self.race
        has_shots = len(position.shots) > position.unordered
        if race and race.incoming.shots and (race.last_mover == "them" or not has_shots):
            return Advised(replace(race, incoming=race.incoming.prefix(-1)), self.guns)
        if not has_shots:
            raise InputError("there is nothing to undo")
        return Advised(replace(self.game, position=position.prefix(-1)), self.guns)

    def shots_since(self, earlier: "Advised") -> list[Shot]:
        """The new and the changed, of either side."""
        shots = [shot for shot in self.position.shots if shot not in earlier.position.shots]
        if self.race and earlier.race:
            shots += self.race.incoming.shots[len(earlier.race.incoming.shots) :]
        return shots

    def _with(self, game: OneBoard) -> "Advised":
        """A volley that is partly answered stands. Any other is proposed anew."""
        return replace(self, game=game, refused=None) if self.answering else Advised(game, self.guns)
