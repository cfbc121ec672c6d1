"""The routes of a game against somebody else, as its player tells it: on one board, or on both."""

from typing import Literal

from pydantic import Field

from sunkcost.errors import InputError
from sunkcost.forecast.winning import quick_likeness
from sunkcost.game import volleys_of
from sunkcost.opponents.profiles import Profile, Sighting
from sunkcost.session.computer import built_in
from sunkcost.session.race import Race, seen_in
from sunkcost.session.shapes import Json, fleet_json, position_json
from sunkcost.session.tally import announcements, untold, worked_out
from sunkcost.web.routes.analysis import for_a_second
from sunkcost.web.routes.bodies import (
    Believing,
    Cells,
    Positioned,
    Start,
    TwoBoards,
    Word,
    check_room_for,
)


def position(body: TwoBoards) -> Json:
    """Any readable position, possible or not: its `rules`, `shots`, ships `afloat` and `wrecks`.

    `text` says `A1`, and `labelled_text` is in the players' labels. `untold` has the ways to complete each
    entry that names no ship, and `worked_out` is the text with those that are certain. With `mine`, `race`
    has their shots with the results, the `turn` and any `winner`.
    """
    told = body.parsed()
    rules, race = told.rules, body.race(told)
    ways = {
        rules.cell_name(each[0].cell): [shot.text(rules) for shot in each] for each in untold(told).values()
    }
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
    against: Word = Field("density", description="The built-in agent that they shoot like.")

    def whole_race(self) -> Race:
        race = self.race(self.parsed())
        if not race:
            raise InputError("the chance of winning needs your fleet: give 'mine'")
        return race


def win(body: WinBody) -> Json:
    """The chance to `win` or `draw` a game of two boards, with `your_shots_left` and `their_shots_left`."""
    race, shooter = body.whole_race(), quick_likeness(built_in(body.against))
    return race.prospects(shooter, seed=body.seed, prior=body.belief(race.fleet.rules)).to_json()


class SwingBody(WinBody):
    start: Start = 0


def swing(body: SwingBody) -> Json:
    """About a second's worth of the game's `rounds`: the `shots`, `their_shots` and chance to `win` in each.

    Ask again with `start` set to `next` until that is null.
    """
    race, shooter = body.whole_race(), quick_likeness(built_in(body.against))
    belief = body.belief(race.fleet.rules, before=race.position)
    points = for_a_second(race.swing(shooter, start=body.start, seed=body.seed, prior=belief))
    end, total = body.start + len(points), len(race.rounds())
    rounds = [point._asdict() for point in points]
    return {"rounds": rounds, "total": total, "next": end if end < total else None}


class RecordBody(TwoBoards):
    profile: Word = Field(description="The opponent's name, new or known.", examples=["Ann"])
    fleet: Cells = Field("", description="Their fleet, if they showed it.")


def record(body: RecordBody) -> Json:
    """Add a game, won, lost or cut short, to the opponent's `profile`, which then holds so many `games`.

    It is not `added` if it is the profile's latest game already, so a request can be sent again.
    """
    told = body.parsed()
    race, fleet = body.race(told), body.read_fleet(body.fleet, told.rules) if body.fleet.strip() else None
    game = seen_in(told, race.incoming if race else None, fleet)
    check_room_for(body.profile)
    profile = Profile.open(body.profile, create=True)
    games = profile.games()
    added = not games or _told(games[-1]) != _told(game)
    return {"profile": profile.name, "added": added, "games": profile.extend([game]) if added else len(games)}


def _told(game: Sighting) -> list[str]:
    """What a profile keeps of it."""
    return [str(game.fleet or game.outgoing), str(game.incoming)]
