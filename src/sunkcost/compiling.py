"""Compiling the kernels ahead of their use, a part to each core.

A part is a few calls that between them need its kernels. It runs in a process of its own, since Numba
compiles one function at a time, and leaves them in the cache.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

import sunkcost
from sunkcost.errors import InputError
from sunkcost.kernels.core.cache import is_writable, receipt, unwritable

if TYPE_CHECKING:
    from sunkcost.inference.batch import Batch

_LATE = "A1 hit A2 hit A3 hit A4 hit A5 sunk C1 hit C2 hit C3 hit C4 sunk E1 hit E2 hit E3 sunk J9 hit"


def _position(text: str = "E5 hit") -> sunkcost.Position:
    return sunkcost.Position.parse(text)


def _play(*agents: str, rules: str = "classic") -> None:
    sunkcost.bench(*agents, rules=rules, games=1, workers=1)


def _empty() -> "Batch":
    import numpy as np

    from sunkcost.inference.batch import Batch

    return Batch.empty(sunkcost.Rules.load(), np.zeros(1))


def _choose() -> None:
    """From made-up odds, so that it compiles nothing that the other parts of a first advice do."""
    import numpy as np

    from sunkcost.agents.champion import Champion
    from sunkcost.forecast.branches import after, possible_answers
    from sunkcost.forecast.model import features
    from sunkcost.inference.effort import Budget
    from sunkcost.inference.result import Odds

    batch, one = _empty(), np.ones(1, int)
    chances = np.full(batch.tables.by_placement(1), 0.01)
    Champion(batch.rules, layouts=0).aim(batch, chances, one)
    features(Odds.of(batch, Budget(), one, chances))
    after(batch, one, possible_answers(batch, one, chances))


def _believe() -> None:
    """With a made-up way to hide, for the same reason."""
    from sunkcost.inference.belief import Belief, Way
    from sunkcost.inference.effort import Budget, Effort
    from sunkcost.inference.odds import odds
    from sunkcost.inference.proposals import usable
    from sunkcost.inference.weighted import levelled

    batch = _empty().believing(Belief([Way(1, "any", 2 * levelled(_empty().rules, 1.0), 1)]))
    odds(batch, Budget(count=1, slide=1))
    odds(batch, Effort.BULK)
    usable(batch, 0)


def _large_boards() -> None:
    from sunkcost.inference.effort import Budget
    from sunkcost.inference.odds import odds

    odds(_empty(), Budget(long_count=1, temper=1, populations=2))


def _other_agents() -> None:
    from sunkcost.heatmaps.planes import with_odds

    _play("exact", "rollout", "density", "ensemble:weights=1/0/0/0")
    with_odds(_empty())


def _environments() -> None:
    if find_spec("gymnasium"):
        from sunkcost.envs.vector import SoloVectorEnv

        envs = SoloVectorEnv()
        envs.step(envs.reset()[1]["action_mask"].argmax(axis=1))


PARTS: dict[str, Callable[[], object]] = {
    "odds": lambda: sunkcost.posterior(_position()),
    "priors": _believe,
    "best shots": _choose,
    "search": lambda: sunkcost.advise(_position(_LATE)).shots_left,
    "uniform fleets": lambda: sunkcost.advise(_position(), prior="uniform").shots_left,
    "crowded boards": lambda: _play("crowded", "champion:layouts=0", rules="gamepigeon-9"),
    "large boards": _large_boards,
    "volleys": lambda: _play("salvo", "parity", "infogain:sinkings=true", rules="salvo"),
    "other agents": _other_agents,
    "whole games": lambda: _play("lattice", "memory", "dial"),
    "luck": lambda: sunkcost.bench("density", rules="russian", games=1, adjusted=True, workers=1),
    "environments": _environments,
}
FIRST_ADVICE = ("odds", "best shots", "priors")
"""What a default advice needs, in three parts of about the same length."""


def missing(parts: Iterable[str] = PARTS) -> list[str]:
    """Those that were never compiled into the cache, if there is one."""
    return [part for part in parts if not receipt(part).exists()] if is_writable() else []


def compile_each(parts: Iterable[str]) -> Iterator[str]:
    """Yield the parts as they are done. One that fails is left to compile on first use, and say why."""

    def run(part: str) -> str:
        subprocess.run([sys.executable, "-m", __name__, part], stdin=subprocess.DEVNULL, capture_output=True)
        return part

    from multiprocessing.pool import ThreadPool

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # With one more, the three parts of a first advice keep two cores busy to the end.
    with ThreadPool(cores + 1) as pool:
        yield from pool.imap_unordered(run, parts)


def compile(progress: Callable[[int, int], None] | None = None, parts: Iterable[str] = PARTS) -> list[str]:
    """Compile every kernel that is not in the cache yet, on all cores. Returns the names of those parts."""
    if not is_writable() and not all(os.access(receipt(part), os.F_OK) for part in parts):
        raise InputError(f"the cache {unwritable()}")
    wanted, report = missing(parts), progress or (lambda *_: None)
    report(0, len(wanted))
    for done, _ in enumerate(compile_each(wanted), 1):
        report(done, len(wanted))
    return wanted


if __name__ == "__main__":
    import gc

    gc.disable()  # Compiling makes many objects and little garbage.
    PARTS[sys.argv[1]]()
    with suppress(OSError):
        receipt(sys.argv[1]).touch()
    os._exit(0)
