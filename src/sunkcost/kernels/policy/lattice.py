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
from sunkcost.kernels.core.vectors import WIDTH, larger, read, root, smaller, whole, write, zeros
from sunkcost.kernels.policy.features import (
    FIXED_POINT,
    REACH,
    F,
    Grid,
    add_neighbours,
    add_rivals,
    align,
    clear,
    cost_of,
    cover,
    highest,
    mark_empty,
    new_rows,
    peak,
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
_SECOND_RIVAL, _FINISH = map(WEIGHTS.index, ("second rival", "found"))
_LIKELY = 0.19
"""The chance from which a ship counts as unfound. Of five ships, if one is unfound, one is this likely."""
_FOUND, _UNFOUND, _CHANCE, _ROOTS, _ALIGNED, _LATTICE, _RELATIVE, _SCORE, _EMPTY = range(9)
_STARTS = _EMPTY + 2 * REACH + 1
"""The rows of `Scorer.maps`. From _STARTS on, each shape has two: the starts of its unfound ships."""


class Scorer(NamedTuple):
    """Working memory, reused from one position to the next. `features` explains maps."""

    estimator: Estimator
    mass: Array  # [shapes]
    cost: Array  # [2, longest]
    maps: Array
    score: Array  # [span]: the result; 0 where no ship can be.


@part
def new_scorer(g: Geometry, board: Grid) -> Scorer:
    shapes, _, longest, span = board.lattices.shape
    maps = new_rows(_STARTS + 2 * shapes, board.stride)
    return Scorer(
        new_estimator(g, False), np.empty(shapes), np.empty((2, longest)), maps, maps[_SCORE, :span]
    )


@inner
def _file_chances(g: Geometry, board: Grid, s: Scorer, allowed: Array) -> tuple[int, float]:
    """Fill the starts, `mass` and the map of found ships. Returns the smallest unfound ship, and how many."""
    e, maps = s.estimator, s.maps
    for row in _FOUND, _UNFOUND, _SCORE:
        clear(maps, row, board.span)
    for shape in range(len(s.mass)):
        s.mass[shape] = 0
    smallest, unfound = -1, 0.0
    for ship in range(len(g.length)):
        shape, mass = g.shape[ship], 0.0
        starts = _STARTS + 2 * shape
        for w in range(allowed.shape[1]):
            word = e.loose[ship, w]
            if word and mass == 0 and s.mass[shape] == 0:
                clear(maps, starts, board.span)
                clear(maps, starts + 1, board.span)
            for p in members(word, w):
                share = e.chance[ship, p]
                maps[starts, board.origins[ship, p]] += F(share)
                mass += share
            for p in members(allowed[ship, w] & ~word, w):
                chance = F(e.chance[ship, p])
                if chance:
                    for cell in each(g.cells[ship, p]):
                        maps[_FOUND, cell] += chance
        s.mass[shape] += mass
        unfound += mass
        if mass > _LIKELY and (smallest < 0 or g.length[ship] < g.length[smallest]):
            smallest = ship
    return smallest, unfound


@inner
def _add_shapes(board: Grid, s: Scorer, smallest: int, weights: Array) -> None:
    """Score each cell by its chances of each unfound shape, the least of which has length `smallest`."""
    maps, both_ways = s.maps, weights[_BOTH_WAYS]
    sharpness, least_cost = 0.3 * np.exp(weights[_SHARPNESS]), 0.0
    for shape in range(len(board.lengths)):
        length, starts, all_roots = board.lengths[shape], _STARTS + 2 * shape, zeros()
        if s.mass[shape] == 0:
            continue
        for at in range(0, board.span, WIDTH):
            across, down = (
                cover(maps, starts, length, 1, at),
                cover(maps, starts + 1, length, board.numbers, at),
            )
            either = across + down
            roots = whole(root(either) * FIXED_POINT)
            all_roots += roots
            write(roots, maps, _ROOTS, at)
            write(read(maps, _UNFOUND, at) + either, maps, _UNFOUND, at)
            write(either + both_ways * smaller(across, down), maps, _CHANCE, at)
        cost, longer = cost_of(all_roots) / (s.mass[shape] * length**2), max(0, length - smallest)
        least_cost = cost if length == smallest else least_cost
        aligned = _LATTICE if length == smallest else _ALIGNED
        if longer < 3:
            align(board, shape, maps, _ROOTS, sharpness / s.mass[shape], s.cost, aligned)
        worth, own = 1.0, weights[_OWN + longer] if longer < 3 else 0.0
        if longer and cost * least_cost > 0:
            dearness = np.log(cost * length / (least_cost * smallest))
            worth = np.exp(weights[_SHIP + min(longer, 3) - 1] + weights[_COST] * dearness)
        for at in range(0, board.span, WIDTH):
            more = worth * read(maps, _CHANCE, at) * (1 + own * (read(maps, aligned, at) - 0.5))
            write(read(s.score, at) + more, s.score, at)


@inner
def _rescale(s: Scorer) -> None:
    """Take the scores so far as a share of the best."""
    top = peak(s.score)
    scale = F(1) / top if top else F(0)
    for at in range(0, len(s.score), WIDTH):
        write(read(s.score, at) * scale, s.maps, _RELATIVE, at)


@inner
def _hunt(board: Grid, s: Scorer, smallest: int, weights: Array) -> None:
    """Fill `s.score` and its relative map with each cell's worth for finding the unfound ships."""
    _add_shapes(board, s, smallest, weights)
    maps, bonus, rim, inner_rim = s.maps, weights[_SMALLEST], weights[_RIM], weights[_RIM + 1]
    mark_empty(board, maps, _UNFOUND, _EMPTY)
    for at in range(0, board.span, WIDTH):
        rims = rim * read(board.rims, 0, at) + inner_rim * read(board.rims, 1, at)
        factor = 1 + bonus * (read(maps, _LATTICE, at) - 0.5) + rims
        factor = add_neighbours(board, maps, _EMPTY, weights[_NEIGHBOURS:], at, factor)
        write(read(s.score, at) * factor, s.score, at)
    _rescale(s)
    for first, lengths in (_RIVAL, 3), (_SECOND_RIVAL, 1):  # A weight for each length, then the square's.
        for shape in range(len(board.lengths)):
            length, longer = board.lengths[shape], board.lengths[shape] - smallest
            if s.mass[shape] and 0 <= longer < lengths:
                linear, square = weights[first + longer], 0.0 if longer else weights[first + lengths]
                add_rivals(board, maps, _STARTS + 2 * shape, length, _RELATIVE, linear, square, _SCORE)
        _rescale(s)


@inner
def rank(g: Geometry, board: Grid, s: Scorer, marks: Array, allowed: Array, table: Array, mirror: int) -> int:
    """Fill `s.score` from the estimator's chances. Returns the best cell, or -1 if no ship is left."""
    smallest, unfound = _file_chances(g, board, s, allowed)
    worth, hunt, hunt_squared, square = 1.0, 0.0, 0.0, 0.0
    if smallest >= 0:
        weights = table[int(g.length[smallest] > 2), max(0, min(int(unfound + 0.49), table.shape[1]) - 1)]
        _hunt(board, s, g.length[smallest], weights)
        worth, hunt = np.exp(weights[_FINISH]), weights[_FINISH + 1]
        hunt_squared, square = weights[_FINISH + 2], weights[_FINISH + 3]
    for at in range(0, board.span, WIDTH):
        relative, found = read(s.maps, _RELATIVE, at), read(s.maps, _FOUND, at)
        useful = relative * (hunt + hunt_squared * relative)
        score = read(s.score, at) + worth * found * (1 + useful + square * found)
        floor = 1e-3 * (found + read(s.maps, _UNFOUND, at))
        write(larger(score, floor) * read(board.tie_break, mirror, at) * (floor > 0), s.score, at)
    for cell in range(len(marks)):
        s.score[cell] *= F(marks[cell] == UNSHOT)
    return highest(board, s.score)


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
