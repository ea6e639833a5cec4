"""Turn boards, so that each hand keeps its place in the bidding while the dealer goes round the table."""

from typing import Any

import numpy as np


def turned_holdings(holdings: Any, turns: Any) -> Any:
    """Rows of 16 holdings, with each row's hands moved clockwise by its number of seats."""
    return np.take_along_axis(holdings, (np.arange(16) - 4 * turns[:, None]) % 16, axis=1)


def turned_tricks(tricks: Any, turns: Any) -> Any:
    """The same for rows of 20 trick counts, which are indexed by `4 * strain + declarer`."""
    strains, seats = np.divmod(np.arange(20), 4)
    return np.take_along_axis(tricks, 4 * strains + (seats - turns[:, None]) % 4, axis=1)


def turned_vulnerabilities(vulnerabilities: Any, turns: Any) -> Any:
    """An odd number of turns exchanges NS and EW, which are 1 and 2."""
    return np.where((turns % 2 == 1) & np.isin(vulnerabilities, (1, 2)), 3 - vulnerabilities, vulnerabilities)
