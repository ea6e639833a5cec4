"""List the ways to complete a board, for the methods that go board by board."""

import array
import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from cardsim.games.poker.exact.symmetry import Symmetry
from cardsim.games.poker.kernels.exact.declarations import ListBoards
from cardsim.games.poker.notation.cards import by_suit, card_set
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.table import Table
from cardsim.games.poker.variants import Variant
from cardsim.model.program import BLOCK_DEALS, LANES
from cardsim.query.compiling.graph import Graph

BOARD_SECONDS = 4e-9
"""Roughly the time to list one board."""


class Boards(NamedTuple):
    """The ways to complete a board. Only one is listed of those that differ by an exchange of interchangeable suits."""

    variant: Variant
    known: int
    """The set of the board's known cards."""
    out_of_play: int
    """The set of the cards that are not dealt to it."""
    symmetry: Symmetry

    @classmethod
    def of(cls, table: Table, ranges: Sequence[Range], out_of_play: int) -> "Boards":
        """The boards of a table whose players hold these ranges."""
        known = card_set(table.board)
        return cls(table.variant, known, out_of_play, Symmetry.of([card_set(table.dead), known], ranges))

    @property
    def dealt(self) -> int:
        """How many cards each board is dealt."""
        return self.variant.board - self.known.bit_count()

    @property
    def numbers(self) -> int:
        """How many numbers `ListBoards` goes through, including those that it skips."""
        return self._patterns.pattern_ends[-1]

    @property
    def listed(self) -> float:
        """About how many boards it lists. The power is less than 1 because some exchanges leave a board as it is."""
        return float(math.comb(52 - self.out_of_play.bit_count(), self.dealt) / self.symmetry.ways**0.93)

    @property
    def filled_lanes(self) -> float:
        """About how many lanes the listed boards take up, since each pattern leaves a vector partly empty."""
        return self.listed + LANES * len(self._patterns.pattern_ends) / 2

    @property
    def _patterns(self) -> "_SuitPatterns":
        return _suit_patterns(self.dealt, self.variant.lowest_value, self.symmetry.twins)

    def add_to(
        self, graph: Graph, *, span: int = BLOCK_DEALS, blocks_per_span: int = 1, lists_again: bool = True
    ) -> dict[str, Any]:
        """List the boards, and return the fields of `OnBoards`. `ListBoards` explains the arguments."""
        listed = graph.call(
            ListBoards,
            suit_exchanges=self.symmetry.ways,
            twins=self.symmetry.twins,
            out_of_play=by_suit(self.out_of_play),
            holdings=_holdings(self.variant.lowest_value)[0],
            **self._patterns._asdict(),
            span=span,
            blocks_per_span=blocks_per_span,
            lists_again=lists_again,
            boards=[(0, 2**13 - 1)] * 4,
            weight=(0, self.symmetry.ways),
            chosen=3,
        )
        fields = {"dealt_board": listed.boards, "known_board": by_suit(self.known), "board_weight": listed.weight}
        return fields | self.variant.rules


class _SuitPatterns(NamedTuple):
    """The fields of `ListBoards` that describe the ways to divide a board's cards among the suits."""

    pattern_ends: list[int]
    first_holdings: list[int]
    holding_counts: list[int]


@functools.cache
def _holdings(lowest_value: int) -> tuple[bytes, list[int]]:
    """A table of every holding of up to five cards in one suit, shortest first, and where each length starts in it."""
    bits = [1 << rank for rank in range(lowest_value - 2, 13)]
    by_length = [sorted(map(sum, itertools.combinations(bits, length))) for length in range(6)]
    return array.array("h", itertools.chain(*by_length)).tobytes(), [0, *itertools.accumulate(map(len, by_length))]


@functools.cache
def _suit_patterns(cards: int, lowest_value: int, twins: tuple[int, ...]) -> _SuitPatterns:
    """The ways to divide some cards among the suits, leaving out those in which a suit is shorter than its twin."""
    starts, patterns, end = _holdings(lowest_value)[1], _SuitPatterns([], [], []), 0
    for lengths in itertools.product(range(cards + 1), repeat=4):
        in_order = all(twin < 0 or lengths[twin] <= length for twin, length in zip(twins, lengths, strict=True))
        if sum(lengths) == cards and in_order:
            counts = [starts[length + 1] - starts[length] for length in lengths]
            end += math.ceil(math.prod(counts) / BLOCK_DEALS) * BLOCK_DEALS  # each pattern has whole blocks to itself
            patterns.pattern_ends.append(end)
            patterns.first_holdings.extend(starts[length] for length in lengths)
            patterns.holding_counts.extend(counts)
    return patterns
