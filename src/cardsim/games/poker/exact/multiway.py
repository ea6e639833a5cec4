"""Enumerate three or more hold'em ranges board by board, where the questions ask only who takes the pot.

On each board every combo is ranked once. One of two kernels then sums over the widest range, or over two, and loops
over the others. A *tuple* is one combo from each of the ranges that it loops over. The kernels' declarations give
their methods.
"""

import functools
import itertools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from cardsim.games.poker.aspects import POT, Distinctions
from cardsim.games.poker.exact.boards import BOARD_SECONDS, Boards
from cardsim.games.poker.exact.by_deals import count_choices
from cardsim.games.poker.exact.combos import KIND_SECONDS, Combos, check_total_weights, fields_by_kinds, ranges_of
from cardsim.games.poker.exact.enumeration import EnumeratedValues, TableEnumeration
from cardsim.games.poker.kernels.exact.declarations import SumOverOneRange, SumOverTwoRanges
from cardsim.games.poker.ranges import Range
from cardsim.games.poker.ranges.subsets import as_sets
from cardsim.games.poker.table import Table
from cardsim.model.kernel import Kernel
from cardsim.model.program import BLOCK_DEALS, DIGIT_BITS, LANES
from cardsim.query.compiling.graph import Graph, digit_ranges
from cardsim.query.game import NotEnumerableError

MAX_PLAYERS = 10
"""A block has a lane for each set of winners."""
_MAX_TUPLE_WEIGHT = 2**47
_MAX_TUPLES = 10**12

_TUPLE_SECONDS, _COMBO_SECONDS = 3e-9, 0.2e-9
"""Roughly the time for one tuple on one board: of its own, and for each combo or kind that it is compared with."""
_BLOCK_SECONDS = 0.02
"""The tuples are shared among so many blocks that each takes about this long."""


class _Loop(NamedTuple):
    """How one of the kernels would go through the tuples."""

    kernel: type[Kernel]
    tuples: int
    heaviest_tuple: int
    seconds: float
    """Roughly the time for them all on one board."""
    fields: Callable[[], dict[str, Any]]


def enumerate_multiway(table: Table, clash_free_share: float) -> TableEnumeration:
    """Every board, with a sum over all the ranges on each, or `NotEnumerableError`."""
    ranges = ranges_of(table)
    check_total_weights(ranges)
    sizes, boards = [len(hands.hands) for hands in ranges], Boards.of(table, ranges, table.removed)
    by_size = sorted(range(len(ranges)), key=sizes.__getitem__)
    loops = [_summing_one(ranges, by_size), _summing_two(ranges, by_size)]
    if not (loops := [one for one in loops if one.heaviest_tuple < _MAX_TUPLE_WEIGHT and one.tuples < _MAX_TUPLES]):
        raise NotEnumerableError("the ranges have too many hands, or their weights too many digits")
    loop, ranking_seconds = min(loops, key=lambda one: one.seconds), BOARD_SECONDS + sum(sizes) * KIND_SECONDS
    tuples_per_block = math.ceil(_BLOCK_SECONDS / BLOCK_DEALS / loop.seconds * loop.tuples)
    blocks_per_span = -(-loop.tuples // tuples_per_block)

    def build(graph: Graph) -> EnumeratedValues:
        most_weight = BLOCK_DEALS * boards.symmetry.ways * math.prod(hands.total_weight for hands in ranges)
        compared = graph.call(
            loop.kernel,
            **boards.add_to(graph, blocks_per_span=blocks_per_span),
            **fields_by_kinds(list(map(Combos.of_range, ranges))),
            **loop.fields(),
            blocks_per_span=blocks_per_span,
            tuples_per_block=tuples_per_block,
            tuple_count=loop.tuples,
            tied_seats=LANES,
            winners=[(0, len(ranges))] * len(ranges),
            weight_digits=digit_ranges(most_weight),
        )
        return EnumeratedValues({}, compared.winners, compared.weight_digits)

    return TableEnumeration(
        identity=(loop.kernel.code, boards.symmetry, tuples_per_block),
        positions=boards.numbers * blocks_per_span,
        position_seconds=(ranking_seconds + loop.seconds / blocks_per_span) / 2,
        outcomes=count_choices(table, Distinctions.of([POT])) * clash_free_share,
        seconds=boards.filled_lanes * (ranking_seconds + loop.seconds),
        build=build,
    )


def _summing_one(ranges: Sequence[Range], by_size: Sequence[int]) -> _Loop:
    """The loop of `SumOverOneRange`. `by_size` has the seats, from the narrowest range to the widest."""
    *looped, widest = (ranges[seat] for seat in by_size)
    tuples = math.prod(len(hands.hands) for hands in looped)

    def fields() -> dict[str, Any]:
        combos, first_combo = Combos.of_range(widest).hands, sum(len(one.hands) for one in ranges[: by_size[-1]])
        cards, holders = np.nonzero(as_sets(combos, 2) >> np.arange(52)[:, None] & 1)
        starts = np.searchsorted(cards, np.arange(53)).tolist()
        tables = {"holder_starts": starts, "holders": (first_combo + holders).astype(np.int64).tobytes()}
        return tables | {"seat_order": by_size, "is_heavy": False}

    # About one combo in six clashes with each player of a tuple, and there is a kind for every four.
    seconds = tuples * (2 * _TUPLE_SECONDS + len(widest.hands) * (len(looped) / 6 + 1 / 4) * _COMBO_SECONDS)
    return _Loop(SumOverOneRange, tuples, _heaviest(looped), seconds, fields)


def _summing_two(ranges: Sequence[Range], by_size: Sequence[int]) -> _Loop:
    """The loop of `SumOverTwoRanges`."""
    orders = [[hero, *(seat for seat in by_size if seat != hero)] for hero in range(len(ranges))]
    looped, summed = (
        [[ranges[seat] for seat in order[part]] for order in orders] for part in (slice(-2), slice(-2, None))
    )
    tuples = [math.prod(len(hands.hands) for hands in own) for own in looped]

    def fields() -> dict[str, Any]:
        return {
            "seat_orders": itertools.chain(*orders),
            "tuple_ends": itertools.accumulate(tuples),
            "shared_cards": list(map(_shared_cards, summed)),
            "weight_by_cards": list(map(_weight_by_cards, ranges)),
            "is_heavy": any(a.total_weight * b.total_weight >= 2 ** (2 * DIGIT_BITS) for a, b in summed),
            "card_sums": 2 * 2 * 53 * LANES,
            "twin_sums": 2 * LANES,
        }

    each = [_TUPLE_SECONDS + (len(a.hands) + len(b.hands)) * _COMBO_SECONDS for a, b in summed]
    seconds = math.fsum(map(operator.mul, tuples, each))
    return _Loop(SumOverTwoRanges, sum(tuples), max(map(_heaviest, looped)), seconds, fields)


def _heaviest(ranges: Sequence[Range]) -> int:
    return math.prod(max(hands.whole_weights) for hands in ranges)


def _shared_cards(ranges: Sequence[Range]) -> int:
    return functools.reduce(operator.and_, (int(np.bitwise_or.reduce(hands.sets)) for hands in ranges))


def _weight_by_cards(hands: Range) -> bytes:
    table, (combos, weights) = np.zeros((52, 52), np.int32), Combos.of_range(hands)
    table[combos & 255, combos >> 8] = weights
    return table.tobytes()
