"""Expression trees as nested tuples, written out and worked out as C would.

A leaf is an integer, or the text of a function whose value is looked up.
"""

import operator

LEVELS = {"?": 1, "or": 2, "and": 3, "==": 4, "!=": 4, "<": 5, "<=": 5, ">": 5, ">=": 5, "+": 6, "-": 6}
LEVELS |= {"*": 7, "/": 7, "%": 7}


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": quotient}
OPERATIONS |= {"%": lambda a, b: a - b * quotient(a, b), "==": operator.eq, "!=": operator.ne}
OPERATIONS |= {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def write(tree, level=0):
    """The text, with no more brackets than precedence needs."""
    match tree:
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


def evaluate(tree, functions):
    """The value. A division by zero that is reached raises ZeroDivisionError."""
    match tree:
        case ("not", operand):
            value = not evaluate(operand, functions)
        case ("-", operand):
            value = -evaluate(operand, functions)
        case ("?", test, a, b):
            value = evaluate(a if evaluate(test, functions) else b, functions)
        case ("and", a, b):
            value = bool(evaluate(a, functions) and evaluate(b, functions))
        case ("or", a, b):
            value = bool(evaluate(a, functions) or evaluate(b, functions))
        case (sign, a, b):
            value = OPERATIONS[sign](evaluate(a, functions), evaluate(b, functions))
        case _:
            value = functions.get(tree, tree)
    return (value + 2**31) % 2**32 - 2**31
