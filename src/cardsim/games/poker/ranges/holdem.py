"""Parse a hold'em range as it is pasted from other tools: `TT+!AA, AKs:0.5, {A5s-A2s}, [25]KQo[/25]`.

The parser is recursive descent, and works out the combos as it goes. Its grammar is:

    list   = items and tags such as [25], with commas, semicolons or blanks between them
    item   = factor, then any number of ":" factor or "!" factor, then perhaps a weight
    factor = a list in brackets or braces, or hands that `combos.read_item` expands
"""

import dataclasses
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from cardsim.errors import InputError
from cardsim.games.poker.notation.cards import CARD, UNKNOWN_CARD, write_cards
from cardsim.games.poker.ranges.combos import Combo, read_item
from cardsim.games.poker.ranges.likely_mistakes import holdem_mistakes
from cardsim.games.poker.ranges.ordering import ordering_name
from cardsim.games.poker.ranges.remarks import Remark
from cardsim.games.poker.ranges.weighted import Range
from cardsim.games.poker.ranges.weights import BRACKET, WEIGHT, Weights
from cardsim.games.poker.variants import Variant
from cardsim.text.located import Text

_Weighted: TypeAlias = dict[Combo, Fraction]

MAX_ITEMS = 5000
MAX_COMBOS = 100 * 1326
"""The most combos that a range's items may list. Repeats count, since each takes time."""
_MAX_BRACKETS = 20
_CLOSING = {"(": ")", "[": "]", "{": "}"}

_BLANKS = r"[^\S\n]*+"
_ENDS = r"(?![^\s,;\[\])}])"
_TWO_CARDS = rf"{CARD}{_BLANKS}{CARD}"
_HANDS = re.compile(
    rf"(?:{_TWO_CARDS}(?:\s*+-\s*+{_TWO_CARDS}|{_BLANKS}\+)?|{CARD}{_BLANKS}{UNKNOWN_CARD}|(?i:any two(?: cards)?))"
    r"(?![^\s,;\[\])}:@!])"
    r"|(?:(?i:top)\s++)?(?:[^\s,;:@!\[\]{}()-]|\s*+-\s*+|[^\S\n]++(?=[%+]))++"
)
_WEIGHT = re.compile(rf"{_BLANKS}(?P<mark>[:@])\s*+{WEIGHT}{_ENDS}")
_OPERATOR = re.compile(r"\s*+([:!])\s*+")
_SEPARATORS = re.compile(r"[\s,;]*+")
_TAG = re.compile(BRACKET)
_OPENING, _END_OF_ITEM, _REST_OF_ITEM = re.compile(r"[(\[{]"), re.compile(_ENDS), re.compile(r"[^\s,;]*+")
_ALL_UNKNOWN = re.compile(rf"\s*+(?:{UNKNOWN_CARD}\s*+){{1,2}}")


class RangeItem(NamedTuple):
    """One item of a range, with the weight of each of its combos."""

    text: Text
    combos: _Weighted


def read_combos(text: Text, variant: Variant) -> Range:
    """Read a range of hold'em or short deck."""
    reader = _HoldemParser(text, variant)
    hands = Range.of_combos(reader.whole())
    ordering = ordering_name(variant) if "%" in text.value else ""
    return dataclasses.replace(hands, ordering=ordering, remarks=tuple(reader.remarks))


def join_items(items: Iterable[RangeItem]) -> _Weighted:
    """The combos of all the items together.

    Where two items give a combo different weights, the narrower wins. It is an error if neither lies within the other.
    """
    owners: dict[Combo, RangeItem] = {}
    for item in sorted(items, key=lambda item: len(item.combos)):
        within: set[Text] = set()  # the items already found to lie within this one
        for combo, weight in item.combos.items():
            owner = owners.setdefault(combo, item)
            if owner.combos[combo] != weight and owner.text not in within:
                if not owner.combos.keys() < item.combos.keys():
                    earlier, later = sorted((owner.text, item.text), key=lambda text: text.start)
                    raise later.marked_error(
                        f"{later.quoted} and {earlier.quoted} give {write_cards(combo)} different weights, and "
                        "neither is the narrower: leave it out of one"
                    )
                within.add(owner.text)
    return {combo: owner.combos[combo] for combo, owner in owners.items()}


