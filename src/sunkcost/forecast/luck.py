"""The luck in finished games.

Let V be an estimate of the shots left. A shot's luck is the mean of V over the answers that it could get,
less V after the answer that it got. That has mean zero whatever V is and whoever shoots, as long as the
answers' chances are right. So shots + luck has the mean of the shots, and a good V leaves little noise.
The same idea is behind AIVAT in poker (Burch and others, 2018).

Where exact chances are dear, an estimate that is right on average keeps the mean exact. With few ships the
quick odds serve, and one move in `_ONE_IN` is counted exactly and its correction taken that many times.
Otherwise a short random walk from the true fleet, itself a fair draw, gives the estimate.

The quick odds must allow for `overlaps` of the unfound ships. Without that they can be out by a quarter where
little water is left, and the correction makes a wild game. Only gates that were declared so go without.
"""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from sunkcost.errors import InputError, quoted
from sunkcost.forecast.branches import after, possible_answers
from sunkcost.forecast.model import Model, features
from sunkcost.game import Rules, describe
from sunkcost.inference import effort
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import Effort, has_few_covers, is_crowded
from sunkcost.inference.odds import odds
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.forecast.branch import BRANCH
from sunkcost.kernels.forecast.features import WHOLE
from sunkcost.kernels.sample.chain import chances_over
from sunkcost.opponents.placers.base import Placer

_ONE_IN, _ROUNDS, _STREAM = 16, 60, 7
_AT_ONCE = 250
"""Games whose arrays stay in the processor's cache."""
_ANSWER = ["mark", "ships", "revealed"]
_BEST = 1 + WHOLE.index("best")
PHASES = ("hunting", "finishing")
"""A shooter is finishing while some ship is hit and still afloat, and hunting otherwise."""
STAGES = ("1-10", "11-20", "21-30", "31-40", "41 on")
"""The shots of a game, by their numbers."""


class Move(NamedTuple):
    """The n-th shot of each game that had one. The first branches are those that happened, in order."""

    games: Array
    before: Array  # [games, features]
    answers: Array  # [branches] of BRANCH
    after: Array  # [branches, features]


class Split(NamedTuple):
    """For a finished game, shots = par + lost - luck."""

    luck: Array  # [games]
    lost: Array  # [games, PHASES * STAGES]


def check_measurable(placer: Placer, label: str) -> None:
    if not placer.uniform_under:
        raise InputError(
            f"luck cannot be taken out on {quoted(label)} fleets: that takes the exact chance of each"
            " answer, which is known only for the placers uniform and spread"
        )
    if not Model.load(placer.uniform_under).layers:
        logging.getLogger("sunkcost").warning(
            f"Only a rough estimate of the shots left is known for {describe(placer.uniform_under)}."
            " The means are right, but may be no sharper: `sunkcost train-forecast` learns a better one."
        )


