"""The notation of `shape{...}`: `5M(332) + 4+s4+h(xx):d>c,h+s==10`."""

import functools
import itertools
import re

from cardsim.errors import InputError, quote
from cardsim.games.bridge.functions.shapes import Shape, shapes_with
from cardsim.query.parsing.scanner import without_comments
from cardsim.text.located import Text

MAX_ITEM_CHARACTERS = 1000

_SIGN = re.compile(r" ([-+]) ")
_LENGTH = re.compile(r"([0-9x]|\[[-0-9]+\])([-+]?)([shdc]?)([-+]?)")
_PATTERN = re.compile(rf"(?P<fixed>(?:{_LENGTH.pattern})*)(?:\((?P<loose>(?:{_LENGTH.pattern})+)\))?")
_SUITS = "shdc"


def read_rich_shapes(text: Text) -> set[Shape]:
    """The shapes in a list whose items are joined by a `+` or a `-` between blanks."""
    items = _SIGN.split(f" + {without_comments(text)}")[1:]
    shapes: set[Shape] = set()
    for sign, item in zip(items[::2], items[1::2], strict=True):
        try:
            if len(item) > MAX_ITEM_CHARACTERS:
                raise InputError(f"one may have at most {MAX_ITEM_CHARACTERS:,} characters")
            # M is either major and m either minor, the same one all through the item.
            spellings = {item.replace("M", major).replace("m", minor) for major in "sh" for minor in "dc"}
            fitting = {shape for spelling in sorted(spellings) for shape in _fitting(spelling)}
        except InputError as error:
            raise text.marked_error(f"{quote(item)} is not a shape: {error}") from None
        if not fitting:
            raise text.marked_error(f"the shape {quote(item)} is impossible: no hand of 13 cards has it")
        shapes = shapes | fitting if sign == "+" else shapes - fitting
    return shapes


@functools.lru_cache(maxsize=1024)
def _fitting(item: str) -> frozenset[Shape]:
    """The shapes that fit one item, in which `M` and `m` have been replaced by suits.

    An item has four lengths, and may have a test after a colon. The lengths before a bracket are *fixed*: each is for
    the suit that it names, or else for the next suit that none names. Those in brackets are *loose*: they are for the
    other suits in any order.
    """
    pattern, colon, test = item.partition(":")
    pattern = re.sub(r"^any *(.*)", r"(\1)", pattern).replace(" ", "")
    match = _PATTERN.fullmatch(pattern)
    fixed, loose = (_LENGTH.findall(match[part] or "") if match else [] for part in ("fixed", "loose"))
    named = [suit for _, _, suit, _ in fixed if suit]
    if len(fixed + loose) != 4 or len(set(named)) < len(named) or any(suit for _, _, suit, _ in loose):
        raise InputError("write four lengths, such as 5+M3-xx or 5s(431), with no suit named twice or in brackets")
    unnamed = iter(suit for suit in _SUITS if suit not in named)
    suit_of_length = [_SUITS.index(suit or next(unnamed)) for _, _, suit, _ in fixed + loose]
    allowed = [_lengths(length, before or after) for length, before, _, after in fixed + loose]
    orders = {(*allowed[: len(fixed)], *order) for order in itertools.permutations(allowed[len(fixed) :])}
    by_suit = ([order[suit_of_length.index(suit)] for suit in range(4)] for order in orders)
    shapes = frozenset[Shape]().union(*map(shapes_with, by_suit))
    if not colon:
        return shapes
    from cardsim.games.bridge.functions.shape_conditions import passing  # importing it loads NumPy

    return passing(shapes, test)


def _lengths(length: str, sign: str) -> tuple[int, ...]:
    """The numbers that one length stands for: `x`, `[2-46]`, or a digit that `+` or `-` may extend up or down."""
    if length == "x":
        return tuple(range(14))
    if length.startswith("["):
        spans = re.findall("([0-9])(?:-([0-9]))?", length)
        return tuple(sorted({n for low, high in spans for n in range(int(low), int(high or low) + 1)}))
    return tuple(range(0 if sign == "-" else int(length), 14 if sign == "+" else int(length) + 1))
