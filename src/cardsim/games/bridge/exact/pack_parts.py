"""Cut the pack into parts whose ways can be listed, and put the parts into two halves.

If each card has a worth of its own in every feature, as in `hcp` or a length, a part is a group of cards that no
feature tells apart. That works for any number of seats. Otherwise, as with `losers`, a part is a whole suit and all its
holdings are listed, which works for one seat only. Ways that break a predealt length or lack an `x` are left out.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.dealing.predealt_lengths import fixed_suits, small_pack
from cardsim.games.bridge.exact.ways import WayCombiner, Ways, merge_equal_states
from cardsim.games.bridge.features import HOLDINGS, LENGTHS, Array, Feature, card_worths
from cardsim.games.bridge.notation import SMALL_RANKS
from cardsim.query.game import NotEnumerableError

_Group: TypeAlias = list[tuple[int, int]]
"""Cards that no feature tells apart, each as its suit and its rank."""


class PackPart(NamedTuple):
    """Some cards that stay together in one half of the pack."""

    size: int
    list_ways: Callable[[], Ways]


def cut_pack(
    seats: Sequence[int], features: Sequence[Feature], predeal: Predeal, combiner: WayCombiner
) -> tuple[list[PackPart], list[PackPart]]:
    """The parts in each half of the cards that are left to deal."""
    worths = [worth for feature in features if (worth := card_worths(feature.tables)) is not None]
    if len(worths) == len(features):
        parts = list(_CardGroups(seats, features, worths, predeal, combiner).parts())
        if parts[-1].size > 13:  # a large group, such as all the cards without points, is a half by itself
            cut = len(parts) - 1
        else:
            cut = sum(end <= 26 for end in itertools.accumulate(part.size for part in parts))
        return parts[:cut], parts[cut:]
    if len(seats) == 1:
        ways = functools.partial(_holding_ways, seats[0], features, predeal)
        suits = [PackPart(cards.bit_count(), functools.partial(ways, suit)) for suit, cards in enumerate(predeal.pack)]
        return suits[:2], suits[2:]
    reason = "on several seats, only lengths, named cards and counts of points can be enumerated"
    if len(seats) > len({feature.seat for feature in features}):
        reason += ", and a seat with a predealt length or x is one of them"
    raise NotEnumerableError(reason)


class _CardGroups(NamedTuple):
    """Cuts the pack where each card has a worth of its own in every feature."""

    seats: Sequence[int]
    features: Sequence[Feature]
    worths: Sequence[Array]
    """For each feature, what each card adds, by suit and rank."""
    predeal: Predeal
    combiner: WayCombiner

    def parts(self) -> Iterator[PackPart]:
        """First a part for each suit that has a predealt length or an `x`, and then the other cards, in groups."""
        pack, small = self.predeal.pack, small_pack(self.predeal)
        constrained = [pack[suit] if fixed else small[suit] for suit, fixed in enumerate(fixed_suits(self.predeal))]
        for suit, cards in enumerate(constrained):
            if cards:
                yield PackPart(cards.bit_count(), functools.partial(self._constrained_ways, suit, cards, small[suit]))
        for group in self._groups([cards - taken for cards, taken in zip(pack, constrained, strict=True)]):
            yield PackPart(len(group), functools.partial(self._group_ways, group))

    def _constrained_ways(self, suit: int, cards: int, small_cards: int) -> Ways:
        """The ways to deal some cards of a suit that fit the predeal.

        The small cards are dealt first and checked against each seat's x's. Then come the rest, and the lengths.
        """
        ways = Ways.of_no_cards(len(self.seats), len(self.features))
        for dealt, fits in ((small_cards, _has_small_cards), (cards - small_cards, _has_length)):
            for group in self._groups([dealt if other == suit else 0 for other in range(4)]):
                ways = self.combiner.combine(ways, self._group_ways(group))
            fitting = [fits(self.predeal, 4 * seat + suit, ways.states[:, k]) for k, seat in enumerate(self.seats)]
            ways = ways.where(np.all(fitting, axis=0))
        return ways

    def _groups(self, pack: Sequence[int]) -> list[_Group]:
        """Some cards of each suit, grouped by their worths. Groups of over 13 cards come last."""
        groups: dict[tuple[int, ...], _Group] = {}
        for suit, rank in itertools.product(range(4), range(13)):
            if pack[suit] >> rank & 1:
                groups.setdefault(tuple(int(worth[suit, rank]) for worth in self.worths), []).append((suit, rank))
        return sorted(groups.values(), key=lambda cards: len(cards) if len(cards) > 13 else 0) or [[]]

    def _group_ways(self, cards: _Group) -> Ways:
        """A way for each choice of how many of the cards each seat gets. Its weight is the multinomial coefficient."""
        splits = np.array(list(_splits(len(cards), len(self.seats))))
        ends = splits.cumsum(axis=1)
        factorials = np.array([math.factorial(n) for n in range(len(cards) + 1)], object)
        weights = factorials[-1] // factorials[splits].prod(axis=1) // factorials[len(cards) - ends[:, -1]]
        added = [
            splits[:, self.seats.index(feature.seat)] * (worth[cards[0]] if cards else 0)
            for feature, worth in zip(self.features, self.worths, strict=True)
        ]
        # In the example, the seats take their cards in turn. `first_cards[n]` has the first n, as four holdings.
        first_cards = np.zeros((len(cards) + 1, 4), np.int16)
        for count, (suit, rank) in enumerate(cards, 1):
            first_cards[count:, suit] |= 1 << rank
        holdings = (first_cards[ends] ^ first_cards[ends - splits]).reshape(len(splits), -1)
        return Ways(np.column_stack([splits, *added]).astype(np.int32), holdings, weights)


def _splits(cards: int, seats: int) -> Iterator[tuple[int, ...]]:
    """Each choice of how many of some cards each seat gets. With fewer than four seats, cards may be left over."""
    for first in itertools.product(range(min(cards, 13) + 1), repeat=seats - 1):
        left = cards - sum(first)
        yield from ((*first, last) for last in range(max(left, 0) if seats == 4 else 0, min(left, 13) + 1))


def _holding_ways(seat: int, features: Sequence[Feature], predeal: Predeal, suit: int) -> Ways:
    """The ways to deal a suit to one seat, found by going through all its holdings."""
    holding = 4 * seat + suit
    fits = _has_length(predeal, holding, LENGTHS) & _has_small_cards(predeal, holding, LENGTHS[HOLDINGS & SMALL_RANKS])
    dealt = HOLDINGS[fits & (HOLDINGS & ~predeal.pack[suit] == 0)]
    terms = [feature.tables[suit][dealt | predeal.holdings[holding]] for feature in features]
    holdings = np.outer(dealt, np.arange(4) == suit).astype(np.int16)
    states = np.column_stack([LENGTHS[dealt], *terms]).astype(np.int32)
    examples, weights = merge_equal_states(states, np.ones(len(dealt), np.int64))
    return Ways(states[examples], holdings[examples], weights)


def _has_small_cards(predeal: Predeal, holding: int, small_cards: Array) -> Array:
    """For each number of small cards that a holding is dealt, whether that is enough for its x's."""
    return small_cards >= predeal.small_cards.get(holding, 0)


def _has_length(predeal: Predeal, holding: int, cards: Array) -> Array:
    """For each number of cards that a holding is dealt, whether that gives its predealt length, if it has one."""
    lengths = cards + predeal.holdings[holding].bit_count()
    return np.asarray(lengths == predeal.lengths.get(holding, lengths))
