"""Deal only the deals that a `Choice` leaves a chance, each at its true place among all the deals."""

import itertools
from fractions import Fraction

import numpy as np

from cardsim.games.bridge.analysis.choosing import Choice
from cardsim.games.bridge.analysis.features import HOLDINGS, LENGTHS, Array
from cardsim.games.bridge.analysis.seats import SHAPE_LENGTHS, SeatHands
from cardsim.games.bridge.analysis.second_seat import MOST_GROUPS, SecondSeat
from cardsim.games.bridge.notation import ALL_RANKS
from cardsim.games.bridge.predeal import Predeal
from cardsim.games.bridge.sources import Source
from cardsim.model.program import BLOCK_DEALS, Data
from cardsim.query.graph import Graph

_KERNELS = "cardsim.games.bridge.kernels.direct"
_DRAWN_IN_A_BLOCK = 740
"""On average. A block has lanes for ten standard deviations more, which it would need once in 1e22 blocks."""
_MOST_BLOCK_DEALS = 2**56
_HOLDING = (0, ALL_RANKS)


def direct_deals(graph: Graph, choice: Choice, predeal: Predeal) -> Source:
    """The first seat is drawn from its set, and each other then takes its cards from those that are left."""
    second, rooms, alive = choice.second, predeal.rooms, graph.lanes()[0]
    orders = [
        sorted(range(4), key=lambda seat: (seat != case.seat, not second or seat != second.seat))
        for case in choice.cases
    ]
    groups = second.groups.tolist() if second else [predeal.pack]
    tables = [table for case in choice.cases for table in _case_tables(case)]
    # The series is exact, so no library's logarithm can make the deals differ between machines.
    scale = np.float64(-1 / float(sum(Fraction(choice.share) ** n / n for n in range(1, 20))))
    data: Data = (
        scale.tobytes(),
        1,
        *_class_tables(choice),
        *_second_tables(second),
        *(table.tobytes() for table in tables),
    )
    args = [
        *predeal.pack,
        len(groups),
        bool(second),
        *itertools.chain(*groups, *[[0] * 4] * (MOST_GROUPS - len(groups))),
    ]
    args += [
        n
        for case, order in zip(choice.cases, orders, strict=True)
        for n in (case.counts.shape[2], rooms[order[1]], rooms[order[2]])
    ]
    results = [_HOLDING] * 8 + [(0, 3)] + [(0, 13)] * (1 + len(groups))
    rows = graph.call(f"{_KERNELS}:draw_first_seat", [alive], args, results, data=data)
    first, left, case, third_room, takes = rows[:4], rows[4:8], rows[8], rows[9], rows[10:]
    taken = graph.call(
        f"{_KERNELS}:take_cards", [*left, *takes], [1, len(groups), *itertools.chain(*groups)], [_HOLDING] * 8
    )
    last = graph.call(f"{_KERNELS}:take_cards", [*taken[4:], third_room], [2, 1, *predeal.pack], [_HOLDING] * 8)
    turns = [order.index(seat) for order in orders for seat in range(4)]
    inputs, args = [case, *first, *taken[:4], *last], [len(orders), *predeal.holdings, *turns]
    holdings = graph.call(f"{_KERNELS}:seat_hands", inputs, args, [_HOLDING] * 16)
    done = holdings
    if len(orders) > 1:
        sets = tuple(table.tobytes() for case in choice.cases for table in _membership(case))
        args = [n for one in choice.cases for n in (one.seat, one.allowed.shape[1])]
        done = graph.call(f"{_KERNELS}:drop_overlaps", [alive, case, *holdings], args, [(0, 1)], data=sets)
    block_deals = int(min(_DRAWN_IN_A_BLOCK / choice.share, _MOST_BLOCK_DEALS)) // BLOCK_DEALS * BLOCK_DEALS
    return Source(holdings, max(block_deals, BLOCK_DEALS), effects=done[:1])


def _class_tables(choice: Choice) -> tuple[bytes, bytes]:
    """For each case, shape, and points in either half: a threshold, those, and the ceiling. Then a guide to them."""
    weights, classes, ceilings = [], [], []
    for number, case in enumerate(choice.cases):
        majors, minors = case.halves()
        totals = np.add.outer(np.arange(majors.shape[1]), np.arange(minors.shape[1]))
        ceiling = np.broadcast_to(choice.second.ceilings if choice.second else 1.0, case.allowed.shape) * case.allowed
        ways = majors[:, :, None] * minors[:, None, :] * ceiling[:, totals]
        shape, major, minor = np.nonzero(ways)
        weights.append(ways[shape, major, minor] * case.share / int(case.ways.sum()))
        fields = [*SHAPE_LENGTHS[:, shape], major, minor, number]
        classes.append(sum(field << 8 * place for place, field in enumerate(fields)))
        ceilings.append(ceiling[shape, major + minor])
    reach = np.concatenate(weights).cumsum()
    thresholds = (reach / reach[-1] * 2**62).astype(np.int64)
    bits = len(thresholds).bit_length()
    guide = np.append(62 - bits, np.searchsorted(thresholds, np.arange(2**bits) << 62 - bits, "right"))
    return np.column_stack(
        [thresholds, np.concatenate(classes), np.concatenate(ceilings).view(np.int64)]
    ).tobytes(), guide.tobytes()


def _second_tables(second: SecondSeat | None) -> tuple[bytes, bytes]:
    """Where the node of each of the first seat's takes is; and the nodes: the chance, and a threshold for each take."""
    if not second:
        return bytes(8), bytes(8)
    ways, places = second.ways.cumsum(axis=1), np.zeros(14 ** len(second.groups), np.int32)
    places[second.firsts @ 14 ** np.arange(len(second.groups))] = (
        1 + len(second.takes) + np.arange(len(ways)) * (2 + len(second.takes))
    )
    nodes = np.column_stack([second.chances.view(np.int64), ways[:, -1], ways])
    takes = second.takes @ 256 ** np.arange(len(second.groups))
    return places.tobytes(), np.concatenate([[len(takes)], takes, nodes.ravel()]).tobytes()


def _case_tables(case: SeatHands) -> tuple[Array, Array]:
    """By suit, length and points, how many holdings there are and where they start; and the holdings in that order."""
    counts = case.counts.ravel()
    holdings = [
        own[np.lexsort((case.points[suit][own], LENGTHS[own]))]
        for suit, own in enumerate(HOLDINGS[one] for one in case.holdings)
    ]
    return np.column_stack([counts, counts.cumsum() - counts]), np.concatenate(holdings).astype(np.int16)


def _membership(case: SeatHands) -> tuple[Array, Array]:
    """Each holding's points, or -1; and whether each class is allowed, by the lengths of three suits and the total."""
    allowed = np.zeros((14, 14, 14, case.allowed.shape[1]), np.int16)
    allowed[tuple(SHAPE_LENGTHS[:3])] = case.allowed
    return np.where(case.holdings, case.points, -1).astype(np.int16), allowed
