"""Round estimates for the page, to the digits that their error supports."""

import math
from typing import NamedTuple

from cardsim.model.estimates import percent_bound
from cardsim.results.rows import Row

_LEAST_STEPS = 20
"""An estimate is rounded so that its interval spans between 20 and 200 steps of the last digit."""
_EXACT_DIGITS = 5
_LONGEST_FRACTION = 21


class RoundedEstimate(NamedTuple):
    """An estimate with its 95% interval, or an exact value. Shares are in percent."""

    value: float
    low: float
    high: float
    decimals: int
    """How many decimal places to write. With -2 it is rounded to hundreds."""
    unit: str
    fraction: str | None
    """The exact value as text, or None if it was sampled."""

    @classmethod
    def of(cls, row: Row, column: str, *, percent: bool = False) -> "RoundedEstimate | None":
        """The estimate in one column of a table's row, or None if that is null. `percent` makes a mean a share."""
        if row[column] is None:
            return None
        scale, unit = (1, "") if column == "mean" and not percent else (100, "%")
        value, low, high = scale * row[column], scale * row["ci_low"], scale * row["ci_high"]
        if high > low:
            decimals = -math.floor(math.log10((high - low) / _LEAST_STEPS))
        else:
            decimals = 0 if value == round(value) else _EXACT_DIGITS - 1 - math.floor(math.log10(abs(value)))
        return cls(value, low, high, decimals, unit, row["exact"])

    def __str__(self) -> str:
        return self.write(self.value) + self.unit

    def write(self, number: float, most_decimals: int = 99) -> str:
        """Write a number with as many digits as this estimate has. A share is never rounded to all or nothing.

        >>> RoundedEstimate(0, 0, 0, 2, "", None).write(-0.001), RoundedEstimate(0, 0, 0, -2, "", None).write(123456)
        ('0.00', '123,500')
        """
        decimals = self.decimals if self.decimals < most_decimals else most_decimals
        if self.unit and (bound := percent_bound(number, decimals)):
            return bound
        if decimals > 0 and 0 < number < 999:  # the usual case needs no sign and no separator, and is much quicker
            return f"{number:.{decimals}f}"
        decimals = decimals if number else 0
        return f"{round(number, decimals):z,.{max(decimals, 0)}f}".replace("-", "\N{MINUS SIGN}")

    @property
    def certainty(self) -> str:
        """The text that follows the value: its interval, its fraction, or that it has no error."""
        if self.fraction:
            short = "/" in self.fraction and len(self.fraction) <= _LONGEST_FRACTION
            return f"= {self.fraction}" if short else "exact"
        return f"({self.write(self.low)} to {self.write(self.high)})" if self.low < self.high else "certain"

    @property
    def odds(self) -> str:
        """A share below 10% in the form `about 1 in 330,000`. For any other it is empty."""
        if not 0 < self.value < 10:
            return ""
        least = 2 if self.value > 1 else 1  # 1 in 14 must not become 1 in 10
        digits = max(least, min(3, self.decimals + math.floor(math.log10(self.value))))
        return f"about 1 in {float(f'{100 / self.value:.{digits}g}'):,.0f}"
