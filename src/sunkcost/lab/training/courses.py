"""How each version of the model is taught: its network, the games that it sees, and its steps."""

import numpy as np

from sunkcost.game import Rules, volley_size
from sunkcost.heatmaps.planes import planes
from sunkcost.inference.batch import Batch
from sunkcost.inference.tables import tables
from sunkcost.lab.training.data import Examples, Explorer, Sampler, SelfPlayer, is_uniform
from sunkcost.lab.training.first_network import FirstNetwork
from sunkcost.lab.training.graph import Exportable
from sunkcost.lab.training.network import Network
from sunkcost.lab.training.steps import Descent
from sunkcost.opponents.placers.registry import FleetSource

_BATCHES = 64, 512
"""The fewest and the most positions in a step. It is one for each `_GAMES_A_POSITION` games of an epoch."""
_GAMES_A_POSITION = 30
_DECAY = 0.02
_SPARSEST, _PLENTY = 8, 500
"""One move in so many is noted: one more for each `_PLENTY` games of an epoch."""
_MOST_CHECKS = 10_000
_PASSES = 3


class Course:
    RATE, TUNING_RATE = 0.012, 0.004
    """The first learning rate for a new network, and for a trained one. It falls evenly to 0."""

    def __init__(self, rules: Rules, games: int) -> None:
        self.rules, self.games = rules, games
        self.in_memory = max(600_000 // rules.cells, 100)
        """How many games are played before their positions are learned from and let go."""
        self.at_once = int(np.clip(games // 8, 100, max(self.in_memory // 4, 100)))
        """The games in a worker's task."""
        self.network = self._build(planes(Batch.empty(rules, np.zeros(1))).shape[1])

    def _build(self, announced: int) -> Exportable:
        return Network(self.rules, announced + len(tables(self.rules).geometry.placements))

    def explorer(self) -> Explorer:
        fewest_moves = -(-self.rules.ship_cells // volley_size(self.rules))
        return Sampler(self.rules, min(1 + self.games // _PLENTY, _SPARSEST, fewest_moves))

    def examiner(self) -> Explorer:
        """Who plays the games for validation."""
        return self.explorer()

    def checks(self, games: int) -> range:
        return range(min(games, _MOST_CHECKS))

    def descent(self) -> Descent:
        return Descent(self.network, _DECAY)

    def lessons(self, data: Examples, source: FleetSource, rng: np.random.Generator) -> tuple[Examples, int]:
        """What to go over, and how many positions make a step."""
        return data, int(np.clip(self.games // _GAMES_A_POSITION, *_BATCHES))


class FirstCourse(Course):
    """A version 1 model goes on just as it was begun, so that a stopped run ends as it would have."""

    RATE, TUNING_RATE = 0.03, 0.01

    def __init__(self, rules: Rules, games: int) -> None:
        super().__init__(rules, games)
        self.in_memory, self.at_once = games, 100

    def _build(self, announced: int) -> Exportable:
        return FirstNetwork(self.rules, announced)

    def explorer(self) -> Explorer:
        return SelfPlayer(self.rules, self.network.export({}))

    def examiner(self) -> Explorer:
        return SelfPlayer(self.rules, None)

    def checks(self, games: int) -> range:
        return range(games)

    def descent(self) -> Descent:
        return Descent(self.network, 0)

    def lessons(self, data: Examples, source: FleetSource, rng: np.random.Generator) -> tuple[Examples, int]:
        if is_uniform(source):  # A habit need not be symmetric.
            data = Examples.join([data] * _PASSES).mirrored(tables(self.rules).mirrors, rng)
        return data, _BATCHES[0]
