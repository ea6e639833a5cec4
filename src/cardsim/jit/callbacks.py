"""Let a Python function stand in for a compiled kernel. That is how an outside solver joins a program."""

import ctypes
import pkgutil
import threading
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.jit.block import BLOCK_RECORD
from cardsim.jit.linking import KERNEL_FUNCTION
from cardsim.model.kernel import Kernel, RowField, function_name
from cardsim.model.program import LANES

_callbacks: list[Any] = []
_failure = threading.local()


def callback_address(kernel: type[Kernel]) -> int:
    """An address at which a kernel that is `in_python` can be called like any other.

    Its function gets `call` alone, in which each row is a NumPy array with an entry for each lane. It takes no tables.
    """
    if kernel.reads_tables:
        raise TypeError(f"the kernel {kernel.__name__} runs in Python, and so can take only rows and arguments")
    function = pkgutil.resolve_name(function_name(kernel))

    return _address_of(lambda frame, block: function(_read_frame(kernel, frame, int(block["vectors"]) * LANES)))


def filler_address(fill: Callable[[npt.NDArray[Any], int], None], kind: npt.DTypeLike, count: int) -> int:
    """An address at which a compiled kernel can have Python fill a workspace, whose address it gives as the frame.

    `fill` gets the workspace and the number of the block's first deal. If it raises, the block is left no vectors.
    """
    return _address_of(lambda start, block: fill(_view(start, kind, count), int(block["first"])))


def _address_of(function: Callable[[int, Any], None]) -> int:
    def callback(frame: int, block_address: int) -> None:
        block = _view(block_address, BLOCK_RECORD, 1)[0]
        try:
            function(frame, block)
        except BaseException as error:  # it cannot pass through machine code, so it ends the run and waits
            _failure.error = error
            block["vectors"] = block["stop"] = 0

    _callbacks.append(KERNEL_FUNCTION(callback))
    return ctypes.cast(_callbacks[-1], ctypes.c_void_p).value or 0


def raise_callback_error() -> None:
    """Raise what a Python kernel raised in this thread's last run, if one did."""
    if error := vars(_failure).pop("error", None):
        raise error


def _read_frame(kernel: type[Kernel], frame: int, lanes: int) -> SimpleNamespace:
    offsets, call = kernel.offsets, SimpleNamespace()
    words = _view(frame, np.int64, kernel.frame_words).tolist()
    for name, field in kernel.fields.items():
        word = words[offsets[name]]
        items = _view(word, np.int64, words[offsets[name] + 1]).tolist() if field.is_list else [word]
        if isinstance(field, RowField):
            items = [_view(address, f"int{field.bits}", lanes) for address in items]
        setattr(call, name, items if field.is_list else items[0])
    return call


def _view(address: int, kind: npt.DTypeLike, count: int) -> npt.NDArray[Any]:
    memory = (ctypes.c_char * (np.dtype(kind).itemsize * count)).from_address(address)
    return np.frombuffer(memoryview(memory), kind)
