"""The routes of a game against somebody else, as its player tells it: on one board, or on both."""

import re
from dataclasses import replace
from typing import Literal

from pydantic import Field

from sunkcost.errors import InputError, within
from sunkcost.forecast.winning import AGAINST, quick_likeness
from sunkcost.game import Position, volleys_of
from sunkcost.notation.shots import parse_shot
from sunkcost.opponents.profiles import Profile, Sighting
from sunkcost.session.computer import built_in
from sunkcost.session.one_board import OneBoard
from sunkcost.session.race import Race, seen_in
from sunkcost.session.tally import Json, announcements, fleet_json, position_json, untold, worked_out
from sunkcost.web.routes.analysis import for_a_second
from sunkcost.web.routes.bodies import FLEET, Believing, Body, Cells, Line, Positioned, Start, Word
from sunkcost.web.routes.store import check_room_for

_CELL = r"(?i)\b[a-z]\d+\b"


class TwoBoards(Positioned):
    mine: Cells | None = Field(None, description="Your own fleet, in a game of two boards.", examples=[FLEET])
    incoming: Cells = Field("", description="The cells that they have fired at, in order.", examples=["C3"])
    first: Literal["you", "them"] = "you"

    def race(self, position: Position) -> Race | None:
        if self.mine is None and self.incoming.strip():
            raise InputError("their shots need your fleet: give 'mine' too")
        if self.mine is None:
            return None
        rules, incoming = position.rules, self.incoming
        if not self.labelled:
            incoming = re.sub(_CELL, lambda cell: rules.label(rules.parse_cell(cell[0])), incoming)
        return Race.of(position, self.read_fleet(self.mine, rules), incoming, first=self.first)


class PositionBody(TwoBoards):
    change: Line | None = Field(None, description="A shot to put in place of the `entry`, such as B3 hit.")
    entry: int = Field(0, ge=0)


def position(body: PositionBody) -> Json:
    """Any readable position, possible or not: its `rules`, `shots`, ships `afloat` and `wrecks`.

    `text` says `A1`, and `labelled_text` is in the players' labels. `untold` has the ways to complete each
    entry that names no ship, and `worked_out` is the text with those that are certain. With `mine`, `race`
    has their shots with the results, the `turn` and any `winner`.
    """
    told = body.parsed()
    if body.change:
        within("entry", body.entry, 0, len(told.shots) - 1)
        told = told.changed(body.entry, parse_shot(body.change, told.rules.unlabelled))
    rules, race = told.rules, body.race(told)
    bare = untold(told).values()
    ways = {rules.cell_name(shots[0].cell): [shot.text(rules) for shot in shots] for shots in bare}
    shown = {"rules": rules.to_json(letters=True), **position_json(told), "turns": volleys_of(told)}
    texts = {"labelled_text": told.text(labelled=True), "worked_out": str(worked_out(told))}
    return {**shown, **texts, "untold": ways, "race": race and _race_json(race)}


def _race_json(race: Race) -> Json:
    incoming = {**position_json(race.incoming), "turns": race.volleys("them")}
    fired, before = len(race.incoming.shots), [0, *(theirs for _, theirs in race.rounds()[:-1])]
    return {
        **race.to_json(),
        "fleet": fleet_json(race.fleet),
        "incoming": incoming,
        "volley": race.volley("you"),
        # Their latest turn. A round begins with mine.
        "latest": incoming["shots"][max(n for n in before if n < fired) :] if fired else [],
        "last": race.last_mover,
    }


class AnswerBody(Positioned):
    cell: Word = Field(examples=["F7"])
    result: Literal["miss", "hit", "sunk"] = Field(examples=["sunk"])


def answers(body: AnswerBody) -> Json:
    """The `answers` with which the rules could announce a result on a cell, such as `F7 sunk destroyer`."""
    position = body.parsed()
    shots = announcements(position, position.rules.parse_cell(body.cell), body.result)
    return {"answers": [shot.text(position.rules) for shot in shots]}


class WinBody(TwoBoards, Believing):
    against: Word = Field(AGAINST, description="How they shoot: like a `person`, or a built-in agent.")

    def whole_race(self) -> Race:
        race = self.race(self.parsed())
        if not race:
            raise InputError("the chance of winning needs your fleet: give 'mine'")
        against = AGAINST if self.against == AGAINST else quick_likeness(built_in(self.against))
        return replace(race, against=against)


def win(body: WinBody) -> Json:
    """The chance to `win` or `draw` a game of two boards, with `your_shots_left` and `their_shots_left`."""
    race = body.whole_race()
    found = race.prospects(seed=body.seed, prior=body.belief(race.rules))
    return {**found.to_json(), "against": race.against}


class SwingBody(WinBody):
    start: Start = 0


def swing(body: SwingBody) -> Json:
    """About a second's worth of the game's `rounds`: the `shots`, `their_shots` and chance to `win` in each.

    Ask again with `start` set to `next` until that is null.
    """
    race = body.whole_race()
    belief = body.belief(race.rules, before=race.position)
    points = for_a_second(race.swing(start=body.start, seed=body.seed, prior=belief))
    end, total = body.start + len(points), len(race.rounds())
    rounds = [point._asdict() for point in points]
    return {"rounds": rounds, "against": race.against, "total": total, "next": end if end < total else None}


class RecordBody(TwoBoards):
    profile: Word = Field(description="The opponent's name, new or known.", examples=["Ann"])
    fleet: Cells = Field("", description="Their fleet, if they showed it.")
    game: Word | None = Field(None, description="Any id that you give this game, and no other.")


def record(body: RecordBody) -> Json:
    """Put a game, won, lost or cut short, in the opponent's `profile`, which then holds so many `games`.

    It is not `added` if it replaces a record of the same `game`, or repeats the profile's latest.
    """
    told = body.parsed()
    fleet = body.read_fleet(body.fleet, told.rules) if body.fleet.strip() else None
    seen = seen_in(body.race(told) or OneBoard(told), fleet)._replace(game=body.game)
    check_room_for(body.profile)
    profile = Profile.open(body.profile, create=True)
    before = profile.games()
    if before and _repeats(seen, before[-1]):
        profile.undo()
    games = profile.extend([seen])
    return {"profile": profile.name, "added": games > len(before), "games": games}


def _repeats(seen: Sighting, latest: Sighting) -> bool:
    """The same shots are the same game. But a fleet may be used again, in a game with another id."""
    kept = [(str(each.fleet or each.outgoing), str(each.incoming)) for each in (seen, latest)]
    return kept[0] == kept[1] and not (seen.fleet and seen.game and latest.game)


class UnrecordBody(Body):
    profile: Word = Field(examples=["Ann"])
    game: Word = Field(min_length=1, description="The id that it was recorded with.", examples=["friday"])


def unrecord(body: UnrecordBody) -> Json:
    """Take a game out of the `profile`, which then holds so many `games`."""
    profile = Profile.open(body.profile)
    return {"profile": profile.name, "games": profile.undo(body.game)}
