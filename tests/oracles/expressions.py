"""Expression trees as nested tuples, written out and worked out as C would.

A leaf is an integer, a `Decimal`, or the text of a function whose value is looked up. A call is a list.
"""

import math
import operator
from decimal import Decimal
from fractions import Fraction

LEVELS = {"?": 1, "or": 2, "and": 3, "==": 4, "!=": 4, "<": 5, "<=": 5, ">": 5, ">=": 5, "+": 6, "-": 6}
LEVELS |= {"*": 7, "/": 7, "%": 7}


def wrapped(value):
    return (value + 2**31) % 2**32 - 2**31


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": quotient}
OPERATIONS |= {"%": lambda a, b: a - b * quotient(a, b), "==": operator.eq, "!=": operator.ne}
OPERATIONS |= {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def write(tree, level=0):
    """The text, with no more brackets than precedence needs."""
    match tree:
        case list([name, *arguments]):
            return f"{name}({', '.join(map(write, arguments))})"
        case Decimal():
            return f"{tree:f}" if "." in f"{tree:f}" else f"{tree:f}.0"
        case (sign, operand):
            return f"{sign} {write(operand, 8)}"
        case ("?", test, a, b):
            own, text = 1, f"{write(test, 2)} ? {write(a)} : {write(b, 1)}"
        case (sign, a, b):
            own = LEVELS[sign]
            text = f"{write(a, own)} {sign} {write(b, own + 1)}"
        case _:
            return str(tree)
    return f"({text})" if own < level else text


def is_fraction(tree):
    """Whether a tree's value is a fraction. As in C, that follows from its form and not from any one deal."""
    match tree:
        case list([name, *arguments]):
            return name != "between" and any(map(is_fraction, arguments))
        case ("?", _, *operands) | ("+" | "-" | "*" | "/" | "%", *operands):
            return any(map(is_fraction, operands))
    return isinstance(tree, Decimal)


def evaluate(tree, functions, varies=lambda divisor: True):
    """The value. A division by zero that is reached raises ZeroDivisionError.

    A quotient of fractions is rounded to six decimals if `varies` says that its divisor's tree is not a constant.
    """

    if isinstance(tree, str | int):
        return wrapped(functions.get(tree, tree))

    def of(subtree):
        return evaluate(subtree, functions, varies)

    match tree:
        case list(["between", tested, low, high]):
            value = of(tested) >= of(low) and of(tested) <= of(high)
        case list([name, *arguments]):
            value = abs(of(*arguments)) if name == "abs" else {"min": min, "max": max}[name](map(of, arguments))
        case ("not", operand):
            value = not of(operand)
        case ("-", operand):
            value = -of(operand)
        case ("?", test, a, b):
            value = of(a if of(test) else b)
        case ("and", a, b):
            value = bool(of(a) and of(b))
        case ("or", a, b):
            value = bool(of(a) or of(b))
        case ("/", a, b) if is_fraction(tree):
            value = Fraction(of(a)) / of(b)
            if varies(b):
                value = Fraction(math.floor(abs(value) * 10**6 + Fraction(1, 2)), 10**6) * (1 if value > 0 else -1)
        case (sign, a, b):
            value = OPERATIONS[sign](of(a), of(b))
        case Decimal():
            value = Fraction(tree)
    return Fraction(value) if is_fraction(tree) else wrapped(value)
