"""A study's scenarios before they are planned. Each is planned only when it is wanted, so a study may be very large."""

import collections
import contextlib
import dataclasses
import functools
import gc
import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from cardsim.errors import InputError, NoDealError, abridged, plural
from cardsim.games import GAMES
from cardsim.model.batch import Batch, Integers
from cardsim.model.plan import Plan
from cardsim.model.scenario import Limits, Origin, Scenario
from cardsim.query.game import ReadFile
from cardsim.study.defaults import for_game, given
from cardsim.study.keys import SCENARIO
from cardsim.study.notes import fill_note, read_note
from cardsim.study.plain_entries import to_plain
from cardsim.study.references import find_references
from cardsim.study.scenarios import ScenarioRequest, plan_request, read_replicate, read_request
from cardsim.study.sweeps import Combination, Sweep, name_scale
from cardsim.text.entry import Entry, declare
from cardsim.text.located import Text
from cardsim.text.sharing import SharedWork
from cardsim.text.warnings import Warnings, note

MAX_CACHED_PLANS, MAX_CACHED_BYTES = 2000, 100_000_000
"""How many plans are kept for use later, and how large their tables may be in all."""

MOST_UNBATCHED = 200
"""An item with no more scenarios than this has no batches. It plans quickly, and a manifest lists each one's key."""

_OUTSIDE_THE_PLAN = ("name", "replicate")
_LEFT_OUT_OF_IDENTITY = (*_OUTSIDE_THE_PLAN, "sweep", "rows")


class PlanningContext:
    """What all of a study's scenarios share while they are planned."""

    def __init__(self, read_file: ReadFile, warnings: Warnings, *, by_spelling: bool) -> None:
        self.read_file, self.warnings, self.by_spelling = read_file, warnings, by_spelling
        self.column_types: Mapping[str, type] = {}
        self.as_format_1 = False
        self.plans_made = 0
        self.has_dropped_plans = False
        self._plans = collections.OrderedDict[object, Scenario]()
        self._bytes = self._bytes_dropped = 0
        self._shared = SharedWork()

    @contextlib.contextmanager
    def planning(self) -> Iterator[None]:
        """Read one scenario, with the study's warnings and the work that its scenarios share."""
        with self.warnings.collecting(), self._shared.in_use():
            yield

    def plan_as_format_1(self) -> None:
        """From now on, plan as `Questions.as_format_1` says."""
        self.as_format_1, self._bytes = True, 0
        self._plans.clear()

    def cached(self, identity: object) -> Scenario | None:
        """An earlier scenario that was written alike, apart from its name and `replicate`."""
        if scenario := self._plans.get(identity):
            self._plans.move_to_end(identity)
        return scenario

    def remember(self, identity: object, scenario: Scenario) -> None:
        """Keep a plan, and drop those that have gone unused for longest if there are too many."""
        self._plans[identity] = scenario
        self._bytes += scenario.table_bytes
        self.plans_made += 1
        while len(self._plans) > 1 and (len(self._plans) > MAX_CACHED_PLANS or self._bytes > MAX_CACHED_BYTES):
            size = self._plans.popitem(last=False)[1].table_bytes
            self._bytes, self._bytes_dropped = self._bytes - size, self._bytes_dropped + size
            self.has_dropped_plans = True
        # Planning leaves reference cycles that hold the tables. Python's collector goes by the number of objects and
        # not by their size, so gigabytes could pile up before it ran.
        if self._bytes_dropped > MAX_CACHED_BYTES // 2:
            self._bytes_dropped = 0
            gc.collect()


