"""The plain ways of doing the job, which the engine's speed is measured against."""

import numpy as np

from sunkcost.game.placement import placements
from sunkcost.kernels.core.loops import popcount


def nested_loops():
    """Compile a count of the empty classic board: four loops, and a popcount for the last ship.

    It returns only the total, which is less than the posterior that it is compared with.
    """
    import numba

    @numba.njit
    def count(conflict, everywhere, sizes):
        total = 0
        for a in range(sizes[0]):
            for b in range(sizes[1]):
                if conflict[0, 1, a, b >> 6] >> np.uint64(b & 63) & np.uint64(1):
                    continue
                for c in range(sizes[2]):
                    if (conflict[0, 2, a, c >> 6] | conflict[1, 2, b, c >> 6]) >> np.uint64(
                        c & 63
                    ) & np.uint64(1):
                        continue
                    e0 = everywhere[0] & ~(conflict[0, 4, a, 0] | conflict[1, 4, b, 0] | conflict[2, 4, c, 0])
                    e1 = everywhere[1] & ~(conflict[0, 4, a, 1] | conflict[1, 4, b, 1] | conflict[2, 4, c, 1])
                    e2 = everywhere[2] & ~(conflict[0, 4, a, 2] | conflict[1, 4, b, 2] | conflict[2, 4, c, 2])
                    for w in range(3):
                        taken = conflict[0, 3, a, w] | conflict[1, 3, b, w] | conflict[2, 3, c, w]
                        for i in range(min(64, sizes[3] - 64 * w)):
                            if not taken >> np.uint64(i) & np.uint64(1):
                                d = conflict[3, 4, np.uint64(64 * w + i)]
                                total += popcount(e0 & ~d[0]) + popcount(e1 & ~d[1]) + popcount(e2 & ~d[2])
        return total

    def run(tables):
        g = tables.geometry
        conflict = np.ascontiguousarray(g.conflict[g.shape][:, g.shape].swapaxes(2, 3))
        return count(conflict, tables.everywhere[4], g.placements[g.shape])

    return run


def numpy_density(fleets):
    """Play each classic fleet with the textbook density bot, one game at a time. Returns the shots."""
    rules = fleets[0].rules
    masks = [
        np.array([np.bincount(p, minlength=100) for p in placements(rules.size, s.length)], float)
        for s in rules.fleet
    ]
    results = []
    for fleet in fleets:
        blocked, hits, shot = np.zeros(100), np.zeros(100), np.zeros(100, bool)
        afloat = {ship: set(cells) for ship, cells in enumerate(fleet.ships)}
        while afloat:
            heat = sum(((masks[s] @ blocked == 0) * 50.0 ** (masks[s] @ hits)) @ masks[s] for s in afloat)
            cell = int(np.where(shot, -1, heat).argmax())
            shot[cell] = True
            ship = next((s for s, cells in afloat.items() if cell in cells), None)
            (blocked if ship is None else hits)[cell] = 1
            if ship is not None:
                afloat[ship].remove(cell)
                if not afloat[ship]:
                    del afloat[ship]
                    hits[list(fleet.ships[ship])], blocked[list(fleet.ships[ship])] = 0, 1
        results.append(shot.sum())
    return results
