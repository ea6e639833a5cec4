"""The par score and contract of a table of double-dummy tricks. DDS finds them in microseconds, with no search."""

import ctypes
import functools
from ctypes import c_int
from typing import Any, NamedTuple

from cardsim.errors import RunError
from cardsim.games.bridge.solver.dds import SolverError, check
from cardsim.games.bridge.solver.processes import library_path

_DDS_VULNERABILITY = (0, 2, 3, 1)
"""DDS's numbers for none, NS, EW and both."""


class Par(NamedTuple):
    """North-South's par score, and the first par contract. All are 0 if the deal is passed out."""

    score: int = 0
    level: int = 0
    strain: int = 0
    """Its place in `NSHDC`."""
    doubled: int = 0
    seats: int = 0
    """Who can declare it: a seat, or 4 for North-South and 5 for East-West."""


class _Contract(ctypes.Structure):
    _fields_ = tuple((name, c_int) for name in ("under", "over", "level", "strain", "seats"))


class _Contracts(ctypes.Structure):
    _fields_ = (("score", c_int), ("count", c_int), ("contracts", _Contract * 10))


def par_of(tricks: list[int], vulnerable: int, dealer: int) -> Par:
    """The par for a table that is indexed by `4 * strain + declarer`. `dealer` is a seat, or -1 if there is none.

    In rare deals it matters which side bids first. The dealer's side then does, or North-South if there is no dealer.
    """
    library, table, sides = _library(), (c_int * 20)(*tricks), (_Contracts * 2)()
    try:
        check(library, library.SidesParBin(table, sides, _DDS_VULNERABILITY[vulnerable]))
        score, first = sides[0].score, sides[0].contracts[0]
        if dealer >= 0 and score != -sides[1].score:
            dealt = _Contracts()
            check(library, library.DealerParBin(table, ctypes.byref(dealt), dealer, _DDS_VULNERABILITY[vulnerable]))
            if dealt.score == -sides[1].score:
                score, first = dealt.score, sides[1].contracts[0]
    except SolverError as error:
        raise RunError(f"the double-dummy solver failed: {error}") from None
    return Par(score, first.level, first.strain, int(first.under > 0), first.seats) if score else Par()


@functools.cache
def _library() -> Any:
    try:
        return ctypes.CDLL(library_path())
    except OSError as error:
        raise RunError(f"cannot load endplay's double-dummy solver: {error}") from None
