"""Loading a user's class from `path/bot.py:Class`."""

import linecache
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from sunkcost.errors import InputError, unknown
from sunkcost.support.folders import local_path

_folders: list[str] = []
"""Those that were added to `sys.path`, the latest first."""


def split_class_spec(spec: str) -> tuple[Path, str] | None:
    """The file and the class name (perhaps empty) that a spec gives, if it is of this kind."""
    file, _, name = f"{spec}:".rpartition(".py:")
    return (Path(f"{file}.py").expanduser(), name.rstrip(":")) if file else None


def is_program(code: str) -> bool:
    """Whether a script speaks the bot protocol itself. Loaded as a class, it would wait for commands."""
    signs = r"stdin|input\(", r"""["'](shoot|newgame) ?["']"""
    return all(re.search(sign, code) for sign in signs) and "(self, position" not in code


def load_class(path: Path, name: str, method: str = "shoot(self, position, rng)") -> type:
    """Run the file afresh, so that an edit counts at once, and return its class.

    With no name, that is its one class that has `method`, or its one `Source` if it has no bot.
    """
    try:
        source = local_path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if not name and is_program(source.decode(errors="replace")):
        raise InputError(f'{path} is a program: write "exec:python3 {path}"')
    module = ModuleType(f"sunkcost_bot_{sha256(bytes(path.absolute())).hexdigest()[:12]}")
    module.__file__ = str(path.absolute())
    sys.modules[module.__name__] = module
    _import_beside(path.absolute().parent)
    # Tracebacks must quote the source that ran, which a cluster's worker may not have at this path.
    lines = [line.decode(errors="replace") for line in source.splitlines(keepends=True)]
    linecache.cache[str(path)] = len(source), None, lines, str(path)
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {path}: {summary(error, str(path))}") from error
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    if name in classes:
        return classes[name]
    verbs = [method.partition("(")[0], *["heat"] * method.startswith("shoot")]
    fit = next(filter(None, ({k: c for k, c in classes.items() if hasattr(c, verb)} for verb in verbs)), {})
    if not fit:
        raise InputError(f"{path} has no class with a method {method}")
    if name:
        raise InputError(f"{path}: {unknown('class', name, fit)}")
    own = [cls for cls in fit.values() if cls.__module__ == module.__name__] or list(fit.values())
    first, *others = dict.fromkeys(cls for cls in own if not any(cls in each.__mro__[1:] for each in own))
    if others:
        tip = f": name one, as in {path}:{first.__name__}"
        raise InputError(f"{path} has both {first.__name__} and {others[0].__name__}", tip=tip)
    return first


def _import_beside(folder: Path) -> None:
    """Like a script, a class may import the files beside it. They replace another's of the same name."""
    sys.path[:] = [entry for entry in sys.path if entry not in _folders]
    if str(folder) not in sys.path:
        _folders[:] = dict.fromkeys([str(folder), *_folders])
    sys.path += _folders
    for name in {entry.stem for entry in folder.glob("*")} & sys.modules.keys():
        file = getattr(sys.modules[name], "__file__", None) or ""
        if any(file.startswith(str(Path(other, name))) for other in _folders if other != str(folder)):
            for each in [each for each in sys.modules if each.partition(".")[0] == name]:
                del sys.modules[each]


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
    """An exception in one line, with the last place that it passed through in `file` or beside it."""
    frames, folder = traceback.extract_tb(error.__traceback__), Path(file).absolute().parent
    own = [f for f in frames if f.filename == file or Path(f.filename).parent == folder]
    detail = " ".join(str(error).split())[:200]
    what = f"{type(error).__name__}: {detail}" if detail else type(error).__name__
    return f"{what} ({own[-1].filename}, line {own[-1].lineno})" if own else what
