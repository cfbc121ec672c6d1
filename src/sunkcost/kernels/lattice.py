"""The policy without search: score cells by their chances, bent toward a cheap way of finishing the hunt.

A game ends when the last ship is found, usually the smallest. So a shot is worth more when it

- may find a small ship rather than a large one;
- lies on a *lattice* (every k-th diagonal) that can finish the hunt for a k-cell ship cheaply;
- covers placements that no other good cell covers.

How much more is set by a row of weights, chosen by the *phase*: how many ships are still unfound,
and whether the smallest of them is longer than two cells.

Maps are float32 rows of `span` cells, and placements are filed by direction and first cell, so that
every step is a flat loop over shifted rows, which compiles to vector instructions. Sums across a map
are taken in integers, so the policy plays alike whatever a processor's vector width.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.bits import ONE, lowest
from sunkcost.kernels.boards import HIT, UNSHOT, Boards
from sunkcost.kernels.estimate import Estimator, estimate, load, new_estimator
from sunkcost.kernels.geometry import Geometry, cell_of
from sunkcost.kernels.jit import Array, inner, kernel

WEIGHTS = (
    *("ship +1", "ship +2", "ship +3", "own lattice", "own lattice +1", "own lattice +2"),
    *("smallest lattice", "lattice sharpness", "rim", "inner rim", "open hits"),
    *("rival", "rival squared", "rival +1", "second rival", "second rival squared"),
)
"""The columns of a weight table [2, 5, len(WEIGHTS)]; +n is a ship n longer than the smallest unfound."""
_SHIP, _OWN, _SMALLEST, _SHARPNESS, _RIM, _INNER, _OPEN, _RIVAL, _RIVAL_NEXT, _SECOND = (
    0,
    3,
    6,
    7,
    8,
    9,
    10,
    11,
    13,
    14,
)
_LIKELY = 0.3
"""The chance from which a ship counts as unfound."""
_F = np.float32
_U = np.uint64


class Board(NamedTuple):
    """What the policy knows of the board's shape, as float32 [..., span] unless said."""

    lattice: Array
    """[shapes, 2, longest, span] of int32: all bits set on each of the lattices, in both slants."""
    rim: Array
    """[2, span]: 1 on the rim, and 1 next to it."""
    tie_break: Array
    """[symmetries, span]: just over 1, rising through each mirror image of the board."""
    lengths: Array
    """[shapes] of int64"""
    numbers: int


class Scorer(NamedTuple):
    """Working memory, reused from one position to the next. Rows have room to shift past `span`."""

    estimator: Estimator
    starts: Array
    """[shapes, 2, row]: the chance of an unfound ship starting on a cell, across and down."""
    mass: Array
    """[shapes]"""
    cost: Array
    """[2, longest]"""
    maps: Array
    """[7, row]"""
    whole: Array
    """[span] of int32"""
    score: Array
    """[span]: the result; 0 where no ship can be."""
    score_bits: Array
    """The same memory as int32, which sorts alike."""


_FOUND, _ANY, _ONE_SHAPE, _ALIGNED, _LATTICE, _RELATIVE, _SCORE = range(7)


@kernel
def new_scorer(g: Geometry, board: Board) -> Scorer:
    shapes, _, longest, span = board.lattice.shape
    row = span + longest * board.numbers
    starts, maps = np.zeros((shapes, 2, row), _F), np.zeros((7, row), _F)
    cost, whole, score = np.empty((2, longest)), np.empty(span, np.int32), maps[_SCORE, :span]
    return Scorer(new_estimator(g), starts, np.empty(shapes), cost, maps, whole, score, score.view(np.int32))


@inner
def _file_chances(g: Geometry, s: Scorer, allowed: Array) -> tuple[int, float]:
    """Fill `starts`, `mass` and the map of found ships. Returns the smallest unfound ship, and how many."""
    e, found = s.estimator, s.maps[_FOUND]
    for cell in range(len(s.score)):
        found[cell] = s.maps[_ANY, cell] = s.score[cell] = 0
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
            while word:
                p = _U(w * 64 + lowest(word))
                word &= word - ONE
                starts[_U(g.step[shape, p] > 1), _U(g.start[shape, p])] += _F(e.chance[ship, p])
                mass += e.chance[ship, p]
            word = allowed[ship, w] & ~e.loose[ship, w]
            while word:
                placement = w * 64 + lowest(word)
                word &= word - ONE
                for i in range(g.length[ship] if e.chance[ship, placement] else 0):
                    found[cell_of(g, ship, placement, i)] += _F(e.chance[ship, placement])
        s.mass[shape] += mass
        unfound += mass
        if mass > _LIKELY and (smallest < 0 or g.length[ship] < g.length[smallest]):
            smallest = ship
    return smallest, unfound


