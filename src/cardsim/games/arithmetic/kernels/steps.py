"""One step of exact arithmetic on machine words, and the marks of `formulas`.

A number is a numerator and a positive denominator. A denominator of 0 means that a step has no result, and one
of -1 that its result lies beyond `BOUND`.
"""

from cardsim.games.arithmetic.hands import BOUND
from cardsim.games.arithmetic.solver.formulas import PRIME, SCRAMBLERS
from cardsim.jit.kernel import inline

ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, ROOT, CONCATENATE = range(7)
_FIRST, _SECOND = SCRAMBLERS


@inline
def step(operation: int, a: int, b: int, c: int, d: int) -> tuple[int, int]:
    """`a / b` with `c / d`, not yet in lowest terms."""
    if operation == ADD:
        return a * d + c * b, b * d
    if operation == SUBTRACT:
        return a * d - c * b, b * d
    if operation == MULTIPLY:
        return a * c, b * d
    if operation == DIVIDE:
        return (a * d if c > 0 else -a * d), b * abs(c)
    if operation == POWER:
        if d != 1 or (a == 0 and c <= 0):
            return 0, 0
        top, bottom = _power(abs(a), abs(c)), _power(b, abs(c))
        if top > BOUND or bottom > BOUND:
            return 0, -1
        sign = -1 if a < 0 and c & 1 else 1
        return (sign * top, bottom) if c >= 0 else (sign * bottom, top)
    if b != 1 or a < 1 or (c < 0 and a & 1 == 0):
        return 0, 0
    top, bottom = _root(a, abs(c)), _root(a, d)
    return (top if c >= 0 else -top), (bottom if top >= 0 and bottom > 0 else 0)


@inline
def _power(base: int, times: int) -> int:
    """The power, or anything above `BOUND` if it is."""
    if base < 2:
        return base if times else 1
    power = 1
    while times and power <= BOUND:
        power, times = power * base, times - 1
    return power


@inline
def _root(index: int, number: int) -> int:
    """The whole root, or -1."""
    if index == 1 or number < 2:
        return number
    root, bit = 1, 1 << 31 // index
    while bit:
        root, bit = root + bit * (_power(root + bit, index) <= number), bit >> 1
    return root if _power(root, index) == number else -1


@inline
def reduce(top: int, bottom: int, whole: bool) -> tuple[int, int]:
    """A step's result in lowest terms; none if it must be whole and is not."""
    if bottom > 1 and whole:
        top, bottom = top // bottom, int(top % bottom == 0)
    elif bottom > 1:
        common, rest = bottom, abs(top)
        while rest:
            common, rest = rest, common % rest
        top, bottom = top // common, bottom // common
    return top, -1 if bottom > 0 and max(abs(top), bottom) > BOUND else bottom


@inline
def times(a: int, b: int) -> int:
    """A product of marks. Modulo 2**61 - 1, what passes bit 61 comes round to bit 0."""
    a_high, a_low, b_high, b_low = a >> 31, a & (2**31 - 1), b >> 31, b & (2**31 - 1)
    middle = a_high * b_low + a_low * b_high
    return _wrap(2 * a_high * b_high + (middle >> 30) + ((middle & (2**30 - 1)) << 31) + a_low * b_low)


@inline
def _wrap(number: int) -> int:
    number = (number & PRIME) + (number >> 61)
    return number - PRIME if number >= PRIME else number


@inline
def inverse(mark: int) -> int:
    """By Fermat's little theorem."""
    result, exponent = 1, PRIME - 2
    while exponent:
        result, mark, exponent = times(result, mark) if exponent & 1 else result, times(mark, mark), exponent >> 1
    return result


@inline
def scramble(a: int, b: int) -> int:
    """As in `formulas`."""
    mixed = _wrap(times(a, _FIRST) + b + 1)
    mixed = times(mixed ^ mixed >> 29, _SECOND)
    return times(mixed ^ mixed >> 31, _FIRST)


@inline
def mark_of(operation: int, a: int, b: int, inverse_of_b: int) -> int:
    """The mark of a step, from those of its operands."""
    if operation <= SUBTRACT:
        return _wrap(a + (b if operation == ADD else PRIME - b))
    if operation <= DIVIDE:
        return times(a, b if operation == MULTIPLY else inverse_of_b)
    if operation == POWER:
        return 1 if b == 0 else a if b == 1 or a < 2 else scramble(a, b)
    return b if a == 1 or b < 2 else scramble(scramble(a, b), 1)
