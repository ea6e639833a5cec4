"""Deal around predealt suit lengths and x's, with the same distribution as if they were a condition.

The pack is cut into parts: a suit's cards below the ten, if some seat has an `x` there; the rest of a suit, if some
seat has a fixed length in it; and all other cards. A *split* of a part says how many of its cards each seat gets.

The parts are split one after another, which makes a tree of choices. Each split is weighted by the exact number of
deals that complete it; only the odds between splits are rounded, to 63 bits. For each deal a kernel walks down that
tree, and the cards of each part are then dealt at random in the chosen numbers.
"""

import functools
import itertools
import math
import operator
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.notation import SMALL_RANKS
from cardsim.query.kernels.declarations import TREE_CHOICE, TREE_NODE

REST, FIRST_SMALL, PARTS = 4, 5, 9
"""The parts' numbers. The suits have 0 to 3, then come all other cards, and then each suit's small cards."""

Counts = tuple[int, ...]
"""A number of cards for each seat."""
_NO_CARDS = (0, 0, 0, 0)


class _State(NamedTuple):
    """What the parts that have been split leave for the others."""

    rooms: Counts
    taken: Counts = _NO_CARDS
    """If a suit's small cards have just been split: how many went to each seat that has a fixed length in it."""


def fixed_suits(predeal: Predeal) -> list[bool]:
    """For each suit, whether some length is fixed in it."""
    return [any(holding % 4 == suit for holding in predeal.lengths) for suit in range(4)]


def small_pack(predeal: Predeal) -> list[int]:
    """For each suit, the undealt cards that an `x` can stand for; none if no seat has an `x` in it."""
    suits = {holding % 4 for holding in predeal.small_cards}
    return [cards & SMALL_RANKS if suit in suits else 0 for suit, cards in enumerate(predeal.pack)]


def length_choices(predeal: Predeal) -> dict[str, bytes]:
    """The tables of `WalkTree`. For each part it gives a split, as the running totals of the first three seats."""
    tree, start = _SplitTree(predeal), _State(tuple(predeal.rooms))
    if not tree.count_deals(0, start) and predeal.at:
        raise predeal.at.error("no deal has all these predealt lengths and cards: a suit and a hand have 13 each")
    return _tables(tree, start)


class _Branch(NamedTuple):
    """One split of a part."""

    split: Counts
    after: _State | None
    """None after the last part."""
    deals: int
    """How many ways there are to deal this part with this split, together with all the later parts."""


class _SplitTree:
    """The splits that can be completed to a deal. A node is a level, which is an index into `parts`, and a state."""

    def __init__(self, predeal: Predeal) -> None:
        small, fixed = small_pack(predeal), fixed_suits(predeal)
        self.parts: list[int] = []
        for suit in range(4):
            self.parts += [FIRST_SMALL + suit] * bool(small[suit]) + [suit] * fixed[suit]
        self.parts.append(REST)
        self._least_rooms = [_small_cards_in(predeal, self.parts[level:]) for level in range(len(self.parts))]
        self._splits = functools.cache(lambda part, taken: list(_splits(predeal, part, taken)))
        # Many paths lead to the same node, so each node is worked out once.
        self.branches = functools.cache(self._branches)
        self.count_deals = functools.cache(self._count_deals)

    def _branches(self, level: int, state: _State) -> list[_Branch]:
        rooms = state.rooms
        if self.parts[level] == REST:
            return [_Branch(rooms, None, _arrangements(rooms))]
        if any(map(operator.lt, rooms, self._least_rooms[level])):  # some seat has no room left for its x's
            return []
        branches = []
        for split, taken, ways in self._splits(self.parts[level], state.taken):
            left = (rooms[0] - split[0], rooms[1] - split[1], rooms[2] - split[2], rooms[3] - split[3])
            if min(left) >= 0 and (later := self.count_deals(level + 1, after := _State(left, taken))):
                branches.append(_Branch(split, after, ways * later))
        return branches

    def _count_deals(self, level: int, state: _State) -> int:
        return sum(branch.deals for branch in self.branches(level, state))


def _tables(tree: _SplitTree, start: _State) -> dict[str, bytes]:
    """Lay the tree out as the kernel reads it."""
    nodes: dict[str, list[int]] = {part: [] for part in TREE_NODE.parts}
    choices: dict[str, list[int]] = {part: [] for part in TREE_CHOICE.parts}

    @functools.cache
    def add_node(level: int, state: _State) -> int:
        """Add a node and those below it, and return its number."""
        number, first_choice = len(nodes["choices"]), len(choices["threshold"])
        branches, all_deals = tree.branches(level, state), tree.count_deals(level, state)
        nodes["first_row"].append(3 * tree.parts[level])
        nodes["first_choice"].append(first_choice)
        nodes["choices"].append(len(branches))
        deals_so_far = 0
        for split, _, deals in branches:
            deals_so_far += deals
            choices["threshold"].append(min((deals_so_far << 63) // all_deals, 2**63 - 1))
            choices["values"].append(int.from_bytes(bytes(itertools.accumulate(split[:3])), "little"))
            choices["next_node"].append(0)
        for choice, branch in enumerate(branches, first_choice):
            if branch.after:
                choices["next_node"][choice] = add_node(level + 1, branch.after)
        return number

    add_node(0, start)
    return {"nodes": TREE_NODE.pack(**nodes), "choices": TREE_CHOICE.pack(**choices)}


def _small_cards_in(predeal: Predeal, parts: Sequence[int]) -> list[int]:
    """How many x's each seat has in some parts."""
    suits = [part - FIRST_SMALL for part in parts if part > REST]
    return [sum(predeal.small_cards.get(4 * seat + suit, 0) for suit in suits) for seat in range(4)]


def _splits(predeal: Predeal, part: int, taken: Counts) -> Iterator[tuple[Counts, Counts, int]]:
    """Each split of a part that the predeal allows, with the next `_State.taken` and its number of arrangements."""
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
            yield split, tuple(map(operator.mul, split, counted)), _arrangements(split)


def _arrangements(split: Counts) -> int:
    """In how many ways a part's cards can be given to the seats in these numbers."""
    return math.factorial(sum(split)) // math.prod(map(math.factorial, split))
