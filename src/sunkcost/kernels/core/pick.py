"""From scores to shots."""

import numpy as np

from sunkcost.kernels.core.bits import nth_member, size
from sunkcost.kernels.core.boards import UNSHOT
from sunkcost.kernels.core.jit import Array, Word, inner, kernel, part
from sunkcost.kernels.core.rng import below, mix

_TIE = 1e-12
"""Scores this close, relative to their size, differ only by the order in which they were summed."""


@inner
def move_seed(seed: int, shots: int) -> Word:
    """As `Batch.move_seeds`."""
    return mix(seed, shots) >> np.uint64(11)


@part
def new_ties(cells: int) -> tuple[Array, Array]:
    """A byte for each cell, and the same memory as a set, whose member 8n then stands for cell n."""
    words = np.zeros(cells // 8 + 1, np.uint64)
    return words.view(np.uint8), words


@inner
def take_best(open_: Array, best: float, ties: tuple[Array, Array], state: Array) -> int:
    """Any of the cells whose score ties with the `best`. Its score becomes minus infinity."""
    least, (tied, words) = best - _TIE * abs(best) if best < np.inf else best, ties
    for cell in range(len(open_)):
        tied[cell] = open_[cell] >= least
    chosen = nth_member(words, below(state, size(words))) >> 3
    open_[chosen] = -np.inf
    return chosen


@kernel
def top_cells(scores: Array, marks: Array, counts: Array, seeds: Array) -> Array:
    """The `counts` best unshot cells of each game, best first and padded with -1. Ties fall at random."""
    (games, cells), most = marks.shape, 0
    for count in counts:
        most = max(most, count)
    chosen = np.full((games, most), -1, np.int64)
    state, ties, open_ = np.empty(1, np.uint64), new_ties(cells), np.empty(cells, np.float64)
    for game in range(games):
        state[0] = seeds[game]
        for cell in range(cells):
            score = scores[game, cell]
            open_[cell] = -np.inf if marks[game, cell] != UNSHOT else score if score > -1e300 else -1e300
        for i in range(counts[game]):
            best = -np.inf
            for cell in range(cells):
                best = open_[cell] if open_[cell] > best else best
            if best == -np.inf:
                break
            chosen[game, i] = take_best(open_, best, ties, state)
    return chosen
