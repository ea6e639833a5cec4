"""Evaluators: functions that value one suit of a hand.

An evaluator takes the ranks from the top, such as "AQT2", or "" for a void, and returns an integer. It runs only while
a scenario is planned, to fill a table with an entry for every holding.
"""

import functools
from collections.abc import Callable

from cardsim.games.bridge.notation import ALL_RANKS, write_holding
from cardsim.query.compiling.graph import pack

# The holdings with 0, 1, 2 and up to 6 half losers, by their top three cards.
_HALF_LOSERS = {
    cards: halves
    for halves, holdings in enumerate(
        (
            "- A AK AKQ",
            "K AQ AKJ AQJ",
            "Q J T x AJ AT Ax KQ KJ KT Kx AKT AKx AQT AQx KQJ KQT KQx",
            "AJT KJT",
            "QJ QT Qx JT Jx Tx xx AJx ATx Axx KJx KTx Kxx QJT QJx",
            "QTx Qxx",
            "JTx Jxx Txx xxx",
        )
    )
    for cards in holdings.split()
}


def losers(cards: str) -> int:
    """The losing trick count: how many of the ace, king and queen are missing, up to the suit's length."""
    places = min(len(cards), 3)
    return places - sum(honour in cards for honour in "AKQ"[:places])


def modern_losers(cards: str) -> int:
    """DealerV2's `ltc`: losers in half steps, times 100, by the top three cards."""
    return 50 * _HALF_LOSERS["".join(card if card.isalpha() else "x" for card in cards[:3]) or "-"]


def quality(cards: str) -> int:
    """Kaplan and Rubens' suit quality, times 100."""
    ace, king, queen, jack, ten, nine, eight = (rank in cards for rank in "AKQJT98")
    honours, tenths = ace + king + queen + jack, 4 * ace + 3 * king + 2 * queen + jack
    if len(cards) >= 7:
        return 10 * len(cards) * (tenths + min(3 - 2 * queen - jack, len(cards) - 6))
    halves = ten * (2 if honours >= 2 or jack else 1) + (nine and (honours == 2 or ten or eight))
    return 5 * len(cards) * (2 * tenths + halves)


def four_cs(cards: str) -> int:
    """A suit's part in Kaplan and Rubens' value of a hand, apart from its shortness."""
    ace, king, queen, jack, ten, nine = (rank in cards for rank in "AKQJT9")
    honours = ace + king + queen + jack
    return (
        quality(cards)
        + 300 * ace
        + king * (50 if len(cards) == 1 else 200)
        + queen * ({1: 25, 2: 75}.get(len(cards), 100) - 25 * (not (ace or king)))
        + jack * {1: 25, 2: 50}.get(ace + king + queen, 0)
        + ten * 25 * (honours == 2 or (honours == 1 and nine))
    )


_IGNORE_SPOT_CARDS = (losers, modern_losers, quality, four_cs)
"""These only count the six cards below the eight, so their tables take a ninth of the calls to make."""


@functools.cache
def table_of(evaluator: Callable[[str], int]) -> bytes:
    """An evaluator's value for each holding, packed for `Graph.look_up`. The values must fit 16 bits."""
    if evaluator not in _IGNORE_SPOT_CARDS:
        return pack(evaluator(write_holding(holding)) for holding in range(ALL_RANKS + 1))
    by_class = [[evaluator(write_holding(high << 6 | (1 << low) - 1)) for low in range(7)] for high in range(128)]
    return pack(by_class[holding >> 6][(holding & 63).bit_count()] for holding in range(ALL_RANKS + 1))
