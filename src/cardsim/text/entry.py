"""The values of a study as the user wrote them, and their conversion to the type that a key declares.

Every scalar stays text until its key says what it is. So `22:0.5`, `0445` and `no` mean what they show, and are not
turned into a time, an octal number and false, as YAML would do.
"""

import math
import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeVar

from cardsim.errors import InputError, offer
from cardsim.text.keys import (
    ANYTHING,
    FLAG_WORDS,
    NUMBER,
    AnyOf,
    Choice,
    Fields,
    Keys,
    MappingOf,
    OneOrList,
    RealNumber,
    Shape,
    WholeNumber,
)
from cardsim.text.located import Text, plain

MAX_COUNT = 10**18
MAX_SEED = 2**128 - 1

_ShapeT = TypeVar("_ShapeT", bound=Shape)

_MAX_NUMBER_LENGTH = 200
"""A number or a duration that is longer is refused at once, before any pattern is matched against it."""
_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+))(?:e([-+]?\d{1,3}))? *([a-z]*)", re.ASCII | re.IGNORECASE)
# 1,000,000, 1 000 000, 1.000.000 or 1_000_000
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:(?:[, ']\d{3})+|(?:\.\d{3}){2,})|\d+(?:_\d+)+", re.ASCII)
# The start of 10^6, 10**6 or 2.5 x 10^6. \xd7 is the multiplication sign.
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
_TIME_PART = re.compile(rf" *([0-9]{{1,12}}(?:\.[0-9]+)?|\.[0-9]+) *({'|'.join(_UNIT_SECONDS)})(?![a-z])")
# 1:30:00, or with days as Slurm writes them, 2-01:30:00
_CLOCK = re.compile(r"^(?:([0-9]+)-)?([0-9]+):([0-5][0-9]):([0-5][0-9])$")


def read_number(text: str) -> Decimal | None:
    """The exact value of a number as people type it, or None if the text is not a number.

    >>> [int(read_number(text)) for text in ("1e3", "1_000", "1,000", "1k", "0.001M", "10^3")]
    [1000, 1000, 1000, 1000, 1000, 1000]
    """
    if len(text := plain(text).strip()) > _MAX_NUMBER_LENGTH:
        return None
    text = re.sub("[_,. ']", "", text) if _GROUPED.fullmatch(text) else text
    match = _NUMBER.fullmatch(_POWER_OF_TEN.sub(lambda power: f"{power[1] or 1}e", text))
    if match is None or match[3].lower() not in _SCALES:
        return None
    return Decimal(f"{match[1]}e{int(match[2] or 0) + _SCALES[match[3].lower()]}")


def number_hint(text: Text) -> str:
    """Advice to append to an error about a number, if the number was written with a decimal comma."""
    return "; write decimals with a point" if re.search("[0-9],[0-9]", text.value) else ""


def whole_number(text: Text, what: str, least: int = 1, most: int = MAX_COUNT) -> int:
    """Read a whole number from `least` to `most`. `what` names the number in an error."""
    if (digits := text.value).isascii() and digits.isdigit() and len(digits) < 19 and least <= int(digits) <= most:
        return int(digits)  # as most are written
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


def exact_number(text: Text, what: str, most: int = MAX_COUNT) -> int | Fraction:
    """Read a number that may have decimals, up to `most` in size. It is an integer if it is whole."""
    number = read_number(text.value)
    if number is None:
        raise text.error(f"{what} must be a number, such as 40 or 2.5, not {text.quoted}{number_hint(text)}")
    if (exact := Fraction(number)).denominator == 1:
        return whole_number(text, what, -most, most)
    if abs(exact) > most or exact.denominator > MAX_COUNT:
        raise text.error(f"{what} may be up to {most:,} in size and have 18 decimals, unlike {text.quoted}")
    return exact


def read_seconds(text: Text) -> float:
    """Read a length of time: `90s`, `1h30m`, `2 hours`, `1:30:00`.

    A bare number is refused, because some users would mean seconds and Slurm's users would mean minutes.
    """
    written = " ".join(plain(text.value).lower().split())
    if len(written) <= _MAX_NUMBER_LENGTH:
        written = _CLOCK.sub(lambda clock: "{}d{}h{}m{}s".format(*clock.groups("0")), written)
        seconds = math.fsum(float(number) * _UNIT_SECONDS[unit] for number, unit in _TIME_PART.findall(written))
        if seconds and not _TIME_PART.sub("", written):
            return seconds
    hint = number_hint(text)
    raise text.error(f"{text.quoted} is not a length of time: write it with a unit, as in 90s, 20m or 8h{hint}")


class Entry(NamedTuple):
    """A scalar, a list or a mapping in a study, with its place in the file.

    Once `declare` has given an entry the shape of its key, the methods that read it take their choices, bounds and
    known keys from that shape, and pass the inner shapes on to the entries inside it. Each raises `InputError` if the
    user wrote something else.
    """

    key: Text
    """The key whose value this is. An item of a list has the key of the list."""
    content: "Text | tuple[Entry, ...] | Mapping[str, Entry] | None"
    """None where the user wrote `null`."""
    at: Text
    """Where the value starts in the file."""
    shape: Shape = ANYTHING
    """What the entry's key declares about it."""

    @property
    def blank(self) -> bool:
        """Whether the entry is null or has nothing written in it."""
        return self.content is None or (isinstance(self.content, Text) and not self.content.value.strip())

    @property
    def word(self) -> str:
        """The text in lower case, for comparing with a keyword. It is empty for a list, a mapping or null."""
        return plain(self.content.value).strip().lower() if isinstance(self.content, Text) else ""

    def error(self, message: str) -> InputError:
        """An error that names this entry's file and line."""
        return self.at.error(message)

    def with_shape(self, shape: Shape) -> "Entry":
        """The same entry, to be read as the given shape."""
        return self if shape is self.shape else Entry(self.key, self.content, self.at, shape)

    def text(self) -> Text:
        """The entry as one value that is not empty."""
        if isinstance(self.content, Text) and self.content.value.strip():
            return self.content
        if not self.blank:
            kind = "list" if isinstance(self.content, tuple) else "mapping"
            raise self.error(f"{self.key.quoted} takes one value, not a {kind}")
        raise self.key.error(f"{self.key.quoted} has no value")

    def items(self) -> "tuple[Entry, ...]":
        """The entry as a list. An entry that is not a list counts as a list of one."""
        items = self._written_items()
        declared = self._find_shape(OneOrList)
        return tuple(item.with_shape(declared.item) for item in items) if declared else items

    def texts(self) -> list[Text]:
        """The entry as a list of values that are not empty."""
        return [item.text() for item in self._written_items()]

    def fields(self) -> "Mapping[str, Entry]":
        """The entry as a mapping. If it is declared as `Fields`, any other key is an error."""
        if not isinstance(self.content, Mapping):
            found = self.text().quoted if isinstance(self.content, Text | None) else "a list"
            raise self.error(f"{self.key.quoted} takes 'name: value' pairs, not {found}")
        if mapping := self._find_shape(MappingOf):
            return {name: entry.with_shape(mapping.value) for name, entry in self.content.items()}
        if declared := self._find_shape(Fields):
            for name, entry in self.content.items():
                if name not in declared.keys:
                    raise entry.key.error(f"unknown key {entry.key.quoted}{offer(name, declared.keys)}")
            return declare(self.content, declared.keys)
        return self.content

    def whole_number(self, least: int | None = None, most: int | None = None) -> int:
        """The entry as a whole number within its declared bounds.

        Give `least` or `most` to replace a declared bound, where the bound depends on other keys.
        """
        declared = NUMBER if self.shape is ANYTHING else self._require_shape(WholeNumber)
        least = declared.least if least is None else least
        most = declared.most if most is None else most
        return whole_number(self.text(), self.key.quoted, least, MAX_COUNT if most is None else most)

    def real_number(self) -> float:
        """The entry as a number that may have decimals, within its declared bounds."""
        (least, most), text = self._require_shape(RealNumber), self.text()
        if (number := read_number(text.value)) is None or not least <= float(number) <= most:
            wanted = f"a number from {least:g} to {most:g}"
            raise text.error(f"{self.key.quoted} must be {wanted}, not {text.quoted}{number_hint(text)}")
        return float(number)

    def flag(self) -> bool:
        """The entry as true or false."""
        return FLAG_WORDS[self._one_of(FLAG_WORDS)]

    def choice(self) -> str:
        """The entry as one of its declared words."""
        return self._one_of(self._require_shape(Choice).words)

    def _one_of(self, words: Collection[str]) -> str:
        if (word := self.word) not in words:
            raise self.error(f"unknown {self.key.value} {self.text().quoted}{offer(word, words)}")
        return word

    def _written_items(self) -> "tuple[Entry, ...]":
        content = self.content  # a `Text` is a named tuple, so it must be told from a list
        return content if isinstance(content, tuple) and not isinstance(content, Text) else (self,)

    def _find_shape(self, kind: type[_ShapeT]) -> _ShapeT | None:
        shape = self.shape
        if type(shape) is AnyOf:
            return shape.by_type.get(kind)
        return shape if type(shape) is kind else None

    def _require_shape(self, kind: type[_ShapeT]) -> _ShapeT:
        """The entry's declared shape of some kind. If it has none, that is a bug in cardsim, not in the study."""
        if (shape := self._find_shape(kind)) is None:
            raise TypeError(f"{self.key.quoted} is read as a {kind.__name__}, but is not declared as one")
        return shape


def declare(entries: Mapping[str, Entry], keys: Keys) -> dict[str, Entry]:
    """Give each entry the shape that its key declares. Entries of other keys are left out."""
    return {name: entry.with_shape(keys[name].shape) for name, entry in entries.items() if name in keys}
