"""Finding the files that a bot depends on, without running it."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from os.path import isfile
from pathlib import Path

from sunkcost.bots.process import split_command


def named_by(spec: str) -> list[Path]:
    """The files among a spec's options or a command's arguments, with the module of a `python -m`."""
    words = split_command(spec.removeprefix("exec:")) if spec.startswith("exec:") else spec.split(",")
    paths = [Path(word.split("=", 1)[-1].strip()) for word in words]
    modules = [f"{module}.__main__" for flag, module in pairwise(words) if flag == "-m"]
    return list(filter(isfile, [*paths, *(path for each in modules for path in _module_files(Path(), each))]))


def with_those_used(*files: Path) -> set[Path]:
    """These files, and whatever their Python code imports or names in its own folder or the working one."""
    found = set(filter(isfile, files))
    for script in list(found):
        waiting = [script]
        while waiting:
            used = set(filter(isfile, _mentioned(waiting.pop(), [script.parent, Path()]))) - found
            found |= used
            waiting += used
    return found


def _mentioned(file: Path, folders: list[Path]) -> Iterator[Path]:
    # A script for another version of Python may not parse, and a relative import may lead nowhere.
    with suppress(OSError, SyntaxError, ValueError, IndexError):
        for node in ast.walk(ast.parse(file.read_bytes() if file.suffix == ".py" else "")):
            match node:
                case ast.Constant(str(text)) if not Path(text).is_absolute():
                    yield from (folder / text for folder in (file.parent, *folders))
                case ast.Import(names) | ast.ImportFrom(names=names):
                    level, package = getattr(node, "level", 0), getattr(node, "module", None) or ""
                    for folder in [file.parents[level - 1]] if level else folders:
                        for each in names:
                            yield from _module_files(folder, f"{package}.{each.name}".strip("."))


def _module_files(folder: Path, module: str) -> Iterator[Path]:
    """Those that importing `a.b.c` could run."""
    for part in module.split("."):
        yield from (folder / f"{part}.py", folder / part / "__init__.py")
        folder /= part
