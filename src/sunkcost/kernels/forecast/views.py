"""What the policy's network sees of a position and of a few candidate shots in it.

Stored policies depend on these numbers and their order: a change needs a new version of their format.
"""

from typing import NamedTuple

import numpy as np

from sunkcost.kernels.core.bits import has, weight_of
from sunkcost.kernels.core.boards import Boards, hits_on
from sunkcost.kernels.core.geometry import Geometry
from sunkcost.kernels.core.jit import Array, inner, kernel
from sunkcost.kernels.core.loops import each, members
from sunkcost.kernels.forecast.features import EACH, WHOLE, Maps, describe_one, new_maps
from sunkcost.kernels.policy.features import F

PLANES = ("open", "score", "found", "smallest", "unfound")
"""Maps from 0 to 1: where an unfound ship can be; the quick policy's scores; and the chances of a ship
that was hit, of the smallest shape that was not, and of any that was not."""
OWN = ("score", "found", "sinks", "doubt", "beside", "near unfound", "near smallest", "found rival")
"""Of a candidate. The `near` ones are what the zones of the ships over it hold of those maps."""
OWN_EACH = ("chance", "relative", "rival", "share", "lattice", "other lattice")
"""Of a candidate and each unfound shape. A placement's `rival` is the best score of its other cells."""
_OPEN, _SCORE, _FOUND, _SMALLEST, _UNFOUND = range(len(PLANES))
_SINKS, _DOUBT, _BESIDE, _NEAR_UNFOUND, _NEAR_SMALLEST, _FOUND_RIVAL = range(2, len(OWN))
_CHANCE, _RELATIVE, _RIVAL, _SHARE, _LATTICE, _OTHER_LATTICE = range(len(OWN_EACH))
_MASS, _TOP = map(EACH.index, ("unfound", "top"))
FAINT = 0.02
"""A score that is a smaller share of the best is read as this."""
_LIKELY, _TINY = 0.19, 1e-9


class Views(NamedTuple):
    whole: Array  # [games, WHOLE + shapes * EACH]
    own: Array  # [games, candidates, OWN + shapes * OWN_EACH]
    around: Array  # [games, candidates, PLANES * the cells of a window]


@inner
def _draw_planes(maps: Maps, shapes: Array, scores: Array, best: int, planes: Array) -> None:
    smallest, top = 0, F(_TINY)
    while smallest < len(shapes) - 1 and shapes[smallest, _MASS] < _LIKELY:
        smallest += 1
    for cell in range(len(scores)):
        unfound = F(0)
        for shape in range(len(shapes)):
            unfound += maps.unfound[shape, cell]
        planes[_OPEN, cell], planes[_UNFOUND, cell], top = unfound > 0, unfound, max(top, unfound)
        planes[_SCORE, cell] = (scores[cell] / max(scores[best], _TINY)) ** 2
        planes[_FOUND, cell] = np.sqrt(maps.found[cell])
    likeliest = max(shapes[smallest, _TOP] * shapes[smallest, _MASS], F(_TINY))
    for cell in range(len(scores)):
        planes[_UNFOUND, cell] /= top
        planes[_SMALLEST, cell] = maps.unfound[smallest, cell] / likeliest


@inner
def _price_lattices(lattices: Array, maps: Maps, shapes: Array, prices: Array) -> None:
    """`prices` [shapes, 2, longest]: by how much each lattice is dearer to finish than the cheapest."""
    prices[:] = 0
    for shape in range(len(shapes)):
        scale, least = F(1) / max(shapes[shape, _MASS], F(_LIKELY)), F(np.inf)
        for cell in range(lattices.shape[2]):
            root = np.sqrt(maps.unfound[shape, cell] * scale)
            prices[shape, 0, lattices[shape, 0, cell]] += root
            prices[shape, 1, lattices[shape, 1, cell]] += root
        for cell in range(lattices.shape[2]):
            least = min(
                least, prices[shape, 0, lattices[shape, 0, cell]], prices[shape, 1, lattices[shape, 1, cell]]
            )
        for slant in range(2):
            for k in range(prices.shape[2]):
                prices[shape, slant, k] -= least


