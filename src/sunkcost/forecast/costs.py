"""What a choice of shots costs: those shots, and the mean of the shots left after their answers."""

from dataclasses import replace
from typing import Literal, NamedTuple, cast

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.champion import Champion
from sunkcost.agents.lattice import suits_lattice
from sunkcost.agents.registry import Maker, make_agent
from sunkcost.agents.search import COSTED
from sunkcost.forecast.branches import after, possible_answers
from sunkcost.forecast.model import Model, features
from sunkcost.game import volley_size
from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief
from sunkcost.inference.cases import split
from sunkcost.inference.effort import Effort, has_few_covers
from sunkcost.inference.layouts import every_layout
from sunkcost.inference.odds import odds
from sunkcost.inference.tables import unpack
from sunkcost.inference.ways import can_blend
from sunkcost.kernels.core.boards import HIT, SUNK
from sunkcost.kernels.core.jit import Array

_DEPTH = 4
"""Where the policy is quick, it plays on for so many moves, which averages out the estimate's errors."""
_RUNS = 2
"""It is not quick among more runs of hits, each of which makes the odds ten times slower."""
_OUTCOMES = 200
"""The most that are followed for a volley. Under a belief each costs more, and a fifth as many are."""
_CHANCES = 6_000_000
"""On a large board fewer are followed, so that a volley takes at most so many chances of placements."""


class Costs(NamedTuple):
    """Each array is [volleys]: mean shots to the end, the volley's own included; NaN if that cannot be."""

    shots: Array
    if_miss: Array
    if_hit: Array
    method: Literal["exact", "learned", "rough"]
    error: float
    """Differences smaller than this mean nothing."""


class _Outcomes(NamedTuple):
    """Positions that some volleys can lead to. The other arrays are [positions]."""

    batch: Batch
    placements: Array
    weights: Array
    volley: Array
    struck: Array  # Whether any of the volley hit.

    def take(self, rows: Array) -> "_Outcomes":
        return _Outcomes(self.batch.take(rows), *(array[rows] for array in self[1:]))

    def sums(self, values: Array | float, volleys: int) -> Array:
        """[volleys, struck]"""
        return np.bincount(2 * self.volley + self.struck, self.weights * values, 2 * volleys).reshape(-1, 2)


