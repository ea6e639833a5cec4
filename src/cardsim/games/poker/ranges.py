"""Hold'em ranges as they are pasted from other tools: `TT+, AKs:0.5, A5s-A2s, [25]KQo[/25]`."""

import functools
import itertools
import logging
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from cardsim.games.poker.notation import card_code
from cardsim.model.cards import VALUE_LETTERS, Card
from cardsim.model.errors import did_you_mean
from cardsim.model.text import Text

Combo: TypeAlias = tuple[int, int]
"""Two cards as the kernels know them, the higher first."""

_NUMBER = r"(?:[0-9]{1,9}(?:\.[0-9]{0,12})?|\.[0-9]{1,12})"
_ITEM = re.compile(
    rf"\[(?P<closes>/)?(?P<percent>{_NUMBER})\]"
    rf"|(?P<hands>(?:[^\s,:@\[-]| *- *)+)(?: *(?P<mark>[:@]) *(?P<weight>{_NUMBER})(?=[\s,\[]|$))?(?=[\s,\[]|$)"
    r"|[^\s,]+"
)
_CLASS = re.compile(f"([{VALUE_LETTERS}])([{VALUE_LETTERS}])([SO]?)")
_COMBO = re.compile(f"([{VALUE_LETTERS}][SHDC])([{VALUE_LETTERS}][SHDC])")
ANY_HAND = ("RANDOM", "*", "**")
_log = logging.getLogger(__name__)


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


def read_range(text: Text) -> dict[Combo, Fraction]:
    """Each combo's weight. A combo may be listed twice, but not with two weights."""
    weights: dict[Combo, tuple[Fraction, Text]] = {}
    bracket: tuple[Fraction, Text] | None = None
    for match, item in text.find_all(_ITEM):
        if match["percent"]:
            share = Fraction(match["percent"]) / 100
            if bool(match["closes"]) != bool(bracket) or (bracket and bracket[0] != share):
                raise item.marked_error(f"{item.quoted} is out of place: write a weighted part as [50]AKs,QQ[/50]")
            bracket = None if bracket else (share, item)
            continue
        if not match["hands"]:
            raise item.marked_error(f"{item.quoted} is not part of a range: write a weight as AKs:0.5 or AKs@50")
        weight = Fraction(match["weight"] or 1) / (100 if match["mark"] == "@" else 1) * (bracket[0] if bracket else 1)
        if weight > 1:
            raise item.marked_error(
                f"the weight of {item.quoted} is too large: after ':' it is 0 to 1, and else a percent"
            )
        for combo in _combos(Text(item.source, *match.span("hands"))):
            earlier, other = weights.setdefault(combo, (weight, item))
            if earlier != weight:
                raise item.marked_error(f"{item.quoted} and {other.quoted} give {write_combo(combo)} different weights")
    if bracket:
        raise bracket[1].marked_error(f"{bracket[1].quoted} is never closed")
    return {combo: weight for combo, (weight, _) in sorted(weights.items()) if weight}


def write_range(weights: dict[Combo, Fraction]) -> str:
    """A range spelt out, by whole classes where it can be."""
    items = []
    for high, low in itertools.combinations_with_replacement(range(12, -1, -1), 2):
        for hands in (_Class(high, low, suits) for suits in (("",) if high == low else "SO")):
            held = {write_combo(combo): weights[combo] for combo in hands.combos() if combo in weights}
            if len(held) == len(hands.combos()) and len(set(held.values())) == 1:
                held = {str(hands): held.popitem()[1]}
            items += [name if weight == 1 else f"{name}:{float(weight):g}" for name, weight in held.items()]
    return ",".join(items)


def _combos(item: Text) -> list[Combo]:
    written = item.value.upper().replace(" ", "").replace("10", "T")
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
            _warn(f"{item.place}: warning: {item.quoted} is {a} alone, as its top card stays; {ladder} would climb")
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
        hint = did_you_mean(item.value, ["random"]) or ": write items such as AsKh, TT+, AKs, A5s-A2s"
        raise item.marked_error(f"{item.quoted} is not a hand or a part of a range{hint}")
    low, high = sorted(map(VALUE_LETTERS.index, match.groups()[:2]))
    return _Class(high, low, match[3])


def write_combo(combo: Combo) -> str:
    """`AhKd`."""
    return "".join(VALUE_LETTERS[card // 4] + "shdc"[card % 4] for card in combo)


@functools.cache
def _warn(message: str) -> None:
    _log.warning(message)
