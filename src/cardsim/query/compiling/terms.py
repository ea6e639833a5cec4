"""Bound expressions, and the operators between them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cardsim.model.digest import digest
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
    """A bound expression."""

    value: Value
    fault: Value
    """The number of the first division by zero that C would have reached, or 0.

    Vectors compute both sides of `and`, `or` and `?:`. This is how the side that C skips stays harmless.
    """
    digest: str
    """Stands for the expression, apart from its spacing, brackets and the names of its definitions."""
    labels: Mapping[int, str] | None = None
    factors: "tuple[Term, Term] | None" = None
    """Its two sides, if it is an `and`."""
    last_draw: Value | None = None
    """Its last `rnd`, if it has any."""
    chances: tuple[Value, Value] | None = None
    """If it needs a solver: whether it may be true, and whether it may be false, as far as the rest shows."""
    unbounded: bool = False
    """Its range comes from a function whose own is only a limit of storage."""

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
                if term.factors:
                    waiting += reversed(term.factors)
                else:
                    yield term


class Operators:
    """Builds terms from terms."""

    def __init__(self, graph: Graph) -> None:
        self.divisions: list[Text] = []
        """Those that may be by zero. A fault's number counts in these from 1."""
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
        """A value for which all the operands are worked out, in order."""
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
        return negated._replace(chances=self.chances(term)[::-1]) if term.slow else negated

    def binary(self, operator: str, a: Term, b: Term, text: Text) -> Term:
        """`a operator b`, which stands within the text."""
        if term := self._results.get(key := (operator, a.digest, b.digest)):
            return term
        graph, later, chances = self._graph, b.fault, None
        if operator == "and":
            later = graph.choose(a.value, later, self._zero)
            chances = self._chances_of_choice(a, b, self.number(0))
        elif operator == "or":
            later = graph.choose(a.value, self._zero, later)
            chances = self._chances_of_choice(a, self.number(1), b)
        elif operator in ("/", "%") and b.value.low <= 0 <= b.value.high:
            self.divisions.append(text)
            later = self._first_fault(later, graph.scale(graph.negation(b.value), len(self.divisions)))
        term = self.function(_OPERATORS[operator](graph, a.value, b.value), operator, [a, b._replace(fault=later)])
        term = term._replace(factors=(a, b) if operator == "and" else None, chances=chances)
        if not (self.divisions or term.last_draw):  # those depend on where they stand
            self._results[key] = term
        return term

    def choice(self, test: Term, a: Term, b: Term) -> Term:
        """`test ? a : b`."""
        chosen = self._graph.choose(test.value, a.fault, b.fault)
        operands = [test, a._replace(fault=chosen), b._replace(fault=self._zero)]
        term = self.function(self._graph.choose(test.value, a.value, b.value), "?", operands)
        return term._replace(chances=self._chances_of_choice(test, a, b))

    def chances(self, term: Term) -> tuple[Value, Value]:
        """Whether a term may be true, and whether it may be false, without asking a solver."""
        graph = self._graph
        if term.slow:
            return term.chances or (graph.constant(1), graph.constant(1))
        return graph.either(term.value, term.fault), graph.either(graph.negation(term.value), term.fault)

    def _chances_of_choice(self, test: Term, a: Term, b: Term) -> tuple[Value, Value] | None:
        if not (test.slow or a.slow or b.slow):
            return None
        graph, (taken, skipped) = self._graph, self.chances(test)
        pairs = zip(self.chances(a), self.chances(b), strict=True)
        true, false = (graph.either(graph.both(taken, of_a), graph.both(skipped, of_b)) for of_a, of_b in pairs)
        return true, false

    def _first_fault(self, earlier: Value, later: Value) -> Value:
        return earlier if later.constant == 0 else self._graph.choose(earlier, earlier, later)


def _last_draw(terms: Sequence[Term]) -> Value | None:
    return next((term.last_draw for term in reversed(terms) if term.last_draw), None)