@inner
def _cover(starts: Array, length: int, numbers: int, span: int, out: Array) -> None:
    """From the chances of starting on each cell to those of covering it."""
    for cell in range(span):
        out[cell] = starts[0, cell] + starts[1, cell]
    for i in range(1, length):
        for way in range(2):
            shift = _U(i * numbers if way else i)
            for cell in range(span):
                out[_U(cell) + shift] += starts[way, cell]


@inner
def _align(lattices: Array, length: int, chance: Array, sharpness: float, s: Scorer, out: Array) -> None:
    """Near 1 on the lattice that finishes the hunt for a ship soonest, and less on the others.

    Trying cells of chances p in the best order takes about (sum of sqrt p)^2 / 2 shots (Arikan, 1996).
    """
    roots, cost, least, slants = s.whole, s.cost, np.inf, 2 if length > 2 else 1
    for cell in range(len(roots)):
        roots[cell] = np.int32(np.sqrt(chance[cell]) * _F(4096))
        out[cell] = 0
    for slant in range(slants):
        for k in range(length):
            total = np.int32(0)
            for cell in range(len(roots)):
                total = np.int32(total + np.int32(roots[cell] & lattices[slant, k, cell]))
            cost[slant, k] = (total / 4096) ** 2
            least = min(least, cost[slant, k])
    for slant in range(slants):
        for k in range(length):
            excess = sharpness * (cost[slant, k] - least)
            worth = _F(1 / (1 + excess + excess**2))
            for cell in range(len(roots)):
                here = worth if lattices[slant, k, cell] else _F(0)
                out[cell] = here if here > out[cell] else out[cell]


@inner
def _rivals(starts: Array, length: int, numbers: int, linear: float, square: float, s: Scorer) -> None:
    """Adjust each placement's worth to a cell by the score of its cells on either side, which rival it."""
    relative, score, a, b = s.maps[_RELATIVE], s.score, _F(linear), _F(square)
    for way in range(2):
        step = numbers if way else 1
        for i in range(length):
            here, before, after = _U(i * step), _U((i - 1) % length * step), _U((i + 1) % length * step)
            for cell in range(len(score)):
                one, other = relative[_U(cell) + before], relative[_U(cell) + after]
                rival = (one if one > other else other) - _F(0.7)
                s.maps[_SCORE, _U(cell) + here] += starts[way, cell] * rival * (a + b * rival)


@inner
def _top(s: Scorer) -> int:
    """The first cell of the highest score, or -1 if none is positive."""
    top = np.int32(0)
    for cell in range(len(s.score)):
        top = max(top, s.score_bits[cell])
    first = np.int32(len(s.score))
    for cell in range(len(s.score)):
        first = min(first, np.int32(cell if s.score_bits[cell] == top else len(s.score)))
    return int(first) if top else -1


