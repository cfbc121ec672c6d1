"""Where compiled kernels are kept.

Numba's cache notices a change to a kernel's own file, but not to a kernel that it calls from another.
So each module is cached in a folder named by a hash of its source and of every kernel module that
it imports, under the user's cache folder (or `SUNKCOST_CACHE`), where a read-only install can write.
"""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_dir

_KERNELS = Path(__file__).parent.parent


def cache_folder() -> Path:
    return Path(os.environ.get("SUNKCOST_CACHE") or user_cache_dir("sunkcost"))


def is_writable() -> bool:
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        return os.access(cache_folder(), os.W_OK)
    return False


def unwritable() -> str:
    return f"{cache_folder()} cannot be written: set SUNKCOST_CACHE to a folder that can"


def notice() -> str:
    """What explains the wait for a kernel that is not in the cache."""
    if is_writable():
        return "Compiling kernels. This happens once; later runs start at once."
    return f"Compiling kernels, as every run will while {unwritable()}."


def receipt(part: str) -> Path:
    """The file that says that a part of today's kernels is compiled for these libraries and processor."""
    sources = b"".join(path.read_bytes() for path in sorted(_KERNELS.rglob("*.py")))
    digest = hashlib.sha256(sources + f"{sys.version} {version('numba')} {processor()}".encode())
    return cache_folder() / f"{part}-{digest.hexdigest()[:16]}.done"


def processor() -> list[str | None]:
    """What Numba files machine code under."""
    from llvmlite import binding

    found = [binding.get_host_cpu_name(), *map(os.environ.get, ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES"))]
    with suppress(RuntimeError):  # LLVM cannot list the features of every processor.
        found.append(binding.get_host_cpu_features().flatten())
    return found


@cache
def fingerprint(module: str) -> str:
    """Of a module such as `core.bits`."""
    source = (_KERNELS / f"{module.replace('.', '/')}.py").read_text(encoding="utf-8")
    imported = re.findall(r"^from sunkcost\.kernels\.([\w.]+) import", source, re.MULTILINE)
    digest = hashlib.sha256("".join([source, *map(fingerprint, imported)]).encode())
    return f"{module}-{digest.hexdigest()[:16]}"


class Locator:
    """Answers Numba's questions about one kernel's cache, as its setting `CACHE_LOCATOR_CLASSES` allows."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._stamp = fingerprint(function.__module__.removeprefix("sunkcost.kernels."))
        self._folder = cache_folder() / self._stamp

    @classmethod
    def from_function(cls, function: Callable[..., Any], _: str) -> "Locator":
        return cls(function)

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_disambiguator(self) -> str:
        return "0"
