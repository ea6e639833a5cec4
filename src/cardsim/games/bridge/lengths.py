"""Predealt suit lengths, with the distribution that they would have as a condition.

The suits that have a fixed length somewhere are split among the seats in turn. Each split is weighted by the
exact number of deals that it leaves, and only the odds between splits are rounded, to 63 bits.
"""

import array
import functools
import itertools
import math
from collections.abc import Iterator, Sequence

from cardsim.games.bridge.predeal import Predeal

Rooms = tuple[int, ...]
_REST = 4
"""Stands for all the suits that have no fixed length."""


def fixed_suits(predeal: Predeal) -> list[int]:
    """The suits in which some length is fixed."""
    return sorted({holding % 4 for holding in predeal.lengths})


def length_choices(predeal: Predeal) -> bytes:
    """The data of the `walk` kernel, which then gives the rooms for `deal_lengths`."""
    suits = [*fixed_suits(predeal), _REST]
    splits = {suit: list(_splits(predeal, suit)) for suit in suits[:-1]}

    @functools.cache
    def options(level: int, rooms: Rooms) -> list[tuple[Rooms, Rooms, int]]:
        """Each split that can be completed, the rooms that it leaves, and its number of deals."""
        if suits[level] == _REST:
            return [(rooms, (), _arrangements(rooms))]
        found: list[tuple[Rooms, Rooms, int]] = []
        for split, ways in splits[suits[level]]:
            left = (rooms[0] - split[0], rooms[1] - split[1], rooms[2] - split[2], rooms[3] - split[3])
            if min(left) >= 0 and (later := deals(level + 1, left)):
                found.append((split, left, ways * later))
        return found

    @functools.cache
    def deals(level: int, rooms: Rooms) -> int:
        return sum(count for _, _, count in options(level, rooms))

    data = array.array("q")

    @functools.cache
    def node(level: int, rooms: Rooms) -> int:
        place, choices, reached = len(data), options(level, rooms), 0
        data.extend([3 * suits[level], len(choices), *[0] * 3 * len(choices)])
        for at, (split, left, count) in zip(itertools.count(place + 2, 3), choices):
            reached += count
            data[at] = min((reached << 63) // deals(level, rooms), 2**63 - 1)
            data[at + 1] = int.from_bytes(bytes(itertools.accumulate(split[:3])), "little")
            data[at + 2] = node(level + 1, left) if left else 0
        return place

    if not deals(0, tuple(predeal.rooms)) and predeal.at:
        raise predeal.at.error("no deal has all these predealt lengths and cards: a suit and a hand have 13 each")
    node(0, tuple(predeal.rooms))
    return data.tobytes()


def _splits(predeal: Predeal, suit: int) -> Iterator[tuple[Rooms, int]]:
    """Each way to divide the rest of a suit that gives the fixed lengths, with its number of arrangements."""
    cards, allowed = predeal.pack[suit].bit_count(), list[Sequence[int]]()
    for holding in range(suit, 16, 4):
        needed = predeal.lengths.get(holding, 0) - predeal.holdings[holding].bit_count()
        allowed.append([needed] * (needed >= 0) if holding in predeal.lengths else range(cards + 1))
    for first in itertools.product(*allowed[:3]):
        if (last := cards - sum(first)) in allowed[3]:
            yield (*first, last), _arrangements((*first, last))


def _arrangements(split: Rooms) -> int:
    return math.factorial(sum(split)) // math.prod(map(math.factorial, split))