class Item:
    """One item of the list of `scenarios`. It stands for a scenario for each combination of its sweep."""

    def __init__(
        self,
        entry: Entry,
        number: int,
        entries: Mapping[str, Entry],
        sweep: Sweep,
        start: int,
        context: PlanningContext,
    ) -> None:
        """`number` counts the items from 1, and `start` is the position of the item's first scenario in the study."""
        self.entry, self.number, self.sweep, self.start, self.context = entry, number, sweep, start, context
        self.entries = {key: one for key, one in entries.items() if key != "note"}
        """Its keys, with the defaults applied. The note is kept apart, so that nothing that is dealt depends on it."""
        self._note = read_note(entries.get("note"), sweep)
        self.skipped: dict[int, str] = {}
        """The combinations that have been found to leave nothing to deal, each with the cause."""
        self._why_skipped: InputError | None = None
        self._first_request: ScenarioRequest | None = None
        self._has_warnings = False
        self._checked: Scenario | None = None  # its only scenario, from when it is checked until it is wanted

    def jobs(self) -> Iterator["Job"]:
        """A job for each of its scenarios, in order."""
        return (Job(self, number) for number in range(self.sweep.size))

    def batched_jobs(self) -> Iterator["Job"]:
        """The same, but with one job for each batch, in the place of its first scenario."""
        if not self.batches:
            return self.jobs()
        return (BatchJob(self, number) if number in self.batches else Job(self, number) for number in self._job_numbers)

    @functools.cached_property
    def batches(self) -> Mapping[int, Batch]:
        """The batches in which its game answers some of its scenarios, each by the number of its first."""
        game = GAMES.get(self.entries["game"].word) if "game" in self.entries else None
        rows = self.sweep.rows
        if not (game and game.batching and self.sweep.size > MOST_UNBATCHED and (not rows or rows.has_only_text)):
            return {}
        from cardsim.study.batching import find_batches

        found = find_batches(for_game(self.entries, self.entry), self.sweep, game.batching, {**SCENARIO, **game.keys})
        return {int(batch.rows[0]): batch for batch in found}

    @functools.cached_property
    def _job_numbers(self) -> list[int]:
        import numpy as np

        has_job = np.ones(self.sweep.size, bool)
        for batch in self.batches.values():
            has_job[batch.rows[1:]] = False
        numbers: list[int] = np.flatnonzero(has_job).tolist()
        return numbers

    def names(self, numbers: Integers) -> tuple[list[str], list[str]]:
        """The base names and the whole names of some combinations that are in batches."""
        from cardsim.study.batching import fill_column

        bases = [self.base_name({})] * len(numbers)
        if "name" in self.entries:
            bases = fill_column(self.entries["name"], self.sweep, numbers).fill_null(bases[0]).to_pylist()
        return bases, list(map(str.__add__, bases, self.sweep.suffixes(numbers.tolist())))

    @property
    def written(self) -> tuple[object, ...]:
        """Plain data that is equal for items that are written alike, with their defaults."""
        others = (to_plain(self.entries[key]) if key in self.entries else None for key in _LEFT_OUT_OF_IDENTITY)
        return self._plan_identity[0], *others

    def filled(self, labels: Combination, keys: tuple[str, ...] | None = None) -> dict[str, Entry]:
        """The entries of one combination: all of them, or only some of those that every game has."""
        if keys is None:
            return for_game(given(self.sweep.fill(self.entries, labels)), self.entry)
        chosen = {key: self.entries[key] for key in keys if key in self.entries}
        is_swept = any(not isinstance(one.content, Text) or "${" in one.content.value for one in chosen.values())
        return declare(given(self.sweep.fill(chosen, labels)) if is_swept else chosen, SCENARIO)

    def base_name(self, entries: Mapping[str, Entry]) -> str:
        """A combination's name without the values of its sweep."""
        return entries["name"].text().value if "name" in entries else f"scenario_{self.number}"

    def name(self, labels: Combination) -> str:
        """A combination's whole name."""
        return self.base_name(self.filled(labels, ("name",))) + self.sweep.suffix(labels)

    def note(self, number: int) -> str:
        """The note of a combination. It may be empty."""
        return fill_note(self._note, self.sweep, self.sweep.combination(number)) if "${" in self._note else self._note

    def read_ahead(self) -> None:
        """Check its first scenario, which is quicker than planning it. If that fails, planning raises the error."""
        labels = self.sweep.combination(0)
        try:
            with self._planning():
                self._first_request = self._read_request(self.filled(labels))
        except InputError:
            self.plan(0)

    @property
    def outline(self) -> str:
        """Equal for items that differ at most in their names, `replicate`, sweeps and rows."""
        return self._plan_identity[0]

    def forget_plans(self) -> None:
        """Drop what has been read and planned ahead."""
        self._first_request = self._checked = None

    def check(self, number: int) -> bool:
        """Plan a combination only for its mistakes. The result is whether it leaves anything to deal."""
        scenario = self.plan(number)
        if self.sweep.size == 1:
            self._checked = scenario
        return scenario is not None

    def plan(self, number: int) -> Scenario | None:
        """Plan a combination. It is None if a value from a game's list leaves nothing to deal."""
        if scenario := self._checked:
            self._checked = None
            return scenario
        labels = self.sweep.combination(number)
        try:
            base_name = self.base_name(own := self.filled(labels, _OUTSIDE_THE_PLAN))
            planned, replicate = self._shared_plan(number, labels), read_replicate(own)
        except InputError as error:
            mistake = self._located(error, labels)
            if self.sweep.typed or not isinstance(error, NoDealError):
                raise mistake from None
            self.skipped[number] = error.cause
            self._why_skipped = self._why_skipped or mistake
            if len(self.skipped) == self.sweep.size:
                raise self._why_skipped from None
            return None
        replicate = 0 if planned.exact and not planned.quotas else replicate
        return self.named(planned, base_name, labels, self.sweep.columns(labels), replicate)

    def _located(self, error: InputError, labels: Combination) -> InputError:
        """An error that also says in which combination it is, unless it is in a cell that says so itself."""
        rows = self.sweep.rows
        if not labels or (rows and len(labels) == 1 and str(error).startswith(rows.place(int(labels[0]) - 1))):
            return error
        references = list(find_references(self.entries))
        at_fault = [one for one in references if str(error).startswith(f"{one.within.place}:")]
        names = [one.name for one in at_fault or references]
        return InputError(f"{error}\n    {self.sweep.whereabouts(labels, names)}")

    def named(
        self, planned: Scenario, base_name: str, labels: Combination, columns: Mapping[str, str], replicate: int = 0
    ) -> Scenario:
        """A planned scenario, with the name and the columns of one combination."""
        types = self.context.column_types
        return dataclasses.replace(
            planned,
            name=base_name + self.sweep.suffix(labels),
            replicate=replicate,
            swept=columns,
            sweep_columns={name: types[name](label) for name, label in columns.items()},
            origin=Origin(base_name, name_scale(base_name), self.sweep.scales),
        )

    def note_skipped(self) -> None:
        """Tell the user which combinations have been found to leave nothing to deal."""
        if not self.skipped:
            return
        first = sorted(self.skipped)[:3]
        suffixes = [abridged(self.sweep.suffix(self.sweep.combination(number))) for number in first]
        listed = ", ".join(suffixes) + (", ..." if len(self.skipped) > 3 else "")
        which = f"{plural(len(self.skipped), 'case')}: {listed}. In the first," if first[1:] else f"{listed}, since"
        note(self.entry.at.place, f"the sweep leaves out {which} {self.skipped[first[0]]}")

    def _shared_plan(self, number: int, labels: Combination) -> Scenario:
        """Plan a combination, unless a scenario has been planned that differs only in its name and `replicate`."""
        request, self._first_request = self._first_request if number == 0 else None, None
        written, names = self._plan_identity
        identity = (written, self.sweep, *self.sweep.chosen(labels, names)) if names else written
        own = identity, self.number  # a plan with warnings is not shared with other items, which need their own
        if not (scenario := self.context.cached(own if self._has_warnings else identity)):
            entries = self.filled(labels)
            with self._planning():
                request = request or self._read_request(entries)
                scenario = plan_request(entries, request)
            if self.sweep.lists and (weigh := request.bound.dealing.weigh):
                calls = tuple(request.bound.needs.looks_at.values())
                scenario = dataclasses.replace(scenario, weigh=functools.partial(weigh, calls))
            self.context.remember(own if self._has_warnings else identity, scenario)
        return scenario

    @contextlib.contextmanager
    def _planning(self) -> Iterator[None]:
        warned = len(messages := self.context.warnings.messages)
        with self.context.planning():
            yield
        self._has_warnings |= len(messages) > warned

    @functools.cached_property
    def _plan_identity(self) -> tuple[str, list[str]]:
        """All that its plans depend on: some text, and the sweeps and columns that the text refers to."""
        own = {key: entry for key, entry in self.entry.fields().items() if key != "note"}
        shared = {key: to_plain(entry) for key, entry in self.entries.items() if key not in _LEFT_OUT_OF_IDENTITY}
        # A scenario's own keys are checked more strictly than those from the defaults.
        written = json.dumps([shared, list(own), to_plain(own["define"]) if "define" in own else None])
        references = find_references({key: self.entries[key] for key in shared}) if "${" in written else ()
        return written, list(dict.fromkeys(reference.name for reference in references))

    def _read_request(self, entries: Mapping[str, Entry]) -> ScenarioRequest:
        context, own = self.context, self.entry.fields()
        return read_request(
            entries, own, context.read_file, by_spelling=context.by_spelling, as_format_1=context.as_format_1
        )


