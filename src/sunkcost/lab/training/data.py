"""Positions to learn from, with their labels."""

from typing import NamedTuple

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.lattice import Lattice
from sunkcost.arena.games import play_solo
from sunkcost.arena.seeds import game_seeds
from sunkcost.game import Rules
from sunkcost.heatmaps.model import CnnModel
from sunkcost.heatmaps.planes import planes, with_odds
from sunkcost.heatmaps.sources import MonteCarloSource
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import has_few_covers
from sunkcost.inference.odds import per_ship_density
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
    labels: Array
    """[positions, cells]: each cell's chance of holding a ship."""
    inputs: tuple[Array, ...]
    """The network's arguments, the first of which is [positions, planes, letters, numbers]."""

    @staticmethod
    def join(parts: "list[Examples]") -> "Examples":
        inputs = zip(*(part.inputs for part in parts), strict=True)
        return Examples(np.concatenate([part.labels for part in parts]), tuple(map(np.concatenate, inputs)))

    def mirrored(self, mirrors: Array, rng: np.random.Generator) -> "Examples":
        """Positions of planes alone, each under a random one of the symmetries [symmetries, cells]."""
        (planes,) = self.inputs
        cells = mirrors.astype(np.int16)[rng.integers(len(mirrors), size=len(self.labels))]
        flat = np.take_along_axis(planes.reshape(*planes.shape[:2], -1), cells[:, None], axis=2)
        return Examples(np.take_along_axis(self.labels, cells, axis=1), (flat.reshape(planes.shape),))


def is_uniform(source: FleetSource) -> bool:
    """Uniform fleets have a known posterior, which is a far less noisy label than one fleet's cells."""
    return source.listed is None and not source.cls and source.label.strip().lower() == "uniform"


class Explorer(Agent):
    """Plays a little carelessly, and notes positions. The hidden fleets go into the labels alone."""

    def examples(self, source: FleetSource, seed: int, role: str, numbers: range) -> Examples:
        placer, games = source.placer(self.rules), np.array(numbers)
        placer.begin_match(len(games))
        fleets = placer.place(game_seeds(seed, f"{role} fleet", games), games)
        self._occupied = None if is_uniform(source) else hide(placer.tables.geometry, fleets).owner >= 0
        self._seen: list[Examples] = []
        play_solo(self, game_seeds(seed, f"{role} shooter", games), fleets)
        return Examples.join(self._seen)

    def note(self, batch: Batch, *inputs: Array) -> None:
        if self._occupied is None:
            labels: Array = MonteCarloSource(_LABEL_SAMPLES).heat(batch).astype(np.float32)
        else:
            labels = self._occupied[batch.lanes]
        self._seen.append(Examples(labels, inputs))


class Sampler(Explorer):
    """Notes one move in `every`, of games that cost far less than learning from a position does.

    The positions of one game share their label, so a few from many games teach more than all from a few.
    The right answer in a position does not depend on who led there, so a quick policy can play.
    """

    def __init__(self, rules: Rules, every: int) -> None:
        super().__init__(rules)
        self.every = every

    def begin_game(self, seeds: Array) -> None:
        self._heat = Lattice(self.rules).scores if has_few_covers(self.rules) else per_ship_density
        self._rng, self._phases, self._move = np.random.default_rng(seeds), seeds % self.every, 0
        row, column = np.indices(self.rules.size).reshape(2, -1)
        depth = np.min([row, row[::-1], column, column[::-1]], axis=0)
        liking = self._rng.normal(*_RIM, (len(seeds), 1)) * 0.5**depth
        self._styles = self._rng.lognormal(liking, _JITTER)

    def scores(self, batch: Batch) -> Array:
        if len(due := np.flatnonzero(self._move % self.every == self._phases[batch.lanes])):
            noted = batch.take(due)
            self.note(noted, *with_odds(noted))
        self._move += 1
        heat = self._heat(batch) * self._styles[batch.lanes]
        heat[self._rng.random(len(batch)) < _WILD] = 1
        return np.asarray(heat)


class SelfPlayer(Explorer):
    """For a version 1 model: notes every move, and plays by the model `graph` or else by density."""

    def __init__(self, rules: Rules, graph: bytes | None) -> None:
        super().__init__(rules)
        self.graph = graph

    def begin_game(self, seeds: Array) -> None:
        self._heat = CnnModel(self.graph).chances if self.graph else per_ship_density

    def scores(self, batch: Batch) -> Array:
        self.note(batch, planes(batch))
        heat, rng = self._heat(batch), np.random.default_rng(batch.move_seeds(2))
        heat[rng.random(len(batch)) < _WILD] = 1
        return np.asarray(heat * rng.lognormal(0, _JITTER, heat.shape))
