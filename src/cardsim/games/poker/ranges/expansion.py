"""From a tree of patterns to the hands that fit it."""

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from cardsim.games.poker.notation import SPADES
from cardsim.games.poker.ranges.macros import HAND_MACROS
from cardsim.games.poker.ranges.ordering import Band, ordered_cards, ordering_name
from cardsim.games.poker.ranges.patterns import Either, Narrowed, Node, PatternReader, Patterns, Place
from cardsim.games.poker.ranges.subsets import Array, as_hands, as_sets, batches, grow, number
from cardsim.games.poker.ranges.weighted import MOST_LISTED, Range
from cardsim.games.poker.variants import Variant
from cardsim.model.text import Text

_FREE = Place(2**52 - 1)
_MOST_FITS = 100_000_000
"""Wide choices that overlap fit each hand in many ways. So many take some seconds to go through."""
_MOST_LEVELS = 255
_BATCH = 1 << 15
_CARDS = np.arange(52)
_SAME_RANK, _SAME_SUIT, _BELOW = 15 << (_CARDS & ~3), SPADES << (_CARDS & 3), (1 << _CARDS) - 1


def read_patterns(text: Text, variant: Variant) -> Range:
    """A range in ProPokerTools' notation. A hand that fits several items has the largest of their weights."""
    reader, parts = PatternReader(text, variant), dict[Fraction, list[Node]]()
    for node, weight in reader.items():
        parts.setdefault(weight, []).append(node)
    weights = sorted({Fraction(0), *parts})
    if len(weights) > _MOST_LEVELS:
        raise text.error(f"the range {text.quoted} has more than {_MOST_LEVELS - 1} different weights")
    everything = Either(tuple(itertools.chain(*parts.values())))
    for leaf in _leaves(everything):
        if isinstance(leaf, Patterns) and not any(
            True for places in leaf.patterns for _ in _expand(places, len(places), leaf.text, _MOST_FITS)
        ):
            raise leaf.text.marked_error(f"no hand fits {leaf.text.quoted}")
    cards = variant.hole if variant.board else _longest(everything, variant)
    space = _Sequences(cards, variant, everything, text) if variant.hole == 7 else _Sets(cards, variant)
    levels = np.zeros(space.size, np.uint8)
    for level, weight in list(enumerate(weights))[1:]:
        levels[_fits(Either(tuple(parts[weight])), space)] = level
    ordering = ordering_name(variant) if any(isinstance(leaf, Band) for leaf in _leaves(everything)) else ""
    hands = space.range(tuple(weights), levels)
    return dataclasses.replace(hands, spelling=reader.spelling, ordering=ordering, named_suits=frozenset(reader.suits))


def _leaves(node: Node, *, leading: bool = False) -> Iterator[Patterns | Band | str]:
    """All of a tree's, or only those that are not narrowing another."""
    if isinstance(node, Either | Narrowed):
        parts = (
            node.parts if isinstance(node, Either) else (node.first, *(() if leading else (n for _, n in node.rest)))
        )
        for part in parts:
            yield from _leaves(part, leading=leading)
    else:
        yield node


def _longest(node: Node, variant: Variant) -> int:
    """How many cards a range speaks of, where the rest are dealt afterwards."""
    leaves = list(_leaves(node))
    sizes = [len(leaf.patterns[0]) if isinstance(leaf, Patterns) else 3 * isinstance(leaf, Band) for leaf in leaves]
    return max(2, *sizes) if any(sizes) else 3 if variant.hole == 7 else variant.hole


def _fits(node: Node, space: "_Sets | _Sequences") -> Array:
    """Whether each of a space's hands is in a tree's range."""
    match node:
        case Patterns():
            return space.fit([node])
        case Band():
            return space.band(node)
        case str():
            return space.test(HAND_MACROS[node])
        case Either(parts):
            found = space.fit([part for part in parts if isinstance(part, Patterns)])
            for part in parts:
                if not isinstance(part, Patterns):
                    found |= _fits(part, space)
            return found
        case Narrowed(text, first, rest):
            found = _fits(first, space)
            for inside, part in rest:
                found &= _fits(part, space) == inside
            if not found.any():
                raise text.marked_error(f"no hand fits {text.quoted}")
            return found


class _Sets:
    """All the hands of a size, where the order of their cards does not count."""

    def __init__(self, cards: int, variant: Variant) -> None:
        self.size, self._cards, self._variant = math.comb(52, cards), cards, variant

    def fit(self, leaves: Sequence[Patterns]) -> Array:
        """Short patterns mark small sets, and every set that holds a marked one is then marked too."""
        found = np.zeros(1, bool)
        patterns = [(leaf.text, [p for p in pattern if p != _FREE]) for leaf in leaves for pattern in leaf.patterns]
        for size in range(self._cards + 1):
            for text, places in patterns:
                for hands in _expand(places, size, text, _MOST_FITS) if len(places) == size else ():
                    found[number(as_sets(hands, size), size)] = True
            if size < self._cards:
                found = grow(found, size, np.logical_or) if found.any() else np.zeros(math.comb(52, size + 1), bool)
        return found

    def band(self, band: Band) -> Array:
        return band.table(self._variant)

    def test(self, holds: Callable[[Array], Array]) -> Array:
        return np.concatenate([holds(sets) for sets in batches(self._cards)])

    def range(self, weights: tuple[Fraction, ...], levels: Array) -> Range:
        return Range.of_table(self._cards, weights, levels)


