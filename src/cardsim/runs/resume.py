"""Resume a study's scenarios from the work that a folder already holds.

Each cardsim has a version of the deal stream, which changes when the same seed gives other deals. Stored work is
"current" if this version dealt all of it. Earlier work still counts, but its deals cannot be dealt again.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.errors import plural, quote
from cardsim.model.digest import digest
from cardsim.model.partial_result import PartialResult
from cardsim.model.scenario import Scenario
from cardsim.model.version import STREAM_VERSION, VERSION
from cardsim.results.checkpoints import CheckpointStore, Line, StoredResults
from cardsim.results.folder import StudyRecord
from cardsim.results.kept import KeptDeals
from cardsim.runs.progress import count_deals
from cardsim.study.jobs import Job
from cardsim.study.reading import Study

_log = logging.getLogger(__name__)


class NotedWork:
    """What the notes in the checkpoints tell of a study's jobs, with nothing planned.

    A note names its job by how the job's item is written, the seed and the study's files. So an edit to one item leaves
    the notes on the others true. Notes only save planning: what is dealt and what the tables hold go by keys.
    """

    def __init__(self, study: Study, record: StudyRecord, store: CheckpointStore) -> None:
        salt = digest(record.seed, sorted(record.files.items()), VERSION, STREAM_VERSION)
        self._prefixes = [digest(salt, item.written)[:16] for item in study.items]
        self._store, self._known = store, set(self._prefixes)
        self._has_other_work = any(
            not self.is_in_study(name) and any(line.key for line in lines) for name, lines in store.by_job.items()
        )

    def name(self, job: Job) -> str:
        """What a job is called in notes."""
        return f"{self._prefixes[job.item.number - 1]}:{job.number}"

    def is_in_study(self, name: str | None) -> bool:
        """Whether a name in a note is that of one of the study's jobs."""
        return name is not None and name.partition(":")[0] in self._known

    def final_line(self, job: Job) -> Line | None:
        """The line that has all of a job's work, if it is noted as finished."""
        return next(
            (line for line in self._store.by_job.get(self.name(job), ()) if line.note and line.note.stopped_by), None
        )

    def are_resumed(self, jobs: Sequence[Job]) -> bool:
        """Whether an earlier run left one of some jobs unfinished, or began them all, as they are now written."""
        begun = [job for job in jobs if self.name(job) in self._store.by_job]
        return len(begun) == len(jobs) or not all(map(self.final_line, begun))

    def may_have_work(self, job: Job) -> bool:
        """Whether the folder may hold any of a job's work. With other notes there, only planning can tell."""
        return self._has_other_work or self.name(job) in self._store.by_job


def resume_scenario(scenario: Scenario, seed: int, stored: StoredResults, kept: KeptDeals | None = None) -> ScenarioRun:
    """Make a run for a scenario, starting from whatever stored work fits it."""

    def lacks_kept_deals(run: ScenarioRun) -> bool:
        """Whether it is finished but lacks kept deals, and has no current deals in which to find them."""
        has_current_deals = any(segment.stream == scenario.stream for segment in run.done.segments)
        return bool(run.stopped_by and not has_current_deals and kept and kept.missing(run.result()))

    run = resume_range(scenario, seed, stored, range(scenario.most_deals))
    if run.done.earlier and lacks_kept_deals(run):
        current = {run.done.key: _current(scenario, stored[run.done.key])}
        run = resume_range(scenario, seed, current, range(scenario.most_deals))
    if scenario.exact and stored and not run.stopped_by:
        return next(_finished_earlier(scenario, seed, stored), run)
    return run


