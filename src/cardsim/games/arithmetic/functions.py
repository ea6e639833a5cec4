"""The functions that expressions can call in `game: arithmetic`, such as `solvable` and `needs(divide)`."""

import dataclasses
import functools

from cardsim.games.arithmetic.hands import BOUND, NO_NUMBER, DistinctHands
from cardsim.games.arithmetic.kernels.declarations import LookUpHand
from cardsim.games.arithmetic.keys import located
from cardsim.games.arithmetic.rules.ruleset import OPERATIONS, Rules
from cardsim.model.program import LazyTable
from cardsim.query.compiling.graph import INT32, Graph, Value, pack
from cardsim.query.functions import Aspect, Function, word_argument
from cardsim.query.parsing.syntax import Call
from cardsim.text.entry import whole_number

HAND = Aspect("the values in the hand, in no order")
TARGET = Aspect("the target")


class ArithmeticFunctions:
    """Builds the functions of one scenario. Most look the hand up in a table, which is made only if it is used.

    `hand` is the hand's row in the tables, and `column` is the target's position among the possible targets.
    """

    def __init__(self, graph: Graph, hands: DistinctHands, rules: Rules, hand: Value, column: Value) -> None:
        self.needs = {name: place for place, name in enumerate((*OPERATIONS, "fraction"))}
        """The words that `needs` takes as its argument."""
        self._graph, self._hands, self._rules, self._hand, self._column = graph, hands, rules, hand, column

    def functions(self) -> dict[str, Function]:
        """The functions by name."""
        both = [HAND, TARGET]
        return {
            "needs": Function("needs(divide) or needs(fraction)", [1], self._needs, both),
            "card": Function("card(1)", [1], self._card, [HAND]),
            "count": Function("count(7)", [1], self._count, [HAND], operands=(0,)),
            "solvable": Function("solvable", [0], lambda call: self._solvable(call, self._rules), both),
            "solutions": Function("solutions", [0], self._solutions, both, unbounded=True),
            "target": Function("target", [0], lambda _: self._target, [TARGET]),
            "nearest": Function("nearest", [0], self._nearest_or_zero, both, unbounded=True),
            "miss": Function("miss", [0], self._miss, both, unbounded=True),
            "reachable": Function("reachable", [0], self._reachable, [HAND]),
            "bounded": Function("bounded", [0], self._bounded, [HAND]),
            "solutions_bounded": Function(
                "solutions_bounded", [0], functools.partial(self._bounded, counted=True), [HAND]
            ),
            "total": Function("total", [0], lambda _: self._graph.sum(self._cards), [HAND]),
        }

    @functools.cached_property
    def _target(self) -> Value:
        targets = self._hands.targets
        if isinstance(targets, range) or targets[-1] - targets[0] + 1 == len(targets):
            return self._graph.scale(self._column, 1, targets[0])
        return self._graph.look_up(self._column, pack(targets))

    @functools.cached_property
    def _cards(self) -> list[Value]:
        hands, value_range = self._hands, (self._hands.values[0], self._hands.values[-1])
        return [
            self._look_up(hands.table("cards"), hands.cards, self._graph.constant(k), value_range)
            for k in range(hands.cards)
        ]

    def _card(self, call: Call) -> Value:
        return self._cards[whole_number(call.arguments[0].text, "a card's place", 1, self._hands.cards) - 1]

    def _count(self, _: Call, value: Value) -> Value:
        return self._graph.sum(self._graph.equal(card, value) for card in self._cards)

    def _nearest(self, call: Call, rules: Rules) -> Value:
        return self._answer(call, rules, self._column, (NO_NUMBER, BOUND))

    def _nearest_or_zero(self, call: Call) -> Value:
        return self._graph.choose(
            self._makes_no_number(call), self._graph.constant(0), self._nearest(call, self._rules)
        )

    def _solutions(self, call: Call) -> Value:
        return self._answer(call, self._rules, self._column, (0, INT32[1]), counted=True)

    def _reachable(self, call: Call) -> Value:
        column = self._graph.constant(self._hands.answer_row.reachable_column)
        return self._answer(call, self._rules, column, (0, len(self._hands.targets)))

    def _makes_no_number(self, call: Call) -> Value:
        return self._graph.between(self._nearest(call, self._rules), NO_NUMBER, NO_NUMBER)

    def _solvable(self, call: Call, rules: Rules) -> Value:
        return self._graph.equal(self._nearest(call, rules), self._target)

    def _miss(self, call: Call) -> Value:
        """The distance from the target to the nearest whole number that can be made, or -1 if none can."""
        graph = self._graph
        over = graph.subtract(self._nearest(call, self._rules), self._target)
        miss = graph.choose(graph.between(over, 0, INT32[1]), over, graph.scale(over, -1))
        return graph.choose(self._makes_no_number(call), graph.constant(-1), graph.clamp(miss, 0, INT32[1]))

    def _bounded(self, call: Call, *, counted: bool = False) -> Value:
        """Whether a bound cut the search short. Counting solutions needs more room, so it has a flag of its own."""
        if not self._hands.may_be_bounded(self._rules):
            return self._graph.constant(0)
        return self._answer(
            call, self._rules, self._graph.constant(self._hands.answer_row.bounded_column), (0, 1), counted=counted
        )

    def _needs(self, call: Call) -> Value:
        """Whether the puzzle is solvable, but is not once an operation, or fractions, are taken away."""
        need, rules = list(self.needs)[word_argument(call, 0, self.needs, "an operation or 'fraction'")], self._rules
        if need != "fraction":
            lacking = rules.without(need)
        else:
            lacking = (
                dataclasses.replace(rules, intermediates="integers") if rules.intermediates == "fractions" else rules
            )
        return self._graph.both(self._solvable(call, rules), self._graph.negation(self._solvable(call, lacking)))

    def _answer(
        self, call: Call, rules: Rules, column: Value, value_range: tuple[int, int], *, counted: bool = False
    ) -> Value:
        """Look up one column of the hand's row in the table of answers for some rules."""
        with located(call.text):
            table = self._hands.answers(rules, counted=counted)
        return self._look_up(table, self._hands.answer_row.row_length, column, value_range)

    def _look_up(self, table: LazyTable, width: int, column: Value, value_range: tuple[int, int]) -> Value:
        found = self._graph.call(
            LookUpHand, hand=self._hand, column=column, row_length=width, table=table, entry=value_range
        )
        entry: Value = found.entry
        return entry
