"""The policy without search: score cells by their chances, bent toward a cheap way of finishing the hunt.

A game ends when the last ship is found, usually the smallest. So a shot is worth more when it

- may find a small ship, or one that is otherwise costly to find;
- lies on a *lattice* (every k-th diagonal) that can finish the hunt for a k-cell ship cheaply;
- covers placements that no rival cell covers well;
- would help the hunt even as a miss, when it is aimed at a ship already found.

How much more is set by a row of weights, chosen by the *phase*: how many ships are still unfound,
and whether the smallest of them is longer than two cells. With all weights 0 it plays greedily.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.arrays import copy
from sunkcost.kernels.core.boards import UNSHOT, Boards
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, inner, kernel, part
from sunkcost.kernels.core.loops import each, members
from sunkcost.kernels.policy.features import (
    F,
    Grid,
    add_neighbours,
    add_rivals,
    align,
    cover,
    highest,
    take_roots,
)
from sunkcost.kernels.sample.independent import Estimator, estimate, load, new_estimator

WEIGHTS = (
    *("ship +1", "ship +2", "ship +3", "own lattice", "own lattice +1", "own lattice +2"),
    *("smallest lattice", "lattice sharpness", "cost", "both ways", "rim", "inner rim"),
    *("beside", "diagonal", "two apart", "knight's move", "two diagonally", "three apart"),
    *("rival", "rival +1", "rival +2", "rival squared", "second rival", "second rival squared"),
    *("found", "found hunt", "found hunt squared", "found squared"),
)
"""The columns of a weight table [2, 5, len(WEIGHTS)]; +n is a ship n longer than the smallest unfound."""
_SHIP, _OWN, _SMALLEST = map(WEIGHTS.index, ("ship +1", "own lattice", "smallest lattice"))
_SHARPNESS, _COST, _BOTH_WAYS = map(WEIGHTS.index, ("lattice sharpness", "cost", "both ways"))
_RIM, _NEIGHBOURS, _RIVAL = map(WEIGHTS.index, ("rim", "beside", "rival"))
_RIVAL_SQUARED, _SECOND_RIVAL, _FINISH = map(WEIGHTS.index, ("rival squared", "second rival", "found"))
_LIKELY = 0.19
"""The chance from which a ship counts as unfound. Of five ships, if one is unfound, one is this likely."""
_FOUND, _UNFOUND, _ACROSS, _DOWN, _EITHER, _BOTH, _ALIGNED, _LATTICE, _FACTOR, _EMPTY, _RELATIVE, _SCORE = (
    range(12)
)
"""The rows of `Scorer.maps`. _EITHER is the sum of one shape's _ACROSS and _DOWN, and _BOTH their lesser."""


class Scorer(NamedTuple):
    """Working memory, reused from one position to the next. `features` explains spans and rows."""

    estimator: Estimator
    starts: Array  # [shapes, 2, row]: the chance of an unfound ship starting on a cell, across and down.
    mass: Array  # [shapes]
    cost: Array  # [2, longest]
    roots: Array  # [span] of int32
    maps: Array  # [_SCORE + 1, row]
    score: Array  # [span]: the result; 0 where no ship can be.
    score_bits: Array  # The same memory as int32, which sorts alike.


@part
def new_scorer(g: Geometry, board: Grid) -> Scorer:
    shapes, _, longest, span = board.lattices.shape
    row = span + (longest + 3) * (board.numbers + 1)
    starts, maps = np.zeros((shapes, 2, row), F), np.zeros((_SCORE + 1, row), F)
    cost, roots, score = np.empty((2, longest)), np.empty(span, np.int32), maps[_SCORE, :span]
    return Scorer(
        new_estimator(g, False), starts, np.empty(shapes), cost, roots, maps, score, score.view(np.int32)
    )


@inner
def _file_chances(g: Geometry, board: Grid, s: Scorer, allowed: Array) -> tuple[int, float]:
    """Fill `starts`, `mass` and the map of found ships. Returns the smallest unfound ship, and how many."""
    e, found = s.estimator, s.maps[_FOUND]
    for cell in range(len(s.score)):
        found[cell] = s.maps[_UNFOUND, cell] = s.score[cell] = 0
    for shape in range(len(s.mass)):
        s.mass[shape] = 0
    smallest, unfound = -1, 0.0
    for ship in range(len(g.length)):
        shape, mass = g.shape[ship], 0.0
        starts = s.starts[shape]
        for w in range(allowed.shape[1]):
            word = e.loose[ship, w]
            if word and mass == 0 and s.mass[shape] == 0:
                for cell in range(len(s.score)):
                    starts[0, cell] = starts[1, cell] = 0
            for p in members(word, w):
                starts[board.down[ship, p], g.cells[ship, p, 0]] += F(e.chance[ship, p])
                mass += e.chance[ship, p]
            for p in members(allowed[ship, w] & ~word, w):
                if e.chance[ship, p]:
                    for cell in each(g.cells[ship, p]):
                        found[cell] += F(e.chance[ship, p])
        s.mass[shape] += mass
        unfound += mass
        if mass > _LIKELY and (smallest < 0 or g.length[ship] < g.length[smallest]):
            smallest = ship
    return smallest, unfound


