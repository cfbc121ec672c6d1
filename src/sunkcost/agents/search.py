"""The search of a late position, under any rules and belief. `kernels.search.value` explains it."""

from collections.abc import Iterator
from math import log10, sqrt
from typing import NamedTuple

import numpy as np

from sunkcost.agents.setting import mirrors, setting
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.cancelling import checkpoint
from sunkcost.inference.layouts import Listed, every_layout
from sunkcost.inference.odds import odds
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.policy.quick import Quick
from sunkcost.kernels.search.lookahead import look_ahead
from sunkcost.kernels.search.tree import new_memo
from sunkcost.kernels.search.value import NO_LIMIT, Game

MEMO_MEGABYTES = 32
CANDIDATES = 12
_FEWEST = 3
"""Candidates in the largest position searched. Smaller ones get more."""
_FIRST_FORK, _MOST_FORKS = 100, 3
"""A position this many times smaller is searched a choice deeper, and again for each further tenth."""
RUNNERS_UP, COSTED = 5, 30_000
"""Among so few layouts, advice shows the exact costs of the likeliest other cells, so those are tried too."""
_TIE, _NO_CELLS = 1e-9, np.empty(0, np.int64)


class Choice(NamedTuple):
    cell: int
    gain: float
    """What it saves on the quick policy's own shot: in shots, or under a limit in the chance of failing."""


class Search:
    """It leaves the quick policy's shot only for one that is exactly better, so it cannot be weaker."""

    def __init__(self, quick: Quick, layouts: int, candidates: int = CANDIDATES) -> None:
        self.quick, self.layouts, self.candidates = quick, layouts, candidates
        self.memo = new_memo(MEMO_MEGABYTES if layouts else 1)

    def choose(self, batch: Batch, games: Array) -> Iterator[tuple[int, Choice]]:
        """For those of the `games` that have few enough layouts. Equal positions are searched once."""
        known: dict[object, Choice | None] = {}
        for game, mirror in zip(games.tolist(), mirrors(batch)[games], strict=True):
            position = batch.boards.marks[game].tobytes(), batch.boards.allowed[game].tobytes()
            key = position, mirror, batch.belief(game)
            if key not in known:
                checkpoint()
                known[key] = self._choose(batch, game)
            if choice := known[key]:
                yield game, choice

    def depth(self, batch: Batch, listed: Listed) -> tuple[int, int]:
        """How many candidates it tries among these layouts, and at how many further choices on each path."""
        room = self.layouts / batch.haste / len(listed.weights)
        most = min(max(int(_FEWEST * sqrt(room)), 1), self.candidates)
        return most, min(max(int(1 + log10(room / _FIRST_FORK)), 0), _MOST_FORKS * (most > 1))

    def _choose(self, batch: Batch, game: int) -> Choice | None:
        if not (listed := every_layout(batch, game, self.layouts)):
            return None
        (most, forks), spare, shown = self.depth(batch, listed), spare_misses(batch, game), _NO_CELLS
        if batch.effort.is_awaited and most > 1 and len(listed.weights) <= COSTED:
            chances = odds(batch).cells[game] * batch.unshot[game]
            shown = np.argsort(-chances, kind="stable")[: min(RUNNERS_UP + 1, np.count_nonzero(chances))]
        cells, (plain, deep) = self._look(batch, game, listed, Game(spare, forks, 0, 0), most, shown)
        best, lost = int((deep <= deep.min() + _TIE).argmax()), spare == NO_LIMIT and _has_limit(batch.rules)
        return Choice(int(cells[best]), 0.0 if lost else float(plain[0] - plain[best]))

    def shots_left(self, batch: Batch, game: int, forks: int = 0) -> float:
        """The mean, whatever the limit. NaN if the position has too many layouts."""
        hits = int(batch.hits_left[game])
        if not hits:
            return 0.0
        listed = every_layout(batch, game, self.layouts)
        return hits + self.cost(batch, game, listed, NO_LIMIT, forks) if listed else np.nan

    def cost(self, batch: Batch, game: int, listed: Listed, spare: int, forks: int = 0) -> float:
        """The mean misses of the quick policy with so many `forks`, or its chance of more than `spare`."""
        return float(self._look(batch, game, listed, Game(spare, forks, 0, 0), 1, _NO_CELLS)[1][1, 0])

    def _look(
        self, batch: Batch, game: int, listed: Listed, play: Game, most: int, also: Array
    ) -> tuple[Array, Array]:
        play, marks = play._replace(mirror=int(mirrors(batch)[game])), batch.boards.marks[game]
        return look_ahead(setting(batch.rules), self.quick, play, marks, *listed, most, also, self.memo)


def spare_misses(batch: Batch, game: int) -> int:
    """Those that the limit allows. Where it cannot be missed, or cannot be met, shots count again."""
    rules = batch.rules
    spare = (rules.limit or rules.water) - int(batch.boards.shots[game] + batch.hits_left[game])
    return spare if spare >= 0 and _has_limit(rules) else NO_LIMIT


def _has_limit(rules: Rules) -> bool:
    return (rules.limit or rules.water) < rules.water
