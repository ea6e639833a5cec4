"""Write `manifest.json`: what was run, by which version of cardsim, and where each scenario's kept deals are."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from cardsim.model.digest import digest
from cardsim.model.scenario import Preface
from cardsim.model.version import VERSION
from cardsim.results.folder import FORMAT_VERSION, Folder
from cardsim.results.writing import write_text

MOST_LISTED = 200
"""For a study with more scenarios, the manifest has the study as it was written, and no list of them."""

_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|%]|^[._ ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).', re.IGNORECASE
)
"""What some file system or Parquet reader would misread in a folder's name, such as `/` or Windows' device names."""
_LONGEST_NAME_BYTES = 120
_INDENTED_LEVELS = 3
_encode = json.JSONEncoder(ensure_ascii=False).encode


class RecordedStudy(Protocol):
    """What the manifest records of a study. A `Study` has all this, but importing it would import the games."""

    size: int
    preface: Preface
    warnings: list[str]

    @property
    def source(self) -> Mapping[str, Any]:
        """The study as it was written."""

    @property
    def resolved(self) -> Sequence[Mapping[str, Any]]:
        """Each scenario's keys."""

    @property
    def files(self) -> Mapping[str, str]:
        """The content of each file that the study names."""


def deals_folder(name: str, *, is_twin: bool) -> str:
    """The name of the folder for a scenario's kept deals.

    It is the scenario's name, with unsafe characters escaped as in a URL. A name that is too long gets a digest at its
    end. So does a twin: a name whose `caseless` form is that of an earlier one.
    """
    safe = _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", name)
    if len(safe.encode()) > _LONGEST_NAME_BYTES or is_twin:
        return f"{safe.encode()[:_LONGEST_NAME_BYTES].decode(errors='ignore')}~{digest(name)[:12]}"
    return safe


def caseless(name: str) -> str:
    """A form that is equal for names which some file system would not tell apart."""
    return unicodedata.normalize("NFD", name).casefold()


def manifest_study(study: RecordedStudy, seed: int) -> dict[str, Any]:
    """The study as the manifest has it. In either form it can be run again."""
    if study.size > MOST_LISTED:
        return {**study.source, "seed": seed}
    preface = {key: text for key, text in study.preface._asdict().items() if text}
    return {**preface, "seed": seed, "scenarios": study.resolved}


def write_manifest(folder: Folder, study: RecordedStudy, seed: int, **results: Any) -> None:
    """Write the manifest. A run does so at its start, and after the tables with `keys`, `deals` and `timings`."""
    manifest = {
        "format_version": FORMAT_VERSION,
        "cardsim_version": VERSION,
        "seed": seed,
        "study": manifest_study(study, seed),
        "files": study.files,
        "keys": {},
        "deals": {},
        "warnings": study.warnings,
        "timings": None,
    }
    write_text(folder.manifest, _indented(manifest | results) + "\n")


def _indented(value: Any, depth: int = 0) -> str:
    """JSON with a line for each scenario. `json.dumps` takes five times as long when it is asked to indent."""
    if depth == _INDENTED_LEVELS or not value or not isinstance(value, dict | list | tuple):
        return _encode(value)
    if isinstance(value, dict):
        brackets, lines = "{}", [f"{_encode(key)}: {_indented(item, depth + 1)}" for key, item in value.items()]
    else:
        brackets, lines = "[]", [_indented(item, depth + 1) for item in value]
    indent = "\n" + " " * (depth + 1)
    return brackets[0] + indent + f",{indent}".join(lines) + indent[:-1] + brackets[1]
