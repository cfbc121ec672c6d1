"""Independent ladders of parallel tempering on one position, run in rounds that grow longer.

Each round sets the heats for the next. Only the last is measured, and those before it let the ladders
forget how they began.
"""

import numpy as np

from sunkcost.inference.cancelling import checkpoint
from sunkcost.inference.effort import GOAL
from sunkcost.inference.proposals import Guess
from sunkcost.inference.result import standard_error
from sunkcost.kernels.core.geometry import spread
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.sample.temper import Ladder, Seen, Target, climb

_MOST_FAULTS = 1024
_FIRST_ROUND, _FIRST_MEASURED = 8, 128
"""In scans."""


class Ladders:
    """One for each seed. Between them they may spend `work`, in units of about a nanosecond."""

    def __init__(self, guess: Guess, seeds: Array, work: int) -> None:
        self._guess, (ships, words), cells = guess, guess.allowed.shape, len(guess.marks)
        rungs = 6 + ships // 4
        self._heats = np.linspace(1, 0, rungs) ** 1.5
        self._ladders = [
            Ladder(
                np.zeros((rungs, ships), np.int64),
                np.zeros((rungs, cells), np.int8),
                np.full(rungs, -1),
                np.zeros(rungs, bool),
                np.arange(rungs),
                np.full(1, seed, np.uint64),
            )
            for seed in seeds
        ]
        moves = 2 * rungs * (45 * int(guess.geometry.length.sum()) + ships**2 * words * guess.offers.apart)
        credit = 3 * ships**2 * words + int(np.count_nonzero(guess.weights))
        self._left, self._scans = work // (len(seeds) * (moves + credit)), _FIRST_ROUND // 2
        """The scans that each ladder may still make, and those in the last round."""

    def find(self, least: int = 1) -> Array | None:
        """Run until so many ladders hold a layout, or half of the work is spent. Returns one, if any."""
        while True:
            self._run(2 * self._scans)
            held = [each.fleets[n] for each in self._ladders if each.faults[n := each.order[-1]] == 0]
            if len(held) >= least or self._left < 4 * self._scans:
                return held[0].copy() if held else None

    def measure(self, layout: Array) -> tuple[float, Array, Array, float]:
        """Run until the error meets the goal or the work is spent. Ladders that hold no layout get this one.

        Returns the position's total, its placements' chances, and its noise and doubt, as `Odds` holds them.
        """
        taken = self._guess.geometry.cells[range(len(layout)), layout]
        for each in self._ladders:
            if each.faults[n := each.order[-1]]:
                each.fleets[n], each.faults[n], each.fresh[n] = layout, 0, False
                each.ships_on[n] = np.bincount(taken[taken >= 0], minlength=len(self._guess.marks))
        while self._scans < _FIRST_MEASURED // 2:
            self._run(2 * self._scans)
        scans = max(min(2 * self._scans, self._left), _FIRST_MEASURED)
        while True:
            logs, chances, arrivals = self._run(scans)
            cells = spread(self._guess.geometry, chances)
            mean = cells.mean(axis=0)
            # Ladders count alike, whatever total each finds. That matters only between ways to hide.
            noise = cells - mean + np.outer(logs - logs.mean(), mean)
            # Layouts of a sort that none of n fresh arrivals was can still have a chance of about 1 / n.
            doubt = 1 / max(arrivals, 2)
            needed = max((standard_error(1, mean, noise) / GOAL) ** 2, doubt / GOAL)
            if needed <= 1 or self._left < 1.5 * scans:
                total = float(np.exp(logs.mean() + self._guess.log_scale))
                return total, chances.mean(axis=0), total * noise, total * doubt
            scans = int(scans * np.clip(1.3 * needed, 2, 8))
            scans = scans if 2 * scans < self._left else self._left

    def _run(self, scans: int) -> tuple[Array, Array, int]:
        """Each ladder's log chance that independent ships make a layout, and its placements' chances; and
        how many fresh layouts they all met."""
        guess, self._scans = self._guess, scans + scans % 2
        self._left -= self._scans
        target = Target(guess.marks, guess.allowed, guess.weights, guess.allowed[0].copy())
        powers, count = self._heats[:, None] ** np.arange(_MOST_FAULTS), len(self._ladders)
        faults, chances = np.zeros((count, *powers.shape)), np.zeros((count, *guess.weights.shape))
        arrivals = 0
        for ladder, *seen in zip(self._ladders, faults, chances, strict=True):
            checkpoint()
            arrivals += climb(guess.geometry, guess.offers, target, ladder, powers, self._scans, Seen(*seen))
        shares = faults[:, :-1, : np.nonzero(faults)[2].max() + 1] / self._scans
        cooling = (self._heats[1:] / self._heats[:-1])[:, None] ** np.arange(shares.shape[2])
        kept = (shares * cooling).sum(axis=2)
        logs = np.log(np.where(kept > 0, kept, 0.5 / self._scans)).sum(axis=1)
        self._respace(faults[:, :, : shares.shape[2]].mean(axis=0) / self._scans)
        return logs, 2 * chances / self._scans, arrivals

    def _respace(self, shares: Array) -> None:
        """From the `shares` [rungs, faults], choose heats at which all neighbours trade about as often."""
        faults = np.arange(shares.shape[1])
        more, ratios = np.maximum(faults[:, None] - faults, 0), self._heats[1:] / self._heats[:-1]
        refused = [1 - shares[rung] @ ratio**more @ shares[rung + 1] for rung, ratio in enumerate(ratios)]
        barrier = np.append(0, np.cumsum(np.maximum(refused, 0.02)))
        self._heats = np.interp(np.linspace(0, barrier[-1], len(barrier)), barrier, self._heats)
