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

This module makes the tables for those steps, and joins their kernels.
"""

import itertools
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.dealing.sources import BridgeSource
from cardsim.games.bridge.direct.seat_choice import SeatChoice
from cardsim.games.bridge.direct.seat_hands import SHAPE_LENGTHS, SeatHands
from cardsim.games.bridge.direct.second_seat import SecondSeat
from cardsim.games.bridge.features import HOLDINGS, LENGTHS, Array
from cardsim.games.bridge.kernels.declarations import (
    CLASS_ODDS,
    HAND_CLASS,
    HOLDING_GROUP,
    DrawFirstSeat,
    DropOverlaps,
    PlaceHands,
    TakeCards,
)
from cardsim.games.bridge.notation import ALL_RANKS
from cardsim.model.program import BLOCK_DEALS
from cardsim.query.compiling.graph import Graph, Step, Value

_DRAWN_IN_A_BLOCK = 740
"""The mean number of drawn deals in a block. It has lanes for ten standard deviations more: one block in 1e22 would
need those."""
_MOST_BLOCK_DEALS = 2**56
_HAND = [(0, ALL_RANKS)] * 4


def direct_deals(graph: Graph, choice: SeatChoice, predeal: Predeal) -> BridgeSource:
    """Deals in which the first seat is drawn from its set, and each other seat from the cards that are left."""
    orders = [_order_of_seats(case, choice.second) for case in choice.cases]
    groups = choice.second.groups.tolist() if choice.second else [predeal.pack]
    group_cards = list(itertools.chain(*groups))
    first = graph.call(
        DrawFirstSeat,
        pack=predeal.pack,
        gap_scale=_gap_scale(choice.share),
        **_class_fields(choice),
        **_holding_fields(choice.cases),
        **_second_seat_fields(choice.second),
        second_rooms=[predeal.rooms[order[1]] for order in orders],
        third_rooms=[predeal.rooms[order[2]] for order in orders],
        group_cards=group_cards,
        hand=_HAND,
        cards_left=_HAND,
        case=(0, 3),
        second_take=[(0, 13)] * len(groups),
        third_room=(0, 13),
    )

    def take_cards(pack: Sequence[Value], rooms: Sequence[Value], cards: Sequence[int], stream: int) -> Any:
        return graph.call(
            TakeCards, pack=pack, rooms=rooms, group_cards=cards, stream=stream, hand=_HAND, cards_left=_HAND
        )

    second = take_cards(first.cards_left, first.second_take, group_cards, stream=1)
    third = take_cards(second.cards_left, [first.third_room], predeal.pack, stream=2)
    holdings = graph.call(
        PlaceHands,
        case=first.case,
        drawn=[*first.hand, *second.hand, *third.hand, *third.cards_left],
        turns=[order.index(seat) for order in orders for seat in range(4)],
        predealt=predeal.holdings,
        holdings=_HAND * 4,
    ).holdings

    effects = (_drop_overlaps(graph, choice.cases, first.case, holdings),) if len(choice.cases) > 1 else ()
    block_deals = int(min(_DRAWN_IN_A_BLOCK / choice.share, _MOST_BLOCK_DEALS)) // BLOCK_DEALS * BLOCK_DEALS
    return BridgeSource(holdings, block_deals=max(block_deals, BLOCK_DEALS), effects=effects)


def _order_of_seats(case: SeatHands, second: SecondSeat | None) -> list[int]:
    """The seats in the order in which their hands are drawn."""
    return list(dict.fromkeys([case.seat, *([second.seat] if second else []), *range(4)]))


def _gap_scale(share: float) -> bytes:
    """Step 1: the factor that turns the logarithm of a uniform number into a geometric gap, 1 / log(1 - share).

    The logarithm's series is summed in fractions, since a library's logarithm could differ between machines.
    """
    minus_logarithm = sum(Fraction(share) ** n / n for n in range(1, 20))
    return np.float64(-1 / float(minus_logarithm)).tobytes()


def _class_fields(choice: SeatChoice) -> dict[str, Any]:
    """Step 2: every class that has any hands, its chance as a threshold, and a guide table for finding it quickly."""
    classes, chances, ceilings = zip(*(_classes_of(choice, number) for number in range(len(choice.cases))), strict=True)
    running = np.concatenate(chances).cumsum()
    thresholds = (running / running[-1] * 2**62).astype(np.int64)
    guide_bits = len(thresholds).bit_length()
    return {
        "classes": b"".join(classes),
        "class_odds": CLASS_ODDS.pack(threshold=thresholds, ceiling=np.concatenate(ceilings)),
        "guide": np.searchsorted(thresholds, np.arange(2**guide_bits) << 62 - guide_bits, "right").tobytes(),
        "guide_shift": 62 - guide_bits,
    }


def _classes_of(choice: SeatChoice, number: int) -> tuple[bytes, Array, Array]:
    """One case's classes, the relative chance of each, and the ceiling on the second seat's chance to fit in each."""
    case = choice.cases[number]
    majors, minors = case.major_and_minor_ways()
    total_points = np.add.outer(np.arange(majors.shape[1]), np.arange(minors.shape[1]))
    ceiling = np.broadcast_to(choice.second.ceilings if choice.second else 1.0, case.allowed.shape) * case.allowed
    hands = majors[:, :, None] * minors[:, None, :] * ceiling[:, total_points]
    shape, major, minor = np.nonzero(hands)
    lengths = dict(zip(("spades", "hearts", "diamonds", "clubs"), SHAPE_LENGTHS[:, shape], strict=True))
    classes = HAND_CLASS.pack(case=number, **lengths, major_points=major, minor_points=minor)
    return classes, hands[shape, major, minor] * case.share / int(case.ways.sum()), ceiling[shape, major + minor]


def _holding_fields(cases: Sequence[SeatHands]) -> dict[str, Any]:
    """Step 2: each case's holdings by suit, length and points, and where each such group starts."""
    groups, holdings = [], []
    for case in cases:
        counts = case.counts.ravel()
        groups.append(HOLDING_GROUP.pack(count=counts, start=counts.cumsum() - counts))
        suits = [(HOLDINGS[allowed], points) for allowed, points in zip(case.holdings, case.points, strict=True)]
        ordered = [own[np.lexsort((points[own], LENGTHS[own]))] for own, points in suits]
        holdings.append(np.concatenate(ordered).astype(np.int16).tobytes())
    return {"point_counts": [case.counts.shape[2] for case in cases], "holding_groups": groups, "holdings": holdings}


