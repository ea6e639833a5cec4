"""Direct sampling: deal only the deals that have a chance to match, each at its true place among all the deals.

The analysis has found one or more *cases*. Each is a set of hands for one seat, and every matching deal is in a case.

1. Each deal is *drawn* with the chance that it is in a case, and the others are passed over. So the gaps between drawn
   deals are geometric, and counts of deals stay as they would be with plain dealing.
2. A drawn deal gets a *class*: a case, a shape, and the points in the majors and in the minors. Each class is chosen in
   proportion to its number of hands, and then a hand is drawn evenly from it.
3. If a second seat must fit too, its *take* is drawn: how many cards it gets from each group. The first hand is
   accepted in proportion to the hands that it leaves the second seat. A rejected one counts as a deal that failed.
4. The other seats take their cards at random from what is left.
5. With several cases, a deal that is in more than one is accepted only from the first of them.

This module joins the kernels of those steps.
"""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.dealing.sources import BridgeSource
from cardsim.games.bridge.direct.distributions import draw_outcome
from cardsim.games.bridge.direct.first_seat import draw_first_hand
from cardsim.games.bridge.direct.seat_choice import SeatChoice
from cardsim.games.bridge.direct.seat_hands import SHAPE_LENGTHS, SeatHands
from cardsim.games.bridge.direct.second_seat import SecondSeat
from cardsim.games.bridge.features import HOLDINGS, LENGTHS
from cardsim.games.bridge.kernels.declarations import TAKE_BITS, ChooseDeals, IsInSet, PlaceHands, TakeCards
from cardsim.games.bridge.notation import ALL_RANKS, hand_of
from cardsim.jit.batches import batch_arguments
from cardsim.model.program import BLOCK_DEALS, LANES
from cardsim.query.compiling.graph import Graph, Value, pack

_DRAWN_IN_A_BLOCK = 740
"""The mean number of drawn deals in a block. It has lanes for ten standard deviations more: one block in 1e22 would
need those."""
_MOST_BLOCK_DEALS = 2**56
_REJECTED = -1
"""In place of the second seat's take: the first hand is not accepted."""
_BARRED = -(2**24)
"""The term of a holding that is not in a set. It makes any sum negative."""
_HAND = [(0, ALL_RANKS)] * 4


def direct_deals(graph: Graph, choice: SeatChoice, predeal: Predeal) -> BridgeSource:
    """Deals in which the first seat is drawn from its set, and each other seat from the cards that are left."""
    orders = [_order_of_seats(case, choice.second) for case in choice.cases]
    streams = itertools.count(LANES, LANES)  # each kernel has random streams of its own, apart from plain dealing's
    zero = graph.call(ChooseDeals, gap_scale=_gap_scale(choice.share), stream=next(streams), zero=(0, 0)).zero
    case, first, cards_left = draw_first_hand(graph, zero, choice, predeal.pack, streams)

    def take_cards(turn: int, cards: Sequence[Value], take: Value, second: SecondSeat | None) -> Any:
        rooms = [predeal.rooms[order[turn]] for order in orders]
        in_pack = max(sum(predeal.rooms[seat] for seat in order[turn:]) for order in orders)
        most_left = second.most_left.tolist() if second else [in_pack]
        return graph.call(
            TakeCards,
            **batch_arguments(tuple(bound + 1 for most in most_left for bound in range(most))),
            pack=cards,
            room=graph.constant(rooms[0]) if len(set(rooms)) == 1 else graph.look_up(case, pack(rooms)),
            take=take,
            group_cards=second.groups.ravel().tolist() if second else predeal.pack,
            most_left=most_left,
            stream=next(streams),
            hand=_HAND,
            cards_left=_HAND,
        )

    take = _draw_take(graph, first, choice.second, streams) if choice.second else zero
    second = take_cards(1, cards_left, take, choice.second)
    third = take_cards(2, second.cards_left, zero, None)
    holdings = graph.call(
        PlaceHands,
        case=case,
        drawn=[*first, *second.hand, *third.hand, *third.cards_left],
        turns=[order.index(seat) for order in orders for seat in range(4)],
        predealt=predeal.holdings,
        holdings=_HAND * 4,
    ).holdings
    rejected = graph.either(graph.between(take, _REJECTED, _REJECTED), _overlaps(graph, choice.cases, case, holdings))
    # Blocks start where plain ones would, so that no random stream is used by both.
    block_deals = int(min(_DRAWN_IN_A_BLOCK / choice.share, _MOST_BLOCK_DEALS)) // BLOCK_DEALS * BLOCK_DEALS
    return BridgeSource(holdings, block_deals=max(block_deals, BLOCK_DEALS), accepted=graph.negation(rejected))


