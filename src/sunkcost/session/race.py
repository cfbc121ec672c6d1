"""A game of two boards as one player knows it: whose turn it is, who is likely to win, and how it went.

The turns are worked out from the two lists of shots, either of which may be behind.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from sunkcost.advice import belief_for
from sunkcost.agents.registry import AgentSpec
from sunkcost.errors import InputError, unknown
from sunkcost.forecast.winning import AGAINST, WORK, Prospects, prospects, shooter
from sunkcost.game import Fleet, Position, Rules
from sunkcost.game.labels import STANDARD
from sunkcost.game.turns import Turn, passes_turn, shots_in_hand, volley_size, volleys_of
from sunkcost.inference.belief import Belief
from sunkcost.inference.possible import check_possible
from sunkcost.notation.html import board_html
from sunkcost.opponents.learning import believed
from sunkcost.opponents.placers.registry import hidden_fleet
from sunkcost.opponents.priors import PriorSpec
from sunkcost.opponents.profiles import Profile, Sighting
from sunkcost.review import Review, review
from sunkcost.session.incoming import check_agrees, fired_at
from sunkcost.session.one_board import OneBoard
from sunkcost.session.saved import SavedRace
from sunkcost.session.tally import tally
from sunkcost.support.formats import opening
from sunkcost.support.progress import Progress

PLAYERS = ("you", "them")
_CHART_WORK = 10_100
"""The most points times cells in a review's chart. No game on 10x10 has to skip a round."""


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
class Race(OneBoard):
    fleet: Fleet
    """My own."""
    incoming: Position
    """Their shots at it."""
    first: str | None = "you"
    """Who began: `you` or `them`. None if that is not known, and it is simply my turn."""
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
        theirs = fired_at(fleet, incoming)
        race = Race(position, fleet, theirs, first)
        return race.labelled(position.rules if theirs.rules.labels == STANDARD else theirs.rules)

    @staticmethod
    def around(game: OneBoard, fleet: Fleet, incoming: Position | str, first: str | None) -> "Race":
        """The same game with this second board."""
        race = Race.of(game.position, fleet, incoming, first=first)
        return replace(race, seed=game.seed, id=game.id, prior=game.prior)

    @staticmethod
    def parse(text: str, source: str = "the text") -> "Race":
        saved = SavedRace.parse(text, source)
        with opening(source, saved.KIND):
            rules = Rules.from_json(saved.rules)
            parts = saved.position, saved.fleet, saved.incoming
            race = Race.of(*parts, first=saved.first, rules=rules.unlabelled)
        return replace(race.labelled(rules), seed=saved.seed, id=saved.id)

    @property
    def winner(self) -> str | None:
        """`you`, `them`, `draw` if both have reached the limit, or None while the game goes on."""
        limit = self.rules.limit or self.rules.cells
        ends = {n: len(s.shots) for n, s in enumerate(self._sides) if s.finished and len(s.shots) <= limit}
        if ends:
            earliest = (n for turn in self._turns for n in ends if turn.fired[n] == ends[n])
            return PLAYERS[next(earliest, min(ends))]
        return "draw" if self.position.spent and self.incoming.spent else None

    @property
    def over(self) -> bool:
        return bool(self.winner)

    @property
    def turn(self) -> str | None:
        """`you` or `them`; None once it is over. A side whose list is behind is to move."""
        return None if self.over else PLAYERS[self._turns[-1].mover]

    @property
    def guns(self) -> int:
        """How many shots that side has yet to fire in this volley."""
        return 0 if self.over else self._turns[-1].guns

    @property
    def last_mover(self) -> str:
        """Who fired the latest shot; `you` before the first."""
        steps = list(dict.fromkeys([(0, 0), *(turn.fired for turn in self._turns), self._fired]))
        return PLAYERS[len(steps) > 1 and steps[-2][0] == steps[-1][0]]

    def volley(self, side: str = "you") -> int:
        """The size of the volley that a side is in the middle of, or else of its next."""
        n, now = PLAYERS.index(side), self._turns[-1]
        return now.made + now.guns if now.made and now.mover == n else self._size(n, self._fired)

    def volleys(self, side: str = "you") -> list[int]:
        """How many of its ordered shots each turn of that side had, as a review needs them."""
        n = PLAYERS.index(side)
        position, ends = self._sides[n], {turn.fired[n] for turn in self._turns}
        start, end = position.unordered, len(position.shots)
        if self.first is None or sum(position.volleys) == end - start:
            return volleys_of(position)
        ends |= {start, end, *range(max(ends), end, max(self.volley(side), 1))}
        return [after - before for before, after in pairwise(sorted(ends)) if before >= start]

    def rounds(self) -> list[tuple[int, int]]:
        """The shots of each side at the start, before each later turn of mine, and now."""
        mine = [now.fired for last, now in pairwise(self._turns) if last.mover > now.mover]
        rounds = dict.fromkeys([(0, 0), *mine, self._fired])
        return [fired for fired in rounds if fired[0] >= self.position.unordered]

    def prospects(
        self,
        against: AgentSpec | None = None,
        *,
        seed: int = 0,
        prior: PriorSpec | Belief | None = None,
        profile: str | None = None,
    ) -> Prospects:
        """The chance of winning against that agent or a `person`, and the shots that each side needs."""
        belief = believed(self.rules, prior or self.prior, profile)
        return self._checked(against, belief)._prospects(belief, seed, WORK)

    def swing(
        self,
        against: AgentSpec | None = None,
        *,
        seed: int = 0,
        prior: PriorSpec | Belief | None = None,
        profile: str | None = None,
        start: int = 0,
    ) -> Iterator[Swing]:
        """The chance of winning in the `rounds` from `start` on, from fewer games than `prospects`."""
        belief = believed(self.rules, prior or self.prior, profile, self.position)
        race = self._checked(against, belief)
        return (race._point(*fired, belief, seed) for fired in self.rounds()[start:])

    def review(
        self,
        agent: AgentSpec | None = None,
        *,
        against: AgentSpec | None = None,
        seed: int = 0,
        prior: PriorSpec | Belief | None = None,
        profile: str | None = None,
        progress: Progress | None = None,
    ) -> RaceReview:
        """Both sides' shots beside the agent's, and the swing. A prior or a profile is of their fleet.

        To them I am a stranger, unless the prior says that fleets are uniform.
        """
        belief = belief_for(self.rules, agent, prior, profile, before=self.position, known=self.prior)
        race, of_me = self._checked(against, belief), "uniform" if prior == "uniform" else "stranger"
        report, (mine, theirs), rounds = progress or (lambda *_: None), self._fired, self.rounds()
        rounds = [*rounds[: -1 : ceil(len(rounds) * self.rules.cells / _CHART_WORK)], rounds[-1]]
        total = mine + theirs + len(rounds)

        def judged(side: int, prior: str | Belief) -> Review:
            def counted(done: int, _: int) -> None:
                report(side * mine + done, total)

            volleys = self.volleys(PLAYERS[side])
            if not volleys:
                return Review(())
            return review(self._sides[side], agent, volleys=volleys, seed=seed, prior=prior, progress=counted)

        found = RaceReview(judged(0, belief), judged(1, of_me), [])
        for fired in rounds:
            found.swing.append(race._point(*fired, belief, seed))
            report(mine + theirs + len(found.swing), total)
        return found

    def record(self, name: str, their_fleet: Fleet | str | None = None) -> Profile:
        """Put the game, won, lost or cut short, in that opponent's profile, which is made if need be."""
        seen = seen_in(self, their_fleet)
        profile = Profile.open(name, create=True)
        profile.extend([seen])
        return profile

    def to_json(self) -> dict[str, Any]:
        """All that needs no forecast."""
        shots = [shot.text(self.rules) for shot in self.incoming.shots]
        return {"turn": self.turn, "guns": self.guns, "winner": self.winner, "incoming": shots}

    def _repr_html_(self) -> str:
        theirs = board_html(self.rules, "Their waters", self.position.shots)
        return theirs + board_html(self.rules, "Your fleet", self.incoming.shots, self.fleet.ships)

    def _boards(self) -> dict[str, str | None]:
        parts = {name: str(getattr(self, name)) for name in ("position", "fleet", "incoming")}
        return {"format": "sunkcost two boards", **parts, "first": self.first}

    def _checked(self, against: AgentSpec | None, belief: Belief) -> "Race":
        """With that opponent. A wrong name is refused even once the game is over."""
        shooter(against or self.against, Position(self.rules))
        check_possible(self.position, belief)
        return replace(self, against=against) if against else self

    def _point(self, mine: int, theirs: int, belief: Belief, seed: int) -> Swing:
        then = replace(self, position=self.position.prefix(mine), incoming=self.incoming.prefix(theirs))
        return Swing(mine, theirs, then._prospects(belief, seed, WORK // 4).win)

    def _prospects(self, belief: Belief, seed: int, work: int) -> Prospects:
        if self.winner:
            left = (0.0 if side.finished else None for side in self._sides)
            return Prospects(float(self.winner == "you"), float(self.winner == "draw"), 0.0, *left)
        sides = self.position, replace(self.incoming, volleys=tuple(self.volleys("them")))
        return prospects(sides, self.fleet, self._turns[-1], self.against, belief, seed, work)

    @property
    def _sides(self) -> tuple[Position, Position]:
        return self.position, self.incoming

    @property
    def _fired(self) -> tuple[int, int]:
        return len(self.position.shots), len(self.incoming.shots)

    @cached_property
    def _turns(self) -> list[Turn]:
        """The start, and the game after each volley. Only the last may be in the middle of one."""
        fired = (0, 0) if self.first else self._fired
        mover = PLAYERS.index(self.first) if self.first else int(self.position.spent)
        turns = []
        while True:
            guns = self._size(mover, fired)
            turns.append(Turn(mover, guns, fired))
            made = min(guns, self._fired[mover] - fired[mover])
            if not made:
                return turns
            fired = (fired[0], fired[1] + made) if mover else (fired[0] + made, fired[1])
            if made < guns:
                return [*turns, Turn(mover, guns - made, fired, made)]
            if passes_turn(*(self._sides[n].prefix(fired[n]) for n in (mover, 1 - mover))):
                mover = 1 - mover

    def _size(self, side: int, fired: tuple[int, int]) -> int:
        rules, told = self.rules, self._sides[side].volleys
        if side and told and rules.feedback == "silent" and not rules.volley:
            # Where sinkings go unsaid, only their volleys themselves show how many ships they have.
            wanted = dict(zip(accumulate(told, initial=0), told, strict=False)).get(fired[side], told[-1])
        else:
            sunk = sum(shots <= fired[1 - side] for shots in self._sinkings[1 - side])
            wanted = volley_size(rules, max(len(rules.fleet) - sunk, 1))
        return int(min(wanted, shots_in_hand(rules, fired[side])))

    @cached_property
    def _sinkings(self) -> tuple[list[int], list[int]]:
        """For each side, after how many shots it had sunk each ship, as far as I know."""
        start, position = self.position.unordered, self.position
        in_grid = start and (len(position.sunk or ()) or tally(position.prefix(start)).afloat.count(False))
        ours = [n for n, shot in enumerate(position.shots, 1) if n > start and shot.result == "sunk"]
        when = {shot.cell: n for n, shot in enumerate(self.incoming.shots, 1)}
        theirs = [max(when[cell] for cell in ship) for ship in self.fleet.ships if when.keys() >= set(ship)]
        return [start] * in_grid + ours, theirs


def own_fleet(text: str, rules: Rules, profile: str | None, seed: int | None = None) -> Fleet:
    """As it is typed, or for the word `hidden`, one that this opponent will find hard to find."""
    is_hidden = text.strip().lower() == "hidden"
    return Fleet(rules, hidden_fleet(rules, profile, seed).ships) if is_hidden else Fleet.parse(text, rules)


def seen_in(game: OneBoard, their_fleet: Fleet | str | None) -> Sighting:
    """What a game showed of the opponent: my shots at their fleet, theirs, and that fleet if revealed."""
    position, incoming = game.position, game.incoming if isinstance(game, Race) else None
    fleet = Fleet.of(their_fleet, position.rules) if their_fleet else None
    if fleet:
        check_agrees(fleet, position)
    check_possible(position)
    theirs, mine = (side if side and side.shots else None for side in (incoming, position))
    if not (fleet or theirs or mine):
        raise InputError("nothing to record: nobody has fired yet")
    return Sighting(position.rules, fleet, theirs, mine, game.identity)
