"""Turn what the players typed on the settings screen into the settings of a game."""

import dataclasses
import re
from collections.abc import Sequence
from typing import NamedTuple

from cardsim.errors import InputError, printable, quote
from cardsim.games.arithmetic.knock.game import MAX_TIMER_SECONDS, Game, Settings
from cardsim.games.arithmetic.knock.models import Style
from cardsim.games.arithmetic.rules.bounds import MAX_CARDS, checked_integer
from cardsim.games.arithmetic.rules.deck import Deck
from cardsim.games.arithmetic.rules.notation import hand_from_argument, target_from_argument
from cardsim.games.arithmetic.rules.ruleset import TYPESET_SIGNS
from cardsim.text.located import plain

_SPEAKS = "Human, aloud"
KINDS: dict[str, Style | None] = {
    "Human": None,
    _SPEAKS: None,
    "Computer, easy": Style(skill=0.15, speed=0.7, bluff=0.3),
    "Computer": Style(),
    "Computer, hard": Style(skill=0.6, speed=2.0, bluff=0.1),
}
"""The choices under "Played by", each with the style of its computer player, or None for a human."""
INTERMEDIATE_WORDS = {
    "fractions": "Fractions allowed",
    "integers": "Whole numbers",
    "positive_integers": "Whole numbers above 0",
}
"""What the window calls each setting of `Rules.intermediates`."""
MAX_NAME_LENGTH = 24


class SeatSetup(NamedTuple):
    """Who sits in one seat: a human with a knock key, or a computer with a style."""

    name: str
    key: str = ""
    style: Style | None = None
    aloud: bool = False
    """Whether the player says their answers aloud, for the others to mark, instead of typing them."""


class GameSetup(NamedTuple):
    """Who plays, and by which rules. A practice game has no seats."""

    seats: tuple[SeatSetup, ...]
    settings: Settings


class ChosenCards(NamedTuple):
    """The cards and the target that the players chose for a round. Whichever is None is dealt at random."""

    cards: Sequence[int] | None = None
    target: int | None = None


def read_number(text: str, what: str) -> int:
    """Read a whole number. The caller checks its range."""
    if not re.fullmatch(r"-?[0-9]{1,18}", text := plain(text).strip()):
        raise InputError(f"{what} must be a whole number" + (f", not {quote(text)}" if text else ""))
    return int(text)


def read_timer(text: str) -> int | None:
    """Seconds, or None for a blank."""
    return checked_integer(read_number(text, "the timer"), 1, MAX_TIMER_SECONDS, "the timer") if text.strip() else None


def read_deck(deck: Deck, cards: str) -> Deck:
    """The deck, changed to deal the number of cards that was typed."""
    what = "the number of cards"
    return dataclasses.replace(deck, cards=checked_integer(read_number(cards, what), 1, MAX_CARDS, what))


def read_barred(text: str) -> list[list[str]]:
    """Read the operations that each round bars. Commas separate the rounds.

    >>> read_barred("none, */, add root")
    [[], ['*', '/'], ['add', 'root']]
    """
    if not text.strip():
        raise InputError("say which operations are barred, with a comma between rounds: none, *, + -")
    rounds = plain(text).lower().translate(TYPESET_SIGNS).split(",")
    return [[word for word in re.findall(r"\w+|\*\*|\S", words) if word != "none"] for words in rounds]


def read_chosen(cards: str, target: str) -> ChosenCards:
    """Cards and a target, of which either may be blank."""
    number = target_from_argument(target) if target.strip() else None
    return ChosenCards(hand_from_argument(cards, number) if cards.strip() else None, number)


def read_seat(place: int, name: str, kind: str, key: str) -> SeatSetup:
    """Read one row of the list of players. `place` counts from 1."""
    name, key = printable(" ".join(name.split())), key.strip().lower()
    if not name:
        raise InputError(f"player {place} needs a name")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"the name of player {place} is longer than {MAX_NAME_LENGTH} characters")
    if KINDS[kind]:
        return SeatSetup(name, style=KINDS[kind])
    if len(key) != 1 or key.isdigit() or not key.isprintable():
        raise InputError(f"{quote(name)} needs one letter or sign as a knock key; digits are for picking")
    return SeatSetup(name, key, aloud=kind == _SPEAKS)


def check_seats(seats: Sequence[SeatSetup]) -> None:
    """Raise `InputError` if the rules do not allow these players, or if two of them have the same knock key."""
    Game(seat.name for seat in seats)
    owners: dict[str, SeatSetup] = {}
    for seat in seats:
        if seat.key and (owner := owners.setdefault(seat.key, seat)) is not seat:
            raise InputError(f"{quote(owner.name)} and {quote(seat.name)} have the same knock key")
