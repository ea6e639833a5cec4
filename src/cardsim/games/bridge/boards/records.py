"""Printable hand records: one HTML page that needs no other file, with an answer key after the boards."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import jinja2

from cardsim.errors import printable
from cardsim.games.bridge.boards.par_contracts import BoardPar
from cardsim.games.bridge.notation import SEATS, hand_of, write_holding

_POINTS = {"A": 4, "K": 3, "Q": 2, "J": 1}
_CONTRACT = re.compile(r"(\w+ \d(?:NT)?)([SHDC]?)(.*)")


class Record(NamedTuple):
    """One board."""

    number: int
    dealer: int
    vulnerable: int
    """An index into `VULNERABILITIES`."""
    holdings: Sequence[int]
    answers: Mapping[str, str]
    """Its cells in the answer key, by their headings."""
    tricks: Sequence[int] = ()
    """If it has been solved, indexed by `4 * strain + declarer`."""
    par: BoardPar | None = None

    def suits(self, seat: int) -> list[str]:
        """A seat's ranks in each suit."""
        return list(map(write_holding, hand_of(self.holdings, seat)))

    def points(self, seat: int) -> int:
        """A seat's high-card points."""
        return sum(_POINTS.get(rank, 0) for rank in "".join(self.suits(seat)))

    def is_vulnerable(self, seat: int) -> bool:
        """Whether a seat's side is vulnerable."""
        return bool(self.vulnerable >> seat % 2 & 1)


def hand_records(records: Sequence[Record], title: str, seats: Sequence[int]) -> Iterator[bytes]:
    """Yield the page, with only these seats' hands. It has an answer key if any board has an answer."""
    headings = list(dict.fromkeys(heading for record in records for heading in record.answers))
    names = [name.title() for name in SEATS]
    page = _template().stream(records=records, title=title, seats=seats, headings=headings, names=names)
    page.enable_buffering(1000)
    return (piece.encode(errors="replace") for piece in page)


def _split_at_suit(contract: str) -> tuple[str, ...]:
    """What comes before a contract's suit, its letter if it has one, and the rest."""
    return match.groups() if (match := _CONTRACT.fullmatch(contract)) else (contract, "", "")


@functools.cache
def _template() -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"printable": printable, "split_at_suit": _split_at_suit}
    return templates.get_template("records.html")
