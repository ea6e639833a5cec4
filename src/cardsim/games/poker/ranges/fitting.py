"""The hands that fit one pattern, found a card at a time."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cardsim.games.poker.notation.cards import SPADES
from cardsim.games.poker.ranges.subsets import Array
from cardsim.games.poker.ranges.tree import Place

_BATCH = 1 << 15
_FEW_FITS = 50_000
"""Going through so many takes about as long as an estimate of them."""
_SAMPLE = 499
"""A prime, so that the sample does not keep step with the suits."""
_CARDS = np.arange(52)
_SAME_RANK, _SAME_SUIT, _BELOW = 15 << (_CARDS & ~3), SPADES << (_CARDS & 3), (1 << _CARDS) - 1


def fitting_hands(places: Sequence[Place], unordered: int) -> Iterator[Array]:
    """The hands that have a fitting card in each place. The order of the first so many does not count."""
    waiting = [(0, np.zeros(1, np.int64))]
    while waiting:
        place, hands = waiting.pop()
        if place == len(places):
            yield hands
            continue
        hands = _extend(places, place, hands, unordered)
        waiting += [(place + 1, hands[start : start + _BATCH]) for start in range(0, len(hands), _BATCH)]


def estimate_fits(places: Sequence[Place], unordered: int) -> float:
    """About how many ways to fill some places `fitting_hands` goes through. It is the same on every machine."""
    if (most := math.prod(place.cards.bit_count() for place in places)) <= _FEW_FITS:
        return most
    hands, scale, fits = np.zeros(1, np.int64), 1.0, 0.0
    for place in range(len(places)):
        hands = _extend(places, place, hands, unordered)
        fits += scale * len(hands)
        if len(hands) > _SAMPLE:
            scale *= len(hands) / _SAMPLE
            hands = hands[np.arange(_SAMPLE) * len(hands) // _SAMPLE]
    return max(fits, _FEW_FITS)


def _extend(places: Sequence[Place], place: int, hands: Array, unordered: int) -> Array:
    """Each hand, with each card that can follow it."""
    choices = choices_for(places, place, hands, unordered).astype("<i8")
    hand, card = np.divmod(np.flatnonzero(np.unpackbits(choices.view(np.uint8), bitorder="little")), 64)
    longer: Array = hands[hand] | card << 8 * place
    return longer


def choices_for(places: Sequence[Place], place: int, hands: Array, unordered: int) -> Array:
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
