"""Have Numba stop at LLVM's code.

Left to itself, it optimises each inlined function and turns it into machine code, and then does both again within each
caller. Nothing runs that code, since `native` optimises a kernel once, as a whole. This saves a third of a first run.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unfinished(JITCodeLibrary):  # type: ignore[misc]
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


class Pipeline(Compiler):  # type: ignore[misc]
    """Numba's own, with that library. The hooks are private, so a Numba that lacks one of them goes its usual way."""

    def compile_extra(self, function: Any) -> Any:
        """Compile a function."""
        if all(hasattr(JITCodeLibrary, name) for name in vars(_Unfinished) if not name.startswith("__")):
            self.state.library = _Unfinished(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
