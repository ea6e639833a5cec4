"""Where a bridge scenario's deals come from, as steps in a graph."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from cardsim.errors import InputError
from cardsim.games.bridge.dealing.predeal import Predeal
from cardsim.games.bridge.dealing.predealt_lengths import (
    FIRST_SMALL,
    PARTS,
    REST,
    fixed_suits,
    length_choices,
    small_pack,
)
from cardsim.games.bridge.kernels.declarations import (
    ClassicRandomBelow,
    ClassicShuffle,
    DealCards,
    ExchangeHands,
    JoinHands,
)
from cardsim.games.bridge.notation import ALL_RANKS, SEATS
from cardsim.jit.batches import batch_arguments
from cardsim.model.program import BLOCK_DEALS
from cardsim.query.compiling.graph import Graph, Value
from cardsim.query.game import DealSource
from cardsim.query.kernels.declarations import WalkTree
from cardsim.query.parsing.syntax import wrap

DEAL_SECONDS = 1e-8
"""Roughly the most that one random deal takes, with its questions."""

HOLDINGS = [(0, ALL_RANKS)] * 16
"""The ranges of a deal's values."""
_EXCHANGES = {0: [], 2: [(1, 3)], 3: [(1, 3), (2, 3), (1, 2), (1, 3), (2, 3)]}
"""For `-2` and `-3`: the seats that change hands, one pair after another, to make the deals after a shuffle."""


@dataclass(frozen=True)
class BridgeSource(DealSource):
    """A source of bridge deals. Its `cards` are the 16 holdings."""

    uniform: bool = False
    """Its deals are independent and uniform among those that fit the predeal. Only such a source can be replaced by an
    enumeration or by direct sampling."""
    vulnerable_boards: bool = False
    """It is a file in which some boards are marked as vulnerable."""
    known_tricks: Sequence[Value] | None = None
    """Declarer's double-dummy tricks, if the deals come with them: 20 values, indexed `4 * strain + seat`, with notrump
    as strain 4. A value's range is 0 to 13 if every deal has it. Otherwise it is 0 to 15, and 15 means unknown."""


def random_deals(graph: Graph, predeal: Predeal, swapping: int = 0) -> BridgeSource:
    """Independent, uniform deals that fit a predeal. With `swapping`, each is followed by dealer's `-2` or `-3` copies.

    Where the predeal has lengths or x's, the seats' numbers of cards in each part of the pack are drawn first. The
    small cards of suits with an `x` are dealt in a pass of their own.
    """
    small, first_small = small_pack(predeal), 3 * FIRST_SMALL
    if predeal.counted_holdings:
        ranges = [(0, 39)] * (3 * PARTS if any(small) else first_small)
        rooms = graph.call(WalkTree, rows_per_choice=3, **length_choices(predeal), values=ranges).values
        predeal.note_open_suits()
    else:
        rooms = tuple(map(graph.constant, itertools.accumulate(predeal.rooms[:3]))) * 5
    others = [cards - own for cards, own in zip(predeal.pack, small, strict=True)]
    holdings = _deal(graph, rooms[:first_small], predeal.holdings, others, fixed_suits(predeal), stream=0)
    if any(small):
        own_rooms = [*rooms[first_small:], *rooms[:3]]
        dealt = _deal(graph, own_rooms, [0] * 16, small, [True] * 4, stream=1)
        holdings = graph.call(JoinHands, first=holdings, second=dealt, holdings=HOLDINGS).holdings
    if not swapping:
        return BridgeSource(holdings, deal_seconds=DEAL_SECONDS, uniform=True)
    orders = [[0, 1, 2, 3]]
    for a, b in _exchanges(predeal, swapping):
        orders.append([orders[-1][{a: b, b: a}.get(seat, seat)] for seat in range(4)])
    exchanged = graph.call(ExchangeHands, dealt=holdings, orders=itertools.chain(*orders), holdings=HOLDINGS).holdings
    return BridgeSource(exchanged, block_deals=BLOCK_DEALS - BLOCK_DEALS % len(orders))


def _deal(
    graph: Graph, rooms: Sequence[Value], held: Sequence[int], pack: Sequence[int], own: Sequence[bool], *, stream: int
) -> tuple[Value, ...]:
    """Deal a pack, and add the cards that are already held. `own` says which suits have rooms of their own."""
    holdings: tuple[Value, ...] = graph.call(
        DealCards,
        **batch_arguments(_rooms_left(pack, own)),
        predealt=held,
        pack=pack,
        has_own_rooms=own,
        own_rooms=rooms[: 3 * REST],
        shared_rooms=rooms[3 * REST :],
        stream=stream,
        holdings=HOLDINGS,
    ).holdings
    return holdings


def classic_deals(graph: Graph, predeal: Predeal, swapping: int, seed: int) -> BridgeSource:
    """The deals of Debian's `dealer`. Predealt cards have the first slots of their seat, and the rest start sorted."""

    def cards(holdings: Sequence[int]) -> list[int]:
        return [16 * suit + rank for suit in (3, 2, 1, 0) for rank in range(13) if holdings[suit] >> rank & 1]

    pack, slots, free = iter(cards(predeal.pack)), list[int](), list[int]()
    for seat, room in enumerate(predeal.rooms):
        slots += [*cards(predeal.holdings[4 * seat :]), *itertools.islice(pack, room)]
        free += range(len(slots) - room, len(slots))
    limit = len(free) * ((65536 if predeal.rooms[3] else 65535) // max(len(free), 1))
    exchange_from, exchange_to = zip((0, 0), *_exchanges(predeal, swapping), strict=True)
    shuffled = graph.call(
        ClassicShuffle,
        seed=wrap(seed) or 1,
        first_cards=slots,
        free_slots=free,
        draw_limit=limit,
        exchange_from=exchange_from,
        exchange_to=exchange_to,
        holdings=HOLDINGS,
    )
    return BridgeSource(shuffled.holdings, serial_draw=ClassicRandomBelow)


def _rooms_left(pack: Sequence[int], fixed: Sequence[bool]) -> tuple[int, ...]:
    """For each card in turn, the bound of its draw: the number of cards still to be dealt into the same rooms."""
    sizes = [cards.bit_count() for cards in pack]
    shared = itertools.count(sum(size for size, own in zip(sizes, fixed, strict=True) if not own), -1)
    suits = (
        range(size, 0, -1) if own else itertools.islice(shared, size) for size, own in zip(sizes, fixed, strict=True)
    )
    return tuple(itertools.chain.from_iterable(suits))


def _exchanges(predeal: Predeal, swapping: int) -> list[tuple[int, int]]:
    """The seats that change hands for `-2` or `-3`. None of them may have anything predealt."""
    for seat in sorted(set(itertools.chain(*_EXCHANGES[swapping]))):
        if predeal.rooms[seat] < 13 or any(holding // 4 == seat for holding in predeal.counted_holdings):
            raise InputError(
                f"-{swapping} would move what is predealt to {list(SEATS)[seat]}: leave out one or the other"
            )
    return _EXCHANGES[swapping]
