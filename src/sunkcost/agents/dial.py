"""One agent for every strength between a beginner's and the engine's."""

from sunkcost.agents.base import Agent, shoot_each
from sunkcost.agents.ladder import Memory, Random
from sunkcost.agents.lattice import Lattice
from sunkcost.errors import within
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array

_MIDDLE = 66
"""The strength of `memory`, whose mean under classic rules lies so far from `random`'s to `lattice`'s."""
_BRAKES = 5, 2
"""The first few good moves gain the most, so their odds are divided by this: below the middle, and above."""


class Dial(Agent):
    """Any `strength` from 0, which is `random`, through `memory` to 100, which is `lattice`."""

    def __init__(self, rules: Rules, *, strength: float = 50.0) -> None:
        super().__init__(rules)
        within("strength", strength, 0, 100)
        upper = strength > _MIDDLE
        self._pair = (Memory(rules), Lattice(rules)) if upper else (Random(rules), Memory(rules))
        way = (strength - _MIDDLE) / (100 - _MIDDLE) if upper else strength / _MIDDLE
        self._share = way / (way + _BRAKES[upper] * (1 - way))
        """Of the moves, those that the stronger of the pair makes."""
        self.lanes, self.files = self._pair[1].lanes, self._pair[1].files

    def stop_shuffling(self) -> None:
        for agent in self._pair:
            agent.stop_shuffling()

    def scores(self, batch: Batch) -> Array:
        return self._pair[1].scores(batch)

    def shoot(self, batch: Batch, counts: Array) -> Array:
        stronger = batch.move_seeds(9) / 2**53 < self._share
        return shoot_each([agent.shoot for agent in self._pair], stronger, batch, counts)
