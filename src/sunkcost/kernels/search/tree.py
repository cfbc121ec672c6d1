"""A weighted list of layouts, the odds in a stretch of it, and how a shot splits that by its answers.

A layout is a row of *slots*, each a ship's number times the slots of one ship, plus its placement, and so an
index that runs on from the first ship's table. Weights are integers, so the odds after one answer to a shot
are exactly what the other answers leave.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.bits import ZERO, bit
from sunkcost.kernels.core.boards import HIT, UNSHOT
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, Word, i64, inner, part
from sunkcost.kernels.core.loops import each, members
from sunkcost.kernels.core.referee import answer_if
from sunkcost.kernels.core.rng import mix
from sunkcost.kernels.policy.lattice import Scorer, new_scorer
from sunkcost.kernels.policy.quick import Setting

_KEPT = np.dtype([("key", np.uint64), ("mean", np.float64)])
_COUNTS = ("weight", "cell", "start", "next", "end", "spare", "forks", "rivals")
_NODE = np.dtype([("key", "u8"), ("cost", "f8"), ("best", "f8"), *((name, "i8") for name in _COUNTS)])
"""The memo's key or 0; its shot's cost so far; the least cost of its earlier shots; its weight; its shot; its
stretch, and how far that is visited; the misses to spare; the forks left below it; its shots still to try."""
_ANSWER = np.dtype([("said", np.int64), ("weight", np.int64), ("next", np.int64)])
_BRANCH = np.dtype(
    [("weight", np.int64), ("end", np.int32), ("missed", np.bool_), ("kept", np.bool_)], align=True
)
_MOST_ANSWERS = 1 << 12
_FORK = 4
"""The shots tried at a fork."""
_PARTS = np.pi * 2**35
"""The memo tells chances apart to one of so many parts. No simple fraction of it is a round number."""


class Tree(NamedTuple):
    """A list and working memory. A node is a stretch of `order`, which its children's stretches make up."""

    layouts: Array  # [n, ships still to find] of slots.
    columns: Word  # Its columns as a set. LLVM would unroll a loop over a range, which so few do not repay.
    weights: Array  # [n]
    covered: Array  # [words of cells, n]
    order: Array  # [3, n]: rows of the list; and as scratch, those that a split moves, and their answers.
    branches: Array  # [n]: at the start of each stretch that a split makes.
    marks: Array  # [cells]
    nodes: Array  # [levels]
    rivals: Array  # [levels, _FORK]
    whole: Array  # [slots + 1]: the weight of each in the whole list; and last, the list's own.
    mass: Array  # [slots]: the same in the node last entered.
    slots: Array  # Those that may have any; and last, how many they are.
    hits: Array  # The hits that they cover; and last, how many.
    says: Array  # [slots]: the number of each one's answer. A miss is 0.
    salts: Array  # [slots + cells]: a random word for each.
    answers: Array
    allowed: Array  # [ships, words]
    scorer: Scorer
    memo: Array  # [a power of two]