def _second_seat_fields(second: SecondSeat | None) -> dict[str, Any]:
    """Step 3: the tables of `SecondSeat`, in the form that the kernel reads."""
    if not second:
        tables = dict.fromkeys(("first_takes", "fit_chances", "takes", "running_ways"), b"")
        return {"second_must_fit": False, "take_count": 0, **tables}
    digits = np.arange(len(second.groups))
    take_numbers = np.zeros(14 ** len(second.groups), np.int32)
    take_numbers[second.first_takes @ 14**digits] = np.arange(len(second.first_takes))
    return {
        "second_must_fit": True,
        "first_takes": take_numbers.tobytes(),
        "fit_chances": second.chances.tobytes(),
        "take_count": len(second.takes),
        "takes": (second.takes @ 256**digits).tobytes(),
        "running_ways": second.ways.cumsum(axis=1).tobytes(),
    }


def _drop_overlaps(graph: Graph, cases: Sequence[SeatHands], case: Value, holdings: Sequence[Value]) -> Step:
    """Step 5: drop a deal if an earlier case than its own also contains it."""
    fields = {
        "case": case,
        "holdings": holdings,
        "seats": [one.seat for one in cases],
        "points": [np.where(one.holdings, one.points, -1).astype(np.int16).tobytes() for one in cases],
        "total_counts": [one.allowed.shape[1] for one in cases],
        "allowed": [_allowed_by_lengths(one).tobytes() for one in cases],
    }
    return graph.step(DropOverlaps, fields)


def _allowed_by_lengths(case: SeatHands) -> Array:
    """`SeatHands.allowed`, indexed by the lengths of three suits in place of the shape's number."""
    allowed = np.zeros((14, 14, 14, case.allowed.shape[1]), np.int16)
    allowed[tuple(SHAPE_LENGTHS[:3])] = case.allowed
    return allowed
