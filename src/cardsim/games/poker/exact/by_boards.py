"""Enumerate two hold'em ranges board by board, where the questions ask only who takes the pot."""

import array
import functools
import itertools
import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cardsim.games.poker.exact.by_deals import EnumerationMethod, Listed
from cardsim.games.poker.exact.symmetry import Symmetry
from cardsim.games.poker.kernels.declarations import (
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

_MOST_WEIGHT = 2**36
"""A block's sum of a range's weights must fit a word."""
_BOARD_SECONDS, _KIND_SECONDS, _PAIR_SECONDS, _SWEEP_SECONDS = 4e-9, 0.2e-9, 0.025e-9, 6e-9
"""Roughly the time to list a board; and on each, to sort a combo, to compare two, and to sweep past one."""


class _Patterns(NamedTuple):
    """These fields of `ListBoards`."""

    pattern_ends: list[int]
    first_holdings: list[int]
    holding_counts: list[int]


def enumerate_boards(table: Table) -> EnumerationMethod | None:
    """Every board, with both ranges summed over on each. None if their weights have too many digits."""
    out_of_play = card_set([*table.variant.stripped, *table.dead, *table.board])
    ranges = [table.ranges.get(seat) or _holding(card_set(table.hands[seat]), table.gone) for seat in range(2)]
    heaviest = max(max(hands.whole_weights) for hands in ranges)
    if heaviest > _MOST_WEIGHT:
        return None
    symmetry = Symmetry.of([card_set(table.dead), card_set(table.board)], ranges)
    dealt = sum(isinstance(slot, int) for slot in table.board)
    patterns = _patterns(dealt, table.variant.lowest_value, symmetry.twins)
    first, second = (len(hands.hands) for hands in ranges)
    comparing = (first + second) * _KIND_SECONDS + first * second * _PAIR_SECONDS
    sweeping = (first + second + 100) * _SWEEP_SECONDS
    by_kinds = heaviest == 1 and comparing < sweeping
    each = _BOARD_SECONDS + (comparing if by_kinds else sweeping)
    pack = 52 - out_of_play.bit_count()

    def build(graph: Graph) -> Listed:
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
        return Listed((), compared.winners, compared.weight_digits)

    places, boards = patterns.pattern_ends[-1], math.comb(pack, dealt) / symmetry.ways**0.93
    outcomes = first * second * math.comb(pack - 4, dealt)
    return EnumerationMethod(("boards", symmetry), places, each / 2, outcomes, boards * each, build)


@functools.lru_cache(maxsize=256)
def _holding(own: int, gone: int) -> Range:
    """A hand that is known, wholly or in part or not at all, as a range."""
    cards = [card for card in range(51, -1, -1) if (own | ~gone) >> card & 1]
    combos = (combo for combo in itertools.combinations(cards, 2) if own & ~(1 << combo[0] | 1 << combo[1]) == 0)
    return Range.of_combos(dict.fromkeys(combos, Fraction(1)))


def _by_suit(cards: int) -> list[int]:
    return [sum((cards >> 4 * rank + suit & 1) << rank for rank in range(13)) if cards else 0 for suit in range(4)]


@functools.cache
def _holdings(lowest_value: int) -> tuple[bytes, list[int]]:
    """Every holding of up to five cards in one suit, by length; and where those of each length start."""
    bits = [1 << rank for rank in range(lowest_value - 2, 13)]
    by_length = [sorted(map(sum, itertools.combinations(bits, length))) for length in range(6)]
    return array.array("h", itertools.chain(*by_length)).tobytes(), [0, *itertools.accumulate(map(len, by_length))]


@functools.cache
def _patterns(cards: int, lowest_value: int, twins: tuple[int, ...]) -> _Patterns:
    """The ways to divide some cards among the suits in which no suit is shorter than its twin."""
    starts, patterns, end = _holdings(lowest_value)[1], _Patterns([], [], []), 0
    for lengths in itertools.product(range(cards + 1), repeat=4):
        in_order = all(twin < 0 or lengths[twin] <= length for twin, length in zip(twins, lengths, strict=True))
        if sum(lengths) == cards and in_order:
            counts = [starts[length + 1] - starts[length] for length in lengths]
            end += -(-math.prod(counts) // BLOCK_DEALS) * BLOCK_DEALS
            patterns.pattern_ends.append(end)
            patterns.first_holdings.extend(starts[length] for length in lengths)
            patterns.holding_counts.extend(counts)
    return patterns


def _fields_to_compare_kinds(first: Range, second: Range) -> dict[str, Any]:
    own, other = (hands.hands[(hands.hands & 0xFCFC).argsort(kind="stable")] for hands in (first, second))  # by ranks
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
    own, other = map(_weight_of_each_combo, (first, second))
    order = list(own | other)
    high, low = [combo & 255 for combo in order], [combo >> 8 for combo in order]
    suits = [array.array("h", [0] * (len(order) + LANES)) for _ in range(4)]
    for place, card in (*enumerate(high), *enumerate(low)):
        suits[card % 4][place] |= 1 << card // 4
    own_weight, other_weight = ([weights.get(combo, 0) for combo in order] for weights in (own, other))
    return {
        "combo_count": len(order),
        "own_combo_count": len(own),
        "combos": WEIGHTED_COMBO.pack(high=high, low=low, own_weight=own_weight, other_weight=other_weight),
        "combo_suits": [suit.tobytes() for suit in suits],
        "strengths": len(order) + LANES,
        "chain_heads": STRENGTH_SLOTS,
        "passed_with_card": 52,
        **dict.fromkeys(("next_in_chain", "chain_order", "sums"), len(order)),
    }


def _weight_of_each_combo(hands: Range) -> dict[int, int]:
    levels = hands.levels.tolist()
    return {combo: hands.whole_weights[level] for combo, level in zip(hands.hands.tolist(), levels, strict=True)}
