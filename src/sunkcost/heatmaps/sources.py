"""The study's four heatmap sources. To add one, subclass `Source` and write `heat`."""

from functools import cached_property
from pathlib import Path

import numpy as np

from sunkcost.errors import within
from sunkcost.game import Rules
from sunkcost.heatmaps.model import SHIPPED, CnnModel
from sunkcost.inference import effort
from sunkcost.inference.batch import Batch
from sunkcost.inference.odds import odds, per_ship_density
from sunkcost.inference.result import Odds
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.policy.outcomes import outcome_entropy

SAMPLES = 32


class Source:
    files: tuple[Path, ...] = ()
    """What it loads, so that a gate or a stored run can pin it."""

    def prepare(self) -> None:
        """Load what it needs, or raise InputError. An ensemble skips this for a source of weight 0."""

    def heat(self, batch: Batch) -> Array:
        """[games, cells], never negative and on any scale: the hotter, the better. Shot cells are ignored."""
        raise NotImplementedError


class DensitySource(Source):
    """Each ship's placements over a cell."""

    def heat(self, batch: Batch) -> Array:
        return per_ship_density(batch)


class CnnSource(Source):
    """A trained network's estimate of the chance of a ship."""

    def __init__(self, rules: Rules, path: str | Path | None = None) -> None:
        self.rules, self.path, self.files = rules, path, (Path(path or SHIPPED),)

    @cached_property
    def model(self) -> CnnModel:
        return CnnModel.load(self.path, self.rules)

    def prepare(self) -> None:
        _ = self.model

    def heat(self, batch: Batch) -> Array:
        if not effort.has_few_covers(batch.rules):  # Its odds may be sampled, from each game's seed.
            return self.model.chances(batch)
        distinct, same = batch.distinct()
        return np.asarray(self.model.chances(distinct)[same])


class MonteCarloSource(Source):
    """The chance of a ship, from whole sampled fleets."""

    def __init__(self, samples: int = SAMPLES) -> None:
        within("samples", samples, 1, 100_000)
        self.budget = effort.sampled(samples)

    def sample(self, batch: Batch) -> Odds:
        return odds(batch, effort=self.budget)

    def heat(self, batch: Batch) -> Array:
        return self.sample(batch).cells


class InfoGainSource(Source):
    """The bits that a shot's answer is expected to tell, by the sampler's estimates.

    The fleet fixes the answer, so its expected information is its entropy: that of hit or miss, or with
    `sinkings` that of the whole announcement.
    """

    def __init__(self, sampler: MonteCarloSource, sinkings: bool = False) -> None:
        self.sampler, self.sinkings = sampler, sinkings

    def heat(self, batch: Batch) -> Array:
        if self.sinkings:
            placements = self.sampler.sample(batch).placements
            return outcome_entropy(batch.geometry, batch.tables.feedback, batch.boards, placements)
        # Rounding keeps a sure hit at exactly 0 bits, which no rescaling can then blow up.
        hit = self.sampler.heat(batch).round(12)
        doubt = (hit > 0) & (hit < 1)
        p, bits = hit[doubt], np.zeros(hit.shape)
        bits[doubt] = -p * np.log2(p) - (1 - p) * np.log2(1 - p)
        return bits
