"""How agents fare against a panel of opponents.

Outside Salvo neither side's shots depend on the other's, so a duel follows from two solo games: the one
that needs fewer turns wins, and on a tie the one that started. Each opponent's solo games are therefore
played once, and every game of a candidate is set against several of them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.arena.contest import Contest
from sunkcost.arena.pool import Pool
from sunkcost.arena.runner import run_contests
from sunkcost.arena.seeds import game_seeds
from sunkcost.arena.store import run_stored
from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.training.games import UNIFORM
from sunkcost.lab.tuning.fitness import Duels, chance_to_win, wins
from sunkcost.opponents.placers.mixed import Mixed
from sunkcost.opponents.placers.registry import FleetSource
from sunkcost.support.progress import Progress

OPPONENTS = ("exact@uniform", "density@edge", "density@spread", "parity@centre", "memory@clustered")
"""Each is AGENT@PLACER: how it shoots, and how it hides. Our own fleets are uniform."""
_REPLIES, _PLENTY = 4, 20_000
"""An opponent's games for each of a candidate's; half as many past `_PLENTY`. We start in every other one."""


def hiding_as(opponents: Sequence[str], placer: str | None) -> Sequence[str]:
    """With `placer` for the default opponents, and for any that names none."""
    if placer is None:
        return opponents
    if not isinstance(placer, str):
        raise InputError("an opponent's placer must be named: give a class as path/hide.py:Class")
    if opponents is OPPONENTS:
        opponents = list(dict.fromkeys(each.partition("@")[0] for each in opponents))
    return [each if "@" in each else f"{each}@{placer}" for each in opponents]


class Entrant(NamedTuple):
    """An agent that no spec names."""

    label: str
    make: Callable[[], Agent]


@dataclass(frozen=True)
class _Entered(Contest):
    entrant: Entrant | None = None

    def make(self, side: int) -> Agent:
        return self.entrant.make() if self.entrant and side == 0 else super().make(side)


class Panel:
    """Opponents, with their solo results kept for reuse.

    Outside Salvo, opponents who hide alike hide the same fleets, which are sunk only once.
    """

    def __init__(self, rules: Rules, opponents: Sequence[str], seed: int, workers: Pool = None) -> None:
        if not opponents:
            raise InputError("name at least one opponent")
        self.rules, self.opponents, self.seed, self.workers = rules, list(opponents), seed, workers
        pairs = [spec.rsplit("@", 1) if "@" in spec else (spec, "uniform") for spec in opponents]
        self._shooters, self.placers = [shooter for shooter, _ in pairs], [placer for _, placer in pairs]
        self._hiders = [FleetSource.of(rules, placer, None) for placer in self.placers]
        self._apart = rules.turns != "salvo" and not rules.limit
        """Whether a duel's winner follows from two solo games."""
        self._hosts = [self.placers.index(each) if self._apart else i for i, each in enumerate(self.placers)]
        """For each opponent, the one whose fleets it uses."""
        self.hosts = list(dict.fromkeys(self._hosts))
        self._turns: dict[int, dict[str, Array]] = {}

    def face(
        self,
        agents: Sequence[str | Entrant],
        games: int,
        role: str,
        progress: Progress | None = None,
        store: Path | None = None,
    ) -> list[list[Duels]]:
        """[agents][opponents]. The agents all shoot at the same fleets, which are new for each `role`."""
        seeds = self._seeds(role)
        theirs = self._solo_turns(games) if self._apart else None
        contests: dict[tuple[int, int], Contest] = {}
        for (i, agent), host in product(enumerate(agents), self.hosts):
            label, entrant = (agent, None) if isinstance(agent, str) else (agent.label, agent)
            sides, first = (1, "a") if theirs else (2, "alternate")
            players, fleets = (label, self._shooters[host])[:sides], (self._hiders[host], UNIFORM)[:sides]
            contests[i, host] = _Entered(
                self.rules, players, fleets, games, seeds[host], first=first, entrant=entrant
            )
        results = run_stored("bench", list(contests.values()), store, self.workers, progress)
        records = {key: played.records[:, 0] for key, played in zip(contests, results, strict=True)}

        def duels(ours: Array, shooter: str) -> Duels:
            if not theirs:
                return Duels(ours["won"][:, None], self.rules.cells, ours["shots"])
            turns, replies = ours["turns"], theirs[shooter]
            return Duels(wins(turns, replies), self.rules.cells, ours["shots"], chance_to_win(turns, replies))

        opponents = list(zip(self._hosts, self._shooters, strict=True))
        return [[duels(records[i, host], shooter) for host, shooter in opponents] for i in range(len(agents))]

    def who_hid(self, games: int, role: str) -> Array:
        """[hosts, games]: the name of each fleet's placer. In a mix, it is the part that was picked."""
        names = np.empty((len(self.hosts), games), object)
        for row, host in zip(names, self.hosts, strict=True):
            row[:], placer = self.placers[host], self._hiders[host].placer(self.rules)
            if isinstance(placer, Mixed):
                seeds = game_seeds(self._seeds(role)[host], "fleet 0", np.arange(games))
                row[:] = np.array(placer.names, object)[placer.chosen(seeds)]
        return names

    def _seeds(self, role: str) -> list[int]:
        return list(game_seeds(self.seed, role, np.arange(len(self.opponents))).tolist())

    def _solo_turns(self, games: int) -> dict[str, Array]:
        """Each shooter's turns [games, replies] to sink a uniform fleet."""
        if games not in self._turns:
            shooters = list(dict.fromkeys(self._shooters))
            seed = int(game_seeds(self.seed, "opponents", np.array([games]))[0])
            replies = _REPLIES if games <= _PLENTY else _REPLIES // 2
            contests = [Contest(self.rules, (each,), (UNIFORM,), games * replies, seed) for each in shooters]
            self._turns[games] = {
                shooter: played.records["turns"].reshape(games, replies)
                for shooter, played in zip(shooters, run_contests(contests, self.workers), strict=True)
            }
        return self._turns[games]
