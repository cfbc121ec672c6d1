"""Loading a user's class from `path/bot.py:Class`."""

import linecache
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from sunkcost.errors import InputError, unknown
from sunkcost.support.folders import local_path


def split_class_spec(spec: str) -> tuple[Path, str] | None:
    """The file and the class name (perhaps empty) that a spec gives, if it is of this kind."""
    file, _, name = f"{spec}:".rpartition(".py:")
    return (Path(f"{file}.py").expanduser(), name.rstrip(":")) if file else None


def load_class(path: Path, name: str, method: str = "shoot(self, position, rng)") -> type:
    """Run the file afresh, so that an edit counts at once, and return its class.

    If there is none of that name, the message offers those that have `method`.
    """
    verb = method.partition("(")[0]
    if not name and verb != "shoot":
        raise InputError(f"name a class, as in {path}:Mine")
    if not name:
        raise InputError(f'name a class, as in {path}:MyBot, or a command, as in "exec:python3 {path}"')
    try:
        source = local_path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    module = ModuleType(f"sunkcost_bot_{sha256(bytes(path.absolute())).hexdigest()[:12]}")
    module.__file__ = str(path.absolute())
    sys.modules[module.__name__] = module
    # Like a script, it may import the files beside it.
    folder = path.absolute().parent
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    # Tracebacks must quote the source that ran, which a cluster's worker may not have at this path.
    lines = [line.decode(errors="replace") for line in source.splitlines(keepends=True)]
    linecache.cache[str(path)] = len(source), None, lines, str(path)
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {path}: {summary(error, str(path))}") from error
    found = getattr(module, name, None)
    if isinstance(found, type):
        return found
    fit = [key for key, value in vars(module).items() if isinstance(value, type) and hasattr(value, verb)]
    if not fit:
        raise InputError(f"{path} has no class with a method {method}")
    raise InputError(f"{path}: {unknown('class', name, fit)}")


def file_of(cls: type) -> tuple[Path, ...]:
    """The file that a class was written in, if there is one."""
    file = Path(getattr(sys.modules.get(cls.__module__), "__file__", None) or "")
    return (file,) if file.is_file() else ()


@contextmanager
def blamed(who: str, function: object) -> Iterator[None]:
    """For a user's code, written beside `function`. Its errors are bad input, and it prints to stderr."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        file = getattr(getattr(function, "__code__", None), "co_filename", "")
        raise InputError(f"{who} raised {summary(error, file)}") from error


def summary(error: BaseException, file: str) -> str:
    """An exception in one line, with the last place in `file` that it passed through."""
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    detail = " ".join(str(error).split())[:200]
    what = f"{type(error).__name__}: {detail}" if detail else type(error).__name__
    return f"{what} ({file}, line {lines[-1]})" if lines else what
