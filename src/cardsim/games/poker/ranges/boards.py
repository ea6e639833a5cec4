"""Patterns for boards, such as `Kx7y2z` or `K72r`. They are ProPokerTools' patterns, with a shorthand for flops."""

import re

from cardsim.games.poker.notation.cards import RANK, pasted
from cardsim.games.poker.ranges.expansion import BOARD
from cardsim.games.poker.ranges.reading import read_range
from cardsim.games.poker.ranges.weighted import Range
from cardsim.text.located import Text

_SUITS = {"r": "xyz", "ss": "xxy", "m": "xxx"}
_LATER_CARD = rf" *(?:(?:{RANK}|\*)[shdc]?)"
_SHORTHAND = re.compile(
    rf"(?<![^\s,;:!(])(?P<flop>(?:{RANK}|\*){{3}}) ?(?P<suits>r|ss|m)"
    rf"(?P<later>(?:{_LATER_CARD}){{0,2}})(?![^\s,;:!)@])",
    re.IGNORECASE,
)


def read_board_pattern(text: Text) -> Range:
    """The boards that fit a pattern. It describes the flop, or as many cards as its longest item has."""
    text = pasted(text)
    if (spelt := without_shorthand(text.value)) != text.value:
        text = Text.of(text.source._replace(content=spelt, original=None, line=text.line))
    return read_range(text, BOARD)


def without_shorthand(pattern: str) -> str:
    """Write out the letters for a rainbow flop, one with two of a suit, and one with a single suit.

    >>> without_shorthand("K72r, A**m!AK"), without_shorthand("K72ss As")
    ('(K72:xyz), (A**:xxx)!AK', '(K72As:xxy)')
    """
    return _SHORTHAND.sub(
        lambda item: f"({item['flop']}{item['later'].replace(' ', '')}:{_SUITS[item['suits'].lower()]})", pattern
    )
