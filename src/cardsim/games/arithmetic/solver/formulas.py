"""When two solutions are the same, and how one is written.

They are the same if algebra turns one into the other once each number but 1 is replaced by a letter. To tell, each
letter is given a scrambled value, and the formula is worked out modulo a prime: that is its *mark*. Two different
formulas share a mark about once in 2**61 times. Powers and roots have no algebra here, beyond that of 0 and 1.
"""

from typing import NamedTuple

from cardsim.games.arithmetic.rules.operations import Ratio

PRIME = 2**61 - 1
SCRAMBLERS = (0x1E3779B97F4A7C15, 0x1F58476D1CE4E5B9)
_SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "power": "^"}
_BINDING = {"add": 0, "subtract": 0, "multiply": 1, "divide": 1, "power": 2}
_WHOLE = 3


class Formula(NamedTuple):
    """One way to write a formula. Of two, the lesser is the easier to read."""

    cards: int
    awkward: int
    """How many of its steps give a fraction or a negative number."""
    length: int
    text: str
    binding: int
    """How tightly its last step binds."""
    mark: int

    @classmethod
    def of_number(cls, number: int, cards: int) -> "Formula":
        """A card, or several that are joined."""
        return cls(cards, 0, len(str(number)), str(number), _WHOLE, 1 if number == 1 else scramble(number % PRIME, 0))

    @classmethod
    def of_step(cls, operation: str, a: "Formula", b: "Formula", result: Ratio) -> "Formula":
        """Two formulas, combined with no needless brackets."""
        if operation == "root":
            text, binding = f"root({a.text}, {b.text})", _WHOLE
        else:
            binding = _BINDING[operation]
            left = f"({a.text})" if a.binding < binding + (operation == "power") else a.text
            right = f"({b.text})" if b.binding < binding + (operation in ("subtract", "divide")) else b.text
            text = f"{left} {_SIGNS[operation]} {right}"
        awkward = a.awkward + b.awkward + (result[0] < 0 or result[1] > 1)
        return cls(a.cards + b.cards, awkward, len(text), text, binding, _mark(operation, a.mark, b.mark))


def scramble(a: int, b: int) -> int:
    """A mark that has nothing to do with two others."""
    mixed = (a * SCRAMBLERS[0] + b + 1) % PRIME
    mixed = (mixed ^ mixed >> 29) * SCRAMBLERS[1] % PRIME
    return (mixed ^ mixed >> 31) * SCRAMBLERS[0] % PRIME


def _mark(operation: str, a: int, b: int) -> int:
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
    return b if a == 1 or b < 2 else scramble(scramble(a, b), 1)
