"""The estimate of the shots left: a rough formula, and a small network that corrects it."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from sunkcost.agents.setting import lattices
from sunkcost.errors import InputError
from sunkcost.game import Rules
from sunkcost.game.file_stem import file_stem
from sunkcost.inference import layers
from sunkcost.inference.result import TRAITS, Odds
from sunkcost.inference.tables import tables
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.forecast.features import EACH, WHOLE, describe
from sunkcost.kernels.forecast.network import dense
from sunkcost.support.folders import DATA, data_folder
from sunkcost.support.formats import Format

SHIPPED = DATA / "forecast"
ROUGH_ERROR = 0.3
"""About what the rough formula's error is on the presets."""
_UNFOUND, _STATES, _TIME = map(EACH.index, ("unfound", "cells left", "lattice time"))


def own_path(rules: Rules, habits: bool = False) -> Path:
    """Where a user's own model for these rules is kept: for uniform fleets, or for any other belief."""
    return data_folder("models") / f"{file_stem(rules)}{'_habits' * habits}.json"


@lru_cache(maxsize=8)
def _margins(rules: Rules) -> Array:
    """[shapes]: the mean number of cells in a placement's zone, less its own."""
    g = tables(rules).geometry
    ships = np.unique(g.shape, return_index=True)[1]
    return np.asarray((g.zone[ships] >= 0).sum(axis=(1, 2)) / g.placements - g.length[ships], np.float32)


def features(found: Odds) -> Array:
    """[games, features] of float32. The first is the rough estimate, and the second the hits left."""
    rules = found.tables.rules
    whole, shapes = describe(found.tables.geometry, lattices(rules), found.boards, found.placements)
    unfound = shapes[..., _UNFOUND]
    # Ships are hunted all at once, so the hunt lasts about as long as the slowest: a norm of their times.
    hunt = np.cbrt((unfound * shapes[..., _TIME] ** 3).sum(axis=1))
    # Each ship afloat will also clear the cells that it keeps others out of.
    cleared = (shapes[..., :_STATES].sum(axis=2) * _margins(rules)).sum(axis=1)
    hunt *= np.exp(-cleared / np.maximum(whole[:, WHOLE.index("open")], 1))
    finishing = unfound.sum(axis=1) / 2 + whole[:, WHOLE.index("doubt")]
    rough = whole[:, 0] + hunt + finishing
    return np.column_stack([rough, whole, shapes.reshape(len(whole), -1), found.traits])


class ModelFile(Format):
    KIND = "a model from `sunkcost train-forecast`"

    scope: str
    error: Annotated[float, Field(ge=0, lt=100)]
    widths: Annotated[list[Annotated[int, Field(ge=1)]], Field(min_length=2)]
    weights: str

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.layers()[-1].shape[1] != 1:
            raise ValueError("its weights are damaged")
        return self

    def layers(self) -> list[Array]:
        shapes = [(inputs + 1, outputs) for inputs, outputs in pairwise(self.widths)]
        return layers.decode(self.weights, shapes)


@dataclass(frozen=True, eq=False)
class Model:
    layers: list[Array]
    """None at all for the rough estimate."""
    error: float = ROUGH_ERROR
    """In shots: the root mean square by which its figure for a position differs from that after one move."""

    @staticmethod
    def load(rules: Rules, habits: bool = False) -> "Model":
        """The user's own for these rules, or else the shipped one, or else the next best."""
        own = own_path(rules, habits)
        width = 1 + len(WHOLE) + len(tables(rules).geometry.placements) * len(EACH) + habits * len(TRAITS)
        for path in (own, SHIPPED / own.name):
            if path.is_file():
                stored = _read(path, path.stat().st_mtime_ns)
                if (stored.scope, stored.widths[0]) != (path.stem, width):
                    raise InputError(f"{path} is a model for other rules than its name says")
                return Model(stored.layers(), stored.error)
        return Model.load(rules) if habits else Model([])

    def stored(self, path: Path, **notes: object) -> ModelFile:
        widths = [len(layer) - 1 for layer in self.layers] + [1]
        weights = layers.encode(self.layers)
        return ModelFile(
            version=1, scope=path.stem, error=self.error, widths=widths, **notes, weights=weights
        )

    @property
    def digest(self) -> str:
        return sha256(b"".join(layer.tobytes() for layer in self.layers)).hexdigest()[:32]

    def shots_left(self, inputs: Array) -> Array:
        """[games], from their `features`."""
        shots, hits_left = inputs[:, 0], inputs[:, 1]
        if self.layers:
            # A model for uniform fleets may stand in under a belief, whose traits it cannot read.
            values = np.ascontiguousarray(inputs[:, : len(self.layers[0]) - 1])
            for depth, layer in enumerate(self.layers):
                values = dense(values, layer, depth < len(self.layers) - 1)
            shots = np.maximum(shots + values[:, 0], hits_left)
        return np.where(hits_left > 0, shots, 0).astype(float)


@lru_cache(maxsize=16)
def _read(path: Path, _changed: int) -> ModelFile:
    return ModelFile.read(path)
