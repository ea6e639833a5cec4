"""Warn of expressions that are legal, but almost certainly do not mean what they seem to.

This goes over the trees once they are bound, so it knows the range of every part. Only what the questions use is
looked at: a definition that nothing uses cannot spoil a result.
"""

import enum
import math
from typing import NamedTuple

from cardsim.errors import quote
from cardsim.model.plan import as_number
from cardsim.model.scales import CATEGORY
from cardsim.query.compiling.binding import Binder
from cardsim.query.compiling.graph import INT32, Value
from cardsim.query.compiling.planning import BoundQuestions
from cardsim.query.compiling.terms import COMPARISONS, Term
from cardsim.query.parsing.scanner import without_comments
from cardsim.query.parsing.syntax import Argument, Call, Category, Chain, Conditional, Name, Node, Number, Prefix
from cardsim.query.questions import Measure
from cardsim.query.recursion import Recursion, complete
from cardsim.text.located import Text
from cardsim.text.warnings import warn

_FEW_HUNDREDTHS = 40
"""A number up to this, compared with a value in hundredths, was surely meant as whole points or losers."""
_DELIBERATE_SCALE = 10
"""Whoever multiplies by this or more has thought about the units."""
_NO_LIMIT = (37, 40, 50, 99, 100, 999, 1000)
"""Numbers that people write for an upper bound that is not meant to exclude anything, as in `hcp(north) <= 40`."""


class _Unit(enum.Enum):
    WHOLE = enum.auto()
    HUNDREDTHS = enum.auto()
    UNKNOWN = enum.auto()


class _Part(NamedTuple):
    """What is known about a part of an expression."""

    text: Text
    term: Term
    unit: _Unit = _Unit.WHOLE
    multiple_of: int = 1
    is_test: bool = False
    rounded: tuple[Text, str] | None = None
    """Where it is rounded down in a way that would bias a mean, and the warning to give if it is averaged."""
    unbounded: bool = False
    """Its range is only a limit of storage, so it is no sign that arithmetic on it will overflow."""

    @property
    def quoted(self) -> str:
        return quote(without_comments(self.text))

    @property
    def value(self) -> Value:
        return self.term.value

    @property
    def ends(self) -> tuple[float, float]:
        """Its least and its greatest true value."""
        unit = self.term.unit or 1
        return as_number(self.value.low * unit), as_number(self.value.high * unit)

    @property
    def constant(self) -> float | None:
        return None if self.value.constant is None else self.ends[0]

    @property
    def size(self) -> float:
        return max(map(abs, self.ends))


def lint(bound: BoundQuestions) -> None:
    """Warn of the likely mistakes in a scenario's questions."""
    impossible = bool(bound.condition and bound.condition.value.constant == 0)
    linter = _Linter(bound.binder, impossible=impossible)
    for expression in bound.questions.conditions:
        _check_not_a_category(complete(linter.part(bound.binder.tree(expression))))
    for expression in bound.questions.by:
        complete(linter.part(bound.binder.tree(expression)))
    for measure in bound.questions.measures:
        if measure.where:
            _check_not_a_category(complete(linter.part(bound.binder.tree(measure.where))))
        parts = [complete(linter.part(bound.binder.tree(axis.expression))) for axis in measure.axes]
        _check_measure(measure, parts)


