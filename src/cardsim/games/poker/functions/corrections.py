"""The calls whose results an earlier cardsim got wrong.

Stored work is found by the spelling of its calls. These are spelt differently, so that wrong work is not used again.
"""

import re

from cardsim.games.poker.variants import Variant
from cardsim.model.cards import SUIT_SYMBOLS

_MARK = " corrected"
_SUIT = f"[shdc{SUIT_SYMBOLS}]"


def respell_straight_draw(variant: Variant, call: str) -> str:
    """It counted a rank that makes a better straight on the board, and one of which the player holds all four."""
    wrong = variant.hole == 6 or (variant.hole == 2 and call.endswith("turn)"))
    return call + _MARK * wrong


def respell_in_range(variant: Variant, call: str) -> str:
    """Some macros, and spans in brackets that name a suit, were not read as ProPokerTools reads them.

    `$2g` took two separate gaps, and others took all the cards of a long Omaha hand in place of four. A suit's letter
    could take the suit of such a span, and one just after the bracket was not a further card.
    """
    macros = r"\$(?:[012]g|ss)" if variant.board and variant.hole > 4 else r"\$2g"
    written = call.lower().removeprefix("in_range")
    span = rf"\[(?:10|\w){_SUIT}[+-][^\[\],]*+\]"
    suited = re.search(span + _SUIT, written) or (re.search(span, written) and re.search("[w-z]", written))
    return call + _MARK * bool(re.search(macros, written) or suited)
