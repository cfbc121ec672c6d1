"""The exact cost of the quick policy in a position, summed over a weighted list of its layouts.

The policy is a function of the odds, so its games form a tree: each shot splits the list by the answers
that it gets. The list knows no rule and no prior. Every game has the same hits left, so a layout costs
its misses; or under a limit, 1 if they are more than can be spared. Subtrees recur often, within a search
and from one move to the next, and are kept in a memo, which changes the time but no result.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.bits import ONE, ZERO
from sunkcost.kernels.core.boards import HIT, MISS, UNSHOT
from sunkcost.kernels.core.jit import Array, i64, inner, routine
from sunkcost.kernels.core.rng import mix
from sunkcost.kernels.policy.quick import Quick, Setting, choose
from sunkcost.kernels.search.tree import Tree, digest, file_odds, split, tally, tally_whole

NO_LIMIT = 1 << 20
"""As the misses that can be spared."""
OWN, NONE = -1, -2
"""In place of a first shot: the policy's own; or none, which only leaves its scores in the tree's scorer."""
WORTH_TRYING = 0.6
"""A rival's least score, as a share of the best."""


class Game(NamedTuple):
    """What else the policy's play depends on."""

    spare: int
    forks: int  # At so many choices on each path, it plays the cheapest of its best few shots.
    mirror: int
    policy: int  # Tells these weights of the policy from any others that have used the memo.


@inner
def list_best(scores: Array, share: float, cells: Array) -> int:
    """Fill `cells` with those worth trying, best first, and return how many there are."""
    least = 0.0
    for count in range(len(cells)):
        cell = 0
        for other in range(len(scores)):
            cell = other if scores[other] > scores[cell] else cell
        if scores[cell] <= least:
            return count
        cells[count], least, scores[cell] = cell, max(least, share * scores[cell]), 0
    return len(cells)


@inner
def _enter(setting: Setting, quick: Quick, tree: Tree, game: Game, level: int, cell: int) -> None:
    """Start a node's shot at `cell`, or else the node: with its cost if known, or the policy's shot."""
    node, start, branched = tree.nodes[level], tree.nodes[level].start, cell == OWN and level > 0
    node.cost, node.cell, node.next = 0.0, -1, node.end
    if branched and (node.spare < 0 or node.end - start == 1):
        node.cost = node.weight * (node.spare < 0)
        return
    if level == 0:
        tally_whole(tree)
    elif not (branched and tree.branches[start].kept):
        tally(tree, start, node.end)
    key = digest(setting.geometry, tree, start, node.weight)
    if cell == OWN:
        key = mix(key, ((game.policy << 3 | game.mirror) << 3 | node.forks) << 21 | node.spare) | ONE
        kept = tree.memo[(key >> np.uint64(8)) & np.uint64(len(tree.memo) - 1)]
        if kept.key == key:
            node.cost = kept.mean * node.weight
            return
    file_odds(setting.geometry, tree, node.weight)
    if cell < 0:
        best = choose(setting, quick, tree.scorer, tree.marks, tree.allowed, game.mirror)
        if cell == NONE:
            return
        node.key, cell = key, best
        if node.forks and cell >= 0:
            node.rivals = list_best(tree.scorer.score, WORTH_TRYING, tree.rivals[level]) - 1
            node.forks -= node.rivals > 0
    if cell >= 0:
        node.cell, node.next = cell, start
        split(setting, tree, node.weight, cell, start, node.end)


@inner
def _open(tree: Tree, level: int, start: int, end: int, weight: int, spare: int, forks: int) -> None:
    node = tree.nodes[level]
    node.start, node.end, node.weight, node.spare, node.forks = start, end, weight, spare, forks
    node.key, node.best, node.rivals = ZERO, np.inf, 0


@routine
def value(setting: Setting, quick: Quick, tree: Tree, game: Game, rows: int, first: int) -> float:
    """The mean cost of the `rows` planted, after a `first` shot: a cell, OWN or NONE."""
    for i in range(rows):
        tree.order[0, i] = i
    _open(tree, 0, 0, rows, tree.whole[-1], game.spare, game.forks)
    level, cell, entering, limited = 0, first, True, game.spare != NO_LIMIT
    while True:
        if entering:
            _enter(setting, quick, tree, game, level, cell)
        node, entering = tree.nodes[level], True
        if node.next < node.end:
            branch, level, cell = tree.branches[node.next], level + 1, OWN
            tree.marks[node.cell] = MISS if branch.missed else HIT
            spare = node.spare - branch.missed * limited
            _open(tree, level, node.next, i64(branch.end), branch.weight, spare, node.forks)
            node.next = branch.end
            node.cost += branch.weight * branch.missed * (not limited)
            continue
        node.best = min(node.best, node.cost)
        if node.cell >= 0:
            tree.marks[node.cell] = UNSHOT
        if node.rivals:
            cell, node.rivals = tree.rivals[level, node.rivals], node.rivals - 1
            continue
        if node.key:
            kept = tree.memo[(node.key >> np.uint64(8)) & np.uint64(len(tree.memo) - 1)]
            kept.key, kept.mean = node.key, node.best / node.weight
        if level == 0:
            return float(node.best / node.weight)
        level, entering = level - 1, False
        tree.nodes[level].cost += node.best
