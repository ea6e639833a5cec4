"""The test after the colon in `shape{...}`, such as `h>s,d+c<6`, worked out for many shapes at once."""

import itertools
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from cardsim.errors import InputError
from cardsim.games.bridge.functions.shapes import Shape
from cardsim.query.parsing.syntax import Chain, Conditional, Name, Node, Number, Prefix, parse
from cardsim.query.recursion import Recursion, complete
from cardsim.text.located import Source, Text

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": lambda a, b: (a / b).astype(np.int64),
    "%": lambda a, b: np.fmod(a.astype(np.int64), b),
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
    "and": np.logical_and,
    "or": np.logical_or,
}
_SUITS = ("s", "h", "d", "c")


def passing(shapes: Collection[Shape], test: str) -> frozenset[Shape]:
    """The shapes that pass a test, in which a comma means `and`."""
    lengths = np.fromiter(itertools.chain(*shapes), np.int32).reshape(-1, 4)
    try:
        tree = parse(Text.of(Source(test.replace(",", " and "), "")))
        verdicts = complete(_values(tree, lengths, np.ones(len(shapes), bool)))
    except InputError:
        raise InputError("after the colon, compare the lengths s, h, d and c, as in h>s,d+c<6") from None
    return frozenset(itertools.compress(shapes, verdicts.tolist()))


def _values(node: Node, lengths: Any, reached: Any) -> Recursion[Any]:
    """A node's value for each row of lengths. It may divide by zero only in rows where it is not reached."""
    match node:
        case Number(_, number):
            return np.full(len(lengths), number, np.int32)
        case Name(text) if text.value in _SUITS:
            return lengths[:, _SUITS.index(text.value)]
        case Prefix(_, operator, operand):
            values = yield _values(operand, lengths, reached)
            return -values if operator == "-" else (values == 0).astype(np.int32)
        case Chain(text, first, rest):
            values = yield _values(first, lengths, reached)
            for operator, operand in rest:
                needed = reached & ((values != 0) == (operator == "and")) if operator in ("and", "or") else reached
                others = yield _values(operand, lengths, needed)
                if operator in ("/", "%"):
                    if not others[reached].all():
                        raise text.error("division by zero")
                    others = np.where(others, others, 1)
                values = _OPERATORS[operator](values, others).astype(np.int32)
            return values
        case Conditional(_, cases, otherwise):
            values = np.zeros(len(lengths), np.int32)
            for test, result in cases:
                taken = reached & ((yield _values(test, lengths, reached)) != 0)
                values, reached = np.where(taken, (yield _values(result, lengths, taken)), values), reached & ~taken
            return np.where(reached, (yield _values(otherwise, lengths, reached)), values)
    raise node.text.error("this is not a suit's length")
