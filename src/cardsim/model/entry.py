"""The values of a study as the user wrote them, and their conversion to what a key needs.

Every scalar stays text until its key says what it is, so `22:0.5`, `0445` and `no` mean what they show.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal

from cardsim.model.errors import InputError, offer
from cardsim.model.text import Text

MAX_COUNT = 10**18
MAX_SEED = 2**128 - 1
MAX_DEPTH = 30
MAX_ENTRIES = 2_000_000

_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?) ?([kKMG]?)", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[, ]\d{3})+|\d+(?:_\d+)+", re.ASCII)
_POWERS_OF_TEN = {"": 0, "k": 3, "K": 3, "M": 6, "G": 9}
_UNIT_SECONDS = {"ms": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_SPAN = re.compile(rf" *([0-9]{{1,12}}(?:\.[0-9]+)?) *({'|'.join(_UNIT_SECONDS)})(?![a-z])")


def read_number(text: str) -> Decimal | None:
    """A number as people type it, exactly; None if it is not one.

    >>> [int(read_number(text)) for text in ("1e3", "1_000", "1,000", "1k", "0.001M")]
    [1000, 1000, 1000, 1000, 1000]
    """
    text = text.strip()
    match = _NUMBER.fullmatch(re.sub("[_, ]", "", text) if _GROUPED.fullmatch(text) else text)
    if match is None:
        return None
    return Decimal(match[1]).scaleb(_POWERS_OF_TEN[match[2]]) if match[2] else Decimal(match[1])


def whole_number(text: Text, what: str, least: int = 1, most: int = MAX_COUNT) -> int:
    """The whole number that a text holds, within bounds."""
    number = read_number(text.value)
    if number is None or number != number.to_integral_value():
        raise text.error(f"{what} must be a whole number, such as 40 or 1e6, not {text.quoted}")
    if not least <= number <= most:
        bound = f"at least {least:,}" if number < least else f"at most {most:,}"
        raise text.error(f"{what} must be {bound}, not {text.quoted}")
    return int(number)


def read_seconds(text: Text) -> float:
    """A length of time, such as `90s` or `1h30m`. A bare number is refused: Slurm would take it for minutes."""
    written = text.value.strip()
    seconds = sum(float(number) * _UNIT_SECONDS[unit] for number, unit in _SPAN.findall(written))
    if _SPAN.sub("", written) or not seconds:
        raise text.error(f"{text.quoted} is not a length of time: write it with a unit, as in 90s, 20m or 8h")
    return seconds


@dataclass(frozen=True, slots=True)
class Entry:
    """A scalar, a list or a mapping in a study."""

    key: Text
    """The key above it; an item of a list has the list's."""
    content: "Text | tuple[Entry, ...] | Mapping[str, Entry] | None"
    """None where the user wrote `null`."""
    at: Text
    """Where it starts."""

    @property
    def blank(self) -> bool:
        """Whether it is null or has nothing written in it."""
        return self.content is None or (isinstance(self.content, Text) and not self.content.value.strip())

    def error(self, message: str) -> InputError:
        """An error at this entry."""
        return self.at.error(message)

    def text(self) -> Text:
        """The entry as one value that is not empty."""
        if isinstance(self.content, Text) and self.content.value.strip():
            return self.content
        if not self.blank:
            kind = "list" if isinstance(self.content, tuple) else "mapping"
            raise self.error(f"{self.key.quoted} takes one value, not a {kind}")
        raise self.key.error(f"{self.key.quoted} has no value")

    def items(self) -> "tuple[Entry, ...]":
        """The entry as a list. Anything else is a list of one."""
        return (self,) if isinstance(self.content, Text | Mapping | None) else self.content

    def texts(self) -> list[Text]:
        """The entry as one value or a list of them."""
        return [item.text() for item in self.items()]

    def fields(self, known: Collection[str] | None = None) -> "Mapping[str, Entry]":
        """The entry as a mapping, with no keys but the known ones if those are given."""
        if not isinstance(self.content, Mapping):
            found = self.text().quoted if isinstance(self.content, Text | None) else "a list"
            raise self.error(f"{self.key.quoted} takes 'name: value' pairs, not {found}")
        for name, entry in self.content.items():
            if known is not None and name not in known:
                raise entry.key.error(f"unknown key {entry.key.quoted}{offer(name, known)}")
        return self.content

    def whole_number(self, least: int = 1, most: int = MAX_COUNT) -> int:
        """The entry as a whole number within bounds."""
        return whole_number(self.text(), self.key.quoted, least, most)

    def flag(self) -> bool:
        """The entry as true or false."""
        return self.choice(("true", "false", "yes", "no", "on", "off")) in ("true", "yes", "on")

    def choice(self, choices: Collection[str]) -> str:
        """The entry as one of a few words."""
        word = self.text().value.strip().lower()
        if word not in choices:
            raise self.error(f"unknown {self.key.value} {self.text().quoted}{offer(word, choices)}")
        return word
