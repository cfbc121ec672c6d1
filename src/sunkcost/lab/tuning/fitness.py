"""The results of duels, and the fitness that the tuner draws from them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sunkcost import stats
from sunkcost.kernels.core.jit import Array


class Duels(NamedTuple):
    """One agent against one opponent. Rows are independent of each other."""

    won: Array
    """[games, replies]"""
    cells: int
    shots: Array
    """[games]: the agent's. Outside Salvo they are also its solo score, won or lost."""

    @property
    def win_rate(self) -> stats.Estimate:
        return stats.rate(self.won.ravel(), np.indices(self.won.shape)[0].ravel())

    @property
    def shots_in_wins(self) -> stats.Estimate:
        games = np.nonzero(self.won)[0]
        return stats.count(self.shots[games], self.cells, games)

    def to_json(self) -> dict[str, Any]:
        shots = self.shots_in_wins.to_json("mean_shots_in_wins", "shots_")
        return {**self.win_rate.to_json("win_rate"), **shots}


def fitness(duels: Sequence[Duels]) -> Array:
    """[games], whose mean is 100 x win rate - shots in won duels, averaged over the opponents."""
    return np.asarray(100 * np.mean([each.won.mean(axis=1) for each in duels], axis=0) - in_wins(duels))


def in_wins(duels: Sequence[Duels]) -> Array:
    """[games], whose mean is the shots in won duels, averaged over the opponents.

    That is a ratio of means, so each game stands in by its linear effect on it (the delta method).
    `stats.mean` then gives its interval, or that of a paired difference.
    """
    terms = []
    for won, _, shots in duels:
        if (wins := won.mean(axis=1)).any():
            mean = np.average(shots, weights=wins)
            terms.append(mean + wins * (shots - mean) / wins.mean())
        else:  # Its shots in all games stand in, so that never winning has no reward.
            terms.append(shots.astype(float))
    return np.asarray(np.mean(terms, axis=0))


def wins(ours: Array, theirs: Array) -> Array:
    """Who wins [games, replies], from both sides' solo turns. We start in the even columns."""
    return np.asarray(ours[:, None] < theirs + (np.arange(theirs.shape[1]) % 2 == 0))


def chance_to_win(ours: Array, theirs: Array) -> Array:
    """[games, 1]: the share of all their solo turns that each of ours beats, with half of the ties.

    It lacks the luck of which replies a game met, but is only for ranking, as its rows depend a little.
    """
    ordered, turns = np.sort(theirs, axis=None), ours[:, None]
    return 1 - (ordered.searchsorted(turns) + ordered.searchsorted(turns, "right")) / (2 * len(ordered))
