"""The ensembles of heatmaps, and their sources as agents on their own. `Density` is with the yardsticks.

After the ensemble of abk999-cmyk/Battleship.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.sources import Own, SourceMaker, UserSource
from sunkcost.errors import within
from sunkcost.game import Rules
from sunkcost.heatmaps.blend import Part, blend, heat_of
from sunkcost.heatmaps.model import OtherRules
from sunkcost.heatmaps.sources import SAMPLES, CnnSource, InfoGainSource, MonteCarloSource, Source
from sunkcost.heatmaps.weights import FIVE, FOUR, SHIPPED, SHIPPED_HUNT, Weights, is_inline
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import has_few_covers
from sunkcost.kernels.core.jit import Array


def _lanes(rules: Rules) -> int:
    return 1000 if has_few_covers(rules) and rules.cells <= 100 else 250


class SourceAgent(Agent):
    """Shoots the hottest cell of one source."""

    def __init__(self, rules: Rules, source: Source) -> None:
        super().__init__(rules)
        source.prepare()
        self.source, self.files, self.lanes = source, source.files, _lanes(rules)

    def scores(self, batch: Batch) -> Array:
        return self.source.heat(batch.uniform)


class LoneSource(SourceAgent):
    """A user's source, whose map is checked as it would be in a blend."""

    def __init__(self, rules: Rules, cls: type) -> None:
        super().__init__(rules, UserSource(rules, cls))
        self.name = cls.__name__

    def scores(self, batch: Batch) -> Array:
        return heat_of(self.name, self.source, batch.uniform)


class Cnn(SourceAgent):
    """The cell that a trained convolutional network finds likeliest."""

    def __init__(self, rules: Rules, *, model: str = "") -> None:
        super().__init__(rules, CnnSource(rules, model))


class MonteCarlo(SourceAgent):
    """The cell that most sampled fleets cover."""

    def __init__(self, rules: Rules, *, samples: int = SAMPLES) -> None:
        super().__init__(rules, MonteCarloSource(samples))


class InfoGain(SourceAgent):
    """The shot whose answer tells the most; of equally telling shots, the likeliest hit."""

    def __init__(self, rules: Rules, *, samples: int = SAMPLES, sinkings: bool = False) -> None:
        self.sampler = MonteCarloSource(samples)
        super().__init__(rules, InfoGainSource(self.sampler, sinkings))

    def scores(self, batch: Batch) -> Array:
        # A sure hit tells as little as a sure miss, but the game cannot end without it.
        return np.asarray(super().scores(batch) + 1e-6 * self.sampler.heat(batch.uniform))


class Ensemble(Agent):
    """Density, CNN, Monte Carlo and information gain, blended with weights tuned by a genetic algorithm.

    `sources` are a user's own, for weights that name them by their class. With `fallback`, a CNN that was
    trained for other rules is left out, and Monte Carlo, which estimates the same chance, takes its share.
    """

    names: tuple[str, ...] = FOUR
    """Whose weights the numbers between slashes are."""
    default_weights: str | Path = SHIPPED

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
        self.lanes = _lanes(rules)
        if not isinstance(weights, Weights):
            given = weights or self.default_weights
            self.files = () if is_inline(given) else (Path(given),)
            weights = Weights.load(given, self.names)
        maker = SourceMaker(rules, sources, model, samples, sinkings)
        made = {name: maker.make(name, weights.folder) for name in weights}
        if fallback and weights.get("cnn") and not _fits(made["cnn"]):
            shares = weights.shares
            shares["montecarlo"], shares["cnn"] = shares.get("montecarlo", 0) + shares["cnn"], 0
            weights = Weights.with_shares(shares)
            made.setdefault("montecarlo", maker.make("montecarlo", Path()))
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

    names, default_weights = FIVE, SHIPPED_HUNT


class UniformEnsemble(Ensemble):
    """The ensemble with equal weights."""

    default_weights = "0.25/0.25/0.25/0.25"
