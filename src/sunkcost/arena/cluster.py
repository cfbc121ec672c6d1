"""A Dask cluster as an executor. Dask itself runs again whatever a lost worker was doing."""

import logging
import re
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from sunkcost.errors import InputError, quoted


@contextmanager
def cluster_executor(address: str, release: Callable[[], None] | None) -> Iterator[Any]:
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
        _check_workers(client)
        try:
            yield client.get_executor(pure=False)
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


def _check_workers(client: Any) -> None:
    """Another version could play other games."""

    # A local function is sent whole, so it runs even on a worker that cannot import this module.
    def installed() -> str | None:
        from importlib import metadata

        return next((found.version for found in metadata.distributions(name="sunkcost")), None)

    if not client.nthreads():
        logging.getLogger("sunkcost").warning("Waiting for a worker to join the cluster.")
        client.wait_for_workers(1)
    for worker, theirs in client.run(installed, on_error="ignore").items():
        if theirs != installed():
            has = f"sunkcost {theirs}" if theirs else "no sunkcost"
            raise InputError(f"the worker at {worker} has {has}; install version {installed()} there")
