"""Read a whole study: apply its defaults, find its sweeps, and check as much of it as is cheap."""

import collections
import functools
import itertools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from cardsim.errors import InputError, abridged
from cardsim.games import GAMES
from cardsim.model.digest import digest
from cardsim.model.scenario import Preface, Scenario
from cardsim.query.game import FileReader, ReadFile
from cardsim.study.bounds import MAX_FILES_CHARACTERS, MAX_STUDY_BYTES
from cardsim.study.defaults import check_keys, drawn_on, given, with_defaults
from cardsim.study.expanded_size import ExpandedSize, count_scenarios
from cardsim.study.jobs import MAX_CACHED_PLANS, BatchJob, Item, Job, PlanningContext
from cardsim.study.keys import EVERY_KEY, STUDY
from cardsim.study.names import check_names
from cardsim.study.notes import read_preface
from cardsim.study.plain_entries import from_plain, to_plain
from cardsim.study.references import find_references
from cardsim.study.rows_reading import RowsReader, take_out_tables
from cardsim.study.rows_typed import is_parquet, store_parquet
from cardsim.study.sweep_warnings import lint_sweep
from cardsim.study.sweeps import Sweep, column_types
from cardsim.text.entry import Entry
from cardsim.text.keys import Fields
from cardsim.text.located import Source, Text, find_path, read_file
from cardsim.text.warnings import collect_warnings, current_warnings

_YAML_SUFFIXES = (".yaml", ".yml", ".json")
_MOST_READ_AHEAD = 200
"""This many items are checked before any is planned. It is a bound on memory, since each holds its graph."""
_MOST_VARIATIONS = 200
"""Of each sweep that the user typed, this many values and the last are tried before a run."""
_SCENARIOS_KEY = re.compile(r"^[^\w\n]*+scenarios[^\w:\n]*+:", re.MULTILINE)


class Study:
    """A study whose form has been checked. A large one may still have a mistake in some of its scenarios."""

    def __init__(
        self,
        seed: int | None,
        preface: Preface,
        items: Sequence[Item],
        document: Entry,
        files: Mapping[str, Text],
        context: PlanningContext,
    ) -> None:
        self.seed, self.preface, self.items = seed, preface, items
        self.size = items[-1].start + items[-1].sweep.size
        """How many scenarios it has, counting those that a sweep will skip."""
        self.column_types = context.column_types
        """The type of each column that its sweeps add to the tables."""
        self.warnings = context.warnings.messages
        """A message for each thing that is legal, but likely a mistake. Planning more of the study may add to them."""
        self._document, self._files, self._context = document, files, context

    @functools.cached_property
    def source(self) -> dict[str, Any]:
        """The study as it was written, as plain data."""
        source: dict[str, Any] = to_plain(self._document)
        return source

    @property
    def files(self) -> dict[str, str]:
        """The content of each file that it has read so far. With `source`, that is all that `restore_study` needs."""
        return {name: text.value for name, text in self._files.items()}

    def jobs(self) -> Iterator[Job]:
        """The jobs that a run goes through, in order: one for each batch, and one for each other scenario."""
        return itertools.chain.from_iterable(item.batched_jobs() for item in self.items)

    def unbatch_sweeps(self) -> None:
        """Give each scenario of a sweep a job of its own, as a folder of format 1 has them. Call this before `jobs`."""
        for item in self.items:
            if not item.sweep.rows:
                item.batches = {}

    def plan_as_format_1(self) -> None:
        """Divide it into the jobs, and choose the methods, that the work in a folder of format 1 has."""
        self.unbatch_sweeps()
        self._context.plan_as_format_1()
        for item in self.items:
            item.forget_plans()

    def single_jobs(self) -> Iterator[Job]:
        """A job for each scenario, in order, even for those that a run would put in batches."""
        return itertools.chain.from_iterable(item.jobs() for item in self.items)

    def planned(self) -> Iterator[Scenario]:
        """Plan each scenario in turn. A mistake raises `InputError`."""
        yield from filter(None, (job.plan() for job in self.single_jobs()))
        self.note_skipped()

    def note_skipped(self) -> None:
        """Tell the user which combinations the sweeps have left out."""
        with self._context.warnings.collecting():
            for item in self.items:
                item.note_skipped()

    @functools.cached_property
    def scenarios(self) -> tuple[Scenario, ...]:
        """All the scenarios, planned and held at once. That suits only a small study."""
        return tuple(self.planned())

    @property
    def resolved(self) -> list[dict[str, Any]]:
        """Each scenario's keys, with the defaults and its sweep's values put in."""
        return [job.resolved for job in self.single_jobs() if job.number not in job.item.skipped]

    @property
    def identity(self) -> str:
        """Equal for studies that give the same tables from the same seed. It takes the planning of all of them."""
        return digest(
            [
                (
                    one.name,
                    one.key(0),
                    one.limits,
                    one.keep,
                    one.swept,
                    [kept[:2] for kept in one.plan.keeping.columns],
                    *([str(one.quotas)] if one.quotas else []),
                )
                for one in self.planned()
            ]
        )

    def check(self, most_plans: int) -> None:
        """Plan the scenarios that are likeliest to show a mistake, and raise it. The plans are kept for the run."""
        context = self._context
        unlike = {item.outline: item for item in reversed(self.items[: min(most_plans, _MOST_READ_AHEAD)])}
        for item in sorted(unlike.values(), key=lambda item: item.number):
            item.read_ahead()
        for job in self._in_order_of_suspicion(most_plans):
            if context.plans_made >= most_plans or context.has_dropped_plans:
                return
            number = job.number
            while not job.item.check(number) and job.number == 0:  # the sweep must have one case that can be dealt
                number += 1
        if self.size <= most_plans:
            self.note_skipped()

    def _in_order_of_suspicion(self, most_plans: int) -> Iterator[Job]:
        """Each item's first scenario, then each value that the user typed, and then in a small study all the rest."""
        yield from (Job(item, 0) for item in self.items)
        for item in self.items:
            if item.batches:  # the scenarios in those are known to be sound
                yield from itertools.islice(_unbatched(item.batched_jobs()), _MOST_VARIATIONS)
            else:
                yield from (Job(item, number) for number in item.sweep.variations(_MOST_VARIATIONS))
        if self.size <= most_plans:
            yield from (job for job in _unbatched(self.jobs()) if job.number)


