"""Named opponents on disk: what was seen of each one's fleets, and the shots that each has fired.

A profile holds games, not conclusions, so a later release can learn more from the same file.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from sunkcost.errors import InputError, quoted
from sunkcost.game import Fleet, Position, Rules
from sunkcost.opponents.profile_files import ProfileFile, existing, locked, path_of, survey, tidy
from sunkcost.support.formats import Fields, opening

REMEMBERED = 200
"""How many of the latest fleets, and of the latest games' shots, are learned from. The file keeps all."""


class Sighting(NamedTuple):
    """What one game showed of an opponent."""

    rules: Rules
    fleet: Fleet | None = None
    """The fleet that they hid."""
    incoming: Position | None = None
    """The shots that they fired."""
    outgoing: Position | None = None
    """Our shots at their fleet. They are kept only if that was never shown."""
    game: str | None = None
    """The game's id. A profile holds one record for each."""


class _Entry(Fields):
    rules: dict[str, Any]
    fleet: str | None
    incoming: str | None
    outgoing: str | None = None
    game: str | None = None


@dataclass(frozen=True)
class Profile:
    name: str
    path: Path

    @staticmethod
    def names() -> list[str]:
        """Every opponent on record whose file can be read."""
        return survey()[0]

    @staticmethod
    def open(name: str, *, create: bool = False) -> "Profile":
        """The profile of this name, in any letter case."""
        if create:
            with locked(path := path_of(name)):
                if not path.exists():
                    ProfileFile(version=ProfileFile.VERSION, name=tidy(name), games=[]).write(path)
        path = existing(name)
        return Profile(ProfileFile.read(path).name, path)

    def games(self, rules: Rules | None = None) -> list[Sighting]:
        """Oldest first. With `rules`, only those on the same board, ships and touch rule."""
        with _entries(self.path, rules) as entries:
            return [
                Sighting(
                    own,
                    _fleet(entry.fleet, own, rules or own) if entry.fleet else None,
                    Position.parse(entry.incoming, own) if entry.incoming else None,
                    Position.parse(entry.outgoing, own) if entry.outgoing else None,
                    entry.game,
                )
                for own, entry in entries
            ][::-1]

    def record(
        self,
        rules: Rules,
        fleet: Fleet | None = None,
        incoming: Position | None = None,
        outgoing: Position | None = None,
        *,
        game: str | None = None,
    ) -> int:
        """Add one game, finished or not, in place of any with the same id. Returns how many there are."""
        return self.extend([Sighting(rules, fleet, incoming, outgoing, game)])

    def extend(self, games: Iterable[Sighting]) -> int:
        """Record several games, all or none."""
        added = [_stored(game) for game in games]
        with locked(self.path):
            file = ProfileFile.read(self.path)
            for entry in added:
                if "game" in entry:
                    file.games = _without(file.games, entry["game"])
                file.games.append(entry)
            file.write(self.path)
        return len(file.games)

    def undo(self, game: str | None = None) -> int:
        """Take back the game with this id, or else the one recorded last. Returns how many are left."""
        with locked(self.path):
            file = ProfileFile.read(self.path)
            kept = _without(file.games, game) if game else file.games[:-1]
            if len(kept) == len(file.games):
                raise InputError(f"the profile {quoted(self.name)} has no game to take back", "not-recorded")
            file.games = kept
            file.write(self.path)
        return len(kept)

    def delete(self) -> None:
        with locked(self.path):
            self.path.unlink(missing_ok=True)


def check_known(name: str, rules: Rules) -> None:
    """Refuse a profile, if one is named, that has games but none that count under these rules."""
    if not name:
        return
    counts = count_games(existing(name), rules)
    others = counts.pop("other_games")
    if others and not any(counts.values()):
        raise InputError(
            f"the profile {quoted(name)} has no games under these rules: its {others:,} had another board,"
            " other ships or another rule on touching. Choose the rules of those games, or no profile",
            "other-rules",
        )


def is_new(name: str, rules: Rules) -> bool:
    """Whether nothing is on record under these rules."""
    if not path_of(name).exists():
        return True
    with _entries(path_of(name), rules) as entries:
        return next(entries, None) is None


