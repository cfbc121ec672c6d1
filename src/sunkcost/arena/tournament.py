"""A round robin. Each pair plays every deal of two fleets twice, swapping fleets and the first move."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost import stats
from sunkcost.agents.registry import AgentSpec, agent_label
from sunkcost.arena import report
from sunkcost.arena.contest import Contest
from sunkcost.arena.entrants import broken, counts, entered
from sunkcost.arena.pool import Pool
from sunkcost.arena.records import MOVES, Played, drawn
from sunkcost.arena.results import Result
from sunkcost.arena.standings import Solo, Standing
from sunkcost.arena.store import run_stored
from sunkcost.errors import InputError, quoted, within
from sunkcost.forecast.model import Model
from sunkcost.game import Fleet, Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.registry import FleetSource, PlacerSpec
from sunkcost.pages import Table, write_page
from sunkcost.support.progress import Progress

YARDSTICK = "exact"
_MOST_AGENTS, _MOST_GAMES = 200, 100_000


class Tournament(Result):
    """The contests are each agent's solo games, the yardstick's, and a duel for each ordered pair."""

    HEADING = "Tournament"

    def __init__(self, contests: list[Contest], played: list[Played]) -> None:
        self.entrants = list(dict.fromkeys(each.labels[0] for each in contests if len(each.agents) == 2))
        pairs, unrated = list(zip(contests, played, strict=True)), dict[str, str]()
        for contest, games in pairs:
            for agent in broken(contest, games) - unrated.keys():
                unrated[agent] = Result([contest], [games]).problems[agent]
        kept = [(contest, games) for contest, games in pairs if counts(contest, set(unrated))]
        super().__init__([contest for contest, _ in kept], [games for _, games in kept])
        self.problems |= unrated

    @property
    def title(self) -> str:
        return super().title.replace(f"; {self.games:,} games", f"; {self.games:,} games a pair")

    @cached_property
    def standings(self) -> list[Standing]:
        """Best first."""
        pairs = zip(self.contests, self.played, strict=True)
        duels = {contest.labels: played.records for contest, played in pairs if len(contest.agents) == 2}
        names = list(dict.fromkeys(first for first, _ in duels))
        if not names:
            return []
        # [agent, opponent, whether it moved second, deal]
        won = np.zeros((len(names), len(names), 2, self.games // 2), bool)
        points = np.zeros(won.shape)
        for (first, second), records in duels.items():
            i, j = names.index(first), names.index(second)
            won[i, j, 0], won[j, i, 1] = records["won"].T
            points[i, j, 0], points[j, i, 1] = records["won"].T + drawn(records) / 2
        blocks = np.arange(self.games // 2) // self.match
        rated = stats.ratings(np.add.reduceat(points.sum(axis=2), range(0, len(blocks), self.match), axis=2))

        def rate(wins: Array, among: Array | bool = True) -> stats.Estimate:
            among = np.broadcast_to(among, wins.shape)
            return stats.rate(wins[among], np.broadcast_to(blocks, wins.shape)[among])

        found = []
        for i, name in enumerate(names):
            others = {other: j for j, other in enumerate(names) if j != i}
            against = {other: rate(won[i, j]) for other, j in others.items()}
            decided = {other: rate(won[i, j], won[i, j] | won[j, i, ::-1]) for other, j in others.items()}
            overall, solo = rate(np.delete(won[i], i, axis=0)), self.solos[name]
            found.append(Standing(name, rated[i], overall, against, self.forfeits[name], solo, decided))
        return sorted(found, key=lambda standing: -standing.rating.value)

    @property
    def yardstick(self) -> Solo:
        return self.solos[YARDSTICK]

    def paragraphs(self) -> Iterator[str | Table]:
        return report.for_terminal(self.standings, self.yardstick)

    def to_json(self) -> dict[str, Any]:
        standings = [standing.to_json() for standing in self.standings]
        return {**super().to_json(), "standings": standings, "yardstick": self.yardstick.to_json()}

    def write_summary(self, path: str | Path) -> None:
        """A CSV file with a row for each entrant."""
        unrated = dict.fromkeys(("rating", "win_rate"), stats.normal(math.nan, math.nan))
        duels = {s.agent: {"rating": s.rating, "win_rate": s.win_rate} for s in self.standings}
        rows = [self.solos[name].figures | duels.get(name, unrated) for name in self.entrants]
        self._write_summary(path, rows)

    def write_report(self, path: str | Path) -> None:
        """One HTML file that needs no other."""
        shown = report.for_page(self.standings, self.yardstick)
        write_page(path, "tournament.html", title="Battleship tournament", result=self, **shown)

    @cached_property
    def solos(self) -> dict[str, Solo]:
        pairs = zip(self.contests, self.played, strict=True)
        return {each.labels[0]: Solo(each, played) for each, played in pairs if len(each.agents) == 1}


def tournament(
    *agents: AgentSpec | Path,
    rules: str | Path | Rules = "classic",
    games: int = 200,
    seed: int = 0,
    placer: PlacerSpec | None = None,
    fleets: str | Path | Sequence[Fleet] | None = None,
    match: int = 1,
    move_time: float | None = None,
    store: str | Path | None = None,
    workers: Pool = None,
    progress: Progress | None = None,
) -> Tournament:
    """Each pair plays `games` duels, rounded up to an even number, and each agent as many solo games.

    An agent entered alone meets `exact`.
    """
    entrants = entered(agents)
    if len(entrants) == 1 and entrants != [YARDSTICK]:
        entrants.append(YARDSTICK)
    within("the number of agents", len(entrants), 2, _MOST_AGENTS)
    within("games", games, 1, _MOST_GAMES)
    names = list(map(agent_label, entrants))
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{quoted(twice[0])} is entered twice")
    if YARDSTICK in names and YARDSTICK not in entrants:
        raise InputError(f"the label {YARDSTICK!r} is the yardstick's: choose another")
    rules, deals = Rules.load(rules), (games + 1) // 2
    source = FleetSource.of(rules, placer, fleets)

    # The rough estimate would charge its own errors to the agents.
    measured = source.placer(rules).uniform_under == rules and Model.load(rules).layers
    solo = (*MOVES, "luck", "lost") if measured else MOVES

    def contest(*players: AgentSpec) -> Contest:
        count, extras = (2 * deals, solo) if len(players) == 1 else (deals, ())
        return Contest(rules, players, (source,) * len(players), count, seed, match, "a", move_time, extras)

    contests = [contest(agent) for agent in entrants + ([] if YARDSTICK in names else [YARDSTICK])]
    contests += [contest(*pair) for pair in permutations(entrants, 2)]
    return Tournament(contests, run_stored("tournament", contests, store, workers, progress))
