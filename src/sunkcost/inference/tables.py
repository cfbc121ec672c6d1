"""A rule set turned into the arrays that kernels take."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sunkcost.game import Fleet, Placement, Rules, Shot, placements_of, zone
from sunkcost.game.placement import shape_of
from sunkcost.kernels.core.boards import ANY_SHIP
from sunkcost.kernels.core.geometry import BLOCK, Geometry
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.referee import Feedback


@dataclass(frozen=True, eq=False)
class Tables:
    rules: Rules
    geometry: Geometry
    feedback: Feedback
    everywhere: Array  # [ships, words]: every placement of every ship.
    mirrors: Array
    """[symmetries, cells]: where each symmetry of the rules takes a cell. The identity is first."""
    index: dict[Placement, int]

    def placements(self, ship: int) -> tuple[Placement, ...]:
        return placements_of(self.rules, ship)

    def by_placement(self, games: int) -> tuple[int, int, int]:
        """The shape [games, ships, slots]."""
        return games, len(self.rules.fleet), self.geometry.cells.shape[1]

    def encode(self, fleet: Fleet) -> list[int]:
        return [self.index[cells] for cells in fleet.ships]

    def decode(self, fleet: Array) -> Fleet:
        return Fleet(self.rules, tuple(self.placements(ship)[p] for ship, p in enumerate(fleet.tolist())))


@lru_cache(maxsize=8)
def tables(rules: Rules) -> Tables:
    geometry = _geometry(rules)
    slots = np.arange(geometry.cells.shape[1])
    everywhere = pack(slots < geometry.placements[geometry.shape][:, None])
    index = {p: i for ship in set(rules.kinds) for i, p in enumerate(placements_of(rules, ship))}
    # Equal rules share their tables, so these must not keep one user's labels.
    return Tables(rules.unlabelled, geometry, _feedback(rules), everywhere, _mirrors(rules), index)


def pack(flags: Array) -> Array:
    """Booleans [..., slots] as sets [..., words]."""
    return np.ascontiguousarray(np.packbits(flags, axis=-1, bitorder="little")).view(np.uint64)


def unpack(sets: Array) -> Array:
    """Sets [..., words] as booleans [..., slots]."""
    return np.unpackbits(np.ascontiguousarray(sets).view(np.uint8), axis=-1, bitorder="little").view(bool)


def ships_meant(shot: Shot, rules: Rules) -> int:
    """The ships that an announcement's detail fits, a bit each."""
    if shot.name is None and shot.length is None and shot.cells is None:
        return ANY_SHIP
    return sum(1 << ship for ship in shot.ships(rules))


def _geometry(rules: Rules) -> Geometry:
    length = np.array([ship.length for ship in rules.fleet])
    pictures, longest = sorted(set(rules.shapes), key=lambda each: (each.count("X"), each)), length.max()
    shape = np.array([pictures.index(each) for each in rules.shapes])
    lists = [placements_of(rules, rules.shapes.index(each)) for each in pictures]
    shapes, words = len(lists), (max(map(len, lists)) + 63) // 64
    table = np.full((shapes, 64 * words, longest + 1), -1, np.int16)
    zones = np.full((shapes, 64 * words, 3 * (longest + 2) + 1), -1, np.int16)
    covers, guards = np.zeros((2, shapes, rules.cells + 1, 64 * words), bool)
    for s, listed in enumerate(lists):
        for p, cells in enumerate(listed):
            table[s, p, : len(cells)] = cells
            guarded = sorted(zone(rules, cells))
            zones[s, p, : len(guarded)] = guarded
            covers[s, cells, p] = guards[s, guarded, p] = True
    # The spare last cell has no placements, so the -1 that pads a zone adds nothing to a conflict.
    through, beside = pack(covers), pack(guards & ~covers)
    conflict = np.zeros((shapes, shapes, -(-words // BLOCK) * BLOCK, 64 * words), np.uint64)
    for a, b in np.ndindex(shapes, shapes):
        conflict[a, b, :words] = np.bitwise_or.reduce(through[b][zones[a]], axis=1).T
    count = np.array([len(listed) for listed in lists])
    through, beside = through[:, :-1].copy(), beside[:, :-1].copy()
    return Geometry(length, shape, count, table[shape], zones[shape], through, beside, conflict)


def _feedback(rules: Rules) -> Feedback:
    def meant(ship: int) -> int:
        if rules.feedback == "reveal":
            return ships_meant(Shot(0, "sunk", cells=placements_of(rules, ship)[0]), rules)
        return ships_meant(Shot(0, "sunk", rules.fleet[ship].name, rules.fleet[ship].length), rules)

    nothing = np.full(len(rules.fleet), ANY_SHIP)
    told = rules.feedback not in ("silent", "sunk")
    on_sinking = np.array([meant(ship) for ship in range(len(nothing))]) if told else nothing
    on_hit = on_sinking if rules.feedback == "name-hits" else nothing
    return Feedback(rules.feedback == "silent", rules.feedback == "reveal", on_hit, on_sinking)


def _mirrors(rules: Rules) -> Array:
    grid = np.arange(rules.cells).reshape(rules.size)
    images = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    if rules.size[0] == rules.size[1]:
        images += [image.T for image in images]

    def keeps(mirror: Array) -> bool:
        def moved(cells: Placement) -> Placement:
            return tuple(sorted(mirror[list(cells)].tolist()))

        ships = [placements_of(rules, ship)[0] for ship in set(rules.kinds)]
        same = all(shape_of(moved(cells), rules) == shape_of(cells, rules) for cells in ships)
        return same and moved(rules.blocked) == rules.blocked

    return np.array([image.ravel() for image in images if keeps(image.ravel())])
