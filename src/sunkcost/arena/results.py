"""What the results of a bench, a duel and a tournament share."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sunkcost.arena.contest import Contest
from sunkcost.arena.entrants import STOPPED
from sunkcost.arena.records import RESULTS, Played
from sunkcost.game import describe
from sunkcost.pages import Table
from sunkcost.stats import Estimate
from sunkcost.support.files import write_csv

_FAULTS_IN_JSON, _TAIL_LINES = 20, 16


class Result:
    """Contests with the same rules, fleets, seed and match length, and their games."""

    HEADING: str

    def __init__(self, contests: list[Contest], played: list[Played]) -> None:
        self.contests, self.played, first = contests, played, contests[0]
        self.rules, self.games, self.seed, self.match = first.rules, first.games, first.seed, first.match
        self.fleets = first.fleets[0].label if first.fleets[0] else "own or uniform"
        self.forfeits, self._entered = Counter[str](), Counter[str]()
        """How many games each agent forfeited, for those that did."""
        for contest, each in zip(contests, played, strict=True):
            for agent, lost in zip(contest.labels, each.records["forfeit"].sum(axis=0).tolist(), strict=True):
                self.forfeits += Counter({agent: lost})
                self._entered[agent] += contest.games
        self.failed = [agent for agent, lost in self.forfeits.items() if lost == self._entered[agent]]
        """The agents that finished no game."""

    @property
    def title(self) -> str:
        games = f"{self.games:,} games" + (f" in matches of {self.match}" if self.match > 1 else "")
        return f"{describe(self.rules)}; {self.fleets} fleets; {games}; seed {self.seed}"

    @cached_property
    def problems(self) -> dict[str, str]:
        """A sentence for each agent that forfeited: its first fault, and what its faults cost it."""
        reasons = {fault["agent"]: fault["reason"] for fault in reversed(self.faults)}
        return {
            agent: f"It forfeited {lost:,} of {self._entered[agent]:,} games"
            + (f", the first because it {reasons[agent]}." if agent in reasons else ".")
            for agent, lost in self.forfeits.items()
        }

    @cached_property
    def faults(self) -> list[dict[str, Any]]:
        """Each contest's first forfeits: `agent`, `opponent`, `game`, `reason` and `transcript`."""
        return [
            {**_names(contest, side), "game": game, "reason": reason, "transcript": transcript}
            for contest, played in zip(self.contests, self.played, strict=True)
            for game, side, reason, transcript in played.faults
            if reason != STOPPED
        ]

    def paragraphs(self) -> Iterator[str | Table]:
        """The figures, for a terminal."""
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        run = {"rules": self.rules.to_json(), "fleets": self.fleets, "games": self.games, "seed": self.seed}
        forfeits = {"forfeits": self.forfeits.total(), "faults": self.faults[:_FAULTS_IN_JSON]}
        return {**run, "match": self.match, **forfeits, "problems": self.problems}

    def write_csv(self, path: str | Path) -> None:
        """A row for each agent in each game. The last three columns are there only if there were duels."""
        header = ("agent", "game", "match", "shots", "turns", "forfeit", "opponent", "first", "won")
        width = len(header) if any(len(each.agents) > 1 for each in self.contests) else -3
        write_csv(path, header[:width], (row[:width] for row in self._rows()))

    def _write_summary(self, path: str | Path, figures: Sequence[dict[str, Any]]) -> None:
        """Each estimate takes three columns. A figure that an entrant lacks is left empty."""
        rows = [{**dict(_columns(each)), "problem": self.problems.get(each["agent"], "")} for each in figures]
        write_csv(path, list(rows[0]), (list(row.values()) for row in rows))

    def _rows(self) -> Iterator[tuple[object, ...]]:
        for contest, played in zip(self.contests, self.played, strict=True):
            names = [_names(contest, side) for side in range(len(contest.agents))]
            games, records = np.flatnonzero(played.done), played.records[[*RESULTS]]
            for game, starter in zip(games.tolist(), contest.starters(games).tolist(), strict=True):
                for side, (shots, turns, won, _, forfeit) in enumerate(records[game].tolist()):
                    agent, opponent = names[side].values()
                    duel = (opponent, int(side == starter), int(won)) if opponent else ("", "", "")
                    yield agent, game, game // contest.match, shots, turns, int(forfeit), *duel


def tail(transcript: str) -> str:
    return "\n".join(transcript.splitlines()[-_TAIL_LINES:])


def _columns(figures: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for name, each in figures.items():
        if isinstance(each, Estimate):
            parts = {name: each.value, f"{name}_low": each.low, f"{name}_high": each.high}
            yield from ((key, "" if math.isnan(value) else value) for key, value in parts.items())
        elif each is not None:
            yield name, each


def _names(contest: Contest, side: int) -> dict[str, str | None]:
    labels = contest.labels
    return {"agent": labels[side], "opponent": labels[side - 1] if len(labels) > 1 else None}
