"""All randomness in a run derives from (run seed, role, game number), and so from nothing else."""

from hashlib import blake2b

import numpy as np

from sunkcost.game import Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.rng import derive
from sunkcost.opponents.placers.registry import FleetSource

UNIFORM = FleetSource("uniform")


def game_seeds(seed: int, role: str, games: Array) -> Array:
    """A seed for each game. The hash is one-way, so one role's seeds do not give away another's."""
    key = int.from_bytes(blake2b(f"{seed}/{role}".encode(), digest_size=7).digest())
    return derive(np.full(len(games), key), games)


def game_seed(seed: int, role: str, game: int = 0) -> int:
    return int(game_seeds(seed, role, np.array([game]))[0])


def deal(
    rules: Rules, seed: int, role: str, games: Array, source: FleetSource = UNIFORM
) -> tuple[Array, Array]:
    """The shooter's seeds and the hidden fleets for the games with these numbers. Each role has its own."""
    placer = source.placer(rules)
    placer.begin_match(len(games))
    fleets = placer.place(game_seeds(seed, f"{role} fleet", games), games)
    return game_seeds(seed, f"{role} shooter", games), fleets
