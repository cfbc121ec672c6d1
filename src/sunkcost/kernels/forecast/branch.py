"""The positions that a shot can lead to."""

import numpy as np

from sunkcost.kernels.core.answers import list_answers, listed, new_answers
from sunkcost.kernels.core.boards import Boards, announce
from sunkcost.kernels.core.geometry import Geometry, share_alike
from sunkcost.kernels.core.jit import Array, kernel
from sunkcost.kernels.core.referee import Feedback

BRANCH = np.dtype(
    [
        ("game", np.int64),
        ("mark", np.int64),
        ("ships", np.int64),
        ("revealed", np.int64),
        ("chance", np.float64),
    ]
)
_NEGLIGIBLE = 1e-13
"""What rounding leaves of the chance of a miss on a sure hit."""


@kernel
def list_branches(
    g: Geometry, feedback: Feedback, boards: Boards, cells: Array, chances: Array, uniform: bool
) -> Array:
    """Each answer that has a chance, for a shot at a cell in each game. `chances` may be overwritten.

    Only for `uniform` fleets are twins equally likely to be named.
    """
    answers, count = new_answers(g, 1)[0], 0
    branches = np.empty(len(cells) * len(answers), BRANCH)
    for game, cell in enumerate(cells):
        marks, allowed = boards.marks[game], boards.allowed[game]
        if uniform:
            share_alike(g, allowed, chances[game])
        for i in range(list_answers(g, feedback, marks, allowed, cell, chances[game], answers)):
            if abs(answers[i].chance) > _NEGLIGIBLE:
                branch, count = branches[count], count + 1
                branch.game, branch.chance = game, answers[i].chance
                branch.mark, branch.ships, branch.revealed = listed(answers, i)
    return branches[:count]


@kernel
def announce_each(g: Geometry, boards: Boards, cells: Array, answers: Array, silent: bool) -> None:
    """One shot in each game, with its answer from `answers` of BRANCH."""
    for game, cell in enumerate(cells):
        announce(g, boards, game, cell, listed(answers, game), silent)
