"""The three ways to write a weight: `AKs:0.5`, `AKs@50` and `[50]AKs,QQ[/50]`."""

import re
from fractions import Fraction

from cardsim.model.text import Text

NUMBER = r"(?:[0-9]{1,9}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})"
WEIGHT = rf"(?P<weight>{NUMBER}(?:[eE]-[0-9]{{1,2}})?)(?P<in_percent>[^\S\n]?%)?"
BRACKET = rf"\[(?P<closes>/)?(?P<percent>{NUMBER})%?\]"

_DECIMALS = 12
"""A program that prints a third as a float gives more, which would only lengthen the whole numbers of a range."""
_DECIMAL_COMMA = re.compile(r",[0-9]++(?![^\s,;\[])")


def read_weight(match: re.Match[str] | None, item: Text) -> Fraction:
    """The weight in a match of `WEIGHT` after a group `mark`; 1 if it has none."""
    if not match or not match["weight"]:
        return Fraction(1)
    if match["weight"] == "0" and (rest := _DECIMAL_COMMA.match(match.string, match.end(), match.endpos)):
        whole = Text(item.source, item.start, rest.end())
        raise whole.marked_error(
            f"the comma in {whole.quoted} may mark decimals: write those with a point, or else put a space after it"
        )
    weight = _rounded(match["weight"]) / (100 if match["mark"] == "@" or match["in_percent"] else 1)
    if weight > 1:
        raise item.marked_error(f"the weight of {item.quoted} is too large: after ':' it is 0 to 1, and else a percent")
    return weight


def _rounded(number: str) -> Fraction:
    return round(Fraction(number), _DECIMALS)


class Brackets:
    """Follows `[50]` and `[/50]` through a range."""

    def __init__(self) -> None:
        self.weight = Fraction(1)
        self._open: Text | None = None

    def read(self, match: re.Match[str], tag: Text) -> None:
        """Take in a match of `BRACKET`."""
        share = _rounded(match["percent"]) / 100
        if bool(match["closes"]) != bool(self._open) or (self._open and share != self.weight) or share > 1:
            raise tag.marked_error(f"{tag.quoted} is out of place: write a weighted part as [50]AKs,QQ[/50]")
        self.weight, self._open = (Fraction(1), None) if self._open else (share, tag)

    def close(self) -> None:
        """Come to the end of the range."""
        if self._open:
            raise self._open.marked_error(f"{self._open.quoted} is never closed")
