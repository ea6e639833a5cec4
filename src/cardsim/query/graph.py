"""Values as a graph of kernel calls, in which equal calls are one node.

Each value knows the range that it can take. That picks its width, folds what is already decided, and sizes
the tallies. Arithmetic is C's on 32 bits, whatever the width in which it is carried out.
"""

import array
import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from cardsim.model.program import BLOCK_DEALS, DIGIT_BITS, HOSTED, Data
from cardsim.query.syntax import wrap

INT32 = (-(2**31), 2**31 - 1)
_ARITHMETIC = "cardsim.query.kernels.arithmetic"


class Operation(IntEnum):
    """What the arithmetic kernels can do. Those before ADD take constants in place of operands."""

    FILL = 0
    BETWEEN = 1
    SCALE = 2
    ADD = 3
    SUBTRACT = 4
    MULTIPLY = 5
    DIVIDE = 6
    LESS = 7
    EQUAL = 8
    BOTH = 9
    EITHER = 10
    CHOOSE = 11


@dataclass(eq=False, slots=True)
class Step:
    """One kernel call."""

    kernel: str
    inputs: tuple["Value", ...]
    args: tuple[int, ...] = ()
    data: Data = b""
    outputs: tuple["Value", ...] = ()
    slow: bool = False
    """It calls an outside solver, or needs the result of one."""


@dataclass(eq=False, slots=True)
class Value:
    """One integer for each deal, from `low` to `high`."""

    step: Step = field(repr=False)
    low: int
    high: int
    wide: bool = False
    """Its row has 32 bits for each deal, not 16."""

    @property
    def constant(self) -> int | None:
        """The value, if it is the same in every deal."""
        return self.low if self.low == self.high else None


