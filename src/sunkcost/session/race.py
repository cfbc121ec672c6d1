"""A game of two boards as one player knows it: who is likely to win, and afterwards how it went."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from sunkcost.agents.registry import AgentSpec, make_agent
from sunkcost.errors import InputError, unknown
from sunkcost.forecast.winning import AGAINST, WORK, Prospects, Standing, prospects
from sunkcost.game import Fleet, Position, Rules
from sunkcost.inference.belief import Belief
from sunkcost.inference.possible import check_possible
from sunkcost.notation.html import board_html
from sunkcost.opponents.learning import believed
from sunkcost.opponents.prior import Prior
from sunkcost.opponents.profiles import Profile, Sighting
from sunkcost.review import Review, review
from sunkcost.session.incoming import check_agrees, fired_at
from sunkcost.session.saved import SavedRace
from sunkcost.session.tally import tally
from sunkcost.session.two_boards import FORMAT, PLAYERS, TwoBoards
from sunkcost.support.formats import opening
from sunkcost.support.progress import Progress


class Swing(NamedTuple):
    """One point of a game's chart."""

    shots: int
    their_shots: int
    win: float | None


class RaceReview(NamedTuple):
    yours: Review
    theirs: Review
    swing: list[Swing]

    def to_json(self) -> dict[str, Any]:
        swing = [point._asdict() for point in self.swing]
        return {**self.yours.to_json(), "theirs": self.theirs.to_json(), "swing": swing}


@dataclass(frozen=True)
class Race(TwoBoards):
    against: AgentSpec = AGAINST
    """How they are taken to shoot."""

    @staticmethod
    def of(
        position: Position | str,
        fleet: Fleet | str,
        incoming: Position | str | Sequence[str] = "",
        *,
        first: str | None = "you",
        rules: str | Path | Rules | None = None,
    ) -> "Race":
        """`incoming` need only be cells. `rules` are for a position and a fleet that are both text."""
        position = Position.of(position, rules or getattr(fleet, "rules", None))
        fleet = Fleet.of(fleet, position.rules)
        if first is not None and first not in PLAYERS:
            raise unknown("first player", first, PLAYERS)
        return Race(position, fleet, fired_at(fleet, incoming), first)

    def prospects(
        self,
        against: AgentSpec | None = None,
        *,
        seed: int = 0,
        prior: str | Prior = "uniform",
        profile: str | None = None,
    ) -> Prospects:
        """The chance of winning if they shoot like that agent, and the shots that each side needs."""
        return self._prospects(against, self._belief(against, prior, profile, None), seed, WORK)

    def swing(
        self,
        against: AgentSpec | None = None,
        *,
        seed: int = 0,
        prior: str | Prior = "uniform",
        profile: str | None = None,
        start: int = 0,
    ) -> Iterator[Swing]:
        """The chance of winning in the `rounds` from `start` on, from fewer games than `prospects`."""
        belief = self._belief(against, prior, profile, self.position)
        for mine, theirs in self.rounds()[start:]:
            then = replace(self, position=self.position.prefix(mine), incoming=self.incoming.prefix(theirs))
            yield Swing(mine, theirs, then._prospects(against, belief, seed, WORK // 4).win)

    def review(
        self,
        agent: AgentSpec | None = None,
        *,
        against: AgentSpec | None = None,
        seed: int = 0,
        prior: str | Prior = "uniform",
        profile: str | None = None,
        progress: Progress | None = None,
    ) -> RaceReview:
        """Both sides' shots beside the agent's, and the swing. A prior or a profile is of their fleet."""
        report, (mine, theirs), rounds = progress or (lambda *_: None), self._fired, len(self.rounds())

        def judged(side: int, **beliefs: Any) -> Review:
            if not (volleys := self.volleys(PLAYERS[side])):
                return Review(())

            def counted(done: int, _: int) -> None:
                report(side * mine + done, mine + theirs + rounds)

            return review(self._sides[side], agent, volleys=volleys, seed=seed, progress=counted, **beliefs)

        found = RaceReview(judged(0, prior=prior, profile=profile), judged(1), [])
        for point in self.swing(against, seed=seed, prior=prior, profile=profile):
            found.swing.append(point)
            report(mine + theirs + len(found.swing), mine + theirs + rounds)
        return found

    def record(self, name: str, their_fleet: Fleet | str | None = None) -> Profile:
        """Add the game, won, lost or cut short, to that opponent's profile, which is made if need be."""
        seen = seen_in(self.position, self.incoming, their_fleet)
        (profile := Profile.open(name, create=True)).extend([seen])
        return profile

    def to_json(self) -> dict[str, Any]:
        """All that needs no forecast."""
        shots = [shot.text(self.fleet.rules) for shot in self.incoming.shots]
        return {"turn": self.turn, "guns": self.guns, "winner": self.winner, "incoming": shots}

    def text(self) -> str:
        """What `parse` reads."""
        parts = {name: str(getattr(self, name)) for name in ("position", "fleet", "incoming")}
        head = {"format": FORMAT, "version": SavedRace.VERSION}
        saved = {**head, "rules": self.fleet.rules.to_json(letters=True), **parts, "first": self.first}
        return json.dumps(saved, indent=1) + "\n"

    @staticmethod
    def parse(text: str, source: str = "the text") -> "Race":
        saved = SavedRace.parse(text, source)
        with opening(source, SavedRace.KIND):
            rules = Rules.from_json(saved.rules)
            return Race.of(saved.position, saved.fleet, saved.incoming, first=saved.first, rules=rules)

    def _repr_html_(self) -> str:
        rules = self.fleet.rules
        theirs = board_html(rules, "Their waters", self.position.shots)
        return theirs + board_html(rules, "Your fleet", self.incoming.shots, self.fleet.ships)

    def _down_in_grid(self) -> int:
        grid = self.position.prefix(self.position.unordered)
        return super()._down_in_grid() or (tally(grid).afloat.count(False) if grid.shots else 0)

    def _belief(
        self, against: AgentSpec | None, prior: str | Prior, profile: str | None, before: Position | None
    ) -> Belief:
        # A wrong name is refused even once the game is over.
        make_agent(against or self.against, self.fleet.rules)
        check_possible(self.position)
        return believed(self.fleet.rules, prior, profile, before)

    def _prospects(self, against: AgentSpec | None, belief: Belief, seed: int, work: int) -> Prospects:
        if self.winner:
            left = (0.0 if side.finished else None for side in self._sides)
            return Prospects(float(self.winner == "you"), float(self.winner == "draw"), 0.0, *left)
        now = Standing(self.position, self.fleet, self.incoming, int(self.turn == "them"), self.guns)
        return prospects(now, against or self.against, belief, seed, work)


def seen_in(position: Position, incoming: Position | None, their_fleet: Fleet | str | None) -> Sighting:
    """What a game showed of the opponent: my shots at their fleet, theirs, and that fleet if revealed."""
    fleet = Fleet.of(their_fleet, position.rules) if their_fleet else None
    if fleet:
        check_agrees(fleet, position)
    check_possible(position)
    sides = [side if side and side.shots else None for side in (incoming, position)]
    if not fleet and not any(sides):
        raise InputError("nothing to record: nobody has fired yet")
    return Sighting(position.rules, fleet, *sides)
