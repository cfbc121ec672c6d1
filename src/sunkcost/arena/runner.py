"""Running contests: their games are cut into chunks, shared among workers, and kept as they finish."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol
from uuid import uuid4

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.registry import runs_outside_code
from sunkcost.arena.contest import Contest
from sunkcost.arena.pool import Pool, run_tasks
from sunkcost.arena.records import Played
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.core.loading import play_clock
from sunkcost.support.folders import data_folder
from sunkcost.support.parcel import Parcel, packing
from sunkcost.support.progress import Progress

_CHUNKS = 8
"""Even a short contest is cut into this many chunks, to keep several cores busy or to store some early."""
_SMALLEST_SHARE = 0.05
"""...but into none smaller than this share of what its agents take at once."""
_GAMES_WORTH_SENDING = 10
"""An agent that takes fewer games at once plays a chunk in several goes."""
_AGENTS_KEPT = 4


class Chunk(NamedTuple):
    """Whole matches of a contest: the games from `start` up to `stop`."""

    contest: Contest
    start: int
    stop: int
    run: str
    """Tells one call of `run_contests` from another, so that no worker plays on with a stale agent."""
    extras: tuple[str, ...]


class Journal(Protocol):
    """Where games are kept as they finish."""

    extras: tuple[str, ...]
    """What it keeps of a game besides the contest's own extras."""

    def open(self, files: set[Path]) -> list[Played]:
        """Each contest's games so far, given the files that the agents were made from."""

    def add(self, contest: int, part: Played) -> None: ...


def run_contests(
    contests: Sequence[Contest],
    workers: Pool = None,
    progress: Progress | None = None,
    journal: Journal | None = None,
) -> list[Played]:
    """Play every game of every contest that `journal` lacks. The records do not depend on `workers`."""
    run, specs = uuid4().hex, [spec for each in contests for spec in each.agents]
    release = _release if any(map(runs_outside_code, specs)) else None
    try:
        # Making the agents here refuses a bad spec before any game is played or stored.
        lanes, files = [], set[Path]()
        parcel = _parcel(contests) if isinstance(workers, str) else None
        with packing(parcel):
            for each in contests:
                lanes.append(min(agent.lanes for agent in _agents(each, run)))
                files.update(file for agent in _agents(each, run) for file in agent.files)
                files.update(file for source in each.fleets if source for file in source.files)
        results = journal.open(files) if journal else [each.unplayed() for each in contests]
        kept = journal.extras if journal else ()
        work = [
            (i, Chunk(each.part(start, stop), start, stop, run, (*results[i].extras, *kept)))
            for i, each in enumerate(contests)
            for start, stop in _cuts(
                each, lanes[i], results[i].done, 1 if workers == 1 and not journal else _CHUNKS
            )
        ]
        if len(specs) <= _AGENTS_KEPT:
            # Taking the contests in turn keeps progress steady, where it costs no agent its caches.
            work.sort(key=lambda item: item[1].start)
        total = sum(each.games for each in contests)
        done = total - sum(chunk.stop - chunk.start for _, chunk in work)
        chunks = [chunk for _, chunk in work]
        with closing(run_tasks(play_chunk, chunks, workers, release, parcel)) as parts:
            for index, part in parts:
                if journal:
                    journal.add(work[index][0], part)
                results[work[index][0]].add(part)
                done += len(part.records)
                if progress:
                    progress(done, total)
        return results
    finally:
        _release()


def _parcel(contests: Sequence[Contest]) -> Parcel:
    """The user's files that the contests read, other than in making their agents."""
    with packing(parcel := Parcel()):
        for source, rules in {(source, each.rules) for each in contests for source in each.fleets if source}:
            source.placer(rules)
    if any("luck" in each.extras for each in contests):
        for model in data_folder("models").glob("*.json"):
            parcel.add(model)
    return parcel


def _cuts(contest: Contest, lanes: int, done: Array, chunks: int) -> list[tuple[int, int]]:
    most = max(lanes, _GAMES_WORTH_SENDING // contest.match)
    matches = np.clip(contest.games // (contest.match * chunks), max(1, int(lanes * _SMALLEST_SHARE)), most)
    step = int(matches) * contest.match
    gaps = np.flatnonzero(np.diff(done, prepend=True, append=True)).reshape(-1, 2).tolist()
    return [
        (start, min(start + step, stop))
        for first, stop in gaps
        for start in range(first - first % contest.match, stop, step)
    ]


def play_chunk(chunk: Chunk) -> Played:
    contest, agents = chunk.contest, _agents(chunk.contest, chunk.run)
    played = Played.empty(contest.rules, chunk.start, chunk.stop - chunk.start, len(agents), chunk.extras)
    began = play_clock()
    for games, attacks in contest.play(agents, chunk.start, chunk.stop):
        played.seconds += play_clock() - began
        played.note(games, attacks)
        began = play_clock()
    return played


def _agents(contest: Contest, run: str) -> list[Agent]:
    """Agents are kept between chunks. Each side has its own, even of one spec, and so has each thread."""
    agents = []
    for side, spec in enumerate(contest.agents):
        shelf = _shelf(threading.get_ident(), runs_outside_code(spec))
        kept = shelf(spec, contest.rules, contest.move_time, run, side)
        if not kept:
            kept.append(contest.make(side))
        agents += kept
    return agents


@cache
def _shelf(_thread: int, outside: bool) -> Callable[..., list[Agent]]:
    """Gives the place for one agent under each key.

    A bot's process lives for the whole run. Built-in agents are kept only for their caches, which are large.
    """
    return lru_cache(None if outside else _AGENTS_KEPT)(lambda *_key: [])


def _release() -> None:
    _shelf.cache_clear()
