"""A scenario as the machine runs it: a list of kernel calls over the rows of a block of deals."""

import functools
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from cardsim.model.kernel import CostlyKernel, Field, Kernel, Kind

LANES = 32
"""Deals in a vector. A constant, never the processor's width, so that every processor deals alike."""

BLOCK_DEALS = 1024
"""Deals in a block. More would spread the cost of a kernel call, but push the rows out of the L1 cache."""

BLOCK_VECTORS = BLOCK_DEALS // LANES

DRAIN_ENTRIES = 1 << 15
"""Room for kept deals. When it runs out the machine pauses, and Python empties it."""

NARROW_CELLS = 1 << 15
"""A tally with up to this many cells has their numbers in a row of 16 bits. A larger one has them in 32 bits."""

DIGIT_BITS = 15
"""An enumerated deal's weight can be of any size. It is split into digits of this many bits, one in each row."""

HALF_BITS = 31
"""A value of 64 bits is tallied in two halves, of which the low one has this many bits."""

PLAIN_DEALS = 2**24
"""Direct sampling starts after this many plain deals. So a short run need not plan it, and can still be extended."""


@dataclass(frozen=True)
class LazyTable:
    """A table that is made only when a program runs, since it is too slow to plan or too large to send."""

    function: str
    """As `module:name`. It returns a NumPy array. Each process calls it when it first needs the table."""
    args: tuple[Hashable, ...]


@dataclass(frozen=True)
class SlowTable(LazyTable):
    """A table of 32-bit integers that takes so long to make that its rows are shared out among the workers, and saved.

    Its function returns a solver, which takes the start and the stop of a range of rows and returns their array. A row
    must not depend on which rows that solver made before. The `repr` of `args` identifies the saved rows.
    """

    rows: int
    row_length: int
    row_seconds: float
    """Roughly the time to solve one row. It is a fixed figure, never a measured one."""
    sources: tuple[str, ...]
    """The folders of the package that have the solver's code. Saved rows are used only while that is unchanged."""


class Instruction(NamedTuple):
    """One call of a kernel."""

    kernel: type[Kernel]
    fields: tuple[Any, ...]
    """A value for each of the kernel's fields, or a tuple of them for a list.

    A row is given by its number, a table by its bytes or as a `LazyTable`, and a workspace by its number of entries.
    """
    ranges: tuple[tuple[int, int], ...] = ()
    """The least and the greatest value of each output, in order."""

    def items(self, *kinds: Kind) -> Iterator[tuple[Field[Any], Any]]:
        """Each value of the fields of some kinds, with its field. A list gives each of its items."""
        for field, value in zip(self.kernel.fields.values(), self.fields, strict=True):
            if field.kind in kinds:
                yield from ((field, item) for item in (value if field.is_list else [value]))


class Numbering(NamedTuple):
    """An instruction that numbers the keys of a sparse tally as they turn up, by one or more further parts."""

    instruction: int
    ranges: tuple[range, ...]
    """The values of each of those parts. Several parts are packed into one value, as a dense tally's are in a cell."""


class TallyLayout(NamedTuple):
    """Where a run leaves one tally, and how its cells map back to keys."""

    name: str
    instruction: int
    """The number of the instruction whose workspace `totals` has the cells."""
    moments: bool
    """A cell holds the moments of a value, not just a count."""
    ranges: tuple[range, ...]
    """For a dense tally, the values of each part of the key; the last part varies fastest."""
    numberings: tuple[Numbering, ...]
    """For a sparse tally, the instructions that cover the parts of its key, in order."""
    digits: int = 0
    """If deals have weights, a cell has a sum for each of their digits. An averaged value then ends the key."""
    split_parts: tuple[int, ...] = ()
    """The places in a sparse key of the parts that need 64 bits. Each is numbered in two halves, the high one first."""


@dataclass(frozen=True, eq=False)
class Program:
    """Everything that a worker needs to deal and measure. It is plain data, and travels by pickle."""

    instructions: tuple[Instruction, ...]
    row_bits: tuple[int, ...]
    """For each row, whether it has 16, 32 or 64 bits for each deal."""
    tallies: tuple[TallyLayout, ...] = ()
    kept_values: int = 0
    """How many values the last instruction stores for a kept deal; 0 if the program keeps none."""
    block_deals: int = BLOCK_DEALS
    """How many deals a block stands for.

    It is less than usual where deals come in groups that a block must not split, or must be taken one at a time. It is
    more under direct sampling, where most deals are passed over and only the rest are given lanes.
    """
    serial: bool = False
    """Each chunk needs the state that the one before it left."""
    deal_seconds: float = 0.0
    """Roughly the most that a deal takes, if its game knows. It is a fixed figure, never a measured one."""

    @functools.cached_property
    def weighted(self) -> bool:
        """Whether its deals are places in an enumeration, each of which stands for any number of outcomes."""
        return any(tally.digits for tally in self.tallies)

    @functools.cached_property
    def slow(self) -> bool:
        """Whether it has a `slow` kernel, such as a solver, so that a single deal can take a noticeable time."""
        return any(instruction.kernel.slow for instruction in self.instructions)

    @functools.cached_property
    def splits_blocks(self) -> bool:
        """Whether a whole block of sampled deals may take so long that a chunk should be able to end within one."""
        return self.slow or (not self.weighted and any(issubclass(kernel, CostlyKernel) for kernel in self.kernels))

    @functools.cached_property
    def table_bytes(self) -> int:
        """The size of the tables that it carries."""
        with_tables = (one for one in self.instructions if one.kernel.reads_tables)
        return sum(len(table) for one in with_tables for _, table in one.items(Kind.TABLE) if isinstance(table, bytes))

    @functools.cached_property
    def slow_tables(self) -> list[SlowTable]:
        """The tables that must be solved before this program can run."""
        fields = [value for one in self.instructions if one.kernel.reads_tables for value in one.fields]
        fields += [item for value in fields if type(value) is tuple for item in value]
        return list(dict.fromkeys(value for value in fields if type(value) is SlowTable))

    @functools.cached_property
    def kernels(self) -> list[type[Kernel]]:
        """Each kernel that it calls, once."""
        return list(dict.fromkeys(instruction.kernel for instruction in self.instructions))
