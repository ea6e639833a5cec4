"""Warnings and notes about a range.

A range is parsed only once, however many scenarios have the same text. Its remarks are kept with it, so that each
place where it is written still gets them.
"""

from collections.abc import Iterable
from typing import NamedTuple

from cardsim.text.located import Text
from cardsim.text.warnings import MAX_OF_A_KIND, note, warn


class Remark(NamedTuple):
    """A warning or a note about a part of a range."""

    at: Text
    kind: str | None
    """The kind of warning, as `warn` takes it, or None for a note."""
    message: str


def give_remarks(remarks: Iterable[Remark], first_read: Text, text: Text) -> None:
    """Issue the remarks that were made about `first_read`, pointing to the same parts of `text`, which is a copy."""
    shift, notes = text.start - first_read.start, 0
    for at, kind, message in remarks:
        here = Text(text.source, at.start + shift, at.stop + shift)
        if kind:
            warn(here, kind, message)
        elif (notes := notes + 1) <= MAX_OF_A_KIND:
            note(here.place, message)
