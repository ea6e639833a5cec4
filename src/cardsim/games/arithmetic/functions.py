"""What an expression can say about a hand and its target."""

import dataclasses
import functools
from collections.abc import Callable

from cardsim.games.arithmetic.hands import BOUND, NO_NUMBER, DistinctHands
from cardsim.games.arithmetic.kernels.declarations import LookUpHand
from cardsim.games.arithmetic.keys import located
from cardsim.games.arithmetic.rules import OPERATIONS, Rules
from cardsim.model.program import LazyTable
from cardsim.query.compiling.graph import INT32, Graph, Value, pack
from cardsim.query.functions import WHOLE_DEAL, Function, word_argument
from cardsim.query.parsing.syntax import Call
from cardsim.text.entry import whole_number

_UNBOUNDED = ("solutions", "nearest", "miss")


class ArithmeticFunctions:
    """Each word looks a hand up in a table, and only the tables of the words that are used are made."""

    def __init__(self, graph: Graph, hands: DistinctHands, rules: Rules, hand: Value, column: Value) -> None:
        self.needs = {name: place for place, name in enumerate((*OPERATIONS, "fraction"))}
        self._graph, self._hands, self._rules, self._hand, self._column = graph, hands, rules, hand, column

    def functions(self) -> dict[str, Function]:
        """The functions by name."""
        graph, targets, reachable = self._graph, len(self._hands.targets), self._hands.answer_row.reachable_column
        bare: dict[str, Callable[[Call], Value]] = {
            "solvable": lambda call: self._solvable(call, self._rules),
            "solutions": lambda call: self._answer(call, self._rules, self._column, (0, INT32[1]), counted=True),
            "target": lambda _: self._target,
            "nearest": lambda call: graph.choose(
                self._makes_none(call), graph.constant(0), self._nearest(call, self._rules)
            ),
            "miss": self._miss,
            "reachable": lambda call: self._answer(call, self._rules, graph.constant(reachable), (0, targets)),
            "bounded": self._bounded,
            "solutions_bounded": functools.partial(self._bounded, counted=True),
            "total": lambda _: graph.sum(self._cards),
        }
        return {
            "needs": Function("needs(divide) or needs(fraction)", [1], self._needs, [WHOLE_DEAL]),
            "card": Function("card(1)", [1], self._card, [WHOLE_DEAL]),
            "count": Function("count(7)", [1], self._count, [WHOLE_DEAL], operands=(0,)),
            **{
                name: Function(name, [0], build, [WHOLE_DEAL], unbounded=name in _UNBOUNDED)
                for name, build in bare.items()
            },
        }

    @functools.cached_property
    def _target(self) -> Value:
        targets = self._hands.targets
        if isinstance(targets, range) or targets[-1] - targets[0] + 1 == len(targets):
            return self._graph.scale(self._column, 1, targets[0])
        return self._graph.look_up(self._column, pack(targets))

    @functools.cached_property
    def _cards(self) -> list[Value]:
        hands, span = self._hands, (self._hands.values[0], self._hands.values[-1])
        return [
            self._entry(hands.table("cards"), hands.cards, self._graph.constant(k), span) for k in range(hands.cards)
        ]

    def _card(self, call: Call) -> Value:
        return self._cards[whole_number(call.arguments[0].text, "a card's place", 1, self._hands.cards) - 1]

    def _count(self, _: Call, value: Value) -> Value:
        return self._graph.sum(self._graph.equal(card, value) for card in self._cards)

    def _nearest(self, call: Call, rules: Rules) -> Value:
        return self._answer(call, rules, self._column, (NO_NUMBER, BOUND))

    def _makes_none(self, call: Call) -> Value:
        return self._graph.between(self._nearest(call, self._rules), NO_NUMBER, NO_NUMBER)

    def _solvable(self, call: Call, rules: Rules) -> Value:
        return self._graph.equal(self._nearest(call, rules), self._target)

    def _miss(self, call: Call) -> Value:
        graph = self._graph
        over = graph.subtract(self._nearest(call, self._rules), self._target)
        miss = graph.choose(graph.between(over, 0, INT32[1]), over, graph.scale(over, -1))
        return graph.choose(self._makes_none(call), graph.constant(-1), graph.clamp(miss, 0, INT32[1]))

    def _bounded(self, call: Call, *, counted: bool = False) -> Value:
        """Counting solutions takes more room than finding targets, so it may be cut where that is not."""
        if not self._hands.may_be_bounded(self._rules):
            return self._graph.constant(0)
        return self._answer(
            call, self._rules, self._graph.constant(self._hands.answer_row.bounded_column), (0, 1), counted=counted
        )

    def _needs(self, call: Call) -> Value:
        need, rules = list(self.needs)[word_argument(call, 0, self.needs, "an operation or 'fraction'")], self._rules
        if need != "fraction":
            lacking = rules.without(need)
        else:
            lacking = (
                dataclasses.replace(rules, intermediates="integers") if rules.intermediates == "fractions" else rules
            )
        return self._graph.both(self._solvable(call, rules), self._graph.negation(self._solvable(call, lacking)))

    def _answer(
        self, call: Call, rules: Rules, column: Value, span: tuple[int, int], *, counted: bool = False
    ) -> Value:
        with located(call.text):
            table = self._hands.answers(rules, counted=counted)
        return self._entry(table, self._hands.answer_row.row_length, column, span)

    def _entry(self, table: LazyTable, width: int, column: Value, span: tuple[int, int]) -> Value:
        found = self._graph.call(LookUpHand, hand=self._hand, column=column, row_length=width, table=table, entry=span)
        entry: Value = found.entry
        return entry
