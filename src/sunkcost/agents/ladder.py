"""The strategy ladder: no thought at all, and three rules of thumb that each add one idea to the last.

They play under any rules, but as the study describes them they draw nothing from a ban on touching.
"""

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.wrecks import settle
from sunkcost.kernels.play.games import Games
from sunkcost.kernels.play.ladder import Rung, ladder_games, ladder_scores


def names_each_hit(rules: Rules) -> bool:
    return rules.feedback == "name-hits" and all(ship.name for ship in rules.fleet)


class Random(Agent):
    """Any cell not yet shot."""

    batches = 250
    chases = remembers = checkered = False
    _step = 1e-9
    """Enough to put the cells in their shuffled order, and too little to show in a heatmap."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        grid = np.pad(np.arange(rules.cells).reshape(rules.size), 1, constant_values=rules.cells)
        steps = np.stack([grid[1:-1, :-2], grid[1:-1, 2:], grid[:-2, 1:-1], grid[2:, 1:-1]], axis=-1)
        water = np.delete(np.arange(rules.cells, dtype=np.int16), list(rules.blocked))
        later = (np.add(*np.divmod(water, rules.size[1])) % 2 != np.array([[0], [1]])) & self.checkered
        hunt = water[later.argsort(kind="stable")], (~later).sum(axis=1)
        self._rung = Rung(steps.reshape(-1, 4), *hunt, self.chases, self.remembers, names_each_hit(rules))

    def scores(self, batch: Batch) -> Array:
        g, boards = batch.geometry, batch.boards
        remembered = settle(g, boards).open_hits if self.remembers else np.zeros(boards.marks.shape, bool)
        return ladder_scores(self._rung, boards, batch.seeds, remembered, self._step)

    def play_whole(self, games: Games, rows: Array) -> None:
        ladder_games(tables(self.rules).geometry, self._rung, games, rows)

    def stop_shuffling(self) -> None:
        self._step, self.batches = 0.0, 0


class Adjacent(Random):
    """Random until a hit, then walks from it left, right, up and down; forgets all at a sinking."""

    chases = True


class Memory(Adjacent):
    """Like adjacent, but returns to the hits that no sinking explains."""

    remembers = True


class Parity(Memory):
    """Like memory, but hunts on one colour of a checkerboard, drawn anew for each game."""

    checkered = True
