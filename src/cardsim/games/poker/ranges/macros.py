"""ProPokerTools' macros. Some stand for one card, as `$B` does, and others test a whole hand, as `$ds` does."""

import functools
from collections.abc import Callable

import numpy as np

from cardsim.games.poker.notation.cards import SPADES
from cardsim.games.poker.ranges.subsets import Array

CARD_MACROS = {"$B": "AKQJ", "$M": "T987", "$Z": "65432", "$R": "AKQJT", "$F": "KQJ", "$N": "KQJT9"}
CARD_MACROS |= {"$W": "A2345", "$L": "A2345678"}
"""The ranks that each macro for one card allows."""


def _suited(sets: Array) -> Array:
    """How many suits have two cards or more."""
    return sum(((np.bitwise_count(sets & SPADES << suit) >= 2) for suit in range(4)), np.zeros(len(sets), np.int8))


def _single_suited(sets: Array) -> Array:
    """Whether exactly one suit has two cards or more, and the other cards have at least two suits where they can."""
    suits = sum(sets & SPADES << suit != 0 for suit in range(4))
    single: Array = (_suited(sets) == 1) & (suits >= np.minimum(3, np.bitwise_count(sets) - 1))
    return single


def _repeats(sets: Array) -> tuple[Array, Array, Array]:
    """The ranks that are held at least once, twice and three times. Each rank is marked by the bit of its spade."""
    s, h, d, c = (sets >> suit & SPADES for suit in range(4))
    return s | h | d | c, (s & h) | (d & c) | ((s | h) & (d | c)), (s & h & (d | c)) | (d & c & (s | h))


def _paired(pairs: int, sets: Array) -> Array:
    """Whether each set has exactly this many pairs, and no trips."""
    _, twice, thrice = _repeats(sets)
    paired: Array = (np.bitwise_count(twice) == pairs) & (thrice == 0)
    return paired


def _rundown(gap: int, sets: Array) -> Array:
    """Whether each set has no pair, and consecutive ranks apart from a single gap of `gap` ranks."""
    ranks, pairs, _ = _repeats(sets)
    # Dividing by the lowest bit shifts it to bit 0, and frexp gives the bit length. Each rank takes four bits.
    span = np.frexp(ranks // (ranks & -ranks))[1] // 4 + 1
    runs = np.bitwise_count(ranks & ~(ranks << 4))  # each run has one rank with none just below it
    running: Array = (pairs == 0) & (span == np.bitwise_count(sets) + gap) & (runs <= 2)
    return running


HAND_MACROS: dict[str, Callable[[Array], Array]] = {
    "$s": lambda sets: _suited(sets) >= 1,
    "$o": lambda sets: _suited(sets) == 0,
    "$ds": lambda sets: _suited(sets) >= 2,
    "$ss": _single_suited,
    "$np": lambda sets: _repeats(sets)[1] == 0,
    "$nt": lambda sets: _repeats(sets)[2] == 0,
    "$op": functools.partial(_paired, 1),
    "$tp": functools.partial(_paired, 2),
    **{f"${gap}g": functools.partial(_rundown, gap) for gap in range(3)},
}
"""For each macro of a whole hand, its test of an array of sets."""
OF_FOUR_CARDS = frozenset({"$ss", "$op", "$tp", "$0g", "$1g", "$2g"})
"""ProPokerTools defines these by patterns of four cards, so a longer Omaha hand fits if any four of its cards do."""
