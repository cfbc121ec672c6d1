"""A Dask cluster as an executor. Dask itself runs again whatever a lost worker was doing.

Workers must play the client's games, so every task checks our code there, and reads the client's files.
"""

import logging
import pickle
import re
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from hashlib import sha256
from typing import Any
from uuid import uuid4

from sunkcost.arena.uploads import Received, Upload
from sunkcost.errors import InputError, quoted
from sunkcost.support.folders import PACKAGE


@contextmanager
def cluster_executor(address: str, release: Callable[[], None] | None, upload: Upload) -> Iterator[Any]:
    if not re.fullmatch(r"\S+:[0-9]{1,5}", address):
        raise InputError(f"{quoted(address)} is not a scheduler's address: write HOST:PORT")
    try:
        import distributed
    except ImportError:
        raise InputError('a cluster needs Dask: run `pip install ".[cluster]"` in a clone') from None
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {quoted(address)}: {error}") from None
    logging.getLogger("distributed.client").addFilter(_has_no_traceback)
    with client:
        if not client.nthreads():
            logging.getLogger("sunkcost").warning("Waiting for a worker to join the cluster.")
            client.wait_for_workers(1)
        try:
            yield _Executor(client, upload)
        except ImportError as error:
            raise InputError(f"the cluster cannot play these games: {error}") from error
        except distributed.KilledWorker as error:
            raise InputError("one task killed several of the cluster's workers: see their logs") from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise InputError(f"the Dask scheduler at {quoted(address)} was lost") from error
        finally:
            if release and client.status == "running":
                with suppress(OSError):
                    client.run(release, on_error="ignore")


def _has_no_traceback(record: logging.LogRecord) -> bool:
    """A client that has lost its scheduler logs one as it closes, which would bury our own message."""
    return not record.exc_info


class _Executor:
    def __init__(self, client: Any, upload: Upload) -> None:
        ours, run = fingerprint(), uuid4().hex

        # A local function is sent whole, so it runs even on a worker that cannot import this module.
        def checked(packed: bytes, call: bytes) -> Any:
            from distributed import get_worker

            try:
                from sunkcost.arena import cluster

                theirs = cluster.fingerprint()
            except (ImportError, AttributeError):
                theirs = None
            if theirs != ours:
                where = f"the worker at {get_worker().address}"
                raise ImportError(
                    f"{where} lacks this very code of sunkcost: install it there, and restart it"
                )
            return cluster.perform(run, packed, call)

        self._checked, self._tasks = checked, client.get_executor(pure=False)
        # As a task's result, the upload is sent once, and Dask makes it again if its workers are lost.
        self._upload = client.submit(bytes, pickle.dumps(upload), pure=False)

    def submit(self, function: Callable[[Any], Any], task: object) -> Future[Any]:
        from cloudpickle import dumps

        future: Future[Any] = self._tasks.submit(self._checked, self._upload, dumps((function, task)))
        return future


@cache
def fingerprint() -> str:
    """The hash of this package's code and shipped data. A version number misses changes between releases."""
    digest = sha256()
    files = [*PACKAGE.rglob("*.py"), *PACKAGE.glob("data/**/*.json"), *PACKAGE.glob("data/**/*.onnx")]
    for name in sorted(path.relative_to(PACKAGE).as_posix() for path in files):
        # Git may rewrite the line ends of a text file when it checks it out.
        digest.update(name.encode() + (PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def perform(run: str, packed: bytes, call: bytes) -> Any:
    """One task, on a worker. It is unpickled only now, since it may name classes that are in the upload."""
    with _received(run, packed).in_use():
        function, task = pickle.loads(call)
        return function(task)


@lru_cache(maxsize=4)
def _received(_run: str, packed: bytes) -> Received:
    return Received(pickle.loads(packed))
