"""A range once it has been read: hands, and their weights."""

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
from cardsim.games.poker.ranges.subsets import Array, all_sets, as_hands, as_sets, batches, number, swap_suits
from cardsim.text.located import Text

MOST_LISTED = 3_300_000
"""A list takes 8 bytes a hand. This many hold any four stud cards, or a sixth of six-card Omaha."""

_MOST_SIFTED = 5000
"""A longer list keeps the hands that known cards block, so that all of a sweep's scenarios share it."""
_MOST_COMPARED = 300_000
_SUITS = frozenset(range(4))


@dataclasses.dataclass(frozen=True, eq=False)
class Range:
    """Hands of one size, as `subsets` has them. Each has a level, from 1, which stands for its weight."""

    cards: int
    weights: tuple[Fraction, ...]
    """By level. Level 0 is for the hands that are left out."""
    listing: bytes | None
    """`hands`, as kernels read them; None if they are too many to list."""
    levels: Array
    """Those of `hands`, rising."""
    table: bytes | None = None
    """A byte for each set of its size, with its level. None if the order of the cards counts, or levels are many."""
    ordered: bool = False
    """The order of its cards counts, after the first two."""
    spelling: str = ""
    """Its patterns, with their spans written out."""
    ordering: str = ""
    """What its percentages go by, if it has any."""
    named_suits: frozenset[int] = _SUITS
    """It treats all other suits alike."""
    text: Text | None = None
    """Where it was first read."""
    remarks: tuple[Remark, ...] = ()
    """The warnings and notes about that text."""

    @classmethod
    def of_table(cls, cards: int, weights: tuple[Fraction, ...], table: Array) -> "Range":
        """A range in which the order of the cards does not count."""
        small = table.astype(np.uint8, copy=False).tobytes() if len(weights) <= 256 else None
        if np.count_nonzero(table) > MOST_LISTED:
            return cls(cards, weights, None, table[:0].copy(), small)
        members = [all_sets(cards)[table != 0]] if cards < 5 else (sets for sets, _ in _members(cards, table))
        hands = np.concatenate([as_hands(sets, cards) for sets in members])
        order = np.argsort(table[table != 0], kind="stable")
        return cls(cards, weights, hands[order].tobytes(), table[table != 0][order], small)

    @classmethod
    def of_combos(cls, combos: Mapping[tuple[int, int], Fraction]) -> "Range":
        """A range of two cards, the higher first."""
        levels = {weight: level for level, weight in enumerate(sorted({Fraction(0), *combos.values()}))}
        table = np.zeros(math.comb(52, 2), np.uint16)
        for (high, low), weight in combos.items():
            table[math.comb(high, 2) + low] = levels[weight]
        return cls.of_table(2, tuple(levels), table)

    @property
    def listed(self) -> bool:
        """Whether `hands` has them all."""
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
        """That of all its hands, in `whole_weights`."""
        return sum(size * weight for size, weight in zip(self.sizes, self.whole_weights, strict=True))

    @functools.cached_property
    def whole_weights(self) -> list[int]:
        """By level, the least whole numbers in the proportions of the weights that are in use."""
        used = {level for level, size in enumerate(self.sizes) if size}
        unit = math.lcm(*(self.weights[level].denominator for level in used))
        common = math.gcd(*(int(self.weights[level] * unit) for level in used))
        return [int(weight * unit) // common if level in used else 0 for level, weight in enumerate(self.weights)]

    @functools.cached_property
    def shares(self) -> Array:
        """Each listed hand's part of the `total_weight`."""
        return np.array([weight / self.total_weight for weight in self.whole_weights])[self.levels]

    @functools.cached_property
    def demand(self) -> list[float]:
        """How many cards of each rank a listed hand has, on average."""
        ranks = (self.hands >> 8 * place + 2 & 15 for place in range(self.cards))
        return [float(mean) for mean in np.sum([np.bincount(rank, self.shares, 13) for rank in ranks], axis=0)]

    @functools.cached_property
    def digest(self) -> str:
        """Equal for ranges with the same hands in the same proportions."""
        levels = [(size, weight) for size, weight in zip(self.sizes, self.whole_weights, strict=True) if size]
        content = hashlib.sha256(repr((self.cards, levels)).encode())
        content.update(self.listing or self.table or b"")
        return content.hexdigest()[:32]

    @functools.cached_property
    def lookup(self) -> bytes:
        """A byte for each set of its size, which is 0 for those that it lacks. The order of cards must not count."""
        if self.table is not None:
            return self.table
        present = np.zeros(math.comb(52, self.cards), np.uint8)
        present[number(self.sets, self.cards)] = 1
        return present.tobytes()

    @functools.cached_property
    def membership(self) -> str:
        """Equal for ranges with the same hands, whatever their weights. Stored results are found by it.

        It is a digest of one bit for each set of cards, or where their order counts, of the sorted hands.
        """
        if self.ordered or self.cards == 2:
            form, content = "hands", np.sort(self.hands).astype("<i8")
        else:
            form, content = "sets", np.packbits(np.frombuffer(self.lookup, np.uint8))
        return hashlib.sha256(f"{form} of {self.cards}:".encode() + content.tobytes()).hexdigest()[:32]

    @functools.cached_property
    def alike_suits(self) -> frozenset[tuple[int, int]]:
        """The pairs of suits that can be exchanged without changing it. A very long range is not searched."""
        pairs = list(itertools.combinations(range(4), 2))
        if not self.named_suits or not self.listed or len(self.hands) > _MOST_COMPARED:
            return frozenset(pair for pair in pairs if self.named_suits.isdisjoint(pair))
        order = np.argsort(self.hands)

        def alike(a: int, b: int) -> bool:
            cards = [swap_suits(1 << (self.hands >> 8 * place & 63), a, b) for place in range(self.cards)]
            free = 2 if self.ordered else self.cards  # the cards whose order does not count
            hands = as_hands(functools.reduce(np.add, cards[:free]), free)
            for place in range(free, self.cards):
                hands |= as_hands(cards[place], 1) << 8 * place
            theirs = np.argsort(hands)
            return all(np.array_equal(x[order], y[theirs]) for x, y in ((self.hands, hands), (self.levels,) * 2))

        return frozenset(pair for pair in pairs if alike(*pair))

    def without(self, gone: int) -> "Range":
        """A short range less the hands that touch a set of cards. A long one stays as it is."""
        if not gone or not self.listed or len(self.hands) > _MOST_SIFTED or (kept := self.sets & gone == 0).all():
            return self
        return dataclasses.replace(
            self, listing=self.hands[kept].tobytes(), levels=self.levels[kept], named_suits=_SUITS
        )

    def has_any(self, gone: int) -> bool:
        """Whether any of its hands is clear of a set of cards."""
        if self.listed and len(self.hands) <= _MOST_SIFTED:
            return bool((self.sets & gone == 0).any())
        return any(len(sets) for sets, _ in self.members(gone))

    def members(self, gone: int) -> Iterator[tuple[Array, Array]]:
        """Its sets that do not touch some cards, and their levels, a batch at a time."""
        if self.listed:
            parts = (slice(start, start + _MOST_COMPARED) for start in range(0, len(self.hands), _MOST_COMPARED))
            pairs: Iterator[tuple[Array, Array]] = (
                (as_sets(self.hands[at], self.cards), self.levels[at]) for at in parts
            )
        else:
            pairs = _members(self.cards, np.frombuffer(self.table or b"", np.uint8))
        for sets, levels in pairs:
            yield sets[sets & gone == 0], levels[sets & gone == 0]

    def write(self, hand: int) -> str:
        """One of its hands: `AsAhKd2c`."""
        return write_cards(hand >> 8 * place & 63 for place in range(self.cards))


def _members(cards: int, table: Array) -> Iterator[tuple[Array, Array]]:
    start = 0
    for sets in batches(cards):
        levels = table[start : start + len(sets)]
        yield sets[levels != 0], levels[levels != 0]
        start += len(sets)
