"""Find the equities in each row of a table, for `cardsim.equities`.

Rows of fixed hands go through batches. Each other row is the scenario that `cardsim.equity` would make of it.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from cardsim.engine.chunk import Workers
from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.scheduler import advance
from cardsim.engine.threads import Threads
from cardsim.errors import InputError, plural
from cardsim.games.poker.spots.batches import Spots
from cardsim.games.poker.variants import Variant
from cardsim.model.batch import Batch, Integers
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.scenario import Scenario
from cardsim.results.tables import build_tables
from cardsim.runs.garbage import rare_garbage_collection
from cardsim.runs.poker import default_limits, plan_equity
from cardsim.study.methods import would_enumerate
from cardsim.text.located import Source, Text

FIGURES = ("equity", "win", "tie", "stderr")
METHODS = ("exact", "sample")

_WINDOW_SCENARIOS, _WINDOW_BYTES, _WINDOW_BATCHES = 256, 100_000_000, 4
"""Bounds on what is planned and dealt at one time: scenarios, the size of their tables, and batches."""

_EqualRows: TypeAlias = Mapping[tuple[str | None, ...], list[int]]
"""From the cells of a row to all the rows that have those cells."""
_Owner = TypeVar("_Owner")


class Column(NamedTuple):
    """A column of cards or ranges."""

    place: str
    """What an error calls it."""
    cells: Any
    """An Arrow array of text, with null for an empty cell."""


class Equities:
    """The answers for a table. They are filled in by `find`."""

    def __init__(self, players: Sequence[Column], piles: Mapping[str, Column], variant: Variant) -> None:
        """`piles` may have a `board` and `dead` cards."""
        self._players, self._piles, self._variant = players, piles, variant
        rows = len(players[0].cells)
        self.figures = np.full((len(players), len(FIGURES), rows), np.nan)
        """For each player, each of `FIGURES` in each row."""
        self.methods = np.full(rows, -1, np.int8)
        """For each row, the position of its method in `METHODS`, or -1 if it has a mistake."""
        self.mistakes: dict[int, str] = {}
        """The message for each row that has one."""

    def find(self, keys: Mapping[str, Text], seed: int, *, stop_at_mistake: bool) -> None:
        """Deal the rows that are not in `mistakes` already. `keys` are further keys of each row's scenario.

        With `stop_at_mistake` nothing is dealt if any row has one, and `mistakes` then includes the first such row.
        """
        piles = {key: column.cells for key, column in self._piles.items()}
        batches = list(Spots(self._variant, [one.cells for one in self._players], **piles).batches(_is_worthwhile))
        is_left = np.ones(len(self.methods), bool)
        is_left[list(self.mistakes)] = False
        for batch in batches:
            is_left[batch.rows] = False
        others = self._equal_rows(np.flatnonzero(is_left))
        with rare_garbage_collection(), contextlib.closing(Threads()) as workers:
            if stop_at_mistake:
                self._find_first_mistake(others, keys)
                if self.mistakes:
                    return
            planned = ((batch, batch.scenario("poker")) for batch in batches)
            _deal(planned, _WINDOW_BATCHES, seed, workers, self._add_batch)
            _deal(self._planned(others, keys), _WINDOW_SCENARIOS, seed, workers, self._add_scenario)
        # A cell that could not be made into text looks empty, so its row may have been in a batch.
        self.figures[:, :, list(self.mistakes)], self.methods[list(self.mistakes)] = np.nan, -1

    def _equal_rows(self, rows: Integers) -> _EqualRows:
        columns = (column.cells.take(rows).to_pylist() for column in (*self._players, *self._piles.values()))
        equal: dict[tuple[str | None, ...], list[int]] = {}
        for row, cells in zip(rows.tolist(), zip(*columns, strict=True), strict=True):
            equal.setdefault(cells, []).append(row)
        return equal

    def _find_first_mistake(self, equal_rows: _EqualRows, keys: Mapping[str, Text]) -> None:
        """Plan rows in the quickest way until one has a mistake, so that it is not found after hours of dealing."""
        first_known = min(self.mistakes, default=len(self.methods))
        known, quickest = len(self.mistakes), {**keys, "method": _text("sample"), "trials": _text("1")}
        for cells, rows in equal_rows.items():
            if rows[0] > first_known or len(self.mistakes) > known:
                return
            next(self._planned({cells: rows}, quickest), None)

    def _planned(
        self, equal_rows: _EqualRows, keys: Mapping[str, Text]
    ) -> Iterator[tuple[tuple[list[int], list[int]], Scenario]]:
        """Each distinct row's scenario, after its rows and the seats that are taken. A mistake is noted instead."""
        for cells, rows in equal_rows.items():
            columns = zip(cells, (*self._players, *self._piles.values()), strict=True)
            texts = [None if cell is None else _text(cell, column.place) for cell, column in columns]
            players = {seat: text for seat, text in enumerate(texts[: len(self._players)]) if text}
            piles = {key: text for key, text in zip(self._piles, texts[len(self._players) :], strict=True) if text}
            try:
                if len(players) < 2:
                    empty = self._players[next(seat for seat in itertools.count() if seat not in players)]
                    needed = f"this row has {plural(len(players), 'player')}, and needs two or more"
                    raise InputError(f"{empty.place}: the cell is empty, so {needed}; 'random' is any hand")
                scenario = plan_equity(list(players.values()), {**keys, **piles})
            except InputError as mistake:
                self.mistakes |= dict.fromkeys(rows, str(mistake))
            else:
                yield (rows, list(players)), scenario

    def _add_batch(self, batch: Batch, result: Result) -> None:
        pots = batch.read(result.total.tally)
        deals = batch.deals[:, None]
        figures = (pots.parts / (deals * pots.unit), pots.wins / deals, pots.ties / deals, 0.0)
        for place, figure in enumerate(figures):
            self.figures[batch.seats, place, batch.rows[:, None]] = figure
        self.methods[batch.rows] = METHODS.index("exact")

    def _add_scenario(self, owner: tuple[list[int], list[int]], result: Result) -> None:
        rows, seats = owner
        for seat, found in zip(seats, build_tables([result])["equity"], strict=True):
            self.figures[seat][:, rows] = np.array([[found[name]] for name in FIGURES], float)
        self.methods[rows] = METHODS.index(result.scenario.method)


def _text(content: str, place: str = "") -> Text:
    return Text.of(Source(content, place, None))


def _is_worthwhile(seconds: float, deal_seconds: float) -> bool:
    """Whether `cardsim.equity` would enumerate a spot by default. A looser precision would save little on those."""
    return would_enumerate("auto", default_limits(deal_seconds), seconds, deal_seconds)


def _deal(
    planned: Iterable[tuple[_Owner, Scenario]],
    most_at_once: int,
    seed: int,
    workers: Workers,
    take: Callable[[_Owner, Result], None],
) -> None:
    """Deal scenarios a window at a time, and pass on each one's result."""
    window: dict[ScenarioRun, _Owner] = {}
    table_bytes = 0

    def deal_window() -> None:
        for _ in advance(list(window), workers):
            pass
        for run, owner in window.items():
            take(owner, run.result())
        window.clear()

    for owner, scenario in planned:
        key = scenario.deals_key(seed)
        window[ScenarioRun(scenario, key, PartialResult(key))] = owner
        table_bytes += scenario.plan.table_bytes
        if len(window) == most_at_once or table_bytes > _WINDOW_BYTES:
            deal_window()
            table_bytes = 0
    deal_window()
