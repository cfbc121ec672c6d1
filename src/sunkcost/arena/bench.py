"""How many shots agents need to sink the same fleets."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost import plots, stats
from sunkcost.agents.registry import AgentSpec
from sunkcost.arena.contest import Contest
from sunkcost.arena.entrants import entered
from sunkcost.arena.pool import Pool
from sunkcost.arena.records import Played
from sunkcost.arena.results import Result
from sunkcost.arena.store import run_stored
from sunkcost.errors import InputError
from sunkcost.forecast.luck import check_measurable
from sunkcost.game import Fleet, Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.registry import FleetSource, PlacerSpec
from sunkcost.support.progress import Progress

PERCENTILES = (5, 25, 50, 75, 95, 99)


@dataclass(frozen=True, eq=False)
class Score:
    """One agent's games."""

    agent: str
    cells: int
    shots: Array
    turns: Array
    matches: Array | None
    seconds: float
    forfeits: int
    """How many games it forfeited. Each counts as a shot at every cell."""
    luck: Array | None = None
    """If it was measured: the shots that each game's answers saved."""
    finished: Array | None = None
    """Under a limit, whether each game was won within it. `shots` are counted on to the last sinking."""

    @staticmethod
    def of(contest: Contest, played: Played) -> "Score":
        mine, agent = played.records[:, 0], contest.labels[0]
        forfeits = int(mine["forfeit"].sum())
        luck = mine["luck"] if "luck" in played.extras else None
        finished = mine["won"] if contest.rules.limit else None
        games = mine["shots"], mine["turns"], contest.matches
        return Score(agent, contest.rules.cells, *games, played.seconds, forfeits, luck, finished)

    @property
    def mean(self) -> stats.Estimate:
        return stats.count(self.shots, self.cells, self.matches)

    @property
    def adjusted(self) -> stats.Estimate | None:
        """The same mean, with the luck taken out."""
        if self.luck is None:
            return None
        found = stats.count(self.shots + self.luck, self.cells, self.matches)
        # In a few long games, the luck can carry it past the most that a game can take.
        return stats.Estimate(
            *np.minimum(astuple(found), [self.cells, np.inf, self.cells, self.cells]).tolist()
        )

    @property
    def mean_turns(self) -> stats.Estimate:
        return stats.count(self.turns, self.cells, self.matches)

    @property
    def finish_rate(self) -> stats.Estimate | None:
        return None if self.finished is None else stats.rate(self.finished, self.matches)

    @property
    def percentiles(self) -> dict[int, float]:
        return dict(zip(PERCENTILES, np.percentile(self.shots, PERCENTILES).tolist(), strict=True))

    @property
    def games_per_second(self) -> float:
        """On one core, leaving out the time to start an agent and to compile or load kernels.

        A forfeit is a quick way through a game, so only the others count.
        """
        return (len(self.shots) - self.forfeits) / self.seconds

    def minus(self, other: "Score") -> stats.Estimate:
        """The mean difference in shots, fleet by fleet."""
        return stats.difference(self.shots - other.shots, self.cells, self.matches)

    def adjusted_minus(self, other: "Score") -> stats.Estimate | None:
        if self.luck is None or other.luck is None:
            return None
        return stats.difference(self.shots + self.luck - other.shots - other.luck, self.cells, self.matches)

    @property
    def figures(self) -> dict[str, Any]:
        """For its row of a summary."""
        counts = {"agent": self.agent, "games": len(self.shots), "forfeits": self.forfeits}
        shots = {"mean": self.mean, "median": self.percentiles[50], "adjusted": self.adjusted}
        return {**counts, **shots, "finish_rate": self.finish_rate}

    def to_json(self) -> dict[str, Any]:
        return {
            "agent": self.agent,
            "games": len(self.shots),
            **self.mean.to_json("mean"),
            **_adjusted(self.adjusted),
            "median": self.percentiles[50],
            "percentiles": self.percentiles,
            **self.mean_turns.to_json("mean_turns", "turns_"),
            **(rate.to_json("finish_rate", "finish_") if (rate := self.finish_rate) else {}),
            "games_per_second": self.games_per_second,
            "forfeits": self.forfeits,
        }


def _adjusted(found: stats.Estimate | None) -> dict[str, Any]:
    return {"adjusted": found.to_json("mean")} if found else {}


class Bench(Result):
    @cached_property
    def agents(self) -> list[Score]:
        return [Score.of(contest, played) for contest, played in zip(self.contests, self.played, strict=True)]

    @property
    def compared(self) -> list[Score]:
        """As `agents`, but the first is one that finished a game, since all are compared with it."""
        return sorted(self.agents, key=lambda score: score.agent in self.failed)

    def write_summary(self, path: str | Path) -> None:
        """A CSV file with a row for each agent."""
        self._write_summary(path, [score.figures for score in self.agents])

    def to_json(self) -> dict[str, Any]:
        first, *others = self.compared
        gaps = [
            {"agent": s.agent, "minus": first.agent}
            | s.minus(first).to_json("mean")
            | _adjusted(s.adjusted_minus(first))
            for s in others
        ]
        return {**super().to_json(), "agents": [s.to_json() for s in self.agents], "differences": gaps}

    def plot(self, path: str | Path) -> None:
        plots.plot_distributions(path, {s.agent: (s.shots, s.mean) for s in self.agents}, self.title)


def bench(
    *agents: AgentSpec | Path,
    rules: str | Path | Rules = "classic",
    games: int = 1000,
    seed: int = 0,
    placer: PlacerSpec | None = None,
    fleets: str | Path | Sequence[Fleet] | None = None,
    match: int = 1,
    move_time: float | None = None,
    adjusted: bool = False,
    store: str | Path | None = None,
    workers: Pool = None,
    progress: Progress | None = None,
) -> Bench:
    """Let each agent sink the same `games` fleets, from a placer (by default uniform) or a list.

    A folder stands for every bot in it. With `adjusted`, each game's luck is measured too.
    """
    if not agents:
        raise InputError("name at least one agent")
    rules = Rules.load(rules)
    source = FleetSource.of(rules, placer, fleets)
    if adjusted:
        check_measurable(source.placer(rules), source.label)
    terms = (source,), games, seed, match, "a", move_time, ("luck",) * adjusted
    contests = [Contest(rules, (agent,), *terms) for agent in entered(agents)]
    return Bench(contests, run_stored("bench", contests, store, workers, progress))
