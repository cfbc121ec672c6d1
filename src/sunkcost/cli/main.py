"""The `sunkcost` command."""

import errno
import gc
import sys
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from importlib import import_module

import typer

from sunkcost.errors import InputError
from sunkcost.support.overwrites import one_command

_MODULES = {
    "advise": ["advise"],
    "play": ["play", "review", "place"],
    "profile": ["profile"],
    "serve": ["serve", "compile"],
    "arena": ["bench", "duel", "tournament", "replay", "runs"],
    "bots": ["agents", "engine", "check-bot"],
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
            app.command(command)(target)
    return app


def main() -> None:
    # Importing Numba makes many objects and little garbage; collecting less often shortens every start.
    gc.set_threshold(50_000)
    chosen = [word for word in sys.argv[1:2] if word in COMMANDS]
    try:
        try:
            # A server has no outputs, and would note the games that it reads without end.
            with nullcontext() if chosen == ["serve"] else one_command():
                build(chosen or COMMANDS)(prog_name="sunkcost")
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
