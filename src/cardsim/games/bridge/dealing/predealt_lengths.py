"""Predealt suit lengths and small cards, with the distribution that they would have as a condition.

The pack is cut into parts: a suit's cards below the ten, if some seat has an `x` there; the rest of a suit, if some
seat has a fixed length in it; and all other cards. The parts are split among the seats in turn. Each split is weighted
by the exact number of deals that it leaves, and only the odds between splits are rounded, to 63 bits.
"""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.notation import SMALL_RANKS
from cardsim.query.kernels.declarations import TREE_CHOICE, TREE_NODE

REST, FIRST_SMALL, PARTS = 4, 5, 9
"""The parts' numbers. The suits have 0 to 3, then come all other cards, and then each suit's small cards."""

Counts = tuple[int, ...]
"""A number of cards for each seat."""
_NONE = (0, 0, 0, 0)


class _State(NamedTuple):
    """What the parts that have been split leave for the others."""

    rooms: Counts
    taken: Counts = _NONE
    """Of the suit that comes next, the small cards that count toward a fixed length."""


def fixed_suits(predeal: Predeal) -> list[bool]:
    """For each suit, whether some length is fixed in it."""
    return [any(holding % 4 == suit for holding in predeal.lengths) for suit in range(4)]


def small_pack(predeal: Predeal) -> list[int]:
    """Each suit's cards that are left for an `x`; none if it has no `x`."""
    suits = {holding % 4 for holding in predeal.small_cards}
    return [cards & SMALL_RANKS if suit in suits else 0 for suit, cards in enumerate(predeal.pack)]


def length_choices(predeal: Predeal) -> dict[str, bytes]:
    """The tables of `WalkTree`, which then gives three cumulative rooms for each part."""
    small, fixed = small_pack(predeal), fixed_suits(predeal)
    parts = [part for suit in range(4) for part in [FIRST_SMALL + suit] * bool(small[suit]) + [suit] * fixed[suit]]
    parts.append(REST)
    least_rooms = [_small_cards_in(predeal, parts[level:]) for level in range(len(parts))]
    splits = functools.cache(lambda part, taken: list(_splits(predeal, part, taken)))

    @functools.cache
    def options(level: int, state: _State) -> list[tuple[Counts, _State | None, int]]:
        """Each split that can be completed, what it leaves, and its number of deals."""
        rooms = state.rooms
        if parts[level] == REST:
            return [(rooms, None, _arrangements(rooms))]
        found: list[tuple[Counts, _State | None, int]] = []
        if any(map(int.__lt__, rooms, least_rooms[level])):
            return found
        for split, taken, ways in splits(parts[level], state.taken):
            left = (rooms[0] - split[0], rooms[1] - split[1], rooms[2] - split[2], rooms[3] - split[3])
            if min(left) >= 0 and (later := deals(level + 1, after := _State(left, taken))):
                found.append((split, after, ways * later))
        return found

    @functools.cache
    def deals(level: int, state: _State) -> int:
        return sum(count for _, _, count in options(level, state))

    nodes: dict[str, list[int]] = {part: [] for part in TREE_NODE.parts}
    choices: dict[str, list[int]] = {part: [] for part in TREE_CHOICE.parts}

    @functools.cache
    def node(level: int, state: _State) -> int:
        """Add a node and those below it, and give its number."""
        number, first, own = len(nodes["choices"]), len(choices["threshold"]), options(level, state)
        nodes["first_row"].append(3 * parts[level])
        nodes["first_choice"].append(first)
        nodes["choices"].append(len(own))
        running = itertools.accumulate(count for _, _, count in own)
        choices["threshold"] += [min((count << 63) // deals(level, state), 2**63 - 1) for count in running]
        choices["values"] += [int.from_bytes(bytes(itertools.accumulate(split[:3])), "little") for split, _, _ in own]
        choices["next_node"] += [0] * len(own)
        for place, (_, after, _) in enumerate(own, first):
            choices["next_node"][place] = node(level + 1, after) if after else 0
        return number

    start = _State(tuple(predeal.rooms))
    if not deals(0, start) and predeal.at:
        raise predeal.at.error("no deal has all these predealt lengths and cards: a suit and a hand have 13 each")
    node(0, start)
    return {"nodes": TREE_NODE.pack(**nodes), "choices": TREE_CHOICE.pack(**choices)}


def _small_cards_in(predeal: Predeal, parts: Sequence[int]) -> list[int]:
    """How many x's each seat has in some parts."""
    suits = [part - FIRST_SMALL for part in parts if part > REST]
    return [sum(predeal.small_cards.get(4 * seat + suit, 0) for suit in suits) for seat in range(4)]


def _splits(predeal: Predeal, part: int, taken: Counts) -> Iterator[tuple[Counts, Counts, int]]:
    """Each way to divide a part that the predeal allows, with its `_State.taken` and its number of arrangements."""
    suit, is_small = (part, False) if part < REST else (part - FIRST_SMALL, True)
    small, holdings = small_pack(predeal)[suit], range(suit, 16, 4)
    cards, allowed = (small if is_small else predeal.pack[suit] - small).bit_count(), list[Sequence[int]]()
    for holding, already in zip(holdings, taken, strict=True):
        least, most = predeal.small_cards.get(holding, 0) * is_small, cards
        if holding in predeal.lengths:
            most = predeal.lengths[holding] - predeal.holdings[holding].bit_count() - already
            least = least if is_small else max(most, 0)
        allowed.append(range(least, most + 1))
    counted = [is_small and holding in predeal.lengths for holding in holdings]
    for first in itertools.product(*allowed[:3]):
        if (last := cards - sum(first)) in allowed[3]:
            split = (*first, last)
            yield split, tuple(map(int.__mul__, split, counted)), _arrangements(split)


def _arrangements(split: Counts) -> int:
    return math.factorial(sum(split)) // math.prod(map(math.factorial, split))
