"""How one agent did in a tournament. Every game has the same number of hits, so only the misses differ."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from sunkcost import stats
from sunkcost.arena.bench import Score
from sunkcost.arena.contest import Contest
from sunkcost.arena.records import MOVES, Played
from sunkcost.arena.replay import Replay, replay_command
from sunkcost.forecast.luck import PHASES, STAGES
from sunkcost.game import Rules
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.referee import hide


class Solo(Score):
    """One agent's games alone, which are played to the end as duels are not.

    A forfeited game gives each figure its worst value: every shot is lost, and every cell of water missed.
    Charging only the phase where it happened would leave a bot that always crashes the best in the other.
    """

    def __init__(self, contest: Contest, played: Played) -> None:
        super().__init__(contest, played)
        self._contest, self._played, self.misses = contest, played, _misses(contest.rules, played)
        self._forfeited = played.records["forfeit"][:, 0]
        self._water = contest.rules.cells - contest.rules.ship_cells
        self.estimate = self.adjusted or self.mean
        """The best estimate of its mean."""
        self.lost: dict[tuple[str, str | None], stats.Estimate] = {}
        """If luck was measured: the shots that it loses a game, by phase, and by stage or in all."""
        if "lost" in played.extras:
            measured = played.records["lost"][:, 0].T.reshape(len(PHASES), len(STAGES), -1)
            stages = np.minimum(np.arange(self.cells) // 10, len(STAGES) - 1)
            worst = np.bincount(stages, minlength=len(STAGES))[:, None]
            for phase, lost in zip(PHASES, np.where(self._forfeited, worst, measured), strict=True):
                for stage, each in zip((*STAGES, None), (*lost, lost.sum(axis=0)), strict=True):
                    self.lost[phase, stage] = stats.difference(each, self.cells, self.matches)

    def mean_misses(self, phase: str, afloat: int | None = None) -> stats.Estimate:
        """Per game, in one phase, with that many ships afloat or any."""
        counts = self.misses[:, :, PHASES.index(phase)]
        missed = counts.sum(axis=1) if afloat is None else counts[:, afloat - 1]
        return stats.count(np.where(self._forfeited, self._water, missed), self._water, self.matches)

    @property
    def worst(self) -> tuple[Replay, str] | None:
        """The longest game that it finished, and the command that plays it again."""
        if self._forfeited.all():
            return None
        game = int(np.where(self._forfeited, 0, self.shots).argmax())
        played = Played(game, self._played.records[game : game + 1])
        return Replay.of_played(self._contest, played), replay_command(self._contest, game)

    def gap(self, other: "Solo") -> stats.Estimate:
        """The difference in `estimate`, game by game on the same fleets."""
        return self.adjusted_minus(other) or self.minus(other)

    def to_json(self) -> dict[str, Any]:
        cases = product(PHASES, range(self.misses.shape[1], 0, -1))
        found = [{"phase": p, "afloat": n, **self.mean_misses(p, n).to_json("mean")} for p, n in cases]
        lost = [{"phase": p, "shots": s, **each.to_json("mean")} for (p, s), each in self.lost.items() if s]
        return {**super().to_json(), "misses": found, "lost": lost}


def _misses(rules: Rules, played: Played) -> Array:
    """[games, ships afloat - 1, phase] for solo games whose moves were kept."""
    fleets, cells = (played.records[name][:, 0].copy() for name in MOVES)
    fired = cells >= 0
    owner = hide(tables(rules).geometry, fleets).owner
    struck = np.where(fired, np.take_along_axis(owner, cells, axis=1), -1)
    afloat, wounded = np.zeros(cells.shape, np.int8), np.zeros(cells.shape, np.int8)
    for i, ship in enumerate(rules.fleet):
        hits = np.cumsum(struck == i, axis=1, dtype=np.int8)
        afloat += hits < ship.length
        wounded |= (hits > 0) & (hits < ship.length)
    found = np.zeros((len(cells), len(rules.fleet), len(PHASES)), np.int16)
    game, shot = np.nonzero(fired & (struck < 0))
    np.add.at(found, (game, afloat[game, shot] - 1, wounded[game, shot]), 1)
    return found


class Standing(NamedTuple):
    agent: str
    rating: stats.Estimate
    """Elo. The ratings of a tournament average 0."""
    win_rate: stats.Estimate
    against: dict[str, stats.Estimate]
    """Its win rate against each of the others."""
    forfeits: int
    solo: Solo
    decided: dict[str, stats.Estimate]
    """As `against`, in just the duels that somebody won."""

    def to_json(self) -> dict[str, Any]:
        return {
            "agent": self.agent,
            **self.rating.to_json("rating", "rating_"),
            **self.win_rate.to_json("win_rate"),
            "forfeits": self.forfeits,
            "against": [{"agent": name, **rate.to_json("win_rate")} for name, rate in self.against.items()],
            "solo": self.solo.to_json(),
        }
