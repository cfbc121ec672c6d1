"""A volley's cells chosen together, by what hits are worth. `kernels.policy.volley` explains it."""

from typing import NamedTuple

import numpy as np

from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.wrecks import settle
from sunkcost.kernels.policy.volley import joint_volleys

_USUAL, _WIDEST = 3, 5
"""Shots in a volley."""


class Premiums(NamedTuple):
    """Every hit is worth 1, and some are worth more. Tuning these on duels gained nothing to speak of."""

    finding: float = 1.8  # A ship's first hit.
    aiming: float = 0.5  # Its second.
    sinking: float = 1.5  # Its last.
    widening: float = 0.35  # Added to finding and sinking for each shot in the volley above the usual.
    urgency: float = 1.0  # Gains on a ship that is already hit count this many times.


def choose(batch: Batch, chances: Array, counts: Array, premiums: Premiums) -> Array:
    """[games, max(counts)], padded with -1."""
    g = batch.geometry
    lengths, hits = g.length[:, None], np.arange(g.length.max() + 1)
    wide = premiums.widening * (np.minimum(counts, _WIDEST) - _USUAL)[:, None, None]
    worth = hits + (premiums.finding + wide) * (hits >= 1) + premiums.aiming * (hits >= 2) * (lengths > 2)
    worth += (premiums.sinking + wide) * (hits >= lengths)
    return joint_volleys(g, batch.boards.marks, chances, worth, premiums.urgency, counts, batch.move_seeds())


def ships_afloat(batch: Batch) -> Array:
    """[games]: those that are not known to be sunk."""
    return np.asarray(settle(batch.geometry, batch.boards).afloat.sum(axis=1))
