"""Compiled expressions, and the operators between them.

A `Term` is an expression's `Value` in the graph together with what C's rules add to it: which division by zero would
be reached first, and in which order `rnd` draws.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cardsim.model.digest import digest
from cardsim.model.scales import Scale
from cardsim.query.compiling.graph import Graph, Value
from cardsim.text.located import Text

_OPERATORS: dict[str, Callable[[Graph, Value, Value], Value]] = {
    "+": Graph.add,
    "-": Graph.subtract,
    "*": Graph.multiply,
    "/": Graph.divide,
    "%": Graph.remainder,
    "<": Graph.less,
    "<=": Graph.at_most,
    ">": lambda graph, a, b: graph.less(b, a),
    ">=": lambda graph, a, b: graph.at_most(b, a),
    "==": Graph.equal,
    "!=": lambda graph, a, b: graph.negation(graph.equal(a, b)),
    "and": Graph.both,
    "or": Graph.either,
}


class Term(NamedTuple):
    """An expression whose names have been looked up, and whose kernel calls are in the graph."""

    value: Value
    fault: Value
    """The number of the first division by zero that C would have reached, or 0.

    Vectors compute both sides of `and`, `or` and `?:`. A division by zero on the side that C skips is left out here.
    """
    digest: str
    """A hash of the expression that ignores its spacing, its brackets and the names of its definitions."""
    labels: Scale | None = None
    conjuncts: "tuple[Term, Term] | None" = None
    """Its two sides, if it is an `and`."""
    last_draw: Value | None = None
    """Its last `rnd`, if it has any."""
    possibilities: tuple[Value, Value] | None = None
    """If it needs a solver: whether it may be true, and whether it may be false, going by its other parts alone."""
    unbounded: bool = False
    """It uses a function whose declared range is only a limit of storage, so its own range says little."""

    @property
    def slow(self) -> bool:
        """Whether it needs a solver."""
        return self.value.step.slow or self.fault.step.slow

    def parts(self) -> Iterator["Term"]:
        """The terms that must all hold for this one to, in order and each once."""
        waiting, seen = [self], set()
        while waiting:
            term = waiting.pop()
            if term.digest not in seen:
                seen.add(term.digest)
                if term.conjuncts:
                    waiting += reversed(term.conjuncts)
                else:
                    yield term


class Operators:
    """Applies the operators of the expression language to terms."""

    def __init__(self, graph: Graph) -> None:
        self.divisions: list[Text] = []
        """The divisions whose divisor may be zero. A fault of 1 means the first of them, and so on."""
        self._graph = graph
        self._zero = graph.constant(0)
        self._numbers: dict[int, Term] = {}
        self._results: dict[tuple[str, str, str], Term] = {}

    def number(self, number: int) -> Term:
        """A constant."""
        if number not in self._numbers:
            self._numbers[number] = Term(self._graph.constant(number), self._zero, str(number))
        return self._numbers[number]

    def function(self, value: Value, spelling: object, operands: Sequence[Term] = ()) -> Term:
        """The term for a value that C would get by working out all the operands, in order."""
        fault = self._zero
        for operand in operands:
            fault = self._first_fault(fault, operand.fault)
        name, unbounded = digest(spelling, *(term.digest for term in operands)), any(one.unbounded for one in operands)
        return Term(value, fault, name, last_draw=_last_draw(operands), unbounded=unbounded and value.high > 1)

    def prefix(self, operator: str, term: Term) -> Term:
        """`not a`, or `-a`."""
        if operator == "-":
            return self.function(self._graph.scale(term.value, -1), operator, [term])
        negated = self.function(self._graph.negation(term.value), operator, [term])
        return negated._replace(possibilities=self.possibilities(term)[::-1]) if term.slow else negated

    def binary(self, operator: str, a: Term, b: Term, text: Text) -> Term:
        """`a operator b`. The text is where to report a division by zero."""
        if term := self._results.get(key := (operator, a.digest, b.digest)):
            return term
        graph, later, possibilities = self._graph, b.fault, None
        if operator == "and":
            later = graph.choose(a.value, later, self._zero)
            possibilities = self._possibilities_of_choice(a, b, self.number(0))
        elif operator == "or":
            later = graph.choose(a.value, self._zero, later)
            possibilities = self._possibilities_of_choice(a, self.number(1), b)
        elif operator in ("/", "%") and b.value.low <= 0 <= b.value.high:
            self.divisions.append(text)
            later = self._first_fault(later, graph.scale(graph.negation(b.value), len(self.divisions)))
        term = self.function(_OPERATORS[operator](graph, a.value, b.value), operator, [a, b._replace(fault=later)])
        term = term._replace(conjuncts=(a, b) if operator == "and" else None, possibilities=possibilities)
        if not (self.divisions or term.last_draw):  # a division or a draw has its own number, so is not shared
            self._results[key] = term
        return term

    def choice(self, test: Term, a: Term, b: Term) -> Term:
        """`test ? a : b`."""
        chosen = self._graph.choose(test.value, a.fault, b.fault)
        operands = [test, a._replace(fault=chosen), b._replace(fault=self._zero)]
        term = self.function(self._graph.choose(test.value, a.value, b.value), "?", operands)
        return term._replace(possibilities=self._possibilities_of_choice(test, a, b))

    def possibilities(self, term: Term) -> tuple[Value, Value]:
        """Whether a term may be true, and whether it may be false, without asking a solver."""
        graph = self._graph
        if term.slow:
            return term.possibilities or (graph.constant(1), graph.constant(1))
        return graph.either(term.value, term.fault), graph.either(graph.negation(term.value), term.fault)

    def _possibilities_of_choice(self, test: Term, a: Term, b: Term) -> tuple[Value, Value] | None:
        if not (test.slow or a.slow or b.slow):
            return None
        graph, (taken, skipped) = self._graph, self.possibilities(test)
        pairs = zip(self.possibilities(a), self.possibilities(b), strict=True)
        true, false = (graph.either(graph.both(taken, of_a), graph.both(skipped, of_b)) for of_a, of_b in pairs)
        return true, false

    def _first_fault(self, earlier: Value, later: Value) -> Value:
        return earlier if later.constant == 0 else self._graph.choose(earlier, earlier, later)


def _last_draw(terms: Sequence[Term]) -> Value | None:
    return next((term.last_draw for term in reversed(terms) if term.last_draw), None)
