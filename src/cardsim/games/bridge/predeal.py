"""Cards and suit lengths that are fixed before the deal."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from cardsim.games.bridge.notation import ALL_RANKS, SEATS, SUITS, hand_of, rank_bit, write_holding
from cardsim.model.cards import VALUE_LETTERS, Card, Suit
from cardsim.model.entry import whole_number
from cardsim.model.errors import did_you_mean
from cardsim.model.text import Text
from cardsim.query.scanning import SUIT_SIGNS
from cardsim.query.tokens import Tokens

_RANK = re.compile(f"10|[{VALUE_LETTERS}]", re.IGNORECASE)
_RANKS = re.compile(f"(?:{_RANK.pattern})++", re.IGNORECASE)
_HOLDING = re.compile(f"[SHDC{SUIT_SIGNS}](?:{_RANK.pattern})*+", re.IGNORECASE)


@dataclass
class Predeal:
    """What the predeal statements have fixed so far."""

    holdings: list[int] = field(default_factory=lambda: [0] * 16)
    lengths: dict[int, int] = field(default_factory=dict)
    """By the holding's number."""
    at: Text | None = None
    """The last item."""

    def __bool__(self) -> bool:
        return any(self.holdings) or bool(self.lengths)

    @property
    def pack(self) -> list[int]:
        """Each suit's cards that are left to deal."""
        return [ALL_RANKS - sum(self.holdings[suit::4]) for suit in range(4)]

    @property
    def rooms(self) -> list[int]:
        """How many more cards each seat takes."""
        return [13 - sum(holding.bit_count() for holding in hand_of(self.holdings, seat)) for seat in range(4)]

    def read_all(self, text: Text, seat: int | None = None) -> None:
        """Add a text that has nothing but items, or the holdings of a given seat."""
        tokens = Tokens(text)
        if seat is None:
            self.read(tokens, ())
        else:
            self._holdings(tokens, seat, ())
        if tokens.next.kind != "end":
            raise self._not_an_item(tokens)

    def read(self, tokens: Tokens, variables: Container[str]) -> None:
        """Add the items that come next: `south SAK, HQ2`, or `spades(north) == 5`."""
        first = tokens.next
        while True:
            word = tokens.next.text
            if word.value in SEATS:
                self._holdings(tokens, SEATS[tokens.advance().text.value], variables)
            elif word.value in SUITS and tokens.after_next.kind == "(":
                self._length(tokens)
            elif tokens.next is first:
                raise self._not_an_item(tokens)
            else:
                return
            tokens.take(",")

    def _holdings(self, tokens: Tokens, seat: int, variables: Container[str]) -> None:
        first = tokens.next
        while _HOLDING.fullmatch((word := tokens.next.text).value) and word.value not in variables:
            if tokens.after_next.kind == "=":
                break
            word = self.at = _whole_holding(tokens, variables)
            for rank in _RANK.findall(word.value):
                card = Card.from_letters(rank, word.value[0])
                if not self.pack[card.suit] & rank_bit(card):
                    raise word.error(f"with {word.quoted} the predeal gives the {card.name} twice")
                self.holdings[4 * seat + card.suit] |= rank_bit(card)
            if self.rooms[seat] < 0:
                raise word.error(f"with {word.quoted} the predeal gives {list(SEATS)[seat]} more than 13 cards")
            tokens.take(",")
        if tokens.next is first or word.value[:1] in tuple(SUIT_SIGNS):
            raise self._not_an_item(tokens)

    def _length(self, tokens: Tokens) -> None:
        suit, bracket = tokens.advance().text, tokens.advance().text
        if tokens.next.text.value not in SEATS:
            raise tokens.unexpected("a seat")
        holding = 4 * SEATS[tokens.advance().text.value] + SUITS[suit.value]
        tokens.close(bracket)
        tokens.expect("==", "'==', since a predeal can only fix a length; start a test with 'condition'")
        length = whole_number(tokens.expect("word", "a length"), "a suit's length", 0, 13)
        self.at = tokens.since(suit)
        if self.lengths.setdefault(holding, length) != length:
            raise self.at.error(f"this length is already set to {self.lengths[holding]}")

    def _not_an_item(self, tokens: Tokens) -> Exception:
        kind, word = tokens.next
        if kind == "end":
            return tokens.unexpected("a seat and its cards, such as 'south SAK, HQ2'")
        if _HOLDING.fullmatch(word.value):
            return word.error(f"the predeal needs a seat before {word.quoted}, as in 'south {word.value}'")
        hint = did_you_mean(word.value, SEATS) or ": write the suit, then its ranks, as in SAKT2"
        return word.error(f"{word.quoted} in the predeal is neither a seat nor a holding{hint}")

    def describe(self) -> list[str]:
        """Its parts, in words."""
        hands = {name: hand_of(self.holdings, seat) for name, seat in SEATS.items()}
        parts = [f"{name} holds {'.'.join(map(write_holding, hand))}" for name, hand in hands.items() if any(hand)]
        lengths = self.lengths.items()
        return parts + [f"{list(SEATS)[at // 4]} has {n} in {Suit(at % 4).name.lower()}" for at, n in lengths]


def _whole_holding(tokens: Tokens, variables: Container[str]) -> Text:
    """After a suit's sign the ranks may be spaced out along the line, `♠ A K 10`, and a dash is a void."""
    first = last = tokens.advance().text
    while first.value[0] in SUIT_SIGNS and tokens.after_next.kind != "=":
        word = tokens.next.text
        fits = _RANKS.fullmatch(word.value) or (word.value == "-" and last.value in SUIT_SIGNS)
        if not fits or word.value in variables or word.source.content[last.stop : word.start].strip(" \t"):
            break
        last = tokens.advance().text
    return first.through(last)