@inner
def _add_placement(
    g: Geometry,
    marks: Array,
    maps: Maps,
    planes: Array,
    ship: int,
    p: int,
    chance: F,
    cell: int,
    own: Array,
) -> None:
    """One of the placements over a candidate."""
    shape, rival, densest = g.shape[ship], F(0), F(_TINY)
    for other in each(g.cells[ship, p]):
        rival = max(rival, planes[_SCORE, other] * F(other != cell))
        densest = max(densest, maps.unfound[shape, other])
    for other in each(g.zone[ship, p]):
        own[_NEAR_UNFOUND] += chance * planes[_UNFOUND, other]
        own[_NEAR_SMALLEST] += chance * planes[_SMALLEST, other]
    own[_DOUBT] += np.sqrt(chance)
    own[_SINKS] += chance * (hits_on(g, marks, ship, p) == g.length[ship] - 1)
    if has(maps.struck[ship], p):
        own[_FOUND_RIVAL] += chance * rival
    else:
        at = len(OWN) + shape * len(OWN_EACH)
        own[at + _RIVAL] += chance * rival
        own[at + _SHARE] += chance * maps.unfound[shape, cell] / densest


@kernel
def look(
    g: Geometry, lattices: Array, windows: Array, boards: Boards, chances: Array, scores: Array, cells: Array
) -> Views:
    """At `cells` [games, candidates], the best first. `windows` [cells, n] has `cells` for off the board."""
    (games, count), kinds, size = cells.shape, len(g.placements), boards.marks.shape[1]
    whole = np.zeros((games, len(WHOLE) + kinds * len(EACH)), F)
    own = np.zeros((games, count, len(OWN) + kinds * len(OWN_EACH)), F)
    around = np.empty((games, count, len(PLANES) * windows.shape[1]), F)
    maps, planes = new_maps(g), np.zeros((len(PLANES), size + 1), F)
    prices, shapes = np.empty((kinds, 2, g.cells.shape[2]), F), np.empty((kinds, len(EACH)), F)
    for game in range(games):
        marks, allowed, best, shapes[:] = boards.marks[game], boards.allowed[game], cells[game, 0], 0
        describe_one(g, lattices, marks, allowed, chances[game], maps, whole[game], shapes)
        for i in range(shapes.size):
            whole[game, len(WHOLE) + i] = shapes.flat[i]
        _draw_planes(maps, shapes, scores[game], best, planes)
        _price_lattices(lattices, maps, shapes, prices)
        for k in range(count):
            cell, row = cells[game, k], own[game, k]
            row[0], row[1] = (
                np.log(max(scores[game, cell] / max(scores[game, best], _TINY), FAINT)),
                maps.found[cell],
            )
            for ship in range(len(allowed)):
                row[_BESIDE] += weight_of(g.beside[g.shape[ship], cell], chances[game, ship])
                for w in range(allowed.shape[1]):
                    for p in members(allowed[ship, w] & g.through[g.shape[ship], cell, w], w):
                        if chances[game, ship, p] > _TINY:
                            _add_placement(
                                g, marks, maps, planes, ship, p, F(chances[game, ship, p]), cell, row
                            )
            for shape in range(kinds):
                at, chance = len(OWN) + shape * len(OWN_EACH), maps.unfound[shape, cell]
                one, other = (
                    prices[shape, 0, lattices[shape, 0, cell]],
                    prices[shape, 1, lattices[shape, 1, cell]],
                )
                row[at + _CHANCE], row[at + _RELATIVE] = chance, chance / max(shapes[shape, _TOP], _TINY)
                row[at + _LATTICE], row[at + _OTHER_LATTICE] = min(one, other), max(one, other)
            for plane in range(len(PLANES)):
                for i in range(windows.shape[1]):
                    around[game, k, plane * windows.shape[1] + i] = planes[plane, windows[cell, i]]
    return Views(whole, own, around)
