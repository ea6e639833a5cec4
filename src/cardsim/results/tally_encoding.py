"""Turn a tally into the JSON data that a checkpoint stores, and back.

A table is a list of pairs, each a key and its cell. In a large tally it may instead be packed: a mapping whose `keys`
has an array for each part of the keys, and whose `columns` has a list of arrays for each number in a cell. Those are
the number's digits in base 2**62, lowest first. `packed_arrays` says how an array is written.
"""

from collections.abc import Mapping
from typing import Any

from cardsim.model.tally import Key, Moments, Tally

_MOST_LISTED_CELLS = 5000
"""A tally with no more cells than this is not packed, so that reading it needs no NumPy."""


def encode_tally(tally: Tally) -> dict[str, Any]:
    """The tally as data that `json` can write."""
    encode = _listed if tally.cells <= _MOST_LISTED_CELLS else _packed
    return {
        "deals": tally.deals,
        "matches": tally.matches,
        "counts": {name: encode(table) for name, table in tally.counts.items()},
        "moments": {name: encode(table) for name, table in tally.moments.items()},
    }


def decode_tally(data: dict[str, Any]) -> Tally:
    """The tally that `encode_tally` was given."""
    counts = {name: _decode_counts(table) for name, table in data["counts"].items()}
    moments = {name: _decode_moments(table) for name, table in data["moments"].items()}
    return Tally(data["deals"], data["matches"], counts, moments)


def _listed(table: Mapping[Key, Any]) -> object:
    return list(table.items())


def _packed(table: Mapping[Key, Any]) -> object:
    from cardsim.model.tally_arrays import ArrayTable
    from cardsim.results.packed_arrays import pack_table

    return pack_table(table) if isinstance(table, ArrayTable) else _listed(table)


def _decode_counts(table: Any) -> Mapping[Key, int]:
    if isinstance(table, list):
        return {tuple(key): count for key, count in table}
    from cardsim.model.tally_arrays import CountArrays
    from cardsim.results.packed_arrays import unpack_table

    return CountArrays(*unpack_table(table))


def _decode_moments(table: Any) -> Mapping[Key, Moments]:
    if isinstance(table, list):
        return {tuple(key): Moments(*cell) for key, cell in table}
    from cardsim.model.tally_arrays import MomentArrays
    from cardsim.results.packed_arrays import unpack_table

    return MomentArrays(*unpack_table(table))
