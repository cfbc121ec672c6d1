"""How many shots agents need to sink the same fleets."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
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
from sunkcost.opponents.placers.registry import FleetSource, PlacerSpec
from sunkcost.pages import Table
from sunkcost.support.progress import Progress

PERCENTILES = (5, 25, 50, 75, 95, 99)
_SHOWN = {50: "median", 5: "5%", 25: "25%", 75: "75%", 95: "95%"}


class Score:
    """One agent's games. Under a limit, its `shots` are counted on to the last sinking."""

    def __init__(self, contest: Contest, played: Played) -> None:
        mine, self.agent = played.records[:, 0], contest.labels[0]
        self.cells, self.matches = contest.rules.cells, contest.matches
        self.shots, self.turns, self.forfeits = mine["shots"], mine["turns"], int(mine["forfeit"].sum())
        self.mean = stats.count(self.shots, self.cells, self.matches)
        self.mean_turns = stats.count(self.turns, self.cells, self.matches)
        self.finish_rate = stats.rate(mine["won"], self.matches) if contest.rules.limit else None
        self.percentiles = {p: float(np.percentile(self.shots, p)) for p in PERCENTILES}
        self.games_per_second = (len(mine) - self.forfeits) / played.seconds
        """On one core, without the time to start or compile. A forfeit is quick, and so does not count."""
        self.luck = mine["luck"] if "luck" in played.extras else None
        """If it was measured: the shots that each game's answers saved."""

    @property
    def adjusted(self) -> stats.Estimate | None:
        """The mean with the luck taken out."""
        if self.luck is None:
            return None
        value, se, low, high = astuple(stats.count(self.shots + self.luck, self.cells, self.matches))
        # In a few long games, the luck can carry it past the most that a game can take.
        return stats.Estimate(min(value, self.cells), se, min(low, self.cells), min(high, self.cells))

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
            **(self.finish_rate.to_json("finish_rate", "finish_") if self.finish_rate else {}),
            "games_per_second": self.games_per_second,
            "forfeits": self.forfeits,
        }


def _adjusted(found: stats.Estimate | None) -> dict[str, Any]:
    return {"adjusted": found.to_json("mean")} if found else {}


class Bench(Result):
    HEADING = "Shots to sink a fleet"

    @cached_property
    def agents(self) -> list[Score]:
        return list(map(Score, self.contests, self.played))

    @property
    def compared(self) -> list[Score]:
        """As `agents`, but the first is one that finished a game, since all are compared with it."""
        return sorted(self.agents, key=lambda score: score.agent in self.failed)

    def paragraphs(self) -> Iterator[str | Table]:
        (first, *others), scores, rows = self.compared, self.agents, []
        for s in scores:
            speed = f"{s.games_per_second:,.{0 if s.games_per_second >= 10 else 2}f}"
            rows.append((s.agent, f"{s.mean}", *(f"{s.percentiles[p]:g}" for p in _SHOWN), speed))
        yield Table(("agent", "mean (95% interval)", *_SHOWN.values(), "games/s/core"), rows)
        if self.rules.limit:
            rates = [(s.agent, f"{s.finish_rate:.2%}") for s in scores]
            yield Table(("agent", f"sunk within {self.rules.limit} shots"), rates)
        if self.rules.turns != "single":
            yield Table(("agent", "mean turns"), [(s.agent, f"{s.mean_turns}") for s in scores])
        if others:
            gaps = [(f"{s.agent} - {first.agent}", f"{s.minus(first):+.2f}") for s in others]
            yield Table(("paired difference, below 0 is better", "shots as they fell (95% interval)"), gaps)
        if first.adjusted:
            means = [(s.agent, f"{s.adjusted:.3f}") for s in scores]
            means += [(f"{s.agent} - {first.agent}", f"{s.adjusted_minus(first):+.3f}") for s in others]
            yield Table(("with the luck taken out", "shots (95% interval)"), means)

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
