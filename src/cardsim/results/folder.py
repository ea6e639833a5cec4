"""The layout of a results folder, whose it is, and the record of the study that it holds."""

import contextlib
import json
import logging
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.errors import InputError, printable, quote
from cardsim.model.columns import COLUMNS
from cardsim.results.checksums import seal, unseal
from cardsim.results.writing import PARTIAL, explaining, publish, remove, write_text

FORMAT_VERSION = 1

_DEALS_FILE = "deals.parquet"

_log = logging.getLogger(__name__)


class Record(NamedTuple):
    """A study with its seed, complete enough to merge or watch it without the files that it came from."""

    seed: int
    source: dict[str, Any]
    files: dict[str, str]
    identity: str
    """A digest of the resolved scenarios, which shards compare."""
    shards: int | None = None


class Folder:
    """The paths in a results folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = path / "manifest.json"
        self.report = path / "report.txt"
        self.page = path / "report.html"
        self.deals = path / "deals"
        self.work = path / "_cardsim"
        """All that is not for users. That it exists marks the folder as ours."""
        self.checkpoints = self.work / "checkpoints"
        self.kept = self.work / "kept"
        self.running = self.work / "running"
        self._record = self.work / "study.json"
        self._agreement = self.work / "shards" / "study.json"

    def __str__(self) -> str:
        return printable(str(self.path))

    def table(self, name: str) -> Path:
        """One of the four tables."""
        return self.path / f"{name}.parquet"

    def deals_tables(self, folders: Mapping[str, str]) -> dict[str, Path]:
        """Each scenario's table of kept deals, from the names of their folders, as the manifest's `deals` has them."""
        return {scenario: self.deals / Path(name).name / _DEALS_FILE for scenario, name in folders.items()}

    def claim(self) -> None:
        """Make the folder ours, unless it holds something else or comes from a newer cardsim."""
        with explaining(self.path):
            if self.path.exists() and not self.path.is_dir():
                raise InputError(f"'{self}' is a file, and results need a folder")
            names = sorted(path.name for path in self.path.glob("[!.]*"))
            if not self.read_manifest() and names and not self.work.is_dir():
                raise InputError(
                    f"'{self}' is not a cardsim results folder: it holds {quote(names[0])}. Choose a new or empty one"
                )
            self.work.mkdir(parents=True, exist_ok=True)

    def require(self) -> dict[str, Any]:
        """The manifest, perhaps empty, of a folder that must already be ours."""
        manifest = self.read_manifest()
        if not manifest and not self.work.is_dir():
            cause = "it has no cardsim manifest.json" if self.path.is_dir() else "there is no such folder"
            raise InputError(f"'{self}' is not a cardsim results folder: {cause}")
        return manifest

    def require_tables(self) -> dict[str, Any]:
        """The manifest of a folder that must be ours, and whose tables must have been written."""
        manifest = self.require()
        if not self.table("scenarios").exists():
            raise InputError(
                f"'{self}' has no tables yet: let its run finish, or merge its shards with 'cardsim merge'"
            )
        if not manifest:
            raise InputError(f"'{self}' has no sound manifest.json. Running the study again rewrites it")
        return manifest

    def read_manifest(self) -> dict[str, Any]:
        """The manifest; empty if it is missing, damaged or not ours."""
        try:
            manifest = json.loads(self.manifest.read_bytes())
        except (OSError, ValueError, RecursionError):
            return {}
        if not isinstance(manifest, dict) or not {"cardsim_version", "format_version"} <= manifest.keys():
            return {}
        self.check_format(manifest["format_version"])
        return manifest

    def check_format(self, version: object) -> None:
        """Refuse what a later cardsim wrote, before anything in it is touched."""
        if not isinstance(version, int) or version > FORMAT_VERSION:
            raise InputError(
                f"'{self}' has format version {version}, and this cardsim reads up to {FORMAT_VERSION}: "
                "upgrade cardsim, or choose another folder"
            )

    def read_record(self) -> Record | None:
        """The study that the shards agreed on, or else that of the last run."""
        return self._read(self._agreement) or self._read(self._record)

    def write_record(self, record: Record) -> None:
        """Record a whole run's study. Shards of any other study are thereby disowned, though their work stays."""
        write_text(self._record, _sealed(record))
        agreed = self._read(self._agreement)
        if not agreed or (agreed.seed, agreed.identity) != (record.seed, record.identity):
            shutil.rmtree(self._agreement.parent, ignore_errors=True)

    def agree(self, record: Record) -> Record:
        """The first shard's record, which this one's becomes if it is the first."""
        if not self._agreement.exists():
            publish(self._agreement, _sealed(record))
        agreed = self._read(self._agreement)
        if not agreed:
            raise InputError(
                f"the shards' record of their study is damaged: delete '{self._agreement.parent}', "
                "and run the shards again. Their work is safe"
            )
        return agreed

    def sweep_up(self) -> None:
        """Remove what killed runs left half written. No other run may be writing."""
        for path in [*self.path.glob(PARTIAL), *self.deals.glob(f"*/{PARTIAL}"), *self.work.rglob(PARTIAL)]:
            with contextlib.suppress(OSError):
                path.unlink()

    def remove_deals(self, but: set[Path]) -> None:
        """Remove tables of kept deals, and their folders if nothing of the user's is in them."""
        with explaining(self.deals):
            for path in set(self.deals.glob(f"*/{_DEALS_FILE}")) - but:
                remove(path)
                for folder in (path.parent, self.deals):
                    with contextlib.suppress(OSError):
                        folder.rmdir()

    def clear(self) -> None:
        """Remove all that cardsim wrote, but for the marks of who is running."""
        self.remove_deals(but=set())
        with explaining(self.path):
            for path in (*map(self.table, COLUMNS), self.report, self.page):
                remove(path)
            for folder in (self.checkpoints, self.kept, self._agreement.parent):
                if folder.exists():
                    shutil.rmtree(folder)
            remove(self._record)
            remove(self.manifest)

    def _read(self, path: Path) -> Record | None:
        try:
            fields = unseal(path.read_bytes())
        except OSError:
            return None
        if fields is None:
            _log.warning(f"'{path}' is damaged, and is not used")
            return None
        self.check_format(fields.pop("format_version"))
        return Record(**fields)


def _sealed(record: Record) -> str:
    return seal({"format_version": FORMAT_VERSION, **record._asdict()})
