"""What the code of a kernel is written with.

A kernel's code is a plain function `kernel(call, block)`. `call` has the fields that `cardsim.model.kernel` lets it
declare, and `block` those of `BLOCK_RECORD`. It reads and writes the vectors `row[v]` for `v` below `block.vectors`.
It may not raise or allocate, so it never needs Python or the GIL.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types

from cardsim.jit.block import BLOCK_RECORD
from cardsim.jit.fields import CallType
from cardsim.jit.intrinsics import intrinsic
from cardsim.jit.pipeline import Pipeline, compiled_modules
from cardsim.model.kernel import Kernel

Block: TypeAlias = np.recarray[Any, Any]

OPTIONS = {"error_model": "numpy", "_nrt": False, "pipeline_class": Pipeline}

_Function = TypeVar("_Function", bound=Callable[..., Any])


def signature_of(kernel: type[Kernel]) -> Any:
    """Numba's signature for a kernel's function. To the processor all are the same: two addresses."""
    return types.void(CallType(kernel), numba.from_dtype(BLOCK_RECORD))


def inline(function: _Function) -> _Function:
    """Make a function callable from kernels, and inline it."""
    compiled_modules.add(function.__module__)
    compiler = numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS)
    return cast(_Function, compiler(function))


@intrinsic
def call_address(_: Any, code: Any, frame: Any, block: Any) -> Any:
    """Call a compiled kernel, given the addresses of its code and of its frame as integers."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kinds = [ir.IntType(64).as_pointer(), values[2].type]
        function = builder.inttoptr(values[0], ir.FunctionType(ir.VoidType(), kinds).as_pointer())
        builder.call(function, [builder.inttoptr(values[1], kinds[0]), values[2]])
        return context.get_dummy_value()

    return types.void(code, frame, block), emit


@intrinsic
def at_address(_: Any, address: Any, element: Any) -> Any:
    """`at_address(address, np.int16)`: the array that starts at an address."""
    result = types.CPointer(element.instance_type)
    return result(address, element), lambda context, builder, _, values: builder.inttoptr(
        values[0], context.get_value_type(result)
    )


@intrinsic
def start_of(_: Any, array: Any) -> Any:
    """The address of a table or a workspace, as an integer."""
    return types.int64(array), lambda _, builder, __, values: builder.ptrtoint(values[0], ir.IntType(64))
