"""Write what users see in a results folder: the kept deals, the tables, the manifest and the reports."""

import dataclasses
import datetime
import functools
import logging
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.errors import plural, quote
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.scenario import Limits
from cardsim.results.folder import Folder
from cardsim.results.kept import KeptDeals
from cardsim.results.manifest import MOST_LISTED, caseless, deals_folder, write_manifest
from cardsim.results.structure import ScenarioStructure, scenario_structure
from cardsim.results.tables import TableWriter
from cardsim.runs.reporting import remake_reports
from cardsim.study.jobs import BatchJob, Job
from cardsim.study.reading import Study
from cardsim.study.weighing import weigh_job

_log = logging.getLogger(__name__)
_MOST_FAILURES_LISTED = 50
_Value = TypeVar("_Value")


class RunSummary(NamedTuple):
    """How a run or a merge ended."""

    report: str
    """The text report, or a summary of a long one. It is empty for a shard, which writes no tables."""
    failures: list[str]
    signal: int | None = None
    """The signal that interrupted it, if any."""
    finished: bool = True


def runs_for_missing_deals(results: Sequence[Result], seed: int, kept: KeptDeals) -> list[ScenarioRun]:
    """Make runs that deal again only to get kept deals, where `keep` was raised or stored deals were lost."""
    runs = []
    for result in results:
        if (gap := kept.missing(result)) and gap.start < gap.stop:
            scenario = dataclasses.replace(result.scenario, limits=Limits(produce=gap.matches), keep=gap.matches)
            empty = PartialResult(result.total.key, gap.start, stream=result.total.stream)
            runs.append(ScenarioRun(scenario, scenario.deals_key(seed), empty, gap.stop))
        elif gap:
            _log.warning(
                f"{quote(result.scenario.name)} lacks {plural(gap.matches, 'deal')} to keep: an earlier cardsim dealt "
                "them, and they cannot be dealt again. Raise its limit, or start again with --fresh"
            )
    return runs


class Output:
    """Takes in the results of a study's scenarios in any order, and keeps little of them in memory."""

    def __init__(self, folder: Folder, study: Study, seed: int, kept: KeptDeals, *, has_tables: bool = True) -> None:
        self.has_tables = has_tables
        """A shard writes none, and only gathers the failures."""
        self._folder, self._study, self._seed, self._kept = folder, study, seed, kept
        self._began = datetime.datetime.now(datetime.UTC)
        self._tables = TableWriter(folder, study.column_types, study.preface)
        self._failures: list[tuple[int, str]] = []
        self._failed = 0
        # These three have an item for each scenario: its position, its name, and what the manifest says of it.
        self._deals_folders: list[tuple[int, str, str]] = []
        self._keys: list[tuple[int, str, str]] = []
        self._seconds: list[tuple[int, str, float]] = []

    @property
    def failures(self) -> list[str]:
        """A message for each scenario that failed, unless there are very many."""
        more = self._failed - len(self._failures)
        rest = [f"and {plural(more, 'more scenario')} failed: see 'message' in scenarios.parquet"] if more else []
        return [message for _, message in sorted(self._failures)] + rest

    def add(self, job: Job, result: Result) -> None:
        """Take in a job's result. Its kept deals are written at once."""
        scenario, position = result.scenario, job.position
        if result.stopped_by == "error":
            self._failed += 1
            if self._failed <= _MOST_FAILURES_LISTED:
                self._failures.append((position, f"the scenario {quote(scenario.name)} failed: {result.message}"))
        if not self.has_tables:
            return
        if isinstance(job, BatchJob):
            from cardsim.runs.batch_tables import add_batch  # it needs NumPy

            add_batch(self._tables, job, result)
            return
        self._tables.add(position, result, self._structure(job, result))
        if scenario.keep or result.groups:
            name = deals_folder(scenario.name, is_twin=position in self._twins)
            (path,) = self._folder.deals_tables({scenario.name: name}).values()
            if result.groups:
                self._kept.write_mixed_table(result, path, self._seed)
            else:
                self._kept.write_table(result, path, scenario.sweep_columns)
            self._deals_folders.append((position, scenario.name, name))
        if self._study.size <= MOST_LISTED and result.total.key:
            self._keys.append((position, scenario.name, result.total.key))
            self._seconds.append((position, scenario.name, round(result.total.seconds, 6)))

    def give_up_tables(self) -> None:
        """Leave the folder's tables as they are, since some results will not be added."""
        if self.has_tables:
            _log.warning("the tables are not written, as that would take long: 'cardsim merge --partial' writes them")
        self.has_tables = False

    def write(self) -> str:
        """Write the tables, the manifest and the reports. Return what to print, which is empty with no tables."""
        if not self.has_tables:
            return ""
        self._tables.write()
        timings = {
            "started": self._began.isoformat(timespec="seconds"),
            "seconds": round((datetime.datetime.now(datetime.UTC) - self._began).total_seconds(), 3),
            "scenario_seconds": _by_name(self._seconds),
        }
        deals, keys = _by_name(self._deals_folders), _by_name(self._keys)
        write_manifest(self._folder, self._study, self._seed, keys=keys, deals=deals, timings=timings)
        self._folder.remove_deals(but=set(self._folder.deals_tables(deals).values()))
        return remake_reports(self._folder)

    def close(self) -> None:
        """Release what it holds."""
        self._tables.close()

    def _structure(self, job: Job, result: Result) -> ScenarioStructure:
        scenario, (weighting, likelihood) = result.scenario, weigh_job(job, result)
        same_deals = int(scenario.deals_key(self._seed)[:15], 16) if weighting and not scenario.exact else None
        return scenario_structure(result)._replace(
            note=job.note, weighting=weighting, likelihood=likelihood, same_deals=same_deals
        )

    @functools.cached_property
    def _twins(self) -> set[int]:
        """The positions of the scenarios whose names differ only in case from an earlier one that may keep deals."""
        may_keep = (item for item in self._study.items if item.entries.keys() & {"keep", "file"})
        first: dict[str, int] = {}
        jobs = (job for item in may_keep for job in item.jobs())
        return {job.position for job in jobs if first.setdefault(caseless(job.name), job.position) != job.position}


def _by_name(items: Iterable[tuple[int, str, _Value]]) -> dict[str, _Value]:
    return {name: value for _, name, value in sorted(items)}
