"""A results folder: its paths, the checks that it belongs to cardsim, and its record of the study."""

import contextlib
import json
import logging
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.errors import InputError, printable, quote
from cardsim.model.answers import ANSWERS_PATH
from cardsim.model.columns import COLUMNS
from cardsim.model.digest import digest
from cardsim.results.checksums import checksummed_line, read_checksummed_line
from cardsim.results.writing import TEMPORARY_FILES, remove, reporting_write_errors, write_if_first, write_text

FORMAT_VERSION = 2

_DEALS_FILE = "deals.parquet"

_log = logging.getLogger(__name__)


class StudyRecord(NamedTuple):
    """A study with its seed and the content of its files, so that `merge` and `status` need only the folder."""

    seed: int
    source: dict[str, Any]
    files: dict[str, str]
    identity: str
    """In format 1, `Study.identity`, by which work under outdated keys is noticed. It is now empty."""
    shards: int | None = None
    format_version: int = FORMAT_VERSION
    follows_others: bool = False
    """Whether the folder held the work of shards for another study when these shards began."""


class Folder:
    """The paths in a results folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = path / "manifest.json"
        self.report = path / "report.txt"
        self.page = path / "report.html"
        self.deals = path / "deals"
        self.work = path / "_cardsim"
        """Holds the files that are not meant for users. A folder that has it belongs to cardsim."""
        self.checkpoints = self.work / "checkpoints"
        self.kept = self.work / "kept"
        self.solved = self.work / "solved"
        self.answers = self.path / ANSWERS_PATH
        self.running = self.work / "running"
        self.progress = self.work / "progress"
        self._late_files = self.work / "files"
        self._record = self.work / "study.json"
        self._shards_record = self.work / "shards" / "study.json"

    def __str__(self) -> str:
        return printable(str(self.path))

    def table(self, name: str) -> Path:
        """The path of one of the result tables."""
        return self.path / f"{name}.parquet"

    def deals_tables(self, folders: Mapping[str, str]) -> dict[str, Path]:
        """The path of each scenario's table of kept deals. `folders` is the manifest's `deals`."""
        return {scenario: self.deals / Path(name).name / _DEALS_FILE for scenario, name in folders.items()}

    def claim(self) -> None:
        """Create the folder or accept an existing one. Refuse one that holds other files or is from a newer cardsim."""
        with reporting_write_errors(self.path):
            if self.path.exists() and not self.path.is_dir():
                raise InputError(f"'{self}' is a file, and results need a folder")
            names = sorted(path.name for path in self.path.glob("[!.]*"))
            if not self.read_manifest() and names and not self.work.is_dir():
                raise InputError(
                    f"'{self}' is not a cardsim results folder: it holds {quote(names[0])}. Choose a new or empty one"
                )
            self.work.mkdir(parents=True, exist_ok=True)

    def require(self) -> dict[str, Any]:
        """Raise `InputError` unless this is a results folder. Return its manifest, which may be empty."""
        manifest = self.read_manifest()
        if not manifest and not self.work.is_dir():
            cause = "it has no cardsim manifest.json" if self.path.is_dir() else "there is no such folder"
            raise InputError(f"'{self}' is not a cardsim results folder: {cause}")
        return manifest

    def require_tables(self) -> dict[str, Any]:
        """Raise `InputError` unless this is a results folder whose tables are written. Return its manifest."""
        manifest = self.require()
        if not self.table("scenarios").exists():
            raise InputError(
                f"'{self}' has no tables yet: let its run finish, or merge its shards with 'cardsim merge'"
            )
        if not manifest:
            raise InputError(f"'{self}' has no sound manifest.json. Running the study again rewrites it")
        return manifest

    def read_manifest(self) -> dict[str, Any]:
        """Read the manifest. The result is empty if the file is missing, is damaged or was not written by cardsim."""
        try:
            manifest = json.loads(self.manifest.read_bytes())
        except (OSError, ValueError, RecursionError):
            return {}
        if not isinstance(manifest, dict) or not {"cardsim_version", "format_version"} <= manifest.keys():
            return {}
        self.check_format(manifest["format_version"])
        return manifest

    def check_format(self, version: object) -> None:
        """Raise `InputError` for a format version that a newer cardsim wrote."""
        if not isinstance(version, int) or version > FORMAT_VERSION:
            raise InputError(
                f"'{self}' has format version {version}, and this cardsim reads up to {FORMAT_VERSION}: "
                "upgrade cardsim, or choose another folder"
            )

    def read_record(self) -> StudyRecord | None:
        """Read the record that the shards agreed on, or else that of the last unsharded run."""
        return self._read(self._shards_record) or self._read(self._record)

    def write_record(self, record: StudyRecord) -> None:
        """Record an unsharded run's study. The shards' record is removed if it differs, but their work stays."""
        write_text(self._record, _record_line(record))
        agreed = self._read(self._shards_record)
        if not agreed or (agreed.seed, agreed.source, agreed.files) != (record.seed, record.source, record.files):
            shutil.rmtree(self._shards_record.parent, ignore_errors=True)

    def agree_on_record(self, record: StudyRecord) -> StudyRecord:
        """Store a shard's record if it is the first shard to start. Return the first shard's record."""
        if not self._shards_record.exists():
            write_if_first(self._shards_record, _record_line(record))
        agreed = self._read(self._shards_record)
        if not agreed:
            raise InputError(
                f"the shards' record of their study is damaged: delete '{self._shards_record.parent}', "
                "and run the shards again. Their work is safe"
            )
        return agreed

    def replace_shards_record(self, record: StudyRecord) -> None:
        """Let the shards go on to another study. All that start at once write the same record."""
        write_text(self._shards_record, _record_line(record))

    def store_late_file(self, name: str, content: str) -> None:
        """Store a file that the record lacks, because only a scenario that was planned later names it."""
        write_text(self._late_files / f"{digest(name)}.json", checksummed_line([name, content]))

    def files_of(self, record: StudyRecord) -> dict[str, str]:
        """The content of all the files that a record's study has read."""
        with reporting_write_errors(self._late_files):
            late = [read_checksummed_line(path.read_bytes()) for path in self._late_files.glob("[!.]*.json")]
        return dict(filter(None, late)) | record.files

    def remove_unfinished_files(self) -> None:
        """Remove the temporary files that killed runs left behind. No other run may be writing meanwhile."""
        for path in [
            *self.path.glob(TEMPORARY_FILES),
            *self.deals.glob(f"*/{TEMPORARY_FILES}"),
            *self.work.rglob(TEMPORARY_FILES),
        ]:
            with contextlib.suppress(OSError):
                path.unlink()

    def remove_deals(self, but: set[Path]) -> None:
        """Remove the tables of kept deals except those in `but`, and any folder that this leaves empty."""
        with reporting_write_errors(self.deals):
            for path in set(self.deals.glob(f"*/{_DEALS_FILE}")) - but:
                remove(path)
                for folder in (path.parent, self.deals):
                    with contextlib.suppress(OSError):
                        folder.rmdir()

    def clear(self) -> None:
        """Remove everything that cardsim wrote, except the lock files."""
        self.remove_deals(but=set())
        with reporting_write_errors(self.path):
            for path in (*map(self.table, COLUMNS), self.report, self.page):
                remove(path)
            for folder in (
                self.checkpoints,
                self.progress,
                self.kept,
                self.solved,
                self._late_files,
                self._shards_record.parent,
            ):
                if folder.exists():
                    shutil.rmtree(folder)
            remove(self._record)
            remove(self.manifest)

    def _read(self, path: Path) -> StudyRecord | None:
        try:
            fields = read_checksummed_line(path.read_bytes())
        except OSError:
            return None
        if fields is None:
            _log.warning(f"'{path}' is damaged, and is not used")
            return None
        self.check_format(fields["format_version"])
        return StudyRecord(**fields)


def _record_line(record: StudyRecord) -> str:
    return checksummed_line(record._asdict())
