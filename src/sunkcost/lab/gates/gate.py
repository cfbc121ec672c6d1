"""A gate's declaration, and the verdict that follows from it and its games alone."""

from dataclasses import asdict, astuple, dataclass, replace
from typing import Any

import numpy as np

from sunkcost import stats
from sunkcost.errors import InputError, unknown, within
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.gates.holdout import FEWEST_GAMES, Holdout
from sunkcost.lab.gates.ledger import Entry, check_name
from sunkcost.lab.gates.pin import Pin
from sunkcost.stats import Estimate
from sunkcost.support.formats import validated

ESTIMATORS = {"paired": ((), ()), "advantage": (("gains",), ()), "adjusted": (("luck",), ("luck",))}
"""Each with the extras that it needs in the candidate's records, and in the incumbent's."""
_FALSE_ALARMS = 0.001
"""How often estimators that measure the same thing are said to disagree."""


@dataclass(frozen=True)
class Terms:
    """What a candidate must show, and on how many games."""

    estimator: str
    games: int
    looks: int
    error_rate: float
    least_gain: float
    max_game_time: float | None
    max_move_time: float | None

    def check(self, holdout: Holdout) -> None:
        if self.estimator not in ESTIMATORS:
            raise unknown("estimator", self.estimator, ESTIMATORS)
        if self.estimator == "advantage" and holdout.placer != "uniform":
            raise InputError(f"the advantage estimator needs uniform fleets, not {holdout.placer} ones")
        within(f"games on holdout {holdout.name}", self.games, FEWEST_GAMES, holdout.fleets)
        within(f"looks at {self.games:,} games", self.looks, 1, (self.games // FEWEST_GAMES).bit_length())
        within("an attempt's error rate", self.error_rate, 1e-9, holdout.error_rate / holdout.attempts)
        within("the least gain", self.least_gain, 0, holdout.rules.cells)
        for ceiling in (self.max_game_time, self.max_move_time):
            if ceiling is not None:
                within("a time limit in seconds", ceiling, 1e-9, 10**6)

    @property
    def test(self) -> stats.SequentialTest:
        return stats.SequentialTest(self.games, self.looks, self.error_rate, self.least_gain)

    def gains(self, games: Array) -> Array:
        """Each game's estimate of the shots that the candidate saves."""
        if self.estimator == "advantage":
            return games["advantage"]
        return np.asarray(self.shots(games, "incumbent") - self.shots(games, "candidate"))

    def shots(self, games: Array, side: str) -> Array:
        """Each game's estimate of one side's mean."""
        return np.asarray(games[side] + (games[f"{side}_luck"] if self.estimator == "adjusted" else 0))


def shots_saved(games: Array) -> Array:
    """The paired differences."""
    return np.asarray(games["incumbent"] - games["candidate"])


@dataclass(frozen=True)
class Gate:
    name: str
    candidate: Pin
    incumbent: Pin
    commit: str | None
    holdout: Holdout
    attempt: int
    terms: Terms
    forecast: str | None = None
    """For the adjusted estimator: the hash of the estimate of the shots left."""
    overlaps: bool = False
    """For the same: how its luck is measured, as `forecast.luck` explains."""

    def __post_init__(self) -> None:
        check_name("gate", self.name)

    def to_json(self) -> dict[str, Any]:
        pins = {"candidate": asdict(self.candidate), "incumbent": asdict(self.incumbent)}
        place = {"commit": self.commit, "holdout": self.holdout.name, "attempt": self.attempt}
        luck = {name: getattr(self, name) for name in ("forecast", "overlaps") if getattr(self, name)}
        return {"gate": self.name, **pins, **place, **asdict(self.terms), **luck}

    @staticmethod
    def from_json(entry: Entry, holdout: Holdout) -> "Gate":
        return validated(Gate, entry | {"name": entry["gate"], "holdout": holdout, "terms": entry})


@dataclass(frozen=True)
class Costs:
    """Seconds of process time."""

    candidate_game: float
    incumbent_game: float
    slowest_move: float | None
    """The candidate's; measured only where the gate limits it."""


@dataclass(frozen=True)
class Verdict:
    gate: str
    outcome: str
    """`promoted`, `rejected` or `inconclusive`."""
    reason: str
    games: int
    gain: Estimate
    """Shots saved a game, by the gate's estimator and at its error rate.

    The other intervals are plain 95% ones, which ignore early stopping: see `as_shown`.
    """
    paired: Estimate
    disagreement: Estimate | None
    """The paired difference minus the gain, unless the gate is a paired one."""
    candidate: Estimate
    incumbent: Estimate
    forfeits: int
    costs: Costs
    evidence: str
    """The hash of the file of its games."""

    def as_shown(self, terms: Terms) -> "Verdict":
        """With 95% intervals that hold wherever the gate stopped. The ledger keeps the plain ones."""
        plain = {name: getattr(self, name) for name in ("paired", "disagreement", "candidate", "incumbent")}
        wide: dict[str, Any] = {k: each and terms.test.widened(each, self.games) for k, each in plain.items()}
        return replace(self, **wide)

    @property
    def difference(self) -> Estimate:
        """The gain with the sign that `bench` uses: the candidate's shots less the incumbent's."""
        return -self.gain

    def entry(self) -> Entry:
        entry = asdict(self)
        return {"verdict": entry.pop("gate"), **entry}

    def to_json(self) -> dict[str, Any]:
        return self.entry() | {"difference": self.difference.to_json("mean")}

    @staticmethod
    def from_json(entry: Entry) -> "Verdict":
        return validated(Verdict, entry | {"gate": entry["verdict"]})


def judge(gate: Gate, games: Array, costs: Costs, evidence: str) -> Verdict:
    """The verdict on the games up to the gate's stop."""
    terms, gains = gate.terms, gate.terms.gains(games)
    gain, paired = _rounded(terms.test.interval(gains)), _mean(shots_saved(games))
    disagreement = None if terms.estimator == "paired" else _mean(shots_saved(games) - gains)
    ours, theirs = _mean(terms.shots(games, "candidate")), _mean(terms.shots(games, "incumbent"))
    figures = len(games), gain, paired, disagreement, ours, theirs, int(games["forfeit"].sum())
    outcome, reason = _outcome(terms, games, costs)
    return Verdict(gate.name, outcome, reason, *figures, costs, evidence)


def _outcome(terms: Terms, games: Array, costs: Costs) -> tuple[str, str]:
    if terms.max_game_time is not None and costs.candidate_game > terms.max_game_time:
        return "rejected", "the mean time a game is over the ceiling"
    if terms.max_move_time is not None and (costs.slowest_move or 0) > terms.max_move_time:
        return "rejected", "the slowest move is over the ceiling"
    if games["forfeit"].any():
        return "inconclusive", "a bot forfeited"
    gains = terms.gains(games)
    # The candidate works out its own advantages, so a wrong search would certify itself.
    if stats.SequentialTest(len(games), 1, _FALSE_ALARMS).side(shots_saved(games) - gains):
        return "inconclusive", f"direct play disagrees with the {terms.estimator} estimator"
    return {
        1: ("promoted", "the interval is above the least gain"),
        0: ("inconclusive", "the interval includes the least gain"),
        -1: ("rejected", "the interval is below the least gain"),
    }[terms.test.side(gains)]


def _mean(values: Array) -> Estimate:
    return _rounded(stats.mean(values))


def _rounded(estimate: Estimate) -> Estimate:
    return Estimate(*(round(number, 6) for number in astuple(estimate)))
