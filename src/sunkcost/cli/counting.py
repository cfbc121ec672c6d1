"""The wait for a long exact count."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from math import ceil

from sunkcost.cli.output import progress_bar
from sunkcost.inference.long_count import watching

_NOTICED = 1.0
"""Seconds. A count that ends sooner goes unmentioned."""


@contextmanager
def counting_shown() -> Iterator[None]:
    """Say how long it should take, and on a terminal show a bar."""
    bar: Callable[[int, int], None] | None = None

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
