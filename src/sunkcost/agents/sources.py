"""An ensemble's sources from their names: the study's four, `hunt`, and a user's own."""

import inspect
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from sunkcost.agents.lattice import Lattice
from sunkcost.errors import InputError, quoted, unknown
from sunkcost.game import Rules
from sunkcost.heatmaps.sources import CnnSource, DensitySource, InfoGainSource, MonteCarloSource, Source
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Effort
from sunkcost.inference.odds import odds
from sunkcost.kernels.core.jit import Array
from sunkcost.support.classes import blamed, file_of, load_class, split_class_spec

Own = Source | type[Source]
"""A user's source as an object or a class. Either goes by the name of its class."""
_STRESS = 3
"""The power of the premium. With a third of a blend, `hunt` then brings in about the whole of it."""
_FAINT = 1e-3
"""Smaller odds are too rough to divide by."""


class HuntSource(Source):
    """The planning scores of `lattice`, with the plan stressed. Its hottest cell is the shot of `lattice`.

    A score is a cell's odds times a premium for ending the hunt soon. The other maps hold the odds too, so
    a blend would thin out the premium, or else bury the CNN's habits. Here the premium counts several times.
    """

    def __init__(self, rules: Rules) -> None:
        self.planner = Lattice(rules)
        self.files = self.planner.files

    def heat(self, batch: Batch) -> Array:
        scores = np.maximum(self.planner.scores(batch), 0) * batch.unshot
        chances = odds(batch, Effort.ROUGH).cells
        heat = scores * (scores / np.maximum(chances, _FAINT)) ** (_STRESS - 1)
        heat[np.arange(len(batch)), scores.argmax(axis=1)] = heat.max(axis=1) * (1 + 1e-6)
        return np.asarray(heat)


class UserSource(Source):
    """Makes a user's class, with the rules if it takes an argument, and blames it for its errors."""

    def __init__(self, rules: Rules, cls: type) -> None:
        if not issubclass(cls, Source):
            raise InputError(f"{cls.__name__} is not a subclass of sunkcost.Source")
        self.who, self.code, self.files = f"the source {cls.__name__}", cls.heat, file_of(cls)
        with blamed(self.who, self.code):
            parameters = list(inspect.signature(cls).parameters.values())
            wants_rules = parameters and parameters[0].default is parameters[0].empty
            self.source: Source = cls(*[rules] * bool(wants_rules))
        self.files += self.source.files

    def prepare(self) -> None:
        with blamed(self.who, self.code):
            self.source.prepare()

    def heat(self, batch: Batch) -> Array:
        with blamed(self.who, self.code):
            return self.source.heat(batch)


class SourceMaker:
    """Makes sources under one set of options. Monte Carlo and information gain share their samples."""

    def __init__(self, rules: Rules, own: Sequence[Own], model: str, samples: int, sinkings: bool) -> None:
        sampler, self.rules = MonteCarloSource(samples), rules
        self._own = {name_of(each): each for each in own}
        self._built_in: dict[str, Callable[[], Source]] = {
            "density": DensitySource,
            "cnn": lambda: CnnSource(rules, model),
            "montecarlo": lambda: sampler,
            "infogain": lambda: InfoGainSource(sampler, sinkings),
            "hunt": lambda: HuntSource(rules),
        }

    def make(self, name: str, folder: Path) -> Source:
        """The path in a name such as `mine.py:Class` starts from `folder`."""
        if (own := self._own.get(name)) is not None:
            return UserSource(self.rules, own) if isinstance(own, type) else own
        if spec := split_class_spec(name):
            loaded = UserSource(self.rules, load_class(folder / spec[0], spec[1], "heat(self, batch)"))
            # A ledger or a cluster's worker may be on another machine, where only the given path holds.
            loaded.files = (folder / spec[0], *loaded.source.files)
            return loaded
        if name not in self._built_in:
            mine = "Name your own as path/mine.py:Class, or in Python pass it to Ensemble"
            raise InputError(f"{unknown('source', name, self._built_in)}. {mine}")
        return self._built_in[name]()


def name_of(source: str | Own) -> str:
    if isinstance(source, str):
        return source
    if not isinstance(source, Source | type):
        raise InputError(f"a source is a name, or a sunkcost.Source or its class, not {quoted(source)}")
    return source.__name__ if isinstance(source, type) else type(source).__name__