@inner
def _hunt(board: Board, s: Scorer, smallest: int, weights: Array) -> None:
    """Fill `s.score` with each cell's worth for finding the unfound ships, of least length `smallest`."""
    score, chance, lattice, span = s.score, s.maps[_ONE_SHAPE], s.maps[_LATTICE], len(s.score)
    lengths, sharpness = board.lengths, 0.3 * np.exp(weights[_SHARPNESS])
    for shape in range(len(lengths)):
        if s.mass[shape] == 0:
            continue
        longer = max(0, lengths[shape] - smallest)
        _cover(s.starts[shape], lengths[shape], board.numbers, span, chance)
        aligned = lattice if lengths[shape] == smallest else s.maps[_ALIGNED]
        if longer < 3:
            _align(board.lattice[shape], lengths[shape], chance, sharpness / s.mass[shape], s, aligned)
        worth = _F(np.exp(weights[_SHIP + min(longer, 3) - 1]) if longer else 1.0)
        own = _F(weights[_OWN + longer] if longer < 3 else 0.0)
        for cell in range(span):
            s.maps[_ANY, cell] += chance[cell]
            score[cell] += worth * chance[cell] * (_F(1) + own * (aligned[cell] - _F(0.5)))
    bonus, rim, inner_rim = _F(weights[_SMALLEST]), _F(weights[_RIM]), _F(weights[_INNER])
    for cell in range(span):
        ring = rim * board.rim[0, cell] + inner_rim * board.rim[1, cell]
        score[cell] *= _F(1) + bonus * (lattice[cell] - _F(0.5)) + ring
    for column in (_RIVAL, _SECOND):
        top = _top(s)
        scale = _F(1) / score[top] if top >= 0 else _F(0)
        for cell in range(span):
            s.maps[_RELATIVE, cell] = score[cell] * scale
        for shape in range(len(lengths)):
            if lengths[shape] == smallest:
                _rivals(s.starts[shape], smallest, board.numbers, weights[column], weights[column + 1], s)
            elif lengths[shape] == smallest + 1 and s.mass[shape] and column == _RIVAL:
                _rivals(s.starts[shape], smallest + 1, board.numbers, weights[_RIVAL_NEXT], 0.0, s)


@inner
def rank(
    g: Geometry, board: Board, s: Scorer, marks: Array, allowed: Array, table: Array, mirror: int
) -> int:
    """Fill `s.score` from the estimator's chances. Returns the best cell, or -1 if no ship is left."""
    smallest, unfound = _file_chances(g, s, allowed)
    found, score, found_worth = s.maps[_FOUND], s.score, _F(1)
    if smallest >= 0:
        weights = table[int(g.length[smallest] > 2), max(0, min(int(unfound + 0.49), table.shape[1]) - 1)]
        _hunt(board, s, g.length[smallest], weights)
        found_worth = _F(np.exp(weights[_OPEN]))
    for cell in range(len(score)):
        chance = found[cell] + s.maps[_ANY, cell]
        worth, floor = score[cell] + found_worth * found[cell], _F(1e-3) * chance
        score[cell] = (worth if worth > floor else floor) * board.tie_break[mirror, cell] * _F(chance > 0)
    for cell in range(len(marks)):
        score[cell] *= _F(marks[cell] == UNSHOT)
    return _top(s)


@kernel
def lattice_scores(g: Geometry, board: Board, boards: Boards, table: Array, mirrors: Array) -> Array:
    """[games, cells], under the uniform prior. `mirrors` [games] picks each game's order for ties."""
    s, out = new_scorer(g, board), np.empty(boards.marks.shape)
    marks, allowed = np.empty_like(boards.marks[0]), np.empty_like(boards.allowed[0])
    uniform = np.zeros((0, 0))
    for game in range(len(out)):
        gone = load(g, boards, game, marks, allowed)
        estimate(g, s.estimator, marks, allowed, gone, uniform, True)
        rank(g, board, s, marks, allowed, table, mirrors[game])
        for cell in range(len(marks)):
            out[game, cell] = s.score[cell]
    return out


@kernel
def rank_chances(
    g: Geometry, board: Board, boards: Boards, table: Array, mirrors: Array, chances: Array
) -> Array:
    """The same from given `chances` [games, ships, slots], which may come from any prior."""
    s, out = new_scorer(g, board), np.empty(boards.marks.shape)
    for game in range(len(out)):
        marks, allowed = boards.marks[game], boards.allowed[game]
        for ship in range(len(g.length)):
            for slot in range(chances.shape[2]):
                s.estimator.chance[ship, slot] = chances[game, ship, slot]
            for w in range(allowed.shape[1]):
                s.estimator.loose[ship, w] = allowed[ship, w]
                for cell in range(len(marks)):
                    if marks[cell] >= HIT:
                        s.estimator.loose[ship, w] &= ~g.through[g.shape[ship], cell, w]
        rank(g, board, s, marks, allowed, table, mirrors[game])
        for cell in range(len(marks)):
            out[game, cell] = s.score[cell]
    return out
