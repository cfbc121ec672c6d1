"""The ensembles of heatmaps, and their sources as agents on their own. `Density` is with the yardsticks.

After the ensemble of abk999-cmyk/Battleship.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.sources import Own, Supply
from sunkcost.errors import within
from sunkcost.game import Rules
from sunkcost.heatmaps.blend import Part, blend
from sunkcost.heatmaps.model import OtherRules
from sunkcost.heatmaps.sources import SAMPLES, CnnSource, InfoGainSource, MonteCarloSource, Source
from sunkcost.heatmaps.weights import FIVE, FOUR, SHIPPED, SHIPPED_HUNT, Weights, equal, is_inline
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import has_few_covers
from sunkcost.kernels.core.jit import Array


class _Mapper(Agent):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.lanes = 1000 if has_few_covers(rules) and rules.cells <= 100 else 250


class Cnn(_Mapper):
    """The cell that a trained convolutional network finds likeliest."""

    def __init__(self, rules: Rules, *, model: str = "") -> None:
        super().__init__(rules)
        self.source = CnnSource(rules, model)
        self.source.prepare()
        self.files = self.source.files

    def scores(self, batch: Batch) -> Array:
        return self.source.heat(batch.uniform)


class MonteCarlo(_Mapper):
    """The cell that most sampled fleets cover."""

    def __init__(self, rules: Rules, *, samples: int = SAMPLES) -> None:
        super().__init__(rules)
        self.source = MonteCarloSource(samples)

    def scores(self, batch: Batch) -> Array:
        return self.source.heat(batch.uniform)


class InfoGain(_Mapper):
    """The shot whose answer tells the most; of equally telling shots, the likeliest hit."""

    def __init__(self, rules: Rules, *, samples: int = SAMPLES, sinkings: bool = False) -> None:
        super().__init__(rules)
        self.source = InfoGainSource(MonteCarloSource(samples), sinkings)

    def scores(self, batch: Batch) -> Array:
        # A sure hit tells as little as a sure miss, but the game cannot end without it.
        return np.asarray(self.source.heat(batch.uniform) + 1e-6 * self.source.sampler.heat(batch.uniform))


class Ensemble(_Mapper):
    """Density, CNN, Monte Carlo and information gain, blended with weights tuned by a genetic algorithm.

    `sources` are a user's own, for weights that name them by their class. With `fallback`, a CNN that was
    trained for other rules is left out, and Monte Carlo, which estimates the same chance, takes its share.
    """

    names: tuple[str, ...] = FOUR
    """Whose weights the numbers between slashes are."""
    shipped = SHIPPED

    def __init__(
        self,
        rules: Rules,
        sources: Sequence[Own] = (),
        *,
        weights: str | Path | Weights = "",
        model: str = "",
        samples: int = SAMPLES,
        sinkings: bool = False,
        fallback: bool = False,
    ) -> None:
        super().__init__(rules)
        if not isinstance(weights, Weights):
            self.files = () if is_inline(weights) else (Path(weights or self.shipped),)
            weights = Weights.load(weights or self.shipped, self.names)
        supply = Supply(rules, sources, model, samples, sinkings)
        made = {name: supply.make(name, weights.folder) for name in weights}
        if fallback and weights.get("cnn") and not _fits(made["cnn"]):
            shares = weights.shares
            shares["montecarlo"], shares["cnn"] = shares.get("montecarlo", 0) + shares["cnn"], 0
            weights = Weights.with_shares(shares)
            made.setdefault("montecarlo", supply.make("montecarlo", Path()))
        self.parts: list[Part] = []
        for name, weight in weights.items():
            self.add(name, made[name], weight)

    def add(self, name: str, source: Source, weight: float) -> None:
        """Blend in another source, after all the others."""
        within(f"the weight of {name}", weight, 0, 1)
        if weight:
            source.prepare()
            self.files = (*self.files, *getattr(source, "files", ()))
        self.parts.append(Part(name, source, weight))

    def scores(self, batch: Batch) -> Array:
        return blend(self.parts, batch.uniform)


def _fits(source: Source) -> bool:
    try:
        source.prepare()
    except OtherRules:
        return False
    return True


class HuntEnsemble(Ensemble):
    """The ensemble with a fifth source, the plans of `lattice`: the choice against an unknown opponent."""

    names, shipped = FIVE, SHIPPED_HUNT


class UniformEnsemble(Ensemble):
    """The ensemble with equal weights."""

    def __init__(
        self,
        rules: Rules,
        *,
        model: str = "",
        samples: int = SAMPLES,
        sinkings: bool = False,
        fallback: bool = False,
    ) -> None:
        super().__init__(
            rules, weights=equal(), model=model, samples=samples, sinkings=sinkings, fallback=fallback
        )
