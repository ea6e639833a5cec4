"""Draw the first seat's hand: its class, then how the points are split among its suits, and then each holding."""

from collections.abc import Iterator, Sequence

import numpy as np

from cardsim.games.bridge.direct.distributions import draw_outcome
from cardsim.games.bridge.direct.seat_choice import SeatChoice
from cardsim.games.bridge.direct.seat_hands import SHAPE_LENGTHS, SeatHands
from cardsim.games.bridge.features import HOLDINGS, LENGTHS, Array
from cardsim.games.bridge.kernels.declarations import HOLDING_GROUP, PickHoldings
from cardsim.games.bridge.notation import ALL_RANKS
from cardsim.query.compiling.graph import Graph, Value


def draw_first_hand(
    graph: Graph, zero: Value, choice: SeatChoice, pack: Sequence[int], streams: Iterator[int]
) -> tuple[Value, Sequence[Value], Sequence[Value]]:
    """The number of each deal's case, the hand of that case's seat without its predealt cards, and the cards left."""
    counts = _holding_counts(choice.cases)
    classes = (_classes_of(choice, number) for number in range(len(choice.cases)))
    chances, cases, shapes, major_points, minor_points = map(np.concatenate, zip(*classes, strict=True))
    # The hand is drawn in two halves, the majors and the minors. Many classes have a half in common.
    sizes = (len(counts), 14, 14, 2 * counts.shape[3])
    halves = [
        _numbered(np.ravel_multi_index((cases, *SHAPE_LENGTHS[suit : suit + 2, shapes], points), sizes))
        for suit, points in ((0, major_points), (2, minor_points))
    ]
    columns = [numbers for _, numbers in halves] + [cases] * (len(counts) > 1)
    drawn = draw_outcome(graph, zero, chances[None], columns, next(streams))

    group_numbers = list[Value]()
    for suit, (kinds, _), half in zip((0, 2), halves, drawn, strict=False):
        ways, groups = _splits(counts[:, suit], counts[:, suit + 1], *np.unravel_index(kinds[:, None], sizes))
        group_numbers += draw_outcome(graph, half, ways, groups, next(streams))
    ranges = [(0, ALL_RANKS)] * 4
    picked = graph.call(
        PickHoldings,
        group_numbers=group_numbers,
        groups=[_group_table(counts[:, suit].ravel()) for suit in range(4)],
        holdings=[b"".join(_holding_table(case, suit, pack[suit]) for case in choice.cases) for suit in range(4)],
        stream=next(streams),
        pack=pack,
        hand=ranges,
        cards_left=ranges,
    )
    return drawn[2] if len(counts) > 1 else zero, picked.hand, picked.cards_left


def _holding_counts(cases: Sequence[SeatHands]) -> Array:
    """By case, suit, length and points, the number of holdings."""
    counts = np.zeros((len(cases), 4, 14, max(case.counts.shape[2] for case in cases)), np.int64)
    for padded, case in zip(counts, cases, strict=True):
        padded[:, :, : case.counts.shape[2]] = case.counts
    return counts


def _classes_of(choice: SeatChoice, number: int) -> tuple[Array, ...]:
    """For each class of a case: its relative chance, the case, its shape, and its points in the majors and minors."""
    case = choice.cases[number]
    ceilings = (choice.second.ceilings if choice.second else 1.0) * case.allowed
    used_shapes = np.flatnonzero(ceilings.any(axis=1))
    majors, minors = (ways[used_shapes] for ways in case.major_and_minor_ways())
    total_points = np.add.outer(np.arange(majors.shape[1]), np.arange(minors.shape[1]))
    hands = majors[:, :, None] * minors[:, None, :] * ceilings[used_shapes][:, total_points]
    shape, major, minor = np.nonzero(hands)
    chances = hands[shape, major, minor] * case.share / int(case.ways.sum())
    return chances, np.full(len(shape), number), used_shapes[shape], major, minor


def _numbered(keys: Array) -> tuple[Array, Array]:
    """The different keys in order, and the place of each key among them."""
    is_used = np.bincount(keys) > 0
    return np.flatnonzero(is_used), is_used.cumsum()[keys] - 1


def _splits(
    counts: Array, other_counts: Array, case: Array, length: Array, other_length: Array, points: Array
) -> tuple[Array, list[Array]]:
    """For each half and each way to split its points between two suits: the pairs of holdings, and the two groups."""
    own = np.arange(counts.shape[2])
    other = np.clip(points - own, 0, own[-1])
    group = np.ravel_multi_index((case, length, own), counts.shape)
    other_group = np.ravel_multi_index((case, other_length, other), counts.shape)
    return counts.take(group) * other_counts.take(other_group) * (own + other == points), [group, other_group]


def _group_table(counts: Array) -> bytes:
    return HOLDING_GROUP.pack(count=counts, start=counts.cumsum() - counts, surplus=2**32 % np.maximum(counts, 1))


def _holding_table(case: SeatHands, suit: int, pack: int) -> bytes:
    """A case's allowed holdings in a suit, by length and then points, without the predealt cards."""
    holdings = HOLDINGS[case.holdings[suit]]
    order = np.argsort((LENGTHS << 8 | case.points[suit])[holdings].astype(np.int16), kind="stable")
    return bytes((holdings[order] & pack).astype(np.int16))
