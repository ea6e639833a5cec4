"""Read whole deals from a file.

- `pbn` reads Portable Bridge Notation, and `lin` reads Bridge Base Online's files and links.
- `printed` reads what dealer and cardsim print, with the help of `diagrams`.
- `solved` reads lines that have a deal's tricks too, as GIB writes them.
- `kept` turns the deals that a run has kept into text.
- `zrd` reads binary libraries, with the help of `first_copies`, and `library` describes one.
- `hands` checks the four hands of a deal, for every format.

To add a text format, write a module with the functions `recognises` and `read`, and list it in `_FORMATS`.
"""

import array
import re
from pathlib import Path
from typing import NamedTuple

from cardsim.errors import InputError, abridged, plural
from cardsim.games.bridge.deal_files import kept, lin, pbn, printed, solved
from cardsim.games.bridge.deal_files.hands import UNKNOWN_TRICKS
from cardsim.text.located import Source, Text, find_path, read_file
from cardsim.text.warnings import note, warn

MAX_DEALS = 2_000_000
"""Only a PBN file that repeats deals with `#` can reach this within the limit on a file's size."""

_FORMATS = (pbn, lin, solved, printed)
"""The first that recognises a file reads it."""
_NOT_A_PATH = re.compile(
    r"\A\s*+https?://|handviewer(?:\.html)?\?|md\||\A[^/\\.]*+(?:(?:\.[^./\\\s]*+){3}\s[^./\\]*+){2}\.", re.IGNORECASE
)
"""A link, LIN, or dotted hands."""
_VULNERABLE = re.compile(r'\[\s*Vulnerable\s*"(?:NS|EW|All|Both)|(?:sv\||sv%7C|[?&;]v=)[neb]\b', re.IGNORECASE)


class DealFile(NamedTuple):
    """What a file of deals holds."""

    holdings: bytes
    """16 holdings of 16 bits for each deal."""
    vulnerable_boards: bool
    """Whether it marks some board as vulnerable."""
    tricks: bytes
    """20 bytes for each deal, or none if the file gives no tricks."""
    incomplete: tuple[int, ...]
    """The entries of the table of tricks that some deal lacks."""


def holds_deals(given: str) -> bool:
    """Whether a text that should name a file has the deals themselves: a link, LIN, or four hands."""
    return bool(_NOT_A_PATH.search(given))


def open_deals(path: Path, named_at: Text | None = None, *, distinct: bool = False) -> Text:
    """A text that stands for a file or a folder of deals: its own, its kept deals, or a library's description."""
    try:
        if kept.is_kept(found := find_path(path)):
            return Text.of(Source(kept.kept_as_text(found), str(path)))
        if found.suffix.lower() == ".zrd":
            from cardsim.games.bridge.deal_files import zrd  # importing it loads NumPy

            return Text.of(Source(zrd.scan(found, distinct=distinct).as_text(), str(path)))
    except (OSError, ValueError) as error:
        message = f"cannot read '{abridged(str(path))}': {getattr(error, 'strerror', None) or error}"
        raise (named_at.error(message) if named_at else InputError(message)) from None
    return read_file(path, named_at)


def read_deals(text: Text, *, distinct: bool = False) -> DealFile:
    """The whole deals in a text. Partial ones are passed over with a note, and a damaged one is an error.

    With `distinct`, only the first copy of each deal is given.
    """
    holdings, tricks, seen = bytearray(), bytearray(), set[bytes]()
    first_repeat: Text | None = None
    first_partial: Text | None = None
    partial_deals = 0
    reader = next(module for module in _FORMATS if module.recognises(text))
    for number, (deal, at, table) in enumerate(reader.read(text)):
        if number == MAX_DEALS:
            raise at.error(f"a file may have at most {MAX_DEALS:,} deals")
        if deal is None:
            first_partial, partial_deals = first_partial or at, partial_deals + 1
            continue
        if (packed := array.array("h", deal).tobytes()) in seen:
            if distinct:
                continue
            first_repeat = first_repeat or at
        seen.add(packed)
        holdings += packed
        tricks += bytes(table)
    if not holdings and first_partial:
        raise first_partial.error("no deal here gives three whole hands; to deal around known cards, use 'predeal'")
    if not holdings:
        raise text.error("there are no deals here: give PBN, LIN, handviewer links, or deals as dealer prints them")
    if first_partial:
        others = f", and {plural(partial_deals - 1, 'other')} like it" if partial_deals > 1 else ""
        note(first_partial.place, f"this deal does not give three whole hands, so it is passed over{others}")
    if first_repeat:
        warn(
            first_repeat,
            "repeated deals",
            f"this deal repeats an earlier one: of the {len(holdings) // 32:,} deals here, only {len(seen):,} "
            f"{'is' if len(seen) == 1 else 'are'} distinct. Each repeat counts as a further deal, which makes "
            "the errors too small; to count each once, use 'distinct: true' or --distinct",
        )
    known = bytes(tricks) if tricks.count(UNKNOWN_TRICKS) < len(tricks) else b""
    incomplete = tuple(entry for entry in range(20) if UNKNOWN_TRICKS in known[entry::20])
    return DealFile(bytes(holdings), bool(_VULNERABLE.search(text.value)), known, incomplete)
