"""`Rules`, which say how cards may be combined, and the presets of well-known games."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.errors import InputError, offer, quote
from cardsim.games.arithmetic.rules.deck import Deck

OPERATIONS = ("add", "subtract", "multiply", "divide", "power", "root", "concatenate")
INTERMEDIATES = ("fractions", "integers", "positive_integers")
USES = ("all", "some")
TYPESET_SIGNS = str.maketrans("\xd7\xb7\u22c5\u2217\u2715\u2716\xf7\u2044\u2215", "******///")
"""A table for `str.translate` that turns typeset multiplication and division signs into `*` and `/`."""
_SIGNS = dict(zip("+-*/^", OPERATIONS, strict=False)) | {"x": "multiply", "**": "power"}


def operation_named(word: str) -> str:
    """The name of the operation that a name or a sign stands for."""
    name = _SIGNS.get(word, word)
    if name not in OPERATIONS:
        raise InputError(f"unknown operation {quote(str(word))}{offer(str(word), OPERATIONS)}")
    return name


@dataclass(frozen=True)
class Rules:
    """How cards may be combined. Anything else raises `InputError`.

    Attributes:
        operations: Any of add, subtract, multiply, divide, power, root and concatenate.
        intermediates: What a step may give: `fractions`, `integers` or `positive_integers`.
        use: Whether an answer takes `all` the cards, or `some`.

    >>> Rules.preset("countdown").without("divide").operations
    ('add', 'subtract', 'multiply')
    """

    operations: Collection[str] = OPERATIONS[:4]
    intermediates: str = "fractions"
    use: str = "all"

    def __post_init__(self) -> None:
        words = [self.operations] if isinstance(self.operations, str) else self.operations
        chosen = set(map(operation_named, words))
        object.__setattr__(self, "operations", tuple(name for name in OPERATIONS if name in chosen))
        for what, word, choices in (("intermediates", self.intermediates, INTERMEDIATES), ("use", self.use, USES)):
            if word not in choices:
                raise InputError(f"unknown {what} {quote(str(word))}{offer(str(word), choices)}")

    @staticmethod
    def preset(name: str) -> "Rules":
        """The rules of `twenty_four`, `krypto` or `countdown`."""
        return preset_named(name).rules

    def without(self, *barred: str) -> "Rules":
        """A copy of these rules in which the given operations are not allowed."""
        return Rules(set(self.operations) - set(map(operation_named, barred)), self.intermediates, self.use)

    def __str__(self) -> str:
        steps = self.intermediates.replace("_", " ")
        return f"{', '.join(self.operations) or 'no operations'}; {steps} on the way; {self.use} of the cards"


class DeckAndRules(NamedTuple):
    """All that defines a kind of puzzle, such as the 24 game."""

    deck: Deck
    rules: Rules


STANDARD = DeckAndRules(Deck(), Rules())
PRESETS = {
    "twenty_four": DeckAndRules(Deck(4, tuple(range(1, 14)), (4,) * 13, range(24, 25)), Rules()),
    "krypto": DeckAndRules(
        Deck(5, tuple(range(1, 26)), (3,) * 6 + (4,) * 4 + (2,) * 7 + (1,) * 8), Rules(intermediates="integers")
    ),
    "countdown": DeckAndRules(
        Deck(6, (*range(1, 11), 25, 50, 75, 100), (2,) * 10 + (1,) * 4, range(100, 1000)),
        Rules(intermediates="positive_integers", use="some"),
    ),
}


def preset_named(name: str) -> DeckAndRules:
    """The preset with this name. An unknown name raises `InputError`."""
    if name not in PRESETS:
        raise InputError(f"unknown preset {quote(str(name))}{offer(str(name), PRESETS)}")
    return PRESETS[name]
