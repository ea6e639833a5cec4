"""Ways to value one suit of a hand, each as a table over all holdings."""

import functools
from collections.abc import Callable

from cardsim.games.bridge.notation import ALL_RANKS, write_holding
from cardsim.query.compiling.graph import pack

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
    """The losing trick count. `cards` are a suit's ranks, from the top."""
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


@functools.cache
def table_of(evaluator: Callable[[str], int]) -> bytes:
    """An evaluator's value for each holding. None looks below the eight, so lower cards are only counted."""
    by_class = [[evaluator(write_holding(high << 6 | (1 << low) - 1)) for low in range(7)] for high in range(128)]
    return pack(by_class[holding >> 6][(holding & 63).bit_count()] for holding in range(ALL_RANKS + 1))
