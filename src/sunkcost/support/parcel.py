"""A user's files that travel with tasks to another machine, under the paths that the user gave them.

Whatever reads such a file asks `here(path)` for it. While a parcel is being packed that notes the file,
while one is open it gives the parcel's copy, and otherwise it changes nothing.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from inspect import getattr_static
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from sunkcost.support.folders import PACKAGE, data_folder, sent_data

_KINDS = ("models", "profiles")


@dataclass
class Parcel:
    files: dict[str, bytes] = field(default_factory=dict)
    """By path. One below the home folder is also listed as from `~`, which a worker may expand otherwise."""
    data: dict[tuple[str, str], bytes] = field(default_factory=dict)
    """The files of the data folders, by kind and name."""
    modules: dict[str, str] = field(default_factory=dict)
    """The path of each module that a user's class may import."""
    folders: set[Path] = field(default_factory=set)

    def add(self, path: Path) -> None:
        # What cannot be read is reported by its reader.
        with suppress(OSError, ValueError):
            if path.is_file() and not path.resolve().is_relative_to(PACKAGE):
                content = path.read_bytes()
                self.files |= dict.fromkeys(_names(path), content)
                self.data |= {
                    (kind, path.name): content for kind in _KINDS if path.parent == data_folder(kind)
                }

    def add_modules(self) -> None:
        """Those that have been imported from the `folders`. Libraries are left to the worker."""
        folders = [each for each in self.folders if each.name not in ("site-packages", "dist-packages")]
        for folder, (name, module) in product(folders, list(sys.modules.items())):
            # Asking a lazy module for an attribute could import it, or fail.
            file = Path(getattr_static(module, "__file__", None) or "")
            stem = folder.joinpath(*name.split("."))
            if name != "__main__" and file.absolute() in (stem.with_suffix(".py"), stem / "__init__.py"):
                self.add(file)
                self.modules |= {name: file.as_posix()} if file.as_posix() in self.files else {}


class Unpacked:
    """A parcel on a worker. A file that the worker has too is used in place, beside what else it needs."""

    def __init__(self, parcel: Parcel) -> None:
        self._scratch = TemporaryDirectory(prefix="sunkcost-")
        self.root, self.modules, self.paths = Path(self._scratch.name), parcel.modules, dict[str, Path]()
        for (kind, name), content in parcel.data.items():
            _write(self.root / kind / name, content)
        for number, (name, content) in enumerate(parcel.files.items()):
            path = Path(os.path.expanduser(name))  # noqa: PTH111 (it leaves an unknown user alone)
            if not _holds(path, content):
                path = _write(self.root / str(number) / path.name, content)
            self.paths[name] = path
        for name in self.modules:
            sys.modules.pop(name, None)  # An earlier run may have left another version.

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        """For `sys.meta_path`."""
        return spec_from_file_location(name, here(self.modules[name])) if name in self.modules else None


_packing: ContextVar[Parcel | None] = ContextVar("packing", default=None)
_opened: ContextVar[Unpacked | None] = ContextVar("opened", default=None)


@contextmanager
def packing(parcel: Parcel | None) -> Iterator[None]:
    """Put each file that the block reads into the parcel, if there is one."""
    token = _packing.set(parcel)
    try:
        yield
    finally:
        _packing.reset(token)
    if parcel:
        parcel.add_modules()


@contextmanager
def opened(unpacked: Unpacked) -> Iterator[None]:
    token, data = _opened.set(unpacked), sent_data.set(unpacked.root)
    sys.meta_path.insert(0, unpacked)
    try:
        yield
    finally:
        sys.meta_path.remove(unpacked)
        _opened.reset(token)
        sent_data.reset(data)


def here(path: str | Path) -> str | Path:
    """Where to read a user's file."""
    if parcel := _packing.get():
        parcel.add(Path(path))
    if unpacked := _opened.get():
        return next((unpacked.paths[name] for name in _names(Path(path)) if name in unpacked.paths), path)
    return path


def pack_modules(folder: Path) -> None:
    """Note that a user's class may import from this folder."""
    if parcel := _packing.get():
        parcel.folders.add(folder)


def _names(path: Path) -> list[str]:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (an account may have no home)
    from_home = [Path("~", path.relative_to(home))] if path.is_relative_to(home) else []
    return [each.as_posix() for each in (path, *from_home)]


def _holds(path: Path, content: bytes) -> bool:
    with suppress(OSError):
        return path.is_file() and path.read_bytes() == content
    return False


def _write(path: Path, content: bytes) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    path.chmod(0o700)  # It may be a program.
    return path
