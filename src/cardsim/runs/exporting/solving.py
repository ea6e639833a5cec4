"""Find the double-dummy tricks of some boards, by running a scenario over them."""

import contextlib
import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from cardsim.errors import RunError
from cardsim.games.bridge.boards import layouts
from cardsim.games.bridge.boards.printing import Printer, board_table
from cardsim.games.bridge.notation import SEATS, STRAIN_NAMES
from cardsim.model.tally import Tally
from cardsim.results.folder import Folder
from cardsim.results.solved_tables import SolvedTables
from cardsim.runs.progress import Progress
from cardsim.runs.single import run_scenario
from cardsim.study.reading import read_study
from cardsim.text.located import Source, Text
from cardsim.text.warnings import collect_warnings

_QUIET_SECONDS = 1.0


def solve_boards(holdings: Any, folder: Folder, on_progress: Callable[[Progress], None] | None) -> Any:
    """For each row of 16 holdings, a row of 20 trick counts that is indexed by `4 * strain + declarer`.

    What the results folder has solved is used, and the rest is added to it if it can be written.
    """
    count, began = len(holdings), time.monotonic()
    pages = Printer([*layouts.tagged(range(4)), "\n"]).pages(board_table(holdings, holdings[:, :0], 1))
    calls = [f"tricks({seat}, {strain})" for strain in STRAIN_NAMES for seat in SEATS]
    keys = {
        "game": "bridge",
        "deals": _text(b"".join(map(bytes, pages)).decode()),
        "average": {call: _text(call) for call in calls},
        "keep": count,
    }
    with collect_warnings(logged=False):  # a set of boards may well have a deal twice
        (scenario,) = read_study({"scenarios": [keys]}).scenarios

    def report(tally: Tally) -> None:
        if on_progress and (seconds := time.monotonic() - began) > _QUIET_SECONDS:
            rate = tally.deals / seconds
            left = (count - tally.deals) / rate if rate else math.inf
            on_progress(Progress(tally.deals / count, tally.deals, rate, left, 0, 1, "solving the boards"))

    rows: list[Any] = []
    store = SolvedTables(folder, position=0)  # like a shard, this holds no lock on the whole folder
    try:
        run_scenario(scenario, scenario.deals_key(0), on_kept=rows.append, on_progress=report, store=store)
    finally:
        with contextlib.suppress(RunError):
            store.save()
    keeping = scenario.plan.keeping
    places = {column.name: 1 + keeping.cards + keeping.values.index(column.stored) for column in keeping.columns}
    return np.concatenate(rows)[:, [places[call] for call in calls]]


def _text(content: str) -> Text:
    return Text.of(Source(content, "--tricks", None))
