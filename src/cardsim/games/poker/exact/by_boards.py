"""Enumerate two hold'em ranges board by board, where the questions ask only who takes the pot.

On each board every combo is ranked once, however many opponents' combos it meets. `ListBoards` lists the boards, and
one of two kernels adds up the wins, ties and losses: `CompareKinds` for short ranges with no weights, and
`SweepCombos` for any others. Their declarations give their methods.
"""

import array
import functools
import itertools
import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cardsim.games.poker.exact.enumeration import EnumeratedValues, TableEnumeration
from cardsim.games.poker.exact.symmetry import Symmetry
from cardsim.games.poker.kernels.exact.declarations import (
    CLASH,
    COMBO,
    STRENGTH_SLOTS,
    WEIGHTED_COMBO,
    CompareKinds,
    ListBoards,
    SweepCombos,
)
from cardsim.games.poker.notation.cards import card_set
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.table import Table
from cardsim.model.program import BLOCK_DEALS, LANES
from cardsim.query.compiling.graph import Graph, digit_ranges
from cardsim.query.game import NotEnumerableError

_MAX_WEIGHT = 2**36
"""The sum of a range's weights over a block of boards must fit 64 bits."""

_BOARD_SECONDS = 4e-9
"""Roughly the time to list one board."""
_KIND_SECONDS, _PAIR_SECONDS = 0.2e-9, 0.025e-9
"""Roughly the time that `CompareKinds` takes on one board: for each combo, and for each pair of opposing combos."""
_SWEEP_SECONDS = 6e-9
"""Roughly the time that `SweepCombos` takes for each combo on one board."""


class _SuitPatterns(NamedTuple):
    """The fields of `ListBoards` that describe the ways to divide a board's cards among the suits."""

    pattern_ends: list[int]
    first_holdings: list[int]
    holding_counts: list[int]


def enumerate_boards(table: Table) -> TableEnumeration:
    """Every board, with a sum over both ranges on each, or `NotEnumerableError`."""
    out_of_play = card_set([*table.variant.stripped, *table.dead, *table.board])
    ranges = [table.ranges.get(seat) or _hand_as_range(card_set(table.hands[seat]), table.removed) for seat in range(2)]
    heaviest = max(max(hands.whole_weights) for hands in ranges)
    if heaviest > _MAX_WEIGHT:
        raise NotEnumerableError("a range's weights have too many digits")
    symmetry = Symmetry.of([card_set(table.dead), card_set(table.board)], ranges)
    dealt = sum(isinstance(slot, int) for slot in table.board)
    patterns = _suit_patterns(dealt, table.variant.lowest_value, symmetry.twins)

    first_combos, second_combos = (len(hands.hands) for hands in ranges)
    comparing_seconds = (first_combos + second_combos) * _KIND_SECONDS + first_combos * second_combos * _PAIR_SECONDS
    sweeping_seconds = (first_combos + second_combos + 100) * _SWEEP_SECONDS
    by_kinds = heaviest == 1 and comparing_seconds < sweeping_seconds
    board_seconds = _BOARD_SECONDS + (comparing_seconds if by_kinds else sweeping_seconds)

    def build(graph: Graph) -> EnumeratedValues:
        listed = graph.call(
            ListBoards,
            suit_exchanges=symmetry.ways,
            twins=symmetry.twins,
            out_of_play=_by_suit(out_of_play),
            holdings=_holdings(table.variant.lowest_value)[0],
            **patterns._asdict(),
            boards=[(0, 2**13 - 1)] * 4,
            weight=(0, symmetry.ways),
            chosen=3,
        )
        compared = graph.call(
            CompareKinds if by_kinds else SweepCombos,
            **(_fields_to_compare_kinds(*ranges) if by_kinds else _fields_to_sweep(*ranges)),
            **table.variant.rules,
            dealt_board=listed.boards,
            known_board=_by_suit(card_set(table.board)),
            board_weight=listed.weight,
            winners=[(0, 2)] * 2,
            weight_digits=digit_ranges(BLOCK_DEALS * symmetry.ways * ranges[0].total_weight * ranges[1].total_weight),
        )
        return EnumeratedValues((), compared.winners, compared.weight_digits)

    pack_size = 52 - out_of_play.bit_count()
    # The power is less than 1 because some exchanges of suits leave a board as it is.
    listed_boards = math.comb(pack_size, dealt) / symmetry.ways**0.93
    return TableEnumeration(
        identity=("boards", symmetry),
        positions=patterns.pattern_ends[-1],
        position_seconds=board_seconds / 2,
        outcomes=first_combos * second_combos * math.comb(pack_size - 4, dealt),
        seconds=listed_boards * board_seconds,
        build=build,
    )


