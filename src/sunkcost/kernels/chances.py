"""Each ship's chance of each placement in a batch of positions: swept where that is cheap, else sampled."""

import numpy as np

from sunkcost.kernels.bits import members
from sunkcost.kernels.boards import HIT, Boards
from sunkcost.kernels.geometry import Geometry, cell_of, spread
from sunkcost.kernels.jit import Array, inner, kernel
from sunkcost.kernels.sampler import sample
from sunkcost.kernels.sweep import END, backward, forward, new_graph
from sunkcost.kernels.sweep_plan import make_plan


@kernel
def sweep_each(g: Geometry, rank: Array, boards: Boards, memory: Array) -> Array:
    """[games, ships, slots], exact; all 0 for a position whose sweep outgrows `memory`."""
    weights = np.ones((len(g.length), g.start.shape[1]))
    chances = np.zeros((len(boards.marks), *weights.shape))
    for game in range(len(chances)):
        plan = make_plan(g, rank, boards.marks[game], boards.allowed[game], weights)
        graph = new_graph(plan, memory)
        if forward(plan, graph, weights) and graph.counts[END, -1] > 0:
            found = backward(plan, graph, weights)
            for ship in range(found.shape[0]):
                for slot in range(found.shape[1]):
                    chances[game, ship, slot] = found[ship, slot]
    return chances


@inner
def _room_to_move(g: Geometry, marks: Array, allowed: Array, fleet: Array, ship: int, room: Array) -> None:
    """room = the placements that one ship could move to while the rest of the fleet stays."""
    shape = g.shape[ship]
    for w in range(len(room)):
        word = allowed[ship, w]
        for other in range(len(fleet)):
            if other != ship:
                word &= ~g.conflict[g.shape[other], shape, w, fleet[other]]
        for i in range(g.length[ship]):
            cell = cell_of(g, ship, fleet[ship], i)
            if marks[cell] >= HIT:
                word &= g.through[shape, cell, w]
        room[w] = word


@kernel
def sample_each(g: Geometry, boards: Boards, samples: int, seeds: Array) -> Array:
    """[games, ships, slots], estimated; all 0 for a position where no sample survives.

    A sampled ship counts for every placement that it could move to, in equal parts. That keeps the
    mean and removes much of the noise (Rao-Blackwellisation).
    """
    (games, ships, words), slots = boards.allowed.shape, g.start.shape[1]
    chances, room, listed = (
        np.zeros((games, ships, slots)),
        np.empty(words, np.uint64),
        np.empty(slots, np.int64),
    )
    for game in range(games):
        marks, allowed, total = boards.marks[game], boards.allowed[game], 0.0
        fleets, weights = sample(g, marks, allowed, samples, seeds[game])
        for n in range(samples):
            total += weights[n]
        for n in range(samples):
            for ship in range(ships if weights[n] > 0 else 0):
                _room_to_move(g, marks, allowed, fleets[n], ship, room)
                count = members(room, listed)
                share = weights[n] / (total * count)
                for i in range(count):
                    chances[game, ship, listed[i]] += share
    return chances


@kernel
def cell_chances(g: Geometry, chances: Array) -> Array:
    """[games, cells], from the chances of placements [games, ships, slots]."""
    cells = np.zeros((len(chances), g.through.shape[1]))
    for game in range(len(chances)):
        for ship in range(len(g.length)):
            spread(g, ship, chances[game, ship], cells[game])
    return cells
