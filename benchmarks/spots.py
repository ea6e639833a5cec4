"""Many spots of fixed hands, against poker-equity."""

import functools
import statistics
import subprocess
import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

import cardsim
from benchmarks.measuring import (
    COMMAND,
    Figure,
    MissingPeerError,
    command_seconds,
    new_folder,
    on_one_core,
    run_arguments,
    timed,
)

_ROWS = 100_000
_PEER_ROWS = 3000
_PEAK = (
    "import resource, sys, cardsim, pandas; cardsim.equities(pandas.read_csv(sys.argv[1]));"
    "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
)


def flops(rows: int) -> pd.DataFrame:
    """Random heads-up flops."""
    letters = np.array([value + suit for value in "23456789TJQKA" for suit in "shdc"], "S2")
    packs = np.random.default_rng(1).permuted(np.tile(np.arange(52, dtype=np.int8), (rows, 1)), axis=1)
    piles = {"hero": packs[:, :2], "villain": packs[:, 2:4], "board": packs[:, 4:7]}
    return pd.DataFrame(
        {name: letters[cards].copy().view(f"S{2 * cards.shape[1]}")[:, 0].astype(str) for name, cards in piles.items()}
    )


def _peer_seconds(frame: pd.DataFrame) -> float:
    """The time that poker-equity takes for one row."""
    try:
        import poker_equity
    except ImportError:
        raise MissingPeerError("poker-equity is missing: pip install poker-equity") from None
    rows = frame[:_PEER_ROWS].to_numpy().tolist()
    return timed(lambda: [poker_equity.exact_from_text("holdem", hands, board) for *hands, board in rows]) / len(rows)


@on_one_core
def spots() -> Iterator[Figure]:
    """`cardsim.equities`, and the whole command for a study with `rows`."""
    frame, path = flops(_ROWS), new_folder() / "spots.csv"
    frame.to_csv(path, index=False)
    cardsim.equities(frame[:10])
    scenario = {"game": "poker", "rows": str(path), "players": ["${hero}", "${villain}"], "board": "${board}"}
    for work, seconds, target in (
        ("equities, 100,000 heads-up flops", lambda: timed(functools.partial(cardsim.equities, frame)), 15),
        ("the same through rows, to the tables", lambda: command_seconds([*COMMAND, *run_arguments(scenario)]), 3),
    ):
        rounds = [(_peer_seconds(frame), seconds() / _ROWS) for _ in range(3)]
        theirs, ours = map(statistics.median, zip(*rounds, strict=True))
        measured = f"{theirs / ours:.1f}x poker-equity ({ours * 1e6:.0f} against {theirs * 1e6:.0f} us)"
        yield Figure(work, measured, f"{target}x", theirs / ours >= target)

    flops(10 * _ROWS).to_csv(path, index=False)
    # A shell starts it, since a child of this process would inherit the count of its memory.
    command = ["sh", "-c", '"$@"; exit $?', "sh", sys.executable, "-c", _PEAK, path]
    peak = int(subprocess.check_output(command)) * (1 if sys.platform == "darwin" else 1024) / 1e6
    yield Figure("peak memory, equities on 1,000,000 rows", f"{peak:.0f} MB", "1,000 MB", peak < 1000)