class _Linter:
    def __init__(self, binder: Binder, *, impossible: bool) -> None:
        self._binder = binder
        self._impossible = impossible  # such a condition gets a warning of its own
        self._shared: dict[int, _Part] = {}  # by the identity of a definition's tree, or of an argument

    def part(self, node: Node) -> Recursion[_Part]:
        """Check a node and all below it."""
        text, term = node.text, self._binder.terms_of(node)[-1]
        match node:
            case _ if self._binder.is_label(node):
                return _Part(text, term, _Unit.UNKNOWN)
            case Number():
                in_hundredths = "." in text.value and term.unit is None
                return _Part(text, term, _Unit.HUNDREDTHS if in_hundredths else _Unit.WHOLE, abs(int(node.value)))
            case Name() if body := self._binder.body(text.value):
                return (yield from self._once(body))._replace(text=text)
            case Name() if self._binder.is_function(text.value):  # one that needs no brackets
                return (yield from self._call(Call(text, text, ()), term))
            case Name():
                return _Part(text, term)
            case Argument():
                return (yield from self._once(node.node))
            case Call() if expansion := self._binder.expansion_of(node):
                return (yield from self._once(expansion))._replace(text=text)
            case Call():
                return (yield from self._call(node, term))
            case Prefix(_, operator, operand):
                inner: _Part = yield self.part(operand)
                return inner._replace(text=text, term=term) if operator == "-" else _Part(text, term, is_test=True)
            case Chain():
                return (yield from self._chain(node))
            case Conditional():
                return (yield from self._choice(node, term))
            case Category():
                for test in node.tests:
                    yield self.part(test)
                return _Part(text, term, _Unit.UNKNOWN)

    def _once(self, node: Node) -> Recursion[_Part]:
        """Check a tree that may be used many times."""
        if id(node) not in self._shared:
            self._shared[id(node)] = yield self.part(node)
        return self._shared[id(node)]

    def _call(self, call: Call, term: Term) -> Recursion[_Part]:
        if not (function := self._binder.function(call.name.value)):
            return (yield from self._general_call(call, term))
        for place in function.operands:
            yield self.part(call.arguments[place])
        unit = _Unit.HUNDREDTHS if function.hundredths else _Unit.UNKNOWN if function.operands else _Unit.WHOLE
        rounded = (call.text, f"{call.text.quoted} {function.rounding}") if function.rounding else None
        return _Part(call.text, term, unit, rounded=rounded, unbounded=function.unbounded)

    def _general_call(self, call: Call, term: Term) -> Recursion[_Part]:
        """Check `min`, `max`, `abs` or `between`."""
        whole, operands = _Part(call.text, term), list[_Part]()
        for argument in call.arguments:
            operands.append((yield self.part(argument)))
            _check_units(whole, operands[0], operands[-1])
        if call.name.value != "between":
            return _one_of(whole, operands)
        tested, low, high = operands
        if low.constant is not None and high.constant is not None and low.constant > high.constant:
            message = f"{whole.quoted} is always false, since {low.quoted} is above {high.quoted}; put the lower first"
            warn(call.text, "constant comparison", message)
        elif term.value.constant == 0 and tested.constant is None:
            self._check_comparison(whole, "<=", tested, high if high.constant is not None else low)
        return whole._replace(is_test=True)

    def _choice(self, node: Conditional, term: Term) -> Recursion[_Part]:
        results: list[_Part] = []
        for test, result in (*node.cases, (None, node.otherwise)):
            if test:
                yield self.part(test)
            results.append((yield self.part(result)))
        return _one_of(_Part(node.text, term), results)

    def _chain(self, node: Chain) -> Recursion[_Part]:
        first_operator = node.rest[0][0]
        operands: list[_Part] = []
        for operand in (node.first, *(operand for _, operand in node.rest)):
            operands.append((yield self.part(operand)))
        terms = self._binder.terms_of(node)
        if first_operator in ("and", "or"):
            self._check_bare_numbers(node)
            for tested in operands:
                _check_not_a_category(tested)
        elif first_operator in COMPARISONS and len(node.rest) > 1:
            _check_chained_comparison(node, operands)
        elif first_operator in COMPARISONS:
            self._check_comparison(_Part(node.text, terms[0]), first_operator, *operands)
        else:
            result = operands[0]
            for (operator, _), other, term in zip(node.rest, operands[1:], terms, strict=True):
                result = _arithmetic(_Part(node.text, term), operator, result, other)
            return result
        return _Part(node.text, terms[-1], is_test=True)

    def _check_bare_numbers(self, node: Chain) -> None:
        """Warn of `hcp(north) == 15 or 16`. A 0, a 1 or a defined name may be meant as a switch, and passes."""
        before = node.first
        for operator, operand in node.rest:
            bare = isinstance(operand, Number | Name) and not self._binder.body(operand.text.value)
            comparison = before.rest[-1][0] if isinstance(before, Chain) else ""
            if bare and comparison in COMPARISONS and (self._binder.terms_of(operand)[-1].scaled.constant or 0) > 1:
                assert isinstance(before, Chain)
                again = quote(f"{operator} {without_comments(before.first.text)} {comparison} {operand.text.value}")
                message = f"{operand.text.quoted} stands alone after '{operator}', where it is always true"
                warn(operand.text, "bare number", f"{message}; write the comparison again, as in {again}")
            before = operand

    def _check_comparison(self, whole: _Part, operator: str, a: _Part, b: _Part) -> None:
        if _check_units(whole, a, b) or whole.value.constant is None:
            return
        if a.term.labels and b.term.labels:
            return  # a sweep may well go through all the labels
        if a.value.constant is not None and b.value.constant is not None:
            return  # parameters and sweeps make such switches
        varying, other = (a, b) if b.value.constant is not None else (b, a)
        always = bool(whole.value.constant)
        verdict = f"{whole.quoted} is always {'true' if always else 'false'}"
        if varying.is_test and other.size > 1:
            negated = varying.text.value.startswith(("not", "!"))
            advice = "write 'not (a >= b)', with brackets" if negated else "write each comparison in full, with 'and'"
            warn(whole.text, "compared test", f"{verdict}, since {varying.quoted} is a test, worth 0 or 1; {advice}")
            return
        if always and operator != "!=" and _is_no_limit(other, varying):
            return
        if not always and self._impossible:
            return
        low, high = varying.ends
        span = f"{varying.quoted} goes from {low:,.15g} to {high:,.15g}"
        if low < other.ends[0] < high and (varying.term.unit or other.term.unit):
            span += f" in steps of {varying.term.unit}" if varying.term.unit else " in whole numbers"
        warn(whole.text, "constant comparison", f"{verdict}, since {span}; correct the number, or leave it out")


