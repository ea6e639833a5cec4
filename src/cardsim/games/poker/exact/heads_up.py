"""Enumerate two hold'em ranges board by board, where the questions ask only who takes the pot.

On each board every combo is ranked once, however many opponents' combos it meets. `ListBoards` lists the boards, and
one of two kernels adds up the wins, ties and losses: `CompareKinds` for short ranges with no weights, and
`SweepCombos` for any others. Their declarations give their methods.
"""

import array
import math
from typing import Any

from cardsim.games.poker.exact.boards import BOARD_SECONDS, Boards
from cardsim.games.poker.exact.combos import (
    KIND_SECONDS,
    PAIR_SECONDS,
    Combos,
    fields_by_kinds,
    find_clashes,
    ranges_of,
)
from cardsim.games.poker.exact.enumeration import EnumeratedValues, TableEnumeration
from cardsim.games.poker.kernels.exact.declarations import (
    CLASH,
    STRENGTH_SLOTS,
    WEIGHTED_COMBO,
    CompareKinds,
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
_SWEEP_SECONDS = 6e-9
"""Roughly the time that `SweepCombos` takes for each combo on one board."""


def enumerate_heads_up(table: Table) -> TableEnumeration:
    """Every board, with a sum over both ranges on each, or `NotEnumerableError`."""
    ranges = ranges_of(table)
    heaviest = max(max(hands.whole_weights) for hands in ranges)
    if heaviest > _MAX_WEIGHT:
        raise NotEnumerableError("a range's weights have too many digits")
    boards = Boards.of(table, ranges, card_set([*table.variant.stripped, *table.dead, *table.board]))
    first_combos, second_combos = (len(hands.hands) for hands in ranges)
    board_seconds, by_kinds = quicker_kernel(first_combos, second_combos, is_weighted=heaviest > 1)

    def build(graph: Graph) -> EnumeratedValues:
        most_weight = BLOCK_DEALS * boards.symmetry.ways * ranges[0].total_weight * ranges[1].total_weight
        compared = graph.call(
            CompareKinds if by_kinds else SweepCombos,
            **(_fields_to_compare_kinds(*ranges) if by_kinds else _fields_to_sweep(*ranges)),
            **boards.add_to(graph),
            winners=[(0, 2)] * 2,
            weight_digits=digit_ranges(most_weight),
        )
        return EnumeratedValues({}, compared.winners, compared.weight_digits)

    return TableEnumeration(
        identity=("boards", boards.symmetry),
        positions=boards.numbers,
        position_seconds=board_seconds / 2,
        outcomes=first_combos * second_combos * math.comb(48 - boards.out_of_play.bit_count(), boards.dealt),
        seconds=boards.listed * board_seconds,
        build=build,
    )


def quicker_kernel(first_combos: int, second_combos: int, *, is_weighted: bool) -> tuple[float, bool]:
    """Roughly the time for one board, and whether the quicker kernel is `CompareKinds` rather than `SweepCombos`."""
    comparing = (first_combos + second_combos) * KIND_SECONDS + first_combos * second_combos * PAIR_SECONDS
    sweeping = (first_combos + second_combos + 100) * _SWEEP_SECONDS
    by_kinds = not is_weighted and comparing < sweeping
    return BOARD_SECONDS + (comparing if by_kinds else sweeping), by_kinds


def _fields_to_compare_kinds(first: Range, second: Range) -> dict[str, Any]:
    """The tables of `CompareKinds`, and the sizes of its workspaces."""
    ranges = [Combos.of_range(first), Combos.of_range(second)]
    own, other = find_clashes(ranges[0].hands, ranges[1].hands)
    clashes = CLASH.pack(own=own, other=len(first.hands) + other)
    return fields_by_kinds(ranges) | {"clash_count": len(own), "clashes": clashes}


def _fields_to_sweep(first: Range, second: Range) -> dict[str, Any]:
    """The tables of `SweepCombos`, and the sizes of its workspaces."""
    own, other = first.whole_weight_by_hand(), second.whole_weight_by_hand()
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
