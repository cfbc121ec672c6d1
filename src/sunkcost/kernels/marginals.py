"""Each placement's chance of being where its ship lies: counted where that is cheap, else sampled."""

import numpy as np

from sunkcost.kernels.bits import members
from sunkcost.kernels.boards import HIT, Boards
from sunkcost.kernels.exact import count, new_counter
from sunkcost.kernels.geometry import Geometry, cell_of
from sunkcost.kernels.jit import Array, inner, kernel
from sunkcost.kernels.sampler import sample


@inner
def _room(g: Geometry, marks: Array, allowed: Array, fleet: Array, ship: int, room: Array) -> None:
    """room [words] = where one ship of a fleet could lie instead, with the others staying put."""
    shape = g.shape[ship]
    for w in range(len(room)):
        room[w] = allowed[ship, w]
        for other in range(len(fleet)):
            if other != ship:
                room[w] &= ~g.conflict[g.shape[other], shape, w, fleet[other]]
    for i in range(g.length[ship]):
        cell = cell_of(g, ship, fleet[ship], i)
        if marks[cell] >= HIT:
            for w in range(len(room)):
                room[w] &= g.through[shape, cell, w]


@kernel
def _sampled(g: Geometry, marks: Array, allowed: Array, samples: int, seed: int, chances: Array) -> None:
    """Share each sampled ship's weight among all the places where it could lie instead.

    That leaves the mean as it was, and removes most of the noise for ships not yet found.
    """
    fleets, weights = sample(g, marks, allowed, samples, seed)
    room, listed = np.empty(allowed.shape[1], np.uint64), np.empty(chances.shape[1], np.int64)
    total = 0.0
    for n in range(samples):
        total += weights[n]
    for n in range(samples):
        for ship in range(len(allowed) if weights[n] > 0 else 0):
            _room(g, marks, allowed, fleets[n], ship, room)
            options = members(room, listed)
            share = weights[n] / (total * options)
            for i in range(options):
                chances[ship, listed[i]] += share


@kernel
def placement_chances(g: Geometry, boards: Boards, budget: int, samples: int, seeds: Array) -> Array:
    """[games, ships, slots]. All zero for a game that is past `budget` and where no sample survives."""
    counter = new_counter(g)
    ships, slots = counter.weights.shape
    chances = np.zeros((len(seeds), ships, slots))
    for game in range(len(seeds)):
        marks, allowed = boards.marks[game], boards.allowed[game]
        layouts = count(g, counter, marks, allowed, budget)
        if layouts <= 0:
            _sampled(g, marks, allowed, samples, seeds[game], chances[game])
            continue
        for ship in range(ships):
            for slot in range(slots):
                chances[game, ship, slot] = counter.weights[ship, slot] / layouts
    return chances
