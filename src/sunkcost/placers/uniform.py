from sunkcost.errors import InputError
from sunkcost.kernels.fleets import uniform_fleets
from sunkcost.kernels.jit import Array
from sunkcost.placers.base import Placer

_TRIES = 10**8


class Uniform(Placer):
    """Every legal layout is equally likely."""

    def place(self, seeds: Array, games: Array) -> Array:
        fleets, found = uniform_fleets(self.tables.geometry, seeds, _TRIES)
        if not found:
            raise InputError(
                f"the fleet fits too tightly to be drawn uniformly ({self.rules}): list fleets in a file"
            )
        return fleets
