"""A short pipeline for Numba, which stops at LLVM's intermediate code.

It leaves out the passes for closures, `with`, array expressions and reference counts, which kernels do not have. It
makes no machine code: Numba would make it for each inlined function and again within each caller, and none would run.
"""

import builtins
from typing import Any

from llvmlite import ir as llvm_ir
from numba.core import ir, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.lowering import Lower

from cardsim.jit.hooks.stand_ins import STAND_INS


def short_pipeline(state: Any) -> Any:
    """The passes for one function. This also has its compilation leave the code in an `_UnoptimisedLibrary`."""
    state.library = _UnoptimisedLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
    state.targetctx = state.targetctx.subtarget(
        get_executable=lambda *_: [].clear,  # Numba files the code under this, so it is a new builtin. It is not called
        post_lowering=lambda *_: None,  # it would link in Numba's memory manager
    )
    manager = PassManager("cardsim")
    for step in (
        untyped_passes.TranslateByteCode,
        untyped_passes.FixupArgs,
        untyped_passes.IRProcessing,
        _UseStandIns,
        untyped_passes.GenericRewrites,
        untyped_passes.DeadBranchPrune,
        untyped_passes.ReconstructSSA,
        typed_passes.NopythonTypeInference,
        typed_passes.PreLowerStripPhis,
        _Lowering,
        typed_passes.NoPythonBackend,
    ):
        manager.add_pass(step)
    manager.finalize()
    return manager


@register_pass(mutates_CFG=False, analysis_only=False)
class _UseStandIns(FunctionPass):  # type: ignore[misc]
    """Replace each builtin that has a stand-in."""

    _name = "cardsim_use_stand_ins"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                name = assignment.value.name if isinstance(assignment.value, ir.Global) else ""
                if name in STAND_INS and assignment.value.value is getattr(builtins, name):
                    assignment.value.value = STAND_INS[name]
        return True


class _Lower(Lower):  # type: ignore[misc]
    def create_cfunc_wrapper(self) -> None:
        """Wrap a kernel for C. Where Numba would report an exception to Python, call a function that does not exist.

        LLVM drops that call from a kernel that cannot raise, and `native` refuses a kernel that still has it.
        """
        kernel, void = self.fndesc, llvm_ir.VoidType()
        module = self.context.create_module("wrapper")
        inner_type = self.call_conv.get_function_type(kernel.restype, kernel.argtypes)
        inner = llvm_ir.Function(module, inner_type, kernel.llvm_func_name)
        outer_type = llvm_ir.FunctionType(void, [self.context.get_value_type(kind) for kind in kernel.argtypes])
        outer = llvm_ir.Function(module, outer_type, kernel.llvm_cfunc_wrapper_name)
        builder = llvm_ir.IRBuilder(outer.append_basic_block())
        status, _ = self.call_conv.call_function(
            builder, inner, kernel.restype, kernel.argtypes, outer.args, attrs=("noinline",)
        )
        with builder.if_then(status.is_error, likely=False):
            builder.call(llvm_ir.Function(module, llvm_ir.FunctionType(void, []), "raise_an_exception"), [])
        builder.ret_void()
        self.library.add_ir_module(module)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "cardsim_lowering"
    lowering_class = _Lower


class _UnoptimisedLibrary(JITCodeLibrary):  # type: ignore[misc]
    """It links the code of a function with that of the functions that it calls, and does no more."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0
