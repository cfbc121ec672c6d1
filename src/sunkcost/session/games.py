"""Any saved game, opened to be reviewed or recorded: one that was played, or advised on one board or two."""

import re

from sunkcost.errors import InputError
from sunkcost.forecast.winning import quick_likeness
from sunkcost.game import Fleet, Position, Rules
from sunkcost.opponents.profiles import Sighting
from sunkcost.session.play import PERSON, Session
from sunkcost.session.race import Race, seen_in
from sunkcost.session.saved import SavedPlay
from sunkcost.session.two_boards import is_race


def read_game(text: str, source: str, rules: Rules, signs: str | None = None) -> Session | Race | Position:
    """`rules` and `signs` are for a plain position. The others know their own."""
    if is_race(text):
        return Race.parse(text, source)
    # Other tools' lists of moves are JSON too. A saved game has fleets, and no results.
    if text.lstrip().startswith("{") and ('"fleets"' in text or not re.search("(?i)miss|hit|result", text)):
        return Session.parse(text, source, level=quick_likeness(SavedPlay.parse(text, source).level))
    return Position.parse(text, rules, signs=signs)


def sighting(game: Session | Race | Position, their_fleet: Fleet | str | None = None) -> Sighting:
    """What it showed of the opponent, whose fleet may have been revealed. In a `Session`, of the person."""
    if isinstance(game, Session):
        if their_fleet:
            raise InputError("a game that was played here knows its fleets: give no other")
        return Sighting(game.game.rules, game.game.fleets[PERSON], game.game.position(PERSON))
    if isinstance(game, Race):
        return seen_in(game.position, game.incoming, their_fleet)
    return seen_in(game, None, their_fleet)