def _one_of(whole: _Part, results: list[_Part]) -> _Part:
    """What is known about a part whose value is that of one of several others."""
    return whole._replace(
        unit=_common_unit(results),
        multiple_of=math.gcd(*(result.multiple_of for result in results)),
        rounded=next((result.rounded for result in results if result.rounded), None),
        unbounded=any(result.unbounded for result in results),
    )


def _is_no_limit(bound: _Part, bounded: _Part) -> bool:
    """Whether a bound that always holds looks like a way to say 'any', as in `hcp(north) >= 0` or `>= ${k} - 3`."""
    low, high = bounded.ends
    ends = (0, -1, low, low - 1, high, high + 1, *_NO_LIMIT)
    return bound.constant is not None and (bound.constant in ends or not bound.text.value.isalnum())


def _check_chained_comparison(node: Chain, operands: list[_Part]) -> None:
    if all(operand.value.constant is not None for operand in operands):
        return
    (first, _), (second, _), *_ = node.rest
    a, b, c = (without_comments(operand.text) for operand in operands[:3])
    warn(
        node.text,
        "chained comparison",
        f"{quote(without_comments(node.text))} is not two tests: it works out {quote(f'{a} {first} {b}')} as 0 or 1, "
        f"and compares that with {quote(c)}; "
        f"write {quote(f'{a} {first} {b} and {b} {second} {c}')}",
    )


def _arithmetic(whole: _Part, operator: str, a: _Part, b: _Part) -> _Part:
    """Check `a operator b`, and work out what is known about it."""
    rounded, whole = a.rounded or b.rounded, whole._replace(unbounded=a.unbounded or b.unbounded)
    if operator == "%":
        return whole._replace(unit=_Unit.UNKNOWN)
    if operator == "/":
        unit = a.unit if b.unit is _Unit.WHOLE and 0 < (b.constant or 0) < _DELIBERATE_SCALE else _Unit.UNKNOWN
        return whole._replace(unit=unit, rounded=(None if whole.term.unit else _check_division(whole, a, b)) or rounded)
    if not (whole.unbounded or whole.term.unit):
        _check_overflow(whole, operator, a.value, b.value)
    if operator == "*":
        return whole._replace(
            unit=_unit_of_product(a, b), multiple_of=a.multiple_of * b.multiple_of % 2**32, rounded=rounded
        )
    unit = _Unit.UNKNOWN if _check_units(whole, a, b) else _common_unit([a, b])
    return whole._replace(unit=unit, multiple_of=math.gcd(a.multiple_of, b.multiple_of), rounded=rounded)


