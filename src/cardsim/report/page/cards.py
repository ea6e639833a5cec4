"""Draw cards with their suit symbols. The caller's `CardNotation` says where a text has cards."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from cardsim.errors import printable
from cardsim.results.rows import Row

_SYMBOLS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}
_HYPHENATED = re.compile(r"((?<![^\s,])[^\s,-]{1,8}-[^\s,]{1,12}(?![^\s,]))")


class Holding(NamedTuple):
    """One card, or all of a hand's cards in one suit."""

    suit: str
    """`s`, `h`, `d` or `c`."""
    ranks: str


class CardsInText(NamedTuple):
    """The cards that stand between two positions of a text."""

    start: int
    stop: int
    holdings: Sequence[Holding]
    by_suit: bool
    """Whether they are a hand that is written suit by suit, and not single cards."""


class CardNotation(NamedTuple):
    """How the games write cards."""

    find_cards: Callable[[str], Iterable[CardsInText]]
    hand_diagram: Callable[[str, Row], Mapping[str, Sequence[Holding]]]
    """Takes a game's name and a kept deal. It gives the hand at each point of the compass, or nothing."""


def draw_cards_in(text: str, notation: CardNotation) -> Markup:
    """Escape a text, and draw the cards in it."""
    text, done = printable(text), 0
    pieces: list[str] = []
    for cards in notation.find_cards(text):
        pieces += [_keep_words_whole(text[done : cards.start]), _draw(cards)]
        done = cards.stop
    return Markup().join([*pieces, _keep_words_whole(text[done:])])


def draw_holding(holding: Holding) -> Markup:
    """The suit's symbol followed by the ranks, or by a dash if there are none."""
    return Markup('<i class="{}">{}</i>{}').format(holding.suit, _SYMBOLS[holding.suit], holding.ranks or "\N{EM DASH}")


def _keep_words_whole(text: str) -> Markup:
    """Escape a text, and keep the browser from breaking a line within a span of hands, such as `AQs-A2s`."""
    whole = Markup('<span class="word">{}</span>')
    return Markup().join(
        whole.format(part) if place % 2 else part for place, part in enumerate(_HYPHENATED.split(text))
    )


def _draw(cards: CardsInText) -> Markup:
    if cards.by_suit:
        return Markup('<span class="hand">{}</span>').format(Markup(" ").join(map(draw_holding, cards.holdings)))
    return Markup("".join(map(_draw_card, cards.holdings)))


@functools.cache
def _draw_card(card: Holding) -> Markup:
    return Markup('<b class="card {}">{}{}</b>').format(card.suit, card.ranks, _SYMBOLS[card.suit])
