"""Find the cards in the text of results, so that `report.html` can draw them without knowing any game."""

import re
from collections.abc import Iterator, Mapping

from cardsim.report.page.cards import CardNotation, CardsInText, Holding
from cardsim.results.rows import Row

_SUITS = "shdc"
_SEATS = ("north", "east", "south", "west")
_RANKS = "[2-9TJQKA]*"
_CARDS_OR_HAND = re.compile(rf"(?<![^\s,])(?:(?P<cards>(?:[02-9TJQKA][shdc])+)|{_RANKS}(?:\.{_RANKS}){{3}})(?![^\s,])")


def find_cards(text: str) -> Iterator[CardsInText]:
    """Each word that is all cards, such as `AsKh`, or a bridge hand, such as `AK3.Q2.JT98.7654`.

    >>> [found.holdings for found in find_cards("Th v AKs")]
    [[Holding(suit='h', ranks='10')]]
    """
    for word in _CARDS_OR_HAND.finditer(text):
        if cards := word["cards"]:
            pairs = zip(cards[::2], cards[1::2], strict=True)
            holdings = [Holding(suit, "10" if rank in "T0" else rank) for rank, suit in pairs]
        else:
            holdings = _holdings(word[0])
        yield CardsInText(word.start(), word.end(), holdings, by_suit=not cards)


def hand_diagram(game: str, deal: Row) -> Mapping[str, list[Holding]]:
    """The four hands of a kept bridge deal. The deals of other games have no diagram."""
    return {seat: _holdings(deal[seat]) for seat in _SEATS} if game == "bridge" else {}


def _holdings(hand: str) -> list[Holding]:
    return [Holding(suit, ranks) for suit, ranks in zip(_SUITS, hand.split("."), strict=True)]


CARD_NOTATION = CardNotation(find_cards, hand_diagram)
