"""MonkerSolver's notation, in which the cards in brackets share a suit and all other suits differ: `(AQ)KJ`.

Such an item is a *class*: all the hands that differ only by a permutation of the suits. In a `.rng` file each hand is
on one line, and the next line has its weight and its expected value: `0.5;1250.0`.
"""

import dataclasses
import functools
import itertools
import math
import re
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from cardsim.errors import plural
from cardsim.games.poker.notation.cards import CARD, RANK, card_set, read_cards
from cardsim.games.poker.ranges.combos import read_item
from cardsim.games.poker.ranges.holdem import MAX_COMBOS, MAX_ITEMS, RangeItem, join_items
from cardsim.games.poker.ranges.remarks import Remark
from cardsim.games.poker.ranges.subsets import as_hands, set_index, suit_orders
from cardsim.games.poker.ranges.weighted import MAX_LISTED, Range
from cardsim.games.poker.ranges.weights import WEIGHT, Weights, rounded
from cardsim.games.poker.variants import Variant
from cardsim.model.cards import VALUE_LETTERS
from cardsim.text.located import Text

MAX_CHARACTERS = 40_000_000
"""A file of five-card Omaha's 134,459 classes has a tenth of that."""
_MAX_HANDS = 1_000_000
"""Six-card Omaha has 962,988 classes."""
_MAX_WEIGHTS = 65_535

_RNG_WEIGHT = r"(?P<weight_below>(?:[0-9][.,][0-9]{1,30}|[01])(?:[eE]-[0-9]{1,2})?)[^\S\n]*+"
_RNG_WEIGHT_LINE = re.compile(rf"\n[^\S\n]*+{_RNG_WEIGHT};[^\S\n]*+-?[0-9]++[.,][0-9]")
_ITEM = re.compile(
    rf"""(?P<hand>[^\s,;:@]++) (?: [^\S\n]*+ (?P<mark>[:@]) [^\S\n]*+ {WEIGHT} (?![^\s,;])
        | (?:[^\S\n]|;)*+ \n \s*+ {_RNG_WEIGHT} (?:;[^\n]*+)? (?![^\n]) | (?![^\s,;]) ) | [^\s,;]++""",
    re.VERBOSE,
)
_SUIT_GROUP = re.compile(rf"\({RANK}++\)|\[{RANK}++\]|{RANK}")
_CLASS = re.compile(f"(?:{_SUIT_GROUP.pattern})++")
_CARDS = re.compile(f"{CARD}++")


def looks_like_rng_file(text: Text) -> bool:
    """Whether a text has a line with a weight and an expected value near its start."""
    return bool(_RNG_WEIGHT_LINE.search(text.source.content, text.start, min(text.stop, text.start + 1000)))


def read_monker(text: Text, variant: Variant) -> Range:
    """A range of hold'em or Omaha. In Omaha, a hand that is listed twice has the larger weight."""
    if not variant.board:
        raise text.error(f"Monker's notation is for hold'em and Omaha, and this is {variant.title}")
    remarks: list[Remark] = []
    items = _items(text, MAX_ITEMS if variant.hole == 2 else _MAX_HANDS, remarks)
    hands = _holdem(items, variant, remarks) if variant.hole == 2 else _omaha(items, variant, text)
    return dataclasses.replace(hands, remarks=tuple(remarks))


def _items(text: Text, most: int, remarks: list[Remark]) -> Iterator[tuple[Text, Fraction]]:
    """Each hand with its weight. The first hand decides whether the weights are on lines of their own."""
    weights, is_rng, read_number = Weights(), False, functools.cache(rounded)
    for count, (match, item) in enumerate(text.find_all(_ITEM)):
        if count == most:
            raise item.error(f"a range in Monker's notation may have {most:,} items here, and this has more")
        if not match["hand"]:
            raise item.marked_error(f"{item.quoted} is not part of a range: write a weight as (AQ)KJ@50")
        hand, weight_below = Text(text.source, *match.span("hand")), match["weight_below"]
        if count == 0:
            is_rng = bool(weight_below)
        if is_rng and not weight_below:
            raise hand.marked_error(f"the line after {hand.quoted} must have its weight, from 0 to 1, as in 0.5;120.0")
        if weight_below and not is_rng:
            raise hand.marked_error(f"{hand.quoted} has its weight on the next line, and the hands before it do not")
        weight = read_number(weight_below.replace(",", ".")) if is_rng else weights.of_item(match, item)
        if weight > 1:
            raise hand.marked_error(f"the weight of {hand.quoted} is more than 1")
        yield hand, weight
    remarks += weights.close()


