"""The `sunkcost` command."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from importlib import import_module

import typer

from sunkcost.errors import InputError
from sunkcost.support.overwrites import check_arguments

_MODULES = {
    "player": ["advise", "play", "review", "place"],
    "profile": ["profile"],
    "serve": ["serve", "compile"],
    "arena": ["bench", "duel", "tournament", "replay", "runs", "agents", "engine", "check-bot"],
    "training": ["train", "train-forecast", "tune", "tune-lattice", "tune-policy"],
    "lab": ["lab", "reproduce", "pattern"],
}
COMMANDS = {command: module for module, commands in _MODULES.items() for command in commands}
"""The module of this package that holds each, as a function or a Typer group of the same name."""


def build(commands: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback(help="A Battleship engine and lab.")(lambda: None)
    for command in commands:
        target = getattr(import_module(f"sunkcost.cli.{COMMANDS[command]}"), command.replace("-", "_"))
        if isinstance(target, typer.Typer):
            app.add_typer(target, name=command)
        else:
            app.command(command)(_sparing_inputs(target))
    return app


def _sparing_inputs(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def checked(**arguments: object) -> None:
        check_arguments(arguments)
        command(**arguments)

    return checked


def main() -> None:
    _print_any_sign()
    chosen = [word for word in sys.argv[1:2] if word in COMMANDS]
    try:
        try:
            # On Windows, Typer would take the ~ and * of a grid or of --signs for paths.
            build(chosen or COMMANDS)(prog_name="sunkcost", windows_expand_args=False)
        finally:
            _flush()
    except BrokenPipeError:
        sys.exit(1)
    except InputError as error:
        _refuse(error)
    except OSError as error:
        if error.filename is None and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO):
            raise
        _refuse(f"{error.filename or 'cannot write the output'}: {error.strerror}")


def _print_any_sign() -> None:
    """Windows gives a pipe or a file its code page, which may lack the letters of a board."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=stream.encoding if chosen else "utf-8", errors="backslashreplace")


def _flush() -> None:
    """Left until Python exits, a full disk could not be reported."""
    try:
        print(end="", flush=True)
    except OSError:
        with suppress(OSError):
            sys.stdout.close()  # Or Python would try again.
        raise


def _refuse(cause: object) -> None:
    print(f"Error: {cause}", file=sys.stderr)
    sys.exit(2)
