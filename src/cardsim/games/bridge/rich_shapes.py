"""The notation of `shape{...}`, François Dellacherie's: `5M(332) + 4+s4+h(xx):d>c,h+s==10`."""

import itertools
import re
from collections.abc import Iterator, Sequence

from cardsim.games.bridge.shapes import SHAPES, Shape
from cardsim.model.errors import InputError
from cardsim.model.text import Source, Text
from cardsim.query.binding import Binder
from cardsim.query.game import Dealing
from cardsim.query.graph import Graph
from cardsim.query.syntax import Node, parse
from cardsim.query.tokens import without_comments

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
            # M is either major and m either minor, the same one all through the item.
            readings = {item.replace("M", major).replace("m", minor) for major in "sh" for minor in "dc"}
            fitting = {shape for reading in sorted(readings) for shape in _fitting(reading)}
        except InputError as error:
            raise text.marked_error(f"'{item}' is not a shape: {error}") from None
        if not fitting:
            raise text.marked_error(f"the shape '{item}' is impossible: no hand of 13 cards has it")
        shapes = shapes | fitting if sign == "+" else shapes - fitting
    return shapes


def _fitting(item: str) -> Iterator[Shape]:
    pattern, colon, test = item.partition(":")
    pattern = re.sub(r"^any *(.*)", r"(\1)", pattern).replace(" ", "")
    match = _PATTERN.fullmatch(pattern)
    fixed, loose = (_LENGTH.findall(match[part] or "") if match else [] for part in ("fixed", "loose"))
    named = [suit for _, _, suit, _ in fixed if suit]
    if len(fixed + loose) != 4 or len(set(named)) < len(named) or any(suit for _, _, suit, _ in loose):
        raise InputError("write four lengths, such as 5+M3-xx or 5s(431), with no suit named twice or in brackets")
    others = iter(suit for suit in _SUITS if suit not in named)
    places = [_SUITS.index(suit or next(others)) for _, _, suit, _ in fixed + loose]
    allowed = [_lengths(length, before or after) for length, before, _, after in fixed + loose]
    orders = [[*allowed[: len(fixed)], *order] for order in itertools.permutations(allowed[len(fixed) :])]
    tree = _parse_test(test) if colon else None
    for shape in SHAPES:
        fits = any(
            all(shape[place] in lengths for place, lengths in zip(places, order, strict=True)) for order in orders
        )
        if fits and (tree is None or _holds(tree, shape)):
            yield shape


def _lengths(length: str, sign: str) -> Sequence[int]:
    if length == "x":
        return range(14)
    if length.startswith("["):
        spans = re.findall("([0-9])(?:-([0-9]))?", length)
        return [n for low, high in spans for n in range(int(low), int(high or low) + 1)]
    return range(0 if sign == "-" else int(length), 14 if sign == "+" else int(length) + 1)


_BAD_TEST = "after the colon, compare the lengths s, h, d and c, as in h>s,d+c<6"


def _parse_test(test: str) -> Node:
    try:
        return parse(Text.of(Source(test.replace(",", " and "), "")))
    except InputError:
        raise InputError(_BAD_TEST) from None


def _holds(test: Node, shape: Shape) -> bool:
    """With the lengths as constants, binding an expression works it out."""
    lengths = Dealing(None, "", (), lambda *_: {}, {}, constants=dict(zip(_SUITS, shape, strict=True)))
    try:
        term = Binder(Graph(), lengths, {}).bind(test)
    except InputError:
        raise InputError(_BAD_TEST) from None
    if term.value.constant is None or term.fault.constant:
        raise InputError(_BAD_TEST)
    return bool(term.value.constant)
