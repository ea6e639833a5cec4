"""Bridge Base Online's LIN files and handviewer links. A link is only read as text: nothing is downloaded."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from cardsim.games.bridge.deal_files.hands import ParsedDeal, read_hands
from cardsim.text.located import Text
from cardsim.text.warnings import warn

_BAR = r"(?:\||%(?:25)?7C)"
"""LIN's separator, which a link or a web page may have encoded once or twice."""
_DEAL_FIELD = rf"(?:(?<![^\s|='\"])|(?<=7C)|(?<=%3D)) md{_BAR} (?P<hands>(?:(?!{_BAR})[^|]){{0,1000}}+)"
_LINK_START = r"(?:https?://|handviewer(?:\.html)?\?)"
_LINK = rf"{_LINK_START} [^\s?]*+ \??+ (?:(?!{_LINK_START}).)*+"
"""A link runs to the end of its line, or to the next link, since the LIN in it may have blanks."""
_RANKS = "[2-9TJQKA]{0,13}+"
_DOTTED = rf"(?=[2-9TJQKA.]{{16}}) {_RANKS} (?:\.{_RANKS}){{3}} (?!\.)"
_STRAY_HANDS = rf"(?:S{_RANKS}H{_RANKS}D{_RANKS}C{_RANKS},){{2}} | {_DOTTED} [\s,]++ (?:[ESW]\s)? {_DOTTED}"
_FLAGS = re.IGNORECASE | re.VERBOSE

_TOKEN = re.compile(rf"{_DEAL_FIELD} | (?P<link>{_LINK}) | (?P<stray>{_STRAY_HANDS})", _FLAGS)
_FIELD = re.compile(_DEAL_FIELD, _FLAGS)
_SEAT_IN_LINK = re.compile(r"""[?&]([nesw])=([^&\s"'<>#\])]*+)""", re.IGNORECASE)
_SIGN_OF_LIN = re.compile(rf"md{_BAR} | \A\s*+https?:// | handviewer(?:\.html)?\? | [?&][nesw]=[SHDC]", _FLAGS)
_PRINTED_DEAL = re.compile(r"(?im)^[ \t]*+(?:n\s++|[NESW]:[- ]*+)(?:[\w-]*+\.){3}")


def recognises(text: Text) -> bool:
    """Whether a text has LIN or links, other than as remarks beside printed deals."""
    return bool(_SIGN_OF_LIN.search(text.value)) and not _PRINTED_DEAL.search(text.value)


def read(text: Text) -> Iterator[ParsedDeal]:
    """The deal of each `md` field, and of each link that gives hands as `n=`, `e=`, `s=` and `w=`."""
    for match, at in text.plain().find_all(_TOKEN):
        if match["stray"]:
            raise at.error("these hands are neither in a link nor in LIN's 'md|...|', so a deal here is damaged")
        yield from _read_link(at) if match["link"] else [_read_field(match["hands"], at)]


def _read_field(value: str, at: Text) -> ParsedDeal:
    """Read an `md` field: the dealer's number, then South's, West's, North's and perhaps East's hand."""
    hands = "".join(_decoded(value).split()).lstrip("01234").rstrip(",").split(",")
    if len(hands) > 4:
        raise at.error(f"{at.quoted} has {len(hands)} hands: write South's, West's, North's and East's")
    south, west, north, east = (*hands, "", "", "")[:4]
    return read_hands([north, east, south, west], at)


def _read_link(link: Text) -> Iterator[ParsedDeal]:
    fields = [_read_field(match["hands"], at) for match, at in link.find_all(_FIELD)]
    named = _SEAT_IN_LINK.findall(_decoded(link.value.replace("&amp;", "&")))
    hands = {seat.lower(): hand for seat, hand in named}
    yield from fields
    if len(hands) < len(named):
        raise link.error(f"{link.quoted} gives a seat two hands")
    if hands and not fields:
        yield read_hands([hands.get(seat, "") for seat in "nesw"], link)
    elif not fields and link.source.content[link.start - 1 : link.start] in ("", "\n"):
        advice = "cardsim downloads nothing, so save the board as a LIN file, or use a link with 'lin=' or 'n='"
        warn(link, "link without cards", f"{link.quoted} has no cards in it, and is passed over; {advice}")


def _decoded(text: str) -> str:
    return unquote(unquote(text))
