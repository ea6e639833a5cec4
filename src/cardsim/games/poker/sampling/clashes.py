"""Find out how badly ranges clash, before they are dealt. The draws are seeded, so what they decide never varies."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cardsim.games.poker.notation.cards import SPADES
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array, as_sets, number
from cardsim.model.cards import VALUE_LETTERS, Suit

_DRAWS = (1_000, 100_000)
_LEAST_SURVIVORS = 20
"""With fewer at any seat, the pilot is run again with more draws."""
_MOST_PAIRS = 10_000
"""Two ranges with no more pairs of hands than this are not sampled, but gone through."""


class Seat(NamedTuple):
    """A range in its turn to draw."""

    hands: Range
    row: int
    """That of its first card."""
    wide: bool
    """It is dealt cards and asked whether it has them, and does not draw from its list."""
    dilution: float
    """How much more often a draw from its list would stand."""


def chances(seats: Sequence[Seat], gone: int) -> list[float]:
    """For each seat, the share of its draws that stand, given that those before it did.

    The draws that stand are copied to fill the places of those that fail, so even a tiny product is measured.
    """
    if len(seats) == 2 and not any(seat.wide for seat in seats):
        first, second = (seat.hands for seat in seats)
        if len(first.hands) * len(second.hands) <= _MOST_PAIRS:
            pairs = np.outer(first.shares, second.shares)
            clear = ((first.sets | gone)[:, None] & second.sets == 0) & (first.sets & gone == 0)[:, None]
            return [1.0, round(float(pairs[clear].sum()), 9)]
    for draws in _DRAWS:
        random, used, standing = np.random.PCG64(0), np.full(draws, gone, np.int64), []
        for seat in seats:
            used = _deal(seat.hands, used, random) if seat.wide else _draw(seat.hands, used, random)
            standing.append(len(used))
            used = np.resize(used, draws) if len(used) else used
        if min(standing) >= _LEAST_SURVIVORS:
            break
    return [count / draws for count in standing]


def _uniform(random: np.random.PCG64, count: int) -> Array:
    return (random.random_raw(count) >> 11) / 2**53


def _draw(hands: Range, used: Array, random: np.random.PCG64) -> Array:
    reach = np.cumsum(
        [size * weight / hands.total_weight for size, weight in zip(hands.sizes, hands.whole_weights, strict=True)]
    )
    drawn = np.interp(_uniform(random, len(used)), reach, np.cumsum(hands.sizes)).astype(np.int64)
    sets = as_sets(hands.hands[np.minimum(drawn, len(hands.hands) - 1)], hands.cards)
    standing: Array = (used | sets)[used & sets == 0]
    return standing


def _deal(hands: Range, used: Array, random: np.random.PCG64) -> Array:
    sets = np.zeros_like(used)
    while len(short := np.flatnonzero(np.bitwise_count(sets) < hands.cards)):
        sets[short] |= 1 << (52 * _uniform(random, len(short))).astype(np.int64) & ~used[short]
    taken = np.array([weight / max(hands.whole_weights) for weight in hands.whole_weights])
    levels = np.frombuffer(hands.table or b"", np.uint8)[number(sets, hands.cards)]
    standing: Array = (used | sets)[_uniform(random, len(used)) < taken[levels]]
    return standing


def shortage(ranges: Sequence[Range], gone: int) -> str | None:
    """A kind of card of which the ranges need more than the pack has, in words."""
    least = {hands: _least(hands, gone) for hands in set(ranges)}
    for name, cards in _kinds():
        needed = sum(least[hands][cards] for hands in ranges)
        if needed > (left := (cards & ~gone).bit_count()):
            return f"they need {needed} {name}, and the pack has {left}"
    return None


def _kinds() -> Iterator[tuple[str, int]]:
    """Each rank, each run of ranks from the ace down, and each suit."""
    for rank, letter in reversed(list(enumerate(VALUE_LETTERS))):
        yield f"cards of rank {letter}", 15 << 4 * rank
    for rank in range(11, 0, -1):
        yield f"cards from {VALUE_LETTERS[rank]} up", 2**52 - (1 << 4 * rank)
    for suit in Suit:
        yield suit.name.lower(), SPADES << suit


def _least(hands: Range, gone: int) -> dict[int, int]:
    """The fewest cards of each kind that any hand of a range has."""
    least = {cards: hands.cards for _, cards in _kinds()}
    for sets, _ in hands.members(gone):
        least = {cards: most and int(np.bitwise_count(sets & cards).min(initial=most)) for cards, most in least.items()}
    return least
