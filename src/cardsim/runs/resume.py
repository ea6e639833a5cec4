"""Match a study's scenarios with the work that a folder already holds."""

import logging
from collections.abc import Iterator, Mapping, Sequence

from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.shards import Shard, divide
from cardsim.errors import plural, quote
from cardsim.model.partial_result import PartialResult
from cardsim.model.scenario import Scenario
from cardsim.model.version import STREAM_VERSION
from cardsim.results.checkpoints import Pool
from cardsim.results.kept import KeptDeals

_log = logging.getLogger(__name__)


def whole_tracks(
    scenarios: Sequence[Scenario], seed: int, pool: Pool, kept: KeptDeals | None = None
) -> list[ScenarioRun]:
    """A track for each scenario, from whatever work fits it."""
    return [_whole_track(scenario, seed, pool, kept) for scenario in scenarios]


def _whole_track(scenario: Scenario, seed: int, pool: Pool, kept: KeptDeals | None) -> ScenarioRun:
    def lacks_kept_deals(track: ScenarioRun) -> bool:
        """Only this stream's deals can be dealt again."""
        own = any(segment.stream == STREAM_VERSION for segment in track.done.segments)
        return bool(track.stopped_by and not own and kept and kept.missing(track.result()))

    key = scenario.key(seed)
    track = _resumed_track(scenario, PartialResult(key), None, pool.get(key, ()))
    if track.done.earlier and lacks_kept_deals(track):
        track = ScenarioRun(scenario, PartialResult(key), stored=filter(_is_current, pool[key]))
    if scenario.exact and pool and not track.stopped_by:
        return next(_finished_earlier(scenario, seed, pool), track)
    return track


def _finished_earlier(scenario: Scenario, seed: int, pool: Pool) -> Iterator[ScenarioRun]:
    """An earlier cardsim may have finished this enumeration in another order, or have chosen to sample instead."""
    for version in [scenario, scenario.sampled()] if scenario.sampling else [scenario]:
        key = version.key(seed)
        stored = [piece for piece in pool.get(key, ()) if not _is_current(piece)]
        for stream in sorted({piece.stream for piece in stored}, reverse=True):
            if (track := ScenarioRun(version, PartialResult(key, stream=stream), stored=stored)).stopped_by:
                yield track


def _resumed_track(
    scenario: Scenario, empty: PartialResult, stop: int | None, stored: Sequence[PartialResult]
) -> ScenarioRun:
    """A track that uses an earlier cardsim's deals too, unless this one's are enough."""
    track = ScenarioRun(scenario, empty, stop, filter(_is_current, stored))
    return track if track.stopped_by or all(map(_is_current, stored)) else ScenarioRun(scenario, empty, stop, stored)


def _is_current(piece: PartialResult) -> bool:
    return piece.stream == STREAM_VERSION and not piece.earlier


def shard_tracks(scenarios: Sequence[Scenario], seed: int, pool: Pool, shard: Shard) -> list[ScenarioRun]:
    """A track for each scenario in which a shard has a part."""
    return [
        part_track(scenario, seed, pool, parts[shard.number])
        for scenario, parts in zip(scenarios, divide(scenarios, shard.of), strict=True)
        if shard.number in parts
    ]


def part_track(scenario: Scenario, seed: int, pool: Pool, deals: range) -> ScenarioRun:
    """The track of one shard's part in a scenario."""
    key = scenario.key(seed)
    return _resumed_track(scenario, PartialResult(key, deals.start), deals.stop, pool.get(key, ()))


def explain_resume(tracks: Sequence[ScenarioRun], seed: int, pool: Pool, earlier_keys: Mapping[str, str]) -> None:
    """Say what is taken up again, and why anything is dealt anew."""
    anew: dict[str, list[str]] = {}
    for track in tracks:
        if not track.adopted and (reason := _why_anew(track.scenario, seed, pool, earlier_keys)):
            anew.setdefault(reason, []).append(track.scenario.name)
    for reason, names in anew.items():
        _log.warning(f"dealing {_listed(names)} anew: {reason}. The earlier work stays in the folder")
    upgraded = [track for track in tracks if not track.stopped_by and any(piece.earlier for piece in track.pieces)]
    if upgraded:
        _log.warning(
            f"an earlier cardsim, which dealt differently, began {_listed([track.scenario.name for track in upgraded])}"
            ". Its deals count and the run goes on after them, so the digits will differ from a fresh run's"
        )
    if deals := sum(piece.tally.deals for track in tracks for piece in track.adopted):
        finished = sum(bool(track.stopped_by) for track in tracks)
        _log.info(
            f"resuming with {plural(deals, 'deal')} done; {finished:,} of {plural(len(tracks), 'scenario')} finished"
        )


def _why_anew(scenario: Scenario, seed: int, pool: Pool, earlier_keys: Mapping[str, str]) -> str | None:
    key = scenario.key(seed)
    if any(map(_is_current, pool.get(key, ()))):
        return "the stored work does not fit the limits"
    if key in pool and scenario.exact:
        return "an earlier cardsim began the enumeration in another order"
    if key in pool:
        return "an earlier cardsim dealt the stored work, and it does not fit the limits or lacks the deals to keep"
    if earlier_keys.get(scenario.name, key) == key:
        return None
    if scenario.sampling and earlier_keys[scenario.name] == scenario.sampled().key(seed):
        return "it was sampled, and an exact answer is now quicker"
    return "changed since the last run, given another seed, or corrected by an upgrade"


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(quote, names[:5])) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
