"""Changes to Numba that last while one kernel is compiled.

They are made under Numba's lock on compiling and undone afterwards, so other code in the process never meets them.
"""

import contextlib
import functools
import importlib
from collections.abc import Callable, Iterator
from typing import Any

from numba.core import base, cpu, errors, types, typing
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys

_Method = Callable[..., Any]

_IMPLEMENTATIONS = (
    "cpython.builtins", "cpython.enumimpl", "cpython.iterators", "cpython.numbers", "cpython.rangeobj",
    "cpython.tupleobj", "np.arrayobj",
)  # fmt: skip
"""The modules of Numba that have what kernels use. Records are in the last."""

_call_types: dict[tuple[Any, ...], tuple[Any, Any]] = {}
"""For a function and the types of its arguments: its signature, and the key of its implementation."""


@contextlib.contextmanager
def shortcuts() -> Iterator[None]:
    """Make the changes within the block."""
    with global_compiler_lock, contextlib.ExitStack() as stack:
        for owner, name, replace in (
            (cpu.CPUContext, "load_additional_registries", lambda _: _load_implementations),
            (typing.Context, "load_additional_registries", lambda _: _load_declarations),
            (cpu.CPUContext, "post_lowering", _with_memory_manager),
            (types.BaseFunction, "get_call_type", _remembering_types),
            (types.Dispatcher, "get_call_type", _ignoring_constants),
            (base, "_has_loc", functools.cache),
        ):
            usual = getattr(owner, name)
            setattr(owner, name, replace(usual))
            stack.callback(setattr, owner, name, usual)
        yield


@functools.cache
def _import_implementations() -> Any:
    for name in _IMPLEMENTATIONS:
        importlib.import_module(f"numba.{name}")
    return importlib.import_module("numba.cpython.mathimpl").registry


def _load_implementations(context: Any) -> None:
    """Numba would load all that it has, such as linear algebra, which imports SciPy."""
    # An intrinsic joins whichever registry was installed first, which other code in the process may have decided.
    for registry in (*context._registries, _import_implementations()):
        context.install_registry(registry)


def _load_declarations(context: Any) -> None:
    from numba.core.typing import enumdecl, mathdecl

    context.install_registry(enumdecl.registry)
    context.install_registry(mathdecl.registry)


def _with_memory_manager(usual: _Method) -> _Method:
    """Make Numba's memory manager only if one of its own functions is compiled, since those are linked with it."""

    def post_lowering(context: Any, module: Any, library: Any) -> None:
        rtsys.initialize(context)
        usual(context, module, library)

    return post_lowering


def _remembering_types(usual: _Method) -> _Method:
    """Numba tries each overload of an operator at every use, in each round of inference and again when lowering."""

    def get_call_type(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return usual(function, context, arguments, keywords)
        key = function, *arguments
        if key not in _call_types:
            signature = usual(function, context, arguments, keywords)
            _call_types[key] = signature, function.get_impl_key(signature)
        signature, implementation = _call_types[key]
        function._impl_keys[signature.args] = implementation  # the usual method leaves this for the lowering
        return signature

    return get_call_type


def _ignoring_constants(usual: _Method) -> _Method:
    """Numba compiles a function again for each constant that it is called with, even a counter's first value.

    LLVM finds the constants anyway, once the function is inlined. They are kept only if the types depend on them.
    """

    def get_call_type(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
        plain = tuple(map(types.unliteral, arguments))
        if plain != tuple(arguments):
            with contextlib.suppress(errors.TypingError):
                return usual(function, context, plain, keywords)
        return usual(function, context, arguments, keywords)

    return get_call_type