class _Sequences:
    """Stud's hands, in which the order counts after the first two cards. It has those that a range might hold."""

    def __init__(self, cards: int, variant: Variant, whole: Node, text: Text) -> None:
        self._cards, self._variant, self._hands = cards, variant, np.zeros(0, np.int64)
        for leaf in _leaves(whole, leading=True):
            for pattern in leaf.patterns if isinstance(leaf, Patterns) else [()]:
                self._hands = np.union1d(self._hands, self._list(pattern, cards, text))
                if len(self._hands) > MOST_LISTED:
                    raise _too_wide(text)
        self.size = len(self._hands)

    def fit(self, leaves: Sequence[Patterns]) -> Array:
        found = np.zeros(self.size, bool)
        for pattern in (pattern for leaf in leaves for pattern in leaf.patterns):
            first, second = self._hands & 255, self._hands >> 8 & 255
            for hands in (self._hands, self._hands & ~0xFFFF | first << 8 | second):
                fits = np.ones(self.size, bool)
                for place in range(len(pattern)):
                    fits &= _choices(pattern, place, hands, 0) >> (hands >> 8 * place & 63) & 1 == 1
                found |= fits
        return found

    def band(self, band: Band) -> Array:
        size = ordered_cards(self._variant)
        within: Array = band.table(self._variant)[number(as_sets(self._hands, size), size)]
        return within

    def test(self, holds: Callable[[Array], Array]) -> Array:
        return holds(as_sets(self._hands, self._cards))

    def range(self, weights: tuple[Fraction, ...], levels: Array) -> Range:
        order = np.argsort(levels, kind="stable")[self.size - np.count_nonzero(levels) :]
        return Range(self._cards, weights, self._hands[order].tobytes(), levels[order], ordered=True)

    def _list(self, pattern: Sequence[Place], cards: int, text: Text) -> Array:
        """The hands that fit a pattern, each with the higher of its first two cards first."""
        places = [*pattern, *[_FREE] * (cards - len(pattern))]
        hands = np.concatenate([np.zeros(0, np.int64), *_expand(places, 2, text, 2 * MOST_LISTED)])
        ordered: Array = hands & ~0xFFFF | as_hands(as_sets(hands, 2), 2)
        return ordered


def _expand(places: Sequence[Place], unordered: int, text: Text, most: int) -> Iterator[Array]:
    """The hands that have a fitting card in each place. The order of the first so many does not count."""
    waiting = [(0, np.zeros(1, np.int64))]
    while waiting:
        place, hands = waiting.pop()
        if (most := most - len(hands)) < 0:
            raise _too_wide(text)
        if place == len(places):
            yield hands
            continue
        choices = _choices(places, place, hands, unordered).astype("<i8")
        hand, card = np.divmod(np.flatnonzero(np.unpackbits(choices.view(np.uint8), bitorder="little")), 64)
        hands = hands[hand] | card << 8 * place
        waiting += [(place + 1, hands[start : start + _BATCH]) for start in range(0, len(hands), _BATCH)]


def _choices(places: Sequence[Place], place: int, hands: Array, unordered: int) -> Array:
    """The set of cards that can follow each hand's earlier ones."""
    own, choices = places[place], np.full(len(hands), places[place].cards, np.int64)
    for earlier, other in enumerate(places[:place]):
        allowed = ~(1 << _CARDS)
        if own.rank and other.rank:
            allowed &= _SAME_RANK if own.rank == other.rank else ~_SAME_RANK
        if own.suit and other.suit:
            allowed &= _SAME_SUIT if own.suit == other.suit else ~_SAME_SUIT
        if own.braces and own.braces == other.braces:
            allowed &= ~_SAME_RANK
        if place < unordered and _interchangeable(places, own, other):
            allowed &= _BELOW  # one of their two orders is enough
        choices &= allowed[hands >> 8 * earlier & 63]
    return choices


def _interchangeable(places: Sequence[Place], a: Place, b: Place) -> bool:
    """Whether two places ask the same. A letter that stands once only says that its card differs from the others."""

    def alike(letters: list[str], own: str, other: str) -> bool:
        return own == other or bool(own and other and letters.count(own) == letters.count(other) == 1)

    ranks, suits = [place.rank for place in places], [place.suit for place in places]
    return (a.cards, a.braces) == (b.cards, b.braces) and alike(ranks, a.rank, b.rank) and alike(suits, a.suit, b.suit)


def _too_wide(text: Text) -> Exception:
    return text.marked_error(f"{text.quoted} fits too many hands to go through: narrow it, or leave out its last cards")