@functools.lru_cache(maxsize=256)
def _hand_as_range(known: int, removed: int) -> Range:
    """The combos that a player may hold, given the set of their known cards, which may have two, one or none."""
    cards = [card for card in range(51, -1, -1) if (known | ~removed) >> card & 1]
    combos = ((high, low) for high, low in itertools.combinations(cards, 2) if known & ~(1 << high | 1 << low) == 0)
    return Range.of_combos(dict.fromkeys(combos, Fraction(1)))


def _by_suit(cards: int) -> list[int]:
    """From a set of 52 bits to four holdings of 13 bits, one for each suit."""
    return [sum((cards >> 4 * rank + suit & 1) << rank for rank in range(13)) if cards else 0 for suit in range(4)]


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


def _fields_to_compare_kinds(first: Range, second: Range) -> dict[str, Any]:
    """The tables of `CompareKinds`, and the sizes of its workspaces."""
    # The mask clears both suits, so that combos of the same ranks are sorted together.
    own, other = (hands.hands[(hands.hands & 0xFCFC).argsort(kind="stable")] for hands in (first, second))
    combos = np.concatenate([own, other])
    high, low = combos & 255, combos >> 8
    sets = 1 << high | 1 << low
    own_clashing, other_clashing = np.nonzero(sets[: len(own), None] & sets[len(own) :])
    return {
        "combo_count": len(combos),
        "own_combo_count": len(own),
        "combos": COMBO.pack(high=high, low=low),
        "clash_count": len(own_clashing),
        "clashes": CLASH.pack(own=own_clashing, other=len(own) + other_clashing),
        "kind_of_combo": len(combos),
        "kinds": len(combos) + 1,
        **dict.fromkeys(("unblocked", "kind_counts", "kind_strengths"), LANES * len(combos)),
    }


def _fields_to_sweep(first: Range, second: Range) -> dict[str, Any]:
    """The tables of `SweepCombos`, and the sizes of its workspaces."""
    own, other = map(_weight_of_each_combo, (first, second))
    combos = list(own | other)
    high, low = [combo & 255 for combo in combos], [combo >> 8 for combo in combos]
    suits = [array.array("h", [0] * (len(combos) + LANES)) for _ in range(4)]
    for index, card in (*enumerate(high), *enumerate(low)):
        suits[card % 4][index] |= 1 << card // 4
    own_weight, other_weight = ([weights.get(combo, 0) for combo in combos] for weights in (own, other))
    return {
        "combo_count": len(combos),
        "own_combo_count": len(own),
        "combos": WEIGHTED_COMBO.pack(high=high, low=low, own_weight=own_weight, other_weight=other_weight),
        "combo_suits": [suit.tobytes() for suit in suits],
        "strengths": len(combos) + LANES,
        "chain_heads": STRENGTH_SLOTS,
        "passed_with_card": 52,
        **dict.fromkeys(("next_in_chain", "chain_order", "sums"), len(combos)),
    }


def _weight_of_each_combo(hands: Range) -> dict[int, int]:
    levels = hands.levels.tolist()
    return {combo: hands.whole_weights[level] for combo, level in zip(hands.hands.tolist(), levels, strict=True)}