def latest_fleets(name: str, rules: Rules) -> list[Fleet | Position]:
    """Those that are learned from, oldest first. Our shots stand for one that was not shown."""
    with _entries(existing(name), rules) as entries:
        fleets = (
            _fleet(entry.fleet, own, rules) if entry.fleet else Position.parse(entry.outgoing or "", own)
            for own, entry in entries
            if entry.fleet or entry.outgoing
        )
        return list(islice(fleets, REMEMBERED))[::-1]


def before_game(seen: list[Fleet | Position], shots: Position) -> list[Fleet | Position]:
    """What was known before the game in which we fired these shots, if that has been recorded since.

    A fleet may be used again, so only the latest can be taken for that game's, and only on enough hits.
    """
    hits = {shot.cell: shot.result != "miss" for shot in shots.shots}
    for n, game in reversed(list(enumerate(seen))):
        if isinstance(game, Position):
            if hits == {shot.cell: shot.result != "miss" for shot in game.shots}:
                return seen[:n]
        elif n == len(seen) - 1 and 2 * sum(hits.values()) > shots.rules.ship_cells:
            covered = set().union(*game.ships)
            if all(hit == (cell in covered) for cell, hit in hits.items()):
                return seen[:n]
    return seen


def latest_searches(name: str, rules: Rules, before: str | None = None) -> list[Position]:
    """The shots that are learned from, oldest game first: all, or those `before` the game with this id."""
    with _entries(existing(name), rules) as entries:
        if before:
            entries = reversed(list(takewhile(lambda each: each[1].game != before, list(entries)[::-1])))
        searches = (Position.parse(entry.incoming, own) for own, entry in entries if entry.incoming)
        return list(islice(searches, REMEMBERED))[::-1]


def count_games(path: Path, rules: Rules) -> dict[str, int]:
    with _entries(path, rules) as entries:
        alike = [entry for _, entry in entries]
    return {
        "fleets": sum(bool(entry.fleet) for entry in alike),
        "unseen_fleets": sum(bool(entry.outgoing) for entry in alike),
        "searches": sum(bool(entry.incoming) for entry in alike),
        "other_games": len(ProfileFile.read(path).games) - len(alike),
    }


@contextmanager
def _entries(path: Path, rules: Rules | None) -> Iterator[Iterator[tuple[Rules, _Entry]]]:
    """The games like `rules`, newest first and each with its own rules. Parsing the rest of one is slow."""
    stored, known = ProfileFile.read(path).games, dict[str, Rules | None]()

    def entries() -> Iterator[tuple[Rules, _Entry]]:
        for entry in map(_Entry.model_validate, reversed(stored)):
            if (key := repr(entry.rules)) not in known:
                found = Rules.from_json(entry.rules)
                known[key] = found if rules is None or _setting(found) == _setting(rules) else None
            if own := known[key]:
                yield own, entry

    with opening(path, ProfileFile.KIND):
        yield entries()


def _fleet(text: str, own: Rules, wanted: Rules) -> Fleet:
    fleet = Fleet.parse(text, own)
    return fleet if wanted is own else Fleet.parse(str(fleet), wanted, labelled=False)


def _setting(rules: Rules) -> object:
    return rules.size, sorted(ship.length for ship in rules.fleet), rules.touch, rules.quirks


def _without(stored: list[Any], game: str) -> list[Any]:
    return [entry for entry in stored if not isinstance(entry, dict) or entry.get("game") != game]


def _stored(seen: Sighting) -> dict[str, Any]:
    rules, fleet, incoming, outgoing, game = seen
    outgoing = outgoing if outgoing and outgoing.shots and not fleet else None
    if not (fleet or outgoing or (incoming and incoming.shots)):
        raise InputError("nothing to record: give the opponent's fleet, your shots at it, or their shots")
    if any(part.rules != rules for part in (fleet, incoming, outgoing) if part):
        raise InputError("the fleet and the shots must be made for the rules of the game")
    if incoming and incoming.unordered:
        raise InputError("a grid does not show where an opponent looks first: give their shots in order")
    texts = {"fleet": str(fleet) if fleet else None, "incoming": str(incoming) if incoming else None}
    if outgoing:
        from sunkcost.inference.possible import check_possible

        check_possible(outgoing)
        texts["outgoing"] = str(outgoing)
    if game:
        texts["game"] = str(game)
    return {"rules": rules.to_json(), **texts}