class _HoldemParser:
    """Parses one range, and gathers the remarks about it."""

    def __init__(self, text: Text, variant: Variant) -> None:
        self.remarks: list[Remark] = []
        self._text, self._variant, self._at = text, variant, text.start
        self._weights, self._items, self._combos = Weights(), 0, 0
        # `[99]` opens a weighted part, unless it is the whole range: then it is a pair of nines.
        self._tagged = not _TAG.fullmatch(text.value.strip())

    def whole(self) -> _Weighted:
        """The combos of the whole text."""
        if _ALL_UNKNOWN.fullmatch(self._text.value):
            return _HoldemParser(Text.of(self._text.source._replace(content="random")), self._variant).whole()
        items = self._list(0)
        if self._at < self._text.stop:
            raise Text(self._text.source, self._at, self._at + 1).marked_error("there is no bracket for this to close")
        self.remarks += [*self._weights.close(), *holdem_mistakes([item.text for item in items])]
        return join_items(items)

    def _list(self, depth: int) -> list[RangeItem]:
        """The items up to a closing bracket, or the end."""
        items: list[RangeItem] = []
        while self._take(_SEPARATORS) and self._at < self._text.stop and self._next() not in ")]}":
            if self._tagged and (tag := self._take(_TAG)):
                self._count(0)
                self._weights.read_bracket(tag, self._since(tag.start()))
            else:
                items.append(self._item(depth))
        return items

    def _item(self, depth: int) -> RangeItem:
        start, combos = self._at, self._factor(self._at, depth)
        while not (given := self._take(_WEIGHT)) and (operator := self._take(_OPERATOR)):
            other, inside = self._factor(start, depth), operator[1] == ":"
            self._count(len(combos))
            combos = {
                combo: weight * other[combo] if inside else weight
                for combo, weight in combos.items()
                if bool(other.get(combo)) == inside
            }
            if not combos:
                self.remarks.append(Remark(empty := self._since(start), None, f"no hand fits {empty.quoted}"))
        if not self._take(_END_OF_ITEM):
            raise self._unreadable(start)
        text = self._since(start)
        if given and given["mark"] == ":" and re.fullmatch("[2-9]{2}", given["weight"]) and not given["in_percent"]:
            number = given["weight"]
            raise text.marked_error(
                f"the {number} of {text.quoted} may be a weight or a hand: "
                f"write :0.{number} for the weight, or :({number}) for the combos that are in both"
            )
        weight = self._weights.of_item(given, text)
        return RangeItem(text, combos if weight == 1 else {combo: own * weight for combo, own in combos.items()})

    def _factor(self, item_start: int, depth: int) -> _Weighted:
        if opening := self._take(_OPENING):
            bracket = self._since(opening.start())
            if depth == _MAX_BRACKETS:
                raise bracket.marked_error(f"a range may have brackets {_MAX_BRACKETS} deep, and this has more")
            closing, combos = _CLOSING[opening[0]], {}
            if self._text.source.content.find(closing, self._at, self._text.stop) >= 0:
                with self._weights.group():
                    combos = join_items(self._list(depth + 1))
            if self._next() != closing:
                raise bracket.marked_error("this bracket is never closed; in a shell, a hand with blanks needs quotes")
            self._at += 1
        elif hands := self._take(_HANDS):
            combos = dict.fromkeys(read_item(self._since(hands.start()), self._variant, self.remarks), Fraction(1))
        else:
            raise self._unreadable(item_start)
        self._count(len(combos))
        return combos

    def _count(self, combos: int) -> None:
        """Count one more item with this many combos, and refuse a range that has grown too long."""
        self._items, self._combos, here = self._items + 1, self._combos + combos, self._since(self._at)
        if self._items > MAX_ITEMS:
            raise here.error(f"a range may have {MAX_ITEMS:,} items, and {self._text.quoted} has more")
        if self._combos > MAX_COMBOS:
            raise here.error(f"a range may list {MAX_COMBOS:,} combos with repeats, and {self._text.quoted} lists more")

    def _unreadable(self, start: int) -> InputError:
        """The error for an item that cannot be read, which begins at `start`."""
        self._take(_REST_OF_ITEM)
        item = self._since(start)
        if item.value.startswith("!"):
            advice = "'!' stands between two parts, as in 22+!AA, or *!AA for all other hands"
        else:
            advice = "write a weight as AKs:0.5 or AKs@50, and commas between items"
        return item.marked_error(f"{item.quoted} is not part of a range: {advice}")

    def _next(self) -> str:
        return self._text.source.content[self._at : min(self._at + 1, self._text.stop)]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Match a pattern at the current position, and move past it if it matches."""
        if match := pattern.match(self._text.source.content, self._at, self._text.stop):
            self._at = match.end()
        return match

    def _since(self, start: int) -> Text:
        """The text from `start` to the current position."""
        return Text(self._text.source, start, self._at)
