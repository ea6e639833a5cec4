"""From four written hands to a deal, for every format."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from cardsim.errors import plural, quote
from cardsim.games.bridge.notation import ALL_RANKS, SEATS, read_holding, split_hand
from cardsim.model.cards import Card, Suit
from cardsim.text.located import Text
from cardsim.text.warnings import note

UNKNOWN_TRICKS = 15
"""In a table of tricks, an entry that the file does not give."""

_FIRST_SEAT = re.compile(r"\s*+([NESW])\s*+:", re.IGNORECASE)
_BEFORE_SPADES = re.compile(r"(?=[S♠♤])", re.IGNORECASE)


class ParsedDeal(NamedTuple):
    """One deal of a file, and where it stands."""

    holdings: Sequence[int] | None
    """The 16 holdings, or None if the file leaves too much of the deal unknown."""
    at: Text
    tricks: Sequence[int] = ()
    """If the format has them, the 20 entries of `BridgeSource.known_tricks`."""


def read_clockwise(value: str, at: Text) -> ParsedDeal:
    """A deal as PBN writes it: the first seat, a colon, and the hands in turn."""
    seat = _FIRST_SEAT.match(value)
    written = value[seat.end() if seat else 0 :]
    hands = written.replace(",", " ").split()
    if len(hands) != 4:  # the suits of a hand may stand apart, if they are named
        hands = [hand for hand in _BEFORE_SPADES.split(written) if hand.strip()]
    if len(hands) != 4:
        raise at.error(f"{quote(value)} is not a deal: write the first seat, a colon and four hands")
    first = "NESW".index(seat[1].upper()) if seat else first_seat_unnamed(at)
    return read_hands(hands[-first:] + hands[:-first], at)


def first_seat_unnamed(at: Text) -> int:
    """Take the first hand of a deal that names no seat to be North's, and say so in a note."""
    note(at.source.file, "where no seat is named, the hands are North's, East's, South's and West's, in that order")
    return 0


def read_hands(hands: Sequence[str], at: Text) -> ParsedDeal:
    """A deal from North's, East's, South's and West's hands. One may be left out, and has the cards that remain."""
    holdings, sizes = list[int](), list[int]()
    for seat, hand in zip(SEATS, hands, strict=True):
        suits = list(map(read_holding, hand.split(".")))  # most hands are plain, and this is the quickest way
        if len(suits) != 4 or min(suits) < 0:
            suits = _read_loose_hand(seat, hand, at)
        holdings += suits
        sizes.append(sum(map(int.bit_count, suits)))
    for suit in range(4):
        north, east, south, west = holdings[suit::4]
        if twice := (north | east) & (south | west) | north & east | south & west:
            raise at.error(f"this deal has the {Card(twice.bit_length() + 1, Suit(suit)).name} twice")
    if len(set(sizes)) == 1:  # a whole deal, or an ending
        return ParsedDeal(holdings if sizes[0] == 13 else None, at)
    for seat, hand, size in zip(SEATS, hands, sizes, strict=True):
        if size not in (0, 13):
            raise at.error(f"{seat}'s hand {quote(hand)} has {plural(size, 'card')}, not 13")
    if sizes.count(0) > 1:
        return ParsedDeal(None, at)
    first = 4 * sizes.index(0)
    holdings[first : first + 4] = [ALL_RANKS - sum(holdings[suit::4]) for suit in range(4)]
    return ParsedDeal(holdings, at)


def _read_loose_hand(seat: str, hand: str, at: Text) -> list[int]:
    """Read a hand that is not simply four dotted suits: it may name its suits, have dashes, or be left out."""
    suits = split_hand(hand) if hand not in ("", "-") else [""] * 4
    holdings = [read_holding(ranks) for ranks in suits or ()]
    if not holdings or min(holdings) < 0:
        advice = "name every card; only 'predeal' takes an x" if "x" in hand.lower() else "write four suits"
        raise at.error(f"{seat}'s {quote(hand)} is not a hand like AQ8.AQ5.QJT.AQ52: {advice}")
    return holdings
