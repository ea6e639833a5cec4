"""The distinct selections and arrangements of a hand in which values repeat."""

import collections
from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

from cardsim.games.arithmetic.rules import within

_Card = TypeVar("_Card", bound=Hashable)


def all_combinations(hand: Iterable[_Card], size: int | None = None) -> Iterator[tuple[_Card, ...]]:
    """Each distinct selection of so many cards; with no size, of every size from one up.

    >>> list(all_combinations([1, 1, 2]))
    [(1,), (2,), (1, 1), (1, 2), (1, 1, 2)]
    """
    counts = collections.Counter(hand)
    for cards in _sizes(size, counts.total()):
        yield from _selections(list(counts.items()), cards, counts.total())


def all_permutations(hand: Iterable[_Card], size: int | None = None) -> Iterator[tuple[_Card, ...]]:
    """Each distinct arrangement of so many cards; with no size, of every size from one up.

    >>> list(all_permutations([1, 1, 2], 2))
    [(1, 1), (1, 2), (2, 1)]
    """
    counts = collections.Counter(hand)
    for cards in _sizes(size, counts.total()):
        yield from _orders(counts, cards) if cards <= counts.total() else ()


def _sizes(size: int | None, cards: int) -> Iterable[int]:
    return range(1, cards + 1) if size is None else [within(size, 0, 2**31, "the size")]


def _selections(counts: list[tuple[_Card, int]], size: int, left: int) -> Iterator[tuple[_Card, ...]]:
    if size == 0:
        yield ()
    for place, (card, copies) in enumerate(counts if size else ()):
        left -= copies
        for taken in range(min(copies, size), max(0, size - left - 1), -1):
            yield from ((card,) * taken + rest for rest in _selections(counts[place + 1 :], size - taken, left))


def _orders(counts: collections.Counter[_Card], size: int) -> Iterator[tuple[_Card, ...]]:
    if size == 0:
        yield ()
    for card in counts if size else ():
        if counts[card]:
            counts[card] -= 1
            yield from ((card, *rest) for rest in _orders(counts, size - 1))
            counts[card] += 1
