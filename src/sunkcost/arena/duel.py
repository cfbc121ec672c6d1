"""Two agents firing at each other."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sunkcost import stats
from sunkcost.agents.registry import AgentSpec, agent_label
from sunkcost.arena.contest import Contest, run_contests
from sunkcost.arena.pool import Progress
from sunkcost.game.presets import describe
from sunkcost.game.rules import Rules
from sunkcost.inference.possible import check_fits
from sunkcost.kernels.jit import Array
from sunkcost.placers.registry import FleetSource


@dataclass(frozen=True)
class Duellist:
    agent: str
    win_rate: stats.Estimate
    mean_shots_in_wins: stats.Estimate
    """Lower than its mean shots to sink a fleet, because its long games are the ones that it loses."""

    def to_json(self) -> dict[str, Any]:
        shots = self.mean_shots_in_wins.to_json("mean_shots_in_wins", "shots_")
        return {"agent": self.agent, **self.win_rate.to_json("win_rate"), **shots}


@dataclass(frozen=True, eq=False)
class Duel:
    contest: Contest
    records: Array
    """[games, 2], with the fields `shots`, `turns` and `won`."""

    @property
    def a(self) -> Duellist:
        return self._side(0)

    @property
    def b(self) -> Duellist:
        return self._side(1)

    @property
    def mean_turns(self) -> stats.Estimate:
        """Both players' turns, added."""
        return stats.mean(self.records["turns"].sum(axis=1), self.contest.matches)

    @property
    def fleets(self) -> str:
        source = self.contest.fleets[0]
        return source.label if source else "own or uniform"

    @property
    def title(self) -> str:
        c = self.contest
        games = f"{c.games:,} games" + (f" in matches of {c.match}" if c.match > 1 else "")
        return f"{describe(c.rules)}; {self.fleets} fleets; {games}; first: {c.first}; seed {c.seed}"

    def _side(self, side: int) -> Duellist:
        won, matches = self.records["won"][:, side], self.contest.matches
        shots = stats.mean(self.records["shots"][won, side], None if matches is None else matches[won])
        return Duellist(agent_label(self.contest.agents[side]), stats.rate(won, matches), shots)

    def to_json(self) -> dict[str, Any]:
        c = self.contest
        run = {
            "rules": c.rules.to_json(),
            "fleets": self.fleets,
            "games": c.games,
            "seed": c.seed,
            "match": c.match,
        }
        turns = self.mean_turns.to_json("mean_turns", "turns_")
        return {**run, "first": c.first, "a": self.a.to_json(), "b": self.b.to_json(), **turns}


def duel(
    a: AgentSpec,
    b: AgentSpec,
    *,
    rules: str | Path | Rules = "classic",
    games: int = 1000,
    seed: int = 0,
    first: str = "alternate",
    match: int = 1,
    placer: str | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Duel:
    """Play `games` duels. An agent with a way of hiding uses it, unless `placer` hides both fleets."""
    rules = Rules.load(rules)
    check_fits(rules)
    source = FleetSource.of(rules, placer, None) if placer else None
    contest = Contest(rules, (a, b), (source, source), games, seed, match, first)
    return Duel(contest, run_contests([contest], workers, progress)[0].records)
