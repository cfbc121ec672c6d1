"""What a line on sunk ships does to a position's arrays: just those ships lie wholly on hits."""

from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np

from sunkcost.game import Shot
from sunkcost.inference.tables import Tables, unpack
from sunkcost.kernels.core.boards import SUNK
from sunkcost.kernels.core.jit import Array


def wholly_hit(t: Tables, shots: Iterable[Shot]) -> Array:
    """[ships, words]: the placements that these shots would sink."""
    spared = np.ones(t.rules.cells, bool)
    spared[[shot.cell for shot in shots if shot.result != "miss"]] = False
    through_spared = np.bitwise_or.reduce(t.geometry.through[:, spared], axis=1)
    return np.asarray(t.everywhere & ~through_spared[t.geometry.shape])


def sink(t: Tables, marks: Array, allowed: Array, whole: Array, down: list[int], up: Collection[int]) -> None:
    """Keep the ships `down` to the `whole` placements, and those `up` off them.

    The cells that are then surely wrecks are marked as such, for the methods that look at one ship at a time.
    """
    g = t.geometry
    allowed[down] &= whole[down]
    allowed[list(up)] &= ~whole[list(up)]
    kinds = {ship: (g.shape[ship], allowed[ship].tobytes()) for ship in down}
    for kind, count in Counter(kinds.values()).items():
        alike = [ship for ship in down if kinds[ship] == kind]
        cells = g.cells[alike[0], unpack(allowed[alike[0]])]
        # So many ships leave only the other placements unused.
        sure = np.flatnonzero(np.bincount(cells[cells >= 0]) > max(len(cells) - count, 0))
        marks[sure], others = SUNK, [ship for ship in range(len(allowed)) if ship not in alike]
        allowed[others] &= ~np.bitwise_or.reduce(g.through[:, sure], axis=1)[g.shape[others]]


def afloat_chances(t: Tables, shots: Iterable[Shot], allowed: Array, placements: Array) -> Array:
    """[ships]: each one's chance of having a cell not hit, from those of `placements` [ships, slots]."""
    whole, shape = wholly_hit(t, shots), t.geometry.shape
    down, up = ~(allowed & ~whole).any(axis=1), ~(allowed & whole).any(axis=1)
    # Ships of one shape may share a row of chances, so what is not certain is shared among them.
    doubtful = np.bincount(shape, (placements * unpack(whole)).sum(axis=1) - down)
    shares = doubtful / np.maximum(np.bincount(shape, ~down & ~up), 1)
    return np.where(down | up, up, 1 - shares[shape]).clip(0, 1).round(9)
