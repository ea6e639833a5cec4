"""Warn of expressions that are legal, but almost certainly do not mean what they seem to.

This goes over the trees once they are bound, so it knows the range of every part. Only what the questions use is
looked at: a definition that nothing uses cannot spoil a result.
"""

import enum
import math
from typing import NamedTuple

from cardsim.errors import quote
from cardsim.query.compiling.binding import Binder
from cardsim.query.compiling.graph import INT32, Value
from cardsim.query.compiling.planning import BoundQuestions
from cardsim.query.parsing.scanner import without_comments
from cardsim.query.parsing.syntax import Call, Chain, Conditional, Name, Node, Number, Prefix
from cardsim.query.questions import Measure
from cardsim.query.recursion import Recursion, complete
from cardsim.text.located import Text
from cardsim.text.warnings import warn

_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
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
    value: Value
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
    def size(self) -> int:
        return max(-self.value.low, self.value.high)


def lint(bound: BoundQuestions) -> None:
    """Warn of the likely mistakes in a scenario's questions."""
    impossible = bool(bound.condition and bound.condition.value.constant == 0)
    linter = _Linter(bound.binder, impossible=impossible)
    for expression in (*bound.questions.conditions, *bound.questions.by):
        complete(linter.part(bound.binder.tree(expression)))
    for measure in bound.questions.measures:
        parts = [complete(linter.part(bound.binder.tree(axis.expression))) for axis in measure.axes]
        _check_measure(measure, parts)


class _Linter:
    def __init__(self, binder: Binder, *, impossible: bool) -> None:
        self._binder = binder
        self._impossible = impossible  # such a condition gets a warning of its own
        self._definitions: dict[str, _Part] = {}

    def part(self, node: Node) -> Recursion[_Part]:
        """Check a node and all below it."""
        text, value = node.text, self._binder.values_of(node)[-1]
        match node:
            case Number():
                return _Part(text, value, _Unit.HUNDREDTHS if "." in text.value else _Unit.WHOLE, abs(node.value))
            case Name() if body := self._binder.body(text.value):
                if text.value not in self._definitions:
                    self._definitions[text.value] = yield self.part(body)
                return self._definitions[text.value]._replace(text=text)
            case Name() if self._binder.is_function(text.value):  # one that needs no brackets
                return (yield from self._call(Call(text, text, ()), value))
            case Name():
                return _Part(text, value)
            case Call():
                return (yield from self._call(node, value))
            case Prefix(_, operator, operand):
                inner: _Part = yield self.part(operand)
                return inner._replace(text=text, value=value) if operator == "-" else _Part(text, value, is_test=True)
            case Chain():
                return (yield from self._chain(node))
            case Conditional():
                return (yield from self._choice(node, value))

    def _call(self, call: Call, value: Value) -> Recursion[_Part]:
        function = self._binder.function(call.name.value)
        for place in function.operands:
            yield self.part(call.arguments[place])
        unit = _Unit.HUNDREDTHS if function.hundredths else _Unit.UNKNOWN if function.operands else _Unit.WHOLE
        rounded = (call.text, f"{call.text.quoted} {function.rounding}") if function.rounding else None
        return _Part(call.text, value, unit, rounded=rounded, unbounded=function.unbounded)

    def _choice(self, node: Conditional, value: Value) -> Recursion[_Part]:
        results: list[_Part] = []
        for test, result in (*node.cases, (None, node.otherwise)):
            if test:
                yield self.part(test)
            results.append((yield self.part(result)))
        return _Part(
            node.text,
            value,
            _common_unit(results),
            math.gcd(*(result.multiple_of for result in results)),
            rounded=next((result.rounded for result in results if result.rounded), None),
            unbounded=any(result.unbounded for result in results),
        )

    def _chain(self, node: Chain) -> Recursion[_Part]:
        first_operator = node.rest[0][0]
        operands: list[_Part] = []
        for operand in (node.first, *(operand for _, operand in node.rest)):
            operands.append((yield self.part(operand)))
        values = self._binder.values_of(node)
        if first_operator in ("and", "or"):
            self._check_bare_numbers(node)
        elif first_operator in _COMPARISONS and len(node.rest) > 1:
            _check_chained_comparison(node, operands)
        elif first_operator in _COMPARISONS:
            self._check_comparison(_Part(node.text, values[0]), first_operator, *operands)
        else:
            result = operands[0]
            for (operator, _), other, value in zip(node.rest, operands[1:], values, strict=True):
                result = _arithmetic(_Part(node.text, value), operator, result, other)
            return result
        return _Part(node.text, values[-1], is_test=True)

    def _check_bare_numbers(self, node: Chain) -> None:
        """Warn of `hcp(north) == 15 or 16`. A 0, a 1 or a defined name may be meant as a switch, and passes."""
        before = node.first
        for operator, operand in node.rest:
            bare = isinstance(operand, Number | Name) and not self._binder.body(operand.text.value)
            comparison = before.rest[-1][0] if isinstance(before, Chain) else ""
            if bare and comparison in _COMPARISONS and (self._binder.values_of(operand)[-1].constant or 0) > 1:
                assert isinstance(before, Chain)
                again = quote(f"{operator} {without_comments(before.first.text)} {comparison} {operand.text.value}")
                message = f"{operand.text.quoted} stands alone after '{operator}', where it is always true"
                warn(operand.text, "bare number", f"{message}; write the comparison again, as in {again}")
            before = operand

    def _check_comparison(self, whole: _Part, operator: str, a: _Part, b: _Part) -> None:
        if _check_units(whole, a, b) or whole.value.constant is None:
            return
        if a.value.constant is not None and b.value.constant is not None:
            return  # parameters and sweeps make such switches
        varying, other = (a, b) if b.value.constant is not None else (b, a)
        always = bool(whole.value.constant)
        verdict = f"{whole.quoted} is always {'true' if always else 'false'}"
        if varying.is_test and other.size > 1:
            negated = varying.text.value.startswith(("not", "!"))
            advice = "write 'not (a >= b)', with brackets" if negated else "write each comparison in full, with 'and'"
            warn(whole.text, "compared test", f"{verdict}, since {varying.quoted} is a test, worth 0 or 1; {advice}")
        elif not (operator != "!=" and _is_no_limit(other, varying.value) if always else self._impossible):
            span = f"{varying.quoted} goes from {varying.value.low:,} to {varying.value.high:,}"
            warn(whole.text, "constant comparison", f"{verdict}, since {span}; correct the number, or leave it out")


