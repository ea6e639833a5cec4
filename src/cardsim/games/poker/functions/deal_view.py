"""The only way in which a poker function can reach the cards. It checks each request against `Function.looks_at`.

An enumeration trusts those declarations, so a false one would give a wrong answer that is marked as exact. Here it
raises `UndeclaredAspectError` instead, on the function's first use, whether the scenario is sampled or exact.
"""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cardsim.games.poker import aspects
from cardsim.games.poker.aspects import ALL_SUITS, BOARD, CARDS, POT
from cardsim.games.poker.functions import run_outs
from cardsim.games.poker.functions.arguments import Holder
from cardsim.games.poker.functions.settlement import Settlement
from cardsim.games.poker.functions.showdown import Showdown, Strength
from cardsim.games.poker.kernels.declarations import SuitSymmetric
from cardsim.games.poker.notation.cards import Slot, card_code, write_cards
from cardsim.games.poker.scales import STARTING_HANDS, combo_scale, starting_hand_of
from cardsim.games.poker.table import Table
from cardsim.model.cards import Card
from cardsim.model.kernel import Kernel
from cardsim.query.compiling.fractional import Scaled
from cardsim.query.compiling.graph import Graph, Value, pack
from cardsim.query.functions import WHOLE_DEAL, Aspect, Function
from cardsim.query.game import Claim
from cardsim.query.parsing.syntax import Call

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range


class UndeclaredAspectError(Exception):
    """A function has asked for something that it does not declare. That is a bug in cardsim, not in a study."""


class CardSet:
    """Some cards, in no order. Only `DealView.call` can look inside."""

    def __init__(self, suits: Sequence[Value]) -> None:
        self._suits = suits


