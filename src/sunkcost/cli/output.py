"""Results go to stdout and progress to stderr. Users' text is never read as markup."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from math import ceil
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table

from sunkcost.support.progress import Progress

_NOTICED = 1.0
"""Seconds. A count that ends sooner goes unmentioned."""


def show(*parts: RenderableType) -> None:
    piped = not sys.stdout.isatty()  # A pipe has no width, so nothing is wrapped or cut short there.
    console = Console(markup=False, highlight=False, emoji=False, width=200 if piped else None)
    for part in parts:
        console.print(part, soft_wrap=piped and isinstance(part, str))


def show_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def answer(as_json: bool, value: object, *parts: RenderableType) -> None:
    """A command's result: `value` as JSON, or else `parts` as text."""
    if as_json:
        show_json(value)
    else:
        show(*parts)


@contextmanager
def then_writing(*exports: tuple[Path | None, Callable[[Path], object]]) -> Iterator[None]:
    """Print a result in the block, then write each file that was asked for. No failure costs the others."""
    with ExitStack() as stack:
        for path, write in reversed(exports):
            if path:
                stack.callback(write, path)
        yield


def table(header: Sequence[str], rows: Iterable[Sequence[Any]], text_columns: int = 1) -> Table:
    """A table whose first columns are text, and the rest numbers."""
    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for i, name in enumerate(header):
        result.add_column(name, justify="left" if i < text_columns else "right", overflow="fold")
    for row in rows:
        result.add_row(*row)
    return result


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Yield a callback that takes the work done and the total."""
    from rich import progress

    console = Console(stderr=True)
    columns = *progress.Progress.get_default_columns(), progress.MofNCompleteColumn()
    with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def counting_shown() -> Iterator[None]:
    """Say how long an exact count should take, and on a terminal show a bar."""
    from sunkcost.inference.long_count import watching

    bar: Progress | None = None

    def report(seconds: float, expected: float) -> None:
        nonlocal bar
        if bar is None and seconds >= _NOTICED:
            notice = f"Counting exactly, for roughly {ceil(max(expected, 2))} seconds. Ctrl-C stops it."
            print(notice, file=sys.stderr)
            bar = stack.enter_context(progress_bar("Seconds"))
        if bar:
            bar(int(seconds), ceil(max(expected, seconds + 1)))

    with ExitStack() as stack, watching(report):
        yield
