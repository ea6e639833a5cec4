"""Four hands side by side, with a line for each suit."""

import re

from cardsim.games.bridge.notation import SEATS
from cardsim.text.located import Text

DIAGRAM = r"[0-9]++\.[ \t]*+ (?:\n[-0-9AKQJT \t]++$){4}"
"""What `printall` prints, as a verbose pattern."""
SHEET = r"Board[ ][0-9]++,.* \n (?:(?:North|East|South|West)[ ]*+){4} (?:\n[SHDC][ ].*+){4}"
"""What `export --format sheets` prints."""

_GAP = re.compile(r"\s{2,}|\t")
_FULL_COLUMN = 10
"""A suit of this many cards fills its column, and runs into the next hand's without a gap."""


def read_diagram(diagram: Text) -> list[str]:
    """The dotted hands of a `DIAGRAM`, from North."""
    lines = [[cell.split() for cell in _GAP.split(line.strip())] for line in diagram.value.split("\n")[1:]]
    hands = []
    for _ in SEATS:
        if not all(lines):
            raise diagram.error("this diagram lacks a suit: it needs four hands side by side, with - for a void")
        suits = [cells.pop(0) for cells in lines]
        longest = max(range(4), key=lambda suit: len(suits[suit]))
        length = 13 - sum(len(cards) for suit, cards in enumerate(suits) if suit != longest and cards != ["-"])
        if len(suits[longest]) > length >= _FULL_COLUMN:
            lines[longest].insert(0, suits[longest][length:])
            del suits[longest][length:]
        hands.append(".".join(map("".join, suits)))
    if any(lines):
        raise diagram.error("this diagram has more than four columns")
    return hands


def read_sheet(sheet: Text) -> list[str]:
    """The hands of a `SHEET`, from North, with their suits named."""
    _, heading, *lines = sheet.value.split("\n")
    columns = [re.findall("[SHDC][^SHDC]*", line) for line in lines]
    seats = heading.lower().split()
    if sorted(seats) != sorted(SEATS) or any(len(cells) != 4 for cells in columns):
        raise sheet.error("this board needs a column for each of the four seats")
    return ["".join(cells[seats.index(seat)] for cells in columns) for seat in SEATS]
