"""Expand one item of a hold'em range, such as `AKs`, `TT+`, `JhJs-9h9s`, `Ax` or `15%`; and write combos as text."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from cardsim.errors import InputError, did_you_mean
from cardsim.games.poker.notation.cards import CARD, UNKNOWN_CARD, card_code, write_cards
from cardsim.games.poker.ranges.ordering import BAND, PercentBand
from cardsim.games.poker.ranges.remarks import Remark
from cardsim.games.poker.ranges.subsets import all_sets, as_hands
from cardsim.games.poker.ranges.weighted import Range
from cardsim.games.poker.variants import Variant
from cardsim.model.cards import SUIT_SYMBOLS, VALUE_LETTERS, Card, Suit
from cardsim.text.located import Text

Combo: TypeAlias = tuple[int, int]
"""The `card_code` of two cards, the higher first."""

_EVERY_COMBO = [(a, b) for a in range(52) for b in range(a)]
_ANY_HAND = ("RANDOM", "*", "**", "ANY", "ANYTWO", "ANYTWOCARDS")
_VALUE, _SUIT, _WILDCARD = f"[{VALUE_LETTERS}]", f"[SHDC{SUIT_SYMBOLS}]", "[X?*]"
_CLASS = re.compile(f"({_VALUE})({_VALUE})([SO]?)")
_COMBO = re.compile(f"({CARD})({CARD})")
_CARD_AND_ANY = re.compile(f"({CARD}){UNKNOWN_CARD}")
_VALUE_AND_ANY = re.compile(f"({_VALUE}){_WILDCARD}(?:([SO])|{_WILDCARD}{_WILDCARD})?")
_PARTLY_KNOWN = re.compile(f"({_VALUE}|{_WILDCARD})({_SUIT}|{_WILDCARD})" * 2)


class _HandClass(NamedTuple):
    """Hands such as `AK`, `AKs` or `AhKd`. `suits` is empty, `s`, `o`, or the letters of both cards' suits."""

    high: int
    low: int
    suits: str

    def combos(self) -> list[Combo]:
        if len(self.suits) == 2:
            first, second = map(Suit.from_letter, self.suits)
            a, b = 4 * self.high + first, 4 * self.low + second
            return [(max(a, b), min(a, b))]
        pairs = itertools.product(range(4 * self.high, 4 * self.high + 4), range(4 * self.low, 4 * self.low + 4))
        return [(a, b) for a, b in pairs if a > b and self.suits != ("o" if a % 4 == b % 4 else "s")]

    def __str__(self) -> str:
        high, low = VALUE_LETTERS[self.high], VALUE_LETTERS[self.low]
        return high + self.suits[0] + low + self.suits[1] if len(self.suits) == 2 else high + low + self.suits


def read_item(item: Text, variant: Variant, remarks: list[Remark]) -> list[Combo]:
    """The combos of an item that has no weight and no operator."""
    written = "".join(item.value.upper().split()).replace("10", "T")
    if BAND.match(item.value):
        sets = all_sets(2)[PercentBand.read(item, variant).table(variant)]
        combos = [(hand & 255, hand >> 8) for hand in as_hands(sets, 2).tolist()]
    elif written in _ANY_HAND:
        combos = _EVERY_COMBO
    elif re.search("[X?*._]", written):
        combos = _with_unknowns(written, item)
    else:
        combos = [combo for hands in _classes(written, item, remarks) for combo in hands.combos()]
    if combos and all(low < 4 * (variant.lowest_value - 2) for _, low in combos):
        remarks.append(Remark(item, "low cards in a short deck", f"a short deck has no hand of {item.quoted}"))
    return combos


def write_combos(combos: Range) -> str:
    """A range as a list of items. A class such as `AKs` is written whole if all its combos have one weight."""
    listed = zip(combos.hands.tolist(), combos.levels.tolist(), strict=True)
    weights, items = {(hand & 255, hand >> 8): combos.weights[level] for hand, level in listed}, []
    for high, low in itertools.combinations_with_replacement(range(12, -1, -1), 2):
        for hands in (_HandClass(high, low, suits) for suits in (("",) if high == low else "so")):
            held = {write_cards(combo): weights[combo] for combo in hands.combos() if combo in weights}
            if len(held) == len(hands.combos()) and len(set(held.values())) == 1:
                held = {str(hands): held.popitem()[1]}
            items += [name if weight == 1 else f"{name}:{float(weight):g}" for name, weight in held.items()]
    return ",".join(items)


