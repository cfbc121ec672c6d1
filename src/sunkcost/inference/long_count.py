"""A long exact count: what it would cost, the refusal of one that is too long, and the wait for one."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Thread
from typing import NamedTuple, TypeVar

import numpy as np

from sunkcost.errors import InputError
from sunkcost.inference import weighted
from sunkcost.inference.batch import Batch
from sunkcost.inference.effort import EXACT_BYTES, LONGEST_COUNT
from sunkcost.kernels.core.jit import Array
from sunkcost.kernels.count.exact import MOST_FREE
from sunkcost.kernels.sample.probe import probe

_PATHS = 1000
_SLACK = 3
"""An estimate can be so many times too high."""
_Result = TypeVar("_Result")
_watcher: ContextVar[Callable[[float, float], None] | None] = ContextVar("watcher", default=None)


class Cost(NamedTuple):
    work: float  # In the units of a budget, which counts each order of twins.
    seconds: float
    too_many: bool  # Whether a cover leaves more free ships than the count can take.

    def may_fit(self, budget: int) -> bool:
        return self.work <= _SLACK * budget and not self.too_many


def count_cost(batch: Batch, game: int = 0, weights: Array | None = None) -> Cost:
    """An estimate, at the prices of `kernels.count.exact`, or under `weights` of `kernels.count.weighted`."""
    allowed, even = batch.boards.allowed[game], weights is None or weighted.is_even(batch.rules, weights)
    steps, covers, room = probe(batch.geometry, batch.boards.marks[game], allowed, _PATHS)
    free, most = (room >= 0).sum(axis=1), room.max(axis=1).clip(1).astype(float)
    if even:
        prices = [0 * most, 2 * most, 8 * most, most**2, 12 * most**2, 2 * most ** (free - 2)]
        finish = np.choose(free, prices, mode="clip")
    else:
        finish = 30 * np.abs(room).prod(axis=1, dtype=float) / np.where(free > 1, most, 1)
    work, without_twins = (steps * (64 + 4 * allowed.size) + covers * finish[:, None]).mean(axis=0)
    too_many = even and bool((free[covers[:, 0] > 0] > MOST_FREE).any())
    return Cost(work, (without_twins if even else work) / 1e9, too_many)


def out_of_reach(batch: Batch) -> InputError:
    """The refusal for the one position in `batch`."""
    costs = [count_cost(weighted.under(batch, way.touch), 0, way.weights) for way in batch.belief().ways]
    cost = max(costs or [count_cost(batch)])
    work = cost.work if cost.too_many else max(cost.work, LONGEST_COUNT)  # Less than that was not enough.
    return InputError(
        f"an exact answer is out of reach here{' under this prior' if costs else ''}: counting would take"
        f" some {work:.0e} steps, and stops at {LONGEST_COUNT:.0e} (a quarter of an hour)"
        + (f" or with more than {MOST_FREE} ships unfound" if cost.too_many else "")
        + f", and a sweep is no help within {EXACT_BYTES >> 20} MB. Sampled odds take seconds"
    )


@contextmanager
def watching(progress: Callable[[float, float], None]) -> Iterator[None]:
    """Within this, a long count tells `progress` the seconds that it has taken, and those expected in all."""
    token = _watcher.set(progress)
    try:
        yield
    finally:
        _watcher.reset(token)


def wait_for(count: Callable[[], _Result], seconds: float) -> _Result:
    """A kernel hears no Ctrl-C and reports nothing, so under a watcher it gets a thread to itself."""
    progress, outcome, began = _watcher.get(), Future[_Result](), time.monotonic()
    if progress is None:
        return count()

    def run() -> None:
        try:
            outcome.set_result(count())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    while not outcome.done():
        progress(time.monotonic() - began, seconds)
        wait([outcome], 0.25)
    return outcome.result()
