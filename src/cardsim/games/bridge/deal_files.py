"""Read whole deals from a PBN file, or from dealer's one-line output."""

import array
import itertools
import re
from collections.abc import Iterator, Sequence

from cardsim.games.bridge.notation import ALL_RANKS, SEATS, read_holding
from cardsim.model.cards import Card, Suit
from cardsim.model.errors import plural, quote
from cardsim.model.text import Text, plain
from cardsim.model.warnings import note

MAX_DEALS = 2_000_000
"""More than the largest file has room for, unless it repeats deals with `#`."""

_IS_PBN = re.compile(r"""(?m)^[^\w\n\[]*+\[\s*+(?:\w++\s*+[^\w\s\]]|(?i:Deal)\b)""")
_DEAL_TAG_START = re.compile(r"\[\s*+Deal\b", re.IGNORECASE)
_PBN = re.compile(
    r"""(?P<deal> \[\s*+(?i:Deal)\b (?:[^][]{0,300}+\]|.*) )
      | "(?:[^"\\\n]|\\.)*+"? | \{[^}]*+\} | (?m:^%|;).*
      | (?P<unclosed> \{ ) | (?P<new_game> \n[^\S\n]*+\n++ )""",
    re.VERBOSE,
)
_DEAL_TAG = re.compile(r'\[\s*Deal\s*"([^"\n]*)"\s*\]', re.IGNORECASE)
_PBN_DEAL = re.compile(r"\s*([NESW])\s*:(.*)", re.IGNORECASE)
_ONE_LINE = re.compile(
    r"""n\s++([^\s,]++)[\s,]++ e\s++([^\s,]++)[\s,]++ s\s++([^\s,]++)[\s,]++ w\s++([^\s,]++).*
          (?:\n-?[0-9]++$)?  # printcompact's value
      | (?P<pbn>[NESW]:.*)
      | (?:Generated|Produced|Initial\ random\ seed|Time\ needed|\#|//).*
      | (?![nesw]\s)[^\s.][^\n.]*+(?=\nGenerated\ [0-9])  # a script's title
      | (?P<other>\S.*)""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)


def read_deals(text: Text) -> bytes:
    """16 holdings of 16 bits for each deal."""
    holdings = array.array("h")
    for hands, at in _pbn_hands(text) if _IS_PBN.search(text.value) else _line_hands(text.plain()):
        holdings.extend(_deal(hands, at))
    if not holdings:
        raise text.error("there are no deals here: give PBN with Deal tags, or lines as 'printoneline' writes them")
    return holdings.tobytes()


def _pbn_hands(text: Text) -> Iterator[tuple[Sequence[str], Text]]:
    starts = _DEAL_TAG_START.finditer(text.source.content, text.start, text.stop)
    if excess := next(itertools.islice(starts, MAX_DEALS, None), None):
        raise Text(text.source, *excess.span()).error(f"a file may have at most {MAX_DEALS:,} deals")
    hands: Sequence[str] = ()
    game_has_deal = False
    for match in _PBN.finditer(text.source.content, text.start, text.stop):
        if match.lastgroup == "new_game":
            game_has_deal = False
        elif match.lastgroup == "unclosed":
            raise Text(text.source, *match.span()).error("this comment is never closed: it needs a }")
        elif match.lastgroup:
            at = Text(text.source, *match.span())
            if not (tag := _DEAL_TAG.fullmatch(plain(match[0]))):
                raise at.error(f'{at.quoted} is not a PBN tag: write [Deal "N:..."], with the deal on one line')
            if tag[1].strip() in ("", "?"):
                note(text.source.file, "games whose Deal tag is empty or '?' are passed over")
                continue
            if game_has_deal:
                note(text.source.file, "Deal tags with no empty line between them are each taken as a deal")
            hands = hands if hands and tag[1] == "#" else _from_north(tag[1], at)  # '#' repeats the last value
            game_has_deal = True
            yield hands, at


def _line_hands(text: Text) -> Iterator[tuple[Sequence[str], Text]]:
    for match, at in text.find_all(_ONE_LINE):
        if match["other"]:
            raise at.error(f"{at.quoted} is not a deal: write 'n HAND e HAND s HAND w HAND', or use PBN")
        if match[1] or match["pbn"]:
            yield match.groups()[:4] if match[1] else _from_north(match["pbn"], at), at


def _from_north(value: str, at: Text) -> list[str]:
    match = _PBN_DEAL.fullmatch(value)
    hands = match[2].split() if match else []
    if not match or len(hands) != 4:
        raise at.error(f"{quote(value)} is not a deal: write the first seat, a colon and four hands")
    first = "NESW".index(match[1].upper())
    return hands[-first:] + hands[:-first]


def _deal(hands: Sequence[str], at: Text) -> list[int]:
    """One hand may be `-`, and then has the cards that are left."""
    holdings, missing = list[int](), None
    for seat, hand in zip(SEATS, hands, strict=True):
        if hand == "-":
            if missing is not None:
                raise at.error("this deal leaves out more than one hand; to deal around known hands, use 'predeal'")
            missing, suits = len(holdings), [0] * 4
        else:
            suits = [read_holding(ranks.strip("-")) for ranks in hand.split(".")]
            if len(suits) != 4 or min(suits) < 0:
                raise at.error(f"{seat}'s {quote(hand)} is not a hand: write four suits, as in AQ8.AQ5.QJT.AQ52")
            if (cards := sum(map(int.bit_count, suits))) != 13:
                raise at.error(f"{seat}'s hand {quote(hand)} has {plural(cards, 'card')}, not 13")
        holdings += suits
    for suit in range(4):
        north, east, south, west = holdings[suit::4]
        if twice := (north | east) & (south | west) | north & east | south & west:
            raise at.error(f"this deal has the {Card(twice.bit_length() + 1, Suit(suit)).name} twice")
        if missing is not None:
            holdings[missing + suit] = ALL_RANKS - north - east - south - west
    return holdings
