"""Running independent tasks on several cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed
from typing import TypeVar

from sunkcost.specs import within

Task = TypeVar("Task")
Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""Called with the work done so far, and the total."""

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def run_tasks(
    function: Callable[[Task], Result], tasks: Sequence[Task], workers: int | None = None
) -> Iterator[tuple[int, Result]]:
    """Yield each task's index and result as it finishes. `workers` defaults to one a core."""
    if workers is not None:
        within("workers", workers, 1, 512)
    if workers == 1 or len(tasks) <= 1:
        yield from enumerate(map(function, tasks))
        return
    import loky

    # The pool outlives the call, so that workers keep their kernels and caches for the next one.
    pool = loky.get_reusable_executor(workers or loky.cpu_count(), timeout=30, env=_ONE_THREAD)
    futures = {pool.submit(function, task): index for index, task in enumerate(tasks)}
    try:
        for future in as_completed(futures):
            yield futures.pop(future), future.result()
    except BaseException:
        pool.shutdown(wait=False, kill_workers=True)
        raise
