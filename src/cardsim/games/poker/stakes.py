"""The keys `stacks` and `pot`: what the players have put in, and the main pot and side pots that this forms."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from cardsim.errors import plural
from cardsim.text.entry import Entry, exact_number
from cardsim.text.located import Text

MAX_CHIPS = 10**12
MAX_DECIMALS = 6


class SidePot(NamedTuple):
    """The main pot or a side pot."""

    chips: Fraction
    seats: tuple[int, ...]
    """Those who can win it."""


class Stakes(NamedTuple):
    """The chips at a table where everyone is all in."""

    stacks: tuple[Fraction, ...]
    dead_money: Fraction

    @property
    def pots(self) -> list[SidePot]:
        """The main pot and then the side pots. Chips that nobody matches form a last pot with one player.

        >>> [(int(chips), seats) for chips, seats in Stakes((20, 50, 100), 2).pots]
        [(62, (0, 1, 2)), (60, (1, 2)), (50, (2,))]
        """
        pots, below = list[SidePot](), Fraction(0)
        for level in sorted(set(self.stacks)):
            seats = tuple(seat for seat, stack in enumerate(self.stacks) if stack >= level)
            pots.append(SidePot((level - below) * len(seats) + (0 if pots else self.dead_money), seats))
            below = level
        return pots

    @property
    def has_side_pot(self) -> bool:
        """Whether some pot is contested by only some of the players."""
        return any(len(pot.seats) > 1 for pot in self.pots[1:])


def read_stakes(entries: Mapping[str, Entry], players: int) -> Stakes | None:
    """A scenario's stakes, if it gives any. A single stack is every player's."""
    if "stacks" not in entries:
        if "pot" in entries:
            raise entries["pot"].key.error("'pot' is dead money beside the players' 'stacks', so give those too")
        return None
    entry = entries["stacks"]
    if players < 2:
        raise entry.key.error("'stacks' needs two players or more, since one player has no pot")
    items = entry.items()
    if len(items) != players and not isinstance(entry.content, Text):
        raise entry.error(f"there are {plural(players, 'player')} and {plural(len(items), 'stack')}: give one for each")
    stacks = tuple(_chips(item, "a stack") for item in items)
    if 0 in stacks:
        raise items[stacks.index(0)].error("a stack must be above 0: leave out a player who has put nothing in")
    dead_money = _chips(entries["pot"], "'pot'") if "pot" in entries else Fraction(0)
    return Stakes(stacks * (players // len(stacks)), dead_money)


def _chips(entry: Entry, what: str) -> Fraction:
    text = entry.text()
    chips = Fraction(exact_number(text, what, MAX_CHIPS))
    if chips < 0 or 10**MAX_DECIMALS % chips.denominator:
        raise text.error(f"{what} may not be negative or have over {MAX_DECIMALS} decimals, unlike {text.quoted}")
    return chips
