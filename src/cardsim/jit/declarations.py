"""The declarations of the interpreter, which is itself a kernel."""

from cardsim.model.kernel import Argument, Kernel, LookupTable, RecordType, Workspace

CALL = RecordType(code="int64", frame="int64")
"""An instruction, as two addresses."""
CHECK = RecordType(instruction="int64", address="int64", bits="int64", low="int64", high="int64")
"""Something to verify after an instruction: a row of 16, 32 or 64 bits, or with 0 bits a guard. Its values must lie
from `low` to `high`."""
VIOLATION = RecordType(failed="int64", check="int64", place="int64", value="int64")
GUARD_BYTES = 128


class RunBlocks(Kernel):
    """Run a program over each block of deals from `block.start` up to `block.stop`."""

    code = "interpreter:run_blocks"
    cost = 0
    instruction_count = Argument()
    instructions = LookupTable(CALL)


class RunBlocksChecked(RunBlocks):
    """The same, but verify each instruction's checks before the next one runs, and stop at the first that fails."""

    code = "interpreter:run_blocks_checked"
    checks = LookupTable(CHECK)
    """In the order of their instructions. The last belongs to none."""
    violation = Workspace(VIOLATION)
