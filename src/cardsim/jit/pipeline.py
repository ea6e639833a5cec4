"""Choose between the quick way to compile, which `hooks` has, and Numba's usual way.

The quick way takes hooks that are private to Numba, and a later Numba may change them. So nothing private is imported
until a kernel is compiled, and if that fails, `give_up_hooks` goes back to the usual way.
"""

import contextlib
import sys
from typing import Any

from numba.core.compiler import Compiler

compiled_modules: set[str] = set()
"""The modules that have kernels or inlined functions which Numba may have compiled."""
_hooks_in_use = True


class Pipeline(Compiler):  # type: ignore[misc]
    """The compiler of kernels and of the functions that they inline."""

    def define_pipelines(self) -> Any:
        """The passes to run."""
        if not _hooks_in_use:
            return super().define_pipelines()
        from cardsim.jit import hooks

        return [hooks.short_pipeline(self.state)]


def compiling() -> contextlib.AbstractContextManager[None]:
    """The context in which to have Numba compile a kernel."""
    if not _hooks_in_use:
        return contextlib.nullcontext()
    from cardsim.jit import hooks

    return hooks.shortcuts()


def give_up_hooks() -> bool:
    """Compile in Numba's usual way from now on. The result is False if that was so already."""
    global _hooks_in_use
    was_in_use, _hooks_in_use = _hooks_in_use, False
    # What has been compiled through the hooks may be spoilt, so its modules are imported afresh.
    while was_in_use and compiled_modules:
        sys.modules.pop(compiled_modules.pop(), None)
    return was_in_use
