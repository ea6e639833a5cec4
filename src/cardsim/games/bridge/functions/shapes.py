"""Shape patterns, such as `any 4333 + 5xxx - 5440`, as a table over all suit lengths."""

import array
import functools
import itertools
import re
from collections.abc import Iterable, Sequence

from cardsim.model.scales import Scale
from cardsim.query.parsing.scanner import COMMENT
from cardsim.text.located import Text

Shape = tuple[int, int, int, int]
SHAPES = [(s, h, d, 13 - s - h - d) for s in range(14) for h in range(14 - s) for d in range(14 - s - h)]
_PATTERNS = sorted({tuple(sorted(shape, reverse=True)) for shape in SHAPES})
PATTERNS = Scale(
    "hand pattern", tuple("".join(map(str, lengths)) for lengths in _PATTERNS), hides_constants=True, numerals=True
)
"""The 39 patterns, from 4333 to 13000: a hand's suit lengths, longest first."""

_ITEM = re.compile(
    rf"""[\s\x1a]+ | {COMMENT}
      | (?P<sign>[-+,]) | (?P<any>any(?![A-Za-wyz]))
      | (?P<patterns>(?:[0-9x]{{4}})++(?=any|\W|$)) | (?P<other>\w+|.)""",
    re.VERBOSE | re.DOTALL,
)


def shape_table(shapes: Iterable[Shape]) -> bytes:
    """A 1 at `196 * spades + 14 * hearts + diamonds` for each of the shapes, packed for `Graph.look_up`."""
    table = array.array("h", [0]) * 14**3
    for spades, hearts, diamonds, _ in shapes:
        table[196 * spades + 14 * hearts + diamonds] = 1
    return table.tobytes()


@functools.cache
def pattern_table() -> bytes:
    """A table like `shape_table`, with each shape's position in `PATTERNS`."""
    table = array.array("h", [0]) * 14**3
    for shape in SHAPES:
        table[196 * shape[0] + 14 * shape[1] + shape[2]] = _PATTERNS.index(tuple(sorted(shape, reverse=True)))
    return table.tobytes()


def shapes_with(lengths: Sequence[tuple[int, ...]]) -> frozenset[Shape]:
    """The shapes in which each suit has one of its given lengths."""
    return frozenset.intersection(*sorted(map(_with_length, range(4), lengths), key=len))


def read_shapes(text: Text) -> set[Shape]:
    """The shapes in a list. Its patterns are added and taken away from left to right."""
    shapes: set[Shape] = set()
    sign = any_order = None
    for match, item in text.find_all(_ITEM):
        if match["patterns"]:  # dealer allows patterns with nothing between them
            for start in range(item.start, item.stop, 4):
                _check(pattern := Text(item.source, start, start + 4))
                change = shapes.difference_update if sign and sign.value == "-" else shapes.update
                change(_fitting("".join(sorted(pattern.value)) if any_order else pattern.value, bool(any_order)))
                sign = any_order = None
        elif match["sign"] and not (sign or any_order):
            sign = item
        elif match["any"] and not any_order:
            any_order = item
        elif match.lastgroup:
            raise item.marked_error(
                f"{item.quoted} is not a shape: write four lengths, spades first and x for any, as in 54xx"
            )
    if dangling := any_order or sign:
        raise dangling.marked_error(f"a shape must follow {dangling.quoted}")
    return shapes


def _check(pattern: Text) -> None:
    cards = sum(int(length) for length in pattern.value if length != "x")
    if cards > 13 or (cards < 13 and "x" not in pattern.value):
        raise pattern.marked_error(f"the shape {pattern.quoted} is impossible: it has {cards} cards, not 13")


@functools.cache
def _fitting(pattern: str, any_order: bool) -> frozenset[Shape]:
    """The shapes that fit one pattern."""
    if any_order:
        return frozenset().union(*(_fitting("".join(order), False) for order in itertools.permutations(pattern)))
    return shapes_with([tuple(range(14)) if length == "x" else (int(length),) for length in pattern])


@functools.cache
def _with_length(suit: int, lengths: tuple[int, ...]) -> frozenset[Shape]:
    return frozenset(shape for shape in SHAPES if shape[suit] in lengths)
