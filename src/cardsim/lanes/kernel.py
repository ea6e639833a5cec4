"""The one signature that all kernels share.

A kernel is a plain function `kernel(out, rows, args, data, block)`. It reads the vectors `rows[k][v]` for
`v` below `block.vectors`, and writes `out[k][v]`. `args` holds its instruction's integers, and `data` its
table. Rows are seen as 16 bits wide; `as_vectors` gives the other view.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types

from cardsim.lanes.block import BLOCK_RECORD
from cardsim.lanes.intrinsics import intrinsic
from cardsim.lanes.pipeline import Pipeline
from cardsim.lanes.vector import Lanes, Vector
from cardsim.model.program import LANES

Row: TypeAlias = list[Lanes]
Rows: TypeAlias = list[Row]
Integers: TypeAlias = list[int]
Block: TypeAlias = np.recarray[Any, Any]

_ROWS = types.CPointer(types.CPointer(Vector(types.int16, LANES)))
_INTEGERS = types.CPointer(types.int64)
SIGNATURE = types.void(_ROWS, _ROWS, _INTEGERS, _INTEGERS, numba.from_dtype(BLOCK_RECORD))

OPTIONS = {"error_model": "numpy", "_nrt": False, "pipeline_class": Pipeline}
"""Kernels raise nothing and allocate nothing, so they never need the interpreter or its lock."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


def inline(function: _Function) -> _Function:
    """Make a function callable from kernels, and melt it into each caller."""
    compiler = numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS)
    return cast(_Function, compiler(function))


@intrinsic
def call_kernel(_: Any, kernel: Any, out: Any, rows: Any, args: Any, data: Any, block: Any) -> Any:
    """Call a compiled kernel. All arguments but the block are addresses, given as integers."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kinds = [context.get_value_type(kind) for kind in SIGNATURE.args]
        function = builder.inttoptr(values[0], ir.FunctionType(ir.VoidType(), kinds).as_pointer())
        builder.call(function, [*map(builder.inttoptr, values[1:5], kinds), values[5]])
        return context.get_dummy_value()

    return types.void(kernel, out, rows, args, data, block), emit
