"""Make the lookup tables that `DistinctHands` names. Each hand is solved once, and deals then only look it up."""

import itertools
import math
from collections.abc import Callable

import numpy as np

from cardsim.games.arithmetic.hands import BOUND, DistinctHands, can_use_quick_loops, pack_int64
from cardsim.games.arithmetic.kernels.declarations import SolveHands, SolveWholeHands
from cardsim.games.arithmetic.rules.ruleset import OPERATIONS, Rules
from cardsim.jit.block import BLOCK_RECORD
from cardsim.jit.machine import KernelCall
from cardsim.jit.tables import Array, table_of
from cardsim.model.program import LANES

_ROOM = 16_000_000
"""The 64-bit words for the solver's lists of values. Half of them are enough for any one hand of six cards."""
_MOST_SLOTS = 1 << 23
_BATCH_ENTRIES = 1 << 18
"""The most answers that one call of the kernel writes."""
_MARGIN = 32
"""How far beyond the targets the solver's quick pass looks. A hand that comes no nearer takes a second pass."""


def listing(hands: DistinctHands) -> Array:
    """A row for each hand, in the order of their indices, from which the tables below are cut.

    A row has the number of ways to deal the hand, its cards' values, and those values' positions in the deck. The hands
    are grown a card at a time, by appending each value that is not below the last.
    """
    copies = np.array(hands.copies or [hands.cards] * len(hands.values))
    places = np.arange(len(hands.values))[:, None]
    ways, repeats = (copies if hands.copies else np.ones_like(copies)), np.ones(len(places), np.int64)
    for size in range(2, hands.cards + 1):
        higher, lower = np.nonzero(np.arange(len(hands.values))[:, None] >= places[:, -1])
        repeats = np.where(higher == places[lower, -1], repeats[lower] + 1, 1)
        ways = ways[lower] * (copies[higher] - repeats + 1 if hands.copies else size) // repeats
        kept = repeats <= copies[higher]
        places, ways, repeats = np.column_stack([places[lower], higher])[kept], ways[kept], repeats[kept]
    return np.ascontiguousarray(np.column_stack([ways, np.array(hands.values)[places], places]), np.int64)


def cards(hands: DistinctHands) -> Array:
    """Each hand's values, in 32 bits."""
    return np.ascontiguousarray(table_of(hands.table("listing"))[:, 1 : 1 + hands.cards], np.int32)


def places(hands: DistinctHands) -> Array:
    """The places of each hand's cards among the deck's values, in 32 bits."""
    return np.ascontiguousarray(table_of(hands.table("listing"))[:, 1 + hands.cards :], np.int32)


def ways(hands: DistinctHands) -> Array:
    """The number of ways to deal each hand."""
    return np.ascontiguousarray(table_of(hands.table("listing"))[:, 0])


def by_index(hands: DistinctHands) -> Array:
    """The row of the hand that has each index."""
    places, rows = table_of(hands.table("listing"))[:, 1 + hands.cards :], np.zeros(hands.index_count, np.int32)
    rows[np.array(hands.index_terms())[np.arange(hands.cards), places].sum(axis=1)] = np.arange(len(places))
    return rows


def solver(hands: DistinctHands, rules: Rules, counted: bool) -> Callable[[int, int], Array]:
    """A function that gives a row of answers for each hand in a range. It keeps sub-hands' values between calls."""
    found = np.zeros((max(1, _BATCH_ENTRIES // hands.answer_row.row_length), hands.answer_row.row_length), np.int32)
    # The indices of the sub-hands of each size start after those of all smaller sub-hands.
    first_indices = [0, *itertools.accumulate(math.comb(len(hands.values) + k - 1, k) for k in range(hands.cards))]
    quick = can_use_quick_loops(rules, counted=counted)
    margin = _MARGIN if quick else 0
    window = range(hands.targets[0] - margin, hands.targets[-1] + margin + 1)
    call = KernelCall(
        SolveWholeHands if quick else SolveHands,
        hand_size=hands.cards,
        hand_cards=hands.table("cards"),
        hand_places=hands.table("places"),
        terms=list(map(pack_int64, hands.index_terms())),
        first_indices=first_indices,
        targets=pack_int64(hands.targets),
        target_count=len(hands.targets),
        operations=sum(1 << OPERATIONS.index(name) for name in rules.operations),
        whole_steps=rules.intermediates != "fractions",
        least_step=1 if rules.intermediates == "positive_integers" else -BOUND,
        may_leave_cards=rules.use == "some",
        item_words=3 if counted else 1,
        answers=found,
        **hands.answer_row._asdict(),
        state=1,
        parts=2**hands.cards,
        lists=first_indices[-1],
        item_room=_ROOM,
        items=_ROOM,
        slot_room=_MOST_SLOTS,
        slots=_MOST_SLOTS,
        window=len(window) + LANES,
        window_start=window.start,
        window_size=len(window),
        **({"window_bits": len(window) // 32 + LANES} if quick else {}),
    )
    block = np.zeros((), BLOCK_RECORD)

    def solve(start: int, stop: int) -> Array:
        rows = np.empty((stop - start, hands.answer_row.row_length), np.int32)
        for offset in range(0, len(rows), len(found)):
            batch = rows[offset : offset + len(found)]
            block["start"], block["stop"] = start + offset, start + offset + len(batch)
            call.run(block)
            batch[:] = found[: len(batch)]
        return rows

    return solve
