"""Values as a graph of kernel calls, in which equal calls are one node (common subexpressions are shared).

Each value knows the range that it can take. That picks its width, folds constants, and sizes the tallies.
Arithmetic is C's on 32 bits, whatever the width in which it is carried out. `Graph.exact` never wraps instead.
"""

import array
import copy
import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from cardsim.model.kernel import Alive, Kernel, check_given
from cardsim.model.program import BLOCK_DEALS, DIGIT_BITS
from cardsim.query.kernels.declarations import (
    Arithmetic,
    Copy,
    LongArithmetic,
    LookUp,
    Narrow,
    NarrowFromLong,
    OpenBlock,
    Operation,
    WideArithmetic,
    Widen,
    WidenToLong,
)
from cardsim.query.parsing.syntax import wrap

INT32 = (-(2**31), 2**31 - 1)
MAX_EXACT = 2**62 - 1
"""The greatest size of a value in `Graph.exact`."""

_ARITHMETIC = {16: Arithmetic, 32: WideArithmetic, 64: LongArithmetic}
_COPIES = {(16, 32): Widen, (32, 16): Narrow, (32, 64): WidenToLong, (64, 32): NarrowFromLong}
_STEP_BYTES = 1500
_MOST_SPLIT_LEVELS = 4
"""A test of nested minimums and maximums is turned into tests of their operands down to this depth."""


@dataclass(eq=False, slots=True)
class Step:
    """One call of a kernel."""

    kernel: type[Kernel]
    fields: Any
    """The fields that the caller gave, as attributes. An output's attribute holds its `Value`, not the range."""
    inputs: tuple["Value", ...]
    outputs: tuple["Value", ...] = ()
    slow: bool = False
    """Its kernel is slow or costly, or it needs the result of one that is."""


@dataclass(eq=False, slots=True)
class Value:
    """One integer for each deal, from `low` to `high`."""

    step: Step = field(repr=False)
    low: int
    high: int
    bits: int = 16
    """The width of its row: 16, 32 or 64."""

    @property
    def constant(self) -> int | None:
        """The value, if it is the same in every deal."""
        return self.low if self.low == self.high else None


