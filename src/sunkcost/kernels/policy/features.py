"""The per-cell features of the lattice policy.

A map is a float32 row of `span` cells (the board's, padded to whole vectors), with zeros on both sides so
that it can be read shifted. Placements are filed by first cell, in one map across and the next down. Every
feature is then a few loops over the vectors of shifted maps, which are named by their rows in one array.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.jit import Array, i64, inner, part
from sunkcost.kernels.core.vectors import LINE, WIDTH, Vector, larger, largest, read, total, write, zeros

F = np.float32
REACH = 3
"""How far a neighbour can be."""
FIXED_POINT = 4096
"""Roots are whole numbers of these parts, so that their sums do not depend on the order."""


class Grid(NamedTuple):
    """What the policy knows of the board's shape."""

    lattices: Array  # [shapes, 2, longest, span]: 1 on each of a shape's lattices, in both slants.
    rims: Array  # [2, span]: 1 on the rim, and 1 next to it.
    columns: Array  # [2 * REACH + 1, span]: 1 where each step across can end, if it began on the board.
    offsets: Array  # [offsets, 3]: the distance to a later neighbour, its step across, and its kind.
    tie_break: Array  # [symmetries, span]: just over 1, rising through each mirror image of the board.
    countdown: Array  # [span]: from `span` to 1.
    origins: Array  # [ships, slots]: a placement's first cell, plus `stride` if it runs down.
    lengths: Array  # [shapes]
    numbers: int
    span: int
    stride: int  # The length of a row of maps.


@part
def new_rows(rows: int, length: int) -> Array:
    """Zeros that begin on a cache line, as a vector that straddles two is slower."""
    spare = np.zeros(rows * length + LINE, F)
    first = -i64(spare.ctypes.data >> 2) % LINE
    return spare[first : first + rows * length].reshape(rows, length)


@inner
def clear(maps: Array, row: int, span: int) -> None:
    for at in range(0, span, WIDTH):
        write(zeros(), maps, row, at)


@inner
def cover(maps: Array, starts: int, length: int, step: int, at: int) -> Vector:
    """From the chances of starting on each cell, in one direction, to those of covering it."""
    chance = read(maps, starts, at)
    for i in range(1, length):
        chance += read(maps, starts, at - i * step)
    return chance


@inner
def cost_of(roots: Vector) -> float:
    """Trying cells of chances p in the best order takes about (sum of sqrt p)^2 / 2 shots (Arikan, 1996)."""
    return float((np.float64(total(roots)) / FIXED_POINT) ** 2)


@inner
def align(board: Grid, shape: int, maps: Array, roots: int, sharpness: float, cost: Array, out: int) -> None:
    """Near 1 on the lattice that is cheapest to finish, and less on the others. `cost` is scratch."""
    length = board.lengths[shape]
    least, slants = np.inf, 2 if length > 2 else 1
    for slant in range(slants):
        for k in range(length):
            on_lattice = zeros()
            for at in range(0, board.span, WIDTH):
                on_lattice += read(maps, roots, at) * read(board.lattices, shape, slant, k, at)
            cost[slant, k] = cost_of(on_lattice)
            least = min(least, cost[slant, k])
    for at in range(0, board.span, WIDTH):
        best = zeros()
        for slant in range(slants):
            for k in range(length):
                excess = sharpness * (cost[slant, k] - least)
                best = larger(1 / (1 + excess + excess**2) * read(board.lattices, shape, slant, k, at), best)
        write(best, maps, out, at)


@inner
def add_rivals(
    board: Grid, maps: Array, starts: int, length: int, relative: int, linear: float, square: float, out: int
) -> None:
    """Adjust each placement's worth to a cell by the `relative` score of its cells on either side."""
    for at in range(0, board.span, WIDTH):
        score = read(maps, out, at)
        for way in range(2):
            step = board.numbers if way else 1
            for i in range(length):
                first, last = at - i * step, at + (length - 1 - i) * step
                before, after = at - step if i else last, at + step if last > at else first
                rival = larger(read(maps, relative, before), read(maps, relative, after)) - 0.7
                score += read(maps, starts + way, first) * rival * (linear + square * rival)
        write(score, maps, out, at)


@inner
def mark_empty(board: Grid, maps: Array, source: int, out: int) -> None:
    """Fill a row from `out` on for each step across: 1 where it can end on a cell that is 0 in `source`."""
    for at in range(0, board.span, WIDTH):
        empty = read(maps, source, at) == 0
        for across in range(2 * REACH + 1):
            write(empty * read(board.columns, across, at), maps, out + across, at)


@inner
def add_neighbours(board: Grid, maps: Array, empty: int, weights: Array, at: int, sums: Vector) -> Vector:
    """Add a weight for each empty neighbour, by its kind."""
    for n in range(len(board.offsets)):
        shift, across, weight = board.offsets[n, 0], board.offsets[n, 1], weights[board.offsets[n, 2]]
        sums += weight * read(maps, empty + REACH + across, at + shift)
        sums += weight * read(maps, empty + REACH - across, at - shift)
    return sums


@inner
def peak(score: Array) -> F:
    """The highest of [span] scores, and at least 0."""
    top = zeros()
    for at in range(0, len(score), WIDTH):
        top = larger(read(score, at), top)
    return F(largest(top))


@inner
def highest(board: Grid, score: Array) -> int:
    """The first cell with the highest score, or -1 if none is positive."""
    top, first = peak(score), zeros()
    for at in range(0, board.span, WIDTH):
        first = larger((read(score, at) == top) * read(board.countdown, at), first)
    return board.span - int(largest(first)) if top else -1
