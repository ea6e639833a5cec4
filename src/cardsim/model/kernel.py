'''How a kernel is declared: the contract between the code that calls it and the code that it runs.

A kernel works on a block of deals. Its declaration is a class that names everything that it reads and writes:

    class CountCards(Kernel):
        """Count the cards of some ranks in some holdings."""

        code = "counting:count_cards"
        cost = 3
        holdings = Inputs()
        ranks = Argument()
        count = Output()

The caller writes `graph.call(CountCards, holdings=hand, ranks=aces, count=(0, 4)).count`, and the code reads
`call.holdings` and `call.ranks` and writes `call.count`. Declarations import no Numba, so neither does planning.
'''

import enum
import itertools
import struct
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeAlias, TypeVar

if TYPE_CHECKING:
    import numpy.typing as npt

LANE_BY_LANE = 24
"""The `cost` of a short loop that visits the deals one by one, such as a look-up in a table."""

Row: TypeAlias = "list[npt.NDArray[Any]]"
"""One integer for each deal of a block. In a kernel `row[v]` is a vector of 32 of them."""
_InKernel = TypeVar("_InKernel")
_STRUCT_CODES = {"int8": "b", "int16": "h", "uint16": "H", "int32": "i", "int64": "q", "float64": "d"}


class RecordType:
    """The entry of a table that has named parts of equal size, as a C struct does.

    >>> RecordType(start="int16", size="int16").pack(start=[0, 3], size=[3, 4]).hex(" ", 2)
    '0000 0300 0300 0400'
    """

    def __init__(self, **parts: str) -> None:
        self.parts = parts
        self._format = struct.Struct("".join(_STRUCT_CODES[kind] for kind in parts.values()))
        if len({struct.calcsize(_STRUCT_CODES[kind]) for kind in parts.values()}) != 1:
            raise TypeError("the parts of a record must have one size")

    def pack(self, **columns: Any) -> bytes:
        """A table, from a list or a NumPy array for each part."""
        if columns.keys() != self.parts.keys():
            raise TypeError(f"a record has the parts {list(self.parts)}, not {list(columns)}")
        if all(isinstance(column, list | tuple) for column in columns.values()):
            return b"".join(self._format.pack(*row) for row in zip(*map(columns.__getitem__, self.parts), strict=True))
        import numpy as np

        table = np.empty(np.broadcast(*columns.values()).shape, list(self.parts.items()))
        for name, column in columns.items():
            table[name] = column
        return table.tobytes()


class Kind(enum.Enum):
    """The kinds of field."""

    INPUT = enum.auto()
    OUTPUT = enum.auto()
    SCRATCH = enum.auto()
    ARGUMENT = enum.auto()
    TABLE = enum.auto()
    WORKSPACE = enum.auto()


class Field(Generic[_InKernel]):
    """Something that a kernel reads or writes."""

    kind: ClassVar[Kind]
    is_list: ClassVar[bool] = False
    """There may be any number of them. In the kernel `len` says how many."""
    automatic: ClassVar[bool] = False
    """The caller does not give it."""
    name: str

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    if TYPE_CHECKING:

        def __get__(self, call: object, owner: type) -> _InKernel: ...


class RowField(Field[_InKernel]):
    """Rows of 16, 32 or 64 bits for each deal. With None, an input keeps whichever width it has."""

    def __init__(self, *, bits: int | None = 16) -> None:
        self.bits = bits


class Input(RowField[Row]):
    """A row to read. The caller gives a `Value`."""

    kind = Kind.INPUT


class Inputs(RowField[list[Row]]):
    """Rows to read. The caller gives a `Value` for each."""

    kind, is_list = Kind.INPUT, True


class Alive(Input):
    """The row that is 1 while a lane's deal may still match. A kernel that clears a lane must lower `block.alive`."""

    automatic = True


class Place(Input):
    """The row that has the lane in which each deal was dealt, since a filter moves deals to the front."""

    automatic = True


class Output(RowField[Row]):
    """A row to write. The caller gives the least and the greatest value, and gets a `Value`.

    Every lane must be written within that range, alive or not: later kernels use the values as indexes.
    """

    kind = Kind.OUTPUT


class Outputs(RowField[list[Row]]):
    """Rows to write. The caller gives a range for each."""

    kind, is_list = Kind.OUTPUT, True


class ScratchRow(RowField[Row]):
    """A row for the kernel's own use. It holds nothing of value when a call starts."""

    kind, automatic = Kind.SCRATCH, True


class ScratchRows(RowField[list[Row]]):
    """Any number of scratch rows. The caller says how many."""

    kind, is_list = Kind.SCRATCH, True


class Argument(Field[int]):
    """A 64-bit integer that is the same for every deal."""

    kind = Kind.ARGUMENT


class Arguments(Field[list[int]]):
    """A list of 64-bit integers that are the same for every deal."""

    kind, is_list = Kind.ARGUMENT, True


class Needed(Inputs):
    """In a `SolverKernel`, a row for each output that is 1 in the deals which need it."""

    automatic = True


class Thresholds(Arguments):
    """In a `SolverKernel`, a word for each output. Bit `n` says whether it matters that the output is at least `n`."""

    automatic = True


class MemoryField(Field[_InKernel]):
    """An array. Its entries are numbers of one of NumPy's types, such as `int16`, or records."""

    def __init__(self, entry: str | RecordType = "int64") -> None:
        self.entry = entry

    @property
    def dtype(self) -> Any:
        """The type of an entry, as `numpy.dtype` takes it."""
        return self.entry if isinstance(self.entry, str) else list(self.entry.parts.items())


