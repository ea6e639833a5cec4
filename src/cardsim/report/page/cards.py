"""Draw the cards in a text with their suits."""

import re

from markupsafe import Markup, escape

from cardsim.errors import printable

_SYMBOLS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}
_RANKS = "[2-9TJQKA]*"
_CARDS_OR_HAND = re.compile(rf"(?<![^\s,])(?:(?P<cards>(?:[02-9TJQKA][shdc])+)|{_RANKS}(?:\.{_RANKS}){{3}})(?![^\s,])")


def with_suits(text: str) -> Markup:
    """Text in which each word that is all cards, `AsKh`, or a bridge hand, `AK3.Q2.JT98.7654`, is drawn.

    >>> with_suits("Ah v <AKs>")
    Markup('<b class="card h">A♥</b> v &lt;AKs&gt;')
    """
    return Markup(_CARDS_OR_HAND.sub(_draw, str(escape(printable(text)))))


def holdings(hand: str) -> list[Markup]:
    """Each suit of a dotted bridge hand, after its symbol."""
    return [
        Markup('<i class="{}">{}</i>{}').format(suit, symbol, ranks or "\N{EM DASH}")
        for (suit, symbol), ranks in zip(_SYMBOLS.items(), hand.split("."), strict=True)
    ]


def _draw(word: re.Match[str]) -> str:
    if not word["cards"]:
        return f'<span class="hand">{" ".join(holdings(word[0]))}</span>'
    cards = zip(word[0][::2], word[0][1::2], strict=True)
    return "".join(
        f'<b class="card {suit}">{"10" if rank in "T0" else rank}{_SYMBOLS[suit]}</b>' for rank, suit in cards
    )
