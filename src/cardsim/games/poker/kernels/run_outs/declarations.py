"""The declarations of the kernels that go through a deal's run-outs.

Here a *packed set* of cards is one 64-bit word, with 16 bits for each suit's holding.
"""

from cardsim.games.poker.kernels.declarations import RankingRules
from cardsim.model.kernel import (
    LANE_BY_LANE,
    Alive,
    Argument,
    Arguments,
    Cache,
    CostlyKernel,
    Inputs,
    LookupTable,
    Output,
    Outputs,
    RecordType,
    Workspace,
)

MOST_RUN_OUTS = 1216
"""Room for the 1,081 pairs of 47 cards, and for whole vectors after them."""
RANGE_EQUITY_DIGITS = 9
WEIGHTED_HAND = RecordType(cards="int64", weight="int64")
"""A packed set and its weight."""


class OverRunOuts(CostlyKernel, RankingRules):
    """The fields that those kernels share."""

    alive = Alive()
    sets = Inputs()
    """Four holdings for the board so far, and then four for each hand."""
    out_of_play = Arguments()
    cards_to_come = Argument()
    suit_classes = Arguments()
    """Suits of one class can be exchanged. They are sorted, so that deals which differ only so share a result."""
    slot_bits = Argument()
    entry_words = Argument()
    cache = Cache()
    """A hash table whose entries are the packed sets followed by the results, and after it the number of entries."""
    key = Workspace(zeroed=False)
    """The current deal's packed sets, and then four words for sorting its suits."""
    run_outs = Workspace("int16", zeroed=False)
    """For each suit, the holding of each finished board; and then for each suit that of each unseen card."""


class EquityOfHands(OverRunOuts):
    """Each player's parts of the pot, summed over all the run-outs."""

    code = "equities:equity_of_hands"
    cost = 1000 * LANE_BY_LANE
    is_omaha = Argument()
    has_low = Argument()
    parts = Arguments()
    """By the number of winners, what each takes of a high or a low half. Where there are no halves, of the pot."""
    totals = Outputs(bits=64)
    strengths = Workspace("int16", zeroed=False)


class EquityAgainstRange(OverRunOuts):
    """One hold'em hand's equity against a range, rounded down to `RANGE_EQUITY_DIGITS` decimals."""

    code = "equities:equity_against_range"
    cost = 10_000 * LANE_BY_LANE
    hand_count = Argument()
    hands = LookupTable(WEIGHTED_HAND)
    equity = Output(bits=32)
    strengths = Workspace("int16", zeroed=False)
