"""Playing as a beginner does: hunt in a shuffled order, and from a hit walk left, right, up and down.

The walks start from the hits since the last sinking, oldest first, and then from the hits that are
remembered. Of the first kind, a hit starts no walk if an earlier walk made it.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.arrays import copy, copy_rows
from sunkcost.kernels.core.boards import HIT, LOGGED, MISS, SUNK, UNSHOT, Answer, Boards, narrow
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, i64, inner, kernel, part, routine
from sunkcost.kernels.core.loops import each, members
from sunkcost.kernels.core.rng import mix
from sunkcost.kernels.core.wrecks import Settler, new_settler, settle_one
from sunkcost.kernels.play.games import Games, begin, guns, strike

_TIMES, _PLUS, _HALF = np.uint64(6364136223846793005), np.uint64(1442695040888963407), np.uint64(32)
"""Knuth's linear generator for MMIX. Its upper half is good enough to shuffle with, and far the quickest."""


class Rung(NamedTuple):
    steps: Array  # [cells, 4]: each cell's neighbours, or `cells` off the board.
    water: Array  # [2, water] of int16: the cells for even and odd seeds, with
    preferred: Array  # [2]: how many at the front are hunted before the others.
    chases: bool
    remembers: bool
    named: bool  # Whether each hit tells its ship, so that a wreck is simply the hits of one name.


class Chase(NamedTuple):
    """Each array has a spare last cell, which stands for all that is off the board."""

    marks: Array  # A cell that is chosen counts as a miss until it is answered.
    trail: Array  # The hits that a walk passes over.
    walked: Array  # The last move in which one did.
    hits: Array  # Their cells, in order.


@part
def _new_chase(cells: int) -> Chase:
    marks, trail = np.full(cells + 1, MISS, np.int8), np.zeros(cells + 1, np.bool_)
    return Chase(marks, trail, np.full(cells + 1, -1), np.empty(cells + 1, np.int64))


@inner
def _shuffle(rung: Rung, seed: int, order: Array) -> None:
    word, water, preferred = mix(seed, 0), rung.water[seed & 1], rung.preferred[seed & 1]
    for start, stop in (0, preferred), (preferred, len(water)):
        for i in range(start, stop):
            word = word * _TIMES + _PLUS
            other = start + i64((word >> _HALF) * np.uint64(i + 1 - start) >> _HALF)
            order[i] = order[other]
            order[other] = water[i]


@inner
def _walk(rung: Rung, chase: Chase, start: int, move: int) -> int:
    """The first unshot cell that ends a walk from `start`, or -1."""
    for way in range(4):
        cell = rung.steps[start, way]
        while chase.trail[cell]:
            chase.walked[cell] = move
            cell = rung.steps[cell, way]
        if chase.marks[cell] == UNSHOT:
            return i64(cell)
    return -1


@inner
def _follow(rung: Rung, chase: Chase, remembered: Array, old: int, hits: int, move: int) -> int:
    """The cell to shoot, or -1 to hunt. The first `old` hits came up to the last sinking."""
    for n in range(old, hits):
        if chase.walked[chase.hits[n]] != move:
            cell = _walk(rung, chase, chase.hits[n], move)
            if cell >= 0:
                return cell
    for n in range(hits):
        if remembered[chase.hits[n]]:
            cell = _walk(rung, chase, chase.hits[n], move)
            if cell >= 0:
                return cell
    return -1


@inner
def _forget(chase: Chase, remembered: Array, old: int) -> None:
    for n in range(old):
        chase.trail[chase.hits[n]] = remembered[chase.hits[n]]


@kernel
def ladder_scores(rung: Rung, boards: Boards, seeds: Array, remembered: Array, step: float) -> Array:
    """[games, cells]: many for a walk's end, 1 for a preferred cell, and a `step` for each place sooner."""
    (games, cells), water, move = boards.marks.shape, rung.water.shape[1], 0
    scores, chase, order = np.zeros((games, cells)), _new_chase(cells), np.empty(water, np.int16)
    for game in range(games):
        _shuffle(rung, seeds[game], order)
        for n in range(water):
            scores[game, order[n]] = (n < rung.preferred[seeds[game] & 1]) + step * (water - n)
        copy(boards.marks[game], chase.marks)
        chase.trail[:], old, hits = False, 0, 0
        for n in range(boards.shots[game] * rung.chases):
            cell = i64(boards.log[game, n].cell)
            if chase.marks[cell] >= HIT:
                chase.hits[hits], chase.trail[cell] = cell, True
                hits += 1
                old = hits if chase.marks[cell] == SUNK else old
        _forget(chase, remembered[game], old)
        for n in range(cells):
            move += 1
            cell = _follow(rung, chase, remembered[game], old, hits, move)
            if cell < 0:
                break
            scores[game, cell], chase.marks[cell] = 8 * cells - n, MISS
    return scores


