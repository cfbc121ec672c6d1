"""The CNN, which refines the odds of uniform fleets.

Convolutions see what is near a cell: a wreck that a ship there would touch, or a line of hits. Dense layers
see the whole board, and so can tell what kind of opponent this is. They scale and shift the convolutions'
channels, which turns a local habit on and off.

The result is a *tilt* for each shape and cell. A placement's chance is multiplied by the exponential of its
cells' tilts, and each shape's chances are brought back to their sum. So the network need not learn where
ships fit, and with every tilt 0, as at the start, it gives the uniform odds. A last small correction of each
cell's logit makes up for those odds being an estimate.
"""

import json
import warnings
from io import BytesIO
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.heatmaps.model import CARD_KEY, Card
from sunkcost.heatmaps.planes import cover, with_odds
from sunkcost.inference.batch import Batch

CHANNELS, HIDDEN = 16, 128
_TINY = 1e-5
"""Keeps logits finite, and sums of no placements from dividing by 0."""
_STEEPEST = 40.0
"""The limit of a placement's tilt, so that its exponential fits a float."""
_DENSE_PACE = 0.2
"""A weight of the dense head is for one cell alone, and so has little to learn from."""


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.cover, self.size = torch.from_numpy(cover(rules)), rules.size
        self.example = tuple(map(torch.from_numpy, with_odds(Batch.empty(rules, np.zeros(2)))))
        planes, (shapes, cells, _) = self.example[0].shape[1], self.cover.shape
        self.near = nn.Conv2d(planes, CHANNELS, 3, padding=1)
        self.spots = nn.Parameter(torch.zeros(1, CHANNELS, *rules.size))
        self.wider = nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1)
        self.mix = nn.Conv2d(CHANNELS, CHANNELS, 1)
        self.board, self.pooled = nn.Linear(planes * cells, HIDDEN), nn.Linear(CHANNELS, HIDDEN)
        self.deeper = nn.Linear(HIDDEN, HIDDEN)
        self.scale, self.shift = nn.Linear(HIDDEN, CHANNELS), nn.Linear(HIDDEN, CHANNELS)
        self.head = nn.Conv2d(CHANNELS, shapes + 1, 1)
        self.dense_head = nn.Linear(HIDDEN, (shapes + 1) * cells)
        for each in (*self.head.parameters(), *self.dense_head.parameters()):
            nn.init.zeros_(each)
        nn.init.ones_(self.scale.bias)

    def forward(self, planes: Tensor, prior: Tensor, cover: Tensor) -> Tensor:
        return self.logits(planes, prior, cover).sigmoid()

    def logits(self, planes: Tensor, prior: Tensor, cover: Tensor, bfloat16: bool = False) -> Tensor:
        """[games, cells]: of each cell's chance of holding a ship."""
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
            x = self.near(planes.contiguous(memory_format=torch.channels_last))
            x = torch.relu(x + self.spots.to(x.dtype, memory_format=torch.channels_last))
            x = x + torch.relu(self.wider(x))
            pooled = x.permute(0, 2, 3, 1).sum((1, 2)) / self.size[0]
            whole = torch.relu(self.board(planes.flatten(1)) + self.pooled(pooled))
            whole = whole + torch.relu(self.deeper(whole))
            scale, shift = (each(whole)[:, None, None] for each in (self.scale, self.shift))
            x = torch.relu(self.mix(x).permute(0, 2, 3, 1) * scale + shift).permute(0, 3, 1, 2)
            local, far = self.head(x).flatten(2), self.dense_head(whole)
        out = (_DENSE_PACE * far.float().view(local.shape) + local).transpose(0, 1)
        prior = prior.transpose(0, 1)
        tilted = prior * (out[:-1] @ cover).clamp(-_STEEPEST, _STEEPEST).exp()
        rescale = prior.sum(2, keepdim=True) / (tilted.sum(2, keepdim=True) + _TINY**3)
        chances = ((tilted @ cover.transpose(1, 2)) * rescale).sum(0)
        return chances.clamp(_TINY, 1 - _TINY).logit() + out[-1]

    def export(self) -> bytes:
        """As an ONNX file. The weights are not folded together, so that `load` finds them by name."""
        names = {"input_names": ["planes", "prior", "cover"], "output_names": ["chances"]}
        axes, file = {name: {0: "games"} for name in ("planes", "prior", "chances")}, BytesIO()
        # The newer exporter, `dynamo`, would need two more packages.
        how = {"dynamo": False, "opset_version": 17, "do_constant_folding": False}
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            torch.onnx.export(self, (*self.example, self.cover), file, dynamic_axes=axes, **names, **how)
        return with_card(file.getvalue(), {"version": Card.VERSION})

    def load(self, graph: bytes) -> None:
        stored = onnx.load_from_string(graph).graph.initializer
        weights = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in stored}
        try:
            self.load_state_dict(weights)
        except RuntimeError:
            raise InputError("the model to start from has other layers than this release trains") from None


def with_card(graph: bytes, card: dict[str, Any]) -> bytes:
    model = onnx.load_from_string(graph)
    onnx.helper.set_model_props(model, {CARD_KEY: json.dumps(card)})
    return bytes(model.SerializeToString())