@inner
def _add_shapes(board: Grid, s: Scorer, smallest: int, weights: Array) -> None:
    """Score each cell by its chances of each unfound shape, the least of which has length `smallest`."""
    across, down, either, both = s.maps[_ACROSS], s.maps[_DOWN], s.maps[_EITHER], s.maps[_BOTH]
    span = len(s.score)
    sharpness, both_ways, least_cost = 0.3 * np.exp(weights[_SHARPNESS]), F(weights[_BOTH_WAYS]), 0.0
    for shape in range(len(board.lengths)):
        length = board.lengths[shape]
        if s.mass[shape] == 0:
            continue
        cover(s.starts[shape, 0], length, 1, span, across)
        cover(s.starts[shape, 1], length, board.numbers, span, down)
        for cell in range(span):
            one, other = across[cell], down[cell]
            either[cell], both[cell] = one + other, one if one < other else other
        cost, longer = take_roots(either, s.roots) / (s.mass[shape] * length**2), max(0, length - smallest)
        least_cost = cost if length == smallest else least_cost
        aligned = s.maps[_LATTICE if length == smallest else _ALIGNED]
        if longer < 3:
            align(board.lattices[shape], length, s.roots, sharpness / s.mass[shape], s.cost, aligned)
        worth, own = F(1), F(weights[_OWN + longer] if longer < 3 else 0.0)
        if longer and cost * least_cost > 0:
            dearness = np.log(cost * length / (least_cost * smallest))
            worth = F(np.exp(weights[_SHIP + min(longer, 3) - 1] + weights[_COST] * dearness))
        for cell in range(span):
            s.maps[_UNFOUND, cell] += either[cell]
            chance = either[cell] + both_ways * both[cell]
            s.score[cell] += worth * chance * (F(1) + own * (aligned[cell] - F(0.5)))


@inner
def _rescale(s: Scorer) -> None:
    """Take the scores so far as a share of the best."""
    top = highest(s.score_bits)
    scale = F(1) / s.score[top] if top >= 0 else F(0)
    for cell in range(len(s.score)):
        s.maps[_RELATIVE, cell] = s.score[cell] * scale


@inner
def _hunt(board: Grid, s: Scorer, smallest: int, weights: Array) -> None:
    """Fill `s.score` and its relative map with each cell's worth for finding the unfound ships."""
    _add_shapes(board, s, smallest, weights)
    factor, empty, relative, score = s.maps[_FACTOR], s.maps[_EMPTY], s.maps[_RELATIVE], s.maps[_SCORE]
    bonus, rim, inner_rim = F(weights[_SMALLEST]), F(weights[_RIM]), F(weights[_RIM + 1])
    for cell in range(len(s.score)):
        rims = rim * board.rims[0, cell] + inner_rim * board.rims[1, cell]
        factor[cell] = F(1) + bonus * (s.maps[_LATTICE, cell] - F(0.5)) + rims
        empty[cell] = s.maps[_UNFOUND, cell] == 0
    add_neighbours(board, empty, weights[_NEIGHBOURS:], factor)
    for cell in range(len(s.score)):
        score[cell] *= factor[cell]
    _rescale(s)
    for shape in range(len(board.lengths)):
        length, longer = board.lengths[shape], board.lengths[shape] - smallest
        if s.mass[shape] and 0 <= longer < 3:
            square = 0.0 if longer else weights[_RIVAL_SQUARED]
            add_rivals(s.starts[shape], length, board, relative, weights[_RIVAL + longer], square, score)
    _rescale(s)
    for shape in range(len(board.lengths)):
        if board.lengths[shape] == smallest:
            linear, square = weights[_SECOND_RIVAL], weights[_SECOND_RIVAL + 1]
            add_rivals(s.starts[shape], smallest, board, relative, linear, square, score)
    _rescale(s)


@inner
def rank(g: Geometry, board: Grid, s: Scorer, marks: Array, allowed: Array, table: Array, mirror: int) -> int:
    """Fill `s.score` from the estimator's chances. Returns the best cell, or -1 if no ship is left."""
    smallest, unfound = _file_chances(g, board, s, allowed)
    found, score = s.maps[_FOUND], s.score
    worth, hunt, hunt_squared, square = F(1), F(0), F(0), F(0)
    if smallest >= 0:
        weights = table[int(g.length[smallest] > 2), max(0, min(int(unfound + 0.49), table.shape[1]) - 1)]
        _hunt(board, s, g.length[smallest], weights)
        worth, hunt = F(np.exp(weights[_FINISH])), F(weights[_FINISH + 1])
        hunt_squared, square = F(weights[_FINISH + 2]), F(weights[_FINISH + 3])
    for cell in range(len(score)):
        useful = s.maps[_RELATIVE, cell] * (hunt + hunt_squared * s.maps[_RELATIVE, cell])
        total = score[cell] + worth * found[cell] * (F(1) + useful + square * found[cell])
        floor = F(1e-3) * (found[cell] + s.maps[_UNFOUND, cell])
        score[cell] = (total if total > floor else floor) * board.tie_break[mirror, cell] * F(floor > 0)
    for cell in range(len(marks)):
        score[cell] *= F(marks[cell] == UNSHOT)
    return highest(s.score_bits)


@kernel
def lattice_scores(g: Geometry, board: Grid, boards: Boards, table: Array, mirrors: Array) -> Array:
    """Scores [games, cells] for uniform fleets. `mirrors` [games] picks each game's order for ties."""
    s, out = new_scorer(g, board), np.empty(boards.marks.shape)
    marks, allowed = np.empty_like(boards.marks[0]), np.empty_like(boards.allowed[0])
    for game in range(len(out)):
        gone = load(g, boards, game, marks, allowed)
        estimate(g, s.estimator, marks, allowed, gone, 1)
        rank(g, board, s, marks, allowed, table, mirrors[game])
        copy(s.score[: len(marks)], out[game])
    return out
