"""The yardsticks, that weigh placements: each ship's alone, and the whole fleet's exactly."""

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.ladder import names_each_hit
from sunkcost.errors import within
from sunkcost.game import Rules, fires_volleys
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Effort, budget_for, has_many_ships, is_crowded
from sunkcost.inference.odds import odds, per_ship_density
from sunkcost.inference.result import FAVOUR
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.count.cache import likeliest_cells, new_cache
from sunkcost.kernels.play.density import density_games
from sunkcost.kernels.play.exact import exact_games
from sunkcost.kernels.play.games import Games


class Density(Agent):
    """The textbook method: count each ship's placements, favouring those through open hits.

    After Nick Berry, "Battleship", DataGenetics, 2011.
    """

    batches = 25

    def __init__(self, rules: Rules, *, favour: float = FAVOUR) -> None:
        super().__init__(rules)
        within("favour", favour, 1, 10**6)
        self.favour = float(favour)

    def scores(self, batch: Batch) -> Array:
        return per_ship_density(batch, self.favour)

    def play_whole(self, games: Games, rows: Array) -> None:
        density_games(tables(self.rules).geometry, self.favour, names_each_hit(self.rules), games, rows)


class Exact(Agent):
    """The likeliest cell under the exact posterior; estimated where counting would take too long."""

    follows_belief = True

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._cache = new_cache(tables(rules).mirrors)
        # The cache files a sinking under one shape, which a length beside names may not settle.
        self._caches = rules.is_straight or len({ship.name is None for ship in rules.fleet}) == 1
        self.batches = int(not is_crowded(rules) and not fires_volleys(rules))
        if has_many_ships(rules) or not rules.is_straight or rules.cells > 100 or rules.turns == "salvo":
            self.lanes = 200 if is_crowded(rules) else 20

    def scores(self, batch: Batch) -> Array:
        return odds(batch).cells

    def shoot(self, batch: Batch, counts: Array) -> Array:
        work = budget_for(batch.effort, batch.tables).count
        plain = batch.effort is Effort.BULK and batch.is_uniform and not batch.undecided
        if counts.max() > 1 or not work or not plain:
            return super().shoot(batch, counts)
        cacheable, seeds = (batch.unordered == 0) & self._caches, batch.seeds
        volleys = likeliest_cells(batch.geometry, batch.boards, self._cache, cacheable, work, seeds)[:, None]
        if len(hard := np.flatnonzero(volleys < 0)):
            volleys[hard] = super().shoot(batch.take(hard), counts[hard])
        return volleys

    def play_whole(self, games: Games, rows: Array) -> None:
        batch, given = Batch.empty(self.rules, games.seeds), np.full(len(rows), -1)
        terms = self._cache, self._caches, budget_for(batch.effort, batch.tables).count
        while len(hard := np.flatnonzero(exact_games(batch.geometry, batch.boards, *terms, games, given))):
            given[hard] = super().shoot(batch.take(hard), np.ones_like(hard))[:, 0]
