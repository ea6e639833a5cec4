"""Estimate how often ranges clash, before they are dealt, and explain why some can never be dealt together.

The estimate comes from a pilot run in NumPy. Its seed is fixed, so the method that it leads to never varies.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cardsim.games.poker.notation.cards import SPADES
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array, as_sets, set_index
from cardsim.model.cards import VALUE_LETTERS, Suit

_PILOT_DRAWS = (1_000, 100_000)
_MIN_ACCEPTED = 20
"""If any seat has fewer draws accepted, the pilot is run again with more draws."""
_MAX_EXACT_PAIRS = 10_000
"""For two ranges with no more pairs of hands than this, the chance is worked out exactly and no pilot is run."""


class SeatedRange(NamedTuple):
    """A player's range, and how its hand is drawn."""

    hands: Range
    first_card: int
    """The number of its first card, among all the cards that come from ranges."""
    from_pack: bool
    """True if it is dealt unused cards, which are rejected unless they lie in the range. That suits a wide range.

    Otherwise it draws a hand from its list, which is rejected if it clashes.
    """
    list_advantage: float
    """How many times as often a draw from its list would be accepted. It is 1 unless `from_pack` is true."""


def acceptance_rates(seats: Sequence[SeatedRange], removed: int) -> list[float]:
    """For each seat, the share of its draws that are accepted, given that those of the earlier seats were.

    After each seat, the accepted draws are copied to replace the rejected ones. Every seat so gets the full number of
    draws, and the product of the rates can be measured even if it is tiny.
    """
    if len(seats) == 2 and not any(seat.from_pack for seat in seats):
        first, second = (seat.hands for seat in seats)
        if len(first.hands) * len(second.hands) <= _MAX_EXACT_PAIRS:
            return [1.0, _exact_acceptance_rate(first, second, removed)]
    for draws in _PILOT_DRAWS:
        accepted = count_accepted(seats, removed, draws, seed=0)
        if min(accepted) >= _MIN_ACCEPTED:
            break
    return [count / draws for count in accepted]


def count_accepted(seats: Sequence[SeatedRange], removed: int, draws: int, seed: int) -> list[int]:
    """Make one pilot run, and return how many of each seat's draws were accepted."""
    random, used, accepted = np.random.PCG64(seed), np.full(draws, removed, np.int64), []
    for seat in seats:
        used = (_deal_from_pack if seat.from_pack else _draw_from_list)(seat.hands, used, random)
        accepted.append(len(used))
        used = np.resize(used, draws) if len(used) else used
    return accepted


def _exact_acceptance_rate(first: Range, second: Range, removed: int) -> float:
    chances = np.outer(first.shares, second.shares)
    no_clash = ((first.sets | removed)[:, None] & second.sets == 0) & (first.sets & removed == 0)[:, None]
    return round(float(chances[no_clash].sum()), 9)


def _uniform(random: np.random.PCG64, count: int) -> Array:
    """Numbers from 0 up to 1. They are made from the raw bits, which are the same in every version of NumPy."""
    return (random.random_raw(count) >> 11) / 2**53


def _draw_from_list(hands: Range, used: Array, random: np.random.PCG64) -> Array:
    """Draw a hand for each set of used cards. Returns the sets with which it does not clash, with the hand added."""
    cumulative_shares = np.cumsum(
        [size * weight / hands.total_weight for size, weight in zip(hands.sizes, hands.whole_weights, strict=True)]
    )
    drawn = np.interp(_uniform(random, len(used)), cumulative_shares, np.cumsum(hands.sizes)).astype(np.int64)
    sets = as_sets(hands.hands[np.minimum(drawn, len(hands.hands) - 1)], hands.cards)
    accepted: Array = (used | sets)[used & sets == 0]
    return accepted


def _deal_from_pack(hands: Range, used: Array, random: np.random.PCG64) -> Array:
    """Deal a hand for each set of used cards. Returns the sets whose hand the range accepts, with the hand added."""
    sets = np.zeros_like(used)
    while len(unfinished := np.flatnonzero(np.bitwise_count(sets) < hands.cards)):
        sets[unfinished] |= 1 << (52 * _uniform(random, len(unfinished))).astype(np.int64) & ~used[unfinished]
    chance_by_level = np.array([weight / max(hands.whole_weights) for weight in hands.whole_weights])
    levels = np.frombuffer(hands.table or b"", np.uint8)[set_index(sets, hands.cards)]
    accepted: Array = (used | sets)[_uniform(random, len(used)) < chance_by_level[levels]]
    return accepted


class CardShortage(NamedTuple):
    """A kind of card of which some ranges together need more than the pack has."""

    kind: str
    """For a message: `cards of rank A`."""
    needed: int
    left: int


def find_shortage(ranges: Sequence[Range], removed: int) -> CardShortage | None:
    """The first shortage that makes some ranges impossible to deal together, if a simple count shows one."""
    fewest = {hands: _fewest_of_each_kind(hands, removed) for hands in set(ranges)}
    for kind, cards in _kinds_of_card():
        needed, left = sum(fewest[hands][cards] for hands in ranges), (cards & ~removed).bit_count()
        if needed > left:
            return CardShortage(kind, needed, left)
    return None


def _kinds_of_card() -> Iterator[tuple[str, int]]:
    """The name and the set of each rank, each run of ranks from the ace down, and each suit."""
    for rank, letter in reversed(list(enumerate(VALUE_LETTERS))):
        yield f"cards of rank {letter}", 15 << 4 * rank
    for rank in range(11, 0, -1):
        yield f"cards from {VALUE_LETTERS[rank]} up", 2**52 - (1 << 4 * rank)
    for suit in Suit:
        yield suit.name.lower(), SPADES << suit


def _fewest_of_each_kind(hands: Range, removed: int) -> dict[int, int]:
    """From the set of each kind of card to the fewest such cards that any hand of a range has."""
    fewest = {cards: hands.cards for _, cards in _kinds_of_card()}
    for sets, _ in hands.members(removed):
        for cards, so_far in fewest.items():
            if so_far:
                fewest[cards] = int(np.bitwise_count(sets & cards).min(initial=so_far))
    return fewest
