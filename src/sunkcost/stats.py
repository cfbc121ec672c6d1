"""Means, rates and ratings with their errors, and a test that may stop early. None knows of Battleship."""

import math
from dataclasses import astuple, dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Z95 = NormalDist().inv_cdf(0.975)
MANY = 100
"""From this many independent values on, their mean is taken to be normal."""
_ELO = 400 / math.log(10)
_SKEW = 4
"""The mean of n exponential values needs an interval wider by about this over n, by Edgeworth's series."""


@dataclass(frozen=True)
class Estimate:
    """A value with its standard error and interval (95% by default); NaN where the data cannot give one."""

    value: float
    se: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".2f"
        if math.isnan(self.value):
            return "-"
        if math.isnan(self.low):
            return f"{self.value:{spec}}"
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"

    def __neg__(self) -> "Estimate":
        return Estimate(0 - self.value, self.se, 0 - self.high, 0 - self.low)

    def to_json(self, name: str, prefix: str = "") -> dict[str, object]:
        """The value under `name`, beside `se` and `interval`. JSON has no NaN, so that becomes null."""
        value, se, low, high = (None if math.isnan(x) else x for x in astuple(self))
        return {name: value, f"{prefix}se": se, f"{prefix}interval": [low, high]}

    def side(self, par: float) -> int:
        """1 if the whole interval is above `par`, -1 if it is below, and else 0."""
        return (self.low > par) - (self.high < par)

    def within(self, least: float, most: float) -> "Estimate":
        """With its interval cut to what can be true. The value itself stays inside it."""
        low, high = max(self.low, min(least, self.value)), min(self.high, max(most, self.value))
        return replace(self, low=low, high=high)

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference of two independent estimates from large samples, with both errors combined."""
        return normal(self.value - other.value, math.hypot(self.se, other.se))


def normal(value: float, se: float) -> Estimate:
    """With the interval of a normal distribution."""
    return Estimate(value, se, value - Z95 * se, value + Z95 * se)


def student(value: float, se: float, n: int, error_rate: float = 0.05) -> Estimate:
    """With Student's interval for `n` independent parts, widened for skew if they are fewer than `MANY`.

    So few do not show their own skew, so it is taken to be an exponential's, like a random shooter's.
    """
    from scipy.special import stdtrit

    half = float(stdtrit(n - 1, 1 - error_rate / 2)) * se * (1 + _SKEW * max(0, 1 / max(n, 4) - 1 / MANY))
    return Estimate(value, se, value - half, value + half)


def jackknife(sizes: ArrayLike) -> NDArray[np.float64]:
    """What each group's summed residual is multiplied by, as a large group pulls the mean toward itself."""
    shares = np.asarray(sizes) / np.sum(sizes)
    return np.asarray(math.sqrt(1 - 1 / len(shares)) / (1 - shares))


def mean(values: ArrayLike, groups: ArrayLike | None = None, *, error_rate: float = 0.05) -> Estimate:
    """The mean with an interval that misses the truth with chance `error_rate`.

    Values that share a label in `groups` may depend on each other: the error then comes from
    leaving out each group in turn.
    """
    data = np.asarray(values, dtype=float)
    if data.size == 0:
        return Estimate(math.nan, math.nan, math.nan, math.nan)
    centre = float(data.mean())
    residuals = data - centre
    if groups is not None:
        labels = np.unique(groups, return_inverse=True)[1]
        residuals, sizes = np.bincount(labels, weights=residuals), np.bincount(labels).astype(float)
    n = data.size if groups is None else len(sizes)
    if n < 2:
        return Estimate(centre, math.nan, math.nan, math.nan)
    residuals *= math.sqrt(n / (n - 1)) if groups is None else jackknife(sizes)
    se = float(np.linalg.norm(residuals.ravel())) / data.size
    # A few whole numbers often tie by chance. The interval is at least as wide as if one were off by 1.
    least = 1 / data.size if n < MANY and (data % 1 == 0).all() else 0
    return replace(student(centre, max(se, least), n, error_rate), se=se)


def count(values: ArrayLike, most: float, groups: ArrayLike | None = None) -> Estimate:
    """The mean of something that lies between 0 and `most`."""
    return mean(values, groups).within(0.0, float(most))


