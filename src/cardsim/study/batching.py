"""Offer an item's scenarios to its game as whole columns, so that it can answer them in batches.

Nothing is reported here. A scenario with a mistake is in no batch, and planning it gives the error.
"""

import contextlib
import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cardsim.errors import InputError
from cardsim.model.batch import Batch, Integers, members_of_groups
from cardsim.model.columns import ROW
from cardsim.query.game import Batching
from cardsim.study.defaults import given
from cardsim.study.limits import read_limits
from cardsim.study.methods import read_method, would_enumerate
from cardsim.study.references import REFERENCE
from cardsim.study.scenarios import read_replicate
from cardsim.study.sweeps import Sweep
from cardsim.text.entry import Entry, declare
from cardsim.text.keys import Keys
from cardsim.text.located import Text

_SETTINGS = ("method", "trials", "precision", "time", "replicate")
"""The keys of every game that a batch allows. Its scenarios must agree in them."""
_NOT_SETTINGS = ("name", "game", "rows", "sweep")
_FEWEST_ALIKE = 5
"""Fewer scenarios than this with the same settings are planned sooner one by one."""


class _NotTextError(Exception):
    """A value is blank, or is a list or a mapping, so it cannot be a cell of a column."""


def find_batches(entries: Mapping[str, Entry], sweep: Sweep, batching: Batching, keys: Keys) -> list[Batch]:
    """The batches of an item, whose `rows` are the numbers of its combinations. `keys` declares its entries."""
    settings = {key: entry for key, entry in entries.items() if key not in (*batching.columns, *_NOT_SETTINGS)}
    if settings.keys() - {*_SETTINGS, *batching.settings}:
        return []
    numbers = np.arange(sweep.size)
    try:
        if "name" in entries:
            fill_column(entries["name"], sweep, numbers)
        columns = {
            key: [fill_column(item, sweep, numbers) for item in entries[key].items()]
            for key in batching.columns
            if key in entries
        }
        groups = _alike([fill_column(entry, sweep, numbers) for entry in settings.values()], sweep.size)
    except _NotTextError:
        return []

    batches = list[Batch]()
    for members in groups:
        own_columns = {key: [column.take(members) for column in items] for key, items in columns.items()}
        with contextlib.suppress(InputError):
            own_settings = declare(given(sweep.fill(settings, sweep.combination(int(members[0])))), keys)
            read_replicate(own_settings)
            is_worthwhile = functools.partial(
                would_enumerate, read_method(own_settings), read_limits(own_settings, None)
            )
            found = batching.find(own_settings, own_columns, is_worthwhile, bool(sweep.rows))
            batches += [batch._replace(rows=members[batch.rows]) for batch in found]
    return batches


def fill_column(entry: Entry, sweep: Sweep, numbers: Integers) -> Any:
    """The text of a value in many combinations, as `Sweep.fill` gives it. It is null where that leaves it out."""
    written = _text_of(entry)
    whole = REFERENCE.fullmatch(written.strip())
    pieces = REFERENCE.split(whole[0] if whole else written)  # literal text and names, in turn
    if len(pieces) == 1:
        return pa.repeat(written, len(numbers))
    parts = [_values(piece, sweep, numbers) if place % 2 else piece for place, piece in enumerate(pieces)]
    joined = pc.binary_join_element_wise(*parts, "")
    return pc.if_else(pc.equal(pc.ascii_trim_whitespace(joined), ""), None, joined)


def _text_of(entry: Entry) -> str:
    if not (isinstance(entry.content, Text) and entry.content.value.strip()):
        raise _NotTextError
    return entry.content.value


def _values(name: str, sweep: Sweep, numbers: Integers) -> Any:
    """What `${name}` stands for in each of some combinations."""
    if column := sweep.column(name):
        cells = column.cells.take(numbers // sweep.per_row).cast(pa.string())
        return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    if name == ROW:
        return pa.array(numbers // sweep.per_row + 1).cast(pa.string())
    values, later = sweep.values[name], list(sweep.values.values())[list(sweep.values).index(name) + 1 :]
    places, inverse = np.unique(numbers // math.prod(map(len, later)) % len(values), return_inverse=True)
    texts = [_text_of(values[values.label(place)]) for place in places.tolist()]
    return pa.array(texts, pa.string()).take(inverse)


def _alike(columns: Sequence[Any], size: int) -> Iterator[Integers]:
    """Each large enough group of the rows that have the same cells in some columns."""
    group_of: Integers = np.zeros(size, np.int64)
    for column in columns:
        encoded = column.dictionary_encode(null_encoding="encode")
        if len(encoded.dictionary) > 1:
            _, group_of = np.unique(group_of * size + encoded.indices.to_numpy(), return_inverse=True)
    return (members for members in members_of_groups(group_of) if len(members) >= _FEWEST_ALIKE)
