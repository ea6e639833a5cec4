"""The calls whose results an earlier cardsim got wrong.

Stored work is found by the spelling of its calls. These are spelt differently, so that wrong work is not used again.
"""

import re

from cardsim.games.poker.variants import Variant

_MARK = " corrected"


def respell_straight_draw(variant: Variant, call: str) -> str:
    """It counted a rank that makes a better straight on the board, and one of which the player holds all four."""
    wrong = variant.hole == 6 or (variant.hole == 2 and call.endswith("turn)"))
    return call + _MARK * wrong


def respell_in_range(variant: Variant, call: str) -> str:
    """`$2g` took two separate gaps, and some macros took all the cards of a long Omaha hand in place of four."""
    macros = r"\$(?:[012]g|ss)" if variant.board and variant.hole > 4 else r"\$2g"
    return call + _MARK * bool(re.search(macros, call, re.IGNORECASE))
