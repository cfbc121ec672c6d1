"""The kinds of value that pass between Python and a kernel. The build and the page share this module.

A kernel is compiled for each kind of arguments that it gets natively. NumPy's default integer has only 32
bits in a browser, so there an argument may be narrower than the kernel takes it, and is then widened.
"""

import inspect
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np


class Number(NamedTuple):
    dtype: np.dtype


class Array(NamedTuple):
    dtype: np.dtype
    ndim: int


class Tuple(NamedTuple):
    cls: type
    items: tuple


_PLAIN = {int: Number(np.dtype(np.int64)), float: Number(np.dtype(float)), bool: Number(np.dtype(bool))}


def in_order(function, given, named):
    """All of a call's arguments, by position."""
    if len(given) == function.__code__.co_argcount:
        return given
    bound = inspect.signature(function).bind(*given, **named)
    bound.apply_defaults()
    return bound.args


def kind_of(value):
    if isinstance(value, np.ndarray):
        return Array(value.dtype, value.ndim)
    if isinstance(value, tuple):
        return Tuple(type(value), tuple(map(kind_of, value)))
    return None if value is None else _PLAIN.get(type(value)) or Number(value.dtype)


def joined(cls, items):
    return tuple(items) if cls is tuple else cls(*items)


def widening(given, wanted):
    """The bytes that must be added to each of the given values' numbers, in all. Infinite if none will do."""
    if type(given) is not type(wanted):
        return np.inf
    if given == wanted:
        return 0
    if isinstance(given, Tuple):
        alike = given.cls is wanted.cls and len(given.items) == len(wanted.items)
        return sum(map(widening, given.items, wanted.items)) if alike else np.inf
    # Whole numbers stay whole: a kernel may count with them until they wrap around.
    alike = given.dtype.kind + wanted.dtype.kind in ("ii", "uu", "ui") and given[1:] == wanted[1:]
    fits = alike and np.can_cast(given.dtype, wanted.dtype)
    return wanted.dtype.itemsize - given.dtype.itemsize if fits else np.inf


def written(kind):
    """As JSON, since the page has another version of NumPy, and imports a tuple's class only on use."""
    if isinstance(kind, Tuple):
        return {"tuple": f"{kind.cls.__module__}:{kind.cls.__name__}", "items": [*map(written, kind.items)]}
    return kind and {"dtype": np.lib.format.dtype_to_descr(kind.dtype), "ndim": getattr(kind, "ndim", None)}


def read(text):
    if text is None:
        return None
    if "tuple" in text:
        return Tuple(resolve_name(text["tuple"]), tuple(map(read, text["items"])))
    dtype = np.lib.format.descr_to_dtype(text["dtype"])
    return Number(dtype) if text["ndim"] is None else Array(dtype, text["ndim"])
