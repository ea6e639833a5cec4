"""The words that poker's functions take as arguments: players, streets and rankings."""

import functools
from typing import NamedTuple

from cardsim.games.poker.aspects import BOARD, CARDS, hand, street
from cardsim.games.poker.table import Table
from cardsim.games.poker.variants import Variant
from cardsim.query.functions import Aspect, word_argument
from cardsim.query.parsing.syntax import Call

_BOARD_STREETS = {"flop": 3, "turn": 4, "river": 5}
_STUD_STREETS = {"fifth": 5, "sixth": 6, "seventh": 7}
_OTHER_RANKING_NAMES = {
    "no_pair": "NOTHING",
    "one_pair": "PAIR",
    "two_pairs": "TWO_PAIR",
    "trips": "THREE_OF_A_KIND",
    "boat": "FULL_HOUSE",
    "quads": "FOUR_OF_A_KIND",
}


class Holder(NamedTuple):
    """Whose cards an argument names: a player's, or those of the board up to a street."""

    seat: int | None = None
    street: int | None = None

    @property
    def aspects(self) -> list[Aspect]:
        """What it takes to look at those cards."""
        return [hand(self.seat)] if self.seat is not None else [BOARD, *on_street(self.street)]


def player_names(table: Table) -> dict[str, int]:
    """From `p1`, `p2` and so on to seats, which are numbered from 0."""
    return {f"p{seat + 1}": seat for seat in range(len(table.hands))}


def street_names(table: Table) -> dict[str, int]:
    """From each street's name to the number of cards that the board, or a stud hand, has by then."""
    if table.board:
        return _BOARD_STREETS
    return _STUD_STREETS if table.variant.is_stud else {}


@functools.cache
def ranking_names(variant: Variant) -> dict[str, int]:
    """The names that an expression can compare with `rank(p1)`, in upper and in lower case."""
    numbers = {ranking: number for number, ranking in enumerate(variant.rankings)}
    numbers |= {name: numbers[ranking] for name, ranking in _OTHER_RANKING_NAMES.items() if ranking in numbers}
    return {spell(name): number for spell in (str.upper, str.lower) for name, number in numbers.items()}


def with_street(table: Table, name: str, subject: str = "p1") -> tuple[str, list[int]]:
    """The usage and the numbers of arguments of a function that may be given a street, if the variant has any."""
    streets = street_names(table)
    usage = f"{name}({subject})" + (f" or {name}({subject}, {next(iter(streets))})" if streets else "")
    return usage, [1, 2]


def read_seat(table: Table, call: Call) -> int:
    """The seat of the player that a call's first argument names."""
    return word_argument(call, 0, player_names(table), "a player here")


def read_holder(table: Table, call: Call) -> Holder:
    """The player, the street or the whole `board` that a call's first argument names."""
    holders = {name: Holder(seat) for name, seat in player_names(table).items()}
    if table.board:
        holders |= {name: Holder(street=cards) for name, cards in _BOARD_STREETS.items()} | {"board": Holder()}
    places = {name: place for place, name in enumerate(holders)}
    what = "a player here or a street" if table.board else f"a player here, and {table.title} has no board"
    return list(holders.values())[word_argument(call, 0, places, what)]


def read_street(table: Table, index: int, call: Call) -> int | None:
    """The number of cards on the street that an argument names, or None if the call leaves that argument out."""
    if index >= len(call.arguments):
        return None
    if not (streets := street_names(table)):
        text = call.arguments[index].text
        raise text.marked_error(f"{table.title} has no streets, so leave {text.quoted} out")
    return word_argument(call, index, streets, f"a street of {table.title}")


def read_drawing_street(call: Call) -> int:
    """The flop or the turn, as a call's second argument."""
    return word_argument(call, 1, {"flop": 3, "turn": 4}, "a street with a card to come")


def on_street(cards: int | None) -> list[Aspect]:
    """The aspect of a street, if there is one."""
    return [] if cards is None else [street(cards)]


def board_on_street(table: Table, index: int, call: Call) -> list[Aspect]:
    """The aspects of a call that looks at the board, up to the street that one of its arguments may name."""
    return [BOARD, *on_street(read_street(table, index, call))]


def hand_on_street(table: Table, call: Call) -> list[Aspect]:
    """The aspects of a call such as `rank(p1, flop)`, which looks at one player's cards and the board."""
    return [hand(read_seat(table, call)), *board_on_street(table, 1, call)]


def everyone_on_street(table: Table, call: Call) -> list[Aspect]:
    """The aspects of a call such as `wins(p1, flop)`, which looks at all the hands and the board."""
    return [CARDS, *on_street(read_street(table, 1, call))]
