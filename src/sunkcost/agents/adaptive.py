"""The champion's play, plus learning across a match."""

from copy import deepcopy

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.champion import LAYOUTS, Champion
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Effort, for_shots
from sunkcost.inference.odds import odds
from sunkcost.inference.prior import HUMAN_FILE, Prior
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.model import Opponent, Seen
from sunkcost.opponents.placers import adaptive


class Adaptive(Agent):
    """The champion, until an opponent shows habits: it learns them, and hides where they look last."""

    def __init__(
        self, rules: Rules, *, layouts: int = LAYOUTS, prior: str | Prior = "uniform", profile: str = ""
    ) -> None:
        super().__init__(rules)
        self.champion = Champion(rules, layouts=layouts)
        self.lanes, self.files = min(self.champion.lanes, 200), (*self.champion.files, HUMAN_FILE)
        self.expect(Opponent.known(rules, prior, profile))

    def expect(self, opponent: Opponent) -> None:
        self.start, self.placer = opponent, adaptive.Adaptive(self.rules, profile=opponent.profile)

    def begin_match(self, lanes: int) -> None:
        self.champion.begin_match(lanes)
        self._opponents = [self.start] * lanes
        self._revealed: list[Seen | None] = []

    def begin_game(self, seeds: Array) -> None:
        self.champion.begin_game(seeds)
        # Learning waits until now, so that the last game of a match costs nothing.
        for lane, fleet in enumerate(self._revealed[: len(seeds)]):
            if fleet is None:
                continue
            if self._opponents[lane] is self.start:
                self._opponents[lane] = deepcopy(self.start, {id(self.start.prior): self.start.prior})
            self._opponents[lane].learn(fleet)
        self._revealed = []
        self._own: Batch | None = None
        self._mixtures = [None if each.is_plain else each.mixture for each in self._opponents[: len(seeds)]]

    def answered(self, own: Batch, lanes: Array) -> None:
        self._own = own

    def end_game(self, won: Array, revealed: Array) -> None:
        self._revealed = list(revealed.copy())
        for lane in np.flatnonzero(revealed[:, 0] < 0):
            fired = self._own and self._own.boards.shots[lane]
            self._revealed[lane] = self._own.take(np.array([lane])) if self._own and fired else None

    def scores(self, batch: Batch) -> Array:
        return odds(batch, [self._opponents[lane].mixture for lane in batch.lanes], Effort.BULK).cells

    def shoot(self, batch: Batch, counts: Array) -> Array:
        volleys = np.full((len(batch), counts.max()), -1)
        mixtures = {
            game: mixture for game, lane in enumerate(batch.lanes) if (mixture := self._mixtures[lane])
        }
        if mixtures:
            games = np.array(list(mixtures))
            asked = batch if len(games) == len(batch) else batch.take(games)  # A batch remembers its odds.
            found = odds(asked, list(mixtures.values()), for_shots(batch.effort, self.rules, Effort.BULK))
            explained = found.totals > 0
            if len(games := games[explained]):
                some, beliefs = batch.take(games), [mixtures[game] for game in games]
                aimed = self.champion.aim(some, found.placements[explained], counts[games])
                volleys[games, : aimed.shape[1]] = self.champion.searched(some, aimed, counts[games], beliefs)
        if len(rest := np.flatnonzero(volleys[:, 0] < 0)):
            volleys[rest, : counts[rest].max()] = self.champion.shoot(batch.take(rest), counts[rest])
        return volleys
