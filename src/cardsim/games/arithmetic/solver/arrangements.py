"""The distinct selections and arrangements of a hand in which values repeat."""

import collections
import itertools
from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

from cardsim.games.arithmetic.rules.bounds import checked_integer

_Card = TypeVar("_Card", bound=Hashable)
_MOST_DRAWS = 1_000_000
"""The largest size with replacement, where the number of cards in the hand is no bound."""


def all_combinations(
    hand: Iterable[_Card], size: int | None = None, *, replacement: bool = False
) -> Iterator[tuple[_Card, ...]]:
    """Each distinct selection of `size` cards. With no size, those of every size from one card to the whole hand.

    With `replacement`, each card is put back, and so may be drawn any number of times.

    >>> list(all_combinations([1, 1, 2]))
    [(1,), (2,), (1, 1), (1, 2), (1, 1, 2)]
    >>> list(all_combinations([1, 1, 2], 2, replacement=True))
    [(1, 1), (1, 2), (2, 2)]
    """
    counts = collections.Counter(hand)
    for cards in _sizes(size, counts.total(), replacement):
        if replacement:
            yield from itertools.combinations_with_replacement(counts, cards)
        else:
            yield from _selections(list(counts.items()), cards, counts.total())


def all_permutations(
    hand: Iterable[_Card], size: int | None = None, *, replacement: bool = False
) -> Iterator[tuple[_Card, ...]]:
    """Each distinct arrangement of `size` cards. With no size, those of every size from one card to the whole hand.

    With `replacement`, each card is put back, and so may be drawn any number of times.

    >>> list(all_permutations([1, 1, 2], 2))
    [(1, 1), (1, 2), (2, 1)]
    >>> list(all_permutations([1, 1, 2], 2, replacement=True))
    [(1, 1), (1, 2), (2, 1), (2, 2)]
    """
    counts = collections.Counter(hand)
    for cards in _sizes(size, counts.total(), replacement):
        if replacement:
            yield from itertools.product(counts, repeat=cards)
        elif cards <= counts.total():
            yield from _orders(counts, cards)


def _sizes(size: int | None, cards: int, replacement: bool) -> Iterable[int]:
    most = _MOST_DRAWS if replacement else 2**31
    return range(1, cards + 1) if size is None else [checked_integer(size, 0, most, "the size")]


def _selections(counts: list[tuple[_Card, int]], size: int, left: int) -> Iterator[tuple[_Card, ...]]:
    """Each way to take `size` cards from pairs of a card and its copies. `left` is the total number of copies."""
    if size == 0:
        yield ()
    for place, (card, copies) in enumerate(counts if size else ()):
        left -= copies
        for taken in range(min(copies, size), max(0, size - left - 1), -1):
            yield from ((card,) * taken + rest for rest in _selections(counts[place + 1 :], size - taken, left))


def _orders(counts: collections.Counter[_Card], size: int) -> Iterator[tuple[_Card, ...]]:
    """Each sequence of `size` cards, by backtracking. `counts` changes meanwhile, and is restored at the end."""
    if size == 0:
        yield ()
    for card in counts if size else ():
        if counts[card]:
            counts[card] -= 1
            yield from ((card, *rest) for rest in _orders(counts, size - 1))
            counts[card] += 1
