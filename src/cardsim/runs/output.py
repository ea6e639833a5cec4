"""Write what users see in a results folder, once the dealing has ended."""

import dataclasses
import datetime
import logging
from collections.abc import Sequence
from typing import NamedTuple

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.errors import plural, quote
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.scenario import Limits
from cardsim.results.folder import Folder
from cardsim.results.kept import KeptDeals
from cardsim.results.manifest import deals_folders, write_manifest
from cardsim.results.structure import build_structure
from cardsim.results.tables import build_tables, write_tables
from cardsim.runs.reporting import write_reports
from cardsim.study.reading import Study

_log = logging.getLogger(__name__)


class RunSummary(NamedTuple):
    """How a run or a merge ended."""

    report: str
    """The report as text. It is empty for a shard, which writes no tables."""
    failures: list[str]
    signal: int | None = None
    """The signal that interrupted it, if any."""
    finished: bool = True


def failures(results: Sequence[Result]) -> list[str]:
    """A message for each scenario that failed."""
    return [
        f"the scenario {quote(one.scenario.name)} failed: {one.message}" for one in results if one.stopped_by == "error"
    ]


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


def publish_results(
    folder: Folder, study: Study, seed: int, results: Sequence[Result], kept: KeptDeals, began: datetime.datetime
) -> str:
    """Write the kept deals, the tables, the manifest and the reports. Return the text report."""
    folders = deals_folders(study.scenarios)
    paths = folder.deals_tables(folders)
    for result in results:
        if result.scenario.keep:
            kept.write_table(result, paths[result.scenario.name], result.scenario.sweep_columns)
    tables, structure = build_tables(results), build_structure(results)
    write_tables(folder, tables, structure)
    timings = {
        "started": began.isoformat(timespec="seconds"),
        "seconds": round((datetime.datetime.now(datetime.UTC) - began).total_seconds(), 3),
        "scenario_seconds": {result.scenario.name: round(result.total.seconds, 6) for result in results},
    }
    write_manifest(folder, study, seed, folders, timings)
    folder.remove_deals(but=set(paths.values()))
    return write_reports(folder, tables.rows, structure, seed=seed, deals=paths, warnings=study.warnings)
