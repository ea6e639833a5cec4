"""How a solution is written, and when two solutions count as the same.

Two formulas are the same if algebra turns one into the other once each number other than 1 is replaced by a variable.
That is decided by polynomial identity testing: each variable gets a pseudo-random value, and the formula is evaluated
modulo a prime. The result is the formula's *hash*. Two different formulas have the same hash about once in 2**61 times.
Powers and roots are treated as opaque functions, apart from their identities for 0 and 1.
"""

from typing import NamedTuple

from cardsim.games.arithmetic.rules.operations import Ratio

PRIME = 2**61 - 1
SCRAMBLERS = (0x1E3779B97F4A7C15, 0x1F58476D1CE4E5B9)
_SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "power": "^"}
_PRECEDENCE = {"add": 0, "subtract": 0, "multiply": 1, "divide": 1, "power": 2}
_ATOM_PRECEDENCE = 3


class Formula(NamedTuple):
    """One way to write a formula. The fields are ordered so that the formula that is easier to read sorts first."""

    cards: int
    """How many cards it uses."""
    awkward_steps: int
    """How many of its steps give a fraction or a negative number."""
    length: int
    text: str
    precedence: int
    """The precedence of its last operation, which decides whether it needs brackets as an operand."""
    hash: int

    @classmethod
    def of_number(cls, number: int, cards: int) -> "Formula":
        """The formula that is one number: a card, or several cards concatenated."""
        formula_hash = 1 if number == 1 else scramble(number % PRIME, 0)
        return cls(cards, 0, len(str(number)), str(number), _ATOM_PRECEDENCE, formula_hash)

    @classmethod
    def of_step(cls, operation: str, a: "Formula", b: "Formula", result: Ratio) -> "Formula":
        """The formula that applies an operation to two others. It has only the brackets that it needs."""
        if operation == "root":
            text, precedence = f"root({a.text}, {b.text})", _ATOM_PRECEDENCE
        else:
            precedence = _PRECEDENCE[operation]
            left = f"({a.text})" if a.precedence < precedence + (operation == "power") else a.text
            right = f"({b.text})" if b.precedence < precedence + (operation in ("subtract", "divide")) else b.text
            text = f"{left} {_SIGNS[operation]} {right}"
        awkward_steps = a.awkward_steps + b.awkward_steps + (result[0] < 0 or result[1] > 1)
        return cls(
            a.cards + b.cards, awkward_steps, len(text), text, precedence, _hash_of_step(operation, a.hash, b.hash)
        )


def scramble(a: int, b: int) -> int:
    """Mix two numbers into a pseudo-random hash that has no algebraic relation to them."""
    mixed = (a * SCRAMBLERS[0] + b + 1) % PRIME
    mixed = (mixed ^ mixed >> 29) * SCRAMBLERS[1] % PRIME
    return (mixed ^ mixed >> 31) * SCRAMBLERS[0] % PRIME


def _hash_of_step(operation: str, a: int, b: int) -> int:
    """The hash of a formula, from its last operation and the hashes of its operands."""
    match operation:
        case "add":
            return (a + b) % PRIME
        case "subtract":
            return (a - b) % PRIME
        case "multiply":
            return a * b % PRIME
        case "divide":
            return a * pow(b, -1, PRIME) % PRIME
        case "power":
            return 1 if b == 0 else a if b == 1 or a < 2 else scramble(a, b)
    # What remains is a root, whose index is `a`.
    return b if a == 1 or b < 2 else scramble(scramble(a, b), 1)
