"""What an expression can say about a bridge deal."""

import functools
from collections.abc import Sequence

from cardsim.games.bridge.notation import ALL_RANKS, SEATS, SUITS, hand_of, rank_bit, read_card
from cardsim.games.bridge.shapes import shape_table
from cardsim.query.game import Function, word_argument
from cardsim.query.graph import Graph, Value
from cardsim.query.syntax import Call


class Hands:
    """The 16 holdings of a deal, and the functions of them."""

    def __init__(self, graph: Graph, holdings: Sequence[Value], pointcount: Sequence[int]) -> None:
        self._graph = graph
        self._holdings = holdings
        self._pointcount = pointcount

    def functions(self) -> dict[str, Function]:
        """The functions by name."""
        hcp = Function("hcp(north) or hcp(north, spades)", [1, 2], self._hcp)
        return {
            "hcp": hcp,
            "hcps": hcp,
            "hascard": Function("hascard(north, AS)", [2], self._hascard),
            "shape": Function("shape(north, any 4333 + 54xx)", [2], self._shape, patterned=True),
        } | {
            name: Function(f"{name}(north)", [1], functools.partial(self._length, suit)) for name, suit in SUITS.items()
        }

    def _hand(self, call: Call) -> Sequence[Value]:
        return hand_of(self._holdings, word_argument(call, 0, SEATS, "a seat"))

    def _count(self, holdings: Sequence[Value], ranks: int) -> Value:
        most = min(13, len(holdings) * ranks.bit_count())
        kernel = "cardsim.games.bridge.kernels:count_cards"
        return self._graph.call(kernel, holdings, (len(holdings), ranks), [(0, most)])[0]

    def _length(self, suit: int, call: Call) -> Value:
        return self._count([self._hand(call)[suit]], ALL_RANKS)

    def _hascard(self, call: Call) -> Value:
        hand, card = self._hand(call), read_card(call.arguments[1].text)
        return self._count([hand[card.suit]], rank_bit(card))

    def _hcp(self, call: Call) -> Value:
        holdings = self._hand(call)
        if len(call.arguments) == 2:
            holdings = [holdings[word_argument(call, 1, SUITS, "a suit")]]
        points = self._graph.constant(0)
        for weight in sorted(set(self._pointcount) - {0}):
            ranks = sum(1 << (12 - place) for place, worth in enumerate(self._pointcount) if worth == weight)
            points = self._graph.add(points, self._graph.scale(self._count(holdings, ranks), weight))
        return points

    def _shape(self, call: Call) -> Value:
        graph, index = self._graph, self._graph.constant(0)
        for holding in self._hand(call)[:3]:
            index = graph.add(graph.scale(index, 14), self._count([holding], ALL_RANKS))
        return graph.look_up(index, shape_table(call.arguments[1].text))