class DealView:
    """A deal, as one call of a function may see it. Each method says what the function must have declared.

    A `street` is a number of cards, such as 3 for the flop, and needs `street(3)`. None stands for all the cards,
    and a function that declares a street sees the board no further than that.
    `CARDS` stands for `BOARD` and every `hand`. `WHOLE_DEAL` allows everything.
    """

    def __init__(
        self, graph: Graph, table: Table, showdown: Showdown, settlement: Settlement, function: Function, call: Call
    ) -> None:
        self.graph = graph
        """For arithmetic on the values that the view returns."""
        self.table = table
        self._showdown, self._settlement, self._function, self._call = showdown, settlement, function, call

    def winners(self, seat: int, street: int | None, *, low: bool) -> Value:
        """How many have the best hand or low, if this player does, and otherwise 0. It needs `POT`, or else `CARDS`."""
        self._require_on_street(POT if street is None else CARDS, street)
        return (self._settlement.low_winners if low else self._settlement.winners)(street)[seat]

    def claim(self, seat: int) -> Claim:
        """A player's part of the pot. It needs `POT`."""
        self._require(POT)
        return self._settlement.claims[seat]

    def equity(self, seat: int, street: int | None) -> Scaled:
        """A player's share of the pot, or its mean over a street's run-outs. It needs `POT`, or else `CARDS`."""
        self._require_on_street(POT if street is None else CARDS, street)
        if street is None:
            return self._settlement.share(seat)
        return run_outs.equities(self.graph, self.table, self._showdown, street)[seat]

    def range_equity(self, seat: int, street: int) -> Scaled:
        """That mean over the opponent's range too. It needs the `hand`, `BOARD`, and that range's `membership`."""
        self._require_on_street(BOARD, street)
        self._require(aspects.hand(seat), aspects.membership(run_outs.opposing_range(self.table, seat)))
        return run_outs.range_equity(self.graph, self.table, self._showdown, seat, street)

    def chips(self, seat: int) -> Scaled:
        """A player's net win. It needs `POT`, and `CARDS` too if there is a side pot."""
        self._require(POT, *[CARDS] * bool(self.table.stakes and self.table.stakes.has_side_pot))
        return self._settlement.chips(seat)

    def high_hand(self, seat: int | None, street: int | None) -> Strength:
        """The strength of a player on a street, or with None of the board alone. It needs `BOARD`, and the `hand`."""
        if seat is None:
            return self._showdown.of_any_cards(self._board(street))
        return self._showdown.as_high_hand((*self._hand(seat, street), *self._board(street)))

    def ranking(self, seat: int | None, street: int | None) -> Value:
        """The ranking of that hand."""
        return self._showdown.ranking(self.high_hand(seat, street))

    def strength(self, seat: int | None, street: int | None) -> Value:
        """Its strength as one number, which is greater for a better hand."""
        return self._showdown.as_number(self.high_hand(seat, street))

    def strength_of(self, cards: Sequence[Card]) -> Value:
        """The same for cards that need not be in the deal."""
        return self._showdown.as_number(self._showdown.of_any_cards(cards))

    def low(self, seat: int, street: int | None) -> Value:
        """The strength of a player's low of eight or better, or 0 for none. It needs their `hand`, and `BOARD`."""
        return self._showdown.low((*self._hand(seat, street), *self._board(street)))

    def nuts(self, seat: int, street: int | None, *, low: bool) -> Value:
        """Whether a player has the best possible hand on a street, or low. It needs their `hand`, and `BOARD`."""
        self._require(aspects.hand(seat))
        return self._showdown.nuts(seat, self._board(street), low=low)

    def hole_cards(self, seat: int, street: int | None = None) -> CardSet:
        """A player's own cards. They depend on the street only in a game with no board. It needs their `hand`."""
        return CardSet(self._showdown.as_set(self._hand(seat, street)))

    def board(self, street: int | None) -> CardSet:
        """The board on a street. It needs `BOARD`."""
        return CardSet(self._showdown.as_set(self._board(street)))

    def cards_of(self, holder: Holder) -> CardSet:
        """A player's cards or the board's. It needs `holder.aspects`."""
        return CardSet(self._showdown.as_set(self._slots(holder)))

    def dead_cards(self) -> CardSet:
        """The cards that are out of the pack, which every player can see."""
        return CardSet(self._showdown.as_set([*self.table.dead]))

    def sorted_cards(self, holder: Holder) -> list[Value]:
        """The `card_code`s of a holder, from the highest. It needs `holder.aspects` and `ALL_SUITS`."""
        self._require(*ALL_SUITS)
        graph, cards = self.graph, list[Value]()
        for card in map(self._showdown.row, self._slots(holder)):  # an insertion sort
            for place, other in enumerate(cards):
                cards[place], card = graph.maximum(other, card), graph.minimum(other, card)
            cards.append(card)
        return cards

    def call(self, kernel: type[Kernel], **given: Any) -> Any:
        """Call a kernel as `Graph.call` does, with a `CardSet` for each of its inputs that is a set of cards.

        It needs `ALL_SUITS`, unless the kernel is declared to be `SuitSymmetric`.
        """
        if not issubclass(kernel, SuitSymmetric):
            self._require(*ALL_SUITS)
        fields = {name: value._suits if isinstance(value, CardSet) else value for name, value in given.items()}
        return self.graph.call(kernel, **fields)

    def board_has(self, card: Card, street: int | None) -> Value:
        """Whether a card is on the board by a street. It needs `BOARD` and the card's `named_suit`."""
        self._require(aspects.named_suit(card.suit))
        code = card_code(card)
        return self.graph.sum(self.graph.between(self._showdown.row(slot), code, code) for slot in self._board(street))

    def board_card(self, position: int) -> Value:
        """The `card_code` of one board card, counted from 0. It needs `board_card_aspects(position)`."""
        self._require(*board_card_aspects(position))
        return self._showdown.row(self.table.board[position])

    def starting_hand(self, seat: int) -> Value:
        """Two hole cards as a starting hand, such as AKs, by its position in `STARTING_HANDS`. It needs the `hand`."""
        return self._number_hand(seat, by_class=True)

    def combo(self, seat: int) -> Value:
        """Two hole cards, such as AhKh, as their position in `combo_scale`. It needs the `hand` and `ALL_SUITS`."""
        self._require(*ALL_SUITS)
        return self._number_hand(seat, by_class=False)

    def in_range(self, holder: Holder, hands: "Range") -> Value:
        """Whether a player's hand or the board has any weight in a range. It needs `in_range_aspects`."""
        from cardsim.games.poker.functions.range_lookup import find_hand  # it needs NumPy

        self._require(*in_range_aspects(self.table, holder, hands))
        slots = self.table.board if holder.seat is None else self.table.hands[holder.seat]
        cards = [self._showdown.row(slot) for slot in slots[: hands.cards]]
        return find_hand(self.graph, cards, hands)

    def _slots(self, holder: Holder) -> Sequence[Slot]:
        return self._board(holder.street) if holder.seat is None else self._hand(holder.seat, None)

    def _hand(self, seat: int, street: int | None) -> Sequence[Slot]:
        self._require_on_street(aspects.hand(seat), street)
        if street is not None and _suits_decide_first(self.table, seat, street):
            self._require(*ALL_SUITS)
        return self.table.hands[seat][: None if self.table.board else street]

    def _board(self, street: int | None) -> Sequence[Slot]:
        self._require_on_street(BOARD, street)
        if street is None and aspects.board_depth([self._declared], len(self.table.board)) < len(self.table.board):
            self._require(aspects.street(len(self.table.board)))
        return self.table.board[:street]

    def _number_hand(self, seat: int, *, by_class: bool) -> Value:
        graph, (first, second) = self.graph, map(self._showdown.row, self._hand(seat, None))
        return graph.look_up(graph.add(graph.scale(first, 52), second), _hand_numbers(by_class))

    def _require_on_street(self, holder: Aspect, street: int | None) -> None:
        self._require(holder)
        if street is not None:
            self._require(aspects.street(street))

    def _require(self, *needed: Aspect) -> None:
        missing = frozenset(needed) - self._declared
        if missing and WHOLE_DEAL not in self._declared:
            names = "; ".join(sorted(aspect.name for aspect in missing))
            raise UndeclaredAspectError(f"{self._call.name.quoted} looks at more than its looks_at declares: {names}")

    @functools.cached_property
    def _declared(self) -> frozenset[Aspect]:
        """This is worked out late, so that the function reports the mistakes in its arguments in its own order."""
        declared = self._function.aspects(self._call)
        return declared | {BOARD, *map(aspects.hand, range(len(self.table.hands)))} if CARDS in declared else declared


