"""The three ways to write a weight: `AKs:0.5`, `AKs@50` and `[50]AKs,QQ[/50]`."""

import re
from fractions import Fraction

from cardsim.model.text import Text

NUMBER = r"(?:[0-9]{1,9}(?:\.[0-9]{0,12})?|\.[0-9]{1,12})"
BRACKET = rf"\[(?P<closes>/)?(?P<percent>{NUMBER})\]"


def read_weight(match: re.Match[str] | None, item: Text) -> Fraction:
    """The weight in a match's groups `mark` and `weight`; 1 if it has none."""
    if not match or not match["weight"]:
        return Fraction(1)
    weight = Fraction(match["weight"]) / (100 if match["mark"] == "@" else 1)
    if weight > 1:
        raise item.marked_error(f"the weight of {item.quoted} is too large: after ':' it is 0 to 1, and else a percent")
    return weight


class Brackets:
    """Follows `[50]` and `[/50]` through a range."""

    def __init__(self) -> None:
        self.weight = Fraction(1)
        self._open: Text | None = None

    def read(self, match: re.Match[str], tag: Text) -> None:
        """Take in a match of `BRACKET`."""
        share = Fraction(match["percent"]) / 100
        if bool(match["closes"]) != bool(self._open) or (self._open and share != self.weight) or share > 1:
            raise tag.marked_error(f"{tag.quoted} is out of place: write a weighted part as [50]AKs,QQ[/50]")
        self.weight, self._open = (Fraction(1), None) if self._open else (share, tag)

    def close(self) -> None:
        """Come to the end of the range."""
        if self._open:
            raise self._open.marked_error(f"{self._open.quoted} is never closed")
