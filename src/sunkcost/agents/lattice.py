"""The quickest strong agent: a policy for each kind of rules, with no network and no search."""

from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from sunkcost.agents.base import Agent
from sunkcost.agents.basic import Exact
from sunkcost.agents.crowded import Crowded
from sunkcost.agents.salvo import Salvo
from sunkcost.agents.setting import mirrors, setting
from sunkcost.errors import InputError
from sunkcost.game import Rules, fires_volleys
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Effort, for_shots, has_few_covers, is_crowded
from sunkcost.inference.odds import odds
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.count.exact import MOST_FREE
from sunkcost.kernels.play.games import Games
from sunkcost.kernels.play.lattice import OPENINGS, lattice_games
from sunkcost.kernels.policy.lattice import WEIGHTS, lattice_scores
from sunkcost.kernels.policy.quick import Quick, quick_scores
from sunkcost.support.folders import DATA
from sunkcost.support.formats import Format

SHIPPED = DATA / "lattice.json"
TABLE_SHAPE = (2, MOST_FREE, len(WEIGHTS))
"""A table of zeros plays the likeliest cell."""
_Weight = Annotated[float, Field(gt=-50, lt=50)]
_ByShips = Annotated[list[_Weight], Field(min_length=TABLE_SHAPE[1], max_length=TABLE_SHAPE[1])]


class TableFile(Format):
    KIND = "weights from `sunkcost tune-lattice`"

    weights: dict[str, Annotated[list[_ByShips], Field(min_length=2, max_length=2)]]


def read_table(path: str | Path) -> Array:
    weights = TableFile.read(path).weights
    if missing := [name for name in WEIGHTS if name not in weights]:
        raise InputError(f"cannot open {path} as {TableFile.KIND}: it lacks the weight {missing[0]!r}")
    return np.stack([weights[name] for name in WEIGHTS], axis=-1)


def suits_lattice(rules: Rules) -> bool:
    return has_few_covers(rules) and rules.is_straight


def on_lattice(table: Array) -> Quick:
    return Quick(table, np.empty((0, 0)), 0.0)


class Hunter(Agent):
    """For few straight ships whose sinkings are announced. `kernels.policy.lattice` explains it."""

    def __init__(self, rules: Rules, table: Array) -> None:
        super().__init__(rules)
        self.table, self.setting = table, setting(rules)
        self.batches, self._openings = int(not fires_volleys(rules)), np.zeros(OPENINGS, np.uint64)

    def scores(self, batch: Batch) -> Array:
        if batch.undecided or not batch.is_uniform:
            return self.rank(batch, odds(batch, for_shots(batch.effort, self.rules, Effort.BULK)).placements)
        return lattice_scores(batch.geometry, self.setting.board, batch.boards, self.table, mirrors(batch))

    def rank(self, batch: Batch, chances: Array) -> Array:
        return quick_scores(self.setting, on_lattice(self.table), batch.boards, mirrors(batch), chances)

    def shoot(self, batch: Batch, counts: Array) -> Array:
        if batch.undecided or not batch.is_uniform:
            return super().shoot(batch, counts)
        distinct, same = batch.distinct(mirrors(batch))
        return np.asarray(self.scores(distinct).argmax(axis=1)[same, None])

    def play_whole(self, games: Games, rows: Array) -> None:
        lattice_games(self.setting.geometry, self.setting.board, self.table, self._openings, games)


class Lattice(Agent):
    """Strong and very quick: hunts on the lattice that ends the game soonest, or as `crowded` or `salvo`."""

    follows_belief = True

    def __init__(self, rules: Rules, *, weights: str = "") -> None:
        super().__init__(rules)
        self.files = (Path(weights or SHIPPED),)
        table, self._volleys = read_table(self.files[0]), Salvo(rules)
        self._single: Agent = (
            Hunter(rules, table) if suits_lattice(rules) else (Crowded if is_crowded(rules) else Exact)(rules)
        )
        self.lanes, self.batches = self._policy(np.ones(1)).lanes, self._single.batches

    def scores(self, batch: Batch) -> Array:
        return self._single.scores(batch)

    def shoot(self, batch: Batch, counts: Array) -> Array:
        return self._policy(counts).shoot(batch, counts)

    def aim(self, batch: Batch, chances: Array, counts: Array) -> Array:
        return self._policy(counts).aim(batch, chances, counts)

    def play_whole(self, games: Games, rows: Array) -> None:
        self._single.play_whole(games, rows)

    def _policy(self, counts: Array) -> Agent:
        return self._volleys if fires_volleys(self.rules) or counts.max() > 1 else self._single
