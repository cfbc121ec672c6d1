"""Compiles kernels to WebAssembly objects: `python wasm.py JOBS.json`, in the environment `SETTINGS`.

Numba gives a kernel's LLVM IR. Unoptimised, that IR assumes nothing about the size of a pointer, so it can be
given another target. It then gains an entry point (see `browser/kernels.py`), and is optimised and emitted.
"""

import gc
import json
import logging
import sys
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
from llvmlite import binding, ir

from browser.kinds import Array, Number, Tuple, joined, read, written

SETTINGS = {"NUMBA_OPT": "0", "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
_TRIPLE = "wasm32-unknown-emscripten"
_FEATURES = "+simd128,+sign-ext,+nontrapping-fptoint,+bulk-memory,+mutable-globals"
_SLOT, _POINTER = ir.IntType(64), ir.IntType(8).as_pointer()


def emit(module, path):
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    machine = binding.Target.from_triple(_TRIPLE).create_target_machine("mvp", _FEATURES, 3, "pic", "default")
    module.triple, module.data_layout = _TRIPLE, str(machine.target_data)
    tuning = binding.create_pipeline_tuning_options(speed_level=3)
    passes = binding.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    path.write_bytes(machine.emit_object(module))


def compile_kernel(name, takes, path):
    """Write the object, and beside it a JSON file that describes its entry point."""
    import numba

    kernel, symbol = resolve_name(name), f"sunkcost_{path.stem}"
    signature = tuple(map(numba.typeof, _example(read(takes))))
    kernel.compile(signature)
    compiled = kernel.overloads[signature]
    module = compiled.library._get_module_for_linking().clone()
    module.link_in(binding.parse_assembly(str(_entry(symbol, compiled))))
    module.link_in(_counting().clone())
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name != symbol:
            each.linkage = "internal"
    emit(module, path.with_suffix(".o"))
    gives = written(_kind(compiled.signature.return_type))
    path.with_suffix(".json").write_text(json.dumps({"symbol": symbol, "takes": takes, "gives": gives}))


def _counting():
    """Numba's own code for counting references."""
    from numba.core.runtime import rtsys

    return rtsys.library._get_module_for_linking()


def _example(kind):
    if isinstance(kind, Tuple):
        return joined(kind.cls, map(_example, kind.items))
    if isinstance(kind, Array):
        return np.zeros((2,) * kind.ndim, kind.dtype)
    return kind and kind.dtype.type(0)


def _kind(typed):
    """Of a type of Numba's."""
    from numba import types
    from numba.np.numpy_support import as_dtype

    if isinstance(typed, types.BaseTuple):
        return Tuple(getattr(typed, "instance_class", tuple), tuple(map(_kind, typed)))
    if isinstance(typed, types.Array):
        return Array(as_dtype(typed.dtype), typed.ndim)
    return None if typed == types.none else Number(as_dtype(typed))


def _entry(symbol, compiled):
    """A function of two rows of slots. It returns null, or Numba's record of an exception."""
    module, signature = ir.Module(), compiled.signature
    form = compiled.target_context.call_conv.get_function_type(signature.return_type, signature.args)
    kernel = ir.Function(module, form, compiled.fndesc.llvm_func_name)
    entry = ir.Function(module, ir.FunctionType(_POINTER, [_SLOT.as_pointer()] * 2), symbol)
    builder = ir.IRBuilder(entry.append_basic_block())

    def slot(row, number, held):
        return builder.bitcast(builder.gep(entry.args[row], [_SLOT(number)]), held.as_pointer())

    def fields(value):
        if not isinstance(value.type, ir.Aggregate):
            return [value]
        return [each for i in range(len(value.type)) for each in fields(builder.extract_value(value, i))]

    result, failure = (builder.alloca(pointer.pointee) for pointer in form.args[:2])
    builder.store(failure.allocated_type(None), failure)
    arguments = [builder.load(slot(0, number, held)) for number, held in enumerate(form.args[2:])]
    builder.call(kernel, [result, failure, *arguments])
    for number, value in enumerate(fields(builder.load(result))):
        builder.store(value, slot(1, number, value.type))
    builder.ret(builder.bitcast(builder.load(failure), _POINTER))
    return module


if __name__ == "__main__":
    from numba.core.caching import NullCache

    from sunkcost.kernels.core import jit

    jit.ForPython = jit.ForKernels  # This machine's own code for a kernel is not needed,
    jit.SafeCache = lambda _: NullCache()  # and Numba cannot store IR that is not optimised.
    logging.disable()
    gc.disable()  # Compiling makes many objects and little garbage.
    for name, takes, path in json.load(sys.stdin):
        compile_kernel(name, takes, Path(path))
