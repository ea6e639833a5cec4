"""What an expression can say about a poker deal."""

import functools
from collections.abc import Callable, Mapping, Sequence

from cardsim.games.poker.notation import Slot, card_code, read_tokens
from cardsim.games.poker.ranges import Combo, read_range, write_combo
from cardsim.games.poker.showdown import Showdown
from cardsim.games.poker.table import Table
from cardsim.model.cards import VALUE_LETTERS, Card
from cardsim.query.game import Function, word_argument
from cardsim.query.graph import Graph, Value, pack
from cardsim.query.syntax import Call

_FEATURES = "cardsim.games.poker.kernels.features"
_BOARD_STREETS = {"flop": 3, "turn": 4, "river": 5}
_STUD_STREETS = {"fifth": 5, "sixth": 6, "seventh": 7}
_CARDS = {code: VALUE_LETTERS[code // 4] + "shdc"[code % 4] for code in range(52)}


class Words:
    """The functions that make sense at a table."""

    def __init__(self, graph: Graph, table: Table, showdown: Showdown) -> None:
        self.players = {f"p{seat + 1}": seat for seat in range(len(table.hands))}
        self.rankings = {place: ranking.name for place, ranking in enumerate(table.variant.rankings)}
        self.streets = _BOARD_STREETS if table.board else _STUD_STREETS if table.variant.hole == 7 else {}
        self._graph, self._table, self._showdown = graph, table, showdown

    def functions(self) -> dict[str, Function]:
        """The functions by name."""
        table, partial = self._table, functools.partial
        usage = f"rank(p1) or rank(p1, {next(iter(self.streets))})" if self.streets else "rank(p1)"
        functions = {"rank": Function(usage, [1, 2] if self.streets else [1], self._rank, self.rankings)}
        of_a_player: dict[str, Callable[[Call], Value]] = {
            "wins": partial(self._best_hand, 1, 1),
            "ties": partial(self._best_hand, 2, len(table.hands)),
            "scoops": lambda call: self._graph.between(self._share(call), 100, 100),
            "share": self._share,
        }
        if table.variant.split:
            of_a_player["low"] = lambda call: self._graph.truth(self._showdown.low(self._seat(call)))
        functions |= {name: Function(f"{name}(p1)", [1], build) for name, build in of_a_player.items()}
        if table.board:
            for result, name in enumerate(("top_pair", "overpair", "set")):
                functions[name] = Function(f"{name}(p1, flop)", [2], partial(self._pairing, result))
            for result, name in enumerate(("flush_draw", "straight_draw")):
                functions[name] = Function(f"{name}(p1, flop)", [2], partial(self._draw, result))
            for result, name in enumerate(("paired", "suits", "high_card")):
                functions[name] = Function(f"{name}(flop)", [1], partial(self._texture, result))
            functions["on_board"] = Function("on_board(As) or on_board(As, flop)", [1, 2], self._on_board)
            functions["card"] = Function("card(turn)", [1], self._card, _CARDS)
        if table.board and table.variant.hole == 2:
            functions["in_range"] = Function("in_range(p1, QQ+,AKs)", [2], self._in_range, patterned=True)
            for name, by_class in (("starting_hand", True), ("combo", False)):
                labels, numbers = _numbering(by_class)
                functions[name] = Function(f"{name}(p1)", [1], partial(self._by_combo, numbers), labels)
        return functions

    def _seat(self, call: Call) -> int:
        return word_argument(call, 0, self.players, "a player here")

    def _board(self, call: Call, index: int) -> Sequence[Slot]:
        """The board as of the street in an argument, or else the whole of it."""
        cards = word_argument(call, index, self.streets, "a street") if index < len(call.arguments) else None
        return self._table.board[:cards]

    def _rank(self, call: Call) -> Value:
        hand = self._table.hands[self._seat(call)]
        if not self._table.board and len(call.arguments) > 1:
            return self._showdown.ranking(hand[: word_argument(call, 1, self.streets, "a street")])
        return self._showdown.ranking((*hand, *self._board(call, 1)))

    def _best_hand(self, least: int, most: int, call: Call) -> Value:
        return self._graph.between(self._showdown.winners[self._seat(call)], least, most)

    def _share(self, call: Call) -> Value:
        claim = self._showdown.claims[self._seat(call)]
        return self._graph.look_up(claim.outcome, pack(int(100 * share) for share in claim.shares))

    def _sets(self, call: Call) -> list[Value]:
        as_set = self._showdown.as_set
        return [*as_set(self._table.hands[self._seat(call)]), *as_set(self._board(call, 1))]

    def _pairing(self, result: int, call: Call) -> Value:
        return self._graph.call(f"{_FEATURES}:pairings", self._sets(call), (), [(0, 1)] * 3)[result]

    def _draw(self, result: int, call: Call) -> Value:
        word_argument(call, 1, {"flop": 3, "turn": 4}, "a street with a card to come")
        args = (self._table.variant.hand == "two and three", self._table.variant.lowest_value - 2)
        return self._graph.call(f"{_FEATURES}:draws", self._sets(call), args, [(0, 1), (0, 13)])[result]

    def _texture(self, result: int, call: Call) -> Value:
        board = self._showdown.as_set(self._board(call, 0))
        return self._graph.call(f"{_FEATURES}:texture", board, (), [(0, 1), (1, 4), (2, 14)])[result]

    def _on_board(self, call: Call) -> Value:
        graph, text = self._graph, call.arguments[0].text
        card, *others = (token.slot for token in read_tokens(text))
        if others or not isinstance(card, Card):
            raise text.marked_error(f"{text.quoted} is not one card, such as As")
        code = card_code(card)
        return graph.sum(graph.between(self._showdown.row(slot), code, code) for slot in self._board(call, 1))

    def _card(self, call: Call) -> Value:
        return self._showdown.row(
            self._table.board[word_argument(call, 0, {"turn": 3, "river": 4}, "a street of one card")]
        )

    def _in_range(self, call: Call) -> Value:
        return self._by_combo(_combo_table(dict.fromkeys(read_range(call.arguments[1].text), 1)), call)

    def _by_combo(self, table: bytes, call: Call) -> Value:
        graph, (first, second) = self._graph, map(self._showdown.row, self._table.hands[self._seat(call)])
        return graph.look_up(graph.add(graph.scale(first, 52), second), table)


def _combo_table(values: Mapping[Combo, int]) -> bytes:
    return pack(values.get((max(a, b), min(a, b)), 0) for a in range(52) for b in range(52))


@functools.cache
def _numbering(by_class: bool) -> tuple[dict[int, str], bytes]:
    """The labels of the 1,326 combos or the 169 classes, numbered from the aces down, and each combo's number."""
    names = {(a, b): write_combo((a, b)) for a in range(51, -1, -1) for b in range(a - 1, -1, -1)}
    if by_class:
        names = {combo: n[::2] + ("" if n[0] == n[2] else "s" if n[1] == n[3] else "o") for combo, n in names.items()}
    labels = dict(enumerate(dict.fromkeys(names.values())))
    numbers = {name: number for number, name in labels.items()}
    return labels, _combo_table({combo: numbers[name] for combo, name in names.items()})