def split(played: Batch, fleets: Array, rules: Rules, model: Model, overlaps: bool = True) -> Split:
    """Of games in which all the fleets that `rules` allow were equally likely."""
    luck, lost = np.zeros(len(played)), np.zeros((len(played), len(PHASES), len(STAGES)))
    for some in np.split(np.arange(len(played)), range(_AT_ONCE, len(played), _AT_ONCE)):
        accounted = account(played.take(some), fleets[some], rules, model, overlaps=overlaps)
        for n, (move, lucky, added) in enumerate(accounted):
            phase, stage = (move.before[:, _BEST] > 0).astype(int), min(n // 10, len(STAGES) - 1)
            luck[some[move.games]] += lucky
            lost[some[move.games], phase, stage] += added
    return Split(luck, lost.reshape(len(played), -1))


def account(
    played: Batch, fleets: Array, rules: Rules, model: Model, nearly: bool = False, overlaps: bool = True
) -> Iterator[tuple[Move, Array, Array]]:
    """Each move, with its games' luck, and what it added to the estimate of their length, luck aside."""
    for n, move in enumerate(moves(played, fleets, rules, nearly, overlaps)):
        if n == 0:
            now = model.shots_left(move.before)
        values = model.shots_left(move.after)
        then = values[: len(move.games)]
        lucky = np.bincount(move.answers["game"], move.answers["chance"] * values) - then
        yield move, lucky, 1 + then + lucky - now[move.games]
        now[move.games] = then


def moves(
    played: Batch, fleets: Array, rules: Rules, nearly: bool = False, overlaps: bool = True
) -> Iterator[Move]:
    """With `nearly`, and under any belief, the chances are only nearly right: for training only."""
    games = np.arange(len(played))
    branches = replace(Batch.empty(rules, played.seeds), beliefs=played.beliefs)
    quick = odds(branches, Effort.ROUGH)
    inputs = features(quick)
    for n in range(played.boards.shots.max()):
        rows = np.flatnonzero(played.boards.shots[games] > n)
        games, batch = games[rows], branches.take(rows)
        log, said = played.boards.log[games, n], np.zeros(len(games), BRANCH)
        cells = log["cell"].astype(np.int64)
        said["game"], said["mark"] = np.arange(len(games)), played.boards.marks[games, cells]
        said["ships"], said["revealed"] = log["ships"], log["revealed"]
        # An estimate may have given no chance to the answer that came.
        if not batch.is_uniform:
            chances = quick.placements[rows]
            if not nearly:
                _correct(chances, batch, np.arange(len(batch)), partial(_sampled, batch, chances))
        elif nearly and _is_countable(rules):
            chances = odds(batch, effort.CLOSE).placements
        else:
            chances = _chances(batch, fleets[games], cells, overlaps)
        answers = possible_answers(batch, cells, chances)
        came = answers[_ANSWER] == said[_ANSWER][answers["game"]]
        said["chance"][answers["game"][came]] = answers["chance"][came]
        answers = np.concatenate([said, answers[~came]])
        before, branches = inputs[rows], after(batch, cells, answers)
        quick = odds(branches, Effort.ROUGH)
        inputs = features(quick)
        yield Move(games, before, answers, inputs)


def _chances(batch: Batch, fleets: Array, cells: Array, overlaps: bool) -> Array:
    """[games, ships, slots]: right on average for the placements over each game's cell."""
    found = odds(batch, effort.SHORT_SWEEP if is_crowded(batch.rules) else effort.SHORT_COUNT)
    chances, dear = found.placements, np.flatnonzero(~found.exact)

    def counted(games: Array) -> Array:
        distinct, same = batch.take(games).distinct()
        full = odds(distinct, effort.FULL_COUNT)
        right, missed = full.placements[same], ~full.exact[same]
        right[missed] = _walked(batch, games[missed], fleets, cells)
        return np.asarray(right)

    if not _is_countable(batch.rules):
        chances[dear] = _walked(batch, dear, fleets, cells)
    elif len(dear):
        chances[dear] = odds(batch.take(dear), effort.CLOSE._replace(overlaps=overlaps)).placements
        _correct(chances, batch, dear, counted)
    return chances


def _sampled(batch: Batch, quick: Array, games: Array) -> Array:
    found = odds(batch.take(games), effort.CHECK)
    return np.where(found.totals[:, None, None] > 0, found.placements, quick[games])


def _correct(chances: Array, batch: Batch, games: Array, right: Callable[[Array], Array]) -> None:
    """Get the `right` chances for one in so many of these games, and take their correction as many times."""
    if len(few := games[batch.move_seeds(_STREAM)[games] % _ONE_IN == 0]):
        chances[few] += _ONE_IN * (right(few) - chances[few])


def _walked(batch: Batch, games: Array, fleets: Array, cells: Array) -> Array | float:
    if not len(games):
        return 0.0
    some = batch.take(games)
    seeds = some.move_seeds(_STREAM)
    return chances_over(some.geometry, some.boards, fleets[games], cells[games], _ROUNDS, seeds)


@lru_cache(maxsize=8)
def _is_countable(rules: Rules) -> bool:
    """Whether the quick odds are close, and a count can check them from the first move on."""
    close = has_few_covers(rules) and rules.touch != "none"
    return close and bool(odds(Batch.empty(rules, np.zeros(1)), effort.FULL_COUNT).exact[0])
