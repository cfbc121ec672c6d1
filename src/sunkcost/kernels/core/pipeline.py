"""Three changes to how Numba compiles a kernel, made through its hook for custom pipelines."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonRewrites
from numba.core.untyped_passes import IRProcessing

from sunkcost.kernels.core.allocation import ALLOCATORS


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(each) for each in index])
    return types.uintp if isinstance(index, types.Integer) else index


class _Pass(FunctionPass):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()


@register_pass(mutates_CFG=False, analysis_only=False)
class _OwnAllocators(_Pass):
    _name = "sunkcost_own_allocators"

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for line in block.find_insts(ir.Assign):
                if getattr(line.value, "op", "") == "getattr" and (name := line.value.attr) in ALLOCATORS:
                    line.value = ir.Global(name, ALLOCATORS[name], line.loc)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndexes(_Pass):
    """Only a constant index may count from the end. Checking the others is slow, and stops vectorising."""

    _name = "sunkcost_unsigned_indexes"

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            indexes = isinstance(node, ir.SetItem) or getattr(node, "op", "") == "getitem"
            if indexes and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[node]
                state.calltypes[node] = signature.replace(args=(array, _unsigned(index), *value))
        return True


class ForPython(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_OwnAllocators, IRProcessing)
        passes.add_pass_after(_UnsignedIndexes, NopythonRewrites)
        passes.finalize()
        return [passes]


class ForKernels(ForPython):
    """For code that is optimised, and turned into machine code, only within its callers."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Unfinished(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _Unfinished(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
