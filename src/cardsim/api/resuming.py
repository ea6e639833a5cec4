"""Match a study's scenarios with the work that a folder already holds."""

import logging
from collections.abc import Mapping, Sequence

from cardsim.engine.shards import Shard, divide
from cardsim.engine.track import Track
from cardsim.model.errors import plural, quote
from cardsim.model.scenario import Piece, Scenario
from cardsim.model.version import STREAM_VERSION
from cardsim.results.kept import KeptDeals

_log = logging.getLogger(__name__)
Pool = Mapping[str, Sequence[Piece]]


def whole_tracks(scenarios: Sequence[Scenario], seed: int, pool: Pool, kept: KeptDeals | None = None) -> list[Track]:
    """A track for each scenario. Work from an earlier deal stream is used only if it is complete."""
    tracks = []
    for scenario in scenarios:
        key = scenario.key(seed)
        track = Track(scenario, Piece(key), stored=pool.get(key, ()))
        for earlier in [scenario, scenario.sampled()] if scenario.sampling and pool else [scenario]:
            stored = pool.get(key := earlier.key(seed), ())
            for stream in sorted({piece.stream for piece in stored} - {STREAM_VERSION}):
                old = Track(earlier, Piece(key, stream=stream), stored=stored)
                if old.stopped_by and not track.stopped_by and not (kept and kept.missing(old.result())):
                    track = old
        tracks.append(track)
    return tracks


def shard_tracks(scenarios: Sequence[Scenario], seed: int, pool: Pool, shard: Shard) -> list[Track]:
    """A track for each scenario in which a shard has a part."""
    return [
        part_track(scenario, seed, pool, parts[shard.number])
        for scenario, parts in zip(scenarios, divide(scenarios, shard.of), strict=True)
        if shard.number in parts
    ]


def part_track(scenario: Scenario, seed: int, pool: Pool, deals: range) -> Track:
    """The track of one shard's part in a scenario."""
    key = scenario.key(seed)
    return Track(scenario, Piece(key, deals.start), deals.stop, pool.get(key, ()))


def explain_resume(tracks: Sequence[Track], pool: Pool, earlier_keys: Mapping[str, str]) -> None:
    """Say what is taken up again, and why anything is dealt anew."""
    anew: dict[str, list[str]] = {}
    for track in tracks:
        name, key = track.scenario.name, track.done.key
        if track.adopted:
            continue
        if any(piece.stream == STREAM_VERSION for piece in pool.get(key, ())):
            anew.setdefault("the stored work does not fit the limits", []).append(name)
        elif key in pool:
            anew.setdefault("another version of cardsim dealt the stored work", []).append(name)
        elif earlier_keys.get(name, key) != key:
            anew.setdefault("changed since the last run, or given another seed", []).append(name)
    for reason, names in anew.items():
        listed = ", ".join(map(quote, names[:5])) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
        _log.warning(f"dealing {listed} anew: {reason}. The earlier work stays in the folder")
    if deals := sum(piece.tally.deals for track in tracks for piece in track.adopted):
        finished = sum(bool(track.stopped_by) for track in tracks)
        _log.info(
            f"resuming with {plural(deals, 'deal')} done; {finished:,} of {plural(len(tracks), 'scenario')} finished"
        )
