"""The posterior of one position, by the best method that fits."""

from dataclasses import dataclass

import numpy as np

from sunkcost.errors import InputError
from sunkcost.game.position import Position
from sunkcost.inference.batch import Batch
from sunkcost.inference.possible import check_possible
from sunkcost.inference.sweep import PATIENT_BYTES, PROMPT_BYTES, count_layouts
from sunkcost.kernels.exact import MOST_FREE, count_cells
from sunkcost.kernels.jit import Array
from sunkcost.kernels.rng import derive
from sunkcost.kernels.sampler import sample_cells

_PROMPT, _PATIENT = 15 * 10**8, 10**12
"""Budgets for an exact count, in units of about a nanosecond."""
_POPULATIONS = 16
_SAMPLING_WORK = 4 * 10**7
"""Samples * ships squared * words that are drawn in about half a second."""


@dataclass(frozen=True, eq=False)
class Posterior:
    """What a position says about the fleet, every layout that agrees with it being equally likely."""

    position: Position
    grid: Array
    """[letters, numbers]: each cell's chance of holding a ship."""
    layouts: int | None
    """How many layouts agree with the position; None if sampled."""
    error: float = 0.0
    """The largest standard error of any cell's chance; 0 if exact."""

    @property
    def exact(self) -> bool:
        return self.layouts is not None

    @property
    def probability(self) -> dict[str, float]:
        """The grid by cell name."""
        return {self.position.rules.cell_name(cell): p for cell, p in enumerate(self.grid.ravel().tolist())}


def posterior(position: Position, *, exact: bool = False, seed: int = 0) -> Posterior:
    """Exact where that takes at most about two seconds, else sampled. With `exact`, wait or refuse."""
    check_possible(position)
    batch, rules = Batch.of([position], seed), position.rules
    crowded = len(rules.fleet) > MOST_FREE
    if crowded and (swept := count_layouts(batch, PATIENT_BYTES if exact else PROMPT_BYTES)):
        return Posterior(position, swept[1].reshape(rules.size), swept[0])
    prompt = _PROMPT // 3 if crowded else _PROMPT
    totals, covered = count_cells(batch.geometry, batch.boards, _PATIENT if exact else prompt)
    if totals[0] > 0:
        grid = (covered[0] / totals[0]).reshape(rules.size)
        return Posterior(position, grid, int(totals[0]) // rules.relabellings)
    if exact:
        raise InputError(
            f"an exact answer is out of reach here: it needs at most {MOST_FREE} ships unfound,"
            f" or a board that can be swept in {PATIENT_BYTES >> 20} MB"
        )
    return _sampled(position, batch)


def _sampled(position: Position, batch: Batch) -> Posterior:
    """Pool independent populations; their spread gives the error."""
    ships, words = batch.boards.allowed.shape[1:]
    samples = int(np.clip(_SAMPLING_WORK // (_POPULATIONS * ships**2 * words), 500, 20_000))
    copies = batch.take(np.zeros(_POPULATIONS, np.int64))
    totals, covered = sample_cells(
        batch.geometry, copies.boards, samples, derive(copies.seeds, np.arange(_POPULATIONS))
    )
    if np.count_nonzero(totals) < 2:
        raise InputError("this board is too crowded to sample, and too large to count")
    chances = covered.sum(axis=0) / totals.sum()
    residuals = (covered - np.outer(totals, chances)) / totals.mean()
    error = residuals.std(axis=0, ddof=1).max() / np.sqrt(_POPULATIONS)
    return Posterior(position, np.minimum(chances, 1).reshape(position.rules.size), None, float(error))
