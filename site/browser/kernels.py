"""Calling the kernels in WebAssembly.

An entry point reads its arguments from one row of 8-byte slots, and writes its result to another. A number
takes one slot, and a tuple those of its items. An array takes Numba's fields: its allocation, its Python
object, its size, its item's size, its address, its shape and its strides.
"""

import ctypes
import json
import pickle
import struct
from functools import cache
from pathlib import Path

import numpy as np

from browser.kinds import Array, Number, Tuple, joined, kind_of, read, widening

_FOLDER = Path(__file__).parent
_LIBRARY = ctypes.CDLL(str(_FOLDER / "compiled.so"))
_ENTRIES = json.loads((_FOLDER / "compiled.json").read_text())
_FORMATS = {"b1": "?7x", "f4": "f4x", "f8": "d", "i1": "b7x", "i2": "h6x", "i4": "i4x", "i8": "q"}
_FORMATS |= {"u1": "B7x", "u2": "H6x", "u4": "I4x", "u8": "Q"}


def call(name, arguments):
    entry, takes, gives, slots_in, slots_out = _entry(name, kind_of(arguments))
    values, arrays = [], []
    _flatten(takes, arguments, values, arrays)
    out = ctypes.create_string_buffer(max(slots_out.size, 8))
    failure = entry(slots_in.pack(*values), out)
    for given, passed in arrays:
        if passed is not given and given.flags.writeable:
            given[...] = passed
    if failure:
        error, words, _ = pickle.loads(ctypes.string_at(*struct.unpack("2I", ctypes.string_at(failure, 8))))
        raise error(*words)
    return _result(gives, iter(slots_out.unpack_from(out)), arrays)


@cache
def _entry(name, given):
    built = [(read(each["takes"]), each) for each in _ENTRIES.get(name, ())]
    takes, chosen = min(built, key=lambda pair: widening(given, pair[0]), default=(None, None))
    if widening(given, takes) == np.inf:
        raise TypeError(f"{name} was not built for {given}")
    entry, gives = _LIBRARY[chosen["symbol"]], read(chosen["gives"])
    entry.restype = ctypes.c_void_p
    return entry, takes, gives, struct.Struct(f"<{_format(takes)}"), struct.Struct(f"<{_format(gives)}")


def _format(kind):
    if isinstance(kind, Tuple):
        return "".join(map(_format, kind.items))
    if isinstance(kind, Array):
        return f"{5 + 2 * kind.ndim}q"
    return _FORMATS[kind.dtype.str[1:] if kind else "i8"]


def _flatten(kind, value, values, arrays):
    if isinstance(kind, Array):
        passed = np.asarray(value, kind.dtype, order="C")
        arrays.append((value, passed))
        values += 0, 0, passed.size, passed.itemsize, passed.ctypes.data, *passed.shape, *passed.strides
    elif isinstance(kind, Tuple):
        for item_kind, item in zip(kind.items, value, strict=True):
            _flatten(item_kind, item, values, arrays)
    else:
        values.append(0 if value is None else value)


def _result(kind, values, arrays):
    if isinstance(kind, Tuple):
        return joined(kind.cls, [_result(item, values, arrays) for item in kind.items])
    if isinstance(kind, Array):
        allocation, _, _, _, address, *sizes = [next(values) for _ in range(5 + 2 * kind.ndim)]
        memory = _Memory(allocation, None if allocation else arrays)
        memory.__array_interface__ = {
            "version": 3,
            "data": (address, False),
            "typestr": kind.dtype.str,
            "descr": kind.dtype.descr,
            "shape": tuple(sizes[: kind.ndim]),
            "strides": tuple(sizes[kind.ndim :]),
        }
        return np.asarray(memory)
    value = next(values)
    return value if isinstance(kind, Number) else None


class _Memory:
    """Keeps a returned array's memory alive: the kernel's own allocation, or else its arguments."""

    def __init__(self, allocation, arguments):
        self.allocation, self.arguments = allocation, arguments

    def __del__(self):
        if self.allocation:
            _LIBRARY.sunkcost_release(self.allocation)
