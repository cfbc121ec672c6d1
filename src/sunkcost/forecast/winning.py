"""The chance of winning a game of two boards, found by playing both sides out.

A quick stand-in for the champion plays my side, against fleets that agree with my position. A person or an
agent plays theirs against my own fleet, with new luck in each game. Whoever needs fewer turns wins. Mostly
neither side's turns depend on the other's, so each of my games is set against each of theirs. Only where a
volley shrinks with the fleet must they be played in pairs.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.registry import AGENTS, AgentSpec, built_in_name, make_agent
from sunkcost.errors import InputError, unknown
from sunkcost.forecast.model import Model, features
from sunkcost.forecast.person import Person
from sunkcost.forecast.playout import FEWEST_GAMES, Playout, affordable, drawn, listed
from sunkcost.game import Fleet, Position, Rules
from sunkcost.game.turns import Turn, keeps_turn, shots_in_hand, volley_size
from sunkcost.inference.batch import Batch
from sunkcost.inference.belief import Belief
from sunkcost.inference.cases import Cases, split
from sunkcost.inference.effort import Effort, is_crowded
from sunkcost.inference.odds import odds
from sunkcost.kernels.core.jit import Array

AGAINST = "person"
"""How an opponent is taken to shoot, unless more is known."""
WORK = 5 * 10**6
"""About a fifth of a second."""
QUICK = ("random", "adjacent", "memory", "parity", "density", "exact", "lattice", "crowded", "dial")
"""The agents that can play as many games as `lattice` in that time. Any other plays just a few."""
_SEARCHERS = ("champion", "adaptive")
"""These have a stand-in on either side."""
_ENOUGH, _NEVER = 1000, 10**6


class Prospects(NamedTuple):
    win: float | None
    """None, like the rest, if no fleet could be sampled."""
    draw: float | None
    """That both sides reach the limit."""
    error: float | None
    """The standard error of `win`."""
    shots_left: float | None
    """The mean number of further shots that I need to sink their fleet, whatever the limit."""
    their_shots_left: float | None

    def to_json(self) -> dict[str, Any]:
        names = "win", "draw", "win_error", "your_shots_left", "their_shots_left"
        return dict(zip(names, self, strict=True))


def prospects(
    sides: tuple[Position, Position],
    fleet: Fleet,
    now: Turn,
    against: AgentSpec,
    belief: Belief,
    seed: int,
    work: int = WORK,
) -> Prospects:
    """Of a game that is not over, from my shots, theirs and my own fleet. I am side 0."""
    rules, name = fleet.rules, AGAINST if against == AGAINST else built_in_name(against)
    stand_in, slowness = _stand_in(rules)
    against, quick = stand_in if name in _SEARCHERS else against, name in (AGAINST, *QUICK, *_SEARCHERS)
    work = int(work / slowness)
    mine, theirs = Batch.of(sides[:1], seed).believing(belief), Batch.of(sides[1:], seed)
    cases = split(mine, by_name=True)
    games = min(affordable(mine, len(cases.games), work), _ENOUGH)
    paired = bool(volley_size(rules, 1) != volley_size(rules))
    their_games = min(games, affordable(theirs, 1, work)) if quick else FEWEST_GAMES
    fleets = _fleets(cases, their_games if paired else games, int(mine.seeds[0]))
    if fleets is None:
        return Prospects(None, None, None, None, None)
    own, seeds = np.array([mine.tables.encode(fleet)], np.int16), mine.streams(their_games)
    first = [now.guns if side == now.mover else None for side in (0, 1)]

    def my_side(part: slice) -> Playout:
        return Playout(mine, cases, fleets[part], make_agent(stand_in, rules))

    def their_side(part: slice) -> Playout:
        hidden = own.repeat(len(seeds[part]), axis=0)
        return Playout(theirs, split(theirs), hidden, shooter(against, sides[1]), seeds[part])

    lanes = their_games if quick else make_agent(against, rules).lanes
    parts = [slice(start, start + lanes) for start in range(0, their_games, lanes)]
    if paired:
        ours, others = np.dstack([_play([my_side(p), their_side(p)], first, now.mover) for p in parts])
    else:
        [ours] = _play([my_side(slice(None))], first[:1])
        [others] = np.dstack([_play([their_side(part)], first[1:]) for part in parts])
    ours = ours if belief.is_uniform else _informed(ours, cases)
    ends = [np.where(shots <= (rules.limit or _NEVER), turns, _NEVER) for turns, shots in (ours, others)]
    win, draw, error = _compare(ends[0], ends[1], now.mover, paired)
    left = ours[1].mean() - len(sides[0].shots), others[1].mean() - len(sides[1].shots)
    return Prospects(win, draw, error, *map(float, left))


def shooter(against: AgentSpec, shots: Position) -> Agent:
    """The opponent who has fired these shots."""
    try:
        return Person(shots) if against == AGAINST else make_agent(against, shots.rules)
    except InputError as error:
        if error.fields.get("what") == "agent":
            raise unknown("agent", against, [AGAINST, *AGENTS]) from None
        raise


def quick_likeness(level: str) -> str:
    """An agent that shoots about like this one, and whose games take no time to speak of."""
    if built_in_name(level) in QUICK:
        return level
    return "lattice" if built_in_name(level) in (*_SEARCHERS, "ensemble-hunt", "salvo") else "density"


def _stand_in(rules: Rules) -> tuple[str, float]:
    """For the champion, and its time beside that of `lattice`.

    Crowded games differ by only a few shots, so there the network's lead is worth several points.
    """
    return ("champion:layouts=0", 2.4) if is_crowded(rules) else ("lattice", 1)


def _fleets(cases: Cases, count: int, seed: int) -> Array | None:
    """Where there are no more layouts than that, each as often as it is likely."""
    if cases.batch.is_uniform and (few := listed(cases, count)):
        ends = np.rint(np.cumsum(few.weights) * count / few.weights.sum()).astype(int)
        return few.fleets.repeat(np.diff(ends, prepend=0), axis=0)
    found = drawn(cases, count, seed)
    return found[0] if found else None


def _play(sides: Sequence[Playout], first: Sequence[int | None], mover: int = 0) -> Array:
    """[sides, (turns, shots), games] to sink the fleet. A side's `first` volley may be cut short.

    Both play to the end, so that the shots of the loser count in full.
    """
    rules, first = sides[0].rules, list(first)
    turns = np.ones((len(sides), len(sides[0].shots)), np.int64)
    while any(side.unhit.any() for side in sides):
        side, other = sides[mover], sides[mover - 1]
        if len(games := np.flatnonzero(side.unhit.any(axis=1))):
            afloat = np.maximum(np.count_nonzero(other.unhit[games], axis=1), 1)
            guns, first[mover] = first[mover] or volley_size(rules, afloat), None
            counts = np.minimum(guns, shots_in_hand(rules, side.shots[games]))
            hit = side.fire(games, side.choose(games, counts))
            turns[mover, games] += ~keeps_turn(rules, hit) & side.unhit[games].any(axis=1)
        mover = (mover + 1) % len(sides)
    return np.stack([turns, [side.shots for side in sides]], axis=1)


def _informed(games: Array, cases: Cases) -> Array:
    """My [(turns, shots), games], with fewer misses, so that the mean is the shots left under the belief.

    The stand-in plays as if for uniform fleets, since the odds under a belief take ten times as long.
    """
    batch, (turns, shots) = cases.batch, games
    model, found = Model.load(batch.rules, habits=True), odds(batch, Effort.ROUGH)
    hits = batch.hits_left[0]
    misses, weights = shots - batch.boards.shots[0] - hits, cases.copies.astype(float) * found.totals
    if not (model.layers and misses.any() and weights.any()):
        return games
    kept = min((np.average(model.shots_left(features(found)), weights=weights) - hits) / misses.mean(), 1)
    rounding = np.random.default_rng(0).random((2, len(shots)))
    saved = (misses * (1 - kept) + rounding[0]).astype(int)
    each = 1 if batch.rules.turns == "again" else turns / (misses + hits)
    return np.array([np.maximum(turns - (saved * each + rounding[1]).astype(int), 1), shots - saved])


def _compare(ours: Array, others: Array, mover: int, paired: bool) -> tuple[float, float, float]:
    """The chances of a win and a draw, and the error of the first, from the turns that each side needs."""
    wins: list[Array]  # For each game of a side, how often I win it.
    if paired:
        wins = [(ours + mover <= others) & (ours < _NEVER)]
        draw = np.mean((ours == _NEVER) & (others == _NEVER))
    else:
        slower = 1 - np.searchsorted(np.sort(others), ours + mover) / len(others)
        quicker = np.searchsorted(np.sort(ours), np.minimum(others - mover, _NEVER - 1), "right") / len(ours)
        wins, draw = [slower * (ours < _NEVER), quicker], np.mean(ours == _NEVER) * np.mean(others == _NEVER)
    return float(wins[0].mean()), float(draw), float(np.sqrt(sum(each.var() / len(each) for each in wins)))
