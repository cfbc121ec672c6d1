"""A chunk is the games of a contest that one worker plays at one go."""

import threading
from typing import NamedTuple

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.registry import runs_outside_code
from sunkcost.arena.contest import Contest
from sunkcost.arena.entrants import submission
from sunkcost.arena.records import Played
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.loading import play_clock

AGENTS_KEPT = 4
"""Of the built-in ones, whose caches are large. A program's process lives for the whole run."""
_SMALLEST_SHARE = 0.05
"""No chunk is smaller than this share of what its agents take at once."""
_GAMES_WORTH_SENDING = 10
"""An agent that takes fewer games at once plays a chunk in several goes."""

_kept: dict[tuple[int, bool], dict[tuple[object, ...], Agent]] = {}
"""By thread, and by whether they run outside code: the agents in use, the latest last."""


class Chunk(NamedTuple):
    """Whole matches: the games from `start` up to `stop`."""

    contest: Contest
    start: int
    stop: int
    run: str
    """Tells one run from another, so that no worker plays on with a stale agent."""
    extras: tuple[str, ...]


def cut(contest: Contest, size: int, done: Array, wanted: int) -> list[tuple[int, int]]:
    """The starts and stops of `wanted` chunks or more, which cover the games that are not `done`."""
    least, most = max(1, int(size * _SMALLEST_SHARE)), max(size, _GAMES_WORTH_SENDING // contest.match)
    step = contest.match * int(np.clip(contest.games // (contest.match * wanted), least, most))
    if any(map(submission, contest.agents)):
        step = contest.games  # One process plays them all, so that a bot that hangs is waited for once.
    gaps = np.flatnonzero(np.diff(done, prepend=True, append=True)).reshape(-1, 2).tolist()
    return [
        (start, min(start + step, stop))
        for first, stop in gaps
        for start in range(first - first % contest.match, stop, step)
    ]


def play_chunk(chunk: Chunk) -> Played:
    contest, agents = chunk.contest, agents_of(chunk.contest, chunk.run)
    played = Played.empty(contest.rules, chunk.start, chunk.stop - chunk.start, len(agents), chunk.extras)
    began = play_clock()
    for games, attacks in contest.play(agents, chunk.start, chunk.stop):
        played.seconds += play_clock() - began
        played.note(games, attacks)
        began = play_clock()
    return played


def agents_of(contest: Contest, run: str) -> list[Agent]:
    """They are kept between chunks. Each side has its own, even of one spec. A submission is always new."""
    agents = []
    for side, spec in enumerate(contest.agents):
        outside, key = runs_outside_code(spec), (spec, contest.rules, contest.move_time, run, side)
        kept = _kept.setdefault((threading.get_ident(), outside), {})
        kept[key] = kept.pop(key) if key in kept else contest.make(side)
        agents.append(kept[key])
        if submission(spec):
            del kept[key]
        if not outside and len(kept) > AGENTS_KEPT:
            del kept[next(iter(kept))]
    return agents


def release_agents() -> None:
    _kept.clear()