class Job(NamedTuple):
    """A scenario that has not been planned. Only `plan` takes a noticeable time."""

    item: Item
    number: int
    """Which of the item's combinations it is."""

    @property
    def position(self) -> int:
        """Its place among all the study's scenarios, from 0."""
        return self.item.start + self.number

    @property
    def size(self) -> int:
        """How many scenarios it stands for."""
        return 1

    @property
    def name(self) -> str:
        """The scenario's name."""
        return self.item.name(self.item.sweep.combination(self.number))

    @property
    def note(self) -> str:
        """The scenario's note. It may be empty."""
        return self.item.note(self.number)

    @property
    def resolved(self) -> dict[str, Any]:
        """Its keys as plain data, with the defaults and its sweep's values put in."""
        entries = self.item.filled(self.item.sweep.combination(self.number))
        noted = {"note": note} if (note := self.note) and "${" not in note else {}  # a cell may look like a reference
        return {key: to_plain(entry) for key, entry in entries.items()} | {"name": self.name} | noted

    def plan(self) -> Scenario | None:
        """Plan it, or raise `InputError`. It is None if the sweep skips it, since it leaves nothing to deal."""
        return self.item.plan(self.number)

    def stand_in(self) -> Scenario:
        """A scenario with its name and no plan, for the row of one that has a mistake or was never reached."""
        item, labels = self.item, self.item.sweep.combination(self.number)
        entries = item.filled(labels, ("name", "game", "method"))
        game, method = (entries[key].word if key in entries else "" for key in ("game", "method"))
        empty = Scenario("", game, Plan.empty(), Limits(), "exact" if method == "exact" else "sample")
        return item.named(empty, item.base_name(entries), labels, item.sweep.columns(labels))


class BatchJob(Job):
    """Many of an item's scenarios, which are dealt and stored as one. It has the number and the name of the first."""

    __slots__ = ()

    @property
    def batch(self) -> Batch:
        """Which scenarios they are, and how to answer them."""
        return self.item.batches[self.number]

    @property
    def size(self) -> int:
        """How many scenarios it stands for."""
        return len(self.batch.rows)

    def plan(self) -> Scenario:
        """The one scenario that answers them all."""
        return self.batch.scenario(self.item.entries["game"].word, self.name)
