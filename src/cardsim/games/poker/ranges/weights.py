"""The three ways to write a weight: `AKs:0.5`, `AKs@50` and `[50]AKs,QQ[/50]`."""

import contextlib
import re
from collections.abc import Iterator
from fractions import Fraction

from cardsim.games.poker.ranges.remarks import Remark
from cardsim.text.located import Text

NUMBER = r"(?:[0-9]{1,9}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})"
WEIGHT = rf"(?P<weight>{NUMBER}(?:[eE]-[0-9]{{1,2}})?)(?P<in_percent>[^\S\n]?%)?"
BRACKET = rf"\[(?P<closes>/)?(?P<percent>{NUMBER})%?\]"

_DECIMALS = 12
"""Further digits, as in a third printed as a float, would only make a range's whole-number weights larger."""
_DECIMAL_COMMA = re.compile(r",[0-9]++(?![^\s,;\[])")


def rounded(number: str) -> Fraction:
    """A weight as an exact fraction, rounded to `_DECIMALS` places."""
    return round(Fraction(number), _DECIMALS)


class Weights:
    """Reads the weights of one range, and keeps track of whether a `[50]` is open."""

    def __init__(self) -> None:
        self._bracket = Fraction(1)
        self._open: Text | None = None
        self._percents: dict[Fraction, Text] = {}  # the percents written with no %, and where each is first used

    def of_item(self, match: re.Match[str] | None, item: Text) -> Fraction:
        """An item's weight: its own, times that of the `[50]` around it.

        The match is of `WEIGHT`, with a group `mark` for the `:` or `@` before it. It is None if there is no weight.
        """
        if not match or not match["weight"]:
            return self._bracket
        if match["weight"] == "0" and (rest := _DECIMAL_COMMA.match(match.string, match.end(), match.endpos)):
            whole = Text(item.source, item.start, rest.end())
            raise whole.marked_error(
                f"the comma in {whole.quoted} may mark decimals: write those with a point, or else put a space after it"
            )
        number = rounded(match["weight"])
        weight = number / (100 if match["mark"] == "@" or match["in_percent"] else 1)
        if weight > 1:
            raise item.marked_error(
                f"the weight of {item.quoted} is too large: after ':' it is 0 to 1, and else a percent"
            )
        if match["mark"] == "@" and not match["in_percent"]:
            self._percents.setdefault(number, item)
        return weight * self._bracket

    def read_bracket(self, match: re.Match[str], tag: Text) -> None:
        """Open or close a weighted part, given a match of `BRACKET`."""
        share = rounded(match["percent"]) / 100
        if bool(match["closes"]) != bool(self._open) or (self._open and share != self._bracket) or share > 1:
            raise tag.marked_error(f"{tag.quoted} is out of place: write a weighted part as [50]AKs,QQ[/50]")
        if "%" not in match[0]:
            self._percents.setdefault(100 * share, tag)
        self._bracket, self._open = (Fraction(1), None) if self._open else (share, tag)

    @contextlib.contextmanager
    def group(self) -> Iterator[None]:
        """Use this to read a part in round brackets or braces, so that a `[50]` around it is applied only once."""
        outside, self._bracket, self._open = (self._bracket, self._open), Fraction(1), None
        yield
        self._check_closed()
        self._bracket, self._open = outside

    def close(self) -> list[Remark]:
        """Finish the range. If no percent is above 1, they were likely meant as fractions, so return a warning."""
        self._check_closed()
        small = [(number, at) for number, at in self._percents.items() if 0 < number < 1]
        if not small or max(self._percents) > 1:
            return []
        number, at = small[0]
        given, meant = f"{float(number):g}", f"{float(100 * number):g}"
        message = (
            f"{at.quoted} gives a weight of {given}%, since it is in percent: "
            f"for {meant}% write {meant}, or write {given}% if that is meant"
        )
        return [Remark(at, "weight in percent", message)]

    def _check_closed(self) -> None:
        if self._open:
            raise self._open.marked_error(f"{self._open.quoted} is never closed")