def difference(values: ArrayLike, most: float, groups: ArrayLike | None = None) -> Estimate:
    """The mean of paired differences in such a count."""
    return mean(values, groups).within(-float(most), float(most))


def rate(successes: ArrayLike, groups: ArrayLike | None = None) -> Estimate:
    """A proportion with Clopper and Pearson's interval, which holds for any number of trials and any rate.

    With `groups`, the trials count as the independent ones that would be as precise as `mean` finds them
    (after Korn and Graubard). At worst, each group is one trial.
    """
    from scipy.special import betaincinv

    data = np.asarray(successes, dtype=float)
    plain = mean(data, groups)
    if data.size == 0:
        return plain
    p, n = plain.value, float(data.size)
    if groups is not None:
        n = data.size**2 / float(np.square(np.unique(groups, return_counts=True)[1]).sum())
        if plain.se > 0:
            n = min(data.size, max(n, p * (1 - p) * (Z95 / (plain.high - p)) ** 2))
    low = float(betaincinv(n * p, n * (1 - p) + 1, 0.025)) if p > 0 else 0.0
    high = float(betaincinv(n * p + 1, n * (1 - p), 0.975)) if p < 1 else 1.0
    return Estimate(p, plain.se, low, high)


def ratings(wins: NDArray[Any]) -> list[Estimate]:
    """Elo ratings that average 0: the Bradley-Terry model, with a sandwich estimate of its errors.

    `wins[i, j, k]` is how often i beat j in block k, with a draw as a half.
    Blocks are independent, but games within one, which share their fleets, need not be.
    Every pair also gets one drawn game, which keeps a perfect score's rating finite.
    """
    players, _, blocks = wins.shape
    pairs = 1 - np.eye(players)
    won = wins.sum(axis=2) + pairs / 2
    games, strength = won + won.T, np.zeros(players)
    for _ in range(200):
        chance = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        inverse = np.linalg.pinv(_laplacian(games * chance * chance.T), rcond=1e-12, hermitian=True)
        step = inverse @ (won - games * chance).sum(axis=1)
        # Newton's method, with short steps because it can overshoot where a score is lopsided.
        strength += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    values = (_ELO * strength).tolist()
    if blocks == 1:
        return [normal(value, math.nan) for value in values]
    played = wins + wins.transpose(1, 0, 2)
    # A block in which both sides forfeited everything still took place.
    sizes = np.maximum(played.sum(axis=(0, 1)), 1)
    surprises = (wins - played * chance[:, :, None]).sum(axis=1) * jackknife(sizes)
    spread = surprises @ surprises.T + _laplacian(pairs / 4)
    errors = _ELO * np.sqrt(np.diag(inverse @ spread @ inverse))
    return [student(value, se, blocks) for value, se in zip(values, errors.tolist(), strict=True)]


def _laplacian(weights: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)


@dataclass(frozen=True)
class SequentialTest:
    """Is a mean above `threshold`? The data are looked at `looks` times, doubling up to `most` values.

    Each look has an equal share of the error rate. By the union bound, the chance that any look's
    interval misses the true mean is then at most `error_rate`, wherever the test stops.
    """

    most: int
    looks: int
    error_rate: float
    threshold: float = 0.0

    @property
    def sizes(self) -> list[int]:
        """How many values each look sees."""
        return [self.most >> halvings for halvings in reversed(range(self.looks))]

    def interval(self, values: ArrayLike) -> Estimate:
        return mean(values, error_rate=self.error_rate / self.looks)

    def widened(self, found: Estimate, n: int) -> Estimate:
        """Another mean of the `n` values at which it stopped, with a 95% interval that allows for that."""
        return found if self.looks == 1 else student(found.value, found.se, n, 0.05 / self.looks)

    def side(self, values: ArrayLike) -> int:
        return self.interval(values).side(self.threshold)

    def stop(self, values: ArrayLike) -> int | None:
        """After how many of these values the test ends, or None if it needs more."""
        data = np.asarray(values)
        for size in self.sizes:
            if size > len(data):
                break
            # Values that are all alike say nothing yet of how rare the others are.
            if size == self.most or (np.ptp(data[:size]) > 0 and self.side(data[:size])):
                return size
        return None
