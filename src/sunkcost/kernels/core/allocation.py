"""`np.empty` and `np.zeros`, written into the kernel that calls them.

Numba compiles a function of its own for each type of array, which takes nearly a tenth of a first run.
"""

from functools import partial
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.typing.npydecl import parse_dtype, parse_shape
from numba.extending import lower_builtin, type_callable
from numba.np.arrayobj import _empty_nd_impl, _parse_empty_args

ALLOCATORS = {"empty": lambda *given: np.empty(*given), "zeros": lambda *given: np.zeros(*given)}
"""Stand-ins, so that a user's own Numba code keeps the real ones."""


def _array(shape: Any, dtype: Any = None) -> Any:
    return types.Array(types.float64 if dtype is None else parse_dtype(dtype), parse_shape(shape), "C")


def _allocate(zeroed: bool, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = _empty_nd_impl(context, builder, *_parse_empty_args(context, builder, signature, arguments))
    if zeroed:
        cgutils.memset(builder, array.data, builder.mul(array.itemsize, array.nitems), 0)
    return array._getvalue()


for _name, _allocator in ALLOCATORS.items():
    type_callable(_allocator)(lambda _: _array)
    lower_builtin(_allocator, types.VarArg(types.Any))(partial(_allocate, _name == "zeros"))