def _order_of_seats(case: SeatHands, second: SecondSeat | None) -> list[int]:
    """The seats in the order in which their hands are drawn."""
    return list(dict.fromkeys([case.seat, *([second.seat] if second else []), *range(4)]))


def _gap_scale(share: float) -> bytes:
    """Step 1: the factor that turns the logarithm of a uniform number into a geometric gap, 1 / log(1 - share).

    The logarithm's series is summed in fractions, since a library's logarithm could differ between machines.
    """
    ratio = Fraction(share) / (2 - Fraction(share))
    minus_logarithm = 2 * sum(ratio**odd / odd for odd in range(1, 40, 2))
    return np.float64(-1 / float(minus_logarithm)).tobytes()


def _draw_take(graph: Graph, first_hand: Sequence[Value], second: SecondSeat, streams: Iterator[int]) -> Value:
    """Step 3: the second seat's take, packed as `TakeCards` reads it, or else `_REJECTED`."""
    # The first seat's take is a number with a digit for each group but the largest, which follows from the others.
    sizes = np.bitwise_count(second.groups).sum(axis=1, dtype=np.int64)
    bases = np.where(np.arange(len(sizes)) == sizes.argmax(), 1, sizes + 1)
    place_values = np.where(bases > 1, bases.cumprod() // bases, 0)
    terms = (place_values @ LENGTHS[cards[:, None] & HOLDINGS] for cards in second.groups.T)
    first_take = graph.sum(map(graph.look_up, first_hand, (bytes(suit.astype(np.int16)) for suit in terms)))

    is_used = second.take_ceilings > 0
    row_numbers = np.zeros(first_take.high + 1, np.int16)
    row_numbers[second.first_takes[is_used] @ place_values] = np.arange(is_used.sum())
    weights = np.column_stack([second.chances, second.take_ceilings - second.fit_chances])[is_used]
    takes = np.append(second.takes[:, :-1] @ (1 << TAKE_BITS * np.arange(len(sizes) - 1)), _REJECTED)
    return draw_outcome(graph, graph.look_up(first_take, bytes(row_numbers)), weights, [takes], next(streams))[0]


def _overlaps(graph: Graph, cases: Sequence[SeatHands], case: Value, holdings: Sequence[Value]) -> Value:
    """Step 5: whether an earlier case than a deal's own also contains it."""
    overlaps = graph.constant(0)
    for number, hands in enumerate(cases[:-1]):
        is_later = graph.between(case, number + 1, len(cases))
        overlaps = graph.either(overlaps, graph.both(is_later, _is_in_set(graph, holdings, hands)))
    return overlaps


def _is_in_set(graph: Graph, holdings: Sequence[Value], hands: SeatHands) -> Value:
    """Whether a seat's hand is in its set. The place of a class in the table comes from three lengths and the total."""
    totals = hands.allowed.shape[1]
    length_steps = totals * np.array([196, 14, 1, 0])
    terms = np.where(hands.holdings, length_steps[:, None] * LENGTHS + hands.points, _BARRED).astype(np.int32)
    terms[0] += 1
    allowed = np.zeros(1 + 14**3 * totals, np.uint8)
    allowed[1 + (length_steps @ SHAPE_LENGTHS)[:, None] + np.arange(totals)] = hands.allowed
    hand = hand_of(holdings, hands.seat)
    result: Value = graph.call(
        IsInSet, hand=hand, terms=map(bytes, terms), allowed=bytes(allowed), result=(0, 1)
    ).result
    return result
