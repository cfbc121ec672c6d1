"""Hiding from one opponent.

With nothing known, fleets come from the `hidden` mix. Weight then moves toward the placements that this
opponent's search should reach late, and, if it learns, away from the cells where it found ships early.
"""

from typing import Self

import numpy as np

from sunkcost.game import Rules
from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.boards import HIT
from sunkcost.kernels.core.jit import Array
from sunkcost.opponents.placers.base import Placer
from sunkcost.opponents.placers.habits import draw
from sunkcost.opponents.priors import Hidden
from sunkcost.opponents.profiles import check_known, latest_searches
from sunkcost.opponents.searches import Searches

_RAREST = -30.0
"""The least log weight, beside a ship's best. On a tight board a fleet may need even the worst placement."""


class Adaptive(Placer):
    """Hard to find in a single game; in a match, hides where this opponent looks last."""

    learns = True
    # The best of the grid in `python -m benchmarks.results.hiding_constants`.
    boldness = 80.0
    """The rise in a placement's log weight for each unit of lateness."""
    foresight = 2.0
    """How many times over the cost of exposure counts, since a hit goes on teaching in later games."""
    late = 0.9
    """As `Searches.late`."""

    def __init__(self, rules: Rules, *, profile: str = "") -> None:
        super().__init__(rules)
        self._mix = Hidden(rules).weights
        check_known(profile, rules)
        self.facing(profile)

    def facing(self, profile: str, before: str | None = None) -> Self:
        """Start each match from the searches in this profile, if it has any."""
        self._start = Searches.none(self.rules, self._mix, self.late)
        for search in latest_searches(profile, self.rules, before) if profile else ():
            cells, hits = np.array([(shot.cell, shot.result != "miss") for shot in search.shots]).T
            self._start = self._start.after(cells, hits > 0)
        return self

    def begin_match(self, lanes: int) -> None:
        self._known = [self._start] * lanes
        self._news: list[tuple[int, Array, Array]] = []

    def end_game(self, incoming: Batch) -> None:
        boards = incoming.boards
        for lane in np.flatnonzero(boards.shots).tolist():
            cells = boards.log["cell"][lane, : boards.shots[lane]].copy()
            self._news.append((lane, cells, boards.marks[lane, cells] >= HIT))

    def place(self, seeds: Array, games: Array) -> Array:
        fleets = [draw(self.rules, self.weights(lane), seed) for lane, seed in enumerate(seeds.tolist())]
        return np.array(fleets)

    def weights(self, lane: int) -> Array:
        """[ships, slots]: of the placements for one lane's next fleet."""
        # Learning waits until now, so that the last game of a match costs nothing.
        for each, cells, hits in self._news:
            self._known[each] = self._known[each].after(cells, hits)
        self._news = []
        logs = np.where(self._mix > 0, self.boldness * self._known[lane].worth(self.foresight), -np.inf)
        logs = np.maximum(logs - logs.max(axis=1, keepdims=True), _RAREST)
        return weighted.levelled(self.rules, self._mix * np.exp(logs))
