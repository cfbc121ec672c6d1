"""Fitting the CNN to new games by gradient descent. The loss is the cross-entropy of the unshot cells."""

from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from sunkcost.arena.pool import Pool, map_tasks
from sunkcost.errors import InputError
from sunkcost.game import Rules, volley_size
from sunkcost.heatmaps.model import Card, CnnModel
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.training.checkpoint import Record
from sunkcost.lab.training.cnn_data import Examples, examples, join
from sunkcost.lab.training.cnn_network import Network
from sunkcost.opponents.placers.registry import FleetSource

QUICK_HALVES = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
"""Whether this processor computes in bfloat16, which then speeds up training."""
_HELD_OUT = 5
"""One in this many listed fleets is kept for validation."""
_MOST_VALIDATION_GAMES = 10_000
_MOMENTUM, _DECAY = 0.9, 0.02
_WARM_UP = 20
"""Steps over which the rate rises, while the optimisers gather their momentum."""


class CnnTrainer:
    def __init__(self, rules: Rules, source: FleetSource, games: int, seed: int, workers: Pool) -> None:
        self.rules, self.seed, self.workers = rules, seed, workers
        self.source, held_out = _split(source)
        # An epoch goes over a list at most once, so that validation can stop it before it learns it by heart.
        self.games = games if self.source.listed is None else min(games, len(self.source.listed))
        self.games_in_memory = max(600_000 // rules.cells, 100)
        torch.manual_seed(seed % 2**63)
        self.network = Network(rules)
        self.validation = self._play(held_out, "validation", range(min(games, _MOST_VALIDATION_GAMES)))

    def start_from(self, model: CnnModel, rate: float) -> None:
        """A model of version 1 has other layers, so the network learns to give its answers instead."""
        if model.card.version == Card.VERSION:
            self.network.load(model.graph)
            return
        games = min(max(5 * self.games, 500), self.games_in_memory)  # Even a short run needs a fair copy.
        data = self._play(self.source, "imitation", range(games))
        answers = data._replace(labels=model.run(self.rules, data.planes, data.prior))
        _Descent(self.network, 64).go_over(answers, rate, 0, np.random.default_rng(self.seed % 2**63))

    def learn(self, epoch: int, first_rate: float, last_rate: float) -> Record:
        """Play that epoch's games and learn from them. Returns how many positions they gave, and the loss."""
        games = range((epoch - 1) * self.games, epoch * self.games)
        parts, rng = _cut(games, self.games_in_memory), np.random.default_rng([self.seed % 2**63, epoch])
        rates = np.linspace(first_rate, last_rate, len(parts) + 1)
        descent, positions = _Descent(self.network, int(np.clip(self.games // 30, 64, 512))), 0
        for i, part in enumerate(parts):
            data = self._play(self.source, "training", part)
            positions += len(data.labels)
            descent.go_over(data, rates[i], rates[i + 1], rng)
        return {"positions": positions, "loss": float(np.mean(descent.losses))}

    def validation_loss(self, model: CnnModel) -> float:
        labels, planes, prior = self.validation
        chances = model.run(self.rules, planes, prior).clip(1e-7, 1 - 1e-7)
        losses = -labels.astype(float) * np.log(chances) - (1.0 - labels) * np.log1p(-chances)
        return float(np.average(losses, weights=planes[:, 0].reshape(labels.shape)))

    def _play(self, source: FleetSource, role: str, games: range) -> Examples:
        """The more games an epoch has, the fewer of a game's moves are noted, down to one in eight."""
        every = min(1 + self.games // 500, 8, -(-self.rules.ship_cells // volley_size(self.rules)))
        tasks = _cut(games, int(np.clip(self.games // 8, 100, max(self.games_in_memory // 4, 100))))
        play = partial(examples, self.rules, source, every, self.seed, role)
        return join(map_tasks(play, tasks, self.workers))


def _cut(games: range, size: int) -> list[range]:
    return [games[i : i + size] for i in range(0, len(games), size)]


def _split(source: FleetSource) -> tuple[FleetSource, FleetSource]:
    """The fleets for training and for validation. A placer gives new ones for each."""
    if source.listed is None:
        return source, source
    if len(source.listed) < _HELD_OUT:
        raise InputError(f"training needs at least {_HELD_OUT} fleets, and there are {len(source.listed)}")
    held = np.arange(len(source.listed)) % _HELD_OUT == _HELD_OUT - 1
    return replace(source, listed=source.listed[~held]), replace(source, listed=source.listed[held])


class _Descent:
    """One epoch's optimisers. They start afresh, so that a model alone can resume a run.

    Weight matrices follow Muon (Keller Jordan and others, 2024), which here learns about twice as much
    as Adam in the same time; the rest follow Adam. PyTorch's own Muon takes no convolutions.
    """

    def __init__(self, network: Network, batch: int) -> None:
        named = dict(network.named_parameters())
        matrices = [named.pop(name) for name in list(named) if name.endswith("weight") and "head" not in name]
        self._momenta = [(each, torch.zeros_like(each)) for each in matrices]
        self._adam = torch.optim.Adam(named.values())
        self.network, self.batch, self.losses = network, batch, list[float]()

    def go_over(self, data: Examples, first_rate: float, last_rate: float, rng: np.random.Generator) -> None:
        batches = np.array_split(rng.permutation(len(data.labels)), len(data.labels) // self.batch + 1)
        for rows, rate in zip(batches, np.linspace(first_rate, last_rate, len(batches)), strict=True):
            self.network.zero_grad()
            loss = self._loss(data, rows)
            loss.backward()
            self.losses.append(loss.item())
            self._step(rate * min(1, len(self.losses) / _WARM_UP))

    def _loss(self, data: Examples, rows: Array) -> Tensor:
        labels, planes, prior = (torch.from_numpy(each[rows]).float() for each in data)
        logits = self.network.logits(planes, prior, self.network.cover, QUICK_HALVES)
        unshot = planes[:, 0].flatten(1)
        return binary_cross_entropy_with_logits(logits, labels, weight=unshot, reduction="sum") / unshot.sum()

    def _step(self, rate: float) -> None:
        self._adam.param_groups[0]["lr"] = rate / 4
        self._adam.step()
        with torch.no_grad():
            for matrix, momentum in self._momenta:
                momentum.mul_(_MOMENTUM).add_(matrix.grad)
                direction = _orthogonal((matrix.grad + _MOMENTUM * momentum).flatten(1))
                matrix.mul_(1 - rate * _DECAY).sub_(direction.view_as(matrix), alpha=rate)


def _orthogonal(matrix: Tensor) -> Tensor:
    """The matrix with its singular values brought near 1, by Muon's Newton-Schulz iteration."""
    x = matrix / (matrix.norm() + 1e-7)
    if QUICK_HALVES and x.numel() > 10_000:
        x = x.bfloat16()
    for _ in range(5):
        square = x @ x.T
        x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
    return x
