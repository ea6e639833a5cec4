"""Expand the syntax tree of a range in ProPokerTools' notation into its hands.

The work is done on a *space*: an array of all the hands that the range might hold. Each node of the tree becomes an
array of booleans over that space, and `,`, `:` and `!` are then union, intersection and difference. Where the order
of the cards does not matter, the space is every set of cards. In stud and for a whole board that would be far too
large, so the space lists only the hands that fit a pattern before a `:` or `!`.

Each hand ends up with a *level*: the index of its weight among the sorted weights, which is 0 if it is not in the
range. A range that would take more than some seconds is refused before any of this starts.
"""

import dataclasses
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from cardsim.errors import InputError
from cardsim.games.poker.ranges.fitting import choices_for, estimate_fits, fitting_hands
from cardsim.games.poker.ranges.macros import HAND_MACROS, OF_FOUR_CARDS
from cardsim.games.poker.ranges.ordering import PercentBand, ordered_cards, ordering_name
from cardsim.games.poker.ranges.patterns import PatternReader
from cardsim.games.poker.ranges.remarks import Remark
from cardsim.games.poker.ranges.subsets import Array, as_hands, as_sets, batches, combine_subsets, set_index
from cardsim.games.poker.ranges.tree import CardPattern, Narrowed, Node, Patterns, UnionOf
from cardsim.games.poker.ranges.weighted import MAX_LISTED, Range
from cardsim.games.poker.variants import Variant
from cardsim.text.located import Text

BOARD = Variant("the board", 5, 0)
"""Stands in for the variant where a range describes boards. Their order matters after the flop."""

_ANY_CARD = CardPattern(2**52 - 1)
_MAX_FITS = 100_000_000
"""The most hands, with repeats, that the patterns may match. Overlapping choices match a hand in many orders."""
_MAX_LISTED_FITS = 5 * MAX_LISTED
"""The same for ordered hands, where it is lower because the hands must be sorted."""
_ENCLOSED = re.compile(
    r"\s*+(?:\{((?:[^{}]++|\{[^{}]*+\})++)\}|\[(?![\s0-9AKQJTakqjt]*+\])((?:[^\[\]]++|\[[^\[\]]*+\])++)\])\s*+"
)
"""A text that is wholly in braces, or wholly in square brackets that hold more than ranks."""
_MAX_LEVELS = 255
_MAX_VISITS = 2_000_000_000
"""The limit on hands times passes over them. Each macro, percentage, bracket, `:`, `!` and weight takes one pass."""
_ORDERED_VISITS = 20
"""Among ordered hands each pattern is also tested on every hand, which takes as long as this many passes."""


def read_patterns(text: Text, variant: Variant) -> Range:
    """Read a range in ProPokerTools' notation. If that fails and it is all in brackets or braces, try without them."""
    try:
        return _read(text, variant)
    except InputError:
        enclosed = _ENCLOSED.fullmatch(text.source.content, text.start, text.stop)
        if not enclosed:
            raise
    return _read(Text(text.source, *enclosed.span(enclosed.lastindex or 0)), variant)


def _read(text: Text, variant: Variant) -> Range:
    """Parse a range and expand it. A hand that fits several items gets the largest of their weights."""
    reader, parts, first_items = PatternReader(text, variant), dict[Fraction, list[Node]](), dict[Fraction, Text]()
    for item, node, weight in reader.items():
        parts.setdefault(weight, []).append(node)
        first_items.setdefault(weight, item)
    weights = sorted({Fraction(0), *parts})
    if len(weights) > _MAX_LEVELS:
        raise text.error(f"the range {text.quoted} has more than {_MAX_LEVELS - 1} different weights")
    everything = UnionOf(tuple(itertools.chain(*parts.values())))
    cards = variant.hole if variant.board else _cards_described(everything, variant)
    ordered_from = 2 if variant.is_stud else 3 if variant is BOARD and cards > 3 else 0
    _check_effort(everything, len(parts), cards, ordered_from, variant, text)
    _check_patterns_can_fit(everything, noun := "board" if variant is BOARD else "hand")
    space = (
        _OrderedSpace(cards, ordered_from, variant, everything, text)
        if ordered_from
        else _UnorderedSpace(cards, variant)
    )
    levels = np.zeros(space.size, np.uint8)
    empty, remarks = list[Text](), reader.remarks
    # The heaviest items go first, and a hand keeps the first level that it is given.
    for level, weight in reversed(list(enumerate(weights))):
        if weight in parts:
            fits = _members(UnionOf(tuple(parts[weight])), space, empty)
            if not (new := fits & (levels == 0)).any() and fits.any():
                remarks.append(_outweighed(first_items[weight]))
            levels[new] = level
    if empty and not levels.any():
        raise empty[0].marked_error(f"no {noun} fits {empty[0].quoted}")
    remarks += [Remark(part, None, f"no {noun} fits {part.quoted}") for part in empty]
    ordering = ordering_name(variant) if any(isinstance(leaf, PercentBand) for leaf in _leaves(everything)) else ""
    return dataclasses.replace(
        space.range(tuple(weights), levels),
        spelling=reader.spelling,
        ordering=ordering,
        named_suits=frozenset(reader.suits),
        remarks=tuple(remarks),
    )


