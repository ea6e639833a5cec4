"""Richard Pavlicek's `.zrd` libraries, which are read a piece at a time.

A record has 23 bytes, with the low bits first. The first 13 have two bits for each card, from the ace of spades down to
the two of clubs: 0 for West, 1 for North, 2 for East and 3 for South. Then come two bytes for each of notrump, spades,
hearts, diamonds and clubs, with four bits for the tricks of each declarer from West; 15, or a table of zeros, means
unknown. A record whose first 28 bits are zero is a header or a separator.
"""

import functools
import stat
import threading
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from cardsim.errors import RunError, abridged
from cardsim.games.bridge.deal_files.first_copies import first_copies
from cardsim.games.bridge.deal_files.library import Library
from cardsim.games.bridge.kernels.declarations import WINDOW_DEALS

RECORD_BYTES = 23
MAX_RECORDS = 1_000_000_000
MAX_DISTINCT_RECORDS = 100_000_000
"""Finding repeats in bounded memory takes a pass for each part of the file, so its time grows with the square."""

Array: TypeAlias = npt.NDArray[Any]

_CHECKED_DEALS = 1 << 13
"""So many are checked at once. NumPy's larger temporary arrays would each be fetched anew from the system."""
_TRICKS_START = 13
_SEAT_NAMES = ("west", "north", "east", "south")
_LOW_BITS = 0x5555_5555_5555_5555
"""The low bit of each card's seat."""
_NIBBLE_OF_ENTRY = [4 * ((strain + 1) % 5) + (seat + 1) % 4 for strain in range(5) for seat in range(4)]
_finding_repeats = threading.Lock()


class _Piece(NamedTuple):
    """The deals among some records."""

    records: Array
    numbers: Array
    """Of those records in the file, from 0."""


def scan(path: Path, *, distinct: bool) -> Library:
    """Check every record, and describe the library. A `ValueError` or an `OSError` says why it cannot be read."""
    _check_size(path, MAX_DISTINCT_RECORDS if distinct else MAX_RECORDS)
    starts, checksums, size = list[int](), list[int](), 0
    some_lack, all_lack = np.zeros(20, bool), np.ones(20, bool)
    with path.open("rb") as file:
        for piece in _pieces(file) if distinct else ():  # even a repeat must be sound
            _check_hands(piece)
            _unknown_tricks(piece)
        for window in _windows(file, 0, _wanted_records(path) if distinct else None):
            for first in range(0, len(window.records), _CHECKED_DEALS):
                piece = _Piece(*(array[first : first + _CHECKED_DEALS] for array in window))
                _check_hands(piece)
                unknown = _unknown_tricks(piece)
                some_lack |= unknown.any(axis=0)
                all_lack &= unknown.all(axis=0)
            starts.append(int(window.numbers[0]))
            checksums.append(_checksum(window))
            size += len(window.records)
    if not size:
        raise ValueError("it has no deals")
    incomplete = tuple(entry for entry, nibble in enumerate(_NIBBLE_OF_ENTRY) if some_lack[nibble])
    return Library(str(path.absolute()), size, distinct, not all_lack.all(), incomplete, (*starts,), (*checksums,))


def read_window(library: Library, number: int) -> Array:
    """The records of a window. It is an error if they are not those that `scan` found."""
    path, name = Path(library.path), abridged(library.path)
    try:
        with path.open("rb") as file:
            wanted = _wanted_records(path) if library.distinct else None
            window = next(_windows(file, library.starts[number], wanted), None)
    except OSError as error:
        advice = "it must stay in place until the run ends, and every worker must find it at that path"
        raise RunError(f"cannot read the library '{name}' ({error.strerror or error}): {advice}") from None
    if window is None or _checksum(window) != library.checksums[number]:
        raise RunError(f"the library '{name}' has changed since the run began: put it back, or run again")
    return window.records


def column(records: Array, first_byte: int, kind: str) -> Array:
    """The little-endian integer that starts at the same byte of each record. It is a view."""
    return np.ndarray(len(records), f"<{kind}", records, first_byte, (RECORD_BYTES,))


def _check_size(path: Path, most_records: int) -> None:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise ValueError("a library must be an ordinary file, since it is read more than once")
    records, rest = divmod(status.st_size, RECORD_BYTES)
    if rest:
        raise ValueError(f"record {records + 1:,} is cut short: it has {rest} of its {RECORD_BYTES} bytes")
    if records > most_records:
        limits = f"{MAX_RECORDS:,}, or {MAX_DISTINCT_RECORDS:,} with 'distinct'"
        raise ValueError(f"it has {records:,} records, and a library may have {limits}")


