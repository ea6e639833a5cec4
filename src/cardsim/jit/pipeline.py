"""Have Numba stop at LLVM's intermediate code.

Left to itself, Numba optimises each inlined function and turns it into machine code, and then does both again within
each caller. Nothing runs that code, since `native` optimises a kernel once, as a whole. Skipping it saves a third of a
first run, but takes hooks that are private to Numba. If they fail, `give_up_hooks` goes back to the usual way.
"""

import functools
import sys
from typing import Any

import llvmlite.binding as llvm
from numba.core.compiler import Compiler

compiled_modules: set[str] = set()
"""The modules that have kernels or inlined functions which Numba may have compiled."""
_hooks_in_use = True


class Pipeline(Compiler):  # type: ignore[misc]
    """Numba's own compiler, with a code library that does not optimise."""

    def compile_extra(self, function: Any) -> Any:
        """Compile a function."""
        if _hooks_in_use:
            self.state.library = _unoptimised_library()(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def give_up_hooks() -> bool:
    """Compile in Numba's usual way from now on. The result is False if that was so already."""
    global _hooks_in_use
    was_in_use, _hooks_in_use = _hooks_in_use, False
    # What has been compiled through the hooks may be spoilt, so its modules are imported afresh.
    while was_in_use and compiled_modules:
        sys.modules.pop(compiled_modules.pop(), None)
    return was_in_use


@functools.cache
def _unoptimised_library() -> Any:
    from numba.core.codegen import JITCodeLibrary

    class UnoptimisedLibrary(JITCodeLibrary):  # type: ignore[misc]
        _final_module: Any

        def _optimize_functions(self, module: Any) -> None:
            module.data_layout = self._codegen._data_layout

        def _optimize_final_module(self) -> None:
            pass

        def _finalize_final_module(self) -> None:
            """Numba writes to a variable for each function, so it is given those alone to load."""
            code = self._final_module
            variables = [str(variable) for variable in code.global_variables if "NumbaEnv" in variable.name]
            self._final_module = self._loaded = llvm.parse_assembly("\n".join(variables))
            super()._finalize_final_module()
            self._final_module = code

    return UnoptimisedLibrary
