"""Compiled expressions, and the operators between them.

A `Term` is an expression's `Value` in the graph together with what C's rules add to it: which division by zero would
be reached first, and in which order `rnd` draws.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from cardsim.errors import InputError
from cardsim.model.digest import digest
from cardsim.model.scales import CATEGORY, Scale
from cardsim.query.compiling import fractional
from cardsim.query.compiling.fractional import MAX_DIGITS, ONE, Scaled, constant
from cardsim.query.compiling.graph import Graph, Value, bits_for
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


COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")

_MOST_TESTS_UNFOLDED = 64
"""A comparison with a category of up to this many labels is turned into a combination of the category's own tests."""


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
    """If it is `slow`: whether it may be true, and whether it may be false, going by its other parts alone."""
    unbounded: bool = False
    """It uses a function whose declared range is only a limit of storage, so its own range says little."""
    unit: Fraction | None = None
    """If it is a fraction, what `value` is multiplied by. It is None for an integer, which follows C's rules."""
    rounded: bool = False
    """It has a rounded quotient in it, so no result that depends on it is exact."""
    has_fractions: bool = False
    """It, or any part of it, is a fraction."""
    category: "tuple[Sequence[Term], int] | None" = None
    """If it is a category: the test for each label, and the position of the label for deals that pass none."""

    @property
    def scaled(self) -> Scaled:
        """Its true value, as a fraction."""
        return Scaled(self.value, self.unit or ONE)

    @property
    def stored_name(self) -> str:
        """The name of its values in stored work. They are stored as integers, so the name includes their unit."""
        return self.digest if self.unit is None else digest(self.digest, str(self.unit))

    @property
    def slow(self) -> bool:
        """Whether it needs a solver or a `CostlyKernel`."""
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
        self._numbers: dict[str, Term] = {}
        self._results: dict[tuple[str, str, str], Term] = {}

    def number(self, number: int | Fraction) -> Term:
        """A constant."""
        name = str(number) if isinstance(number, int) else f"{number.numerator}/{number.denominator}"
        if name not in self._numbers:
            graph = self._graph
            value, unit = (graph.constant(number), None) if isinstance(number, int) else constant(graph, number)
            self._numbers[name] = Term(value, self._zero, name, unit=unit, has_fractions=unit is not None)
        return self._numbers[name]

    def function(self, result: Value | Scaled, spelling: object, operands: Sequence[Term] = ()) -> Term:
        """The term for a result that C would get by working out all the operands, in order."""
        value, unit = result if isinstance(result, Scaled) else (result, None)
        fault, unbounded, rounded, last_draw = self._zero, False, False, None
        for operand in operands:
            fault, last_draw = self._first_fault(fault, operand.fault), operand.last_draw or last_draw
            unbounded, rounded = unbounded or operand.unbounded, rounded or operand.rounded
        name, unbounded = digest(spelling, *[term.digest for term in operands]), unbounded and value.high > 1
        has_fractions = unit is not None or any(operand.has_fractions for operand in operands)
        return Term(
            value,
            fault,
            name,
            last_draw=last_draw,
            unbounded=unbounded,
            unit=unit,
            rounded=rounded,
            has_fractions=has_fractions,
        )

    def prefix(self, operator: str, term: Term) -> Term:
        """`not a`, or `-a`."""
        if operator == "-":
            return self.function(self._in_one_unit(lambda graph, a: graph.scale(a, -1), [term]), operator, [term])
        negated = self.function(self._graph.negation(term.value), operator, [term])
        return negated._replace(possibilities=self.possibilities(term)[::-1]) if term.slow else negated

    def absolute(self, term: Term) -> Term:
        """`abs(a)`."""
        return self.function(self._in_one_unit(Graph.absolute, [term]), "abs", [term])

    def extreme(self, name: str, terms: Sequence[Term]) -> Term:
        """`min(a, b, ...)` or `max(a, b, ...)`. If all have the same labels, so has the result."""

        def in_pairs(graph: Graph, *values: Value) -> Value:
            if len(values) == 1:
                return values[0]
            halves = in_pairs(graph, *values[: len(values) // 2]), in_pairs(graph, *values[len(values) // 2 :])
            return graph.minimum(*halves) if name == "min" else graph.maximum(*halves)

        labels = terms[0].labels if all(term.labels is terms[0].labels for term in terms) else None
        return self.function(self._in_one_unit(in_pairs, terms), name, terms)._replace(labels=labels)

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
        elif operator in COMPARISONS and (a.slow or b.slow):
            possibilities = self._possibilities_of_category_test(operator, a, b)
        term = self.function(self._result(operator, a, b), operator, [a, b._replace(fault=later)])
        if operator == "/" and term.unit and b.value.constant is None:
            term = term._replace(rounded=True)
        term = term._replace(conjuncts=(a, b) if operator == "and" else None, possibilities=possibilities)
        if not (self.divisions or term.last_draw):  # a division or a draw has its own number, so is not shared
            self._results[key] = term
        return term

    def choice(self, test: Term, a: Term, b: Term) -> Term:
        """`test ? a : b`."""
        chosen = self._graph.choose(test.value, a.fault, b.fault)
        operands = [test, a._replace(fault=chosen), b._replace(fault=self._zero)]
        result = self._in_one_unit(lambda graph, yes, no: graph.choose(test.value, yes, no), [a, b])
        # Only a category keeps its labels. Existing studies rely on `?:` giving numbers for a game's labelled values.
        labels = a.labels if a.labels is b.labels and a.labels and a.labels.kind == CATEGORY else None
        term = self.function(result, "?", operands)
        return term._replace(labels=labels, possibilities=self._possibilities_of_choice(test, a, b))

    def category(self, scale: Scale, tests: Sequence[Term], otherwise: int) -> Term:
        """The position of the first test that holds, or else `otherwise`."""
        term = self.number(otherwise)
        for position, test in reversed(list(enumerate(tests))):
            term = self.choice(test, self.number(position), term)
        return term._replace(labels=scale, category=(tests, otherwise))

    def where(self, test: Term, term: Term) -> Term:
        """A term that is worked out only if a test holds, so that it cannot divide by zero elsewhere."""
        return term._replace(fault=self._graph.choose(test.value, term.fault, self._zero))

    def whole_number(self, term: Term) -> Value | None:
        """A term's value as a 32-bit integer, or None if it might be a fraction or too large."""
        if term.unit is None:
            return term.value
        if fractional.common_unit([term.scaled]).denominator > 1:
            return None
        value = fractional.in_unit(self._graph, term.scaled, ONE)
        return value if bits_for(value.low, value.high) <= 32 else None

    def possibilities(self, term: Term) -> tuple[Value, Value]:
        """Whether a term may be true, and whether it may be false, without asking a solver."""
        graph = self._graph
        if term.slow:
            return term.possibilities or (graph.constant(1), graph.constant(1))
        return graph.either(term.value, term.fault), graph.either(graph.negation(term.value), term.fault)

    def _result(self, operator: str, a: Term, b: Term) -> Value | Scaled:
        graph, operation = self._graph, _OPERATORS[operator]
        if operator in COMPARISONS and (test := self._category_test(operator, a, b)):
            return test
        if (a.unit is None and b.unit is None) or operator in ("and", "or"):
            return operation(graph, a.value, b.value)
        if operator in COMPARISONS:
            return operation(graph, *fractional.comparable(graph, operator, a.scaled, b.scaled))
        if operator in ("*", "/"):
            return (fractional.multiply if operator == "*" else fractional.divide)(graph, a.scaled, b.scaled)
        return fractional.combine(graph, operation, [a.scaled, b.scaled])

    def _in_one_unit(self, operation: Callable[..., Value], terms: Sequence[Term]) -> Value | Scaled:
        """Apply an operation whose result is an integer if all its operands are, and otherwise a fraction."""
        if all(term.unit is None for term in terms):
            return operation(self._graph, *(term.value for term in terms))
        return fractional.combine(self._graph, operation, [term.scaled for term in terms])

    def _category_test(self, operator: str, a: Term, b: Term) -> Value | None:
        """Compare a category with one of its labels, as a person would write that out with `and`, `or` and `not`.

        A game's analysis of a rare condition can then tell what each part requires.
        """
        if not (cases := self._category_cases(operator, a, b, _MOST_TESTS_UNFOLDED)):
            return None
        graph, (_, passes) = self._graph, cases.pop()
        result = graph.constant(passes)
        for test, passes in reversed(cases):
            result = graph.either(test.value, result) if passes else graph.both(graph.negation(test.value), result)
        return result

    def _possibilities_of_category_test(self, operator: str, a: Term, b: Term) -> tuple[Value, Value] | None:
        """What a category's quick tests say of a comparison with one of its labels."""
        if not (cases := self._category_cases(operator, a, b, math.inf)):
            return None
        term = self.number(cases.pop()[1])
        for test, passes in reversed(cases):
            term = self.choice(test, self.number(passes), term)
        return term.possibilities

    def _category_cases(self, operator: str, a: Term, b: Term, most_tests: float) -> list[tuple[Term, int]]:
        """For a comparison of a category with a label: each test, and the result if it is the first that holds.

        The last case is for the deals that pass no test. Any other comparison has no cases.
        """
        category, label = (a.category, b) if a.category else (b.category, a)
        if not category or len(category[0]) > most_tests or label.value.constant is None or label.unit:
            return []
        graph, (tests, otherwise), cases = self._graph, category, []
        for position, test in [*enumerate(tests), (otherwise, self.number(1))]:
            sides = (graph.constant(position), label.value)
            cases.append((test, _OPERATORS[operator](graph, *(sides if a.category else sides[::-1])).low))
        return cases

    def _possibilities_of_choice(self, test: Term, a: Term, b: Term) -> tuple[Value, Value] | None:
        if not (test.slow or a.slow or b.slow):
            return None
        graph, (taken, skipped) = self._graph, self.possibilities(test)
        pairs = zip(self.possibilities(a), self.possibilities(b), strict=True)
        true, false = (graph.either(graph.both(taken, of_a), graph.both(skipped, of_b)) for of_a, of_b in pairs)
        return true, false

    def _first_fault(self, earlier: Value, later: Value) -> Value:
        return earlier if later.constant == 0 else self._graph.choose(earlier, earlier, later)


def too_large_or_fine(text: Text, context: str = "") -> InputError:
    """The error for an expression whose fractions raised `OverflowError`."""
    return text.marked_error(
        f"{context}{text.quoted} is too large or too fine to hold exactly: a fraction's numerator and denominator may "
        f"each have {MAX_DIGITS} digits. Use fewer decimals or smaller numbers"
    )
