"""The bounds on cards and targets, and the check of a number that a Python caller passes."""

import operator

from cardsim.errors import InputError

MAX_VALUE = 10**9
"""The largest value of a card. A target may lie this far on either side of zero."""
MAX_CARDS = 50


def checked_integer(number: int, least: int, most: int, what: str) -> int:
    """Return the number as an `int`, or raise `InputError` unless it is a whole number from `least` to `most`."""
    if isinstance(number, bool) or not hasattr(number, "__index__") or not least <= operator.index(number) <= most:
        raise InputError(f"{what} must be a whole number from {least:,} to {most:,}, not {number!r}")
    return operator.index(number)
