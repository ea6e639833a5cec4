"""Enumerate two hold'em ranges board by board, where the questions ask only who takes the pot."""

import array
import functools
import itertools
import math
from fractions import Fraction

import numpy as np

from cardsim.games.poker.enumeration import Enumeration, Listed
from cardsim.games.poker.notation import card_set
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.symmetry import Symmetry
from cardsim.games.poker.table import Table
from cardsim.model.program import BLOCK_DEALS, LANES, Data
from cardsim.query.graph import Graph, digit_ranges

_KERNELS = "cardsim.games.poker.kernels"
_MOST_WEIGHT = 2**36
"""A block's sum of a range's weights must fit a word."""
_SWEEP_WORDS = 8 * 1344
_BOARD_SECONDS, _KIND_SECONDS, _PAIR_SECONDS, _SWEEP_SECONDS = 4e-9, 0.2e-9, 0.025e-9, 6e-9
"""Roughly the time to list a board; and on each, to sort a combo, to compare two, and to sweep past one."""


def enumerate_boards(table: Table) -> Enumeration | None:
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
        alive, holdings = graph.lanes()[0], _holdings(table.variant.lowest_value)[0]
        args = [symmetry.ways, *symmetry.twins, *_by_suit(out_of_play), *patterns]
        *boards, _ = graph.call(f"{_KERNELS}.listing:list_boards", [alive], args, [(0, 2**13 - 1)] * 6, data=holdings)
        digits = digit_ranges(BLOCK_DEALS * symmetry.ways * ranges[0].total_weight * ranges[1].total_weight)
        kernel, (bounds, data) = ("compare_kinds", _kinds(*ranges)) if by_kinds else ("sweep", _merged(*ranges))
        args = [*_by_suit(card_set(table.board)), *table.variant.rules, len(digits), *bounds]
        rows = graph.call(f"{_KERNELS}.heads_up:{kernel}", [alive, *boards], args, [(0, 2)] * 2 + digits, data=data)
        return Listed((), rows[:2], rows[2:])

    places, boards = patterns[-9], math.comb(pack, dealt) / symmetry.ways**0.93
    outcomes = first * second * math.comb(pack - 4, dealt)
    return Enumeration(("boards", symmetry), places, each / 2, outcomes, boards * each, build)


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
def _patterns(cards: int, lowest_value: int, twins: tuple[int, ...]) -> list[int]:
    """The patterns of lengths that `list_boards` takes: those in which no suit is shorter than its twin."""
    starts, args, end = _holdings(lowest_value)[1], [], 0
    for lengths in itertools.product(range(cards + 1), repeat=4):
        if sum(lengths) == cards and all(
            twin < 0 or lengths[twin] <= n for twin, n in zip(twins, lengths, strict=True)
        ):
            stretches = [(starts[length], starts[length + 1] - starts[length]) for length in lengths]
            end += -(-math.prod(count for _, count in stretches) // BLOCK_DEALS) * BLOCK_DEALS
            args += [end, *itertools.chain(*stretches)]
    return args


def _kinds(first: Range, second: Range) -> tuple[list[int], Data]:
    """The last args of `compare_kinds`, and its data."""
    own, other = (hands.hands[(hands.hands & 0xFCFC).argsort(kind="stable")] for hands in (first, second))
    combos = np.concatenate([own, other])
    cards = np.stack([combos & 255, combos >> 8], axis=1)
    sets = (1 << cards).sum(axis=1)
    clashes = np.argwhere(sets[: len(own), None] & sets[len(own) :]) + np.array([0, len(own)])
    room = [len(combos) + 1] * 2 + [LANES // 2 * len(combos)] * 3
    return [len(combos), len(own)], (cards.tobytes(), np.append(len(clashes), clashes).tobytes(), *room)


def _merged(first: Range, second: Range) -> tuple[list[int], Data]:
    """The last args of `sweep`, and its data."""
    own, other = (
        {
            hand: hands.whole_weights[level]
            for hand, level in zip(hands.hands.tolist(), hands.levels.tolist(), strict=True)
        }
        for hands in (first, second)
    )
    order = list(own | other)
    combos = array.array(
        "q", (n for hand in order for n in (hand & 255, hand >> 8, own.get(hand, 0), other.get(hand, 0)))
    )
    suits = array.array("h", [0] * (4 * len(order) + LANES))
    for place, hand in enumerate(order):
        for card in (hand & 255, hand >> 8):
            suits[card % 4 * len(order) + place] |= 1 << card // 4
    return [len(order), len(own)], (suits.tobytes(), combos.tobytes(), _SWEEP_WORDS)
