"""Running independent tasks: in this process, on several cores, or on a Dask cluster."""

import math
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from sunkcost.arena.cluster import cluster_executor
from sunkcost.arena.uploads import Upload
from sunkcost.errors import InputError, within
from sunkcost.kernels.core.loading import join_workers, lead_workers
from sunkcost.support.progress import Progress

Task = TypeVar("Task")
Result = TypeVar("Result")

Pool = int | str | None
"""How many processes to use (None for one a core), or the address of a Dask scheduler."""

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_QUEUED = 1024
"""Tasks that a cluster is handed ahead of their results, so that a huge run starts at once."""


def run_tasks(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    workers: Pool = None,
    release: Callable[[], None] | None = None,
    upload: Upload | None = None,
    needed: Callable[[Task], bool] = lambda _: True,
) -> Generator[tuple[int, Result], None, None]:
    """Yield each task's index and result as it finishes.

    `release` frees what the tasks keep in a worker. Local workers are ended instead, to the same effect.
    `upload` holds the user's files, for workers on other machines.
    A task is left out if, by the results so far, it is no longer `needed`.
    """
    waiting = ((index, task) for index, task in enumerate(tasks) if needed(task))
    if isinstance(workers, str):
        executor, queued = cluster_executor(workers, release, upload or Upload({}, {}, {}, {})), _QUEUED
    elif (processes := _processes(workers)) == 1 or len(tasks) <= 1:
        yield from ((index, function(task)) for index, task in waiting)
        return
    else:
        executor, queued = _local_executor(processes, keep=release is None), 4 * processes
    with executor as pool:
        running, finished = dict[Future[Result], int](), SimpleQueue[Future[Result]]()
        while True:
            for index, task in islice(waiting, queued - len(running)):
                future = pool.submit(function, task)
                running[future] = index
                future.add_done_callback(finished.put)
            if not running:
                return
            future = take(finished)
            yield running.pop(future), future.result()


def map_tasks(
    function: Callable[[Task], Result], tasks: Sequence[Task], workers: Pool, progress: Progress | None = None
) -> list[Result]:
    """The results of `run_tasks`, in the order of the tasks."""
    done = dict[int, Result]()
    for index, result in run_tasks(function, tasks, workers):
        done[index] = result
        if progress:
            progress(len(done), len(tasks))
    return [done[i] for i in range(len(tasks))]


def take(queue: SimpleQueue[Result], seconds: float | None = None) -> Result:
    """`queue.get`, in short waits, since on Windows Ctrl-C is heard only between them."""
    deadline = time.monotonic() + (seconds or math.inf)
    while (left := deadline - time.monotonic()) > 0:
        with suppress(Empty):
            return queue.get(timeout=min(left, 0.2))
    return queue.get_nowait()


def _processes(workers: int | None) -> int:
    """More than one a core would only cost memory, and make bots miss their time limits."""
    if workers == 1:
        return 1
    import loky

    cores: int = loky.cpu_count()
    if workers is None:
        return cores
    within("workers", workers, 1, 4096)
    return min(workers, max(cores, 2))


@contextmanager
def _local_executor(processes: int, keep: bool) -> Iterator[Any]:
    """With `keep` the pool outlives the call, so that workers have their kernels loaded for the next one."""
    import loky

    folder = Path(_scratch().name)
    lead_workers(folder)
    pool = loky.get_reusable_executor(
        processes,
        timeout=30,
        initializer=_start_worker,
        initargs=(folder, os.getpid()),
        # A change of folder changes these settings, and so brings workers that find the same relative paths.
        env={**_ONE_THREAD, "PWD": str(Path.cwd())},
    )
    try:
        yield pool
    except BaseException as error:
        pool.shutdown(kill_workers=True)
        if isinstance(error, BrokenExecutor):
            raise InputError(
                "a worker process died: it ran out of memory, was killed, or a bot's class crashed Python"
            ) from error
        raise
    if not keep:
        pool.shutdown()


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="sunkcost-")


def _start_worker(folder: Path, parent: int) -> None:
    def exit_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    join_workers(folder)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends its workers.
    if os.name == "posix":
        threading.Thread(target=exit_with_parent, daemon=True).start()
