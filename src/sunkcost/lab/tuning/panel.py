"""How agents fare against a panel of opponents.

Outside Salvo neither side's shots depend on the other's, so a duel follows from two solo games: the one
that needs fewer turns wins, and on a tie the one that started. Each opponent's solo games are therefore
played once, and every game of a candidate is set against several of them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.ensemble import Ensemble
from sunkcost.agents.sources import Own
from sunkcost.arena.contest import Contest
from sunkcost.arena.pool import Pool
from sunkcost.arena.runner import run_contests
from sunkcost.arena.seeds import UNIFORM, game_seed, game_seeds
from sunkcost.arena.store import run_stored
from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.heatmaps.weights import Weights
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.tuning.fitness import Duels, wins
from sunkcost.opponents.placers.mixed import Mixed
from sunkcost.opponents.placers.registry import FleetSource
from sunkcost.support.progress import Progress

Entrant = str | Weights
"""An agent's spec, or a blend."""
_OPPONENTS = ("exact@uniform", "density@edge", "density@spread", "parity@centre", "memory@clustered")
"""Each is AGENT@PLACER: how it shoots, and how it hides. Our own fleets are uniform."""
_REPLIES = 4
"""An opponent's games for each of an entrant's. We start in every other one."""


def hiding_as(opponents: Sequence[str] | None, placer: str | None) -> Sequence[str]:
    """With `placer` for the default opponents, and for any that names none."""
    if placer is None:
        return opponents or _OPPONENTS
    if not isinstance(placer, str):
        raise InputError("an opponent's placer must be named: give a class as path/hide.py:Class")
    named = opponents or dict.fromkeys(each.partition("@")[0] for each in _OPPONENTS)
    return [each if "@" in each else f"{each}@{placer}" for each in named]


def label(entrant: Entrant) -> str:
    if isinstance(entrant, str):
        return entrant
    return ", ".join(f"{name} {weight:g}" for name, weight in entrant.items() if weight) or "no source"


def blended(rules: Rules, own: Sequence[Own], model: str, folder: Path, weights: Weights) -> Ensemble:
    weights.folder = folder
    agent = Ensemble(rules, own, weights=weights, model=model)
    agent.lanes *= 4  # There are tasks enough for every core, so a blend's games need not be cut up.
    return agent


@dataclass(frozen=True)
class _Entered(Contest):
    blend: Callable[[], Agent] | None = None

    def make(self, side: int) -> Agent:
        return self.blend() if self.blend and side == 0 else super().make(side)


@dataclass
class Panel:
    """Outside Salvo, opponents who hide alike hide the same fleets, which are sunk only once.

    All entrants shoot at the same fleets, which are new for each `role`.
    """

    rules: Rules
    opponents: Sequence[str]
    make: Callable[[Weights], Agent]
    seed: int
    workers: Pool = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        pairs = [spec.rsplit("@", 1) if "@" in spec else (spec, "uniform") for spec in self.opponents]
        self._shooters, self.placers = zip(*pairs, strict=True)
        self._hiders = [FleetSource.of(self.rules, placer, None) for placer in self.placers]
        self._apart = self.rules.turns != "salvo" and not self.rules.limit
        """Whether a duel's winner follows from two solo games."""
        self._hosts = [self.placers.index(each) if self._apart else i for i, each in enumerate(self.placers)]
        """For each opponent, the one whose fleets it uses."""
        self.hosts = list(dict.fromkeys(self._hosts))
        self._turns: dict[tuple[str, int], Array] = {}
        # Refuse a bad opponent now, even if it plays only at the end of a long run.
        for shooter in dict.fromkeys(self._shooters):
            self._solo_turns(shooter, 1)

    def shots(self, entrants: Sequence[Entrant], games: int, role: str) -> Array:
        """[entrants, hosts, games]: what each needs to sink a fleet, alone."""
        return self._play(entrants, games, role, 1)["shots"]

    def face(
        self,
        entrants: Sequence[Entrant],
        games: int,
        role: str,
        store: Path | None = None,
        decide: Callable[[Array, Array], Array] = wins,
    ) -> list[list[Duels]]:
        """[entrants][opponents]. Where duels follow from solo turns, `decide` says how."""

        def duels(played: Array, host: int, shooter: str) -> Duels:
            ours = played[self.hosts.index(host)]
            won = decide(ours["turns"], self._solo_turns(shooter, games)) if self._apart else ours["won"]
            return Duels(won.reshape(games, -1), self.rules.cells, ours["shots"])

        records = self._play(entrants, games, role, 1 if self._apart else 2, store)
        return [list(map(partial(duels, each), self._hosts, self._shooters)) for each in records]

    def who_hid(self, games: int, role: str) -> Array:
        """[hosts, games]: the name of each fleet's placer. In a mix, it is the part that was picked."""
        names = np.empty((len(self.hosts), games), object)
        for row, host in zip(names, self.hosts, strict=True):
            row[:], placer = self.placers[host], self._hiders[host].placer(self.rules)
            if isinstance(placer, Mixed):
                seeds = game_seeds(game_seed(self.seed, role, host), "fleet 0", np.arange(games))
                row[:] = np.array(placer.names, object)[placer.chosen(seeds)]
        return names

    def _play(
        self, entrants: Sequence[Entrant], games: int, role: str, sides: int, store: Path | None = None
    ) -> Array:
        """The entrants' records [entrants, hosts, games]. Equal entrants play only once."""
        distinct, contests = {label(each): each for each in entrants}, list[Contest]()
        for name, each in distinct.items():
            blend = None if isinstance(each, str) else partial(self.make, each)
            for host in self.hosts:
                players, fleets = (name, self._shooters[host])[:sides], (self._hiders[host], UNIFORM)[:sides]
                seed, first = game_seed(self.seed, role, host), "a" if sides == 1 else "alternate"
                contests.append(_Entered(self.rules, players, fleets, games, seed, first=first, blend=blend))
        played = run_stored("bench", contests, store, self.workers, self.progress)
        records = np.reshape([each.records[:, 0] for each in played], (len(distinct), -1, games))
        return records[[list(distinct).index(label(each)) for each in entrants]]

    def _solo_turns(self, shooter: str, games: int) -> Array:
        """Its turns [games, replies] to sink a uniform fleet."""
        if (shooter, games) not in self._turns:
            seed = game_seed(self.seed, "opponents", games)
            contest = Contest(self.rules, (shooter,), (UNIFORM,), games * _REPLIES, seed)
            (played,) = run_contests([contest], self.workers)
            self._turns[shooter, games] = played.records["turns"].reshape(games, -1)
        return self._turns[shooter, games]
