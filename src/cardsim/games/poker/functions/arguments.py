"""The words that poker's functions take as arguments: players and streets."""

from cardsim.games.poker.aspects import BOARD, hand, street
from cardsim.games.poker.table import Table
from cardsim.query.functions import Aspect, word_argument
from cardsim.query.parsing.syntax import Call

_BOARD_STREETS = {"flop": 3, "turn": 4, "river": 5}
_STUD_STREETS = {"fifth": 5, "sixth": 6, "seventh": 7}


def player_names(table: Table) -> dict[str, int]:
    """From `p1`, `p2` and so on to seats, which are numbered from 0."""
    return {f"p{seat + 1}": seat for seat in range(len(table.hands))}


def street_names(table: Table) -> dict[str, int]:
    """From each street's name to the number of cards that the board, or a stud hand, has by then."""
    if table.board:
        return _BOARD_STREETS
    return _STUD_STREETS if table.variant.is_stud else {}


def read_seat(table: Table, call: Call) -> int:
    """The seat of the player that a call's first argument names."""
    return word_argument(call, 0, player_names(table), "a player here")


def read_street(table: Table, index: int, call: Call) -> int | None:
    """The number of cards on the street that an argument names, or None if the call leaves that argument out."""
    return word_argument(call, index, street_names(table), "a street") if index < len(call.arguments) else None


def board_on_street(table: Table, index: int, call: Call) -> list[Aspect]:
    """The aspects of a call that looks at the board, up to the street that one of its arguments may name."""
    cards = read_street(table, index, call)
    return [BOARD] if cards is None else [BOARD, street(cards)]


def hand_on_street(table: Table, call: Call) -> list[Aspect]:
    """The aspects of a call such as `rank(p1, flop)`, which looks at one player's cards and the board."""
    return [hand(read_seat(table, call)), *board_on_street(table, 1, call)]
