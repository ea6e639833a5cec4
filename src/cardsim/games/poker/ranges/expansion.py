"""From a tree of patterns to the hands that fit it."""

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
from cardsim.games.poker.ranges.ordering import Band, ordered_cards, ordering_name
from cardsim.games.poker.ranges.patterns import PatternReader
from cardsim.games.poker.ranges.remarks import Remark
from cardsim.games.poker.ranges.subsets import Array, as_hands, as_sets, batches, grow, number
from cardsim.games.poker.ranges.tree import Either, Narrowed, Node, Patterns, Place
from cardsim.games.poker.ranges.weighted import MOST_LISTED, Range
from cardsim.games.poker.variants import Variant
from cardsim.text.located import Text

_FREE = Place(2**52 - 1)
_MOST_FITS = 100_000_000
"""Wide choices that overlap fit each hand in many ways. So many take some seconds to go through."""
_MOST_LISTED_FITS = 5 * MOST_LISTED
"""In stud the fits are sorted, which is slower."""
_ENCLOSED = re.compile(
    r"\s*+(?:\{((?:[^{}]++|\{[^{}]*+\})++)\}|\[(?![\s0-9AKQJTakqjt]*+\])((?:[^\[\]]++|\[[^\[\]]*+\])++)\])\s*+"
)
"""All of a text in braces, or in brackets that have more than ranks in them."""
_MOST_LEVELS = 255
_MOST_VISITS = 2_000_000_000
"""Each macro, percentage, bracket, `:`, `!` and weight looks at every hand once. So many looks take some seconds."""
_STUD_VISITS = 20
"""In stud each pattern looks at every hand too, and takes as long as so many of those."""


def read_patterns(text: Text, variant: Variant) -> Range:
    """A range in ProPokerTools' notation. Brackets or braces around it all, that mean nothing there, are left out."""
    try:
        return _read(text, variant)
    except InputError:
        enclosed = _ENCLOSED.fullmatch(text.source.content, text.start, text.stop)
        if not enclosed:
            raise
    return _read(Text(text.source, *enclosed.span(enclosed.lastindex or 0)), variant)


def _read(text: Text, variant: Variant) -> Range:
    """A hand that fits several items has the largest of their weights."""
    reader, parts, first_items = PatternReader(text, variant), dict[Fraction, list[Node]](), dict[Fraction, Text]()
    for item, node, weight in reader.items():
        parts.setdefault(weight, []).append(node)
        first_items.setdefault(weight, item)
    weights = sorted({Fraction(0), *parts})
    if len(weights) > _MOST_LEVELS:
        raise text.error(f"the range {text.quoted} has more than {_MOST_LEVELS - 1} different weights")
    everything = Either(tuple(itertools.chain(*parts.values())))
    cards = variant.hole if variant.board else _longest(everything, variant)
    _check_effort(everything, len(parts), cards, variant, text)
    for leaf in _leaves(everything):
        if isinstance(leaf, Patterns) and not any(
            True for places in leaf.patterns for _ in fitting_hands(_bound(places), len(places))
        ):
            raise leaf.text.marked_error(f"no hand fits {leaf.text.quoted}")
    space = _Sequences(cards, variant, everything, text) if variant.hole == 7 else _Sets(cards, variant)
    levels = np.zeros(space.size, np.uint8)
    empty, remarks = list[Text](), reader.remarks
    for level, weight in reversed(list(enumerate(weights))):
        if weight in parts:
            fits = _fits(Either(tuple(parts[weight])), space, empty)
            if not (free := fits & (levels == 0)).any() and fits.any():
                remarks.append(_outweighed(first_items[weight]))
            levels[free] = level
    if empty and not levels.any():
        raise empty[0].marked_error(f"no hand fits {empty[0].quoted}")
    remarks += [Remark(part, None, f"no hand fits {part.quoted}") for part in empty]
    ordering = ordering_name(variant) if any(isinstance(leaf, Band) for leaf in _leaves(everything)) else ""
    return dataclasses.replace(
        space.range(tuple(weights), levels),
        spelling=reader.spelling,
        ordering=ordering,
        named_suits=frozenset(reader.suits),
        remarks=tuple(remarks),
    )


def _outweighed(item: Text) -> Remark:
    message = (
        f"the weight of {item.quoted} changes nothing, since a hand has the largest weight of the items that it fits; "
        "leave these hands out of the wider item with '!', as in *!AA,AA@50"
    )
    return Remark(item, "outweighed item", message)


def _check_effort(whole: Node, weights: int, cards: int, variant: Variant, text: Text) -> None:
    """Refuse at once a range that would take long to work out."""
    stud, fits, patterns = variant.hole == 7, 0.0, 0
    for leaf in _leaves(whole):
        for places in leaf.patterns if isinstance(leaf, Patterns) else ():
            fits, patterns = fits + estimate_fits(_bound(places), len(places)), patterns + 1
            if fits > _MOST_FITS:
                raise _too_wide(text)
    hands: float = math.comb(52, cards)
    if stud:
        listed = 0.0
        for places in _listed_patterns(whole, cards):
            listed += (own := estimate_fits(places, 2))
            if own > 2 * MOST_LISTED or listed > _MOST_LISTED_FITS:
                raise _too_wide(text)
        hands = min(listed, MOST_LISTED, math.comb(52, 2) * math.perm(50, cards - 2))
    if (passes := weights + _passes(whole) + stud * _STUD_VISITS * patterns) * hands > _MOST_VISITS:
        raise text.error(
            f"the range {text.quoted} has too many parts for {variant.title}: "
            f"it takes {passes:,} passes over the hands, and {int(_MOST_VISITS / hands):,} is the most"
        )