def _check_patterns_can_fit(whole: Node, noun: str) -> None:
    """Refuse a pattern that no hand can fit, such as `AsAs`."""
    for leaf in _leaves(whole):
        if isinstance(leaf, Patterns):
            found = (
                hands for pattern in leaf.patterns for hands in fitting_hands(_without_wildcards(pattern), len(pattern))
            )
            if next(found, None) is None:
                raise leaf.text.marked_error(f"no {noun} fits {leaf.text.quoted}")


def _outweighed(item: Text) -> Remark:
    message = (
        f"the weight of {item.quoted} changes nothing, since a hand has the largest weight of the items that it fits; "
        "leave these hands out of the wider item with '!', as in *!AA,AA@50"
    )
    return Remark(item, "outweighed item", message)


def _check_effort(whole: Node, weights: int, cards: int, ordered_from: int, variant: Variant, text: Text) -> None:
    """Refuse at once a range that would take long to work out."""
    fits, patterns = 0.0, 0
    for leaf in _leaves(whole):
        for pattern in leaf.patterns if isinstance(leaf, Patterns) else ():
            fits, patterns = fits + estimate_fits(_without_wildcards(pattern), len(pattern)), patterns + 1
            if fits > _MAX_FITS:
                raise _too_wide(text)
    hands: float = math.comb(52, cards)
    if ordered_from:
        listed = 0.0
        for pattern in _listed_patterns(whole, cards):
            listed += (own := estimate_fits(pattern, ordered_from))
            if own > 2 * MAX_LISTED or listed > _MAX_LISTED_FITS:
                raise _too_wide(text)
        hands = min(listed, MAX_LISTED, math.perm(52, cards) // math.factorial(ordered_from))
    if (passes := weights + _passes(whole) + bool(ordered_from) * _ORDERED_VISITS * patterns) * hands > _MAX_VISITS:
        raise text.error(
            f"the range {text.quoted} has too many parts for {variant.title}: "
            f"it takes {passes:,} passes over the hands, and {int(_MAX_VISITS / hands):,} is the most"
        )


def _passes(node: Node) -> int:
    """How many passes over the space `_members` makes for a node. The plain patterns of one list share a pass."""
    if isinstance(node, UnionOf):
        return 1 + sum(_passes(part) for part in node.parts if not isinstance(part, Patterns))
    return _passes(node.first) + sum(_passes(part) for _, part in node.rest) if isinstance(node, Narrowed) else 1


def _without_wildcards(pattern: Sequence[CardPattern]) -> list[CardPattern]:
    """A pattern without the cards that may be anything."""
    return [card for card in pattern if card != _ANY_CARD]


def _listed_patterns(whole: Node, cards: int) -> list[tuple[CardPattern, ...]]:
    """Patterns that between them match every hand of an ordered range, each with wildcards up to its full length."""
    leaves = _leaves(whole, leading=True)
    patterns = (pattern for leaf in leaves for pattern in (leaf.patterns if isinstance(leaf, Patterns) else [()]))
    return list(dict.fromkeys((*pattern, *[_ANY_CARD] * cards)[:cards] for pattern in patterns))


def _leaves(node: Node, *, leading: bool = False) -> Iterator[Patterns | PercentBand | str]:
    """The leaves of a tree. With `leading`, leave out those after a `:` or `!`, which can only take hands away."""
    if isinstance(node, UnionOf | Narrowed):
        parts = (
            node.parts if isinstance(node, UnionOf) else (node.first, *(() if leading else (n for _, n in node.rest)))
        )
        for part in parts:
            yield from _leaves(part, leading=leading)
    else:
        yield node


def _cards_described(node: Node, variant: Variant) -> int:
    """In a game with no board, how many cards of a hand the range describes. The rest are dealt afterwards.

    That is the length of its longest pattern, and at least 2. A percentage describes the first three cards.
    For a board it is at least the flop, and wildcards at the end do not count.
    """
    leaves = list(_leaves(node))
    if variant is BOARD:
        patterns = (pattern for leaf in leaves if isinstance(leaf, Patterns) for pattern in leaf.patterns)
        return max([3, *(place for one in patterns for place, card in enumerate(one, 1) if card != _ANY_CARD)])
    sizes = [len(leaf.patterns[0]) for leaf in leaves if isinstance(leaf, Patterns)]
    sizes += [3 for leaf in leaves if isinstance(leaf, PercentBand)]
    if any(sizes):
        return max(2, *sizes)
    return 3 if variant.is_stud else variant.hole  # it has only macros


def _members(node: Node, space: "_UnorderedSpace | _OrderedSpace", empty: list[Text]) -> Array:
    """Whether each hand of a space lies in a node. Parts that `:` or `!` leave with no hand are added to `empty`."""
    match node:
        case Patterns():
            return space.fit([node])
        case PercentBand():
            return space.band(node)
        case str():  # a macro's name
            return space.macro(node)
        case UnionOf(parts):
            found = space.fit([part for part in parts if isinstance(part, Patterns)])
            for part in parts:
                if not isinstance(part, Patterns):
                    found |= _members(part, space, empty)
            return found
        case Narrowed(text, first, rest):
            found = _members(first, space, empty)
            for inside, part in rest:  # `inside` is True after `:`, and False after `!`
                found &= _members(part, space, empty) == inside
            if not found.any():
                empty.append(text)
            return found


class _UnorderedSpace:
    """Every set of cards of one size, by `set_index`. It serves the games that ignore the order of the cards."""

    def __init__(self, cards: int, variant: Variant) -> None:
        self.size, self._cards, self._variant = math.comb(52, cards), cards, variant
        self._tested: dict[str, Array] = {}

    def fit(self, leaves: Sequence[Patterns]) -> Array:
        """Whether each hand fits any of some patterns.

        The work goes up by size. A pattern of two cards marks sets of two; each set of three that contains a marked one
        is then marked, along with those that fit a pattern of three; and so on.
        """
        found = np.zeros(1, bool)
        patterns = [_without_wildcards(pattern) for leaf in leaves for pattern in leaf.patterns]
        for size in range(self._cards + 1):
            for pattern in patterns:
                for hands in fitting_hands(pattern, size) if len(pattern) == size else ():
                    found[set_index(as_sets(hands, size), size)] = True
            if size < self._cards:
                found = (
                    combine_subsets(found, size, np.logical_or)
                    if found.any()
                    else np.zeros(math.comb(52, size + 1), bool)
                )
        return found

    def band(self, band: PercentBand) -> Array:
        return band.table(self._variant)

    def macro(self, name: str) -> Array:
        if name not in self._tested:
            cards = 4 if self._variant.board and name in OF_FOUR_CARDS else self._cards
            found = np.concatenate([HAND_MACROS[name](sets) for sets in batches(cards)])
            for size in range(cards, self._cards):
                found = combine_subsets(found, size, np.logical_or)
            self._tested[name] = found
        return self._tested[name].copy()

    def range(self, weights: tuple[Fraction, ...], levels: Array) -> Range:
        return Range.of_table(self._cards, weights, levels)


class _OrderedSpace:
    """The hands that a range might hold, sorted, where the order of the cards matters except among the first few.

    A hand is an integer with a byte for each card, the first card lowest.
    """

    def __init__(self, cards: int, ordered_from: int, variant: Variant, whole: Node, text: Text) -> None:
        self._cards, self._ordered_from, self._variant = cards, ordered_from, variant
        patterns = _listed_patterns(whole, cards)
        found = (hands for pattern in patterns for hands in fitting_hands(pattern, ordered_from))
        hands = np.concatenate([np.zeros(0, np.int64), *map(self._highest_first, found)])
        hands.sort()
        self._hands = hands[np.diff(hands, prepend=-1) != 0]
        if len(self._hands) > MAX_LISTED:
            raise _too_wide(text)
        self.size = len(self._hands)

    def fit(self, leaves: Sequence[Patterns]) -> Array:
        found = np.zeros(self.size, bool)
        for pattern in (pattern for leaf in leaves for pattern in leaf.patterns):
            for order in itertools.permutations(range(self._ordered_from)):
                moved = ((self._hands >> 8 * old & 255) << 8 * new for new, old in enumerate(order))
                hands = sum(moved, self._hands & -1 << 8 * self._ordered_from)
                fits = np.ones(self.size, bool)
                for position in range(min(len(pattern), self._cards)):
                    allowed = choices_for(pattern, position, hands, unordered=0)  # a bit for each card
                    card = (hands >> 8 * position) & 63
                    fits &= ((allowed >> card) & 1) == 1
                found |= fits
        return found

    def band(self, band: PercentBand) -> Array:
        size = ordered_cards(self._variant)
        within: Array = band.table(self._variant)[set_index(as_sets(self._hands, size), size)]
        return within

    def macro(self, name: str) -> Array:
        return HAND_MACROS[name](as_sets(self._hands, self._cards))

    def range(self, weights: tuple[Fraction, ...], levels: Array) -> Range:
        # The hands of level 0 are not in the range. They sort first, and are cut off.
        order = np.argsort(levels, kind="stable")[self.size - np.count_nonzero(levels) :]
        return Range(self._cards, weights, self._hands[order].tobytes(), levels[order], ordered_from=self._ordered_from)

    def _highest_first(self, hands: Array) -> Array:
        """The hands, with the cards that have no order sorted from the highest."""
        first = self._ordered_from
        ordered: Array = hands & -1 << 8 * first | as_hands(as_sets(hands, first), first)
        return ordered


def _too_wide(text: Text) -> InputError:
    return text.marked_error(f"{text.quoted} fits too many hands to go through: narrow it, or leave out its last cards")
