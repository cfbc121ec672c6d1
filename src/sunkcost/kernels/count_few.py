"""Counting the layouts of one, two or three free ships.

Each function returns the number of layouts and adds to `weights` [ships, slots] how many of them use
each placement. `free` lists the ships; `allowed` is [ships, words].
"""

from sunkcost.kernels.bits import ONE, lowest, members, overlaps, popcount, size
from sunkcost.kernels.geometry import Geometry
from sunkcost.kernels.jit import Array, inner

SCRATCH_ROWS = 7


@inner
def count_one(allowed: Array, ship: int, weights: Array, scratch: Array) -> int:
    n = members(allowed[ship], scratch[0])
    for i in range(n):
        weights[ship, scratch[0, i]] += 1
    return n


@inner
def count_two(g: Geometry, allowed: Array, free: Array, weights: Array, scratch: Array) -> int:
    total = 0
    for turn in range(2):
        x, y = free[turn], free[1 - turn]
        clashes = scratch[1, : g.count[g.shape[x]]]
        overlaps(g.conflict[g.shape[x], g.shape[y]], allowed[y], clashes)
        ys, total = size(allowed[y]), 0
        for i in range(members(allowed[x], scratch[0])):
            p = scratch[0, i]
            weights[x, p] += ys - clashes[p]
            total += ys - clashes[p]
    return total


@inner
def count_three(g: Geometry, allowed: Array, free: Array, weights: Array, scratch: Array) -> int:
    """Inclusion and exclusion over the three conflicts, visiting only pairs that do conflict.

    With x at p, the layouts are (y's that avoid p) * (z's that avoid p), less all conflicting (y, z)
    pairs, plus those of the pairs in which y or z conflicts with p.
    """
    listed, ahead, behind = scratch[0], scratch[1:4], scratch[4:7]
    for turn in range(3):
        x, y, z = free[turn], free[(turn + 1) % 3], free[(turn + 2) % 3]
        slots = g.count[g.shape[x]]
        overlaps(g.conflict[g.shape[x], g.shape[y]], allowed[y], ahead[turn, :slots])
        overlaps(g.conflict[g.shape[x], g.shape[z]], allowed[z], behind[turn, :slots])
    total = 0
    for turn in range(3):
        after = (turn + 1) % 3
        x, y, z = free[turn], free[after], free[(turn + 2) % 3]
        x_y, x_z = g.conflict[g.shape[x], g.shape[y]], g.conflict[g.shape[x], g.shape[z]]
        y_z = g.conflict[g.shape[y], g.shape[z]]
        ys, zs, conflicts = size(allowed[y]), size(allowed[z]), 0
        for i in range(members(allowed[y], listed)):
            conflicts += ahead[after, listed[i]]
        for i in range(members(allowed[x], listed)):
            p = listed[i]
            here = (ys - ahead[turn, p]) * (zs - behind[turn, p]) - conflicts
            for w in range(allowed.shape[1]):
                near = x_y[w, p] & allowed[y, w]
                while near:
                    q = w * 64 + lowest(near)
                    near &= near - ONE
                    triangles = 0
                    # The first two turns meet every triangle from all three corners between them.
                    if turn < 2:
                        for v in range(allowed.shape[1]):
                            triangles += popcount(x_z[v, p] & y_z[v, q] & allowed[z, v])
                    here += ahead[after, q] - (triangles if turn == 0 else 0)
                    weights[y, q] += behind[turn, p] - triangles
            weights[x, p] += here
            if turn == 0:
                total += here
            elif turn == 2:
                total += ahead[turn, p] * behind[turn, p]
    return total
