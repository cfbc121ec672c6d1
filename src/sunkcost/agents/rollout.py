"""Cross-fitted, full-horizon rollouts, after the record lab of abk999-cmyk/Battleship.

Choosing the shot that did best on some fleets, and judging it on the same ones, rewards luck. So the
drawn fleets are split into two folds: each fold nominates a shot, and the other judges it.
"""

import numpy as np

from sunkcost.agents.basic import Exact
from sunkcost.agents.lattice import TABLE_SHAPE
from sunkcost.agents.setting import setting
from sunkcost.errors import InputError, within
from sunkcost.game import Rules
from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import count_up_to, has_few_covers
from sunkcost.inference.odds import odds
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.search.playout import playouts
from sunkcost.kernels.search.tree import new_memo

_GREEDY = np.zeros((1, *TABLE_SHAPE))
_WORTH_TRYING = 0.6
"""A candidate's least chance, as a share of the best."""


def cross_fit(shots: Array, z: float) -> int:
    """The candidate to play, from `shots` [candidates, fleets]; row 0 is the base shot, and the default.

    A fold's nominee is played only if it beats the base shot on the other fold by `z` standard errors.
    """
    saved, chosen, most = shots[0] - shots, 0, 0.0
    folds = saved[:, ::2], saved[:, 1::2]
    for choosing, judging in (folds, folds[::-1]):
        nominee = int(choosing.mean(axis=1).argmax())
        held_out = judging[nominee]
        assured = held_out.mean() - z * held_out.std(ddof=1) / np.sqrt(len(held_out))
        if assured > most:
            chosen, most = nominee, assured
    return chosen


class Rollout(Exact):
    """`exact`, leaving its shot only where rollouts on held-out fleets show another to be better."""

    def __init__(
        self, rules: Rules, *, layouts: int = 10_000, fleets: int = 64, candidates: int = 4, z: float = 1.0
    ) -> None:
        super().__init__(rules)
        if not has_few_covers(rules) or rules.turns == "salvo":
            raise InputError("rollout needs at most five ships, sinkings announced, and one shot at a time")
        if not rules.is_straight:
            raise InputError("rollout needs straight ships, as the policy that plays its games out does")
        within("layouts", layouts, 0, 10**18)
        within("fleets", fleets, 4, 100_000)
        within("candidates", candidates, 2, rules.cells + 1)
        within("z", z, 0, 100)
        self.layouts, self.fleets, self.candidates, self.z = layouts, fleets, candidates, z
        self.lanes, self._memo = 50, new_memo(8)

    def shoot(self, batch: Batch, counts: Array) -> Array:
        volleys = super().shoot(batch, counts)
        if batch.undecided or not batch.is_uniform:
            return volleys
        layouts = odds(batch, count_up_to(self.layouts)).totals
        for game in np.flatnonzero((layouts > 1) & (layouts <= self.layouts) & (counts == 1)).tolist():
            volleys[game, 0] = self._improve(batch.take([game]), volleys[game, 0])
        return volleys

    def _improve(self, one: Batch, base: int) -> int:
        chances = self.scores(one)[0] * one.unshot[0]
        rivals = [cell for cell in np.argsort(-chances, kind="stable") if cell != base][: self.candidates - 1]
        cells = np.array([base, *(cell for cell in rivals if chances[cell] >= _WORTH_TRYING * chances[base])])
        if len(cells) == 1 or chances[base] == 1:
            return base
        seed = int(one.move_seeds(2)[0])
        pool, weights = weighted.sample(one, np.empty((0, 0)), 8 * self.fleets, seed)
        if not weights.any():
            return base
        fleets = np.random.default_rng(seed).choice(pool, self.fleets, p=weights / weights.sum())
        every_fleet, firsts = np.tile(fleets, (len(cells), 1)), np.repeat(cells, self.fleets)
        shots = playouts(setting(self.rules), one.boards, every_fleet, firsts, _GREEDY, self._memo)
        return int(cells[cross_fit(shots.reshape(len(cells), -1), self.z)])
