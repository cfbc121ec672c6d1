"""Speed and memory targets. Run them all with `make bench`, or one with `python -m benchmarks.speed NAME`."""

import time
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool = True


def fastest(function, repeats=5):
    """The least processor time of several calls, in seconds, after one call that warms up."""
    function()
    times = []
    for _ in range(repeats):
        began = time.process_time()
        function()
        times.append(time.process_time() - began)
    return min(times)
