"""The deck: which cards there are, how many are dealt, and where the target comes from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.errors import InputError, plural


class Deal(NamedTuple):
    """The cards of one puzzle, in the order of dealing."""

    cards: tuple[int, ...]
    target: int
    spare: int | None = None


@dataclass(frozen=True)
class Deck:
    """The cards that exist, how many of them make a hand, and where the target comes from."""

    cards: int = 4
    """How many cards make a hand."""
    values: tuple[int, ...] = tuple(range(1, 11))
    """The different values in the deck, in ascending order."""
    copies: tuple[int, ...] | None = (4,) * 10
    """How many cards there are of each value. None means that there is no limit, as if each card were put back."""
    targets: range | None = None
    """The numbers from which the target is drawn, or None if the target is one more card from the deck."""
    operands: tuple[int, ...] = ()
    """The hand, if the user chose it instead of having it dealt. These cards are then taken out of the deck."""

    @property
    def pack(self) -> list[int]:
        """The cards that can be dealt, in ascending order. If the copies are unlimited, it has one of each value."""
        if self.copies is None:
            return list(self.values)
        left = (copies - self.operands.count(value) for value, copies in zip(self.values, self.copies, strict=True))
        return [value for value, copies in zip(self.values, left, strict=True) for _ in range(copies)]

    def draws(self, *, spare: bool = False) -> int:
        """How many cards a deal takes from the pack."""
        return (0 if self.operands else self.cards) + (self.targets is None) + spare

    def check(self, *, spare: bool = False) -> None:
        """Raise `InputError` if the pack has too few cards for one deal."""
        if self.copies is not None and (draws := self.draws(spare=spare)) > len(self.pack):
            raise InputError(f"a deal takes {plural(draws, 'card')}, and the deck has {len(self.pack)}")

    def deal(self, below: Callable[[int], int], *, spare: bool = False) -> Deal:
        """Deal the hand, then the target, then the spare card.

        `below(n)` must return a random integer in `range(n)`.
        """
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
