"""Save partial results in checkpoint files, and read them back.

A partial result says which deals of which sequence it covers. So the results of any runs and shards can be pooled, and
one that is stored twice still counts once. Each process writes its own file, in two copies. A file has a header and
then a line for each result, and every line has a checksum.
"""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from cardsim.model.partial_result import PartialResult, Segment
from cardsim.model.scenario import Precision
from cardsim.results.checksums import checksummed_line, read_checksummed_line
from cardsim.results.folder import FORMAT_VERSION, Folder
from cardsim.results.locks import LockHolder, lock_holders
from cardsim.results.tally_encoding import decode_tally, encode_tally
from cardsim.results.writing import remove, write_text

_log = logging.getLogger(__name__)
_COPIES = ("a", "b")

StoredResults: TypeAlias = Mapping[str, Sequence[PartialResult]]
"""The partial results in a folder, grouped by their keys."""


class CheckpointStore:
    """Reads a folder's checkpoints into `partials`, and saves those of one writer."""

    def __init__(self, folder: Folder, writer: str | None = None) -> None:
        """Read the checkpoints. A shard reads only its own and those of unsharded runs; anyone else reads all."""
        self.partials: dict[str, list[PartialResult]] = {}
        self._folder = folder
        self._own_earlier: list[PartialResult] = []  # what earlier processes with this writer's name saved
        self._superseded: set[Path] = set()  # their files, which are removed after the first save
        self._lines: dict[int, tuple[PartialResult, str]] = {}  # by id, so that an unchanged result is encoded once
        patterns = [f"{writer}.*.jsonl", "run.*.jsonl"] if writer and writer.startswith("shard") else ["[!.]*.jsonl"]
        live_tokens = {holder.token for holder in lock_holders(folder, writer)} if writer else set()
        seen: dict[bytes, PartialResult] = {}  # by line, so that the two copies give one result
        read: set[Path] = set()
        # A file that vanishes has been replaced by a newer one, so look again until there is none.
        while paths := {path for pattern in patterns for path in folder.checkpoints.glob(pattern)} - read:
            read |= paths
            for path in sorted(paths):
                partials = self._read(path, seen)
                if path.name.startswith(f"{writer}.") and partials is not None:
                    self._own_earlier += partials
                    if path.name.split(".")[1] not in live_tokens:
                        self._superseded.add(path)
        for partial in seen.values():
            self.partials.setdefault(partial.key, []).append(partial)

    def save(self, holder: LockHolder, current: Iterable[PartialResult], reused: Iterable[PartialResult]) -> None:
        """Save the current results, with this writer's earlier ones, except those `reused` as part of the current."""
        included = set(map(id, reused))
        partials = [*current, *(partial for partial in self._own_earlier if id(partial) not in included)]
        self._lines = {
            id(partial): self._lines.get(id(partial)) or (partial, checksummed_line(_encode(partial)))
            for partial in partials
        }
        _write(self._folder, f"{holder.writer}.{holder.token}", [line for _, line in self._lines.values()])
        while self._superseded:
            remove(self._superseded.pop())

    def _read(self, path: Path, seen: dict[bytes, PartialResult]) -> list[PartialResult] | None:
        """Return the undamaged results in a file, or None if it cannot be read."""
        try:
            first, *lines = path.read_bytes().removesuffix(b"\n").split(b"\n")
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                _log.warning(f"the checkpoint '{path}' cannot be read: {error.strerror}")
            return None
        if header := read_checksummed_line(first):
            self._folder.check_format(header.get("format_version"))
        for line in lines:
            if line not in seen and (fields := read_checksummed_line(line)):
                seen[line] = _decode(fields)
        partials = [seen[line] for line in lines if line in seen]
        if not header or header["pieces"] != len(partials):
            _log.warning(f"the checkpoint '{path}' is damaged: only sound work is used, and what is lost is redone")
        return partials


def write_checkpoint(folder: Folder, name: str, partials: Iterable[PartialResult]) -> None:
    """Write partial results to a checkpoint whose name has the form `WRITER.TOKEN`."""
    _write(folder, name, [checksummed_line(_encode(partial)) for partial in partials])


def _write(folder: Folder, name: str, lines: list[str]) -> None:
    lines = list(dict.fromkeys(lines))
    text = checksummed_line({"format_version": FORMAT_VERSION, "pieces": len(lines)}) + "".join(lines)
    for copy in _COPIES:
        write_text(folder.checkpoints / f"{name}.{copy}.jsonl", text)


def _encode(partial: PartialResult) -> dict[str, Any]:
    return {name: value for name, value in vars(partial).items() if value != ()} | {
        "tally": encode_tally(partial.tally)
    }


def _decode(fields: dict[str, Any]) -> PartialResult:
    fields["tally"] = decode_tally(fields["tally"])
    fields["imprecise_at"] = fields["imprecise_at"] and Precision(*fields["imprecise_at"])
    fields["earlier"] = tuple(Segment(*segment) for segment in fields.get("earlier", ()))
    return PartialResult(**fields)
