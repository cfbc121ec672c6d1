"""The quick policy, which the search plays out and the network refines: `lattice`, or else `margins`."""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.arrays import copy, copy_rows
from sunkcost.kernels.core.boards import UNSHOT, Boards
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, inner, kernel
from sunkcost.kernels.core.referee import Feedback
from sunkcost.kernels.policy.features import F, Grid, highest
from sunkcost.kernels.policy.lattice import Scorer, new_scorer, rank
from sunkcost.kernels.policy.margins import score_margins
from sunkcost.kernels.sample.independent import find_loose


class Setting(NamedTuple):
    """The rules, as the policy and the search need them."""

    geometry: Geometry
    feedback: Feedback
    board: Grid


class Quick(NamedTuple):
    table: Array  # The weights of `lattice`. If it is empty, the other two are those of `margins`.
    worths: Array
    margin: float


@inner
def choose(setting: Setting, quick: Quick, s: Scorer, marks: Array, allowed: Array, mirror: int) -> int:
    """Fill `s.score` from the estimator's `chance` and `loose`. Returns the best cell, or -1 for none."""
    g, board = setting.geometry, setting.board
    if len(quick.table):
        return rank(g, board, s, marks, allowed, quick.table, mirror)
    score_margins(g, marks, allowed, s.estimator.chance, quick.worths, quick.margin, s.maps[0], s.score)
    for cell in range(len(marks)):
        s.score[cell] *= board.tie_break[mirror, cell] * F(marks[cell] == UNSHOT)
    return highest(board, s.score)


@kernel
def quick_scores(setting: Setting, quick: Quick, boards: Boards, mirrors: Array, chances: Array) -> Array:
    """[games, cells] from given `chances` [games, ships, slots], which may come from any prior."""
    s, out = new_scorer(setting.geometry, setting.board), np.empty(boards.marks.shape)
    for game in range(len(out)):
        marks, allowed = boards.marks[game], boards.allowed[game]
        copy_rows(chances[game], s.estimator.chance)
        find_loose(setting.geometry, s.estimator, marks, allowed)
        choose(setting, quick, s, marks, allowed, mirrors[game])
        copy(s.score[: len(marks)], out[game])
    return out
