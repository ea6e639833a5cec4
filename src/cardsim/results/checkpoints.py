"""Save partial results in checkpoint files, and read them back.

A partial result says which deals of which sequence it covers. So the results of any runs and shards can be pooled, and
one that is stored twice still counts once. Each process writes its own files, each in two copies. A file has a header
and then a line for each result, and every line has a checksum.

The process's main file is rewritten at each save. Once it has many results that are no longer changing, they move to a
numbered file, so that the cost of a save does not grow with the study.
"""

import itertools
import json
import logging
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from cardsim.model.partial_result import PartialResult, Segment
from cardsim.model.scenario import Precision
from cardsim.results.checksums import checksummed_line, read_checksummed_line
from cardsim.results.folder import FORMAT_VERSION, Folder
from cardsim.results.locks import LockHolder, lock_holders
from cardsim.results.tally_encoding import decode_tally, encode_tally
from cardsim.results.writing import remove, write_text

_log = logging.getLogger(__name__)
_COPIES = ("a", "b")
_FULL_LINES, _FULL_CHARACTERS = 2000, 4_000_000
"""Results that are no longer changing move to a numbered file once they have either size."""

StoredResults: TypeAlias = Mapping[str, Sequence[PartialResult]]
"""The partial results in a folder, grouped by their keys."""


class Note(NamedTuple):
    """What is saved beside a result, so that a scenario's state can be told without planning it."""

    job: str
    """Names the scenario by how it is written. See `cardsim.runs.resume.NotedWork`."""
    stopped_by: str | None = None
    """Set only if this result is the whole of a finished scenario."""
    estimate: str = ""
    by_weight: Sequence[int] | None = None
    """For a finished enumeration, its deals and its matches as the tables count them."""


class Line(NamedTuple):
    """A saved result, with the little of it that is needed without decoding it."""

    text: str
    key: str
    start: int
    deals: int
    matches: int
    seconds: float
    stream: int
    note: Note | None

    @classmethod
    def of(cls, partial: PartialResult, note: Note | None = None) -> "Line":
        """Encode a result."""
        fields = {name: value for name, value in vars(partial).items() if value != ()}
        text = checksummed_line(fields | {"tally": encode_tally(partial.tally), **({"note": note} if note else {})})
        tally = partial.tally
        return cls(text, partial.key, partial.start, tally.deals, tally.matches, partial.seconds, partial.stream, note)

    def decode(self) -> PartialResult:
        """The result itself."""
        fields = json.loads(self.text.partition(" ")[2])
        fields.pop("note", None)
        fields["tally"] = decode_tally(fields["tally"])
        fields["imprecise_at"] = fields["imprecise_at"] and Precision(*fields["imprecise_at"])
        fields["earlier"] = tuple(Segment(*segment) for segment in fields.get("earlier", ()))
        return PartialResult(**fields)


@dataclass(eq=False)
class _File:
    """Some of one writer's lines, which are saved together."""

    lines: dict[str, None] = field(default_factory=dict)
    paths: set[Path] = field(default_factory=set)
    """The copies on disk that may be removed once the lines are saved elsewhere."""

    @property
    def is_full(self) -> bool:
        return len(self.lines) >= _FULL_LINES or sum(map(len, self.lines)) >= _FULL_CHARACTERS


