"""Write `manifest.json`: what was run, by which version of cardsim, and where each scenario's kept deals are."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from cardsim.model.digest import digest
from cardsim.model.scenario import Scenario
from cardsim.model.version import VERSION
from cardsim.results.folder import FORMAT_VERSION, Folder
from cardsim.results.writing import write_text

_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|%]|^[._ ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).', re.IGNORECASE
)
"""What some file system or Parquet reader would misread in a folder's name, such as `/` or Windows' device names."""
_LONGEST_NAME_BYTES = 120
_INDENTED_LEVELS = 3
_encode = json.JSONEncoder(ensure_ascii=False).encode


class RecordedStudy(Protocol):
    """What the manifest records of a study. A `Study` has all this, but importing it would import the games."""

    @property
    def scenarios(self) -> Sequence[Scenario]:
        """The planned scenarios."""

    @property
    def resolved(self) -> Sequence[Mapping[str, Any]]:
        """Each scenario's keys."""

    @property
    def files(self) -> Mapping[str, str]:
        """The content of each file that the study names."""

    @property
    def warnings(self) -> Sequence[str]:
        """The warnings about the study."""


def deals_folders(scenarios: Sequence[Scenario]) -> dict[str, str]:
    """The name of the folder for each scenario that keeps deals.

    It is the scenario's name, with unsafe characters escaped as in a URL. A name that is too long, or that differs
    from an earlier one only in case, gets a digest at its end.
    """
    folders, taken = {}, set()
    for name in (scenario.name for scenario in scenarios if scenario.keep):
        safe = _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", name)
        caseless = unicodedata.normalize("NFD", safe).casefold()
        if len(safe.encode()) > _LONGEST_NAME_BYTES or caseless in taken:
            safe = f"{safe.encode()[:_LONGEST_NAME_BYTES].decode(errors='ignore')}~{digest(name)[:12]}"
        taken.add(caseless)
        folders[name] = safe
    return folders


def write_manifest(
    folder: Folder, study: RecordedStudy, seed: int, deals: Mapping[str, str], timings: Mapping[str, Any] | None = None
) -> None:
    """Write the manifest. A run writes it at its start with no timings, and again after the tables."""
    manifest = {
        "format_version": FORMAT_VERSION,
        "cardsim_version": VERSION,
        "seed": seed,
        "study": {"seed": seed, "scenarios": study.resolved},
        "files": study.files,
        "keys": {scenario.name: scenario.key(seed) for scenario in study.scenarios},
        "deals": deals,
        "warnings": study.warnings,
        "timings": timings,
    }
    write_text(folder.manifest, _indented(manifest) + "\n")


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