def _is_no_limit(bound: _Part, value: Value) -> bool:
    """Whether a bound that always holds looks like a way to say 'any', as in `hcp(north) >= 0` or `>= ${k} - 3`."""
    ends = (0, -1, value.low, value.low - 1, value.high, value.high + 1, *_NO_LIMIT)
    return bound.value.constant is not None and (bound.value.constant in ends or not bound.text.value.isalnum())


def _check_chained_comparison(node: Chain, operands: list[_Part]) -> None:
    if all(operand.value.constant is not None for operand in operands):
        return
    (first, _), (second, _), *_ = node.rest
    a, b, c = (without_comments(operand.text) for operand in operands[:3])
    warn(
        node.text,
        "chained comparison",
        f"{quote(without_comments(node.text))} compares the 0 or 1 of {quote(f'{a} {first} {b}')} with {quote(c)}; "
        f"write {quote(f'{a} {first} {b} and {b} {second} {c}')}",
    )


def _arithmetic(whole: _Part, operator: str, a: _Part, b: _Part) -> _Part:
    """Check `a operator b`, and work out what is known about it."""
    rounded, whole = a.rounded or b.rounded, whole._replace(unbounded=a.unbounded or b.unbounded)
    if operator == "%":
        return whole._replace(unit=_Unit.UNKNOWN)
    if operator == "/":
        unit = a.unit if b.unit is _Unit.WHOLE and 0 < (b.value.constant or 0) < _DELIBERATE_SCALE else _Unit.UNKNOWN
        return whole._replace(unit=unit, rounded=_check_division(whole, a, b) or rounded)
    if not whole.unbounded:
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
    advice = "multiply first, as in '100 * a / b', and read the result as hundredths"
    if whole.value.constant == 0 or (divisor is None and a.size <= b.size and a.multiple_of < _DELIBERATE_SCALE):
        warn(whole.text, "division", f"in {whole.quoted} '/' drops the remainder, so a fraction becomes 0; {advice}")
    elif a.multiple_of < _DELIBERATE_SCALE and whole.value.constant is None:
        return whole.text, f"in {whole.quoted} '/' drops the remainder in each deal, which biases the mean; {advice}"
    return None


def _unit_of_product(a: _Part, b: _Part) -> _Unit:
    scaled = any(part.unit is _Unit.WHOLE and abs(part.value.constant or 0) >= _DELIBERATE_SCALE for part in (a, b))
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
    if (number := plain.value.constant) is None:
        advice = f"write {quote(f'100 * ({without_comments(plain.text)})')}"
    elif 0 < abs(number) <= _FEW_HUNDREDTHS:
        advice = f"for {number} write {f'{number}.0' if whole.text.source.script else 100 * number}"
    else:
        return False
    warn(
        whole.text,
        "hundredths",
        f"in {whole.quoted}, {fine.quoted} is in hundredths and {plain.quoted} is not; {advice}",
    )
    return True


def _check_measure(measure: Measure, parts: list[_Part]) -> None:
    for axis, part in zip(measure.axes, parts, strict=True):
        if measure.kind == "average" and part.rounded:
            warn(part.rounded[0], "biased mean", part.rounded[1])
        if part.unit is _Unit.HUNDREDTHS and axis.bounds and 0 < axis.bounds[-1] <= _FEW_HUNDREDTHS < part.size:
            top = axis.bounds[-1]
            message = f"{part.quoted} is in hundredths, and its histogram ends at {top}; for {top} write {100 * top}"
            warn(part.text, "hundredths", message)
