"""What can be said of one large position without a search: where each ship can lie, and about how likely."""

from functools import cached_property

import numpy as np

from sunkcost.inference.batch import Batch
from sunkcost.inference.tables import pack, unpack
from sunkcost.kernels.core.boards import HIT
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.sample.loose import Offers
from sunkcost.kernels.sample.prune import prune

_ROUNDS = 200
_LEAST = 1e-100
"""No placement that can be used is left without a chance of being offered."""


def usable(batch: Batch, game: int, weights: Array | None = None) -> Array:
    """[ships, words]: the allowed placements, less those that are proved to have no chance."""
    allowed: Array = batch.boards.allowed[game].copy()
    if weights is not None:
        allowed &= pack(weights > 0)
    prune(batch.geometry, batch.boards.marks[game], allowed)
    return allowed


class Guess:
    """The ships taken as independent, with a pull toward each hit that puts one ship there on average.

    A layout covers each hit once, so the pulls scale the weight of every layout alike. They make a sampler's
    offers good, and do not change its answer.
    """

    def __init__(self, batch: Batch, game: int = 0, weights: Array | None = None) -> None:
        self.geometry, self.marks, self.rules = batch.geometry, batch.boards.marks[game], batch.rules
        self.allowed = usable(batch, game, weights)
        self.weights = unpack(self.allowed) * (1.0 if weights is None else weights)
        self.impossible = not self.allowed.any(axis=1).all()
        """Whether it is proved that no layout has any weight."""
        if not self.impossible:
            self._list()
            self._balance()

    def _list(self) -> None:
        """List the placements of the first ship of each kind, and under them their cells."""
        rows = [(shape, row.tobytes()) for shape, row in zip(self.geometry.shape, self.weights, strict=True)]
        self._kind = np.array([rows.index(row) for row in rows])
        self._copies = np.bincount(self._kind, minlength=len(rows))
        self._ship, self._placement = np.nonzero(self.weights * self._copies[:, None])
        cells = self.geometry.cells[self._ship, self._placement]
        self._owner, self._cell = np.nonzero(cells >= 0)[0], cells[cells >= 0].astype(np.int64)

    def _balance(self) -> None:
        """Iterative scaling. Where it runs away, the pulls prove that the ships cannot cover the hits."""
        hit, pull = self.marks >= HIT, np.zeros(len(self.marks))
        ship, owner, cell = self._ship, self._owner, self._cell
        _, starts, row = np.unique(ship, return_index=True, return_inverse=True)
        copies, weights = self._copies[ship], self.weights[ship, self._placement]
        hits = np.bincount(owner, hit[cell])
        for _ in range(_ROUNDS if hit.any() else 1):
            pulled = np.bincount(owner, pull[cell])
            most = np.maximum.reduceat(pulled, starts)
            # Some layout would have to collect all of the pull.
            self.impossible |= bool(copies[starts] @ most < pull.sum() - 1e-6)
            chances = weights * np.exp(pulled - most[row])
            sums = np.add.reduceat(chances, starts)
            self._chances = np.maximum(chances / sums[row], _LEAST)
            self.log_scale = float(copies[starts] @ (np.log(sums) + most) - pull.sum())
            """The log of a layout's weight over its chance among independent ships."""
            share = (copies * self._chances)[owner]
            covers, reach = (np.bincount(cell, each, len(hit))[hit] for each in (share, share * hits[owner]))
            pull[hit] -= np.log(covers).clip(-2, 2) * covers / reach

    @cached_property
    def offers(self) -> Offers:
        shape, listed = (len(self._kind), len(self.marks) + 1), np.arange(len(self._ship))
        owner = np.append(self._owner, listed)
        cell = np.append(self._cell, np.full_like(listed, len(self.marks)))
        lists = np.ravel_multi_index((self._ship[owner], cell), shape)
        order = np.argsort(lists, kind="stable")
        owner, lists = owner[order], lists[order]
        count, mass = (np.bincount(lists, each, np.prod(shape)) for each in (None, self._chances[owner]))
        first, running = count.cumsum() - count, np.append(0, (self._chances[owner] / mass[lists]).cumsum())
        return Offers(
            self._kind,
            first.reshape(shape)[self._kind],
            count.reshape(shape)[self._kind],
            mass.reshape(shape)[self._kind],
            self._placement[owner].astype(np.int16),
            running[1:] - running[first[lists]],
            (self.marks >= HIT).astype(np.int8),
            self.rules.touch != "any",
        )
