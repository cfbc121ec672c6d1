"""The user's files that go with tasks to a cluster, so that its workers play what the client would."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from inspect import getattr_static
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sunkcost.agents.registry import spec_text
from sunkcost.arena.contest import Contest
from sunkcost.opponents import profile_files
from sunkcost.support.folders import PACKAGE, data_folder, upload_name, uploads
from sunkcost.support.submissions import code_of


class Upload(NamedTuple):
    files: dict[str, bytes]
    """By the path that a spec gives."""
    modules: dict[str, dict[str, bytes]]
    """For each folder that a user's class imports from, the modules by their paths within it."""
    data: dict[str, bytes]
    """Models and profiles, by their paths within the data folder."""
    submitted: dict[str, dict[str, bytes]]
    """For each folder that holds submissions, all the Python files in it."""


def gather(contests: Sequence[Contest], files: Iterable[Path], submissions: Iterable[Path]) -> Upload:
    """`files` are those that the contests' agents and placers were made from."""
    own = {path: path.read_bytes() for path in files if not path.resolve().is_relative_to(PACKAGE)}
    # A worker may have another home folder, and so find another path for a spec with ~ in it.
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (an account may have no home)
    named = own | {"~" / path.relative_to(home): own[path] for path in own if path.is_relative_to(home)}
    labels = [
        label
        for each in contests
        for label in (*map(spec_text, each.agents), *(s.label for s in each.fleets if s))
    ]
    options = " ".join(label.partition("profile")[2] for label in labels).casefold()
    profiles = [
        profile_files.path_of(name) for name in profile_files.survey()[0] if name.casefold() in options
    ]
    data = {"models": data_folder("models").glob("*.json"), "profiles": profiles}
    return Upload(
        {path.as_posix(): content for path, content in named.items()},
        _modules({path.absolute() for path in own if path.suffix == ".py"}),
        {f"{kind}/{path.name}": path.read_bytes() for kind in data for path in data[kind]},
        {
            str(folder): {path.relative_to(folder).as_posix(): path.read_bytes() for path in code_of(folder)}
            for folder in {path.parent for path in submissions}
        },
    )


def _modules(sources: set[Path]) -> dict[str, dict[str, bytes]]:
    """Those imported from the same folders as `sources`. Libraries are left to the worker."""
    roots = {}
    for name, module in list(sys.modules.items()):
        # Asking a lazy module for an attribute could import it, or fail.
        file = Path(getattr_static(module, "__file__", None) or "").absolute()
        depth = name.count(".") + (file.stem == "__init__")
        if file.suffix == ".py" and name != "__main__" and depth < len(file.parents):
            roots[file] = file.parents[depth]
    return {
        str(root): {
            file.relative_to(root).as_posix(): file.read_bytes()
            for file in roots
            if roots[file] == root and file.is_file()
        }
        for root in {roots.get(file, file.parent) for file in sources}
        if root.name not in ("site-packages", "dist-packages") and root != PACKAGE.parent
    }


class Received:
    """An upload on a worker. What the worker has too is used in place, beside whatever else it needs."""

    def __init__(self, upload: Upload) -> None:
        self._scratch = TemporaryDirectory(prefix="sunkcost-")
        self._root, self._import_paths = Path(self._scratch.name), list[str]()
        _write(self._root, upload.data)
        for name, content in upload.files.items():
            path = os.path.expanduser(name)  # noqa: PTH111
            if not _holds(Path(), {path: content}):
                _write(self._root, {upload_name(path): content})
        for folder, code in upload.submitted.items():
            if not _holds(Path(folder), code):
                _write(self._root / upload_name(folder), code)
        for folder, modules in upload.modules.items():
            if not _holds(Path(folder), modules):
                folder = str(self._root / upload_name(folder))
                _write(Path(folder), modules)
            self._import_paths.append(folder)
            for name in modules:  # An earlier run may have left another version.
                sys.modules.pop(name.removesuffix(".py").removesuffix("/__init__").replace("/", "."), None)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = uploads.set(self._root)
        sys.path[:0] = self._import_paths
        try:
            yield
        finally:
            uploads.reset(token)
            for folder in self._import_paths:
                sys.path.remove(folder)


def _holds(folder: Path, files: dict[str, bytes]) -> bool:
    try:
        return all((folder / name).read_bytes() == content for name, content in files.items())
    except OSError:
        return False


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        (folder / name).chmod(0o700)  # It may be a program.
