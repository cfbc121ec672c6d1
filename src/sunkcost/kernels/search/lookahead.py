"""Exact lookahead: try the policy's best few shots, and see what each costs."""

import numpy as np

from sunkcost.kernels.core.jit import Array, kernel
from sunkcost.kernels.policy.quick import Quick, Setting
from sunkcost.kernels.search.tree import new_tree, plant
from sunkcost.kernels.search.value import NONE, OWN, WORTH_TRYING, Game, list_best, value

_WORTH_A_LOOK = 0.25
"""As WORTH_TRYING, for a first shot where there is time for forks."""


@kernel
def look_ahead(
    setting: Setting,
    quick: Quick,
    game: Game,
    marks: Array,
    layouts: Array,
    weights: Array,
    most: int,
    also: Array,
    memo: Array,
) -> tuple[Array, Array]:
    """At `most` so many shots, the policy's own first and `also` these, and their mean costs [2, shots]:
    plain, and forked. A shot that has no rival costs 0, unless `most` is 1: then the position is worked out.
    """
    tree, cells = new_tree(setting, layouts, marks, memo), np.empty(most + len(also), np.int64)
    plant(setting.geometry, tree, weights)
    value(setting, quick, tree, game, len(layouts), NONE)
    count = list_best(tree.scorer.score, _WORTH_A_LOOK if game.forks else WORTH_TRYING, cells[:most])
    for cell in also:
        cells[count], known = cell, 0
        while cells[known] != cell:
            known += 1
        count += known == count
    costs = np.zeros((2, count))
    if count > 1 or most == 1:
        for row in range(1 + (game.forks > 0)):
            play = Game(game.spare, game.forks * row, game.mirror, game.policy)
            for i in range(count):
                first = cells[i] if count > 1 else OWN
                costs[row, i] = costs[1, i] = value(setting, quick, tree, play, len(layouts), first)
    return cells[:count], costs
