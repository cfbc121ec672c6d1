"""In the page, a kernel is a call to what the build compiled from it. The code inside kernels never runs."""

from functools import wraps
from typing import Any

import numpy as np

from browser.kernels import call
from browser.kinds import in_order

Array, Word, i64 = np.ndarray, Any, np.int64


def kernel(function):
    name = f"{function.__module__}:{function.__name__}"
    return wraps(function)(lambda *given, **named: call(name, in_order(function, given, named)))


def inner(function):
    return None


part = routine = inner
