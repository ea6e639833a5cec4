"""Sets of cards in bulk, as NumPy arrays.

A set is a mask, with a bit for each card. The sets of one size are numbered in the order of their masks, so those
that use only the lowest cards come first, and an array with a value for each can stand for a range.
A hand is the same cards in an order, one to a byte.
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
"""So many sets, and what is worked out from them, stay in the processor's cache."""


@functools.cache
def all_sets(size: int) -> Array:
    """Every set of a size. Those of six cards would take 160 MB: see `batches`."""
    return np.concatenate(list(batches(size))) if size else np.zeros(1, np.int64)


def batches(size: int) -> Iterator[Array]:
    """Every set of a size, a few at a time."""
    for top in range(size - 1, 52):
        lower = all_sets(size - 1)[: math.comb(top, size - 1)]
        for start in range(0, len(lower), _BATCH):
            yield lower[start : start + _BATCH] | 1 << top


def _rising(sets: Array, size: int) -> Iterator[Array]:
    for _ in range(size):
        rest = sets & (sets - 1)
        yield np.bitwise_count((sets ^ rest) - 1).astype(np.int64)
        sets = rest


def number(sets: Array, size: int) -> Array:
    """Each set's place among all those of its size."""
    terms = (BINOMIALS[place][card] for place, card in enumerate(_rising(sets, size), 1))
    return sum(terms, np.zeros_like(sets))


def as_hands(sets: Array, size: int) -> Array:
    """The sets' cards, from the highest."""
    return functools.reduce(lambda hands, card: hands << 8 | card, _rising(sets, size))


def as_sets(hands: Array, size: int) -> Array:
    """The hands' first so many cards."""
    return sum((1 << (hands >> 8 * place & 63) for place in range(size)), np.zeros_like(hands))


def swap_suits(sets: Array, a: int, b: int) -> Array:
    """The sets with two suits exchanged."""
    differing = (sets >> a ^ sets >> b) & SPADES
    swapped: Array = sets ^ (differing << a | differing << b)
    return swapped


def suit_orders(sets: Array) -> Iterator[Array]:
    """The sets with their suits in each of the 24 orders."""
    for partners in itertools.product(range(2), range(3), range(4)):
        exchanged = sets
        for suit, partner in enumerate(partners, 1):
            exchanged = swap_suits(exchanged, suit, partner)
        yield exchanged


def grow(values: Array, size: int, combine: np.ufunc, cards: int = 52) -> Array:
    """From a value for each set of a size to one for each set with a card more, combined from the sets within it."""
    if size <= 3:
        within = (values[faces[: math.comb(cards, size + 1)]] for faces in _faces(size + 1))
        return functools.reduce(combine, within)
    grown = np.empty(math.comb(cards, size + 1), values.dtype)
    for top in range(size, cards):
        # A set within one that has this top card either lacks it, or has it with one card less below.
        lacking, having = values[: math.comb(top, size)], values[math.comb(top, size) : math.comb(top + 1, size)]
        topped = grown[math.comb(top, size + 1) : math.comb(top + 1, size + 1)]
        combine(lacking, grow(having, size - 1, combine, top), out=topped)
    return grown


@functools.cache
def _faces(size: int) -> list[Array]:
    """The number of each set without its lowest card, without its second lowest, and so on."""
    sets = all_sets(size)
    return [number(sets ^ 1 << card, size - 1) for card in _rising(sets, size)]
