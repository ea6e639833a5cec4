"""Lines that have a deal and its 20 double-dummy results: GIB's form, and that of DealerV2's library tools."""

import re
from collections.abc import Iterator, Mapping, Sequence

from cardsim.games.bridge.deal_files.hands import UNKNOWN_TRICKS, ParsedDeal, read_hands
from cardsim.text.located import Text, plain

_FLAGS = re.IGNORECASE | re.VERBOSE | re.MULTILINE
_HAND = r"(?:[-\w]{0,26}+\.){3}[-\w]{0,26}+"
_GIB = rf"({_HAND}) [ \t]++ ({_HAND}) [ \t]++ ({_HAND}) [ \t]++ ({_HAND}) [ \t]*+ : [ \t]*+"
_LISTED = rf"n[ \t]++({_HAND}) [ \t]++e[ \t]++({_HAND}) [ \t]++s[ \t]++({_HAND}) [ \t]++w[ \t]++({_HAND}) [ \t]*+ ;"
_SOLVED_LINE = re.compile(rf"^[ \t]*+ (?: {_GIB} [-0-9A-F]{{10}} | {_LISTED} (?:[ \t,;]*+[0-9]++){{19}} )", _FLAGS)
_LINE = re.compile(rf"(?:\#|//).* | {_GIB} (?P<digits>.*) | {_LISTED} (?P<numbers>.*) | (?P<other>\S.*)", _FLAGS)
_GIB_DIGITS = re.compile("[-0-9A-D]{20}", re.IGNORECASE | re.ASCII)
_COUNT = re.compile("0?[0-9]|1[0-3]")

_GIB_PLACES = [4 * strain + place for strain in (1, 2, 3, 4, 0) for place in (1, 0, 3, 2)]
"""For each entry of a table of tricks, its digit. GIB has notrump first, and East, North, West and South declaring."""
_LISTED_PLACES = [5 * seat + strain for strain in (3, 2, 1, 0, 4) for seat in range(4)]
"""Likewise for a list, which has North's tricks from clubs up to notrump, then East's, and so on."""


def recognises(text: Text) -> bool:
    """Whether some line is a deal with its tricks."""
    return bool(_SOLVED_LINE.search(plain(text.value)))


def read(text: Text) -> Iterator[ParsedDeal]:
    """The deal on each line that is not blank or a comment."""
    for match, at in text.plain().find_all(_LINE):
        if match.lastgroup == "other":
            raise at.error(f"{at.quoted} is not a solved deal, as other lines are: it needs four hands and 20 results")
        if match.lastgroup == "digits":
            west, north, east, south = match.group(1, 2, 3, 4)
            yield read_hands([north, east, south, west], at)._replace(tricks=_gib_tricks(match["digits"].strip(), at))
        elif match.lastgroup == "numbers":
            yield read_hands(match.group(6, 7, 8, 9), at)._replace(tricks=_listed_tricks(match["numbers"], at))


def gib_line(hands: Sequence[str], tricks: Mapping[int, int]) -> str:
    """Write a deal in GIB's form. The hands start with North's, and `tricks` has those entries that are known."""
    digits = ["-"] * 20
    for entry, taken in tricks.items():
        digits[_GIB_PLACES[entry]] = f"{abs(13 * (entry % 2) - taken):X}"
    return f"{' '.join([hands[3], *hands[:3]])}:{''.join(digits)}\n"


def _gib_tricks(digits: str, at: Text) -> list[int]:
    """Each of GIB's digits is North-South's tricks, whoever declares."""
    if not _GIB_DIGITS.fullmatch(digits):
        raise at.error("after the colon this deal needs 20 digits from 0 to D, with - for one that is unknown")
    return [
        UNKNOWN_TRICKS if digits[place] == "-" else abs(13 * (entry % 2) - int(digits[place], 16))
        for entry, place in enumerate(_GIB_PLACES)
    ]


def _listed_tricks(written: str, at: Text) -> list[int]:
    numbers = written.replace(",", " ").replace(";", " ").split()
    if len(numbers) != 20 or not all(map(_COUNT.fullmatch, numbers)):
        raise at.error("after the semicolon this deal needs 20 numbers from 0 to 13, with commas between them")
    tricks = [int(numbers[place]) for place in _LISTED_PLACES]
    return tricks if any(tricks) else [UNKNOWN_TRICKS] * 20
