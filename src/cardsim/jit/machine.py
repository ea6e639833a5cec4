"""Run a program, or a single kernel, without Python's lock."""

import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from cardsim.jit.block import BLOCK_RECORD
from cardsim.jit.cache import kernel_address
from cardsim.jit.callbacks import raise_callback_error
from cardsim.jit.checking import GuardedMemory, is_checked
from cardsim.jit.declarations import CALL, VIOLATION, RunBlocks, RunBlocksChecked
from cardsim.jit.linking import KERNEL_FUNCTION, Frames
from cardsim.jit.memory import Memory
from cardsim.model.kernel import Kernel, Workspace, check_given
from cardsim.model.program import Instruction, Program

_LONG_PROGRAM = 200
"""The frames of a program with more instructions take long enough to lay out that they are kept between chunks."""
_frames_of: "weakref.WeakKeyDictionary[Program, Frames]" = weakref.WeakKeyDictionary()


def interpreter() -> type[Kernel]:
    """The kernel that runs programs."""
    return RunBlocksChecked if is_checked() else RunBlocks


class KernelCall:
    """A kernel that has no rows, ready to be called outside any program. Its tables and workspaces are arrays."""

    def __init__(self, kernel: type[Kernel], **given: Any) -> None:
        check_given(kernel, given)
        frames = Frames([Instruction(kernel, tuple(given[name] for name in kernel.fields))])
        self._memory = Memory((), frames.memory, {})
        addresses = [array.ctypes.data for array in self._memory.arrays]
        self._words, _ = frames.link(self._memory.row_addresses, addresses)
        self._kernel, self._function = kernel, KERNEL_FUNCTION(kernel_address(kernel))

    def set_argument(self, name: str, value: int) -> None:
        """Change an `Argument` for the next run. That is far quicker than making a new call."""
        self._words[self._kernel.offsets[name]] = value

    def run(self, block: npt.NDArray[Any] | None = None) -> None:
        """Call it."""
        self._function(self._words.ctypes.data, None if block is None else block.ctypes.data)


class Machine:
    """A program with its memory. Each thread needs one of its own."""

    def __init__(self, program: Program, supplied: Mapping[str, Any] | None = None) -> None:
        """An instruction may give a table or a workspace as a name. `supplied` has the arrays with those names."""
        self.block = np.zeros((), BLOCK_RECORD)
        self.block["deals"] = program.block_deals

        frames = _frames_of.get(program) or Frames(program.instructions)
        if len(program.instructions) > _LONG_PROGRAM:
            _frames_of[program] = frames
        if is_checked():
            self._memory: Memory = GuardedMemory(program, frames.memory, supplied or {})
        else:
            self._memory = Memory(program.row_bits, frames.memory, supplied or {})
        self._is_unused = not is_checked()  # guarded memory starts full of guard bytes
        self._uses, arrays = frames.memory, self._memory.arrays
        self._words, addresses = frames.link(self._memory.row_addresses, [array.ctypes.data for array in arrays])
        self._workspaces = {
            (use.instruction, use.field.name): array
            for use, array in zip(frames.memory, arrays, strict=True)
            if isinstance(use.field, Workspace)
        }

        code = np.array([kernel_address(instruction.kernel) for instruction in program.instructions], np.int64)
        fields: dict[str, Any] = {"instruction_count": len(code), "instructions": CALL.pack(code=code, frame=addresses)}
        self._violation = np.zeros(1, list(VIOLATION.parts.items()))
        if isinstance(self._memory, GuardedMemory):
            fields |= {"checks": self._memory.checks(), "violation": self._violation}
        self._interpreter = KernelCall(interpreter(), **fields)

    def run(self, start: int, stop: int) -> None:
        """Run the deals from `start` up to `stop`. A kernel may end the run early, by lowering `block["stop"]`."""
        for use, array in zip(self._uses, self._memory.arrays, strict=True):
            # New memory is zero already, and to fill it would touch pages that the run may never need.
            is_new = self._is_unused and isinstance(use.source, int)
            if isinstance(use.field, Workspace) and use.field.zeroed and not is_new:
                array.view(np.uint8).fill(0)
        self._is_unused = False
        self.block["start"], self.block["stop"] = start, stop
        self._interpreter.run(self.block)
        raise_callback_error()
        if isinstance(self._memory, GuardedMemory) and self._violation[0]["failed"]:
            raise self._memory.error(self._violation[0])

    def workspace(self, instruction: int, name: str) -> npt.NDArray[Any]:
        """What an instruction has left in one of its workspaces."""
        return self._workspaces[instruction, name]
