"""Cross between Python and kernels: call a kernel by its address, or stand a Python function in for one."""

import ctypes
import importlib
import threading
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.lanes.block import BLOCK_RECORD
from cardsim.model.program import LANES

KERNEL = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 5)

_callbacks: list[Any] = []
_failure = threading.local()


class HostedCall:
    """The arguments of a kernel call, as NumPy arrays over the same memory."""

    def __init__(self, out: int, rows: int, args: int, block: int) -> None:
        self._out, self._rows, self._args = out, rows, args
        self.block = _view(block, BLOCK_RECORD, 1)[0]

    def output(self, number: int) -> npt.NDArray[np.int16]:
        """A row to write."""
        return self._row(self._out, number)

    def input(self, number: int) -> npt.NDArray[np.int16]:
        """A row to read."""
        return self._row(self._rows, number)

    def args(self, count: int) -> list[int]:
        """The instruction's first integers."""
        return [int(value) for value in _view(self._args, np.int64, count)]

    def _row(self, addresses: int, number: int) -> npt.NDArray[np.int16]:
        return _view(int(_view(addresses, np.int64, number + 1)[number]), np.int16, self.block["vectors"] * LANES)


def host(name: str) -> int:
    """An address at which kernels can call the function `module:function`, which takes a `HostedCall`."""
    module, _, attribute = name.partition(":")
    function = getattr(importlib.import_module(module), attribute)

    def callback(out: int, rows: int, args: int, _: int, block: int) -> None:
        call = HostedCall(out, rows, args, block)
        try:
            function(call)
        except Exception as error:  # it cannot pass through machine code, so it ends the run and waits
            _failure.error = error
            call.block["vectors"] = call.block["stop"] = 0

    _callbacks.append(KERNEL(callback))
    return ctypes.cast(_callbacks[-1], ctypes.c_void_p).value or 0


def raise_hosted_error() -> None:
    """Raise what a hosted function raised in this thread's last run, if it did."""
    if error := vars(_failure).pop("error", None):
        raise error


def _view(address: int, kind: npt.DTypeLike, count: int) -> npt.NDArray[Any]:
    memory = (ctypes.c_char * (np.dtype(kind).itemsize * int(count))).from_address(address)
    return np.frombuffer(memoryview(memory), kind)
