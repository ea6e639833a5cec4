"""Find the hands that fit one pattern, by a backtracking search that adds a card at a time to a batch of hands.

Throughout, `unordered` is the number of cards, from the start of the pattern, whose order does not matter.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cardsim.games.poker.notation.cards import SPADES
from cardsim.games.poker.ranges.subsets import Array
from cardsim.games.poker.ranges.tree import CardPattern

_BATCH = 1 << 15
_FEW_FITS = 50_000
"""Going through this many hands takes about as long as estimating how many there are."""
_SAMPLE = 499
"""The hands that an estimate keeps after each card. It is a prime, so that it does not keep step with the suits."""
_CARDS = np.arange(52)
_SAME_RANK, _SAME_SUIT, _BELOW = 15 << (_CARDS & ~3), SPADES << (_CARDS & 3), (1 << _CARDS) - 1
"""For each card, the set of the cards of its rank, of its suit, and below it."""


def fitting_hands(pattern: Sequence[CardPattern], unordered: int) -> Iterator[Array]:
    """The hands that fit a pattern, a batch at a time. The same cards may come more than once, in different orders."""
    waiting = [(0, np.zeros(1, np.int64))]
    while waiting:
        position, hands = waiting.pop()
        if position == len(pattern):
            yield hands
            continue
        hands = _extend(pattern, position, hands, unordered)
        waiting += [(position + 1, hands[start : start + _BATCH]) for start in range(0, len(hands), _BATCH)]


def estimate_fits(pattern: Sequence[CardPattern], unordered: int) -> float:
    """About how many hands `fitting_hands` would go through, from an evenly spaced sample. It never varies."""
    if (most := math.prod(card.cards.bit_count() for card in pattern)) <= _FEW_FITS:
        return most
    hands, scale, fits = np.zeros(1, np.int64), 1.0, 0.0
    for position in range(len(pattern)):
        hands = _extend(pattern, position, hands, unordered)
        fits += scale * len(hands)
        if len(hands) > _SAMPLE:
            scale *= len(hands) / _SAMPLE
            hands = hands[np.arange(_SAMPLE) * len(hands) // _SAMPLE]
    return max(fits, _FEW_FITS)


def _extend(pattern: Sequence[CardPattern], position: int, hands: Array, unordered: int) -> Array:
    """Each hand with each card that can come next in it."""
    choices = choices_for(pattern, position, hands, unordered).astype("<i8")
    # Each bit that is set in a hand's 64 bits of choices makes one longer hand.
    hand, card = np.divmod(np.flatnonzero(np.unpackbits(choices.view(np.uint8), bitorder="little")), 64)
    longer: Array = hands[hand] | card << 8 * position
    return longer


def choices_for(pattern: Sequence[CardPattern], position: int, hands: Array, unordered: int) -> Array:
    """For each hand, the set of the cards that fit the pattern at a position, given the hand's earlier cards."""
    own, choices = pattern[position], np.full(len(hands), pattern[position].cards, np.int64)
    for earlier, other in enumerate(pattern[:position]):
        allowed = ~(1 << _CARDS)  # for each card that the earlier position may hold, what this one can hold
        if own.rank and other.rank:
            allowed &= _SAME_RANK if own.rank == other.rank else ~_SAME_RANK
        if own.suit and other.suit:
            allowed &= _SAME_SUIT if own.suit == other.suit else ~_SAME_SUIT
        if own.braces and own.braces == other.braces:
            allowed &= ~_SAME_RANK
        if position < unordered and _interchangeable(pattern, own, other):
            allowed &= _BELOW  # both orders would give the same hands, so take only one
        choices &= allowed[hands >> 8 * earlier & 63]
    return choices


def _interchangeable(pattern: Sequence[CardPattern], a: CardPattern, b: CardPattern) -> bool:
    """Whether two cards of a pattern ask for the same thing.

    A variable that is used only once says just that its card differs from the others, so any two such are alike.
    """

    def alike(variables: list[str], own: str, other: str) -> bool:
        return own == other or bool(own and other and variables.count(own) == variables.count(other) == 1)

    ranks, suits = [card.rank for card in pattern], [card.suit for card in pattern]
    return (a.cards, a.braces) == (b.cards, b.braces) and alike(ranks, a.rank, b.rank) and alike(suits, a.suit, b.suit)
