"""Estimates as the page writes them: to the digits that their error supports."""

import math
from typing import NamedTuple

from cardsim.results.tables import Row

_LEAST_STEPS = 7
"""An interval spans from so many steps of the last digit to ten times as many."""
_EXACT_DIGITS = 5
_LONGEST_FRACTION = 21


class Figure(NamedTuple):
    """An estimate with its 95% interval, or an exact value. Shares are in percent."""

    value: float
    low: float
    high: float
    decimals: int
    unit: str
    fraction: str | None
    """Only if it is exact."""

    @classmethod
    def of(cls, row: Row, column: str) -> "Figure | None":
        """The figure in a row of any table, if there is one."""
        if row[column] is None:
            return None
        scale, unit = (1, "") if column == "mean" else (100, "%")
        value, low, high = (scale * row[name] for name in (column, "ci_low", "ci_high"))
        if high > low:
            decimals = -math.floor(math.log10((high - low) / _LEAST_STEPS))
        else:
            decimals = 0 if value == round(value) else _EXACT_DIGITS - 1 - math.floor(math.log10(abs(value)))
        return cls(value, low, high, decimals, unit, row["exact"])

    def __str__(self) -> str:
        return self.write(self.value) + self.unit

    def write(self, number: float, most_decimals: int = 99) -> str:
        """A number to this figure's digits.

        >>> Figure(0, 0, 0, 2, "", None).write(-0.001), Figure(0, 0, 0, -2, "", None).write(123456)
        ('0.00', '123,500')
        """
        decimals = min(self.decimals, most_decimals) if number else 0
        return f"{round(number, decimals):z,.{max(decimals, 0)}f}".replace("-", "\N{MINUS SIGN}")

    @property
    def certainty(self) -> str:
        """Its interval, or that it is exact."""
        if self.fraction:
            short = "/" in self.fraction and len(self.fraction) <= _LONGEST_FRACTION
            return f"= {self.fraction}" if short else "exact"
        return f"({self.write(self.low)} to {self.write(self.high)})" if self.low < self.high else "certain"

    @property
    def odds(self) -> str:
        """A small share as `1 in 330,000`."""
        if not 0 < self.value < 10:
            return ""
        digits = max(1, min(3, self.decimals + math.floor(math.log10(self.value))))
        return f"about 1 in {float(f'{100 / self.value:.{digits}g}'):,.0f}"
