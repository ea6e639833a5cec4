"""Read whole deals from a PBN file, or from dealer's one-line output."""

import array
import re
from collections.abc import Iterator, Sequence

from cardsim.games.bridge.notation import ALL_RANKS, SEATS, read_holding
from cardsim.model.cards import Card, Suit
from cardsim.model.errors import plural, quote
from cardsim.model.text import Text

_IS_PBN = re.compile(r'(?m)^\W*\[\s*\w+\s+"')
_PBN = re.compile(r'\[\s*(\w+)\s+"((?:[^"\\\n]|\\.)*)"\s*\]|\{[^}]*\}|(?m:^%|;).*|(?P<broken>\[\s*(?i:Deal)\b.*)')
_PBN_DEAL = re.compile(r"\s*([NESW]):(.*)", re.IGNORECASE)
_ONE_LINE = re.compile(
    r"[ \t]*n\s+(\S+)[\s,]+e\s+(\S+)[\s,]+s\s+(\S+)[\s,]+w\s+((?:[^\s.]*\.){3}[^\s,]*).*"
    r"|[ \t]*(?P<pbn>[NESW]:.*)"
    r"|[ \t]*(?:Generated|Produced|Initial random seed|Time needed|#|//).*"
    r"|(?P<other>.*\S.*)",
    re.IGNORECASE,
)


def read_deals(text: Text) -> bytes:
    """16 holdings of 16 bits for each deal."""
    holdings = array.array("h")
    for hands, at in _pbn_hands(text) if _IS_PBN.search(text.value) else _line_hands(text):
        holdings.extend(_deal(hands, at))
    if not holdings:
        raise text.error("there are no deals here: give PBN with Deal tags, or lines as 'printoneline' writes them")
    return holdings.tobytes()


def _pbn_hands(text: Text) -> Iterator[tuple[Sequence[str], Text]]:
    hands: Sequence[str] = ()
    for match, at in text.find_all(_PBN):
        if match["broken"]:
            raise at.error(f'{at.quoted} is not a PBN tag: write [Deal "N:..."], with plain quotes, on one line')
        if (match[1] or "").lower() == "deal":
            hands = hands if hands and match[2] == "#" else _from_north(match[2], at)  # '#' repeats the last value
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
        if hand == "-" and missing is None:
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
