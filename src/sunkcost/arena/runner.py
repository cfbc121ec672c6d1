"""Running contests: their games are cut into chunks, shared among workers, and kept as they finish."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Protocol
from uuid import uuid4

from sunkcost.agents.registry import runs_outside_code
from sunkcost.arena.chunks import AGENTS_KEPT, Chunk, agents_of, cut, play_chunk, release_agents
from sunkcost.arena.contest import Contest
from sunkcost.arena.entrants import broken, counts, submission
from sunkcost.arena.pool import Pool, run_tasks
from sunkcost.arena.records import Played
from sunkcost.arena.uploads import gather
from sunkcost.support.progress import Progress
from sunkcost.support.submissions import code_of

_CHUNKS = 8
"""Even a short contest is cut into this many chunks, to keep several cores busy or to store some early."""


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
    release = release_agents if any(map(runs_outside_code, specs)) else None
    try:
        sizes, files = _try_agents(contests, run, bool(journal))
        submitted = {path for path in map(submission, set(specs)) if path}
        code = files.union(*map(code_of, submitted))
        results = journal.open(code) if journal else [each.unplayed() for each in contests]
        out = set[str]().union(*map(broken, contests, results))
        kept, wanted = journal.extras if journal else (), _CHUNKS if journal or workers != 1 else 1
        work = [
            (i, Chunk(each.part(start, stop), start, stop, run, (*results[i].extras, *kept)))
            for i, each in enumerate(contests)
            for start, stop in cut(each, sizes[i], results[i].done, wanted)
        ]
        if len(specs) <= AGENTS_KEPT:
            # Taking the contests in turn keeps progress steady, where it costs no agent its caches.
            work.sort(key=lambda item: item[1].start)
        chunks, total = [chunk for _, chunk in work], sum(each.games for each in contests)
        done = total - sum(chunk.stop - chunk.start for chunk in chunks)
        upload = gather(contests, files, submitted) if isinstance(workers, str) else None
        parts = run_tasks(play_chunk, chunks, workers, release, upload, lambda c: counts(c.contest, out))
        with closing(parts):
            for index, part in parts:
                i = work[index][0]
                if journal:
                    journal.add(i, part)
                results[i].add(part)
                out |= broken(contests[i], results[i])
                done += len(part.records)
                if progress:
                    progress(done, total)
        return results
    finally:
        release_agents()


def _try_agents(contests: Sequence[Contest], run: str, stored: bool) -> tuple[list[int], set[Path]]:
    """Refuse a bad spec before any game. Returns each contest's matches a chunk, and the files loaded."""
    sizes, files = [], set[Path]()
    for contest in contests:
        named = tuple(spec for spec in contest.agents if not submission(spec))
        agents = agents_of(replace(contest, agents=named), run)
        # Storing a game, or measuring its luck, takes far longer than playing it whole.
        quick = not stored and not contest.extras and all(agent.plays_whole for agent in agents)
        sizes.append(min((agent.lanes * (agent.batches if quick else 1) for agent in agents), default=1))
        files.update(*(each.files for each in (*agents, *contest.fleets) if each))
    return sizes, files
