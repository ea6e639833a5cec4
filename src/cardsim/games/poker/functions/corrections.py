"""Keep the wrong results of an earlier cardsim from being reused.

Stored work is found by the spelling of its calls. A call whose result has been corrected gets a mark added to its
spelling, so that work which was stored before the correction no longer matches.
"""

import re

from cardsim.games.poker.variants import Variant
from cardsim.model.cards import SUIT_SYMBOLS

_MARK = " corrected"
_SUIT = f"[shdc{SUIT_SYMBOLS}]"


def respell_straight_draw(variant: Variant, call: str) -> str:
    """Mark the calls of `straight_draw` that could count a false out.

    That was a rank which puts a better straight on the board itself, or one of which the player holds all four cards.
    """
    wrong = variant.hole == 6 or (variant.hole == 2 and call.endswith("turn)"))
    return call + _MARK * wrong


def respell_in_range(variant: Variant, call: str) -> str:
    """Mark the calls of `in_range` with a pattern that was not read as ProPokerTools reads it.

    - `$2g` allowed two separate gaps.
    - The rundowns and `$ss` tested all the cards of a five or six-card Omaha hand, and not any four of them.
    - A suit variable could take the suit of a span in brackets, such as `[Tc-]`.
    - A suit just after such a span was not read as a further card.
    """
    macros = r"\$(?:[012]g|ss)" if variant.board and variant.hole > 4 else r"\$2g"
    written = call.lower().removeprefix("in_range")
    span = rf"\[(?:10|\w){_SUIT}[+-][^\[\],]*+\]"
    suited = re.search(span + _SUIT, written) or (re.search(span, written) and re.search("[w-z]", written))
    return call + _MARK * bool(re.search(macros, written) or suited)