def _passes(node: Node) -> int:
    """How many tables of all the hands `_fits` makes. The plain patterns of one list share theirs."""
    if isinstance(node, Either):
        return 1 + sum(_passes(part) for part in node.parts if not isinstance(part, Patterns))
    return _passes(node.first) + sum(_passes(part) for _, part in node.rest) if isinstance(node, Narrowed) else 1


def _bound(places: Sequence[Place]) -> list[Place]:
    """The places that not every card will fill."""
    return [place for place in places if place != _FREE]


def _listed_patterns(whole: Node, cards: int) -> list[tuple[Place, ...]]:
    """In stud, the patterns that between them hold every hand of a range, each with all its places."""
    leaves = _leaves(whole, leading=True)
    patterns = (pattern for leaf in leaves for pattern in (leaf.patterns if isinstance(leaf, Patterns) else [()]))
    return list(dict.fromkeys((*pattern, *[_FREE] * (cards - len(pattern))) for pattern in patterns))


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


def _fits(node: Node, space: "_Sets | _Sequences", empty: list[Text]) -> Array:
    """Whether each of a space's hands is in a tree's range. `empty` gains the parts in which `:` or `!` leave none."""
    match node:
        case Patterns():
            return space.fit([node])
        case Band():
            return space.band(node)
        case str():
            return space.macro(node)
        case Either(parts):
            found = space.fit([part for part in parts if isinstance(part, Patterns)])
            for part in parts:
                if not isinstance(part, Patterns):
                    found |= _fits(part, space, empty)
            return found
        case Narrowed(text, first, rest):
            found = _fits(first, space, empty)
            for inside, part in rest:
                found &= _fits(part, space, empty) == inside
            if not found.any():
                empty.append(text)
            return found


class _Sets:
    """All the hands of a size, where the order of their cards does not count."""

    def __init__(self, cards: int, variant: Variant) -> None:
        self.size, self._cards, self._variant = math.comb(52, cards), cards, variant
        self._tested: dict[str, Array] = {}

    def fit(self, leaves: Sequence[Patterns]) -> Array:
        """Short patterns mark small sets, and every set that holds a marked one is then marked too."""
        found = np.zeros(1, bool)
        patterns = [_bound(pattern) for leaf in leaves for pattern in leaf.patterns]
        for size in range(self._cards + 1):
            for places in patterns:
                for hands in fitting_hands(places, size) if len(places) == size else ():
                    found[number(as_sets(hands, size), size)] = True
            if size < self._cards:
                found = grow(found, size, np.logical_or) if found.any() else np.zeros(math.comb(52, size + 1), bool)
        return found

    def band(self, band: Band) -> Array:
        return band.table(self._variant)

    def macro(self, name: str) -> Array:
        if name not in self._tested:
            cards = 4 if self._variant.board and name in OF_FOUR_CARDS else self._cards
            found = np.concatenate([HAND_MACROS[name](sets) for sets in batches(cards)])
            for size in range(cards, self._cards):
                found = grow(found, size, np.logical_or)
            self._tested[name] = found
        return self._tested[name].copy()

    def range(self, weights: tuple[Fraction, ...], levels: Array) -> Range:
        return Range.of_table(self._cards, weights, levels)


class _Sequences:
    """Stud's hands, in which the order counts after the first two cards. It has those that a range might hold."""

    def __init__(self, cards: int, variant: Variant, whole: Node, text: Text) -> None:
        self._cards, self._variant = cards, variant
        found = (hands for places in _listed_patterns(whole, cards) for hands in fitting_hands(places, 2))
        hands = np.concatenate([np.zeros(0, np.int64), *map(_higher_first, found)])
        hands.sort()
        self._hands = hands[np.diff(hands, prepend=-1) != 0]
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
                    fits &= choices_for(pattern, place, hands, 0) >> (hands >> 8 * place & 63) & 1 == 1
                found |= fits
        return found

    def band(self, band: Band) -> Array:
        size = ordered_cards(self._variant)
        within: Array = band.table(self._variant)[number(as_sets(self._hands, size), size)]
        return within

    def macro(self, name: str) -> Array:
        return HAND_MACROS[name](as_sets(self._hands, self._cards))

    def range(self, weights: tuple[Fraction, ...], levels: Array) -> Range:
        order = np.argsort(levels, kind="stable")[self.size - np.count_nonzero(levels) :]
        return Range(self._cards, weights, self._hands[order].tobytes(), levels[order], ordered=True)


def _higher_first(hands: Array) -> Array:
    """Stud hands, each with the higher of its first two cards first."""
    ordered: Array = hands & ~0xFFFF | as_hands(as_sets(hands, 2), 2)
    return ordered


def _too_wide(text: Text) -> InputError:
    return text.marked_error(f"{text.quoted} fits too many hands to go through: narrow it, or leave out its last cards")
