"""Look at a folder's stored work, across shards, while it is being done or after."""

import math
from typing import Any

from cardsim.engine.shards import divide
from cardsim.errors import InputError
from cardsim.results import locks
from cardsim.results.checkpoints import CheckpointStore
from cardsim.results.folder import Folder
from cardsim.results.kept import KeptDeals
from cardsim.runs.progress import leading_estimate, seconds_left
from cardsim.runs.resume import part_track, whole_tracks
from cardsim.runs.upgrade import find_renamings, renamed_pieces, store_renamed
from cardsim.study.reading import restore_study


class StoredWork:
    """A folder's study, and a track for each scenario as far as the checkpoints take it."""

    def __init__(self, folder: Folder, kept: KeptDeals | None = None) -> None:
        folder.require()
        record = folder.read_record()
        if not record:
            raise InputError(f"'{folder}' has no sound record of its study: run the study into it again")
        self.folder, self.record = folder, record
        self.study = restore_study(record.source, record.files)
        self._pool = CheckpointStore(folder).pieces
        renamings = find_renamings(record, self.study)
        if kept:  # only a merge may write
            store_renamed(folder, self._pool, renamings)
        for piece in renamed_pieces(self._pool, renamings):
            self._pool.setdefault(piece.key, []).append(piece)
        self.tracks = whole_tracks(self.study.scenarios, record.seed, self._pool, kept)

    def unfinished_shards(self) -> list[int]:
        """The shards whose work is still needed."""
        numbers = set()
        division = divide(self.study.scenarios, self.record.shards) if self.record.shards else ()
        for track, parts in zip(self.tracks, division, strict=False):
            for number, deals in () if track.stopped_by else parts.items():
                part = part_track(track.scenario, self.record.seed, self._pool, deals)
                if not part.stopped_by and deals.stop > track.done.stop:
                    numbers.add(number)
        return sorted(numbers)

    def status(self) -> dict[str, Any]:
        """Plain data for `cardsim status`."""
        runners = locks.lock_holders(self.folder)
        finished = all(track.stopped_by for track in self.tracks)
        left = seconds_left(self.tracks) / max(1, len(runners))
        shards = None
        if self.record.shards:
            active = {int(runner.writer.split("-")[1]) for runner in runners if runner.writer.startswith("shard")}
            unfinished = self.unfinished_shards()
            shards = {
                "of": self.record.shards,
                "finished": sorted(set(range(self.record.shards)) - set(unfinished)),
                "running": [number for number in unfinished if number in active],
                "missing": [number for number in unfinished if number not in active],
            }
        scenarios = [
            {
                "scenario": track.scenario.name,
                "deals": sum(piece.tally.deals for piece in track.pieces),
                "matches": sum(piece.tally.matches for piece in track.pieces),
                "fraction": track.fraction(),
                "stopped_by": track.stopped_by,
                "estimate": leading_estimate(track),
            }
            for track in self.tracks
        ]
        return {
            "state": "running" if runners else "finished" if finished else "unfinished",
            "seed": self.record.seed,
            "deals": sum(piece.tally.deals for track in self.tracks for piece in track.pieces),
            "seconds_left": left if math.isfinite(left) else None,
            "processes": [{"role": one.writer, "host": one.host, "pid": one.pid} for one in runners],
            "shards": shards,
            "scenarios": scenarios,
        }