def _unbatched(jobs: Iterator[Job]) -> Iterator[Job]:
    return (job for job in jobs if not isinstance(job, BatchJob))


def read_study(study: str | os.PathLike[str] | Mapping[str, Any], *, most_plans: int = MAX_CACHED_PLANS) -> Study:
    """Read a study from a YAML file or a dict. Up to `most_plans` scenarios are planned, to find mistakes early."""
    if isinstance(study, Mapping):
        plain, tables = take_out_tables(study)
        return _StudyReader(Path(), tables).study(from_plain(plain), most_plans)
    if not isinstance(study, str | os.PathLike):
        raise InputError(f"a study is a path or a dict, not a {type(study).__name__}")
    from cardsim.study.yaml_entries import read_yaml

    path = find_path(Path(study))
    return _StudyReader(path.parent).study(read_yaml(read_file(path, most_bytes=MAX_STUDY_BYTES)), most_plans)


def read_study_or_script(path: Path) -> Study:
    """Read a study, or a dealer script as a study of one scenario. The suffix decides which, or else the content."""
    from cardsim.study.yaml_entries import read_yaml

    if (path := find_path(path)).suffix.lower() in _YAML_SUFFIXES:
        return read_study(path)
    text = read_file(path)
    if _SCENARIOS_KEY.search(text.value, 0, MAX_STUDY_BYTES):
        if text.stop > MAX_STUDY_BYTES:
            raise text.error(f"a study may have {MAX_STUDY_BYTES // 10**6} MB, and this is larger")
        return _StudyReader(path.parent).study(read_yaml(text))
    scenario = {"name": path.name, "game": "bridge", "file": Text.of(Source(path.name, str(path), None))}
    return _StudyReader(path.parent, {path.name: text}).study(from_plain({"scenarios": [scenario]}))


def restore_study(source: Mapping[str, Any], files: Mapping[str, str], *, by_spelling: bool = False) -> Study:
    """Read the copy of a study that a results folder stored. Nothing is planned, and no warning is logged."""
    texts = {name: Text.of(Source(content, name)) for name, content in files.items()}
    return _StudyReader(Path(), texts, by_spelling=by_spelling).study(from_plain(source), 0, logged=False)


