"""A study's kept bridge deals, as one numbered set of boards."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cardsim.games.bridge import layouts
from cardsim.games.bridge.notation import SEATS, VULNERABILITIES, all_holdings
from cardsim.games.bridge.printing import Printer, board_table
from cardsim.model.errors import InputError, did_you_mean, quote
from cardsim.results.folder import Folder
from cardsim.results.parquet import reading

_BOARDS_AT_ONCE = 1 << 16


def export_boards(
    path: Path, form: str, *, scenarios: Sequence[str] = (), shuffle: bool = False, seats: Sequence[int] = ()
) -> Iterator[bytes]:
    """The text of the boards. A shuffle follows from the study's seed, so that partners' sheets agree."""
    folder = Folder(path)
    manifest = folder.require()
    bridge = {
        one["name"] for one in manifest.get("study", {}).get("scenarios", ()) if one["game"].strip().lower() == "bridge"
    }
    kept = {name: file for name, file in folder.deals_tables(manifest.get("deals", {})).items() if name in bridge}
    for name in scenarios:
        if name not in kept:
            raise InputError(f"no bridge scenario {quote(name)} kept deals in '{folder}'{did_you_mean(name, kept)}")
    files = [file for name, file in kept.items() if name in scenarios or not scenarios]
    boards = np.concatenate([np.empty((0, 18), np.int16), *(batch for file in files for batch in _read(file))])
    if not len(boards):
        raise InputError(f"'{folder}' has no kept bridge deals: give a bridge scenario a 'keep', and run it to its end")
    if shuffle:
        # Sorting raw draws, unlike NumPy's own shuffle, gives the same order in every version.
        boards = boards[np.argsort(np.random.PCG64(manifest["seed"]).random_raw(len(boards)), kind="stable")]
    templates = {
        "pbn": layouts.pbn("Dealt by cardsim", "????.??.??"),
        "lin": layouts.lin(),
        "sheets": layouts.sheet(seats or range(4)),
    }
    printer = Printer(templates[form])
    for start in range(0, len(boards), _BOARDS_AT_ONCE):
        part = boards[start : start + _BOARDS_AT_ONCE]
        yield from map(bytes, printer.pages(board_table(part[:, :16], part[:, :0], start + 1, *part[:, 16:].T)))


def _read(path: Path) -> Iterator[Any]:
    """Rows of 16 holdings, the dealer and the vulnerability. Those that a script did not set are -1."""
    with reading(path, SEATS) as file:
        for batch in file.iter_batches(_BOARDS_AT_ONCE):
            suits = [pc.list_flatten(pc.split_pattern(batch[seat], ".")) for seat in SEATS]
            columns = [pc.index_in(ranks, all_holdings()).to_numpy().reshape(-1, 4) for ranks in suits]
            for name, values in (("dealer", list(SEATS)), ("vulnerable", list(VULNERABILITIES))):
                tagged = name in batch.schema.names and pa.types.is_string(batch[name].type)
                column = batch[name] if tagged else pa.nulls(len(batch), pa.string())
                columns.append(pc.index_in(column, pa.array(values)).fill_null(-1).to_numpy())
            yield np.column_stack(columns).astype(np.int16)
