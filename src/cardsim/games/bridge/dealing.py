"""A bridge scenario's keys as whole deals in a graph."""

import array
from collections.abc import Mapping, Sequence

from cardsim.games.bridge import notation
from cardsim.games.bridge.functions import Hands
from cardsim.games.bridge.notation import ALL_RANKS, SEATS, hand_of
from cardsim.model.entry import Entry
from cardsim.query.game import Dealing, ReadFile
from cardsim.query.graph import Graph

_MILTON_WORK = [4, 3, 2, 1] + [0] * 9
_SURPLUSES = array.array("q", [0, *(65536 % cards for cards in range(1, 53))]).tobytes()


def deal(entries: Mapping[str, Entry], graph: Graph, read_file: ReadFile) -> Dealing:
    """The deals of a bridge scenario."""
    predealt = notation.read_predeal(entries["predeal"].texts() if "predeal" in entries else [])
    points = notation.read_pointcount(entries["pointcount"].texts()) if "pointcount" in entries else _MILTON_WORK
    pack = [ALL_RANKS - sum(predealt[suit::4]) for suit in range(4)]
    room = [13 - sum(holding.bit_count() for holding in hand_of(predealt, seat)) for seat in range(4)]
    holdings = graph.call(
        "cardsim.games.bridge.kernels:deal", (), (*predealt, *pack, *room), [(0, ALL_RANKS)] * 16, data=_SURPLUSES
    )
    return Dealing(
        identity=("bridge", predealt, points),
        summary=_summary(predealt, points),
        cards=holdings,
        notation=notation.write_hands,
        functions=Hands(graph, holdings, points).functions(),
        words=SEATS,
    )


def _summary(predealt: Sequence[int], points: list[int]) -> str:
    parts = ["whole deals"]
    for name, seat in SEATS.items():
        if any(hand := hand_of(predealt, seat)):
            parts.append(f"{name} holds {'.'.join(map(notation.write_holding, hand))}")
    if points != _MILTON_WORK:
        parts.append(f"points {' '.join(map(str, points))}")
    return ", ".join(parts)