class Graph:
    """Makes new values from earlier ones, by arithmetic or by calling a kernel. As in C, true is 1 and false is 0."""

    def __init__(self) -> None:
        self._steps: dict[object, Step] = {}
        self._results: dict[object, Value] = {}
        self._table_sizes: dict[int, int] = {}  # by the identity of each table
        self._wraps = True

    @property
    def size(self) -> int:
        """Roughly the bytes that it holds."""
        return _STEP_BYTES * len(self._steps) + sum(self._table_sizes.values())

    @functools.cached_property
    def exact(self) -> "Graph":
        """The same graph, with arithmetic that never wraps. A result past `MAX_EXACT` raises `OverflowError`."""
        exact = copy.copy(self)
        exact._wraps = False
        return exact

    def call(self, kernel: type[Kernel], **given: Any) -> Any:
        """Call a kernel with the fields of its declaration. The result has each output's `Value` under its name.

        An input is given as a `Value`, and an output as its least and greatest value. Calls that agree in every field,
        those ranges included, are one step.
        """
        return self.step(kernel, given).fields

    def step(self, kernel: type[Kernel], given: Mapping[str, Any]) -> Step:
        """As `call`, but return the step itself. Use it for a kernel that has no output and runs for its effect."""
        fields, inputs = self._fields(kernel, given)
        key = (kernel, *fields.values())
        if key not in self._steps:
            if kernel.reads_tables:
                values = [one for value in fields.values() for one in (value if type(value) is tuple else [value])]
                self._table_sizes |= {id(one): len(one) for one in values if type(one) is bytes}
            self._steps[key] = _new_step(kernel, fields, inputs)
        return self._steps[key]

    def unshared_step(self, kernel: type[Kernel], given: Mapping[str, Any]) -> Step:
        """A step that stays apart from equal ones, since what it does depends on where it stands in the program."""
        return _new_step(kernel, *self._fields(kernel, given))

    def among_live_deals(self, test: Value) -> Value:
        """Whether a deal is alive and passes a test. Each call makes a new value, since filters change `alive`."""
        operands = (self.lanes.alive, self.truth(test))
        given = {"operation": Operation.BOTH, "operands": operands, "x": 0, "y": 0, "result": (0, 1)}
        return self.unshared_step(Arithmetic, given).outputs[0]

    def _fields(self, kernel: type[Kernel], given: Mapping[str, Any]) -> tuple[dict[str, Any], tuple[Value, ...]]:
        """Each field's value in the order of the declaration, with inputs in their declared width; and those inputs."""
        check_given(kernel, given)
        fields: dict[str, Any] = {**dict.fromkeys(kernel.fields), **given}
        inputs: list[Value] = []
        for declared in kernel.inputs:
            name, bits = declared.name, declared.bits
            if declared.is_list:
                fields[name] = tuple([self.with_width(value, bits) for value in given.get(name, ())])
                inputs += fields[name]
            else:
                fields[name] = self.with_width(given[name], bits) if name in given else self._lane_row(declared)
                inputs.append(fields[name])
        for name in kernel.plain_lists:
            fields[name] = tuple(given[name])
        return fields, tuple(inputs)

    @functools.cached_property
    def lanes(self) -> Any:
        """The rows `alive` and `place`, which any kernel may declare."""
        return self.call(OpenBlock, alive=(0, 1), place=(0, BLOCK_DEALS - 1))

    def constant(self, value: int, bits: int = 16) -> Value:
        """The same value in every deal, in a row of at least this many bits."""
        return self._arithmetic(Operation.FILL, (), value, 0, (value, value), max(bits, bits_for(value, value)))

    def with_width(self, value: Value, bits: int | None) -> Value:
        """The value in a row of the given width. With None, any will do."""
        if bits is None or value.bits == bits:
            return value
        if bits_for(value.low, value.high) > bits:
            raise ValueError(f"{value} does not fit {bits} bits")
        if value.constant is not None:
            return self.constant(value.constant, bits)
        if (value.bits, bits) not in _COPIES:
            value = self.with_width(value, 32)
        result: Value = self.call(_COPIES[value.bits, bits], value=value, result=(value.low, value.high)).result
        return result

    def look_up(self, index: Value, table: bytes) -> Value:
        """`table[index]`. The table comes from `pack`, and needs an entry for each index from 0 to `index.high`."""
        if index.low < 0 or index.high >= len(table) // 2:
            raise ValueError(f"{len(table) // 2} entries do not cover {index}")
        result: Value = self.call(LookUp, index=index, table=table, result=_extremes(table)).result
        return result

    def sum(self, values: Iterable[Value]) -> Value:
        """The values added up."""
        return functools.reduce(self.add, values, self.constant(0))

    def scale(self, value: Value, factor: int, offset: int = 0) -> Value:
        """`value * factor + offset`."""
        if (factor, offset) == (1, 0):
            return value
        ends = (value.low * factor + offset, value.high * factor + offset)
        return self._apply(Operation.SCALE, [value], ends, self._wrap(factor), self._wrap(offset))

    def add(self, a: Value, b: Value) -> Value:
        """`a + b`."""
        a, b = _constant_last(a, b)
        if b.constant is not None:
            return self.scale(a, 1, b.constant)
        return self._apply(Operation.ADD, [a, b], (a.low + b.low, a.high + b.high))

    def subtract(self, a: Value, b: Value) -> Value:
        """`a - b`."""
        if b.constant is not None:
            return self.scale(a, 1, -b.constant)
        if a.constant is not None:
            return self.scale(b, -1, a.constant)
        return self._apply(Operation.SUBTRACT, [a, b], (a.low - b.high, a.high - b.low))

    def multiply(self, a: Value, b: Value) -> Value:
        """`a * b`."""
        a, b = _constant_last(a, b)
        if b.constant is not None:
            return self.scale(a, b.constant)
        corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
        return self._apply(Operation.MULTIPLY, [a, b], corners)

    def divide(self, a: Value, b: Value) -> Value:
        """`a / b`, rounded toward zero. A zero divisor acts as 1: the caller must report it."""
        b = self.nonzero(b)
        divisors = [y or 1 for y in (b.low, b.high, -1, 0, 1) if b.low <= y <= b.high]
        corners = [abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1) for x in (a.low, a.high) for y in divisors]
        return self._apply(Operation.DIVIDE, [a, b], corners)

    def remainder(self, a: Value, b: Value) -> Value:
        """`a % b`, with the sign of `a`."""
        rest = self.subtract(a, self.multiply(self.divide(a, b), self.nonzero(b)))
        most = max(abs(b.low), abs(b.high), 1) - 1
        return self.known_within(rest, max(min(a.low, 0), -most), min(max(a.high, 0), most))

    def minimum(self, a: Value, b: Value) -> Value:
        """The lesser of two values."""
        if a is b or a.high <= b.low or b.high <= a.low:
            return a if a.high <= b.low else b
        return self._apply(Operation.MINIMUM, [a, b], (min(a.low, b.low), min(a.high, b.high)))

    def maximum(self, a: Value, b: Value) -> Value:
        """The greater of two values."""
        if a is b or a.high <= b.low or b.high <= a.low:
            return b if a.high <= b.low else a
        return self._apply(Operation.MAXIMUM, [a, b], (max(a.low, b.low), max(a.high, b.high)))

    def absolute(self, value: Value) -> Value:
        """The value without its sign. As in C, that of the least 32-bit integer wraps around to itself."""
        negated = self.scale(value, -1)
        if value.low >= 0 or value.high <= 0 or negated.low != -value.high:
            return self.maximum(value, negated)
        return self._apply(Operation.MAXIMUM, [value, negated], (0, max(value.high, negated.high)))

    def between(self, value: Value, low: int, high: int, *, depth: int = 0) -> Value:
        """Whether `low <= value <= high`."""
        low, high = max(low, value.low), min(high, value.high)
        if low > high or (low, high) == (value.low, value.high):
            return self.constant(int(low <= high))
        if (value.low, value.high, low) == (0, 1, 1):
            return value
        if depth < _MOST_SPLIT_LEVELS and operation_of(value) in (Operation.MINIMUM, Operation.MAXIMUM):
            return self._extreme_between(value, low, high, depth + 1)
        return self._apply(Operation.BETWEEN, [value], (0, 1), low, high)

    def _extreme_between(self, value: Value, low: int, high: int, depth: int) -> Value:
        """Test a minimum or a maximum through its operands: `max(a, b) >= 5` is `a >= 5 or b >= 5`.

        A game's analysis of a rare condition can then tell what is required of each.
        """
        a, b = value.step.inputs
        is_minimum = operation_of(value) == Operation.MINIMUM
        for_low, for_high = (self.both, self.either) if is_minimum else (self.either, self.both)
        test = self.constant(1)
        if low > value.low:
            test = for_low(*(self.between(one, low, one.high, depth=depth) for one in (a, b)))
        if high < value.high:
            test = self.both(test, for_high(*(self.between(one, one.low, high, depth=depth) for one in (a, b))))
        return test

    def less(self, a: Value, b: Value) -> Value:
        """Whether `a < b`."""
        if b.constant is not None:
            return self.between(a, a.low, b.constant - 1)
        if a.constant is not None:
            return self.between(b, a.constant + 1, b.high)
        return self._apply(Operation.LESS, [a, b], (a.high < b.low, a.low < b.high))

    def at_most(self, a: Value, b: Value) -> Value:
        """Whether `a <= b`."""
        if b.constant is not None:
            return self.between(a, a.low, b.constant)
        if a.constant is not None:
            return self.between(b, a.constant, b.high)
        return self.negation(self.less(b, a))

    def equal(self, a: Value, b: Value) -> Value:
        """Whether `a == b`."""
        a, b = _constant_last(a, b)
        if b.constant is not None:
            return self.between(a, b.constant, b.constant)
        return self._apply(Operation.EQUAL, [a, b], (0, 1))

    def negation(self, value: Value) -> Value:
        """Whether the value is 0."""
        return self.between(value, 0, 0)

    def truth(self, value: Value) -> Value:
        """Whether the value is not 0."""
        return self.between(value, 1, value.high) if value.low >= 0 else self.negation(self.negation(value))

    def both(self, a: Value, b: Value) -> Value:
        """`a and b`."""
        a, b = _constant_last(self.truth(a), self.truth(b))
        if b.constant is not None:
            return a if b.constant else b
        return self._apply(Operation.BOTH, [a, b], (0, 1))

    def either(self, a: Value, b: Value) -> Value:
        """`a or b`."""
        a, b = _constant_last(self.truth(a), self.truth(b))
        if b.constant is not None:
            return b if b.constant else a
        return self._apply(Operation.EITHER, [a, b], (0, 1))

    def choose(self, test: Value, a: Value, b: Value) -> Value:
        """`test ? a : b`."""
        if a is b or test.low > 0 or test.high < 0:
            return a
        if test.constant == 0:
            return b
        return self._apply(Operation.CHOOSE, [test, a, b], (a.low, a.high, b.low, b.high))

    def clamp(self, value: Value, low: int, high: int) -> Value:
        """The value, raised to `low` or lowered to `high` where it lies beyond them."""
        ends = [min(max(end, low), high) for end in (value.low, value.high)]
        beyond = self.choose(self.between(value, value.low, low), *map(self.constant, ends))
        return self._apply(Operation.CHOOSE, [self.between(value, low, high), value, beyond], ends)

    def known_within(self, value: Value, low: int, high: int) -> Value:
        """A copy of a value, which the caller knows to lie within a smaller range than the graph can tell."""
        if low <= value.low and value.high <= high:
            return value
        return self._apply(Operation.SCALE, [value], (max(low, value.low), min(high, value.high)), 1, 0)

    def nonzero(self, divisor: Value) -> Value:
        """The value, with 1 in place of 0."""
        return self.choose(divisor, divisor, self.constant(1))

    def _apply(
        self, operation: Operation, operands: Sequence[Value], extremes: Sequence[int], x: int = 0, y: int = 0
    ) -> Value:
        """An arithmetic step whose result, before any wrapping, lies within the extremes."""
        low, high = int(min(extremes)), int(max(extremes))
        if not self._wraps and max(-low, high) > MAX_EXACT:
            raise OverflowError
        if low == high:
            return self.constant(self._wrap(low))
        if self._wraps and (low < INT32[0] or high > INT32[1]):
            low, high = INT32
        bits = max([bits_for(low, high), *[bits_for(value.low, value.high) for value in operands if value.bits > 16]])
        return self._arithmetic(operation, operands, x, y, (low, high), bits)

    def _wrap(self, number: int) -> int:
        return wrap(number) if self._wraps else (number + 2**63) % 2**64 - 2**63

    def _arithmetic(
        self, operation: Operation, operands: Sequence[Value], x: int, y: int, ends: tuple[int, int], bits: int
    ) -> Value:
        """Add an arithmetic step. Most steps are these, so they have a cache that is quicker than `step`'s."""
        key = (operation, x, y, ends, bits, *operands)
        if key not in self._results:
            given = {"operation": operation, "operands": operands, "x": x, "y": y, "result": ends}
            self._results[key] = self.step(_ARITHMETIC[bits], given).outputs[0]
        return self._results[key]

    def _lane_row(self, declared: object) -> Value:
        row: Value = self.lanes.alive if isinstance(declared, Alive) else self.lanes.place
        return row


