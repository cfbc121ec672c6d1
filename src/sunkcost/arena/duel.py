"""Two agents firing at each other."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sunkcost import stats
from sunkcost.agents.registry import AgentSpec
from sunkcost.arena.contest import Contest
from sunkcost.arena.pool import Pool
from sunkcost.arena.records import Played, drawn
from sunkcost.arena.results import Result
from sunkcost.arena.store import run_stored
from sunkcost.game import Rules
from sunkcost.inference.possible import check_fits
from sunkcost.opponents.placers.registry import FleetSource, PlacerSpec
from sunkcost.pages import Table
from sunkcost.support.progress import Progress


class Duellist(NamedTuple):
    agent: str
    win_rate: stats.Estimate
    mean_shots_in_wins: stats.Estimate
    """Lower than its mean shots to sink a fleet, because its long games are the ones that it loses.

    Its own forfeits are counted in, at the worst score, or giving up a long game would improve this.
    """
    forfeits: int

    def to_json(self) -> dict[str, Any]:
        shots = self.mean_shots_in_wins.to_json("mean_shots_in_wins", "shots_")
        return {"agent": self.agent, **self.win_rate.to_json("win_rate"), **shots, "forfeits": self.forfeits}


class Duel(Result):
    HEADING = "Duels"

    def __init__(self, contests: list[Contest], played: list[Played]) -> None:
        super().__init__(contests, played)
        self.contest, self.records = contests[0], played[0].records
        """The records are [games, 2], with the fields `shots`, `turns`, `won`, `sank` and `forfeit`."""
        self.a, self.b = self._side(0), self._side(1)
        turns = self.records["turns"].sum(axis=1)
        self.mean_turns = stats.count(turns, 2 * self.rules.cells, self.contest.matches)
        """Both players' turns, added."""
        self.draw_rate = stats.rate(drawn(self.records), self.contest.matches) if self.rules.limit else None
        """Under a limit, how often neither side made it."""

    @property
    def title(self) -> str:
        return f"{super().title}; first: {self.contest.first}{'' if self.contest.reveal else '; no reveal'}"

    def _side(self, side: int) -> Duellist:
        agent, mine, matches = self.contest.labels[side], self.records[:, side], self.contest.matches
        counted = mine["sank"] | mine["forfeit"]
        groups = None if matches is None else matches[counted]
        shots = stats.count(mine["shots"][counted], self.rules.cells, groups)
        return Duellist(agent, stats.rate(mine["won"], matches), shots, int(mine["forfeit"].sum()))

    def paragraphs(self) -> Iterator[str | Table]:
        rows = [(s.agent, f"{s.win_rate:.2%}", f"{s.mean_shots_in_wins}") for s in (self.a, self.b)]
        yield Table(("agent", "wins (95% interval)", "shots in won duels"), rows)
        draws = f"\nDraws, with both out of shots: {self.draw_rate:.2%}" if self.draw_rate else ""
        yield f"Turns of both players: {self.mean_turns}{draws}"

    def to_json(self) -> dict[str, Any]:
        terms = {"first": self.contest.first, "reveal": self.contest.reveal}
        sides = {**terms, "a": self.a.to_json(), "b": self.b.to_json()}
        draws = self.draw_rate.to_json("draw_rate", "draw_") if self.draw_rate else {}
        return {**super().to_json(), **sides, **draws, **self.mean_turns.to_json("mean_turns", "turns_")}


def duel(
    a: AgentSpec,
    b: AgentSpec,
    *,
    rules: str | Path | Rules = "classic",
    games: int = 1000,
    seed: int = 0,
    first: str = "alternate",
    match: int = 1,
    reveal: bool = True,
    placer: PlacerSpec | None = None,
    move_time: float | None = None,
    store: str | Path | None = None,
    workers: Pool = None,
    progress: Progress | None = None,
) -> Duel:
    """Play `games` duels. An agent with a way of hiding uses it, unless `placer` hides both fleets.

    Without `reveal`, the loser of a game is not shown the winner's fleet.
    """
    rules = Rules.load(rules)
    check_fits(rules)
    source = FleetSource.of(rules, placer, None) if placer else None
    contests = [Contest(rules, (a, b), (source, source), games, seed, match, first, move_time, reveal=reveal)]
    return Duel(contests, run_stored("duel", contests, store, workers, progress))
