"""Shape patterns, such as `any 4333 + 5xxx - 5440`, as a table over all suit lengths."""

import functools
import itertools
import re

from cardsim.model.text import Text

_ITEM = re.compile(
    r"""\s+ | //[^\n]* | \#[^\n]* | /\*.*?\*/
      | (?P<sign>[-+,]) | (?P<any>any(?![A-Za-wyz])) | (?P<pattern>[0-9x]{4}(?!\w)) | (?P<other>\w+|.)""",
    re.VERBOSE | re.DOTALL,
)
_SHAPES = [(s, h, d, 13 - s - h - d) for s in range(14) for h in range(14 - s) for d in range(14 - s - h)]


def shape_table(text: Text) -> bytes:
    """A 1 at `196 * spades + 14 * hearts + diamonds` for each shape in a list, applied from the left."""
    table = bytearray(14**3)
    sign = any_order = None
    for match, item in text.find_all(_ITEM):
        if match["pattern"]:
            _check(item)
            for index in _indexes(item.value, bool(any_order)):
                table[index] = not (sign and sign.value == "-")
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
    if not any(table):
        raise text.marked_error(f"no hand has the shape {text.quoted}: all that it adds, it takes away")
    return bytes(table)


def _check(pattern: Text) -> None:
    cards = sum(int(length) for length in pattern.value if length != "x")
    if cards > 13 or (cards < 13 and "x" not in pattern.value):
        raise pattern.marked_error(f"the shape {pattern.quoted} is impossible: it has {cards} cards, not 13")


@functools.cache
def _indexes(pattern: str, any_order: bool) -> tuple[int, ...]:
    if any_order:
        orders = {"".join(order) for order in itertools.permutations(pattern)}
        return tuple({index for order in orders for index in _indexes(order, False)})
    fixed = [(suit, int(length)) for suit, length in enumerate(pattern) if length != "x"]
    shapes = (shape for shape in _SHAPES if all(shape[suit] == length for suit, length in fixed))
    return tuple(196 * spades + 14 * hearts + diamonds for spades, hearts, diamonds, _ in shapes)
