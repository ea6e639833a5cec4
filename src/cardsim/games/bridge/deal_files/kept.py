"""The deals that a run has kept: a results folder, or one scenario's Parquet file."""

import re
from collections.abc import Sequence
from pathlib import Path

from cardsim.errors import abridged
from cardsim.games.bridge.deal_files.solved import gib_line
from cardsim.games.bridge.notation import SEATS, read_holding
from cardsim.games.bridge.solver.keys import counted_tricks
from cardsim.model.answers import answer_files, file_name, merge_answers

MAX_KEPT_DEALS = 1_000_000
_MOST_NAMED = 3
_HAND = re.compile(r"[^\s:]{1,40}")


def is_kept(path: Path) -> bool:
    """Whether a path is a folder or has a Parquet file's name."""
    return path.suffix.lower() == ".parquet" or path.is_dir()


def kept_as_text(path: Path) -> str:
    """The deals, as text with a line for each row. A `ValueError` or an `OSError` says why they cannot be read."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with (path := _only_table(path) if path.is_dir() else path).open("rb") as file:
            table = pq.ParquetFile(file)
            if not set(SEATS) <= set(table.schema_arrow.names):
                raise ValueError("it needs the columns north, east, south and west, as kept bridge deals have")
            if not 0 < table.metadata.num_rows <= MAX_KEPT_DEALS:
                raise ValueError(f"it has {table.metadata.num_rows:,} deals, and may have 1 to {MAX_KEPT_DEALS:,}")
            deals: list[tuple[str, ...]] = []
            for batch in table.iter_batches(columns=list(SEATS), use_threads=False):
                for hands in zip(*(batch[seat].to_pylist() for seat in SEATS), strict=True):
                    if not all(isinstance(hand, str) and _HAND.fullmatch(hand) for hand in hands):
                        raise ValueError(f"row {len(deals) + 1:,} does not have four hands like AQ8.AQ5.QJT.AQ52")
                    deals.append(hands)
    except (pa.ArrowException, KeyError):
        raise ValueError("it is damaged, or is not a Parquet file") from None
    return _with_tricks(deals, path.resolve()) or "".join(f"N:{' '.join(hands)}\n" for hands in deals)


def _with_tricks(deals: Sequence[Sequence[str]], table: Path) -> str:
    """The deals in GIB's form, if their results folder has the double-dummy tricks of any. Otherwise nothing."""
    files = {path.name: path.read_bytes() for path in answer_files(table.parent.parent.parent)}
    answers = merge_answers(content for name, content in files.items() if file_name(content) == name)
    lines, any_known = [], False
    for hands in deals if answers else ():
        holdings = [read_holding(ranks) for hand in hands for ranks in hand.split(".")]
        if len(holdings) != 16 or min(holdings) < 0:
            return ""
        tricks = counted_tricks(answers, holdings)
        lines.append(gib_line(hands, tricks))
        any_known |= bool(tricks)
    return "".join(lines) * any_known


def _only_table(folder: Path) -> Path:
    """The file of kept bridge deals in a results folder, or in one scenario's folder within that."""
    import pyarrow.parquet as pq

    paths = sorted([*folder.glob("deals/*/deals.parquet"), *folder.glob("deals.parquet")])
    paths = [path for path in paths if set(SEATS) <= set(pq.read_schema(path).names)]
    if not paths:
        raise ValueError("this folder has no kept bridge deals; a scenario keeps them with 'keep'")
    if len(paths) > 1:
        names = ", ".join(abridged(path.parent.name) for path in paths[:_MOST_NAMED])
        raise ValueError(
            f"{len(paths):,} bridge scenarios have kept deals there ({names}{', ...' * (len(paths) > _MOST_NAMED)}); "
            f"name the file of one, as in '{paths[0].as_posix()}'"
        )
    return paths[0]
