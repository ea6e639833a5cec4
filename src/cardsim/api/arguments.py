"""Read the arguments of public functions by the same rules as a study's values. Errors name the argument."""

from collections.abc import Iterable
from fractions import Fraction
from numbers import Real

from cardsim.text.entry import whole_number
from cardsim.text.located import Source, Text


def as_text(value: object, name: str) -> Text:
    """An argument as located text. Its place is the argument's name, where a study's value has a file and a line."""
    return Text.of(Source(str(value), name, None))


def read_whole_number(value: object, name: str, least: int, most: int) -> int:
    """An argument as a whole number within bounds. A float such as 1e6 is accepted."""
    return whole_number(as_text(value, name), "it", least, most)


def read_shares(values: object, name: str) -> list[Fraction]:
    """An argument that is one number from 0 to 1, or several. A float means the decimal that it shows.

    >>> read_shares([0.1, 1], "q")
    [Fraction(1, 10), Fraction(1, 1)]
    """
    shares = []
    for value in values if isinstance(values, Iterable) and not isinstance(values, str | bytes) else [values]:
        if isinstance(value, bool) or not isinstance(value, Real) or value < 0 or not value <= 1:
            text = as_text(value, name)
            raise text.error(f"{text.quoted} is not a number from 0 to 1: write 0.5 for the median, or 0.05 for 5%")
        shares.append(Fraction(str(value)))
    if not shares:
        raise as_text(values, name).error("there is no number here: write 0.5, or a list such as [0.05, 0.5]")
    return shares
