"""What may be done with the cards, and where they come from."""

import operator
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.errors import InputError, offer, plural, quote

OPERATIONS = ("add", "subtract", "multiply", "divide", "power", "root", "concatenate")
INTERMEDIATES = ("fractions", "integers", "positive_integers")
USES = ("all", "some")
MAX_VALUE = 10**9
"""Of a card, and of a target on either side of zero."""
MAX_CARDS = 50
TYPESET_SIGNS = str.maketrans("\xd7\xb7\u22c5\u2217\u2715\u2716\xf7\u2044\u2215", "******///")
"""From the signs of print to those of a keyboard."""
_SIGNS = dict(zip("+-*/^", OPERATIONS, strict=False)) | {"x": "multiply", "**": "power"}


def operation_named(word: str) -> str:
    """An operation, from its name or its sign."""
    name = _SIGNS.get(word, word)
    if name not in OPERATIONS:
        raise InputError(f"unknown operation {quote(str(word))}{offer(str(word), OPERATIONS)}")
    return name


def within(number: int, least: int, most: int, what: str) -> int:
    """A whole number that a program gave, checked."""
    if isinstance(number, bool) or not hasattr(number, "__index__") or not least <= operator.index(number) <= most:
        raise InputError(f"{what} must be a whole number from {least:,} to {most:,}, not {number!r}")
    return operator.index(number)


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
        """Those of `twenty_four`, `krypto` or `countdown`."""
        return preset_named(name).rules

    def without(self, *barred: str) -> "Rules":
        """The same, less some operations."""
        return Rules(set(self.operations) - set(map(operation_named, barred)), self.intermediates, self.use)

    def __str__(self) -> str:
        steps = self.intermediates.replace("_", " ")
        return f"{', '.join(self.operations) or 'no operations'}; {steps} on the way; {self.use} of the cards"


class Deal(NamedTuple):
    """The cards of one puzzle, in the order of dealing."""

    cards: tuple[int, ...]
    target: int
    spare: int | None = None


@dataclass(frozen=True)
class Deck:
    """What is dealt, and from what."""

    cards: int = 4
    values: tuple[int, ...] = tuple(range(1, 11))
    """Rising."""
    copies: tuple[int, ...] | None = (4,) * 10
    """Of each value; None if there is no end to them."""
    targets: range | None = None
    """None if the target is one more card."""
    operands: tuple[int, ...] = ()
    """The cards, if they are chosen and not dealt. Those that the deck has are then out of it."""

    @property
    def pack(self) -> list[int]:
        """The cards that can be dealt, rising. If they have no end, one of each."""
        if self.copies is None:
            return list(self.values)
        left = (copies - self.operands.count(value) for value, copies in zip(self.values, self.copies, strict=True))
        return [value for value, copies in zip(self.values, left, strict=True) for _ in range(copies)]

    def draws(self, *, spare: bool = False) -> int:
        """How many cards a deal takes from the pack."""
        return (0 if self.operands else self.cards) + (self.targets is None) + spare

    def check(self, *, spare: bool = False) -> None:
        """Refuse a pack that is too small."""
        if self.copies is not None and (draws := self.draws(spare=spare)) > len(self.pack):
            raise InputError(f"a deal takes {plural(draws, 'card')}, and the deck has {len(self.pack)}")

    def deal(self, below: Callable[[int], int], *, spare: bool = False) -> Deal:
        """The cards, then the target, then the spare card. `below(n)` draws a number from 0 up to n."""
        pack = self.pack

        def draw() -> int:
            place = below(len(pack))
            return pack[place] if self.copies is None else pack.pop(place)

        cards = self.operands or tuple(draw() for _ in range(self.cards))
        target = draw() if self.targets is None else self.targets[below(len(self.targets))]
        return Deal(cards, target, draw() if spare else None)

    def __str__(self) -> str:
        unbroken = len(self.values) == self.values[-1] - self.values[0] + 1
        values = f"{self.values[0]}-{self.values[-1]}" if unbroken else " ".join(map(str, self.values))
        pack = f"values {values}, put back" if self.copies is None else f"{sum(self.copies)} cards of values {values}"
        cards = f"cards {' '.join(map(str, self.operands))}" if self.operands else f"{self.cards} from {pack}"
        if self.targets is None:
            return f"{cards}, target {f'from {pack}' if self.operands else 'one more card'}"
        return f"{cards}, target {self.targets[0]}" + (f"-{self.targets[-1]}" if len(self.targets) > 1 else "")


class Preset(NamedTuple):
    """A known game."""

    deck: Deck
    rules: Rules


STANDARD = Preset(Deck(), Rules())
PRESETS = {
    "twenty_four": Preset(Deck(4, tuple(range(1, 14)), (4,) * 13, range(24, 25)), Rules()),
    "krypto": Preset(
        Deck(5, tuple(range(1, 26)), (3,) * 6 + (4,) * 4 + (2,) * 7 + (1,) * 8), Rules(intermediates="integers")
    ),
    "countdown": Preset(
        Deck(6, (*range(1, 11), 25, 50, 75, 100), (2,) * 10 + (1,) * 4, range(100, 1000)),
        Rules(intermediates="positive_integers", use="some"),
    ),
}


def preset_named(name: str) -> Preset:
    """One of the `PRESETS`."""
    if name not in PRESETS:
        raise InputError(f"unknown preset {quote(str(name))}{offer(str(name), PRESETS)}")
    return PRESETS[name]
