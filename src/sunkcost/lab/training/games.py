"""The games that every trainer learns from."""

from sunkcost.arena.seeds import game_seeds
from sunkcost.game import Rules
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.registry import FleetSource

UNIFORM = FleetSource("uniform")


def deal(
    rules: Rules, seed: int, role: str, games: Array, source: FleetSource = UNIFORM
) -> tuple[Array, Array]:
    """The shooter's seeds and the hidden fleets for the games with these numbers. Each role has its own."""
    placer = source.placer(rules)
    placer.begin_match(len(games))
    fleets = placer.place(game_seeds(seed, f"{role} fleet", games), games)
    return game_seeds(seed, f"{role} shooter", games), fleets
