"""Positions for the CNN to learn from, with their labels."""

from typing import NamedTuple

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.lattice import Lattice
from sunkcost.arena.games import play_solo
from sunkcost.arena.seeds import deal
from sunkcost.game import Rules
from sunkcost.heatmaps.planes import with_odds
from sunkcost.heatmaps.sources import MonteCarloSource
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import has_few_covers
from sunkcost.inference.odds import per_ship_density
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.referee import hide
from sunkcost.opponents.placers.registry import FleetSource

_JITTER = 0.1
"""The spread of the logarithm of the noise on each score. It varies the openings."""
_WILD = 0.03
"""The share of shots fired at random."""
_RIM = 0.2, 0.3
"""The mean and spread of a game's liking for the rim, as a logarithm. Habits lead the network there."""
_LABEL_SAMPLES = 64


class Examples(NamedTuple):
    labels: Array  # [positions, cells]: each cell's chance of holding a ship.
    planes: Array  # This and the prior are as `with_odds` gives them.
    prior: Array


def join(parts: list[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def is_uniform(source: FleetSource) -> bool:
    """Uniform fleets have a known posterior, which is a far less noisy label than one fleet's cells."""
    return source.listed is None and not source.cls and source.label.strip().lower() == "uniform"


def examples(rules: Rules, source: FleetSource, every: int, seed: int, role: str, games: range) -> Examples:
    """One move in `every`, of games that cost far less than learning from a position does.

    The positions of one game share their label, so a few from many games teach more than all from a few.
    """
    seeds, fleets = deal(rules, seed, role, np.array(games), source)
    occupied = None if is_uniform(source) else hide(tables(rules).geometry, fleets).owner >= 0
    explorer = _Explorer(rules, every, seeds, occupied)
    play_solo(explorer, seeds, fleets)
    return join(explorer.seen)


class _Explorer(Agent):
    """Plays quickly and carelessly, since the right answer in a position does not depend on who led there.

    The `occupied` cells go into the labels alone.
    """

    def __init__(self, rules: Rules, every: int, seeds: Array, occupied: Array | None) -> None:
        super().__init__(rules)
        self.every, self.occupied, self.seen = every, occupied, list[Examples]()
        self._heat = Lattice(rules).scores if has_few_covers(rules) else per_ship_density
        self._rng, self._phases, self._move = np.random.default_rng(seeds), seeds % every, 0
        row, column = np.indices(rules.size).reshape(2, -1)
        depth = np.min([row, row[::-1], column, column[::-1]], axis=0)
        liking = self._rng.normal(*_RIM, (len(seeds), 1)) * 0.5**depth
        self._styles = self._rng.lognormal(liking, _JITTER)

    def scores(self, batch: Batch) -> Array:
        due = np.flatnonzero(self._move % self.every == self._phases[batch.lanes])
        if len(due):
            noted = batch.take(due)
            self.seen.append(Examples(self._labels(noted), *with_odds(noted)))
        self._move += 1
        heat = self._heat(batch) * self._styles[batch.lanes]
        heat[self._rng.random(len(batch)) < _WILD] = 1
        return np.asarray(heat)

    def _labels(self, batch: Batch) -> Array:
        if self.occupied is None:
            return MonteCarloSource(_LABEL_SAMPLES).heat(batch).astype(np.float32)
        return np.asarray(self.occupied[batch.lanes])