def _check_overflow(whole: _Part, operator: str, a: Value, b: Value) -> None:
    if INT32 in ((a.low, a.high), (b.low, b.high)):
        return  # it has wrapped already
    pairs = [(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    extreme = max((x * y if operator == "*" else x + y if operator == "+" else x - y for x, y in pairs), key=abs)
    if not INT32[0] <= extreme <= INT32[1]:
        message = f"{whole.quoted} may reach {extreme:,}, and past ±{INT32[1]:,} a whole number wraps around"
        warn(whole.text, "overflow", f"{message}; use smaller factors")


def _check_division(whole: _Part, a: _Part, b: _Part) -> tuple[Text, str] | None:
    """Warn of a quotient that is mostly 0. If it merely drops a remainder, return the warning to give for its mean."""
    divisor = b.value.constant
    if divisor == 0 or (divisor and a.multiple_of % divisor == 0) or a.value.constant == 0:
        return None
    advice = "for real division make one side a decimal, as in '1.0 * a / b'"
    if whole.text.source.script:
        advice = "multiply first, as in '100 * a / b', and read the result as hundredths"
    if whole.value.constant == 0 or (divisor is None and a.size <= b.size and a.multiple_of < _DELIBERATE_SCALE):
        warn(whole.text, "division", f"in {whole.quoted} '/' drops the remainder, so a fraction becomes 0; {advice}")
    elif a.multiple_of < _DELIBERATE_SCALE and whole.value.constant is None:
        return whole.text, f"in {whole.quoted} '/' drops the remainder in each deal, which biases the mean; {advice}"
    return None


def _unit_of_product(a: _Part, b: _Part) -> _Unit:
    factors = (abs(part.constant) for part in (a, b) if part.unit is _Unit.WHOLE and part.constant)
    scaled = any(not 1 / _DELIBERATE_SCALE < factor < _DELIBERATE_SCALE for factor in factors)
    if scaled or _Unit.WHOLE not in (a.unit, b.unit):
        return _Unit.UNKNOWN
    return a.unit if b.unit is _Unit.WHOLE else b.unit


def _common_unit(parts: list[_Part]) -> _Unit:
    """The unit that some parts share. A plain number fits any unit, so it does not count."""
    units = {part.unit for part in parts if part.value.constant is None or part.unit is not _Unit.WHOLE}
    if not units:
        return _Unit.WHOLE if all(part.size < _DELIBERATE_SCALE for part in parts) else _Unit.UNKNOWN
    return units.pop() if len(units) == 1 else _Unit.UNKNOWN


def _check_units(whole: _Part, a: _Part, b: _Part) -> bool:
    """Warn if hundredths are added to whole numbers, or compared with them. The result is whether they are."""
    if {a.unit, b.unit} != {_Unit.WHOLE, _Unit.HUNDREDTHS}:
        return False
    plain, fine = (a, b) if a.unit is _Unit.WHOLE else (b, a)
    if (number := plain.constant) is None:
        advice = f"write {quote(f'100 * ({without_comments(plain.text)})')}"
    elif 0 < abs(number) <= _FEW_HUNDREDTHS:
        advice = f"for {number:.15g} write {f'{number}.0' if whole.text.source.script else f'{100 * number:.15g}'}"
    else:
        return False
    warn(
        whole.text,
        "hundredths",
        f"in {whole.quoted}, {fine.quoted} is in hundredths and {plain.quoted} is not; {advice}",
    )
    return True


def _check_not_a_category(part: _Part) -> None:
    """Warn of a category that stands where a test or an amount belongs."""
    if (scale := part.term.labels) and scale.kind == CATEGORY:
        meaning = f"{part.quoted} is a category, so here it counts as its label's position, from 0"
        warn(part.text, "category as a number", f"{meaning}; compare it with a label, such as {quote(scale.labels[0])}")


def _check_measure(measure: Measure, parts: list[_Part]) -> None:
    for axis, part in zip(measure.axes, parts, strict=True):
        if measure.kind in ("average", "compare") and part.rounded:
            warn(part.rounded[0], "biased mean", part.rounded[1])
        if measure.kind == "average":
            _check_not_a_category(part)
        if part.unit is _Unit.HUNDREDTHS and axis.bounds and 0 < axis.bounds[-1] <= _FEW_HUNDREDTHS < part.size:
            top = axis.bounds[-1]
            message = f"{part.quoted} is in hundredths, and its histogram ends at {top}; for {top} write {100 * top}"
            warn(part.text, "hundredths", message)
