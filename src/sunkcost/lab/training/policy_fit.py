"""Fitting the policy's network, by games in which the champion tries other candidates at random.

Tries are random, so the cost that follows one, regressed on how it differed from the usual choice, is an
unbiased measure of that difference (Robinson, 1988). The latest network plays each round of games.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor, nn

from sunkcost.agents import network
from sunkcost.agents.champion import Champion
from sunkcost.agents.network import Inputs
from sunkcost.agents.policy import Policy
from sunkcost.arena.games import play_solo
from sunkcost.arena.seeds import deal
from sunkcost.forecast.luck import account
from sunkcost.forecast.model import Model
from sunkcost.game import Rules
from sunkcost.inference.batch import Batch
from sunkcost.inference.layers import decode, encode
from sunkcost.kernels.core.jit import Array

_GAMES, _BATCH = 200, 1024
_RATE, _DECAY, _WARM_UP = 3e-3, 0.1, 2000
_STEADY = 50_000
"""A run of more games takes smaller steps."""
_UNIT, _FIRST_SPREAD, _LAST_SPREAD = 0.15, 0.2, 0.06
"""In errors of the estimate of the shots left, which also say how much shots differ under these rules."""


class Tries(NamedTuple):
    inputs: Inputs
    tried: Array  # [moves, candidates]: 1 for the one that was fired, less each one's chance of it.
    costs: Array  # [moves]: in shots, beside the mean of the moves with the same number.


class _Explorer(Champion):
    def __init__(self, rules: Rules, policy: Policy, spread: float, seed: int) -> None:
        super().__init__(rules, layouts=0, policy=policy)
        self.spread, self.rng = spread, np.random.default_rng(seed)
        self.tries: list[tuple[Array, ...]] = []

    def shoot(self, batch: Batch, counts: Array) -> Array:
        chances = self.odds(batch).placements
        cells, inputs = network.candidates(batch, chances, self.quick_scores(batch, chances))
        costs = network.costs(self.policy.layers, inputs) / self.spread
        chosen, odds = (costs - self.rng.gumbel(size=costs.shape)).argmin(axis=1), softmax(-costs, axis=1)
        tried, open_ = np.eye(odds.shape[1], dtype=np.float32)[chosen] - odds, odds.max(axis=1) < 0.99
        self.tries.append(tuple(each[open_] for each in (batch.boards.shots, batch.lanes, tried, *inputs)))
        return np.take_along_axis(cells, chosen[:, None], 1)


def play_tries(rules: Rules, policy: Policy, games: Array, seed: int, spread: float, horizon: float) -> Tries:
    """A candidate that seems to cost `spread` more shots than another is tried e times less often.

    A try is charged with what the next `horizon` or so moves add to the estimate of the shots left. A
    short horizon has less noise, but trusts that estimate more.
    """
    seeds, fleets = deal(rules, seed, "policy", games)
    explorer = _Explorer(rules, policy, spread, seeds[0])
    played, model = play_solo(explorer, seeds, fleets).batch, Model.load(rules)
    costs = np.zeros((played.boards.shots.max(), len(played)))
    for n, (shot, _, added) in enumerate(account(played, fleets, rules, model, nearly=True)):
        costs[n, shot.games] = added
    for n in reversed(range(len(costs) - 1)):
        costs[n] += (1 - 1 / horizon) * costs[n + 1]
    move, game, tried, *inputs = map(np.concatenate, zip(*explorer.tries, strict=True))
    usual = np.bincount(move, costs[move, game]) / (np.bincount(move) + 1)
    return Tries(Inputs(*inputs), tried, (costs[move, game] - usual[move]).astype(np.float32))


def _dense(inputs: Tensor, layer: Tensor, rectify: bool) -> Tensor:
    outputs = torch.addmm(layer[-1], inputs, layer[:-1])
    return outputs.relu() if rectify else outputs


class PolicyTrainer:
    """It learns on inputs of one scale, and folds that scale into the layers that it hands out."""

    def __init__(self, rules: Rules, start: Policy, seed: int, state: str) -> None:
        torch.manual_seed(seed % 2**63)
        torch.set_num_threads(1)  # More would change the rounding, and gain little on so small a network.
        self.rules, self.start, self.seed = rules, start, seed
        self.error = Model.load(rules).error
        sizes = network.layer_shapes(len(set(rules.shapes)))
        self.weights = [nn.Parameter(torch.randn(size) / size[0] ** 0.5) for size in sizes]
        self.weights[-1].data.zero_()
        self.scales = [torch.ones(2, size[0] - 1) for size in sizes[:3]]
        """The centre and the spread of what the first three layers read."""
        self.arrays = [each.detach().numpy() for each in (*self.weights, *self.scales)]
        if state:
            for array, values in zip(self.arrays, decode(state, [a.shape for a in self.arrays]), strict=True):
                array[:] = values

    def learn(self, some: range, games: int) -> str:
        """Learn from `some` of a run's `games`. Returns the `state` that another trainer can go on from."""
        optimiser = torch.optim.AdamW(self.weights, betas=(0.9, 0.99), weight_decay=_DECAY)
        for start in some[::_GAMES]:
            done, numbers = start / games, np.arange(start, min(start + _GAMES, some.stop))
            spread = self.error * _FIRST_SPREAD * (_LAST_SPREAD / _FIRST_SPREAD) ** done
            # The more games there have been, the more noise can be borne.
            tries = play_tries(self.rules, self.policy(), numbers, self.seed, spread, 3 + start**0.5 / 10)
            if len(tries.costs) > 1:
                if start == 0:
                    self._scale_to(tries.inputs)
                rate = _RATE * min((start + _GAMES) / _WARM_UP, 1 - done) * min(_STEADY / games, 1) ** 0.5
                optimiser.param_groups[0]["lr"] = rate
                self._fit(tries, optimiser, np.random.default_rng([self.seed % 2**63, start]))
        return encode(self.arrays)

    def _scale_to(self, inputs: Inputs) -> None:
        whole, own, around = map(torch.from_numpy, inputs)
        self.scales[0][:] = torch.stack([whole.mean(0), whole.std(0).clamp(min=0.01)])
        self.scales[1][0], self.scales[1][1] = 0, 2 * own.flatten(0, 1).abs().mean(0).clamp(min=1e-3)
        self.scales[2][0], self.scales[2][1] = around.mean(), around.std()

    def _layers(self) -> list[Tensor]:
        layers = list(self.weights)
        for i, (centre, spread) in enumerate(self.scales):
            weights = layers[i][:-1] / spread[:, None]
            layers[i] = torch.vstack([weights, layers[i][-1] - centre @ weights])
        return [*layers[:-1], layers[-1] * _UNIT * self.error]

    def policy(self) -> Policy:
        return replace(self.start, layers=[layer.detach().numpy().copy() for layer in self._layers()])

    def _fit(self, tries: Tries, optimiser: torch.optim.Optimizer, rng: np.random.Generator) -> None:
        for rows in np.array_split(rng.permutation(len(tries.costs)), len(tries.costs) // _BATCH + 1):
            tried, costs, *inputs = (torch.from_numpy(each[rows]) for each in (*tries[1:], *tries.inputs))
            said = (network.costs(self._layers(), Inputs(*inputs), _dense, torch) * tried).sum(1)
            optimiser.zero_grad()
            ((said - costs) / self.error).square().mean().backward()
            optimiser.step()