class CheckpointStore(Mapping[str, Sequence[PartialResult]]):
    """A folder's partial results by their keys, each decoded when it is asked for. It saves those of one writer."""

    def __init__(self, folder: Folder, writer: str | None = None, *, reads_shards: bool = True) -> None:
        """Read the checkpoints. A shard that is new to its study need not read those of the other shards."""
        self.by_job: dict[str | None, list[Line]] = {}
        """The lines by the job in their notes."""
        self._folder = folder
        self._by_key: dict[str, list[Line]] = {}
        self._main = _File()
        self._file_of: dict[str, _File] = {}  # for each of this writer's lines that a later result may replace
        self._changed: dict[_File, None] = {}
        self._numbers = itertools.count()
        self._read_all(writer, ["[!.]*.jsonl"] if reads_shards else ["run.*.jsonl", "merge.*.jsonl"])

    def __getitem__(self, key: str) -> list[PartialResult]:
        return [line.decode() for line in self._by_key[key]]

    def __contains__(self, key: object) -> bool:
        return key in self._by_key

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_key)

    def __len__(self) -> int:
        return len(self._by_key)

    def include(self, line: Line) -> None:
        """Make a line one of those that are looked up. That does not save it."""
        self._by_key.setdefault(line.key, []).append(line)
        self.by_job.setdefault(line.note and line.note.job, []).append(line)

    def supersede(self, reused: Iterable[PartialResult], by: Container[str], spares: Callable[[str], bool]) -> None:
        """From the next save on, leave out this writer's results that have become part of others.

        `by` has the text of the new lines. A line stays if `spares` is true of the job in its note.
        """
        for partial in reused:
            for line in self._by_key.get(partial.key, ()):
                is_same = (line.start, line.deals) == (partial.start, partial.tally.deals)
                is_wanted = line.text in by or (line.note and spares(line.note.job))
                if is_same and line.stream == partial.stream and not is_wanted and line.text in self._file_of:
                    file = self._file_of.pop(line.text)
                    del file.lines[line.text]
                    self._changed[file] = None

    def add(self, line: Line, *, is_final: bool) -> None:
        """Save a line from now on. Unless it `is_final`, it can be looked up, so that its scenario can go on later."""
        if line.text not in self._file_of:
            self._main.lines[line.text] = None
            if not is_final:
                self._file_of[line.text] = self._main
                self.include(line)

    def save(self, holder: LockHolder, running: Iterable[Line] = ()) -> None:
        """Save all that has been added, with the lines of the scenarios that are being dealt.

        A line is always written in its new place before it leaves its old one.
        """
        name = f"{holder.writer}.{holder.token}"
        if self._main.is_full:
            full, self._main = self._main, _File(paths=self._main.paths)
            full.paths = set()
            self._changed.pop(full, None)
            self._write_numbered(name, full)
        _write(self._folder, name, [*(line.text for line in running), *self._main.lines])
        self._changed.pop(self._main, None)
        _remove_all(self._main.paths)
        while self._changed:
            self._write_numbered(name, next(iter(self._changed)))
            del self._changed[next(iter(self._changed))]

    def _write_numbered(self, name: str, file: _File) -> None:
        paths = _write(self._folder, f"{name}.{next(self._numbers)}", file.lines) if file.lines else set()
        _remove_all(file.paths)
        file.paths = paths

    def _read_all(self, writer: str | None, patterns: Sequence[str]) -> None:
        live_tokens = {holder.token for holder in lock_holders(self._folder, writer)} if writer else set()
        seen, read, own = set[str](), set[Path](), dict[str, _File]()
        # A file that vanishes has been replaced by a newer one, so look again until there is none.
        while paths := {path for pattern in patterns for path in self._folder.checkpoints.glob(pattern)} - read:
            read |= paths
            for path in sorted(paths):
                texts, is_sound = self._read(path, seen)
                if path.name.startswith(f"{writer}.") and texts is not None:
                    file = own.setdefault(path.name.rsplit(".", 2)[0], _File())
                    file.lines |= dict.fromkeys(texts)
                    file.paths |= {path} if path.name.split(".")[1] not in live_tokens else set()
                    self._changed |= {} if is_sound else {file: None}
        for file in own.values():
            self._take_over(file)

    def _take_over(self, file: _File) -> None:
        """Become the owner of an earlier process's file. A small one joins the main file, and a full one stays."""
        if not file.is_full:
            self._changed.pop(file, None)
            self._main.paths |= file.paths
            lines, file = file.lines, self._main
        else:
            lines, file.lines = file.lines, {}
            self._changed |= {file: None} if len(file.paths) < len(_COPIES) else {}
        for text in lines:
            if self._file_of.setdefault(text, file) is file:
                file.lines[text] = None

    def _read(self, path: Path, seen: set[str]) -> tuple[list[str] | None, bool]:
        """Return the undamaged lines of a file, or None if it cannot be read; and whether it has all its lines."""
        try:
            first, *lines = path.read_bytes().removesuffix(b"\n").split(b"\n")
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                _log.warning(f"the checkpoint '{path}' cannot be read: {error.strerror}")
            return None, False
        if header := read_checksummed_line(first):
            self._folder.check_format(header.get("format_version"))
        texts = [line.decode("latin-1") + "\n" for line in lines]
        for line, text in zip(lines, texts, strict=True):
            if text not in seen and (fields := read_checksummed_line(line)):
                seen.add(text)
                self.include(_summarised(text, fields))
        sound = [text for text in texts if text in seen]
        if not (is_sound := bool(header and header["pieces"] == len(sound))):
            _log.warning(f"the checkpoint '{path}' is damaged: only sound work is used, and what is lost is redone")
        return sound, is_sound


def has_checkpoints(folder: Folder, name: str) -> bool:
    """Whether a folder has a checkpoint whose name starts as a glob pattern says: `WRITER` or `WRITER.TOKEN`."""
    return any(folder.checkpoints.glob(f"{name}.*.jsonl"))


def write_checkpoint(folder: Folder, name: str, partials: Iterable[PartialResult]) -> None:
    """Write partial results to a checkpoint whose name has the form `WRITER.TOKEN`."""
    _write(folder, name, [Line.of(partial).text for partial in partials])


def _write(folder: Folder, name: str, lines: Iterable[str]) -> set[Path]:
    lines = list(dict.fromkeys(lines))
    text = checksummed_line({"format_version": FORMAT_VERSION, "pieces": len(lines)}) + "".join(lines)
    paths = [folder.checkpoints / f"{name}.{copy}.jsonl" for copy in _COPIES]
    for path in paths:
        write_text(path, text)
    return set(paths)


def _remove_all(paths: set[Path]) -> None:
    while paths:
        remove(paths.pop())


def _summarised(text: str, fields: Mapping[str, Any]) -> Line:
    tally, note = fields["tally"], Note(*fields["note"]) if "note" in fields else None
    counts = tally["deals"], tally["matches"]
    return Line(text, fields["key"], fields["start"], *counts, fields["seconds"], fields["stream"], note)
