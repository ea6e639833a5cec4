"""The test after the colon in `shape{...}`, such as `h>s,d+c<6`.

The test is parsed and bound like any other expression, so it has the same operators, and the same rules for overflow
and for division by zero. Only the last stage differs: NumPy carries out the operations, for all shapes at once.

Both ways to avoid that cost too much while a script is read. Running the kernels may mean compiling them. Folding
constants for each shape in turn was measured at 15 to 200 times as slow: 68 ms against 1 ms for the test above, and
6 s against 26 ms for the longest test that is allowed.
"""

import functools
import itertools
from collections.abc import Collection
from typing import Any

import numpy as np

from cardsim.errors import InputError
from cardsim.games.bridge.functions.shapes import Shape
from cardsim.query.compiling.binding import Binder
from cardsim.query.compiling.graph import Graph, Value, is_copy, operation_of
from cardsim.query.functions import Function
from cardsim.query.game import Dealing, DealSource, Description, Vocabulary
from cardsim.query.kernels.declarations import Operation, ReadColumns
from cardsim.query.parsing.syntax import Call
from cardsim.query.questions import Questions
from cardsim.query.recursion import Recursion, complete
from cardsim.text.located import Source, Text

_ON_ARRAYS: dict[Operation | None, Any] = {
    Operation.FILL: lambda x, y: x,
    Operation.BETWEEN: lambda a, x, y: (x <= a) & (a <= y),
    Operation.SCALE: lambda a, x, y: a * x + y,
    Operation.ADD: lambda a, b, x, y: a + b,
    Operation.SUBTRACT: lambda a, b, x, y: a - b,
    Operation.MULTIPLY: lambda a, b, x, y: a * b,
    Operation.DIVIDE: lambda a, b, x, y: (a - np.fmod(a, b)) // b,  # rounded toward zero
    Operation.LESS: lambda a, b, x, y: a < b,
    Operation.EQUAL: lambda a, b, x, y: a == b,
    Operation.BOTH: lambda a, b, x, y: a & b,
    Operation.EITHER: lambda a, b, x, y: a | b,
    Operation.MINIMUM: lambda a, b, x, y: np.minimum(a, b),
    Operation.MAXIMUM: lambda a, b, x, y: np.maximum(a, b),
    Operation.CHOOSE: lambda a, b, c, x, y: np.where(a, b, c),
}


def passing(shapes: Collection[Shape], test: str) -> frozenset[Shape]:
    """The shapes that pass a test, in which a comma means `and`."""
    graph = Graph()
    lengths = graph.call(ReadColumns, columns="lengths", column_length=len(shapes), values=[(0, 13)] * 4).values
    known = dict(zip(lengths, np.array(list(shapes), np.int64).reshape(-1, 4).T, strict=True))
    try:
        binder = Binder(graph, _dealing_of(lengths), Questions({}, [], []))
        term = binder.bind(Text.of(Source(test.replace(",", " and "), "")))
        if binder.draws or complete(_evaluate(term.fault, known, len(shapes))).any():
            raise InputError("the test uses 'rnd', or divides by zero")
    except InputError:
        raise InputError("after the colon, compare the lengths s, h, d and c, as in h>s,d+c<6") from None
    return frozenset(itertools.compress(shapes, complete(_evaluate(term.value, known, len(shapes))).tolist()))


def _dealing_of(lengths: tuple[Value, ...]) -> Dealing:
    """What the binder needs, to know the four lengths by their letters."""

    def build(length: Value, call: Call) -> Value:
        if call.text != call.name:
            raise InputError("a length takes no brackets")
        return length

    functions = {
        letter: Function(letter, [0], functools.partial(build, length), looks_at=())
        for letter, length in zip("shdc", lengths, strict=True)
    }
    return Dealing(None, DealSource(lengths), Vocabulary(functions), Description("", lambda *_: {}))


def _evaluate(value: Value, known: dict[Value, Any], size: int) -> Recursion[Any]:
    """A value for each shape. `known` starts with the lengths, and keeps every result."""
    if value not in known:
        operands = []
        for operand in value.step.inputs:
            operands.append((yield _evaluate(operand, known, size)))
        fields = value.step.fields
        result = operands[0] if is_copy(value) else _ON_ARRAYS[operation_of(value)](*operands, fields.x, fields.y)
        stored = np.int64 if value.bits == 64 else np.int32  # whole numbers wrap, and only fractions have 64 bits
        known[value] = np.full(size, result).astype(stored).astype(np.int64)
    return known[value]
