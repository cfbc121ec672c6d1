"""The two decorators that compile a kernel, and the disk cache behind them.

Numba's cache notices a change to a kernel's own file, but not to a kernel that it calls from another.
So each module is cached in a folder named by a hash of its source and of every kernel module that
it imports, under the user's cache folder (or `SUNKCOST_CACHE`), where a read-only install can write.
"""

import hashlib
import logging
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numpy.typing import NDArray
from platformdirs import user_cache_dir

Array = NDArray[Any]
Word = Any
"""A uint64. Mixing one with a signed integer in arithmetic gives a float or a signed result."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls, or that allocates arrays."""
    return _compile(function, _nrt=True)


def inner(function: _Function) -> _Function:
    """Compile a function for other kernels only. It cannot allocate, and so counts no references.

    It is always inlined, because a call passes every field of every array in its arguments.
    """
    return _compile(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)


def _compile(function: _Function, **options: bool) -> _Function:
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    # Numba would compile a function again for each constant that it is called with.
    typed_call = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: typed_call(
        [numba.types.unliteral(arg) for arg in args], kws
    )
    root = Path(os.environ.get("SUNKCOST_CACHE") or user_cache_dir("sunkcost"))
    before = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(root / _fingerprint(function.__module__.rpartition(".")[2]))
    try:
        compiled.enable_caching()
    except RuntimeError:
        pass  # Nowhere to write: compile afresh in each process.
    finally:
        numba.config.CACHE_DIR = before
    return cast(_Function, compiled)


@cache
def _fingerprint(module: str) -> str:
    source = Path(__file__).with_name(f"{module}.py").read_text(encoding="utf-8")
    imported = re.findall(r"^from sunkcost\.kernels\.(\w+) import", source, re.MULTILINE)
    digest = hashlib.sha256("".join([source, *map(_fingerprint, imported)]).encode())
    return f"{module}-{digest.hexdigest()[:16]}"


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when a kernel is not in the cache."""

    given = False

    def on_start(self, _: object) -> None:
        if not self.given:
            self.given = True
            logging.getLogger("sunkcost").warning(
                "Compiling kernels. This happens once; later runs start at once."
            )

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _Notice())