class Graph:
    """Builds values from values. Truth is 1 and falsehood 0."""

    def __init__(self) -> None:
        self._steps: dict[object, Step] = {}

    def call(
        self,
        kernel: str,
        inputs: Sequence[Value],
        args: Sequence[int],
        ranges: Sequence[tuple[int, int]],
        *,
        data: Data = b"",
        wide: bool = False,
    ) -> tuple[Value, ...]:
        """The outputs of a kernel, one for each range."""
        key = (kernel, tuple(inputs), tuple(args), data)
        if key not in self._steps:
            step = self._steps[key] = Step(*key)
            step.slow = kernel.startswith(HOSTED) or any(value.step.slow for value in inputs)
            step.outputs = tuple(Value(step, low, high, wide) for low, high in ranges)
        return self._steps[key].outputs

    def lanes(self) -> tuple[Value, ...]:
        """Whether a lane's deal may still match, as of when a step reads it; and its place in its block."""
        return self.call("cardsim.query.kernels.selection:open_block", (), (), [(0, 1), (0, BLOCK_DEALS - 1)])

    def constant(self, value: int, *, wide: bool = False) -> Value:
        """The same value in every deal."""
        wide = wide or not _narrow(value, value)
        return self.call(_kernel(wide), (), (Operation.FILL, value, value), [(value, value)], wide=wide)[0]

    def with_width(self, value: Value, *, wide: bool) -> Value:
        """The value in a row of the given width."""
        if value.wide == wide:
            return value
        if value.constant is not None:
            return self.constant(value.constant, wide=wide)
        return self.call(f"{_ARITHMETIC}:resize", [value], [wide], [(value.low, value.high)], wide=wide)[0]

    def look_up(self, index: Value, table: bytes) -> Value:
        """An entry of a packed table that has one for each index from 0 to `index.high`."""
        if index.low < 0 or index.high >= len(table) // 2:
            raise ValueError(f"{len(table) // 2} entries do not cover {index}")
        inputs = [self.with_width(index, wide=False)]
        return self.call(f"{_ARITHMETIC}:look_up", inputs, (), [_extremes(table)], data=table)[0]

    def sum(self, values: Iterable[Value]) -> Value:
        """The values added up."""
        return functools.reduce(self.add, values, self.constant(0))

    def scale(self, value: Value, factor: int, offset: int = 0) -> Value:
        """`value * factor + offset`."""
        if (factor, offset) == (1, 0):
            return value
        ends = (value.low * factor + offset, value.high * factor + offset)
        return self._apply(Operation.SCALE, [value], ends, (wrap(factor), wrap(offset)))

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
        b = self._nonzero(b)
        divisors = [y or 1 for y in (b.low, b.high, -1, 0, 1) if b.low <= y <= b.high]
        corners = [int(x / y) for x in (a.low, a.high) for y in divisors]
        return self._apply(Operation.DIVIDE, [a, b], corners)

    def remainder(self, a: Value, b: Value) -> Value:
        """`a % b`, with the sign of `a`."""
        rest = self.subtract(a, self.multiply(self.divide(a, b), self._nonzero(b)))
        most = max(abs(b.low), abs(b.high), 1) - 1
        if rest.constant is not None:
            return rest
        # Subtraction cannot know that the result is small, so a copy carries that knowledge.
        ends = (max(min(a.low, 0), -most), min(max(a.high, 0), most))
        return self._apply(Operation.SCALE, [rest], ends, (1, 0))

    def between(self, value: Value, low: int, high: int) -> Value:
        """Whether `low <= value <= high`."""
        low, high = max(low, value.low), min(high, value.high)
        if low > high or (low, high) == (value.low, value.high):
            return self.constant(int(low <= high))
        if (value.low, value.high, low) == (0, 1, 1):
            return value
        return self._apply(Operation.BETWEEN, [value], (0, 1), (low, high))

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

    def _nonzero(self, divisor: Value) -> Value:
        return self.choose(divisor, divisor, self.constant(1))

    def _apply(
        self, operation: Operation, operands: Sequence[Value], extremes: Sequence[int], args: Sequence[int] = ()
    ) -> Value:
        """An arithmetic step whose result, before any wrapping, lies within the extremes."""
        low, high = int(min(extremes)), int(max(extremes))
        if low == high:
            return self.constant(wrap(low))
        if low < INT32[0] or high > INT32[1]:
            low, high = INT32
        wide = not (_narrow(low, high) and all(_narrow(value.low, value.high) for value in operands))
        inputs = [self.with_width(value, wide=wide) for value in operands]
        # The kernel ignores the range, but two calls are one node only if they agree on it too.
        return self.call(_kernel(wide), inputs, (operation, *args, low, high), [(low, high)], wide=wide)[0]


def tested_range(test: Value, value: Value) -> tuple[int, int] | None:
    """If a test asks whether a value lies between two numbers, those numbers."""
    step = test.step
    if step.inputs == (value,) and step.kernel == _kernel(value.wide) and step.args[0] == Operation.BETWEEN:
        return step.args[1], step.args[2]
    return None


def pack(entries: Iterable[int]) -> bytes:
    """A table of 16-bit entries, for `Graph.look_up`."""
    return array.array("h", entries).tobytes()


def digit_ranges(most: int) -> list[tuple[int, int]]:
    """The range of each digit that a deal's weight needs, if it can be so large."""
    return [(0, 2**DIGIT_BITS - 1)] * -(-most.bit_length() // DIGIT_BITS)


@functools.lru_cache(maxsize=256)
def _extremes(table: bytes) -> tuple[int, int]:
    entries = array.array("h", table)
    return min(entries), max(entries)


def _narrow(low: int, high: int) -> bool:
    return low >= -(2**15) and high < 2**15


def _kernel(wide: bool) -> str:
    return f"{_ARITHMETIC}:{'compute_wide' if wide else 'compute'}"


def _constant_last(a: Value, b: Value) -> tuple[Value, Value]:
    return (b, a) if a.constant is not None else (a, b)
