"""Run a program, or a single kernel, without the GIL."""

import array
import threading
import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.jit.block import BLOCK_RECORD
from cardsim.jit.cache import kernel_address
from cardsim.jit.callbacks import raise_callback_error
from cardsim.jit.checking import GuardedMemory, is_checked
from cardsim.jit.declarations import RunBlocks, RunBlocksChecked
from cardsim.jit.linking import KERNEL_FUNCTION, Frames
from cardsim.jit.memory import Memory, address_of
from cardsim.model.kernel import Kernel, check_given
from cardsim.model.program import Instruction, Program

_LONG_PROGRAM = 200
"""The frames of a program with more instructions take long enough to lay out that they are kept between chunks."""
_frames_of: "weakref.WeakKeyDictionary[Program, Frames]" = weakref.WeakKeyDictionary()

_MOST_KEPT_MACHINES, _MOST_KEPT_BYTES = 8, 1 << 23
"""A thread keeps its latest machines for their next chunks. A larger one would be slower to clear than to make."""


def interpreter() -> type[Kernel]:
    """The kernel that runs programs."""
    return RunBlocksChecked if is_checked() else RunBlocks


class KernelCall:
    """A kernel that has no rows, ready to be called outside any program. Its tables and workspaces are arrays."""

    def __init__(self, kernel: type[Kernel], **given: Any) -> None:
        check_given(kernel, given)
        frames = Frames([Instruction(kernel, tuple(given[name] for name in kernel.fields))])
        self._memory = Memory((), frames.memory, {})
        self._frames = frames.link((), self._memory.addresses)
        self._kernel, self._function = kernel, KERNEL_FUNCTION(kernel_address(kernel))

    def set_argument(self, name: str, value: int) -> None:
        """Change an `Argument` for the next run. That is far quicker than making a new call."""
        self._frames.words[self._kernel.offsets[name]] = value

    def run(self, block: npt.NDArray[Any] | None = None) -> None:
        """Call it."""
        self._function(self._frames.addresses[0], None if block is None else block.ctypes.data)


class Machine:
    """A program with its memory. Each thread needs one of its own."""

    def __init__(self, program: Program, supplied: Mapping[str, Any] | None = None) -> None:
        """An instruction may give a table or a workspace as a name. `supplied` has the arrays with those names."""
        self._block_bytes, self._block_deals = np.empty(BLOCK_RECORD.itemsize, np.uint8), program.block_deals
        self.block: npt.NDArray[Any] = np.ndarray((), BLOCK_RECORD, self._block_bytes)
        self.reset_block()

        is_long = len(program.instructions) > _LONG_PROGRAM
        frames = (is_long and _frames_of.get(program)) or Frames(program.instructions)
        if is_long:
            _frames_of[program] = frames
        if checked := is_checked():
            self.memory: Memory = GuardedMemory(program, frames.memory, supplied or {})
        else:
            self.memory = Memory(program.row_bits, frames.memory, supplied or {})
        self._workspaces = frames.workspaces
        self._frames = frames.link(self.memory.row_addresses, self.memory.addresses)

        calls = [0] * (2 * len(program.instructions))  # a table of `CALL`
        calls[::2] = [kernel_address(instruction.kernel) for instruction in program.instructions]
        calls[1::2] = self._frames.addresses
        self._calls = array.array("q", calls)
        # The interpreter's own frame has a word for each of its fields, in the order of its declaration.
        frame = [len(program.instructions), self._calls.buffer_info()[0]]
        if isinstance(self.memory, GuardedMemory):
            frame += map(address_of, (self.memory.checks, self.memory.violation))
        self._frame = array.array("q", frame)
        self._interpreter = KERNEL_FUNCTION(kernel_address(RunBlocksChecked if checked else RunBlocks))
        self._arguments = self._frame.buffer_info()[0], address_of(self._block_bytes)

    def reset_block(self) -> None:
        """Forget what earlier runs left in `block`."""
        self._block_bytes.fill(0)
        self.block["deals"] = self._block_deals

    def run(self, start: int, stop: int) -> None:
        """Run the deals from `start` up to `stop`. A kernel may end the run early, by lowering `block["stop"]`."""
        self.memory.clear()
        self.block["start"], self.block["stop"] = start, stop
        self._interpreter(*self._arguments)
        raise_callback_error()
        if isinstance(self.memory, GuardedMemory):
            self.memory.raise_violation()

    def workspace(self, instruction: int, name: str) -> npt.NDArray[Any]:
        """What an instruction has left in one of its workspaces."""
        return self.memory.array(self._workspaces[instruction, name])


class _KeptMachines(threading.local):
    """A thread's machines, with the latest last. No machine refers to its program, so each goes when that does."""

    def __init__(self) -> None:
        self.by_program: weakref.WeakKeyDictionary[Program, Machine] = weakref.WeakKeyDictionary()


_kept = _KeptMachines()


def machine_for(program: Program) -> Machine:
    """A machine that is as good as new. It is this thread's alone, until the thread asks for the same program again."""
    machines = _kept.by_program
    machine = machines.pop(program, None)
    if machine and isinstance(machine.memory, GuardedMemory) == is_checked():
        machine.reset_block()
    else:
        machine = Machine(program)
    if machine.memory.nbytes <= _MOST_KEPT_BYTES:
        machines[program] = machine
        if len(machines) > _MOST_KEPT_MACHINES and (oldest := machines.keyrefs()[0]()):
            del machines[oldest]
    return machine
