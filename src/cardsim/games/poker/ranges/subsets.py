"""Sets of cards in bulk, as NumPy arrays of 64-bit integers. There are three ways to hold some cards:

- A *set* is a bit mask, with bit `4 * rank + suit` for each card.
- A *hand* has the cards in an order, one to a byte, with the first card in the lowest byte.
- An *index* is a set's position among all the sets of its size, sorted by their masks (the combinatorial number
  system). An array with a value for each index can so stand for a range. The sets that use only the lowest n cards
  come first, for any n.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from cardsim.games.poker.notation.cards import BINOMIAL_TABLE, SPADES

Array: TypeAlias = npt.NDArray[Any]

BINOMIALS = np.frombuffer(BINOMIAL_TABLE, np.int64).reshape(-1, 64)
"""`BINOMIALS[k, n]` is the number of ways to choose k of n."""

_BATCH = 1 << 16
"""This many sets, and the arrays that are worked out from them, fit in the processor's cache."""


@functools.cache
def all_sets(size: int) -> Array:
    """Every set of a size, in the order of their indexes. For six cards that would take 160 MB, so use `batches`."""
    return np.concatenate(list(batches(size))) if size else np.zeros(1, np.int64)


def batches(size: int) -> Iterator[Array]:
    """Every set of a size, in the order of their indexes, a batch at a time."""
    for top in range(size - 1, 52):
        lower = all_sets(size - 1)[: math.comb(top, size - 1)]
        for start in range(0, len(lower), _BATCH):
            yield lower[start : start + _BATCH] | 1 << top


def _cards_from_lowest(sets: Array, size: int) -> Iterator[Array]:
    """The lowest card of each set, then the second lowest, and so on."""
    for _ in range(size):
        # This clears the lowest bit. That bit, less 1, has as many bits set as the number of its card.
        rest = sets & (sets - 1)
        yield np.bitwise_count((sets ^ rest) - 1).astype(np.int64)
        sets = rest


def set_index(sets: Array, size: int) -> Array:
    """Each set's index: its position among all the sets of its size."""
    terms = (BINOMIALS[count][card] for count, card in enumerate(_cards_from_lowest(sets, size), 1))
    return sum(terms, np.zeros_like(sets))


def as_hands(sets: Array, size: int) -> Array:
    """From sets to hands, with the highest card first."""
    return functools.reduce(lambda hands, card: hands << 8 | card, _cards_from_lowest(sets, size))


def as_sets(hands: Array, size: int) -> Array:
    """From hands to the sets of their first `size` cards."""
    return sum((1 << (hands >> 8 * place & 63) for place in range(size)), np.zeros_like(hands))


def swap_suits(sets: Array, a: int, b: int) -> Array:
    """The sets with two suits exchanged."""
    # To swap two bits, flip them both where they differ.
    differing = (sets >> a ^ sets >> b) & SPADES
    swapped: Array = sets ^ (differing << a | differing << b)
    return swapped


def suit_orders(sets: Array) -> Iterator[Array]:
    """The sets under each of the 24 permutations of the suits."""
    for partners in itertools.product(range(2), range(3), range(4)):
        exchanged = sets
        for suit, partner in enumerate(partners, 1):
            exchanged = swap_suits(exchanged, suit, partner)
        yield exchanged


def combine_subsets(values: Array, size: int, combine: np.ufunc, cards: int = 52) -> Array:
    """Given a value for each set of `size` cards, work out one for each set with one card more.

    A larger set's value combines those of all its subsets that lack one card. With `np.logical_or`, for example, it
    says whether any of them is marked. Only the lowest `cards` cards of the deck are used.
    """
    if size <= 3:
        subsets = (values[indexes[: math.comb(cards, size + 1)]] for indexes in _subset_indexes(size + 1))
        return functools.reduce(combine, subsets)
    combined = np.empty(math.comb(cards, size + 1), values.dtype)
    for top in range(size, cards):
        # Take the larger sets whose highest card is `top`. One subset of each lacks that card. The others have it, and
        # lack a lower card, which is the same problem with one card fewer.
        lacking, having = values[: math.comb(top, size)], values[math.comb(top, size) : math.comb(top + 1, size)]
        with_this_top = combined[math.comb(top, size + 1) : math.comb(top + 1, size + 1)]
        combine(lacking, combine_subsets(having, size - 1, combine, top), out=with_this_top)
    return combined


@functools.cache
def _subset_indexes(size: int) -> list[Array]:
    """The index of every set of a size without its lowest card, then without its second lowest, and so on."""
    sets = all_sets(size)
    return [set_index(sets ^ 1 << card, size - 1) for card in _cards_from_lowest(sets, size)]
