"""Which of the ensemble study's claims hold, and our figures beside its own."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sunkcost import stats
from sunkcost.heatmaps.weights import FIVE, Weights
from sunkcost.kernels.core.jit import Array
from sunkcost.lab.studies.report import Comparison, Report, code
from sunkcost.lab.tuning.fitness import Duels, fitness, in_wins

TUNED, EQUAL, PUBLISHED, HUNT = "tuned weights", "equal weights", "published weights", "ensemble-hunt"
_PRUNED = 0.005
"""A share that rounds to 0%."""


class Row(NamedTuple):
    agent: str
    shots: Array
    """[placers, games]"""
    duels: list[Duels]
    """Against each opponent."""

    @property
    def mean(self) -> stats.Estimate:
        return stats.count(self.shots.ravel(), self.duels[0].cells)

    def first(self, games: int) -> "Row":
        duels = [Duels(won[:games], cells, shots[:games]) for won, cells, shots, _ in self.duels]
        return Row(self.agent, self.shots[:, :games], duels)

    def minus(self, other: "Row", measure: str = "solo shots") -> stats.Estimate:
        """The paired difference, over the fleets that both played."""
        games, cost = min(self.shots.shape[1], other.shots.shape[1]), _COSTS[measure]
        return stats.mean(cost(self.first(games)) - cost(other.first(games)))


_COSTS: dict[str, Callable[[Row], Array]] = {
    "solo shots": lambda row: row.shots.ravel().astype(float),
    "shots in won duels": lambda row: in_wins(row.duels),
    "fitness": lambda row: -fitness(row.duels),
}
"""For each game, with less as better."""
_TITLES = ("Shots to sink a fleet", "Shots in won duels", "Fitness")


def verdict(gain: stats.Estimate) -> str:
    return {1: "better", 0: "not told apart", -1: "worse"}[gain.side(0)]


def _answer(gains: dict[str, stats.Estimate], rivals: Sequence[str]) -> str:
    unbeaten = [f"{name} ({verdict(gains[name])})" for name in rivals if gains[name].side(0) < 1]
    return f"**Does not hold**: {', '.join(unbeaten)}" if unbeaten else "**Holds**"


def _each(gains: dict[str, Any], written: Callable[[stats.Estimate], object]) -> dict[str, Any]:
    """The same nested dictionaries, with each estimate written out."""
    return {key: _each(one, written) if isinstance(one, dict) else written(one) for key, one in gains.items()}


def verdict_section(report: Report, rows: dict[str, Row], tuned: Weights) -> None:
    rivals = {TUNED: (EQUAL, PUBLISHED, *tuned), HUNT: (*FIVE, TUNED)}
    gains = {
        ours: {measure: {name: rows[name].minus(rows[ours], measure) for name in names} for measure in _COSTS}
        for ours, names in rivals.items()
    }
    claims = (
        ("Tuning beats equal weights", TUNED, [EQUAL]),
        ("The tuned blend beats each of its sources", TUNED, list(tuned)),
        ("With a fifth source, ensemble-hunt beats each of the five (not the study's claim)", HUNT, FIVE),
    )
    answers = ((claim, *(_answer(g, names) for g in gains[ours].values())) for claim, ours, names in claims)
    report.section(
        "Verdict", "A claim holds if the whole interval of every paired difference is on its side."
    )
    report.table(("Claim", *_TITLES), answers)
    shares = tuned.shares
    pruned = [name for name, share in shares.items() if share <= _PRUNED * sum(shares.values())]
    leader = max(shares, key=lambda name: shares[name])
    said = _each(gains, verdict)
    report.results |= {"verdict": said[TUNED], "verdict_hunt": said[HUNT], "pruned": pruned, "leader": leader}
    report.text(
        f"That Monte Carlo leads {_holds(leader == 'montecarlo')}: {leader} has the largest share.",
        f"That information gain is pruned {_holds('infogain' in pruned)}. "
        f"Tuning pruned {' and '.join(pruned) or 'no source'}.",
    )
    for ours, found in gains.items():
        table = ((name, *(f"{each[name]:+.2f}" for each in found.values())) for name in found["fitness"])
        report.table((f"Gain of {ours} over", *_TITLES), table)
    report.results["gains"] = _each(gains, lambda gain: gain.to_json("gain"))


def _holds(true: bool) -> str:
    return "**holds**" if true else "**does not hold**"


def published_section(
    report: Report, rows: dict[str, Row], sources: Sequence[str], opponents: Sequence[str], hiders: Array
) -> None:
    def won(name: str) -> stats.Estimate:
        return rows[name].duels[0].shots_in_wins

    best, against = min(sources, key=lambda name: rows[name].mean.value), code(opponents[0])
    ours, spread = won(TUNED), np.array([each.shots_in_wins.value for each in rows[TUNED].duels])
    standing = {1: "above", 0: "level with", -1: "below"}[ours.side(40.5)]
    report.section(
        "Beside the published figures",
        f"On the published measure, shots in won duels, the tuned ensemble needs {ours} against "
        f"{against}: {standing} the published 40.5. The figure says as much about the opponent as about the "
        f"agent: against these {len(opponents)} it runs from {np.fmin.reduce(spread):.2f} to "
        f"{np.fmax.reduce(spread):.2f}.",
    )
    same = f"Against {against}. A strong opponent leaves only short wins, whatever the weights."
    rerun = "The study gives no such figure: this is its public agent in 1,106 games, ± a standard error."
    shots = rows[PUBLISHED].shots
    uniform = stats.count(shots[hiders[:, : shots.shape[1]] == "uniform"], 100)
    report.compare(
        Comparison("Tuned: shots in won duels", "40.5", ours, f"Against {against}."),
        Comparison("Equal weights: shots in won duels", "about 44.5", won(EQUAL), same),
        Comparison(f"Best source ({best}): shots in won duels", "42 to 45", won(best), same),
        Comparison("Published weights: shots to sink a uniform fleet", "45.42 ± 0.27", uniform, rerun),
    )