def _with_unknowns(written: str, item: Text) -> list[Combo]:
    """The combos of `Ah??`, `Ax`, `Axs`, `Ahxh` or `A?K?`, in which `x`, `?` or `*` is any card, value or suit."""
    suited = ""
    if match := _CARD_AND_ANY.fullmatch(written):
        first, second = {card_code(Card.from_letters(match[1]))}, _cards()
    elif match := _VALUE_AND_ANY.fullmatch(written):
        first, second, suited = _cards(match[1]), _cards(), match[2]
    elif match := _PARTLY_KNOWN.fullmatch(written):
        if match[2] == match[4] == "X" and match[1] != match[3] and {match[1], match[3]} <= set(VALUE_LETTERS):
            values = match[1] + match[3]
            raise item.marked_error(
                f"the x of {item.quoted} may be one suit or any: write {values}s for suited cards, or {values} for all"
            )
        first, second = _cards(match[1], match[2]), _cards(match[3], match[4])
    else:
        raise _not_a_hand(item)
    pairs = {(max(a, b), min(a, b)) for a in first for b in second if a != b}
    return [(a, b) for a, b in sorted(pairs) if suited != ("O" if a % 4 == b % 4 else "S")]


def _cards(value: str = "?", suit: str = "?") -> set[int]:
    """The cards that have a value and a suit. Either may be a wildcard."""
    ranks = [VALUE_LETTERS.index(value)] if value in VALUE_LETTERS else range(13)
    suits = range(4) if re.fullmatch(_WILDCARD, suit) else [Suit.from_letter(suit)]
    return {4 * rank + own for rank in ranks for own in suits}


def _classes(written: str, item: Text, remarks: list[Remark]) -> Iterator[_HandClass]:
    """The classes of an item that is one class, a span such as `A5s-A2s`, or an open span such as `TT+`.

    The two ends of the span are found first. Between them, either the top card stays or both cards climb together.
    """
    first, dash, second = written.partition("-")
    a = _class(first if dash else first.removesuffix("+"), item)
    if dash:
        b = _class(second, item)
    elif not first.endswith("+"):
        b = a
    elif a.high == a.low:
        b = _HandClass(12, 12, a.suits)
    else:
        b = a._replace(low=a.high - 1)
        if a == b and a.high < 12:
            message = (
                f"{item.quoted} is {a} alone, as its top card stays; {a}-{_HandClass(12, 11, a.suits)} would climb"
            )
            remarks.append(Remark(item, "connector with a plus", message))
    a, b = sorted((a, b))
    climbs = a.high - a.low == b.high - b.low
    if a.suits != b.suits or not (climbs or (a.high == b.high and b.low < b.high)):
        raise item.marked_error(
            f"the ends of {item.quoted} must be alike, with one top card or one gap: A5s-A2s, JTs-76s, JhJs-9h9s"
        )
    for step in range(b.low - a.low + 1):
        yield _HandClass(a.high + step * climbs, a.low + step, a.suits)


def _class(written: str, item: Text) -> _HandClass:
    if match := _COMBO.fullmatch(written):
        lower, higher = sorted(map(Card.from_letters, match.groups()))
        if lower == higher:
            raise item.marked_error(f"{item.quoted} has the {lower.name} twice")
        return _HandClass(higher.value - 2, lower.value - 2, higher.suit_letter + lower.suit_letter)
    match = _CLASS.fullmatch(written)
    if not match or (match[1] == match[2] and match[3]):
        raise _not_a_hand(item)
    low, high = sorted(map(VALUE_LETTERS.index, match.groups()[:2]))
    return _HandClass(high, low, match[3].lower())


def _not_a_hand(item: Text) -> InputError:
    hint = did_you_mean(item.value, ["random"]) or ": write items such as AsKh, TT+, AKs, A5s-A2s, 15%"
    return item.marked_error(f"{item.quoted} is not a hand or a part of a range{hint}")