def board_card_aspects(position: int) -> list[Aspect]:
    """What it takes to name one card of the board: the streets just before and after it, and every suit."""
    return [BOARD, aspects.street(position), aspects.street(position + 1), *ALL_SUITS]


def in_range_aspects(table: Table, holder: Holder, hands: "Range") -> list[Aspect]:
    """What it takes to say whether a player's hand, or the board, lies in a range.

    In a game with no board, a range describes only the first cards of a hand. In stud their order matters too, from
    the third on.
    """
    seat, streets = holder.seat, range(hands.unordered, hands.cards + 1)
    if seat is None:
        return [BOARD, aspects.membership(hands), *map(aspects.street, streets)]
    suits = ALL_SUITS if _suits_decide_first(table, seat, hands.cards) and not hands.ignores_suits else ()
    return [aspects.hand(seat), aspects.membership(hands), *map(aspects.street, () if table.board else streets), *suits]


def _suits_decide_first(table: Table, seat: int, count: int) -> bool:
    """Whether a player's first cards are a street that depends on suits, because a range supplies them sorted."""
    return not table.board and seat in table.ranges and table.ranges[seat].suits_decide_first(count)


@functools.cache
def _hand_numbers(by_class: bool) -> bytes:
    """A table that has, at `52 * first + second`, the position of two cards among the starting hands or the combos."""
    names = {(high, low): write_cards((high, low)) for high in range(52) for low in range(high)}
    if by_class:
        names = {combo: starting_hand_of(name) for combo, name in names.items()}
    numbers = (STARTING_HANDS if by_class else combo_scale()).positions
    return pack(numbers[names[max(a, b), min(a, b)]] if a != b else 0 for a in range(52) for b in range(52))
