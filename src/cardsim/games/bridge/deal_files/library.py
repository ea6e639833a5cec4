"""A library of deals, which is too large to hold or to copy. Plans and results folders have only its description."""

import json
from typing import NamedTuple

from cardsim.errors import InputError
from cardsim.text.located import Text

_PREFIX = "\0library "
"""Starts a description. No text file can, since a file with a null character is refused."""


class Library(NamedTuple):
    """What was found in a `.zrd` file. Its deals are read in *windows* of `WINDOW_DEALS`."""

    path: str
    size: int
    """How many deals it gives."""
    distinct: bool
    """Whether it gives only the first copy of each deal."""
    has_tricks: bool
    incomplete: tuple[int, ...]
    """The entries of the table of tricks that some deal lacks."""
    starts: tuple[int, ...]
    """The record at which each window starts."""
    checksums: tuple[int, ...]
    """The CRC-32 of each window's deals."""

    def as_text(self) -> str:
        """The description that stands in for the file's text."""
        return _PREFIX + json.dumps(self)


def described_library(text: Text) -> Library | None:
    """The library that a text describes, or None if it is the text of an ordinary file."""
    if not text.source.content.startswith(_PREFIX, text.start):
        return None
    try:
        fields = json.loads(text.value.removeprefix(_PREFIX))
        return Library._make(tuple(field) if isinstance(field, list) else field for field in fields)
    except (ValueError, TypeError):
        raise InputError(f"{text.source.file}: the stored description of this library is damaged") from None