class _StudyReader:
    """Turns one document into a `Study`, reading each file that it names only once."""

    def __init__(self, folder: Path, files: Mapping[str, Text] | None = None, *, by_spelling: bool = False) -> None:
        self._folder = folder
        self._by_spelling = by_spelling
        self._files = dict(files or {})
        self._file_characters = 0

    def study(self, document: Entry, most_plans: int = MAX_CACHED_PLANS, *, logged: bool = True) -> Study:
        top = _top_keys(document)
        seed = top["seed"].whole_number() if "seed" in top else None
        preface = read_preface(top)
        with collect_warnings(logged=logged):
            context = PlanningContext(self._read_file, current_warnings(), by_spelling=self._by_spelling)
            items = list(_items(top, context, RowsReader(self._read_table_file)))
            for item in items:
                lint_sweep(item.sweep, item.entries)
            context.column_types = column_types(item.sweep for item in items)
            check_names(items)
        study = Study(seed, preface, items, document, self._files, context)
        study.check(most_plans)
        if context.warnings.strict:
            collections.deque(map(Job.plan, _unbatched(study.jobs())), maxlen=0)
            study.note_skipped()
        return study

    def _read_table_file(self, entry: Entry) -> Text:
        """The text of a CSV file, or the text that is stored for a Parquet file."""
        name = entry.text().value
        if name not in self._files and is_parquet(path := find_path(self._path(entry))):
            self._files[name] = Text.of(Source(store_parquet(path), str(path)))
        return self._read_file(entry)

    def _path(self, entry: Entry) -> Path:
        named = entry.text()
        if re.search("[\0-\x1f]", named.value):
            raise named.error(
                f"the path '{abridged(named.value)}' has a control character; "
                "in double quotes a backslash starts an escape: use single quotes, or /"
            )
        return self._folder / os.path.expanduser(named.value)  # noqa: PTH111

    def _read_file(self, entry: Entry, reader: FileReader | None = None) -> Text:
        named, (read, tag) = entry.text(), reader or FileReader(read_file)
        if (name := named.value + tag) not in self._files:
            self._files[name] = text = read(self._path(entry), named)
            self._file_characters += text.stop
            if self._file_characters > MAX_FILES_CHARACTERS:
                raise named.error(f"the study's files have more than {MAX_FILES_CHARACTERS // 10**6} MB in all")
        return self._files[name]


def _top_keys(document: Entry) -> Mapping[str, Entry]:
    """The study's top-level keys, once they are known to include a list of scenarios."""
    if not isinstance(document.content, Mapping):
        raise document.error("this is not a study: that is a YAML mapping with a list of 'scenarios'")
    for name, entry in document.content.items():
        if name in EVERY_KEY and name not in STUDY:
            raise entry.key.error(f"{entry.key.quoted} belongs in one of the 'scenarios', or in 'defaults'")
    top = given(document.with_shape(Fields(STUDY)).fields())
    if "scenarios" not in top or top["scenarios"].blank or not top["scenarios"].content:
        raise top.get("scenarios", document).error("the study needs a list of 'scenarios'")
    if not isinstance(top["scenarios"].content, tuple) or isinstance(top["scenarios"].content, Text):
        raise top["scenarios"].key.error("'scenarios' is a list: start each one with '- name: ...'")
    return top


def _items(top: Mapping[str, Entry], context: PlanningContext, tables: RowsReader) -> Iterator[Item]:
    """Each item of the list of `scenarios`, with the defaults applied."""
    defaults = top["defaults"].fields() if "defaults" in top else {}
    if "name" in defaults:
        raise defaults["name"].key.error("'name' cannot have a default: each scenario needs its own")
    written, start = top["scenarios"].items(), 0
    for number, (entry, sweep) in enumerate(
        zip(written, _sweeps(written, defaults, context.read_file, tables), strict=True), 1
    ):
        entries = given(with_defaults(entry.fields(), defaults))
        if "game" in entries and entries["game"].word in GAMES:  # a misspelt key need not wait for any planning
            check_keys(entries, entry)
        yield Item(entry, number, entries, sweep, start, context)
        start += sweep.size


def _sweeps(
    written: Sequence[Entry], defaults: Mapping[str, Entry], read_file: ReadFile, tables: RowsReader
) -> list[Sweep]:
    """Each item's sweep. It raises an error if the study would be too large once they are all expanded."""
    sweeps, scenarios, inherited = list[tuple[Sweep, Text]](), 0, None
    for entry in written:
        if not isinstance(own := entry.content, Mapping):
            raise entry.error("a scenario is a mapping, such as {name: ..., game: poker, players: [...]}")
        # Items that take a typed-out sweep from the defaults, and have no rows, share one `Sweep`.
        entries = given(with_defaults(own, defaults) if "rows" in own or "rows" in defaults else {**defaults, **own})
        rows = tables.read(entries)
        inherits = "sweep" not in own and not rows
        sweep = inherited if inherited and inherits else Sweep(entries, read_file, rows)
        inherited = sweep if inherits and sweep is not inherited and sweep.fits_any_scenario else inherited
        for reference in find_references(entries) if rows else ():
            sweep.check_name(reference.name, reference.at)
        at = next((own[key].key for key in ("sweep", "rows") if key in own), entry.at)
        scenarios = count_scenarios(scenarios, sweep, at)
        sweeps.append((sweep, at))
    expanded_size = ExpandedSize()
    for entry, (sweep, at) in zip(written, sweeps, strict=True):
        expanded_size.add(drawn_on(entry.fields(), defaults), sweep, at)
    return [sweep for sweep, _ in sweeps]
