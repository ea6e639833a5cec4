"""Store finished pieces of work.

A piece says which deals of which sequence it covers, so pieces from any runs and shards make one pool, and
one that is there twice still counts once. Each process writes files of its own, in two copies, with a
checksum on each line.
"""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from cardsim.model.partial_result import PartialResult, Segment
from cardsim.model.scenario import Precision
from cardsim.model.tally import Moments, Tally
from cardsim.results.checksums import seal, unseal
from cardsim.results.folder import FORMAT_VERSION, Folder
from cardsim.results.locks import LockHolder, lock_holders
from cardsim.results.writing import remove, write_text

_log = logging.getLogger(__name__)
_COPIES = ("a", "b")

Pool: TypeAlias = Mapping[str, Sequence[PartialResult]]
"""Stored pieces, by their keys."""


class CheckpointStore:
    """The pieces in a folder, as one writer sees them."""

    def __init__(self, folder: Folder, writer: str | None = None) -> None:
        """A shard reads only its own pieces and those of whole runs. Anybody else reads all."""
        self.pieces: dict[str, list[PartialResult]] = {}
        self._folder = folder
        self._inherited: list[PartialResult] = []
        self._superseded: set[Path] = set()
        self._lines: dict[int, tuple[PartialResult, str]] = {}
        patterns = [f"{writer}.*.jsonl", "run.*.jsonl"] if writer and writer.startswith("shard") else ["[!.]*.jsonl"]
        live = {runner.token for runner in lock_holders(folder, writer)} if writer else set()
        seen: dict[bytes, PartialResult] = {}
        read: set[Path] = set()
        # A file that vanishes has been replaced by a newer one, so look again until there is none.
        while paths := {path for pattern in patterns for path in folder.checkpoints.glob(pattern)} - read:
            read |= paths
            for path in sorted(paths):
                pieces = self._read(path, seen)
                if path.name.startswith(f"{writer}.") and pieces is not None:
                    self._inherited += pieces
                    self._superseded |= set() if path.name.split(".")[1] in live else {path}
        for piece in seen.values():
            self.pieces.setdefault(piece.key, []).append(piece)

    def save(self, runner: LockHolder, current: Iterable[PartialResult], adopted: Iterable[PartialResult]) -> None:
        """Store the current pieces, and each of this writer's earlier ones that they did not adopt."""
        absorbed = set(map(id, adopted))
        pieces = [*current, *(piece for piece in self._inherited if id(piece) not in absorbed)]
        self._lines = {id(piece): self._lines.get(id(piece)) or (piece, seal(_encode(piece))) for piece in pieces}
        _write(self._folder, f"{runner.writer}.{runner.token}", [line for _, line in self._lines.values()])
        while self._superseded:
            remove(self._superseded.pop())

    def _read(self, path: Path, seen: dict[bytes, PartialResult]) -> list[PartialResult] | None:
        """A file's sound pieces, or None if it cannot be opened."""
        try:
            first, *lines = path.read_bytes().removesuffix(b"\n").split(b"\n")
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                _log.warning(f"the checkpoint '{path}' cannot be read: {error.strerror}")
            return None
        if header := unseal(first):
            self._folder.check_format(header.get("format_version"))
        for line in lines:
            if line not in seen and (fields := unseal(line)):
                seen[line] = _decode(fields)
        pieces = [seen[line] for line in lines if line in seen]
        if not header or header["pieces"] != len(pieces):
            _log.warning(f"the checkpoint '{path}' is damaged: only sound work is used, and what is lost is redone")
        return pieces


def write_checkpoint(folder: Folder, name: str, pieces: Iterable[PartialResult]) -> None:
    """Store pieces under a name of the form `WRITER.TOKEN`."""
    _write(folder, name, [seal(_encode(piece)) for piece in pieces])


def _write(folder: Folder, name: str, lines: list[str]) -> None:
    lines = list(dict.fromkeys(lines))
    text = seal({"format_version": FORMAT_VERSION, "pieces": len(lines)}) + "".join(lines)
    for copy in _COPIES:
        write_text(folder.checkpoints / f"{name}.{copy}.jsonl", text)


def _encode(piece: PartialResult) -> dict[str, Any]:
    tally = piece.tally
    return {name: value for name, value in vars(piece).items() if value != ()} | {
        "tally": {
            "deals": tally.deals,
            "matches": tally.matches,
            "counts": {name: list(table.items()) for name, table in tally.counts.items()},
            "moments": {name: list(table.items()) for name, table in tally.moments.items()},
        }
    }


def _decode(fields: dict[str, Any]) -> PartialResult:
    tally = fields["tally"]
    counts = {name: {tuple(key): count for key, count in cells} for name, cells in tally["counts"].items()}
    moments = {name: {tuple(key): Moments(*cell) for key, cell in cells} for name, cells in tally["moments"].items()}
    fields["tally"] = Tally(tally["deals"], tally["matches"], counts, moments)
    fields["imprecise_at"] = fields["imprecise_at"] and Precision(*fields["imprecise_at"])
    fields["earlier"] = tuple(Segment(*segment) for segment in fields.get("earlier", ()))
    return PartialResult(**fields)