class _Memory(NamedTuple):
    """What it takes to know the hits that no sinking explains. Misses never matter to that."""

    told: Array  # [cells] of LOGGED: the answer to each hit.
    marks: Array
    allowed: Array  # With `marks`: narrowed by the hits, and only when `_close_wreck` will not do.
    settler: Settler


@inner
def _close_wreck(g: Geometry, chase: Chase, memory: _Memory, sinking: int) -> bool:
    """Close a sinking's hits if it has just one reading. While all have, `settle_one` would do the same."""
    told, readings, sunk, wreck = memory.told, 0, 0, 0
    for ship in range(len(g.length)):
        for w in range(g.through.shape[2] * (told[sinking].ships >> ship & 1)):
            for placement in members(g.through[g.shape[ship], sinking, w], w):
                hits = 1
                for cell in each(g.cells[ship, placement]):
                    hits += (chase.marks[cell] == HIT) & (told[cell].ships >> ship)
                if hits == g.length[ship]:
                    readings, sunk, wreck = readings + 1, ship, placement
    for cell in each(g.cells[sunk, wreck]):
        memory.settler.open_hits[cell] &= readings > 1
    return readings == 1


@routine
def _settle(g: Geometry, games: Games, chase: Chase, memory: _Memory, known: int, hits: int) -> None:
    """The first `known` hits have narrowed the placements already."""
    if known == 0:
        copy(games.marks, memory.marks)
        copy_rows(games.allowed, memory.allowed)
    for cell in chase.hits[known:hits]:
        said = Answer(i64(chase.marks[cell]), i64(memory.told[cell].ships), i64(memory.told[cell].revealed))
        narrow(g, memory.marks, memory.allowed, cell, said, False)
    settle_one(g, memory.marks, memory.allowed, memory.settler)


@kernel
def ladder_games(g: Geometry, rung: Rung, games: Games, rows: Array) -> None:
    cells, water, move, apart = len(games.marks), rung.water.shape[1], 0, g.beside.any()
    chase, order, settler = _new_chase(cells), np.empty(water, np.int16), new_settler(g)
    memory = _Memory(
        np.empty(cells, LOGGED), np.empty_like(games.marks), np.empty_like(games.allowed), settler
    )
    for game in rows:
        fired, remembered = games.cells[game], settler.open_hits
        if not rung.chases:
            _shuffle(rung, games.seeds[game], fired)
            games.shots[game] = water
            while games.secrets.owner[game, fired[games.shots[game] - 1]] < 0:
                games.shots[game] -= 1
            continue
        _shuffle(rung, games.seeds[game], order)
        copy(games.marks, chase.marks)
        chase.trail[:], whole, chasing = False, begin(g, games, game), False
        n = turn = hunted = old = hits = known = 0
        while hits < whole and guns(games, game, turn, n):
            due, turn = n + guns(games, game, turn, n), turn + 1
            for shot in range(n, due):
                move += 1
                cell = _follow(rung, chase, remembered, old, hits, move) if chasing else -1
                chasing = cell >= 0
                while cell < 0 or chase.marks[cell] != UNSHOT:
                    cell, hunted = order[hunted], hunted + 1
                fired[shot], chase.marks[cell] = cell, MISS
            while n < due and hits < whole:
                cell, n = i64(fired[n]), n + 1
                said = strike(games, game, cell)
                if said.mark == MISS:
                    continue
                chase.marks[cell], chase.trail[cell], chase.hits[hits] = said.mark, True, cell
                memory.told[cell].ships, memory.told[cell].revealed = said.ships, said.revealed
                remembered[cell], hits, chasing = rung.remembers, hits + 1, True
                old = hits if said.mark == SUNK else old
                # Where ships keep apart, a mere hit can rule out a reading of an earlier sinking.
                if hits < whole and (said.mark == SUNK or (known and apart)):
                    if rung.named:
                        for hit in chase.hits[:hits]:
                            remembered[hit] &= memory.told[hit].ships != said.ships
                    elif rung.remembers and (known or not _close_wreck(g, chase, memory, cell)):
                        _settle(g, games, chase, memory, known, hits)
                        known = hits
                    _forget(chase, remembered, old)
        games.shots[game] = n
