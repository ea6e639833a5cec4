"""What an expression can say about a poker deal."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cardsim.games.poker.functions.corrections import respell_in_range, respell_straight_draw
from cardsim.games.poker.functions.showdown import Showdown
from cardsim.games.poker.kernels.declarations import BoardTexture, Draws, Pairings
from cardsim.games.poker.notation.cards import Slot, card_code, pasted, read_tokens, write_cards
from cardsim.games.poker.scales import CARDS, STARTING_HANDS, combo_scale, ranking_scale
from cardsim.games.poker.table import Table
from cardsim.model.cards import Card
from cardsim.model.scales import Scale
from cardsim.query.compiling.graph import Graph, Value, pack
from cardsim.query.functions import WHOLE_DEAL, Function, word_argument
from cardsim.query.game import ReadFile
from cardsim.query.parsing.syntax import Call

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range

_BOARD_STREETS = {"flop": 3, "turn": 4, "river": 5}
_STUD_STREETS = {"fifth": 5, "sixth": 6, "seventh": 7}
_SHARE_ROUNDING = (
    "is rounded down to a whole percent, so a third of the pot counts as 33 and the mean is biased; "
    "work it out from the player's row in the equity table, which is not rounded"
)


@dataclass
class Scrutiny:
    """What the questions have looked at so far. An enumeration need not tell apart what they do not."""

    cards: bool = False
    """They look at more than who takes the pot."""
    streets: set[int] = field(default_factory=set)
    """They look at the first so many cards of the board, or of a stud hand, apart from the rest."""
    suits: set[int] = field(default_factory=set)
    """They name these."""
    ranges: "dict[str, Range]" = field(default_factory=dict)


class PokerFunctions:
    """The functions that make sense at a table."""

    def __init__(self, graph: Graph, table: Table, showdown: Showdown, read_file: ReadFile) -> None:
        self.players = {f"p{seat + 1}": seat for seat in range(len(table.hands))}
        self.streets = _BOARD_STREETS if table.board else _STUD_STREETS if table.variant.hole == 7 else {}
        self.scrutiny = Scrutiny()
        self._graph, self._table, self._showdown, self._read_file = graph, table, showdown, read_file

    def functions(self) -> dict[str, Function]:
        """The functions by name."""
        table, partial = self._table, functools.partial
        usage = f"rank(p1) or rank(p1, {next(iter(self.streets))})" if self.streets else "rank(p1)"
        functions = {
            "rank": Function(
                usage, [1, 2] if self.streets else [1], self._rank, [WHOLE_DEAL], ranking_scale(table.variant)
            )
        }
        of_a_player: dict[str, Callable[[Call], Value]] = {
            "wins": partial(self._best_hand, 1, 1),
            "ties": partial(self._best_hand, 2, len(table.hands)),
            "scoops": lambda call: self._graph.between(self._share(call), 100, 100),
            "share": self._share,
        }
        if table.variant.split:
            of_a_player["low"] = lambda call: self._graph.truth(self._showdown.low(self._seat(call)))
        if not table.course:
            example = "QQ+,AKs" if table.variant.hole == 2 else "AA,KK$ds"
            functions["in_range"] = Function(
                f"in_range(p1, {example})",
                [2],
                self._in_range,
                [WHOLE_DEAL],
                patterned=True,
                respell=partial(respell_in_range, table.variant),
                meaning=self._range_meaning,
            )
        functions |= {name: Function(f"{name}(p1)", [1], build, [WHOLE_DEAL]) for name, build in of_a_player.items()}
        if len(table.hands) > 2:  # two players split a pot into quarters at most
            functions["share"] = functions["share"]._replace(rounding=_SHARE_ROUNDING)
        if table.board:
            for name in ("top_pair", "overpair", "set"):
                functions[name] = Function(f"{name}(p1, flop)", [2], partial(self._pairing, name), [WHOLE_DEAL])
            functions["flush_draw"] = Function(
                "flush_draw(p1, flop)", [2], partial(self._draw, "flush_draw"), [WHOLE_DEAL]
            )
            functions["straight_draw"] = Function(
                "straight_draw(p1, flop)",
                [2],
                partial(self._draw, "straight_draw"),
                [WHOLE_DEAL],
                respell=partial(respell_straight_draw, table.variant),
            )
            for name in ("paired", "suits", "high_card"):
                functions[name] = Function(f"{name}(flop)", [1], partial(self._texture, name), [WHOLE_DEAL])
            for name, ranking in (("set", "trips"), ("high_card", "nothing")):  # players also call rankings so
                usage = f"{functions[name].usage}; the ranking is called '{ranking}'"
                functions[name] = functions[name]._replace(usage=usage)
            for name in ("nuts", "nut_low") if table.variant.split else ("nuts",):
                functions[name] = Function(f"{name}(p1) or {name}(p1, flop)", [1, 2], self._nuts, [WHOLE_DEAL])
            functions["on_board"] = Function("on_board(As) or on_board(As, flop)", [1, 2], self._on_board, [WHOLE_DEAL])
            functions["card"] = Function("card(turn)", [1], self._card, [WHOLE_DEAL], CARDS)
        if table.board and table.variant.hole == 2:
            for name, by_class in (("starting_hand", True), ("combo", False)):
                functions[name] = Function(
                    f"{name}(p1)", [1], partial(self._name_hand, by_class), [WHOLE_DEAL], _numbering(by_class)[0]
                )
        return functions

    def _seat(self, call: Call) -> int:
        return word_argument(call, 0, self.players, "a player here")

    def _board(self, call: Call, index: int) -> Sequence[Slot]:
        """The board as of the street in an argument, or else the whole of it."""
        return self._table.board[: self._street(call, index)]

    def _street(self, call: Call, index: int) -> int | None:
        cards = word_argument(call, index, self.streets, "a street") if index < len(call.arguments) else None
        self._look(streets=[cards] if cards else [])
        return cards

    def _rank(self, call: Call) -> Value:
        hand = self._table.hands[self._seat(call)]
        if not self._table.board and len(call.arguments) > 1:
            return self._showdown.ranking(hand[: self._street(call, 1)])
        return self._showdown.ranking((*hand, *self._board(call, 1)))

    def _best_hand(self, least: int, most: int, call: Call) -> Value:
        return self._graph.between(self._showdown.winners[self._seat(call)], least, most)

    def _share(self, call: Call) -> Value:
        claim = self._showdown.claims[self._seat(call)]
        return self._graph.look_up(claim.outcome, pack(int(100 * share) for share in claim.shares))

    def _sets(self, call: Call) -> dict[str, Any]:
        as_set = self._showdown.as_set
        return {"hole": as_set(self._table.hands[self._seat(call)]), "board": as_set(self._board(call, 1))}

    def _pairing(self, output: str, call: Call) -> Value:
        found = self._graph.call(Pairings, **self._sets(call), top_pair=(0, 1), overpair=(0, 1), set=(0, 1))
        value: Value = getattr(found, output)
        return value

    def _draw(self, output: str, call: Call) -> Value:
        word_argument(call, 1, {"flop": 3, "turn": 4}, "a street with a card to come")
        variant = self._table.variant
        rules = {"is_omaha": variant.hand == "two and three", "lowest_rank": variant.lowest_value - 2}
        found = self._graph.call(Draws, **self._sets(call), **rules, flush_draw=(0, 1), straight_draw=(0, 13))
        value: Value = getattr(found, output)
        return value

    def _nuts(self, call: Call) -> Value:
        return self._showdown.nuts(self._seat(call), self._board(call, 1), low=call.name.value == "nut_low")

    def _texture(self, output: str, call: Call) -> Value:
        board = self._showdown.as_set(self._board(call, 0))
        found = self._graph.call(BoardTexture, board=board, paired=(0, 1), suits=(1, 4), high_card=(2, 14))
        value: Value = getattr(found, output)
        return value

    def _on_board(self, call: Call) -> Value:
        graph, text = self._graph, call.arguments[0].text
        slots = [token.slot for token in read_tokens(text)]
        if len(slots) != 1 or not isinstance(card := slots[0], Card):
            raise text.marked_error(f"{text.quoted} is not one card, such as As")
        code = card_code(card)
        self.scrutiny.suits.add(card.suit)
        return graph.sum(graph.between(self._showdown.row(slot), code, code) for slot in self._board(call, 1))

    def _card(self, call: Call) -> Value:
        place = word_argument(call, 0, {"turn": 3, "river": 4}, "a street of one card")
        self._look(streets=(place, place + 1), suits=range(4))
        return self._showdown.row(self._table.board[place])

    def _in_range(self, call: Call) -> Value:
        from cardsim.games.poker.functions.in_range import find_hand
        from cardsim.games.poker.ranges import read_range  # it needs NumPy

        text, hand = call.arguments[1].text, self._table.hands[self._seat(call)]
        wanted = self.scrutiny.ranges[text.value] = read_range(pasted(text), self._table.variant, self._read_file)
        if not wanted.has_any(0):
            raise text.marked_error(f"the range {text.quoted} has no hands")
        self._look(streets=() if self._table.board else range(2 if wanted.ordered else wanted.cards, wanted.cards + 1))
        return find_hand(self._graph, list(map(self._showdown.row, hand[: wanted.cards])), wanted)

    def _range_meaning(self, call: Call) -> tuple[int, str]:
        """The seat and the hands, since a line break in a range parts its items and their order does not matter."""
        return self._seat(call), self.scrutiny.ranges[call.arguments[1].text.value].membership

    def _name_hand(self, by_class: bool, call: Call) -> Value:
        self._look(suits=() if by_class else range(4))
        graph, (first, second) = self._graph, map(self._showdown.row, self._table.hands[self._seat(call)])
        return graph.look_up(graph.add(graph.scale(first, 52), second), _numbering(by_class)[1])

    def _look(self, streets: Iterable[int] = (), suits: Iterable[int] = ()) -> None:
        self.scrutiny.cards = True
        self.scrutiny.streets.update(streets)
        self.scrutiny.suits.update(suits)


@functools.cache
def _numbering(by_class: bool) -> tuple[Scale, bytes]:
    """The labels of the 1,326 combos or the 169 classes, numbered from the aces down, and each combo's number."""
    names = {(a, b): write_cards((a, b)) for a in range(51, -1, -1) for b in range(a - 1, -1, -1)}
    if by_class:
        names = {combo: n[::2] + ("" if n[0] == n[2] else "s" if n[1] == n[3] else "o") for combo, n in names.items()}
    labels = STARTING_HANDS if by_class else combo_scale()
    numbers = labels.positions
    return labels, pack(numbers[names[max(a, b), min(a, b)]] if a != b else 0 for a in range(52) for b in range(52))
