"""How boards look as text.

A *template* is a list of texts and of parts that print a column of a table. The table has a row of integers for each
board, and `printing` fills the template in once for each row.
"""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from cardsim.games.bridge.notation import SEATS, VULNERABILITIES

# The table's columns: the board's number, its 16 holdings, its dealer and vulnerability, then any values.
BOARD, DEALER, VULNERABLE, VALUES = 0, 17, 18, 19
# In an export the values are the number of the board's title and, if it is solved, that of its par and its 20 tricks.
PAR, TRICKS = VALUES + 1, VALUES + 2
STRAINS = {"NT": 4, "S": 0, "H": 1, "D": 2, "C": 3}
"""From the highest, each with its place in a table of tricks."""
_DECLARERS = {"N": 0, "S": 2, "E": 1, "W": 3}
_CELL_WIDTH = 20
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_MOST_TAG_CHARACTERS = 255 - len('[Description ""]\r\n')


class PartKind(IntEnum):
    """What a part of a template prints."""

    TEXT = 0
    """Fixed text."""
    CHOICE = 1
    """Text, if the column has a given value."""
    NUMBER = 2
    """The column's value, aligned to the right of a width."""
    HOLDING = 3
    """`AQ2`."""
    CELL = 4
    """`A Q 2 `, or `- ` for a void, padded to a width."""
    SUIT = 5
    """`SAQ2` and then text, or nothing for a void."""
    REPLACE = 6
    """Text that replaces the last character printed, such as a trailing comma."""
    HAND = 7
    """`AQ8.AQ5.QJT.AQ52`, from four columns."""


class TemplatePart(NamedTuple):
    """A part of a template. Most print something from one column of the table."""

    kind: PartKind
    column: int = 0
    size: int = 0
    """A width; or the value for which a choice is printed; or the code of a suit's letter."""
    text: str = ""
    """It is printed last."""


Template: TypeAlias = list[str | TemplatePart]


def number(column: int, width: int = 0) -> TemplatePart:
    """Print a column's value as a number."""
    return TemplatePart(PartKind.NUMBER, column, width)


def choice(column: int, texts: Iterable[str]) -> Template:
    """Print the first text if the column's value is 0, the second if it is 1, and so on."""
    return [TemplatePart(PartKind.CHOICE, column, value, text) for value, text in enumerate(texts)]


def dotted(seat: int) -> Template:
    """A seat's hand as `AQ8.AQ5.QJT.AQ52`."""
    return [TemplatePart(PartKind.HAND, _column(seat, 0))]


def tagged(seats: Iterable[int], end: str = " ") -> Template:
    """Dotted hands, each after its seat's letter: `n HAND e HAND `."""
    return [part for seat in seats for part in (f"{'nesw'[seat]} ", *dotted(seat), end)]


def block(seats: Sequence[int], stride: int = 0) -> Template:
    """Hands side by side, with a line for each suit. With a `stride`, each is that many columns after the last."""
    lines: Template = []
    for suit in range(4):
        for place, seat in enumerate(seats):
            width = _CELL_WIDTH if place < len(seats) - 1 else 0
            lines.append(TemplatePart(PartKind.CELL, place * stride + _column(seat, suit), width))
        lines.append("\n")
    return [*lines, "\n"]


def boards_across(seat: int, boards: int) -> Template:
    """One seat's hands on several boards, side by side. The rows of those boards must be joined into one."""
    numbers: Template = [part for place in range(boards) for part in (number(place * VALUES, 4), "." + " " * 15)]
    return [*numbers, "\n", *block([seat] * boards, VALUES)]


def predeal_flag(seat: int) -> Template:
    """A seat's hand as DealerV2's flag for a predeal: `-N SAQ8,HAQ5,DQJT,CAQ52 `."""
    suits = [TemplatePart(PartKind.SUIT, _column(seat, suit), letter, ",") for suit, letter in enumerate(b"SHDC")]
    return [f"-{'NESW'[seat]} ", *suits, TemplatePart(PartKind.REPLACE, text=" ")]


