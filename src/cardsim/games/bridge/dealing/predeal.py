"""Cards and suit lengths that are fixed before the deal."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from cardsim.errors import did_you_mean
from cardsim.games.bridge.notation import (
    ALL_RANKS,
    SEATS,
    SMALL_RANKS,
    SUITS,
    hand_of,
    rank_bit,
    split_hand,
    write_holding,
)
from cardsim.model.cards import SUIT_SYMBOLS, VALUE_LETTERS, Card, Suit
from cardsim.query.parsing.tokens import Tokens
from cardsim.text.entry import whole_number
from cardsim.text.located import Text
from cardsim.text.warnings import note, warn

_ANY_CASE = re.IGNORECASE | re.ASCII
_RANK = re.compile(f"10|[{VALUE_LETTERS}X]", _ANY_CASE)
_RANKS = re.compile(f"(?:{_RANK.pattern})++", _ANY_CASE)
_HOLDING = re.compile(f"[SHDC{SUIT_SYMBOLS}](?:{_RANK.pattern})*+", _ANY_CASE)
_HAND = re.compile(rf"[\w-]*+\.[\w.-]*+|(?:[SHDC](?:{_RANK.pattern}|-)*+){{2,4}}+(?![\w.])", _ANY_CASE)
"""What may be a whole hand in one word: `AK32.Q2.JT98.765` or `SAK32HQ2DJT98C765`."""


@dataclass
class Predeal:
    """What the predeal statements have fixed so far."""

    holdings: list[int] = field(default_factory=lambda: [0] * 16)
    """The named cards."""
    lengths: dict[int, int] = field(default_factory=dict)
    """The fixed suit lengths, by the holding's number."""
    small_cards: dict[int, int] = field(default_factory=dict)
    """By the holding's number, how many cards were written `x`. It gets at least that many more below the ten."""
    at: Text | None = None
    """The text of the last item, at which an error about the whole predeal points."""

    def __bool__(self) -> bool:
        return any(self.holdings) or bool(self.counted_holdings)

    def copy(self) -> "Predeal":
        """A copy to which more items can be added."""
        return Predeal(list(self.holdings), dict(self.lengths), dict(self.small_cards), self.at)

    @property
    def counted_holdings(self) -> set[int]:
        """The numbers of the holdings that have a fixed length or an `x`."""
        return {*self.lengths, *self.small_cards}

    @property
    def pack(self) -> list[int]:
        """Each suit's cards that are left to deal."""
        return [ALL_RANKS - sum(self.holdings[suit::4]) for suit in range(4)]

    @property
    def rooms(self) -> list[int]:
        """How many more cards each seat takes."""
        return [13 - sum(holding.bit_count() for holding in hand_of(self.holdings, seat)) for seat in range(4)]

    def read_all(self, text: Text, seat: int | None = None) -> None:
        """Read a text that consists only of predeal items or, if a seat is given, only of that seat's holdings."""
        tokens = Tokens(text)
        if seat is None:
            self.read(tokens, ())
        else:
            self._read_holdings(tokens, seat, ())
        if tokens.next.kind != "end":
            raise self._not_an_item(tokens)

    def read(self, tokens: Tokens, variables: Container[str]) -> None:
        """Add the items that come next: `south SAK, HQx`, `south AK32.Q2.JT98.765`, or `spades(north) == 5`."""
        first = tokens.next
        while True:
            word = tokens.next.text
            if word.value in SEATS:
                self._read_holdings(tokens, SEATS[tokens.advance().text.value], variables)
            elif word.value in SUITS and tokens.after_next.kind == "(":
                self._read_length(tokens)
            elif tokens.next is first:
                raise self._not_an_item(tokens)
            else:
                return
            tokens.take(",")

    def _read_holdings(self, tokens: Tokens, seat: int, variables: Container[str]) -> None:
        """Read a seat's cards: a whole hand in one word, or a list of holdings. A script's variable ends the list."""
        first = tokens.next
        if hand := _next_hand(tokens):
            while tokens.next.kind != "end" and tokens.next.text.start < hand.stop:
                tokens.advance()
            suits = split_hand(hand.value)
            if not suits or not all(_RANKS.fullmatch(ranks) for ranks in suits if ranks):
                raise hand.error(f"{hand.quoted} is not a hand: write four suits, spades first, as in AK32.Q2.JT98.765")
            for suit, ranks in zip("SHDC", suits, strict=True):
                self._add(seat, suit, ranks, hand)
            if (cards := sum(len(_RANK.findall(ranks)) for ranks in suits)) == 12:
                warn(hand, "short hand", f"{hand.quoted} has {cards} cards, so the last is dealt at random")
            return
        while _HOLDING.fullmatch((word := tokens.next.text).value) and word.value not in variables:
            if tokens.after_next.kind == "=":
                break
            word = _take_holding(tokens, variables)
            self._add(seat, word.value[0], word.value[1:], word)
            tokens.take(",")
        if tokens.next is first or word.value[:1] in tuple(SUIT_SYMBOLS):
            raise self._not_an_item(tokens)

    def _add(self, seat: int, suit_mark: str, ranks: str, at: Text) -> None:
        """Give a seat some ranks of a suit, and check that the predeal is still possible."""
        self.at, suit = at, Card.from_letters("2", suit_mark).suit
        holding = 4 * seat + suit
        for rank in _RANK.findall(ranks):
            if rank in "xX":
                self.small_cards[holding] = self.small_cards.get(holding, 0) + 1
                continue
            card = Card.from_letters(rank, suit_mark)
            if not self.pack[suit] & rank_bit(card):
                raise at.error(f"with {at.quoted} the predeal gives the {card.name} twice")
            self.holdings[holding] |= rank_bit(card)
        if self._open_places(seat) < 0:
            raise at.error(f"with {at.quoted} the predeal gives {list(SEATS)[seat]} more than 13 cards")
        small_cards_wanted = sum(self.small_cards.get(own, 0) for own in range(suit, 16, 4))
        if small_cards_wanted > (self.pack[suit] & SMALL_RANKS).bit_count():
            too_many = f"more than eight {suit.name.lower()} below the ten"
            raise at.error(f"with {at.quoted} the predeal gives {too_many}: an x is a card from 2 to 9")

    def _open_places(self, seat: int) -> int:
        """How many of a seat's cards are neither named nor written `x`."""
        return self.rooms[seat] - sum(self.small_cards.get(4 * seat + suit, 0) for suit in range(4))

    def note_open_suits(self) -> None:
        """Tell the user that a suit written with `x` may get more cards, if the hand still has room for some."""
        for holding in self.small_cards:
            if self.at and holding not in self.lengths and self._open_places(holding // 4):
                seat, suit, written = list(SEATS)[holding // 4], Suit(holding % 4).name.lower(), self._written(holding)
                meaning = f"{seat} has at least {written} in {suit}, and may get more"
                note(self.at.source.file, f"{meaning}; for just those, also predeal '{suit}({seat}) == {len(written)}'")
                return

    def _written(self, holding: int) -> str:
        return write_holding(self.holdings[holding]) + "x" * self.small_cards.get(holding, 0)

    def _read_length(self, tokens: Tokens) -> None:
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
        """The error for the next token, which cannot be part of a predeal."""
        kind, word = tokens.next
        if kind == "end":
            return tokens.unexpected("a seat and its cards, such as 'south SAK, HQ2'")
        word = _next_hand(tokens) or word
        if _HOLDING.fullmatch(word.value) or _HAND.fullmatch(word.value):
            return word.error(f"the predeal needs a seat before {word.quoted}, as in 'south {word.value}'")
        hint = (
            did_you_mean(word.value, SEATS)
            or ": write the suit, then its ranks, as in SAKT2; or a whole hand with dots, as in AK32.Q2.JT98.765"
        )
        return word.error(f"{word.quoted} in the predeal is neither a seat nor a holding{hint}")

    def describe(self) -> list[str]:
        """A phrase for each predealt hand and length, for the scenario's summary."""
        if not (any(self.holdings) or self.counted_holdings):
            return []
        hands = {name: list(map(self._written, hand_of(range(16), seat))) for name, seat in SEATS.items()}
        parts = [f"{name} holds {'.'.join(hand)}" for name, hand in hands.items() if any(hand)]
        lengths = self.lengths.items()
        return parts + [f"{list(SEATS)[at // 4]} has {n} in {Suit(at % 4).name.lower()}" for at, n in lengths]


def _next_hand(tokens: Tokens) -> Text | None:
    """The text that comes next, if it looks like a hand in one word."""
    source, start, _ = tokens.next.text
    match = _HAND.match(source.content, start)
    return match and Text(source, *match.span())


def _take_holding(tokens: Tokens, variables: Container[str]) -> Text:
    """Take the tokens of one holding. After a suit symbol its ranks may be spaced out, `♠ A K 10`, or be a dash."""
    first = last = tokens.advance().text
    while first.value[0] in SUIT_SYMBOLS and tokens.after_next.kind != "=":
        word = tokens.next.text
        fits = _RANKS.fullmatch(word.value) or (word.value == "-" and last.value in SUIT_SYMBOLS)
        if not fits or word.value in variables or word.source.content[last.stop : word.start].strip(" \t"):
            break
        last = tokens.advance().text
    return first.through(last)
