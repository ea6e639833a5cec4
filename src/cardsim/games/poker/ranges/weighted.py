"""A range once it has been read: its hands and their weights."""

import collections
import dataclasses
import functools
import hashlib
import itertools
import math
from collections.abc import Iterator, Mapping
from fractions import Fraction

import numpy as np

from cardsim.games.poker.notation.cards import write_cards
from cardsim.games.poker.ranges.remarks import Remark
from cardsim.games.poker.ranges.subsets import Array, all_sets, as_hands, as_sets, batches, set_index, swap_suits
from cardsim.text.located import Text

MAX_LISTED = 3_300_000
"""The most hands in a list, at 8 bytes each. That is enough for any four stud cards, or a sixth of six-card Omaha."""

_MAX_FILTERED = 5000
"""A longer list keeps the hands that known cards block, so that all the scenarios of a sweep can share one copy."""
_MAX_COMPARED = 300_000
"""A longer list is not searched for interchangeable suits. It is also the size of a batch of `members`."""
_SUITS = frozenset(range(4))


@dataclasses.dataclass(frozen=True, eq=False)
class Range:
    """Hands of one size, each with a weight. `subsets` explains hands, sets and their indexes.

    A range has few different weights, so each hand stores only a *level*: the position of its weight in `weights`.
    The hands are held as a list, as a table over all possible hands, or both.
    """

    cards: int
    """The number of cards in each hand."""
    weights: tuple[Fraction, ...]
    """The weight of each level, rising. Level 0 has weight 0, and is for the hands that are not in the range."""
    listing: bytes | None
    """The bytes of `hands`, as kernels read them, or None if there are too many hands to list."""
    levels: Array
    """The level of each listed hand. The list is sorted by level."""
    table: bytes | None = None
    """The level of every possible hand, by `set_index`. None if it is `ordered`, or a level does not fit a byte."""
    ordered_from: int = 0
    """The position from which the order of the cards matters: 2 in stud, 3 for a board, and 0 if it never does."""
    spelling: str = ""
    """Its patterns with their spans written out, for `cardsim check`. It is empty for a hold'em range."""
    ordering: str = ""
    """The measure by which its percentages rank hands, if it has any percentages."""
    named_suits: frozenset[int] = _SUITS
    """The suits that it may treat specially. All the others are known to be interchangeable."""
    text: Text | None = None
    """Where it was first read."""
    remarks: tuple[Remark, ...] = ()
    """The warnings and notes about that text."""

    @classmethod
    def of_table(cls, cards: int, weights: tuple[Fraction, ...], table: Array) -> "Range":
        """Make an unordered range from the level of every possible hand, by `set_index`."""
        small = table.astype(np.uint8, copy=False).tobytes() if len(weights) <= 256 else None
        if np.count_nonzero(table) > MAX_LISTED:
            return cls(cards, weights, None, table[:0].copy(), small)
        members = [all_sets(cards)[table != 0]] if cards < 5 else (sets for sets, _ in _members(cards, table))
        hands = np.concatenate([as_hands(sets, cards) for sets in members])
        order = np.argsort(table[table != 0], kind="stable")
        return cls(cards, weights, hands[order].tobytes(), table[table != 0][order], small)

    @classmethod
    def of_combos(cls, combos: Mapping[tuple[int, int], Fraction]) -> "Range":
        """Make a range of two cards from the weight of each combo. A combo has its higher card first."""
        levels = {weight: level for level, weight in enumerate(sorted({Fraction(0), *combos.values()}))}
        table = np.zeros(math.comb(52, 2), np.uint16)
        for (high, low), weight in combos.items():
            table[math.comb(high, 2) + low] = levels[weight]
        return cls.of_table(2, tuple(levels), table)

    @property
    def ordered(self) -> bool:
        """Whether the order of some of its cards matters."""
        return bool(self.ordered_from)

    @property
    def unordered(self) -> int:
        """How many cards at the start of a hand are in no order. They are held from the highest."""
        return self.ordered_from or self.cards

    @property
    def listed(self) -> bool:
        """Whether it has a list. If not, `hands` is empty and only `table` says what it holds."""
        return self.listing is not None

    @property
    def hands(self) -> Array:
        """The listed hands."""
        return np.frombuffer(self.listing or b"", np.int64)

    @functools.cached_property
    def sets(self) -> Array:
        """The listed hands as sets."""
        return as_sets(self.hands, self.cards)

    @functools.cached_property
    def sizes(self) -> list[int]:
        """How many hands each level has."""
        parts = [self.levels] if self.listed else (levels for _, levels in self.members(0))
        return [int(size) for size in np.sum([np.bincount(part, minlength=len(self.weights)) for part in parts], 0)]

    @functools.cached_property
    def total_weight(self) -> int:
        """The sum of the `whole_weights` of all its hands."""
        return sum(size * weight for size, weight in zip(self.sizes, self.whole_weights, strict=True))

    @functools.cached_property
    def whole_weights(self) -> list[int]:
        """The weight of each level, scaled to the smallest whole numbers. A level that has no hands gets 0."""
        used = {level for level, size in enumerate(self.sizes) if size}
        unit = math.lcm(*(self.weights[level].denominator for level in used))
        common = math.gcd(*(int(self.weights[level] * unit) for level in used))
        return [int(weight * unit) // common if level in used else 0 for level, weight in enumerate(self.weights)]

    @functools.cached_property
    def shares(self) -> Array:
        """Each listed hand's share of the total weight."""
        return np.array([weight / self.total_weight for weight in self.whole_weights])[self.levels]

    @functools.cached_property
    def demand(self) -> list[float]:
        """For each rank, the mean number of its cards in a hand that is drawn from the list."""
        ranks = (self.hands >> 8 * position + 2 & 15 for position in range(self.cards))
        return [float(mean) for mean in np.sum([np.bincount(rank, self.shares, 13) for rank in ranks], axis=0)]

    @functools.cached_property
    def digest(self) -> str:
        """A hash that is equal for ranges with the same hands in the same proportions. Stored work is found by it."""
        levels = [(size, weight) for size, weight in zip(self.sizes, self.whole_weights, strict=True) if size]
        content = hashlib.sha256(repr((self.cards, levels)).encode())
        content.update(self.listing or self.table or b"")
        return content.hexdigest()[:32]

    @functools.cached_property
    def lookup(self) -> bytes:
        """For an unordered range, a byte for every possible hand by `set_index`. It is 0 for those that it lacks."""
        if self.table is not None:
            return self.table
        present = np.zeros(math.comb(52, self.cards), np.uint8)
        present[set_index(self.sets, self.cards)] = 1
        return present.tobytes()

    @functools.cached_property
    def membership(self) -> str:
        """A hash that is equal for ranges with the same hands, whatever their weights. Stored work is found by it.

        It hashes the sorted hands of an ordered or two-card range, and otherwise one bit for every possible hand.
        """
        if self.ordered or self.cards == 2:
            form, content = "hands", np.sort(self.hands).astype("<i8")
        else:
            form, content = "sets", np.packbits(np.frombuffer(self.lookup, np.uint8))
        return hashlib.sha256(f"{form} of {self.cards}:".encode() + content.tobytes()).hexdigest()[:32]

    @functools.cached_property
    def alike_suits(self) -> frozenset[tuple[int, int]]:
        """The pairs of suits that can be exchanged without changing the range.

        Each exchange is tried on the list. For a very long range, only the suits that it never names are returned.
        """
        pairs = list(itertools.combinations(range(4), 2))
        if not self.named_suits or not self.listed or len(self.hands) > _MAX_COMPARED:
            return frozenset(pair for pair in pairs if self.named_suits.isdisjoint(pair))
        order = np.argsort(self.hands)

        def alike(a: int, b: int) -> bool:
            cards = [swap_suits(1 << (self.hands >> 8 * position & 63), a, b) for position in range(self.cards)]
            unordered = self.unordered  # these cards must be sorted again
            hands = as_hands(functools.reduce(np.add, cards[:unordered]), unordered)
            for position in range(unordered, self.cards):
                hands |= as_hands(cards[position], 1) << 8 * position
            theirs = np.argsort(hands)
            same_hands = np.array_equal(self.hands[order], hands[theirs])
            return same_hands and np.array_equal(self.levels[order], self.levels[theirs])

        return frozenset(pair for pair in pairs if alike(*pair))

    @functools.cached_property
    def ignores_suits(self) -> bool:
        """For a listed, unordered range: whether it has every hand with the same ranks as any of its hands."""
        rank_mask = int.from_bytes(bytes([0b111100] * self.cards))
        possible = 0
        for ranks in np.unique(self.hands & rank_mask).tolist():
            repeats = collections.Counter(ranks.to_bytes(self.cards)).values()
            possible += math.prod(math.comb(4, count) for count in repeats)
        return possible == len(self.hands)

    def whole_weight_by_hand(self) -> dict[int, int]:
        """From each listed hand to its weight among the `whole_weights`."""
        weights = map(self.whole_weights.__getitem__, self.levels.tolist())
        return dict(zip(self.hands.tolist(), weights, strict=True))

    def suits_decide_first(self, count: int) -> bool:
        """Whether suits decide which are the first `count` cards of any listed hand.

        Cards whose order does not matter are held from the highest, and those of one rank are then sorted by suit.
        """
        if not 0 < count < self.unordered:
            return False
        before, after = (self.hands >> 8 * position + 2 & 15 for position in (count - 1, count))
        return bool((before == after).any())

    def without(self, removed: int) -> "Range":
        """The range without the hands that use a card in `removed`. A long range is returned as it is."""
        if (
            not removed
            or not self.listed
            or len(self.hands) > _MAX_FILTERED
            or (kept := self.sets & removed == 0).all()
        ):
            return self
        return dataclasses.replace(
            self, listing=self.hands[kept].tobytes(), levels=self.levels[kept], named_suits=_SUITS
        )

    def has_any(self, removed: int) -> bool:
        """Whether it has a hand that uses no card in `removed`."""
        if self.listed and len(self.hands) <= _MAX_FILTERED:
            return bool((self.sets & removed == 0).any())
        return any(len(sets) for sets, _ in self.members(removed))

    def members(self, removed: int) -> Iterator[tuple[Array, Array]]:
        """The sets and the levels of its hands that use no card in `removed`, a batch at a time."""
        if self.listed:
            parts = (slice(start, start + _MAX_COMPARED) for start in range(0, len(self.hands), _MAX_COMPARED))
            pairs: Iterator[tuple[Array, Array]] = (
                (as_sets(self.hands[at], self.cards), self.levels[at]) for at in parts
            )
        else:
            pairs = _members(self.cards, np.frombuffer(self.table or b"", np.uint8))
        for sets, levels in pairs:
            yield sets[sets & removed == 0], levels[sets & removed == 0]

    def write(self, hand: int) -> str:
        """One of its hands as text, such as `AsAhKd2c`."""
        return write_cards(hand >> 8 * position & 63 for position in range(self.cards))


def _members(cards: int, table: Array) -> Iterator[tuple[Array, Array]]:
    """The sets whose level in a table is not 0, and those levels, a batch at a time."""
    start = 0
    for sets in batches(cards):
        levels = table[start : start + len(sets)]
        yield sets[levels != 0], levels[levels != 0]
        start += len(sets)
