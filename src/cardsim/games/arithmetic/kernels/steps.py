"""The solving kernel's arithmetic: exact fractions in 64-bit words, and the hashes of `solver/formulas.py`.

A number is a numerator and a positive denominator. A denominator of 0 means that the step is undefined, and a
denominator of -1 means that its result is beyond `BOUND`.
"""

from cardsim.games.arithmetic.hands import BOUND
from cardsim.games.arithmetic.solver.formulas import PRIME, SCRAMBLERS
from cardsim.jit.kernel import inline

ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, ROOT, CONCATENATE = range(7)
_FIRST, _SECOND = SCRAMBLERS


@inline
def step(operation: int, a: int, b: int, c: int, d: int) -> tuple[int, int]:
    """Apply an operation to the fractions `a / b` and `c / d`. The result is not yet in lowest terms."""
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
        numerator, denominator = _power(abs(a), abs(c)), _power(b, abs(c))
        if numerator > BOUND or denominator > BOUND:
            return 0, -1
        sign = -1 if a < 0 and c & 1 else 1
        return (sign * numerator, denominator) if c >= 0 else (sign * denominator, numerator)
    # What remains is a root, whose index is `a / b`.
    if b != 1 or a < 1 or (c < 0 and a & 1 == 0):
        return 0, 0
    numerator, denominator = _root(a, abs(c)), _root(a, d)
    return (numerator if c >= 0 else -numerator), (denominator if numerator >= 0 and denominator > 0 else 0)


@inline
def _power(base: int, exponent: int) -> int:
    """The power, or some number above `BOUND` if the power is above it."""
    if base < 2:
        return base if exponent else 1
    power = 1
    while exponent and power <= BOUND:
        power, exponent = power * base, exponent - 1
    return power


@inline
def _root(index: int, number: int) -> int:
    """The root if it is a whole number, or else -1. It is found bit by bit, from the highest."""
    if index == 1 or number < 2:
        return number
    root, bit = 1, 1 << 31 // index
    while bit:
        root, bit = root + bit * (_power(root + bit, index) <= number), bit >> 1
    return root if _power(root, index) == number else -1


@inline
def reduce(numerator: int, denominator: int, whole: bool) -> tuple[int, int]:
    """Bring a step's result to lowest terms. If it must be `whole` and is not, it becomes undefined."""
    if denominator > 1 and whole:
        numerator, denominator = numerator // denominator, int(numerator % denominator == 0)
    elif denominator > 1:
        common, rest = denominator, abs(numerator)
        while rest:
            common, rest = rest, common % rest
        numerator, denominator = numerator // common, denominator // common
    return numerator, -1 if denominator > 0 and max(abs(numerator), denominator) > BOUND else denominator


@inline
def multiply_mod(a: int, b: int) -> int:
    """The product of two hashes modulo 2**61 - 1, computed from 31-bit halves so that nothing overflows."""
    a_high, a_low, b_high, b_low = a >> 31, a & (2**31 - 1), b >> 31, b & (2**31 - 1)
    middle = a_high * b_low + a_low * b_high
    return _reduce_mod(2 * a_high * b_high + (middle >> 30) + ((middle & (2**30 - 1)) << 31) + a_low * b_low)


@inline
def _reduce_mod(number: int) -> int:
    """Reduce a number modulo 2**61 - 1. Since 2**61 is congruent to 1, the high bits are simply added to the low."""
    number = (number & PRIME) + (number >> 61)
    return number - PRIME if number >= PRIME else number


@inline
def inverse_mod(formula_hash: int) -> int:
    """The inverse modulo `PRIME`. By Fermat's little theorem it is the power `PRIME - 2`."""
    result, exponent = 1, PRIME - 2
    while exponent:
        result, formula_hash, exponent = (
            multiply_mod(result, formula_hash) if exponent & 1 else result,
            multiply_mod(formula_hash, formula_hash),
            exponent >> 1,
        )
    return result


@inline
def scramble(a: int, b: int) -> int:
    """The same function as `formulas.scramble`."""
    mixed = _reduce_mod(multiply_mod(a, _FIRST) + b + 1)
    mixed = multiply_mod(mixed ^ mixed >> 29, _SECOND)
    return multiply_mod(mixed ^ mixed >> 31, _FIRST)


@inline
def hash_of_step(operation: int, a: int, b: int, inverse_of_b: int) -> int:
    """The hash of a formula, from its last operation and the hashes of its operands."""
    if operation <= SUBTRACT:
        return _reduce_mod(a + (b if operation == ADD else PRIME - b))
    if operation <= DIVIDE:
        return multiply_mod(a, b if operation == MULTIPLY else inverse_of_b)
    if operation == POWER:
        return 1 if b == 0 else a if b == 1 or a < 2 else scramble(a, b)
    return b if a == 1 or b < 2 else scramble(scramble(a, b), 1)
