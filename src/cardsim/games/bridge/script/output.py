"""Print a script's deals as they come, and its summaries at the end."""

import contextlib
import functools
import tempfile
import time
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np

from cardsim.games.bridge.boards import layouts
from cardsim.games.bridge.boards.printing import Printer, board_table
from cardsim.games.bridge.notation import SEATS
from cardsim.games.bridge.script.statements import Script
from cardsim.games.bridge.script.summaries import PrintedHands, RunTotals
from cardsim.model.plan import Plan
from cardsim.model.tally import Tally

_BOARDS_AT_ONCE = 2048
"""The table of this many boards fits the processor's cache."""
_BOARDS_ACROSS = 4


class ScriptOutput:
    """Prints all that a script's actions ask for.

    `files` has a file for each of the streams `out`, `csv` and `export`, and for `pbn` unless that is silenced.
    """

    def __init__(self, script: Script, plan: Plan, files: Mapping[str, BinaryIO], event: str) -> None:
        self._script, self._plan, self._out = script, plan, files["out"]
        self._board = script.first_board
        templates: dict[BinaryIO, layouts.Template] = {}
        for stream, template in script.actions.prints:
            if stream in files:
                pbn = layouts.pbn(event, time.strftime("%Y.%m.%d"), [script.title]) if stream == "pbn" else []
                templates.setdefault(files[stream], []).extend(template + pbn)
        self._printers = {file: Printer(template) for file, template in templates.items() if any(template)}
        stored = {name: 1 + plan.keeping.cards + place for place, name in enumerate(plan.keeping.values)}
        self._columns = np.array([stored[column.stored] for column in plan.keeping.columns], np.intp)
        self._numerals = {
            place: np.array(column.axis.labels.labels, np.int64)
            for place, column in enumerate(plan.keeping.columns)
            if column.axis.labels
        }
        """For each printed value with labels, such as a `pattern`, the number that each label is."""
        self._saved_deals = tempfile.TemporaryFile() if script.actions.lists_hands else None  # noqa: SIM115

    def add(self, rows: Any) -> None:
        """Print the next kept deals. A row has the deal's number, its 16 holdings, and then the stored values."""
        script = self._script
        for start in range(0, len(rows) if self._printers else 0, _BOARDS_AT_ONCE):
            part = rows[start : start + _BOARDS_AT_ONCE]
            values = part.take(self._columns, axis=1)
            for place, numerals in self._numerals.items():
                values[:, place] = numerals[values[:, place]]
            table = board_table(part[:, 1:17], values, self._board, script.dealer, script.vulnerable)
            self._board += len(part)
            for file, printer in self._printers.items():
                file.writelines(printer.pages(table))
        if self._saved_deals:  # the action `print` lists the hands at the end, one seat after another
            self._saved_deals.write(rows[:, 1:17].astype(np.int16).data)
        for file in self._printers:
            file.flush()

    def finish(self, tally: Tally, *, errors: bool = False) -> None:
        """Print what the actions have left for the end. With `errors`, each average has its standard error."""
        totals = RunTotals(self._plan, tally, errors=errors)
        with self._saved_deals or contextlib.nullcontext():
            for action in self._script.actions.at_end:
                if isinstance(action, PrintedHands):
                    for seat in action.seats:
                        self._list_hands(seat)
                else:
                    self.say("".join(f"{line}\n" for line in action.lines(totals)))

    def say(self, text: str) -> None:
        """Write text to the main output."""
        self._out.write(text.encode(errors="surrogateescape"))
        self._out.flush()

    def _list_hands(self, seat: int) -> None:
        """Print one seat's hands of all the deals, four boards across."""
        assert self._saved_deals
        self.say(f"\n\n{list(SEATS)[seat].title()} hands:\n\n\n\n")
        self._saved_deals.seek(0)
        board, printers = self._script.first_board, functools.cache(lambda n: Printer(layouts.boards_across(seat, n)))
        while saved := self._saved_deals.read(_BOARDS_AT_ONCE * 16 * 2):
            holdings = np.frombuffer(saved, np.int16).reshape(-1, 16)
            table, rest = board_table(holdings, holdings[:, :0], board), len(holdings) % _BOARDS_ACROSS
            board += len(table)
            for boards, part in ((_BOARDS_ACROSS, table[: len(table) - rest]), (rest, table[len(table) - rest :])):
                if len(part):
                    self._out.writelines(printers(boards).pages(part.reshape(-1, boards * layouts.VALUES)))
        self.say("\f")
