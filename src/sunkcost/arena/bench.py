"""How many shots agents need to sink the same fleets."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost import plots, stats
from sunkcost.agents.registry import AgentSpec, agent_label
from sunkcost.arena.contest import Contest, run_contests
from sunkcost.arena.pool import Progress
from sunkcost.errors import InputError
from sunkcost.files import write_csv
from sunkcost.game.fleet import Fleet
from sunkcost.game.presets import describe
from sunkcost.game.rules import Rules
from sunkcost.kernels.jit import Array
from sunkcost.placers.registry import FleetSource

PERCENTILES = (5, 25, 50, 75, 95, 99)


@dataclass(frozen=True, eq=False)
class Score:
    """One agent's games."""

    agent: str
    shots: Array
    turns: Array
    matches: Array | None
    seconds: float

    @property
    def mean(self) -> stats.Estimate:
        return stats.mean(self.shots, self.matches)

    @property
    def mean_turns(self) -> stats.Estimate:
        return stats.mean(self.turns, self.matches)

    @property
    def percentiles(self) -> dict[int, float]:
        return dict(zip(PERCENTILES, np.percentile(self.shots, PERCENTILES).tolist(), strict=True))

    @property
    def games_per_second(self) -> float:
        """On one core."""
        return len(self.shots) / self.seconds

    def minus(self, other: "Score") -> stats.Estimate:
        """The mean difference in shots, fleet by fleet."""
        return stats.mean(self.shots - other.shots, self.matches)

    def to_json(self) -> dict[str, Any]:
        return {
            "agent": self.agent,
            "games": len(self.shots),
            **self.mean.to_json("mean"),
            "median": self.percentiles[50],
            "percentiles": self.percentiles,
            **self.mean_turns.to_json("mean_turns", "turns_"),
            "games_per_second": self.games_per_second,
        }


@dataclass(frozen=True)
class Bench:
    rules: Rules
    fleets: str
    games: int
    seed: int
    match: int
    agents: list[Score]

    @property
    def title(self) -> str:
        matches = f" in matches of {self.match}" if self.match > 1 else ""
        return (
            f"{describe(self.rules)}; {self.fleets} fleets; {self.games:,} games{matches}; seed {self.seed}"
        )

    def to_json(self) -> dict[str, Any]:
        first, *others = self.agents
        return {
            "rules": self.rules.to_json(),
            "fleets": self.fleets,
            "seed": self.seed,
            "match": self.match,
            "agents": [score.to_json() for score in self.agents],
            "differences": [
                {"agent": s.agent, "minus": first.agent, **s.minus(first).to_json("mean")} for s in others
            ],
        }

    def write_csv(self, path: str | Path) -> None:
        rows = (
            (score.agent, game, game // self.match, shots, turns)
            for score in self.agents
            for game, (shots, turns) in enumerate(zip(score.shots, score.turns, strict=True))
        )
        write_csv(path, ("agent", "game", "match", "shots", "turns"), rows)

    def plot(self, path: str | Path) -> None:
        plots.plot_distributions(path, {score.agent: score.shots for score in self.agents}, self.title)


def bench(
    *agents: AgentSpec,
    rules: str | Path | Rules = "classic",
    games: int = 1000,
    seed: int = 0,
    placer: str | None = None,
    fleets: str | Path | Sequence[Fleet] | None = None,
    match: int = 1,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Bench:
    """Let each agent sink the same `games` fleets, from a placer (by default uniform) or a list."""
    if not agents:
        raise InputError("name at least one agent")
    rules = Rules.load(rules)
    source = FleetSource.of(rules, placer, fleets)
    contests = [Contest(rules, (agent,), (source,), games, seed, match) for agent in agents]
    scores = [
        Score(
            agent_label(agent), records["shots"][:, 0], records["turns"][:, 0], contests[0].matches, seconds
        )
        for agent, (records, seconds) in zip(agents, run_contests(contests, workers, progress), strict=True)
    ]
    return Bench(rules, source.label, games, seed, match, scores)
