"""Where a bridge scenario's deals come from, as steps in a graph."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from cardsim.games.bridge.lengths import fixed_suits, length_choices
from cardsim.games.bridge.notation import ALL_RANKS, SEATS
from cardsim.games.bridge.predeal import Predeal
from cardsim.lanes.batches import batch_table
from cardsim.model.errors import InputError
from cardsim.model.program import BLOCK_DEALS
from cardsim.query.graph import Graph, Value
from cardsim.query.syntax import wrap

_DEALING = "cardsim.games.bridge.kernels.dealing"
_CLASSIC = "cardsim.games.bridge.kernels.classic"
_HOLDINGS = [(0, ALL_RANKS)] * 16
_EXCHANGES = {0: [], 2: [(1, 3)], 3: [(1, 3), (2, 3), (1, 2), (1, 3), (2, 3)]}
"""For `-2` and `-3`: the seats that change hands, one pair after another, to make the deals after a shuffle."""


class Source(NamedTuple):
    """Deals, and what the planner must know of them."""

    holdings: Sequence[Value]
    block_deals: int = BLOCK_DEALS
    size: int | None = None
    serial_draw: str | None = None
    weights: Sequence[Value] = ()
    effects: Sequence[Value] = ()
    plain: bool = False
    """Its deals are independent, and only the predealt cards are fixed."""
    vulnerable_boards: bool = False
    """It is a file in which some boards are marked as vulnerable."""


def random_deals(graph: Graph, predeal: Predeal, swapping: int = 0) -> Source:
    """Independent, uniform deals."""
    fixed = [suit in fixed_suits(predeal) for suit in range(4)]
    if predeal.lengths:
        rooms = graph.call("cardsim.query.kernels.walking:walk", (), [3], [(0, 39)] * 15, data=length_choices(predeal))
    else:
        rooms = tuple(map(graph.constant, itertools.accumulate(predeal.rooms[:3]))) * 5
    args, draws = (*predeal.holdings, *predeal.pack, *fixed), batch_table(_rooms_left(predeal.pack, fixed))
    holdings = graph.call(f"{_DEALING}:deal", rooms, args, [*_HOLDINGS, (0, 0)], data=draws)[:16]
    if not swapping:
        return Source(holdings, plain=not predeal.lengths)
    orders = [[0, 1, 2, 3]]
    for a, b in _exchanges(predeal, swapping):
        orders.append([orders[-1][{a: b, b: a}.get(seat, seat)] for seat in range(4)])
    exchanged = graph.call(f"{_DEALING}:exchange_hands", holdings, [len(orders), *itertools.chain(*orders)], _HOLDINGS)
    return Source(exchanged, BLOCK_DEALS - BLOCK_DEALS % len(orders))


def classic_deals(graph: Graph, predeal: Predeal, swapping: int, seed: int) -> Source:
    """The deals of Debian's `dealer`. Predealt cards have the first slots of their seat, and the rest start sorted."""

    def cards(holdings: Sequence[int]) -> list[int]:
        return [16 * suit + rank for suit in (3, 2, 1, 0) for rank in range(13) if holdings[suit] >> rank & 1]

    pack, slots, free = iter(cards(predeal.pack)), list[int](), list[int]()
    for seat, room in enumerate(predeal.rooms):
        slots += [*cards(predeal.holdings[4 * seat :]), *itertools.islice(pack, room)]
        free += range(len(slots) - room, len(slots))
    limit = len(free) * ((65536 if predeal.rooms[3] else 65535) // max(len(free), 1))
    exchanges = [(0, 0), *_exchanges(predeal, swapping)]
    args = [wrap(seed) or 1, len(exchanges), len(free), limit, *free, *[0] * (52 - len(free)), *slots]
    holdings = graph.call(f"{_CLASSIC}:shuffle", (), [*args, *itertools.chain(*exchanges)], _HOLDINGS)
    return Source(holdings, serial_draw=f"{_CLASSIC}:draw")


def listed_deals(graph: Graph, holdings: bytes) -> Source:
    """The deals that `read_deals` found."""
    size = len(holdings) // 32
    return Source(graph.call(f"{_DEALING}:load_deals", (), [size], _HOLDINGS, data=holdings), size=size)


def _rooms_left(pack: Sequence[int], fixed: Sequence[bool]) -> tuple[int, ...]:
    """For each card in turn, the room that all four seats have for it."""
    sizes = [cards.bit_count() for cards in pack]
    shared = itertools.count(sum(size for size, own in zip(sizes, fixed, strict=True) if not own), -1)
    suits = (
        range(size, 0, -1) if own else itertools.islice(shared, size) for size, own in zip(sizes, fixed, strict=True)
    )
    return tuple(itertools.chain.from_iterable(suits))


def _exchanges(predeal: Predeal, swapping: int) -> list[tuple[int, int]]:
    for seat in sorted(set(itertools.chain(*_EXCHANGES[swapping]))):
        if predeal.rooms[seat] < 13 or any(holding // 4 == seat for holding in predeal.lengths):
            raise InputError(
                f"-{swapping} would move what is predealt to {list(SEATS)[seat]}: leave out one or the other"
            )
    return _EXCHANGES[swapping]
