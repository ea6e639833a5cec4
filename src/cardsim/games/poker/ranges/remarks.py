"""Warnings and notes about a range. They are kept with it, since a range is read once for all who write it alike."""

from collections.abc import Iterable
from typing import NamedTuple

from cardsim.text.located import Text
from cardsim.text.warnings import MAX_OF_A_KIND, note, warn


class Remark(NamedTuple):
    """A warning or a note about a part of a range."""

    at: Text
    kind: str | None
    """As for `warn`. A note has none."""
    message: str


def give_remarks(remarks: Iterable[Remark], first_read: Text, text: Text) -> None:
    """Give the remarks that were made about one text, at the same places in an equal one."""
    shift, notes = text.start - first_read.start, 0
    for at, kind, message in remarks:
        here = Text(text.source, at.start + shift, at.stop + shift)
        if kind:
            warn(here, kind, message)
        elif (notes := notes + 1) <= MAX_OF_A_KIND:
            note(here.place, message)