class LookupTable(MemoryField[Any]):
    """An array to read. The caller gives its bytes, a `LazyTable`, or the name of an array that a machine is given."""

    kind = Kind.TABLE


class LookupTables(MemoryField[list[Any]]):
    """A list of arrays to read."""

    kind, is_list = Kind.TABLE, True


class Workspace(MemoryField[Any]):
    """An array to write, which lasts from block to block. The caller gives its number of entries."""

    kind = Kind.WORKSPACE

    def __init__(self, entry: str | RecordType = "int64", *, zeroed: bool = True) -> None:
        super().__init__(entry)
        self.zeroed = zeroed
        """Whether each run starts with zeros in it."""


class Cache(Workspace):
    """A workspace that starts as zeros and may outlast a run. No result may depend on what it holds."""

    def __init__(self, entry: str | RecordType = "int64") -> None:
        super().__init__(entry, zeroed=False)


class Kernel:
    """The base of all declarations. Nothing is ever an instance of one: the class itself stands for the kernel."""

    code: ClassVar[str]
    """Its function, as `module:function`. The module lies in the same package as the declaration."""
    cost: ClassVar[int]
    """About how many vector instructions it takes for each vector of deals, besides one for each row that it reads.

    This decides when a filter should move the surviving deals together. It changes no result.
    """
    in_python: ClassVar[bool] = False
    """The function is not compiled, but called back with NumPy arrays. That suits an outside solver."""
    slow: ClassVar[bool] = False
    """One deal can take a noticeable time. Such a kernel runs last, in small chunks, and is never enumerated."""
    is_costly: ClassVar[bool] = False
    """It is slow, or a `CostlyKernel`. It is told which deals need its result, as `query.compiling.demand` finds."""

    fields: ClassVar[Mapping[str, Field[Any]]] = {}
    """By name, with those of its bases first."""
    caller_fields: ClassVar[frozenset[str]]
    """The names of the fields that a caller gives."""
    inputs: ClassVar[tuple[RowField[Any], ...]]
    outputs: ClassVar[tuple[RowField[Any], ...]]
    scratch_rows: ClassVar[tuple[RowField[Any], ...]]
    plain_lists: ClassVar[tuple[str, ...]]
    """The names of the lists that a caller gives, apart from inputs."""
    reads_tables: ClassVar[bool]
    offsets: ClassVar[Mapping[str, int]]
    """Each field's first word in the kernel's frame, which `cardsim.jit.linking` describes."""
    frame_words: ClassVar[int]

    def __init_subclass__(cls) -> None:
        declared = (item for base in reversed(cls.__mro__) for item in vars(base).items())
        cls.fields = {name: field for name, field in declared if isinstance(field, Field)}
        cls.caller_fields = frozenset(name for name, field in cls.fields.items() if not field.automatic)
        *offsets, cls.frame_words = itertools.accumulate((1 + one.is_list for one in cls.fields.values()), initial=0)
        cls.offsets = dict(zip(cls.fields, offsets, strict=True))
        # Planning goes through these for every call, so they are sorted out once.
        rows = [field for field in cls.fields.values() if isinstance(field, RowField)]
        cls.inputs, cls.outputs, cls.scratch_rows = (
            tuple(field for field in rows if field.kind is kind) for kind in (Kind.INPUT, Kind.OUTPUT, Kind.SCRATCH)
        )
        given_lists = (field for field in cls.fields.values() if field.is_list and not field.automatic)
        cls.plain_lists = tuple(field.name for field in given_lists if field.kind not in (Kind.INPUT, Kind.SCRATCH))
        cls.is_costly = cls.is_costly or cls.slow
        cls.reads_tables = any(field.kind is Kind.TABLE for field in cls.fields.values())
        if "code" in vars(cls) and not hasattr(cls, "cost"):
            raise TypeError(f"the kernel {cls.__name__} must declare its cost")
        if taken := cls.fields.keys() & Kernel.__annotations__:
            raise TypeError(f"the kernel {cls.__name__} cannot have a field called {taken.pop()!r}")


class CostlyKernel(Kernel):
    """A kernel that is hundreds of times slower than most. It runs late in a condition, and skips dead lanes."""

    is_costly = True
    nanoseconds = Argument()
    """Roughly what one deal takes. It is a fixed figure, by which the method and the size of chunks are chosen."""
    cached_cases = Argument()
    """If it caches all its results, roughly how many different cases it may have to work out. Otherwise 0."""


class SolverKernel(Kernel):
    """A kernel that calls an outside solver, for outputs from 0 to at most 62.

    An output may be any value that is on the right side of each of its thresholds, and anything where it is not needed.
    """

    cost = 10**9
    in_python = slow = True
    alive = Alive()
    needed = Needed()
    thresholds = Thresholds()


def function_name(kernel: type[Kernel]) -> str:
    """Where a kernel's function is, as `pkgutil.resolve_name` takes it."""
    return f"{kernel.__module__.rpartition('.')[0]}.{kernel.code}"


def check_given(kernel: type[Kernel], given: Mapping[str, object]) -> None:
    """Refuse a call that does not give exactly the fields that the declaration asks for."""
    if given.keys() != kernel.caller_fields:
        raise TypeError(f"the kernel {kernel.__name__} takes {sorted(kernel.caller_fields)}, not {sorted(given)}")
