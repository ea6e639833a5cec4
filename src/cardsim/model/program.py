"""A scenario as the machine runs it: a list of kernel calls over the rows of a block of deals."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

LANES = 32
"""Deals in a vector. A constant, never the processor's width, so that every processor deals alike."""

BLOCK_DEALS = 1024
"""Deals in a block. More would spread the cost of a kernel call, but push the rows out of the L1 cache."""

BLOCK_VECTORS = BLOCK_DEALS // LANES

DRAIN_ENTRIES = 1 << 15
"""Room for keys, or for kept deals. When it runs out the machine pauses, and Python empties it."""

MOMENT_WORDS = 6
"""A cell of moments: the count, the sum, the low and high halves of the squares, the least, the greatest."""

DIGIT_BITS = 15
"""An enumerated deal's weight is a number of any size, with so many of its bits in each of several rows."""

PLAIN_DEALS = 2**24
"""A shortcut takes over after so many deals. A short run thus needs none planned, and can still be extended."""

INTERPRETER = "cardsim.query.kernels.selection:run_blocks"
"""The kernel that calls a program's instructions."""

HOSTED = "python "
"""Starts the name of a kernel that is not compiled, because it calls an outside solver."""


@dataclass(frozen=True)
class Recipe:
    """How a worker can make a table that is too dear to make while planning, or too large to send."""

    function: str
    """As `module:name`. It yields None whenever it may pause, and at last a NumPy array."""
    args: tuple[Hashable, ...]


Data: TypeAlias = bytes | Recipe | int | tuple[bytes | Recipe | int, ...]
"""A table to read, or the number of zeroed 64-bit words to write to. `part_of` finds each of several."""


class Instruction(NamedTuple):
    """One kernel call. Rows are given by their offset in bytes."""

    kernel: str
    """The function, as `module:name`. Planning therefore needs no Numba."""
    outputs: tuple[int, ...]
    inputs: tuple[int, ...]
    args: tuple[int, ...] = ()
    data: Data = b""


class Table(NamedTuple):
    """Where a run leaves one tally, and how its cells map back to keys."""

    name: str
    instruction: int
    moments: bool
    """A cell holds the moments of a value, not just a count."""
    ranges: tuple[range, ...]
    """For a dense table, the values of each part of the key; the last part varies fastest."""
    indexes: tuple[int, ...]
    """For a sparse table, the instructions that number the keys as they turn up, one for each part."""
    digits: int = 0
    """If deals have weights, a cell has a sum for each of their digits. An averaged value then ends the key."""


@dataclass(frozen=True)
class Program:
    """Everything that a worker needs to deal and measure. It is plain data, and travels by pickle."""

    instructions: tuple[Instruction, ...]
    row_bytes: int
    tables: tuple[Table, ...]
    kept_values: int
    """How many values the last instruction stores for a kept deal; 0 if the program keeps none."""

    block_deals: int = BLOCK_DEALS
    """Fewer, where deals come in groups that a block must not split, or must be taken one at a time.

    More, where most deals are passed over and only the rest are given lanes.
    """
    serial: bool = False
    """Each chunk needs the state that the one before it left."""
    deal_seconds: float = 0.0
    """Roughly the most that a deal takes, if its game knows. It is a fixed figure, never a measured one."""

    @property
    def weighted(self) -> bool:
        """Whether its deals are places in an enumeration, each of which stands for any number of outcomes."""
        return any(table.digits for table in self.tables)

    @property
    def slow(self) -> bool:
        """Whether a single deal can take a noticeable time."""
        return any(instruction.kernel.startswith(HOSTED) for instruction in self.instructions)

    @property
    def recipes(self) -> list[Recipe]:
        """Those of its tables."""
        parts = (step.data if isinstance(step.data, tuple) else [step.data] for step in self.instructions)
        return [part for data in parts for part in data if isinstance(part, Recipe)]

    @property
    def kernels(self) -> list[str]:
        """The interpreter, then each instruction's kernel."""
        return [INTERPRETER, *(instruction.kernel for instruction in self.instructions)]
