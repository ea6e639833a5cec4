"""The values of a study as the user wrote them, and their conversion to what a key needs.

Every scalar stays text until its key says what it is, so `22:0.5`, `0445` and `no` mean what they show.
"""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal

from cardsim.errors import InputError, offer
from cardsim.text.located import Text, plain

MAX_COUNT = 10**18
MAX_SEED = 2**128 - 1

_LONGEST = 200
"""Longer text is no number, and is not searched for one."""
_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+))(?:e([-+]?\d{1,3}))? *([a-z]*)", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:(?:[, ']\d{3})+|(?:\.\d{3}){2,})|\d+(?:_\d+)+", re.ASCII)
_POWER_OF_TEN = re.compile(r"^(?:([0-9.]+) *[x*\xd7] *)?10 *(?:\^|\*\*) *(?=[-+]?[0-9]+$)")
_POINT_OR_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
_SCALES = {"": 0, "k": 3, "thousand": 3, "m": 6, "million": 6, "g": 9, "b": 9, "bn": 9, "billion": 9}
_UNITS = {
    0.001: "ms",
    1: "s sec secs second seconds",
    60: "m min mins minute minutes",
    3600: "h hr hrs hour hours",
    86400: "d day days",
}
_UNIT_SECONDS = {unit: seconds for seconds, units in _UNITS.items() for unit in units.split()}
_SPAN = re.compile(rf" *([0-9]{{1,12}}(?:\.[0-9]+)?|\.[0-9]+) *({'|'.join(_UNIT_SECONDS)})(?![a-z])")
_CLOCK = re.compile(r"^(?:([0-9]+)-)?([0-9]+):([0-5][0-9]):([0-5][0-9])$")


def read_number(text: str) -> Decimal | None:
    """A number as people type it, exactly; None if it is not one.

    >>> [int(read_number(text)) for text in ("1e3", "1_000", "1,000", "1k", "0.001M", "10^3")]
    [1000, 1000, 1000, 1000, 1000, 1000]
    """
    if len(text := plain(text).strip()) > _LONGEST:
        return None
    text = re.sub("[_,. ']", "", text) if _GROUPED.fullmatch(text) else text
    match = _NUMBER.fullmatch(_POWER_OF_TEN.sub(lambda power: f"{power[1] or 1}e", text))
    if match is None or match[3].lower() not in _SCALES:
        return None
    return Decimal(f"{match[1]}e{int(match[2] or 0) + _SCALES[match[3].lower()]}")


def number_hint(text: Text) -> str:
    """The end of a message about a number that cannot be read, if the cause is a decimal comma."""
    return "; write decimals with a point" if re.search("[0-9],[0-9]", text.value) else ""


def whole_number(text: Text, what: str, least: int = 1, most: int = MAX_COUNT) -> int:
    """The whole number that a text holds, within bounds."""
    if _POINT_OR_THOUSANDS.fullmatch(written := plain(text.value).strip()):
        raise text.error(
            f"the point in {text.quoted} may mark decimals or thousands: for {what} write "
            f"{written.replace('.', '')} if that is meant"
        )
    number = read_number(written)
    if number is None or number != number.to_integral_value():
        raise text.error(f"{what} must be a whole number, such as 40 or 1e6, not {text.quoted}")
    if not least <= number <= most:
        bound = f"at least {least:,}" if number < least else f"at most {most:,}"
        raise text.error(f"{what} must be {bound}, not {text.quoted}")
    return int(number)


def read_seconds(text: Text) -> float:
    """A length of time: `90s`, `1h30m`, `2 hours`, `1:30:00`. A bare number is refused: Slurm takes it for minutes."""
    written = " ".join(plain(text.value).lower().split())
    if len(written) <= _LONGEST:
        written = _CLOCK.sub(lambda clock: "{}d{}h{}m{}s".format(*clock.groups("0")), written)
        seconds = math.fsum(float(number) * _UNIT_SECONDS[unit] for number, unit in _SPAN.findall(written))
        if seconds and not _SPAN.sub("", written):
            return seconds
    hint = number_hint(text)
    raise text.error(f"{text.quoted} is not a length of time: write it with a unit, as in 90s, 20m or 8h{hint}")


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

    @property
    def word(self) -> str:
        """What it says, for comparing with a word that has a meaning; empty unless it is one value."""
        return plain(self.content.value).strip().lower() if isinstance(self.content, Text) else ""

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
        if (word := self.word) not in choices:
            raise self.error(f"unknown {self.key.value} {self.text().quoted}{offer(word, choices)}")
        return word
