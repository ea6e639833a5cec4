"""Add the steps to a graph that work out an equity within a deal, over every way to finish its board."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from cardsim.games.poker.exact.symmetry import Symmetry
from cardsim.games.poker.functions.settlement import parts_in_pot
from cardsim.games.poker.functions.showdown import Showdown
from cardsim.games.poker.kernels.run_outs.declarations import (
    MOST_RUN_OUTS,
    RANGE_EQUITY_DIGITS,
    WEIGHTED_HAND,
    EquityAgainstRange,
    EquityOfHands,
)
from cardsim.games.poker.notation.cards import Slot, by_suit, card_set
from cardsim.games.poker.table import Table
from cardsim.model.program import LANES
from cardsim.query.compiling.fractional import Scaled
from cardsim.query.compiling.graph import Graph

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range

MAX_TOTAL_WEIGHT = 2**48
"""A range's whole weights, times the run-outs and times ten, must fit 64 bits."""
_MOST_CACHE_WORDS = 2**19
_LISTING_SECONDS = 3e-7
"""Roughly the time to list the run-outs of one deal."""


def equities(graph: Graph, table: Table, showdown: Showdown, street: int) -> list[Scaled]:
    """Each player's mean share of the pot, given all the hands and the first cards of the board."""
    variant, players, board = table.variant, len(table.hands), table.board[:street]
    run_outs = _run_outs(table, street, players)
    whole = parts_in_pot(players, split=variant.split)
    symmetry = Symmetry.of([card_set(table.dead)], [])
    cases = _cases(table, range(players), board, symmetry)
    seconds = run_outs * players * variant.hand_seconds * (1.3 if variant.split else 1)
    shares = graph.call(
        EquityOfHands,
        **_shared_fields(table, showdown, [board, *table.hands], symmetry, cases, players, seconds),
        is_omaha=variant.is_omaha,
        has_low=variant.split,
        parts=[0, *(whole // (1 + variant.split) // winners for winners in range(1, players + 1))],
        totals=[(0, whole * run_outs)] * players,
        strengths=3 * LANES * players,
    ).totals
    return [Scaled(share, Fraction(1, whole * run_outs)) for share in shares]


def opposing_range(table: Table, seat: int) -> "Range":
    """The hands that a player's one opponent may hold, before any known card blocks some."""
    from cardsim.games.poker.exact.combos import hand_as_range  # it needs NumPy

    written = dict(zip(table.ranges, table.ranges_as_read, strict=True))
    return written.get(1 - seat) or hand_as_range(card_set(table.hands[1 - seat]), 0)


def range_equity(graph: Graph, table: Table, showdown: Showdown, seat: int, street: int) -> Scaled:
    """A player's mean share against their opponent's range, given their own cards and the first of the board."""
    from cardsim.games.poker.exact.combos import Combos  # it needs NumPy

    hands, board = opposing_range(table, seat), table.board[:street]
    combos, symmetry = Combos.of_range(hands), Symmetry.of([card_set(table.dead)], [hands])
    cards = (combos.hands & 255, combos.hands >> 8)
    sets = sum(1 << 16 * (card % 4) + card // 4 for card in cards)
    seconds = (1 + len(combos.hands)) * max(_run_outs(table, street, 1), LANES) * table.variant.hand_seconds
    cases = _cases(table, [seat], board, symmetry)
    share = graph.call(
        EquityAgainstRange,
        **_shared_fields(table, showdown, [board, table.hands[seat]], symmetry, cases, 1, seconds),
        hand_count=len(combos.hands),
        hands=WEIGHTED_HAND.pack(cards=sets, weight=combos.weights),
        equity=(0, 10**RANGE_EQUITY_DIGITS),
        strengths=2 * MOST_RUN_OUTS,
    ).equity
    return Scaled(share, Fraction(1, 10**RANGE_EQUITY_DIGITS))


def _run_outs(table: Table, street: int, seen_hands: int) -> int:
    variant = table.variant
    unseen = 52 - len(variant.stripped) - len(table.dead) - street - seen_hands * variant.hole
    return math.comb(unseen, variant.board - street)


def _cases(table: Table, seats: Sequence[int], board: Sequence[Slot], symmetry: Symmetry) -> int:
    """About the most different deals of some hands and a board, counting as one those that differ by suits."""
    pack, cases = 52 - table.removed.bit_count(), 1
    for slots, hands in [*((table.hands[seat], table.ranges.get(seat)) for seat in seats), (board, table.board_range)]:
        dealt = sum(isinstance(slot, int) for slot in slots)
        cases *= sum(hands.sizes) * pack ** max(dealt - hands.cards, 0) if hands else math.comb(pack, dealt)
    known = [card_set(slots) for slots in (board, *(table.hands[seat] for seat in seats))]
    ways = min(symmetry.ways, Symmetry.of(known, table.drawn_ranges).ways)
    return math.ceil(cases / math.pow(ways, 0.85))


def _shared_fields(
    table: Table,
    showdown: Showdown,
    sets: Sequence[Sequence[Slot]],
    symmetry: Symmetry,
    cases: int,
    results: int,
    seconds: float,
) -> dict[str, Any]:
    """The fields of `OverRunOuts`."""
    entry_words = len(sets) + results
    slot_bits = min((2 * cases).bit_length(), (_MOST_CACHE_WORDS // entry_words).bit_length() - 1)
    return table.variant.rules | {
        "nanoseconds": round(1e9 * (_LISTING_SECONDS + seconds)),
        "cached_cases": cases if 4 * cases <= 3 << slot_bits else 0,
        "sets": [holding for slots in sets for holding in showdown.as_set(slots)],
        "out_of_play": by_suit(card_set([*table.variant.stripped, *table.dead])),
        "cards_to_come": table.variant.board - len(sets[0]),
        "suit_classes": symmetry.classes,
        "slot_bits": slot_bits,
        "entry_words": entry_words,
        "cache": (entry_words << slot_bits) + 1,
        "key": len(sets) + 8,
        "run_outs": 8 * MOST_RUN_OUTS,
    }
