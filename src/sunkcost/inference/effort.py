"""How hard to work for the odds, and so which methods are tried.

Budgets are counted in work and never in wall time, so the same input takes the same path on every machine.
"""

from enum import Enum
from math import ceil
from typing import NamedTuple

from sunkcost.game import Rules
from sunkcost.inference.tables import Tables
from sunkcost.kernels.count.exact import MOST_FREE

BULK_BYTES, ADVICE_BYTES, EXACT_BYTES = 512 << 10, 400 << 20, 700 << 20
"""For a sweep. Filling one takes about two nanoseconds a byte."""
SAMPLES, VOLLEY_SAMPLES = 1000, 200
FINE, GOAL, POOR = 0.003, 0.01, 0.02
"""Standard errors of a cell's chance: one that is worth a few more samples, one that is worth seconds of
tempering, and the one past which advice warns."""
LONGEST_COUNT = 10**12


class Effort(Enum):
    ROUGH = "a few microseconds, for many positions a move"
    BULK = "one move of many games"
    SETUP = "a few milliseconds, for a total that is right to a percent or two"
    ADVICE = "about two seconds, or ten where sampling is hard, while a person waits"
    EXACT = "exact, if that can be done in a quarter of an hour"

    @property
    def is_awaited(self) -> bool:
        """Whether a person waits for the answer."""
        return self in (Effort.ADVICE, Effort.EXACT)


class Budget(NamedTuple):
    """What each method may spend on one position. A method with nothing to spend is left out."""

    sweep: int = 0  # Bytes.
    count: int = 0  # type: ignore[assignment]
    """Units of about a nanosecond."""
    estimate: bool = False
    slide: int = 0
    sample: int = 0  # Fleets in a population.
    populations: int = 1  # How many are sampled. Their spread gives the error.
    long_count: int = 0  # As `count`, but begun only if an estimate says that it may be enough.
    temper: int = 0  # In the same units, shared by the positions on which the populations disagree.
    overlaps: bool = False  # Whether the estimate for uniform fleets allows for free ships that overlap.

    def hurried(self, haste: float) -> "Budget":
        """With so many times less for each method that can take long."""
        if haste == 1:
            return self
        less = {name: ceil(getattr(self, name) / haste) for name in ("sweep", "count", "temper")}
        few = min(self.populations, max(round(self.populations / haste), 4))
        for name, fleets in ("sample", self.sample), ("slide", self.slide):
            less[name] = max(int(fleets * self.populations / few / haste), min(fleets, 200))
        return self._replace(populations=few, **less)


CLOSE = Budget(estimate=True, overlaps=True)
"""For few ships that may touch: nearly exact odds in a few microseconds."""
SHORT_COUNT, FULL_COUNT, SHORT_SWEEP = Budget(count=10**5), Budget(count=10**8), Budget(sweep=BULK_BYTES)
"""Exact odds or none."""
CHECK = Budget(slide=64)
MEAN_FIELD = Budget(estimate=True)
PLAYOUT = Budget(count=10**5, slide=32)


def count_up_to(layouts: int) -> Budget:
    """Counting a position takes far less work than it has layouts, so one that takes more is too large."""
    return Budget(count=10**5 + layouts)


def sampled(fleets: int) -> Budget:
    """From so many whole fleets. On a crowded board a small population can die out, so a larger follows."""
    return Budget(slide=fleets, sample=SAMPLES)


def for_volleys(fleets: int = VOLLEY_SAMPLES) -> Budget:
    """Volleys leave too many open hits to walk. A count is tried for a part of the time of sampling."""
    return Budget(count=500 * fleets, slide=fleets)


def has_many_ships(rules: Rules) -> bool:
    """Whether they are too many to count on the empty board."""
    return len(rules.fleet) > MOST_FREE


def is_crowded(rules: Rules) -> bool:
    return rules.touch == "none" and has_many_ships(rules)