def _pieces(file: BinaryIO, start: int = 0, wanted: Array | None = None) -> Iterator[_Piece]:
    """The deals from a record on. `wanted`, if given, has a bit for each record, which is set if it is to be used."""
    file.seek(start * RECORD_BYTES)
    while count := len(content := file.read(WINDOW_DEALS * RECORD_BYTES)) // RECORD_BYTES:
        records, numbers = np.frombuffer(content, f"V{RECORD_BYTES}", count), np.arange(start, start + count)
        used = column(records, 0, "u4") << 4 != 0
        if wanted is not None:
            used &= wanted.take(numbers >> 3, mode="clip") >> (numbers & 7) & 1 == 1
        if used.any():
            yield _Piece(records, numbers) if used.all() else _Piece(records[used], numbers[used])
        start += count


def _windows(file: BinaryIO, start: int, wanted: Array | None) -> Iterator[_Piece]:
    """The same in pieces of exactly `WINDOW_DEALS`, but for the last."""
    held = None
    for piece in _pieces(file, start, wanted):
        held = _Piece(*map(np.concatenate, zip(held, piece, strict=True))) if held else piece
        if len(held.records) >= WINDOW_DEALS:
            yield _Piece(*(array[:WINDOW_DEALS] for array in held))
            held = _Piece(*(array[WINDOW_DEALS:] for array in held)) if len(held.records) > WINDOW_DEALS else None
    if held:
        yield held


def _checksum(window: _Piece) -> int:
    return zlib.crc32(window.records.view(np.uint8).data)


def _cards(records: Array) -> tuple[Array, Array]:
    """The seats of the first 32 cards, and of the other 20."""
    return column(records, 0, "u8").copy(), column(records, 5, "u8") >> 24


def _check_hands(piece: _Piece) -> None:
    """Each seat has 13 cards if each of a seat's two bits is set for 26 cards, and both are for 13."""
    first, rest = _cards(piece.records)
    low, high = first & _LOW_BITS | (rest & _LOW_BITS) << 1, first >> 1 & _LOW_BITS | rest & _LOW_BITS << 1
    wrong = (np.bitwise_count(low) != 26) | (np.bitwise_count(high) != 26) | (np.bitwise_count(low & high) != 13)
    if wrong.any():
        at = int(wrong.argmax())
        cards = int(first[at]) | int(rest[at]) << 64
        seats = [cards >> 2 * card & 3 for card in range(52)]
        most = max(range(4), key=seats.count)
        fault = f"it gives {_SEAT_NAMES[most]} {seats.count(most)} cards"
        raise ValueError(f"record {piece.numbers[at] + 1:,} is not a deal: {fault}")


def _unknown_tricks(piece: _Piece) -> Array:
    """For each deal, which of its 20 results are unknown, in the file's order. One row stands for all if none is."""
    first, last = (column(piece.records, byte, "u8").copy() for byte in (_TRICKS_START, RECORD_BYTES - 8))
    is_blank = first | last == 0
    # A count is over 13 if its top three bits are set.
    over_13 = (first & first >> 1 & first >> 2 | last & last >> 1 & last >> 2) & 0x2222_2222_2222_2222
    if not (over_13.any() or is_blank.any()):
        return np.zeros((1, 20), bool)
    table = piece.records.view(np.uint8).reshape(-1, RECORD_BYTES)[:, _TRICKS_START:]
    tricks = np.stack([table & 15, table >> 4], axis=2).reshape(-1, 20)
    if (wrong := tricks == 14).any():
        raise ValueError(f"record {piece.numbers[wrong.argmax() // 20] + 1:,} gives a declarer 14 tricks")
    unknown: Array = (tricks == 15) | is_blank[:, None]
    return unknown


def _wanted_records(path: Path) -> Array:
    """A bit for each record, set if it is the first copy of a deal. A process works that out once for a file."""
    status = path.stat()
    with _finding_repeats:
        return _first_copies(path.absolute(), status.st_size, (status.st_ino, status.st_mtime_ns, status.st_ctime_ns))


@functools.lru_cache(maxsize=4)
def _first_copies(path: Path, size: int, _version: tuple[int, ...]) -> Array:
    with path.open("rb") as file:
        return first_copies(
            lambda: ((*_cards(piece.records), piece.numbers) for piece in _pieces(file)), size // RECORD_BYTES
        )