def _new_step(kernel: type[Kernel], fields: dict[str, Any], inputs: tuple[Value, ...]) -> Step:
    step, outputs = Step(kernel, None, inputs), list[Value]()
    step.slow = kernel.is_costly or any([value.step.slow for value in inputs])  # noqa: C419, since a list is quicker
    for declared in kernel.outputs:
        ranges = fields[declared.name] if declared.is_list else [fields[declared.name]]
        values = tuple([Value(step, low, high, declared.bits or 16) for low, high in ranges])
        fields[declared.name] = values if declared.is_list else values[0]
        outputs += values
    step.fields, step.outputs = SimpleNamespace(**fields), tuple(outputs)
    return step


def operation_of(value: Value) -> Operation | None:
    """The arithmetic operation that gives a value, or None if another kind of kernel gives it."""
    return value.step.fields.operation if issubclass(value.step.kernel, Arithmetic) else None


def is_copy(value: Value) -> bool:
    """Whether a value is its step's one input, in a row of another width."""
    return issubclass(value.step.kernel, Copy)


def tested_range(test: Value, value: Value) -> tuple[int, int] | None:
    """The bounds `low, high` if the test is `low <= value <= high`, and otherwise None."""
    if test.step.inputs == (value,) and operation_of(test) == Operation.BETWEEN:
        return test.step.fields.x, test.step.fields.y
    return None


def pack(entries: Iterable[int]) -> bytes:
    """A table of 16-bit entries, for `Graph.look_up`."""
    return array.array("h", entries).tobytes()


def digit_ranges(most: int) -> list[tuple[int, int]]:
    """The output ranges for a deal's weight of up to `most`, which is held as digits of `DIGIT_BITS` bits."""
    return [(0, 2**DIGIT_BITS - 1)] * -(-most.bit_length() // DIGIT_BITS)


@functools.lru_cache(maxsize=256)
def _extremes(table: bytes) -> tuple[int, int]:
    entries = array.array("h", table)
    return min(entries), max(entries)


def bits_for(low: int, high: int) -> int:
    """The narrowest row that holds a range of values."""
    size = max(-low - 1, high)
    return 16 if size < 2**15 else 32 if size < 2**31 else 64


def _constant_last(a: Value, b: Value) -> tuple[Value, Value]:
    return (b, a) if a.constant is not None else (a, b)
