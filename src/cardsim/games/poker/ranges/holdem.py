"""Hold'em ranges as they are pasted from other tools: `TT+, AKs:0.5, A5s-A2s, [25]KQo[/25]`."""

import dataclasses
import itertools
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from cardsim.games.poker.notation import ANY_HAND, CARD, card_code, write_cards
from cardsim.games.poker.ranges.ordering import BAND, Band, ordering_name
from cardsim.games.poker.ranges.subsets import all_sets, as_hands
from cardsim.games.poker.ranges.weighted import Range
from cardsim.games.poker.ranges.weights import BRACKET, WEIGHT, Brackets, read_weight
from cardsim.games.poker.variants import Variant
from cardsim.model.cards import VALUE_LETTERS, Card
from cardsim.model.errors import did_you_mean
from cardsim.model.text import Text
from cardsim.model.warnings import warn

Combo: TypeAlias = tuple[int, int]
"""Two cards as the kernels know them, the higher first."""

_MOST_ITEMS = 5000
_MOST_COMBOS = 100 * 1326
"""With repeats, each of which takes time."""
_ENDS = r"(?![^\s,;\[])"
_ITEM = re.compile(
    rf"(?P<blank>[\s,;]++)|{BRACKET}|(?P<hands>{CARD}[^\S\n]*+{CARD}(?![^\s,;\[:@])"
    r"|(?:(?i:top)\s++)?(?:[^\s,;:@\[-]|\s*+-\s*+|[^\S\n]++(?=[%+]))++)"
    rf"(?:[^\S\n]*+(?P<mark>[:@])\s*+{WEIGHT}{_ENDS})?{_ENDS}|[^\s,;]+"
)
_CLASS = re.compile(f"([{VALUE_LETTERS}])([{VALUE_LETTERS}])([SO]?)")
_COMBO = re.compile(f"({CARD})({CARD})")


class _Class(NamedTuple):
    """`AKs`: two ranks, the higher first, and `S`, `O` or neither."""

    high: int
    low: int
    suits: str

    def combos(self) -> list[Combo]:
        pairs = itertools.product(range(4 * self.high, 4 * self.high + 4), range(4 * self.low, 4 * self.low + 4))
        return [(a, b) for a, b in pairs if a > b and self.suits != ("O" if a % 4 == b % 4 else "S")]

    def __str__(self) -> str:
        return VALUE_LETTERS[self.high] + VALUE_LETTERS[self.low] + self.suits.lower()


def read_combos(text: Text, variant: Variant) -> Range:
    """A range of two cards. A combo may be listed twice, but not with two weights."""
    weights: dict[Combo, tuple[Fraction, Text]] = {}
    brackets, listed = Brackets(), 0
    for count, (match, item) in enumerate(pair for pair in text.find_all(_ITEM) if not pair[0]["blank"]):
        if count == _MOST_ITEMS:
            raise item.error(f"a range may have {_MOST_ITEMS:,} items, and {text.quoted} has more")
        if match["percent"]:
            brackets.read(match, item)
            continue
        if not match["hands"]:
            raise item.marked_error(f"{item.quoted} is not part of a range: write a weight as AKs:0.5 or AKs@50")
        weight = read_weight(match, item) * brackets.weight
        combos = _combos(Text(item.source, *match.span("hands")), variant)
        if (listed := listed + len(combos)) > _MOST_COMBOS:
            raise item.error(f"a range may list {_MOST_COMBOS:,} combos with repeats, and {text.quoted} lists more")
        if combos and all(low < 4 * (variant.lowest_value - 2) for _, low in combos):
            warn(item, "low cards in a short deck", f"a short deck has no hand of {item.quoted}")
        for combo in combos:
            earlier, other = weights.setdefault(combo, (weight, item))
            if earlier != weight:
                raise item.marked_error(f"{item.quoted} and {other.quoted} give {write_cards(combo)} different weights")
    brackets.close()
    hands = Range.of_combos({combo: weight for combo, (weight, _) in weights.items()})
    return dataclasses.replace(hands, ordering=ordering_name(variant) if "%" in text.value else "")


def write_combos(combos: Range) -> str:
    """A range spelt out, by whole classes where it can be."""
    listed = zip(combos.hands.tolist(), combos.levels.tolist(), strict=True)
    weights, items = {(hand & 255, hand >> 8): combos.weights[level] for hand, level in listed}, []
    for high, low in itertools.combinations_with_replacement(range(12, -1, -1), 2):
        for hands in (_Class(high, low, suits) for suits in (("",) if high == low else "SO")):
            held = {write_cards(combo): weights[combo] for combo in hands.combos() if combo in weights}
            if len(held) == len(hands.combos()) and len(set(held.values())) == 1:
                held = {str(hands): held.popitem()[1]}
            items += [name if weight == 1 else f"{name}:{float(weight):g}" for name, weight in held.items()]
    return ",".join(items)


def _combos(item: Text, variant: Variant) -> list[Combo]:
    if BAND.match(item.value):
        sets = all_sets(2)[Band.read(item, variant).table(variant)]
        return [(hand & 255, hand >> 8) for hand in as_hands(sets, 2).tolist()]
    written = "".join(item.value.upper().split()).replace("10", "T")
    if written in ANY_HAND:
        return [(a, b) for a in range(52) for b in range(a)]
    if match := _COMBO.fullmatch(written):
        low, high = sorted(card_code(Card.from_letters(letters)) for letters in match.groups())
        if low == high:
            raise item.marked_error(f"{item.quoted} has the {Card.from_letters(match[1]).name} twice")
        return [(high, low)]
    return [combo for hands in _classes(written, item) for combo in hands.combos()]


def _classes(written: str, item: Text) -> Iterator[_Class]:
    first, dash, second = written.partition("-")
    a = _class(first if dash else first.removesuffix("+"), item)
    if dash:
        b = _class(second, item)
    elif not first.endswith("+"):
        b = a
    elif a.high == a.low:
        b = _Class(12, 12, "")
    else:
        b = a._replace(low=a.high - 1)
        if a == b and a.high < 12:
            ladder = f"{a}-{_Class(12, 11, a.suits)}"
            warn(
                item,
                "connector with a plus",
                f"{item.quoted} is {a} alone, as its top card stays; {ladder} would climb",
            )
    a, b = sorted((a, b))
    climbs = a.high - a.low == b.high - b.low
    if a.suits != b.suits or not (climbs or (a.high == b.high and b.low < b.high)):
        raise item.marked_error(
            f"the ends of {item.quoted} must be alike, with one top card or one gap: A5s-A2s, JTs-76s"
        )
    for step in range(b.low - a.low + 1):
        yield _Class(a.high + step * climbs, a.low + step, a.suits)


def _class(written: str, item: Text) -> _Class:
    match = _CLASS.fullmatch(written)
    if not match or (match[1] == match[2] and match[3]):
        hint = did_you_mean(item.value, ["random"]) or ": write items such as AsKh, TT+, AKs, A5s-A2s, 15%"
        raise item.marked_error(f"{item.quoted} is not a hand or a part of a range{hint}")
    low, high = sorted(map(VALUE_LETTERS.index, match.groups()[:2]))
    return _Class(high, low, match[3])
