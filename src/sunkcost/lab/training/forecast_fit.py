"""Fitting the estimate of the shots left to games, by TD(lambda) with the luck taken out of the returns."""

from io import BytesIO
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from sunkcost.forecast.model import Model
from sunkcost.lab.training.forecast_data import GAMES, Games

_HIDDEN = (96, 48)
_TRACE, _RATE = 0.9, 3e-3
_LEVEL = 0.2
"""The weight of an error that all of a move's outcomes share. Only the rest of it leaves luck in."""


class _Network(nn.Module):  # type: ignore[misc]
    def __init__(self, inputs: Tensor) -> None:
        super().__init__()
        self.centre, self.scale = inputs.mean(0), inputs.std(0).clamp(min=0.01)
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise([inputs.shape[1], *_HIDDEN, 1]))

    def forward(self, inputs: Tensor) -> Tensor:
        values = (inputs - self.centre) / self.scale
        for layer in self.layers[:-1]:
            values = layer(values).relu()
        return (inputs[:, 0] + self.layers[-1](values)[:, 0]) * (inputs[:, 1] > 0)

    def model(self, error: float) -> Model:
        weights = [each.weight.detach() for each in self.layers]
        biases = [each.bias.detach() for each in self.layers]
        weights[0] = weights[0] / self.scale
        biases[0] = biases[0] - weights[0] @ self.centre
        return Model([torch.vstack([w.T, b]).numpy() for w, b in zip(weights, biases, strict=True)], error)


def _losses(network: _Network, games: Games) -> tuple[Tensor, Tensor]:
    """What to lower; and the mean square of the change in a position's figure over one move."""
    inputs, move, chance, path, handover = map(torch.from_numpy, games)
    values, turns = network(inputs), len(path) - 1
    actual = values[path] * (path >= 0)
    expected = torch.zeros(turns * GAMES + 1).index_add(0, move, chance.float() * values)
    luck = expected[:-1].view(turns, GAMES) - actual[1:]
    live = (path[1:] >= 0) & (torch.arange(turns)[:, None] >= handover)
    changes = ((1 + actual[1:] + luck - actual[:-1]) * live).detach()
    # How far each figure is from what the rest of the game took, with the luck taken out.
    ahead = torch.arange(turns) - torch.arange(turns + 1)[:, None]
    errors = (_TRACE**ahead * (ahead >= 0)) @ changes
    level = (actual[:-1] - actual[:-1].detach() - errors[:-1]).square()
    contrast = (luck - luck.detach() + errors[1:]).square()
    return ((_LEVEL * level + contrast) * live).sum() / live.sum(), changes.square().sum() / live.sum()


class ForecastTrainer:
    def __init__(self, played: list[Games], epochs: int, seed: int, state: bytes) -> None:
        torch.manual_seed(seed)
        torch.set_num_threads(1)  # More would change the rounding, and gain little on so small a network.
        rng, steps = np.random.default_rng(seed), epochs * len(played)
        self.played, self.orders = played, [rng.permutation(len(played)) for _ in range(epochs)]
        network = _Network(torch.from_numpy(np.concatenate([games.inputs for games in played[:8]])))
        optimiser = torch.optim.Adam(network.parameters(), _RATE)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, steps, pct_start=0.1)
        self.parts = network, optimiser, schedule
        if state:
            *saved, self.error = torch.load(BytesIO(state), weights_only=True)
            for part, values in zip(self.parts, saved, strict=True):
                part.load_state_dict(values)

    def learn(self, epoch: int) -> bytes:
        """Go over the games once. Returns the `state` that another trainer can go on from."""
        (network, optimiser, schedule), squares, state = self.parts, [], BytesIO()
        for number in self.orders[epoch]:
            loss, square = _losses(network, self.played[number])
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            schedule.step()
            squares.append(float(square))
        self.error = round(float(np.sqrt(np.median(squares))), 3)
        torch.save([*(part.state_dict() for part in self.parts), self.error], state)
        return state.getvalue()

    def model(self) -> Model:
        return self.parts[0].model(self.error)