def pbn(event: str, date: str, titles: Sequence[str] = ("",), pars: Sequence[tuple[int, str]] = ()) -> Template:
    """A record in Portable Bridge Notation. If there are several titles, the column `VALUES` chooses one.

    Solved boards have `pars`: each score and contract that the column `PAR` may choose.
    """

    def tag(name: str, *value: str | TemplatePart) -> Template:
        return [f'[{name} "', *value, '"]\n']

    hands = [part for seat in range(4) for part in (*dotted(seat), " ")][:-1]
    solved = choice(PAR, (f'[OptimumScore "NS {score}"]\n[ParContract "{contract}"]\n' for score, contract in pars))
    solved += tag("OptimumResultTable", r"Declarer;Denomination\2R;Result\2R")
    for declarer, seat in _DECLARERS.items():
        for name, strain in STRAINS.items():
            solved += [f"{declarer} {name:>2} ", number(TRICKS + 4 * strain + seat, 2), "\n"]
    return [
        *tag("Event", _pbn_string(event)),
        *tag("Site", "-"),
        *_one_of([f'[Description "{_pbn_string(title)}"]\n' if title else "" for title in titles]),
        *tag("Date", date),
        *tag("Board", number(BOARD)),
        *(part for name in ("West", "North", "East", "South") for part in tag(name, "-")),
        *tag("Dealer", *choice(DEALER, "NESW")),
        *tag("Vulnerable", *choice(VULNERABLE, VULNERABILITIES)),
        *tag("Deal", "N:", *hands),
        *(part for name in ("Declarer", "Contract", "Result") for part in tag(name, "?")),
        *(solved if pars else ()),
        "\n",
    ]


def lin() -> Template:
    """A line of Bridge Base Online's format, in which South comes first."""
    hands: Template = []
    for seat in (2, 3, 0, 1):
        for suit, letter in enumerate("SHDC"):
            hands += [letter, TemplatePart(PartKind.HOLDING, _column(seat, suit))]
        hands.append(",")
    return [
        *("qx|o", number(BOARD), "|pn|South,West,North,East|md|", *choice(DEALER, "3412"), *hands[:-1]),
        *("|rh||ah|Board ", number(BOARD), "|sv|", *choice(VULNERABLE, "oneb"), "|pg||\n"),
    ]


def sheet(seats: Sequence[int], titles: Sequence[str], pars: Sequence[tuple[int, str]] = ()) -> Template:
    """A board for players to bid from. `titles` and `pars` are as in `pbn`."""
    names = [name.title() for name in SEATS]
    lines: Template = ["Board ", number(BOARD), ", dealer ", *choice(DEALER, names), ", vulnerable: "]
    shown = [f", {_CONTROL.sub(' ', title.strip())}" if title.strip() else "" for title in titles]
    lines += [*choice(VULNERABLE, VULNERABILITIES), *_one_of(shown), "\n"]
    lines += ["".join(f"{names[seat]:<30}" for seat in seats).rstrip() + "\n"]
    for suit, letter in enumerate("SHDC"):
        for seat in seats:
            lines += [f"{letter}  ", TemplatePart(PartKind.CELL, _column(seat, suit), 0 if seat == seats[-1] else 27)]
        lines.append(TemplatePart(PartKind.REPLACE, text="\n"))
    if pars:
        lines += ["\n ", *(f"{name:>3}" for name in STRAINS), "\n"]
        for declarer, seat in _DECLARERS.items():
            lines += [declarer, *(number(TRICKS + 4 * strain + seat, 3) for strain in STRAINS.values()), "\n"]
        lines += choice(PAR, (f"Par: {contract}, NS {score:+}\n" for score, contract in pars))
    return [*lines, "\n"]


def _one_of(texts: Sequence[str]) -> Template:
    return choice(VALUES, texts) if len(texts) > 1 else list(texts)


def _pbn_string(text: str) -> str:
    """Escape a tag's value, and replace its control characters. If it is too long for a line, cut out its middle."""
    letters = ["\\" + letter if letter in '\\"' else letter for letter in _CONTROL.sub(" ", text.rstrip("\n"))]
    if sum(map(len, letters)) > _MOST_TAG_CHARACTERS:
        ends = (_MOST_TAG_CHARACTERS - 3) // 4  # an escaped letter takes two characters
        letters[ends:-ends] = ["..."]
    return "".join(letters)


def _column(seat: int, suit: int) -> int:
    return 1 + 4 * seat + suit