def _finished_earlier(scenario: Scenario, seed: int, stored: StoredResults) -> Iterator[ScenarioRun]:
    """Find finished work that an earlier cardsim did for what is now an enumeration.

    It may have enumerated by another method or in another order, or have chosen to sample instead.
    """
    for other in scenario.other_enumerations():
        if other.key(seed) in stored and (run := resume_range(other, seed, stored, range(other.most_deals))).stopped_by:
            yield run
    for version in [scenario, scenario.sampled()] if scenario.sampling else [scenario]:
        key = version.key(seed)
        earlier = [partial for partial in stored.get(key, ()) if not _current(version, [partial])]
        for stream in sorted({partial.stream for partial in earlier}, reverse=True):
            if (run := ScenarioRun(version, key, PartialResult(key, stream=stream), stored=earlier)).stopped_by:
                yield run


def _current(scenario: Scenario, stored: Sequence[PartialResult]) -> list[PartialResult]:
    return [partial for partial in stored if partial.stream == scenario.stream and not partial.earlier]


def resume_range(scenario: Scenario, seed: int, stored: StoredResults, deals: range) -> ScenarioRun:
    """Make a run for a range of a scenario's deals: from the current stored work if that finishes it, else from all."""
    key, deals_key = scenario.key(seed), scenario.deals_key(seed)
    empty, partials = PartialResult(key, deals.start, stream=scenario.stream), stored.get(key, ())
    run = ScenarioRun(scenario, deals_key, empty, deals.stop, current := _current(scenario, partials))
    if run.stopped_by or len(current) == len(partials):
        return run
    return ScenarioRun(scenario, deals_key, empty, deals.stop, partials)


def explain_resume(
    runs: Sequence[ScenarioRun], seed: int, stored: StoredResults, earlier_keys: Mapping[str, str], *, resumes: bool
) -> None:
    """Log how much stored work is reused, and why any scenario starts again from its first deal.

    Unless the run `resumes` an earlier one, it has only found work that it can use.
    """
    names_by_reason: dict[str, list[str]] = {}
    for run in runs:
        if run.is_whole and not run.reused and (reason := _why_dealt_again(run.scenario, seed, stored, earlier_keys)):
            names_by_reason.setdefault(reason, []).append(run.scenario.name)
    for reason, names in names_by_reason.items():
        _log.warning(f"dealing {_listed(names)} anew: {reason}. The earlier work stays in the folder")
    upgraded = [run for run in runs if not run.stopped_by and any(partial.earlier for partial in run.partials)]
    if upgraded:
        _log.warning(
            f"an earlier cardsim, which dealt differently, began {_listed([run.scenario.name for run in upgraded])}"
            ". Its deals count and the run goes on after them, so the digits will differ from a fresh run's"
        )
    if deals := sum(count_deals(run.scenario, run.reused)[0] for run in runs):
        finished = sum(run.scenario.stands_for for run in runs if run.stopped_by)
        scenarios = sum(run.scenario.stands_for for run in runs)
        counts, done = f"{finished:,} of {plural(scenarios, 'scenario')}", plural(deals, "deal")
        if resumes:
            _log.info(f"resuming with {done} done; {counts} finished")
        else:
            answered = f", which answer {counts}" * bool(finished)
            _log.info(f"the results folder already has {done} from an earlier run{answered}")


def _why_dealt_again(
    scenario: Scenario, seed: int, stored: StoredResults, earlier_keys: Mapping[str, str]
) -> str | None:
    """Why a scenario reuses no stored work, or None if it is simply new."""
    key = scenario.key(seed)
    if _current(scenario, stored.get(key, ())):
        return "the stored work does not fit the limits"
    if key in stored and scenario.exact:
        return "an earlier cardsim began the enumeration in another order"
    if key in stored:
        return "an earlier cardsim dealt the stored work, and it does not fit the limits or lacks the deals to keep"
    if earlier_keys.get(scenario.name, key) == key:
        return None
    if scenario.sampling and earlier_keys[scenario.name] == scenario.sampled().key(seed):
        return "it was sampled, and an exact answer is now quicker"
    changed = "the scenario, the seed or cardsim has changed since the last run"
    return f"{changed}, but no deal is solved twice" if scenario.plan.program.slow else changed


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(quote, names[:5])) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