def _holdem(items: Iterator[tuple[Text, Fraction]], variant: Variant, remarks: list[Remark]) -> Range:
    """A range of two cards. Its items are those of the usual notation, and `(AK)` is another way to write `AKs`."""
    read, listed = list[RangeItem](), 0
    for hand, weight in items:
        if hand.value[0] in "([":
            sets = np.concatenate(list(suit_orders(np.array([_representative(hand, variant)]))))
            combos = [(pair & 255, pair >> 8) for pair in as_hands(np.unique(sets), 2).tolist()]
        else:
            combos = read_item(hand, variant, remarks)
        if (listed := listed + len(combos)) > MAX_COMBOS:
            raise hand.error(f"a range may list {MAX_COMBOS:,} combos with repeats, and this lists more")
        read.append(RangeItem(hand, dict.fromkeys(combos, weight)))
    return Range.of_combos(join_items(read))


def _omaha(items: Iterator[tuple[Text, Fraction]], variant: Variant, text: Text) -> Range:
    """A range of four cards or more. Each class is entered in the table under all 24 permutations of its suits."""
    classes, single_hands = list[tuple[int, Fraction]](), list[tuple[int, Fraction]]()
    for hand, weight in items:
        if _CARDS.fullmatch(hand.value):
            cards = [card.slot for card in read_cards(hand)]
            single_hands.append((_checked(card_set(cards), len(cards), hand, variant), weight))
        else:
            classes.append((_representative(hand, variant), weight))
    weights = sorted({Fraction(0), *(weight for _, weight in itertools.chain(classes, single_hands))})
    if len(weights) > _MAX_WEIGHTS:
        raise text.error(f"a range may have {_MAX_WEIGHTS:,} different weights, and this has more: round them")
    levels = {weight: level for level, weight in enumerate(weights)}
    table = np.zeros(math.comb(52, variant.hole), np.uint16)
    for listed in (classes, single_hands):
        sets = np.array([cards for cards, _ in listed], np.int64)
        own = np.array([levels[weight] for _, weight in listed], np.uint16)
        for exchanged in suit_orders(sets) if listed is classes else [sets]:
            np.maximum.at(table, set_index(exchanged, variant.hole), own)
    hands = Range.of_table(variant.hole, tuple(weights), table)
    if not hands.listed and hands.table is None:
        raise text.error(f"a range of over {MAX_LISTED:,} hands may have 255 different weights: round them")
    spelling = f"{plural(len(classes) + len(single_hands), 'item')} in Monker's notation"
    return dataclasses.replace(hands, spelling=spelling, named_suits=frozenset(range(4) if single_hands else ()))


def _representative(hand: Text, variant: Variant) -> int:
    """One hand of a class, as a set: its first group of cards is spades, its second hearts, and so on."""
    if not _CLASS.fullmatch(hand.value):
        raise hand.marked_error(
            f"{hand.quoted} is not a hand in Monker's notation, such as (AQ)KJ or AsQsKhJd; "
            "for patterns, use ProPokerTools' notation"
        )
    written = hand.value.upper().replace("10", "T").replace("0", "T")
    groups = [group.strip("()[]") for group in _SUIT_GROUP.findall(written)]
    if len(groups) > 4:
        raise hand.marked_error(f"{hand.quoted} needs {len(groups)} suits: put the cards of one suit in brackets")
    cards = [4 * VALUE_LETTERS.index(letter) + suit for suit, group in enumerate(groups) for letter in group]
    return _checked(sum({1 << card for card in cards}), len(cards), hand, variant)


def _checked(cards: int, count: int, hand: Text, variant: Variant) -> int:
    """The set of a hand's cards, if they are distinct and as many as the variant deals."""
    if count != variant.hole:
        raise hand.marked_error(
            f"{hand.quoted} has {plural(count, 'card')}, and {variant.title} deals {variant.hole}; "
            "Monker's notation names them all"
        )
    if cards.bit_count() < count:
        raise hand.marked_error(f"{hand.quoted} has the same card twice")
    return cards
