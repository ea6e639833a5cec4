"""The functions of a player's hole cards alone: their name, and whether they lie in a range."""

from functools import partial
from typing import TYPE_CHECKING

from cardsim.games.poker.aspects import ALL_SUITS, hand
from cardsim.games.poker.functions.arguments import read_holder, read_seat
from cardsim.games.poker.functions.corrections import respell_in_range
from cardsim.games.poker.functions.deal_view import in_range_aspects
from cardsim.games.poker.notation.cards import pasted
from cardsim.games.poker.scales import STARTING_HANDS, combo_scale
from cardsim.games.poker.table import Table
from cardsim.query.functions import Function
from cardsim.query.game import ReadFile
from cardsim.query.parsing.syntax import Call
from cardsim.text.located import Text

if TYPE_CHECKING:
    from cardsim.games.poker.ranges import Range


class RangeArguments:
    """The ranges in a scenario's calls of `in_range`. Each call's is read once, so that its warnings are given once."""

    def __init__(self, table: Table, read_file: ReadFile) -> None:
        self._table, self._read_file = table, read_file
        self._ranges: dict[Text, Range] = {}
        self._patterns: dict[Text, Range] = {}

    def read(self, call: Call) -> "Range":
        """The range that is a call's second argument. If the first is a street, that is a pattern for the board."""
        from cardsim.games.poker.ranges import read_range  # these need NumPy
        from cardsim.games.poker.ranges.boards import read_board_pattern

        text, (seat, street) = call.arguments[1].text, read_holder(self._table, call)
        if seat is None:
            pattern = self._patterns[text] = self._patterns.get(text) or read_board_pattern(text)
            if pattern.cards > (street or 5):
                raise text.marked_error(f"{text.quoted} has {pattern.cards} cards, and this street has {street}")
            return pattern
        if text not in self._ranges:
            hands = read_range(pasted(text), self._table.variant, self._read_file)
            if not hands.has_any(0):
                raise text.marked_error(f"the range {text.quoted} has no hands")
            self._ranges[text] = hands
        return self._ranges[text]

    def distinct(self) -> "list[Range]":
        """The ranges that have been read, one for each spelling, for `cardsim check` to show."""
        return list({text.value: hands for text, hands in (self._ranges | self._patterns).items()}.values())


def hole_card_functions(table: Table, ranges: RangeArguments) -> dict[str, Function]:
    """`in_range` except in the course format, and `starting_hand` and `combo` where a hand has two cards."""
    if table.course:
        return {}
    example = "QQ+,AKs" if table.variant.hole == 2 else "AA,KK$ds"
    functions = {
        "in_range": Function(
            f"in_range(p1, {example})" + " or in_range(flop, A**r) or in_range(turn, xx*x)" * bool(table.board),
            [2],
            lambda deal, call: deal.in_range(read_holder(table, call), ranges.read(call)),
            looks_at=lambda call: in_range_aspects(table, read_holder(table, call), ranges.read(call)),
            patterned=True,
            respell=partial(respell_in_range, table.variant),
            # The spelling will not do: a line break separates two items, and the order of the items does not matter.
            meaning=lambda call: (read_holder(table, call).seat, ranges.read(call).membership),
        )
    }
    if table.variant.hole == 2:
        functions["starting_hand"] = Function(
            "starting_hand(p1)",
            [1],
            lambda deal, call: deal.starting_hand(read_seat(table, call)),
            looks_at=lambda call: [hand(read_seat(table, call))],
            labels=STARTING_HANDS,
        )
        functions["combo"] = Function(
            "combo(p1)",
            [1],
            lambda deal, call: deal.combo(read_seat(table, call)),
            looks_at=lambda call: [hand(read_seat(table, call)), *ALL_SUITS],
            labels=combo_scale(),
        )
    return functions
