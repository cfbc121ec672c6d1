"""Games in which the champion tries other candidates at random, and what each try turned out to cost."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from sunkcost.agents import network
from sunkcost.agents.champion import Champion
from sunkcost.agents.network import Inputs
from sunkcost.agents.policy import Policy
from sunkcost.arena.games import play_solo
from sunkcost.forecast.luck import account
from sunkcost.forecast.model import Model
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.training.habits import deal_beliefs


class Tries(NamedTuple):
    inputs: Inputs
    tried: Array  # [moves, candidates]: 1 for the one that was fired, less each one's chance of it.
    costs: Array  # [moves]: in shots, beside the mean of the moves with the same number.


class _Explorer(Champion):
    def __init__(self, rules: Rules, policy: Policy, spread: float, seed: int, beliefs: Array) -> None:
        super().__init__(rules, layouts=0, policy=policy)
        self.learner, self.beliefs, self.spread, self.rng = (
            policy,
            beliefs,
            spread,
            np.random.default_rng(seed),
        )
        self.tries: list[tuple[Array, ...]] = []

    def shoot(self, batch: Batch, counts: Array) -> Array:
        batch = batch.believing(self.beliefs[batch.lanes])
        found, traits = self.odds(batch), None
        scores = self.quick_scores(batch, found.placements)
        if self.learner.habits:
            scores, traits = self.refined(self.policy, batch, found.placements, scores), found.traits
        cells, inputs = network.candidates(batch, found.placements, scores, traits)
        costs = network.costs(self.learner.layers, inputs) / self.spread
        chosen, odds = (costs - self.rng.gumbel(size=costs.shape)).argmin(axis=1), softmax(-costs, axis=1)
        tried, open_ = np.eye(odds.shape[1], dtype=np.float32)[chosen] - odds, odds.max(axis=1) < 0.99
        self.tries.append(tuple(each[open_] for each in (batch.boards.shots, batch.lanes, tried, *inputs)))
        return np.take_along_axis(cells, chosen[:, None], 1)


def play_tries(rules: Rules, policy: Policy, games: Array, seed: int, spread: float, horizon: float) -> Tries:
    """A candidate that seems to cost `spread` more shots than another is tried e times less often.

    A try is charged with what the next `horizon` or so moves add to the estimate of the shots left. A
    short horizon has less noise, but trusts that estimate more.
    """
    seeds, fleets, beliefs = deal_beliefs(rules, policy.habits, seed, "policy", games)
    explorer = _Explorer(rules, policy, spread, seeds[0], beliefs)
    played = play_solo(explorer, seeds, fleets).batch.believing(beliefs)
    model = Model.load(rules, policy.habits)
    costs = np.zeros((played.boards.shots.max(), len(played)))
    for n, (shot, _, added) in enumerate(account(played, fleets, rules, model, nearly=True)):
        costs[n, shot.games] = added
    for n in reversed(range(len(costs) - 1)):
        costs[n] += (1 - 1 / horizon) * costs[n + 1]
    move, game, tried, *inputs = map(np.concatenate, zip(*explorer.tries, strict=True))
    usual = np.bincount(move, costs[move, game]) / (np.bincount(move) + 1)
    return Tries(Inputs(*inputs), tried, (costs[move, game] - usual[move]).astype(np.float32))
