"""Long vectors of float32: in plain Python, and then as LLVM's own type, which it fits to the processor.

LLVM can vectorise a plain loop, but for a board's hundred cells its checks and remainders cost more than the
work. A vector takes `+`, `-`, `*`, and `==` and `>`, which give 1 or 0. A number stands for a vector of it.
Each lane is rounded as a lone float32 would be, so results are the same on every processor.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from sunkcost.kernels.core.jit import Array

LINE = 16
"""The float32 in a cache line."""
WIDTH = 128
"""Enough for a 10x10 board, so that its loops run once. LLVM takes apart any but a power of two."""
Vector = Any


def zeros() -> Vector:
    return np.zeros(WIDTH, np.float32)


def read(array: Array, *index: int) -> Vector:
    """From this entry of a C-ordered array on. An index past either end of its row runs into the next."""
    return array.ravel()[np.dot(index, array.strides) // 4 :][:WIDTH].copy()


def write(vector: Vector, array: Array, *index: int) -> None:
    array.ravel()[np.dot(index, array.strides) // 4 :][:WIDTH] = vector


def larger(one: Vector, other: Vector) -> Vector:
    return np.maximum(one, other)


def smaller(one: Vector, other: Vector) -> Vector:
    return np.minimum(one, other)


def root(vector: Vector) -> Vector:
    return np.sqrt(vector)


def whole(vector: Vector) -> Vector:
    return vector.astype(np.int32).astype(np.float32)


def largest(vector: Vector) -> Any:
    return vector.max()


def total(vector: Vector) -> Any:
    """In any order, so it is for whole numbers, whose sums are exact."""
    return vector.sum()


class _Vector(types.Type):  # type: ignore[misc]
    pass


_VECTOR, _FLOAT = _Vector("vector"), ir.FloatType()
_FLOATS, _INTS = ir.VectorType(_FLOAT, WIDTH), ir.VectorType(ir.IntType(32), WIDTH)
register_model(_Vector)(partial(models.PrimitiveModel, be_type=_FLOATS))


def _spread(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _VECTOR:
        return value
    first = builder.insert_element(
        _FLOATS(None), context.cast(builder, value, kind, types.float32), _INTS.element(0)
    )
    return builder.shuffle_vector(first, first, _INTS(None))


def _declare(function: Callable[..., Any], signature: Callable[..., Any]) -> None:
    """`signature` is given the types of a call's arguments."""
    generic = {"generic": lambda _, given, __: signature(*given)}
    infer_global(function)(type("Template", (AbstractTemplate,), generic))


def _define(function: Callable[..., Any], emit: Callable[..., Any], result: Any = _VECTOR) -> None:
    """`emit` is given LLVM's builder and the arguments, all as vectors."""

    def lowered(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit(builder, *map(partial(_spread, context, builder), signature.args, arguments))

    _declare(function, lambda *given: result(*given) if _VECTOR in given else None)
    for kinds in [_Vector], [_Vector, _Vector], [_Vector, types.Number], [types.Number, _Vector]:
        lower_builtin(function, *kinds)(lowered)


def _call(builder: Any, name: str, result: Any, *arguments: Any, flags: tuple[str, ...] = ()) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32")
    return builder.call(function, arguments, fastmath=flags)


def _where(sign: str, builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(sign, one, other), _FLOATS(1.0), _FLOATS(0.0))


def _pick(sign: str, builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(sign, one, other), one, other)


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.iadd, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.eq, partial(_where, "=="))
_define(operator.gt, partial(_where, ">"))
_define(larger, partial(_pick, ">"))
_define(smaller, partial(_pick, "<"))
_define(root, lambda b, vector: _call(b, "sqrt", _FLOATS, vector))
_define(whole, lambda b, vector: b.sitofp(b.fptosi(vector, _INTS), _FLOATS))
_define(largest, lambda b, v: _call(b, "vector.reduce.fmax", _FLOAT, v, flags=("nnan",)), types.float32)
_define(
    total,
    lambda b, v: _call(b, "vector.reduce.fadd", _FLOAT, _FLOAT(-0.0), v, flags=("reassoc",)),
    types.float32,
)


def _pointer(context: Any, builder: Any, kind: Any, array: Any, *index: Any) -> Any:
    entries = context.make_array(kind)(context, builder, array)
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, kind, entries, index), _FLOATS.as_pointer()
    )


def _indexed(array: Any, *index: Any) -> list[Any]:
    assert (array.dtype, array.layout, array.ndim) == (types.float32, "C", len(index))
    return [array, *[types.intp] * len(index)]


_declare(zeros, _VECTOR)
_declare(read, lambda *given: _VECTOR(*_indexed(*given)))
_declare(write, lambda vector, *given: types.none(vector, *_indexed(*given)))
lower_builtin(zeros)(lambda *_: _FLOATS(None))


@lower_builtin(read, types.Array, types.VarArg(types.intp))  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_pointer(context, builder, signature.args[0], *arguments), align=4)


@lower_builtin(write, _Vector, types.Array, types.VarArg(types.intp))  # type: ignore[untyped-decorator]
def _write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.store(arguments[0], _pointer(context, builder, signature.args[1], *arguments[1:]), align=4)
    return context.get_dummy_value()
