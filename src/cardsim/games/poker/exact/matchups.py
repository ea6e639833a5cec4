"""Answer many heads-up scenarios of hold'em ranges with one walk through the boards that they share.

The combos are divided into *classes*, so that every range gives one weight to all the combos of a class. For a table of
starting hands those are the 169 hands. Each class plays each other, and a scenario's result is a weighted sum.
"""

import dataclasses
import functools
import hashlib
import itertools
import math
from collections.abc import Sequence

import numpy as np

from cardsim.games.poker.exact.boards import BOARD_SECONDS, Boards
from cardsim.games.poker.exact.combos import PAIR_SECONDS, Combos, fields_by_kinds, find_clashes
from cardsim.games.poker.kernels.exact.declarations import CLASH, CompareAllRanges
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import Array, all_sets, as_hands, set_index
from cardsim.model.batch import Pots
from cardsim.model.digest import digest
from cardsim.model.plan import Plan
from cardsim.model.tally import Tally
from cardsim.model.tally_arrays import count_arrays
from cardsim.query.compiling.assembly import Assembler
from cardsim.query.compiling.graph import Graph

MAX_CLASSES = 500
"""The tally has three cells for each pair of classes."""
MAX_TOTAL_WEIGHT = 2**30
"""The sums over two ranges must fit 64 bits."""

_CLASS_PAIR_SECONDS = 0.6e-9
"""Roughly the time for one pair of classes on one board, besides that for their combos."""
_ROWS_AT_ONCE = 4096
_TALLY = "classes"


class Matchups:
    """Some ranges that may meet on some boards. No combo of theirs has a card that is out of play."""

    def __init__(self, boards: Boards, ranges: Sequence[Range]) -> None:
        self._boards = boards
        by_combo = np.zeros((math.comb(52, 2), len(ranges)), np.int64)
        for number, hands in enumerate(ranges):
            by_combo[set_index(hands.sets, 2), number] = np.array(hands.whole_weights)[hands.levels]
        is_held = by_combo.any(axis=1)
        by_class, class_of = np.unique(by_combo[is_held], axis=0, return_inverse=True)
        self._weights = by_class.T  # by range and class
        held, class_of = as_hands(all_sets(2)[is_held], 2), class_of.ravel()
        self.classes = [
            Combos.of(held[class_of == one], np.ones((class_of == one).sum(), np.int64)) for one in range(len(by_class))
        ]

    @property
    def board_seconds(self) -> float:
        """Roughly the time for one board."""
        return (
            BOARD_SECONDS + len(self.classes) ** 2 / 2 * _CLASS_PAIR_SECONDS + len(self._hands) ** 2 / 4 * PAIR_SECONDS
        )

    def count_deals(self, first: Array, second: Array) -> Array:
        """The weight of the pairs of combos that can meet, for each of some pairs of ranges, given by their numbers."""
        sizes = np.bincount(self._class_of)
        pairs = np.outer(sizes, sizes)
        np.subtract.at(pairs, tuple(self._class_of[places] for places in find_clashes(self._hands, self._hands)), 1)
        return self._weighted_sums(pairs, first, second)

    def plan(self) -> Plan:
        """Count the losses, ties and wins of each class against itself and each later one."""
        graph, count = Graph(), len(self.classes)
        clashes = find_clashes(self._hands, self._hands)
        own, other = (self._class_of[places] for places in clashes)
        pairs = own * count - own * (own + 1) // 2 + other  # as `np.triu_indices` numbers them
        order = np.flatnonzero(own <= other)[pairs[own <= other].argsort(kind="stable")]
        cells = 3 * math.comb(count + 1, 2)
        assembler = Assembler(graph)
        assembler.tally_by_kernel(
            _TALLY,
            CompareAllRanges,
            **self._boards.add_to(graph),
            **fields_by_kinds(self.classes),
            clash_ends=np.bincount(pairs[order], minlength=cells // 3).cumsum().tobytes(),
            clashes=CLASH.pack(own=clashes[0][order], other=clashes[1][order]),
            totals=cells,
        )
        classes = hashlib.sha256(self._hands.astype("<i8").tobytes() + self._class_of.astype("<i8").tobytes())
        fingerprint = digest("poker matchups", self._boards.variant.title, self._boards[1:], classes.hexdigest())
        return dataclasses.replace(
            Plan.empty(),
            fingerprint=fingerprint,
            deals_fingerprint=fingerprint,
            summary=f"{self._boards.variant.title}, {len(self._weights):,} ranges against each other",
            program=assembler.finish(deal_seconds=self.board_seconds / 2),
            always=True,
            size=self._boards.numbers,
        )

    def read_pots(self, first: Array, second: Array, tally: Tally) -> Pots:
        """What both players take in some pairs of ranges, from the complete tally."""
        count, table = len(self.classes), count_arrays(tally.counts[_TALLY], parts=1)
        cells = np.zeros(3 * math.comb(count + 1, 2), np.int64)
        cells[table.key_parts[0]] = table.counts
        (earlier, later), wins, ties = np.triu_indices(count), *np.zeros((2, count, count), np.int64)
        wins[later, earlier], wins[earlier, later] = cells[::3], cells[2::3]
        ties[later, earlier] = ties[earlier, later] = cells[1::3]
        won = np.stack([self._weighted_sums(wins, *seats) for seats in itertools.permutations((first, second))], axis=1)
        tied = np.repeat(self._weighted_sums(ties, first, second)[:, None], 2, axis=1)
        return Pots(won, tied, 2 * won + tied, unit=2)

    @functools.cached_property
    def _hands(self) -> Array:
        return np.concatenate([one.hands for one in self.classes])

    @functools.cached_property
    def _class_of(self) -> Array:
        return np.repeat(np.arange(len(self.classes)), [len(one.hands) for one in self.classes])

    def _weighted_sums(self, by_classes: Array, first: Array, second: Array) -> Array:
        """For each pair of ranges, the sum of a table's entries, each times the weights of its two classes."""
        by_range = self._weights @ by_classes
        parts = (slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(first), _ROWS_AT_ONCE))
        sums = [(by_range[first[part]] * self._weights[second[part]]).sum(axis=1) for part in parts]
        return np.concatenate([first[:0], *sums])
