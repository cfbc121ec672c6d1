"""The champion's play, plus learning across a match."""

import numpy as np

from sunkcost.agents.base import Agent, shoot_each
from sunkcost.agents.champion import LAYOUTS, Champion
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import UNIFORM
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.learning import Opponent, Seen
from sunkcost.opponents.placers import adaptive
from sunkcost.opponents.priors import HUMAN_FILE, PriorSpec, make_prior
from sunkcost.opponents.profiles import check_known


class Adaptive(Agent):
    """The champion, expecting a stranger at first: it learns their habits, and hides where they look last."""

    follows_belief = True

    def __init__(
        self, rules: Rules, *, layouts: int = LAYOUTS, prior: PriorSpec = "", profile: str = ""
    ) -> None:
        super().__init__(rules)
        self.champion, self._prior = Champion(rules, layouts=layouts), make_prior(prior, rules)
        self.lanes = min(self.champion.lanes, 200)
        self.files = (*self.champion.files, HUMAN_FILE)
        check_known(profile, rules)
        self.expect(profile)

    def expect(self, profile: str) -> None:
        self.start = Opponent.known(self.rules, self._prior, profile)
        self.placer = adaptive.Adaptive(self.rules).facing(profile)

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
                self._opponents[lane] = self.start.copy()
            self._opponents[lane].learn(fleet)
        self._revealed = []
        self._own: Batch | None = None
        beliefs = [UNIFORM if each.is_plain else each.belief() for each in self._opponents[: len(seeds)]]
        self._beliefs, self._plain = np.array(beliefs), np.array([each.is_uniform for each in beliefs])

    def answered(self, own: Batch, lanes: Array) -> None:
        self._own = own

    def end_game(self, won: Array, revealed: Array) -> None:
        self._revealed = list(revealed.copy())
        for lane in np.flatnonzero(revealed[:, 0] < 0).tolist():
            fired = self._own and self._own.boards.shots[lane]
            self._revealed[lane] = self._own.take([lane]) if self._own and fired else None

    def scores(self, batch: Batch) -> Array:
        games = (batch.take([game]) for game in range(len(batch)))
        return np.concatenate([self.champion.scores(self._informed(game)) for game in games])

    def shoot(self, batch: Batch, counts: Array) -> Array:
        def informed(some: Batch, counts: Array) -> Array:
            return self.champion.shoot(self._informed(some), counts)

        return shoot_each((informed, self.champion.shoot), self._plain[batch.lanes], batch, counts)

    def _informed(self, batch: Batch) -> Batch:
        """With what was learned, unless the positions come with a belief of their own."""
        return batch if len(batch.beliefs) else batch.believing(self._beliefs[batch.lanes])
