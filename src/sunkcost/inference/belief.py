"""How an opponent is believed to hide their fleet.

A belief is made once for a game, and travels with each position in its `Batch`. The odds, the shot, the
shots left and the chance of winning all read it there, so they cannot disagree.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.jit import Array


class Way(NamedTuple):
    """A way to hide, in which a fleet is as likely as the product of its placements' weights."""

    share: float
    touch: str  # The touch rule that the opponent keeps to, which may be stricter than the game's.
    weights: Array  # [ships, slots]
    total: float  # The weight of all fleets.
    name: str = ""
    habit: str = ""  # What its weights say, to follow the words "They seem to".
    jostling: Array | float = 1.0
    """[ships, slots]: on the empty board, each placement's true chance over the quick estimate of it."""


@dataclass(frozen=True, eq=False)
class Belief:
    """A mixture of ways to hide and of whole fleets. With neither, every layout is equally likely."""

    ways: Sequence[Way] = ()
    fleets: Array = field(default_factory=lambda: np.empty((0, 0), np.int64))
    """[n, ships]: whole fleets that may come again."""
    shares: Array = field(default_factory=lambda: np.empty(0))  # [n]
    prior: str = "uniform"
    """The spec of the prior that it grew from."""

    @property
    def is_uniform(self) -> bool:
        return not self.ways and not len(self.shares)


UNIFORM = Belief()
