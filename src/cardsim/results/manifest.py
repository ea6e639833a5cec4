"""`manifest.json`: what was run, by which cardsim, and where each scenario's kept deals are."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from cardsim.model.digest import digest
from cardsim.model.scenario import Scenario
from cardsim.model.version import VERSION
from cardsim.results.folder import FORMAT_VERSION, Folder
from cardsim.results.writing import write_text
from cardsim.study.reading import Study

_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|%]|^[._ ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).', re.IGNORECASE
)
_LONGEST_NAME_BYTES = 120


def deals_folders(scenarios: Sequence[Scenario]) -> dict[str, str]:
    """A folder name for each scenario that keeps deals: its own, but for what some system would misread."""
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
    folder: Folder, study: Study, seed: int, deals: Mapping[str, str], timings: Mapping[str, Any] | None = None
) -> None:
    """Write the manifest. It has no timings until the tables have been written."""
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
    write_text(folder.manifest, json.dumps(manifest, indent=1, ensure_ascii=False) + "\n")