def costs(position: Batch, volleys: Array, make: Maker = make_agent) -> Costs:
    """Of each of the `volleys` [n, shots], in the one position of a batch."""
    rules, (n, shots), (cases, _, copies) = position.rules, volleys.shape, split(position)
    found, model = odds(cases), Model.load(rules, not position.is_uniform)
    volley, case = np.divmod(np.arange(n * len(cases)), len(cases))
    shares = copies.astype(float) * found.totals if position.undecided else np.ones(1)
    start = replace(cases, effort=Effort.ROUGH).take(case)
    if shots > 1 and not (has_few_covers(rules) or can_blend(start)):
        # No odds under this belief are quick enough for all of a volley's outcomes.
        start, model = start.uniform, Model.load(rules)
    now = _Outcomes(start, found.placements[case], shares[case], volley, np.zeros(len(case), bool))
    affordable = max(_CHANCES // (found.placements[0].size * shots), 4)
    most = min(affordable, _OUTCOMES // (1 if start.is_uniform or shots == 1 else 5))
    for cells in volleys.T:
        now, hit = _fire(now, cells[now.volley], most)
        now = now._replace(struck=now.struck | hit)
    single, weights = shots == volley_size(rules) == 1, now.sums(1, n)
    searched = _searched(position, now.batch, make) if single and found.exact[0] else None
    if searched is not None:
        left = now.sums(searched, n)
    elif single and position.haste == 1 and suits_lattice(rules) and _open_runs(position) <= _RUNS:
        left = _played_on(now, n, model, make("lattice", rules))
    else:
        left = _estimated(now, n, model)
    if_miss, if_hit = (shots + left / np.where(weights > 0, weights, np.nan)).T
    means = shots + left.sum(axis=1) / weights.sum(axis=1), if_miss, if_hit
    if searched is not None:
        return Costs(*means, "exact", 1e-9)
    return Costs(*means, "learned" if model.layers else "rough", model.error)


def _searched(position: Batch, outcomes: Batch, make: Maker) -> Array | None:
    """[outcomes]: exactly the shots left as the champion's search of `position` sees them, if it can."""
    champion = cast(Champion, make("champion", position.rules))
    listed = champion.reaches(position)[0] and every_layout(position, 0, int(COSTED / position.haste))
    if not listed:
        return None
    _, forks = champion.search.depth(position, listed)
    left = [champion.search.shots_left(outcomes, game, forks) for game in range(len(outcomes))]
    return None if np.isnan(left).any() else np.array(left)


def _estimated(now: _Outcomes, volleys: int, model: Model) -> Array:
    """[volleys, struck]: weighted sums of the model's estimate."""
    if len(now.batch.belief().shares):
        return now.sums(_with_old_fleets(now.batch, model), volleys)
    found = replace(odds(now.batch), placements=now.placements)
    return now.sums(model.shots_left(features(found)), volleys)


def _with_old_fleets(batch: Batch, model: Model) -> Array:
    """[games]: the model is for a new fleet. An old one takes its hits, and half a miss for each bit that
    it takes to tell which one it is."""
    belief = batch.belief()
    new = odds(batch.believing(Belief(belief.ways)))
    totals = odds(batch).by_way.sum(axis=1)  # Quick odds without old fleets may come without a total.
    inputs, old, bits = features(new), np.zeros(len(batch)), np.zeros(len(batch))
    for game in range(len(batch)):
        weights = weighted.agreeing(batch, game, belief.fleets, belief.shares).weights
        old[game], bits[game] = weights.sum(), weights @ np.log2(weights.sum() / weights)
    shots = totals * model.shots_left(inputs) + old * inputs[:, 1] + bits / 2
    return np.where(old > 0, shots / np.maximum(totals + old, 1e-300), model.shots_left(inputs))


def _played_on(now: _Outcomes, volleys: int, model: Model, policy: Agent) -> Array:
    """As `_estimated`, with the policy playing a few moves first."""
    fired = np.zeros((volleys, 2))
    for _move in range(_DEPTH):
        if not len(afloat := np.flatnonzero(now.batch.hits_left > 0)):
            break
        now = now.take(afloat)
        fired += now.sums(1, volleys)
        now, _ = _fire(now, policy.shoot(now.batch, np.ones(len(afloat), int))[:, 0])
    return np.asarray(fired + _estimated(now, volleys, model))


def _fire(now: _Outcomes, cells: Array, most: int = _OUTCOMES) -> tuple[_Outcomes, Array]:
    """The outcomes of a shot in each position, and whether it hit."""
    answers = possible_answers(now.batch, cells, now.placements)
    weights = now.weights[answers["game"]] * answers["chance"]
    weights = _thinned(weights, now.volley[answers["game"]], most)
    answers, weights = answers[weights > 0], weights[weights > 0]
    batch, before = after(now.batch, cells, answers), answers["game"]
    found = odds(batch)
    placements, lost = found.placements.copy(), found.totals == 0
    # Among many open hits rough odds find no fleet. The odds before the shot then stand in.
    placements[lost] = now.placements[before[lost]] * unpack(batch.boards.allowed[lost])
    then = _Outcomes(batch, placements, weights, now.volley[before], now.struck[before])
    return then, answers["mark"] >= HIT


def _thinned(weights: Array, volley: Array, most: int) -> Array:
    """Where a volley has many outcomes, a systematic sample stands for those rarer than one in `most`.

    The rarest have the most hits, and their odds take by far the longest.
    """
    weights = np.maximum(weights, 0)
    for crowded in np.flatnonzero(np.bincount(volley) > most // 4):
        least = weights[volley == crowded].sum() / most
        rare = np.flatnonzero((volley == crowded) & (weights < least))
        rare = rare[weights[rare].argsort(kind="stable")]  # This spreads it over the numbers of hits.
        if total := weights[rare].sum():
            count = max(round(total / least), 1)
            weights[rare] = (
                np.diff(np.rint(np.cumsum(weights[rare]) * count / total), prepend=0) * total / count
            )
    return weights


def _open_runs(position: Batch) -> int:
    """About how many separate runs of hits no sinking accounts for."""
    marks = position.boards.marks.reshape(position.rules.size)
    hit = np.pad(marks >= HIT, (1, 0))
    return int((hit[1:, 1:] & ~hit[:-1, 1:] & ~hit[1:, :-1]).sum() - (marks == SUNK).sum())
