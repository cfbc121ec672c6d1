"""Layouts that count for the product of their placements' weights [ships, slots]."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Way
from sunkcost.inference.tables import tables, unpack
from sunkcost.kernels.core.boards import HIT
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.sample import smc


@lru_cache(maxsize=8)
def coverage(rules: Rules) -> Array:
    """[ships, slots, longest]: each placement's cells, padded with `rules.cells`, as are the spare slots."""
    return np.asarray(tables(rules).geometry.cells[..., :-1].astype(int) % (rules.cells + 1))


def gather(rules: Rules, values: Array, padding: float) -> Array:
    """[ships, slots, longest]: the `values` [cells] under each placement."""
    return np.asarray(np.append(values, padding)[coverage(rules)])


def levelled(rules: Rules, weights: Array | float) -> Array:
    """The same weights with none in the spare slots, and a mean of 1 for each ship that has any."""
    real = coverage(rules)[:, :, 0] < rules.cells
    kept = np.where(real, weights, 0.0)
    means = kept.sum(axis=1, keepdims=True) / real.sum(axis=1, keepdims=True)
    return np.asarray(kept / np.where(means > 0, means, 1))


def is_even(rules: Rules, weights: Array) -> bool:
    return bool((weights == levelled(rules, 1.0)).all())


def under(batch: Batch, touch: str) -> Batch:
    """The same positions if ships keep to a touch rule as strict as the real one, or stricter."""
    if touch == batch.rules.touch:
        return batch
    strict = empty_board(batch.rules, touch).tables
    games, hits = np.nonzero(batch.boards.marks >= HIT)
    g, allowed = strict.geometry, batch.boards.allowed.copy()
    np.bitwise_and.at(allowed, games, ~g.beside[g.shape, hits[:, None]])
    return replace(batch, tables=strict, boards=batch.boards._replace(allowed=allowed))


def ways(batch: Batch, game: int) -> Sequence[Way]:
    """Those of a game's belief. Uniform fleets are one way, with an empty table of weights."""
    plain = Way(1, batch.rules.touch, np.empty((0, 0)), 1)
    return [plain] if batch.is_uniform else batch.belief(game).ways


class Sample(NamedTuple):
    fleets: Array  # [n, ships]
    weights: Array  # [n]: all above 0. Their sum estimates the weight of all layouts.

    def by_placement(self, slots: int) -> Array:
        """[ships, slots]: the weight of the fleets that use each placement."""
        return np.array([np.bincount(ship, self.weights, slots) for ship in self.fleets.T], float)


def sample(batch: Batch, weights: Array, samples: int, seed: int, game: int = 0) -> Sample:
    """The fleets that survive out of so many, for one position of a batch."""
    marks, allowed = batch.boards.marks[game], batch.boards.allowed[game]
    fleets, shares = smc.sample(batch.geometry, marks, allowed, weights, samples, seed)
    return Sample(fleets[shares > 0], shares[shares > 0])


def agreeing(batch: Batch, game: int, fleets: Array, weights: Array) -> Sample:
    """Those of some whole fleets [n, ships] that agree with one position of a batch."""
    ships, hit = np.arange(len(batch.rules.fleet)), np.append(batch.boards.marks[game] >= HIT, False)
    agree = np.flatnonzero(unpack(batch.boards.allowed[game])[ships, fleets].all(axis=1))
    agree = agree[hit[coverage(batch.rules)[ships, fleets[agree]]].sum(axis=(1, 2)) == hit.sum()]
    return Sample(fleets[agree], weights[agree])


@lru_cache(maxsize=32)
def empty_board(rules: Rules, touch: str) -> Batch:
    return Batch.empty(replace(rules, touch=touch), np.zeros(1, np.int64))