def new_memo(megabytes: int) -> Array:
    return np.zeros(1 << ((megabytes << 20) // _KEPT.itemsize).bit_length() - 1, _KEPT)


@part
def new_tree(setting: Setting, layouts: Array, marks: Array, memo: Array) -> Tree:
    g, (n, columns), cells = setting.geometry, layouts.shape, len(marks)
    ships, words = len(g.length), g.through.shape[2]
    slots = ships * 64 * words
    salts = np.empty(slots + cells, np.uint64)
    for i in range(len(salts)):
        salts[i] = mix(ZERO, i)
    return Tree(
        layouts,
        np.uint64((1 << columns) - 1),
        np.empty(n, np.int64),
        np.empty(((cells + 63) // 64, n), np.uint64),
        np.empty((3, n), np.int32),
        np.empty(n, _BRANCH),
        marks.copy(),
        np.empty(cells + 2, _NODE),
        np.empty((cells + 2, _FORK), np.int64),
        np.empty(slots + 1, np.int64),
        np.empty(slots, np.int64),
        np.empty(slots + 2, np.int64),
        np.empty(cells + 2, np.int64),
        np.empty(slots, np.int64),
        salts,
        np.empty(_MOST_ANSWERS, _ANSWER),
        np.empty((ships, words), np.uint64),
        new_scorer(g, setting.board),
        memo,
    )


@inner
def plant(g: Geometry, tree: Tree, weights: Array) -> None:
    """Take in the first of `layouts`, one for each of these weights."""
    total = 0.0
    for given in weights:
        total += given
    scale = 2.0 ** (61 - int(np.log2(total)))
    tree.whole[:] = 0
    for row in range(len(weights)):
        tree.weights[row] = weight = int(np.ceil(weights[row] * scale))
        tree.whole[-1] += weight
        for w in range(len(tree.covered)):
            tree.covered[w, row] = ZERO
        for column in members(tree.columns, 0):
            slot = tree.layouts[row, column]
            tree.whole[slot] += weight
            for cell in each(g.cells[0, slot]):
                tree.covered[cell >> 6, row] |= bit(cell)


@inner
def tally_whole(tree: Tree) -> None:
    listed = 0
    for slot in range(len(tree.mass)):
        tree.mass[slot], tree.slots[listed] = tree.whole[slot], slot
        listed += tree.whole[slot] > 0
    tree.slots[-1] = listed


@inner
def tally(tree: Tree, start: int, end: int) -> None:
    """Fill `mass` and `slots` afresh for a stretch."""
    for slot in tree.slots[: tree.slots[-1]]:
        tree.mass[slot] = 0
    listed = 0
    for i in range(start, end):
        row = tree.order[0, i]
        weight = tree.weights[row]
        for column in members(tree.columns, 0):
            slot = tree.layouts[row, column]
            before = tree.mass[slot]
            tree.mass[slot], tree.slots[listed] = before + weight, slot
            listed += before == 0
    tree.slots[-1] = listed


@inner
def digest(g: Geometry, tree: Tree, start: int, weight: int) -> Word:
    """A hash of a node's odds and hits. It fills `hits`, and drops the `slots` that have no mass left."""
    key, scale, listed, hits = ZERO, _PARTS / weight, 0, 0
    for slot in tree.slots[: tree.slots[-1]]:
        mass = tree.mass[slot]
        key += tree.salts[slot] * np.uint64(i64(mass * scale + 0.5))
        tree.slots[listed] = slot
        listed += mass > 0
    for column in members(tree.columns, 0):  # Any one layout covers all the hits.
        slot = tree.layouts[tree.order[0, start], column]
        of_hits, afloat = ZERO, tree.mass[slot] < weight
        for cell in each(g.cells[0, slot]):
            hit, tree.hits[hits] = tree.marks[cell] >= HIT, cell
            of_hits += tree.salts[len(tree.mass) + cell] * np.uint64(hit)
            afloat, hits = afloat | (tree.marks[cell] == UNSHOT), hits + hit
        # Where a sure wreck lies matters no more.
        key = key + of_hits if afloat else key - tree.salts[slot] * np.uint64(i64(weight * scale + 0.5))
    tree.slots[-1], tree.hits[-1] = listed, hits
    return key


@inner
def file_odds(g: Geometry, tree: Tree, weight: int) -> None:
    """After `digest`, fill `allowed`, and the chances and loose placements that the policy reads."""
    e, allowed = tree.scorer.estimator, tree.allowed
    allowed[:] = ZERO
    for slot in tree.slots[: tree.slots[-1]]:
        e.chance.flat[slot], tree.says[slot] = tree.mass[slot] / weight, 0
        allowed.flat[slot >> 6] |= bit(slot)
    for ship in range(len(allowed)):
        for w in range(allowed.shape[1]):
            word, i = allowed[ship, w], 0
            while word and i < tree.hits[-1]:
                word, i = word & ~g.through[g.shape[ship], tree.hits[i], w], i + 1
            e.loose[ship, w] = word


@inner
def _list_answers(setting: Setting, tree: Tree, weight: int, cell: int) -> int:
    """Fill `answers` and `says` for a shot, and return how many answers there are."""
    g, answers, count = setting.geometry, tree.answers, 1
    answers[0].weight, answers[0].next = weight, 0
    for ship in range(len(tree.allowed)):
        for w in range(tree.allowed.shape[1]):
            for p in members(tree.allowed[ship, w] & g.through[g.shape[ship], cell, w], w):
                said, new, number = answer_if(g, setting.feedback, tree.marks, ship, p), answers[count], 1
                new.said, new.weight, new.next = (said.ships << 16 | said.revealed + 1) << 2 | said.mark, 0, 0
                while answers[number].said != new.said:
                    number += 1
                slot = ship * g.cells.shape[1] + p
                tree.says[slot], count = number, max(count, number + 1)
                answers[number].weight += tree.mass[slot]
                answers[0].weight -= tree.mass[slot]
    return count


@inner
def split(setting: Setting, tree: Tree, weight: int, cell: int, start: int, end: int) -> None:
    """Sort a stretch by the answers to a shot. One is *kept*: it comes first, and `mass` is left to it."""
    answers, count = tree.answers, _list_answers(setting, tree, weight, cell)
    kept, moved, covered = (
        int(count == 2 and answers[1].weight > answers[0].weight),
        0,
        tree.covered[cell >> 6],
    )
    for i in range(start, end if answers[kept].weight < weight else start):
        row = tree.order[0, i]
        tree.order[0, i - moved] = tree.order[1, moved] = row
        moved += (covered[row] & bit(cell) != 0) != kept
    for i in range(moved):
        row, number = tree.order[1, i], 0
        its_weight = tree.weights[row]
        for column in members(tree.columns, 0):
            slot = tree.layouts[row, column]
            tree.mass[slot] -= its_weight
            number += tree.says[slot]
        tree.order[2, i] = number
        answers[number].next += 1
    answers[kept].next = end - start - moved
    for turn in range(count):
        answer, branch = answers[turn ^ kept], tree.branches[start]
        if answer.next:
            branch.weight, branch.end = answer.weight, start + answer.next
            branch.missed, branch.kept = turn == kept, turn == 0
            answer.next, start = start, branch.end
    for i in range(moved):
        answer = answers[tree.order[2, i]]
        tree.order[0, answer.next] = tree.order[1, i]
        answer.next += 1
