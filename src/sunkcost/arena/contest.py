"""A contest is numbered games of one agent alone, or of two against each other, played in chunks."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sunkcost.agents.base import Agent
from sunkcost.agents.registry import AgentSpec, make_agent
from sunkcost.arena.games import Side, play
from sunkcost.arena.pool import Progress, run_tasks
from sunkcost.arena.seeds import game_seeds
from sunkcost.errors import unknown
from sunkcost.game.rules import Rules
from sunkcost.kernels.jit import Array
from sunkcost.placers.registry import FleetSource
from sunkcost.specs import within

MAX_GAMES = 10**8
_FIRST = ("a", "b", "alternate")
_CHUNKS = 8
"""Even a short contest is cut into this many chunks, to keep several cores busy."""
_SMALLEST_SHARE = 0.05
"""...but into none smaller than this share of what its agents take at once."""

RECORD = np.dtype([("shots", np.int16), ("turns", np.int16), ("won", bool)])
"""What is kept of each side's play in each game."""


@dataclass(frozen=True)
class Contest:
    rules: Rules
    agents: tuple[AgentSpec, ...]
    fleets: tuple[FleetSource | None, ...]
    """What each agent shoots at. None stands for the opponent's own placing, or else uniform fleets."""
    games: int
    seed: int = 0
    match: int = 1
    first: str = "a"

    def __post_init__(self) -> None:
        within("games", self.games, 1, MAX_GAMES)
        within("match", self.match, 1, MAX_GAMES)
        if self.first not in _FIRST:
            raise unknown("first player", self.first, _FIRST)

    @property
    def matches(self) -> Array | None:
        """Each game's match, where games are not independent."""
        return np.arange(self.games) // self.match if self.match > 1 else None

    def starters(self, games: Array) -> Array:
        return games % 2 if self.first == "alternate" else np.full(len(games), _FIRST.index(self.first))


class Chunk(NamedTuple):
    """Whole matches of a contest: the games from `start` up to `stop`."""

    contest: Contest
    start: int
    stop: int


class Played(NamedTuple):
    records: Array
    """[games, sides] of RECORD."""
    seconds: float
    """Time spent playing, summed over workers."""


def run_contests(
    contests: Sequence[Contest], workers: int | None = None, progress: Progress | None = None
) -> list[Played]:
    """Play every game of every contest. The records do not depend on `workers`."""
    _agent.cache_clear()
    owners, chunks = zip(
        *((i, chunk) for i, each in enumerate(contests) for chunk in _chunks(each)), strict=True
    )
    records = [np.zeros((each.games, len(each.agents)), RECORD) for each in contests]
    seconds, done, total = [0.0] * len(contests), 0, sum(each.games for each in contests)
    for index, played in run_tasks(play_chunk, chunks, workers):
        records[owners[index]][chunks[index].start : chunks[index].stop] = played.records
        seconds[owners[index]] += played.seconds
        done += len(played.records)
        if progress:
            progress(done, total)
    return [Played(*pair) for pair in zip(records, seconds, strict=True)]


def _chunks(contest: Contest) -> list[Chunk]:
    """Cut a contest up. Making its agents here refuses a bad spec before any game is played."""
    most = min(_agent(spec, contest.rules, side).lanes for side, spec in enumerate(contest.agents))
    lanes = np.clip(contest.games // (contest.match * _CHUNKS), max(1, int(most * _SMALLEST_SHARE)), most)
    step = int(lanes) * contest.match
    return [
        Chunk(contest, start, min(start + step, contest.games)) for start in range(0, contest.games, step)
    ]


@lru_cache(maxsize=4)
def _agent(spec: AgentSpec, rules: Rules, side: int) -> Agent:
    """Agents are kept between chunks for their caches. Each side has its own, even of one spec."""
    return make_agent(spec, rules)


def play_chunk(chunk: Chunk) -> Played:
    contest, rules = chunk.contest, chunk.contest.rules
    agents = [_agent(spec, rules, side) for side, spec in enumerate(contest.agents)]
    hiders = [
        source.placer(rules) if source else opponent.placer or FleetSource("uniform").placer(rules)
        for source, opponent in zip(contest.fleets, reversed(agents), strict=True)
    ]
    began = time.perf_counter()
    openers = np.arange(chunk.start, chunk.stop, contest.match)
    for player in (*agents, *hiders):
        player.begin_match(len(openers))
    records = np.zeros((chunk.stop - chunk.start, len(agents)), RECORD)
    for n in range(min(contest.match, len(records))):
        games = openers[openers + n < chunk.stop] + n
        sides = [
            Side(
                agent,
                game_seeds(contest.seed, f"shooter {i}", games),
                hider,
                game_seeds(contest.seed, f"fleet {i}", games),
            )
            for i, (agent, hider) in enumerate(zip(agents, hiders, strict=True))
        ]
        for side, attack in enumerate(play(sides, games, contest.starters(games))):
            fields = [attack.batch.boards.shots, attack.turns, attack.afloat == 0]
            records[games - chunk.start, side] = np.rec.fromarrays(fields, dtype=RECORD)
    return Played(records, time.perf_counter() - began)