def has_few_covers(rules: Rules) -> bool:
    """Whether the ways to explain a game's hits stay few enough to walk at every move."""
    return not has_many_ships(rules) and rules.feedback != "silent"


def has_mean_field(rules: Rules) -> bool:
    return rules.touch == "none" and rules.is_straight


def crowded_budget(rules: Rules, sweep: int) -> Budget:
    """For bulk play where ships may not touch: a sweep of so many bytes, or else something quick."""
    return Budget(sweep, estimate=True) if has_mean_field(rules) else Budget(sweep, slide=200, sample=SAMPLES)


def for_shots(effort: Effort, rules: Rules, quick: Effort | Budget) -> Effort | Budget:
    """An agent's own `quick` odds will do, unless a person waits under rules where those can be far off.

    On a crowded board they are too slow for rough odds.
    """
    if effort is Effort.ROUGH and is_crowded(rules):
        return effort
    return effort if effort.is_awaited and not has_few_covers(rules) else quick


def exact_only(t: Tables) -> Budget:
    """What advice spends on counting uniform fleets."""
    return budget_for(Effort.ADVICE, t)._replace(sample=0, temper=0)


def budget_for(effort: Effort | Budget, t: Tables) -> Budget:
    """For uniform fleets."""
    if isinstance(effort, Budget):
        return effort
    rules, many, squared = t.rules, has_many_ships(t.rules), len(t.rules.fleet) ** 2
    match effort:
        case Effort.ROUGH if has_mean_field(rules):
            return Budget(sweep=BULK_BYTES // 4, estimate=True)
        case Effort.ROUGH:
            return Budget(estimate=True) if has_few_covers(rules) else Budget(count=10**4, slide=32)
        case Effort.BULK if is_crowded(rules):
            return crowded_budget(rules, BULK_BYTES)
        case Effort.BULK:  # With many ships most counts fail, so they are kept short.
            return Budget(count=10**6 if many else 4 * 10**8, sample=SAMPLES)
        case Effort.SETUP:
            return Budget(sweep=many * BULK_BYTES, count=10**6, slide=50_000 // squared, sample=2 * SAMPLES)
        case Effort.ADVICE:
            fleets = min(max(2_500_000 // (squared * t.everywhere.shape[1]), 500), 20_000)
            counting = Budget(sweep=many * ADVICE_BYTES, count=(5 if many else 15) * 10**8)
            return counting._replace(sample=fleets, populations=16, temper=8 * 10**9)
        case Effort.EXACT:
            return Budget(sweep=many * EXACT_BYTES, count=10**8, long_count=LONGEST_COUNT)


def budget_for_way(effort: Effort | Budget, t: Tables, ways: int, portion: float) -> Budget:
    """For one of a belief's `ways`, which gets this `portion` of the samples.

    Weights slow a count far more than a sweep, which then pays wherever ships may not touch. Shared among
    many ways, advice has too little room for it.
    """
    whole, many, apart = budget_for(effort, t), has_many_ships(t.rules), t.rules.touch == "none"
    if effort in (Effort.ROUGH, Effort.BULK):
        return Budget(sample=ceil(portion * SAMPLES * (2 if effort is Effort.BULK else 0.5)) + 50)
    if effort is Effort.EXACT and apart:
        return whole._replace(sweep=EXACT_BYTES)
    if effort is not Effort.ADVICE:
        return whole
    room = ADVICE_BYTES if ways <= 2 and many and apart else min(25 * 10**7 // ways**2, ADVICE_BYTES)
    fleets = max(int(whole.sample * portion / (2 if many else 10)), 30)
    return whole._replace(
        sweep=room if many or (apart and ways <= 2) else 0,
        count=(10**7 if many else 75 * 10**7) // ways**2,
        slide=0 if many else fleets,  # Sliding takes out most of the noise where ships have room to slide.
        sample=fleets if many else 0,
        temper=ceil(whole.temper * portion / min(ways, 2)),
    )
