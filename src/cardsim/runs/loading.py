"""Read a folder's tables together with their structure, whichever version of cardsim wrote them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from cardsim.model.columns import COLUMNS
from cardsim.results.folder import Folder
from cardsim.results.stored_structure import StoredStructure
from cardsim.results.structure import METADATA_KEY, Structure
from cardsim.results.tables import read_table


class LoadedTables(NamedTuple):
    """The tables of one folder."""

    tables: Mapping[str, Any]
    """Each Arrow table, by its name."""
    structure: Structure


def load_tables(folder: Folder, manifest: Mapping[str, Any]) -> LoadedTables:
    """Read the tables. If no structure is stored with them, work it out from their text."""
    tables = {name: read_table(folder, name) for name in COLUMNS}
    return LoadedTables(tables, stored_structure(folder, tables["scenarios"]) or inferred_structure(tables, manifest))


def stored_structure(folder: Folder, scenarios: Any, names: Iterable[str] | None = None) -> Structure | None:
    """The structure in the metadata of the Arrow table `scenarios`, or None if it has none that fits its rows.

    If that has only the first rows of its file, `names` must have the names in all of them.
    """
    if METADATA_KEY not in (scenarios.schema.metadata or {}):
        return None
    stored = StoredStructure(folder.table("scenarios"), scenarios)
    return stored if stored.describes(stored if names is None else names) else None


def inferred_structure(tables: Mapping[str, Any], manifest: Mapping[str, Any]) -> Structure:
    """The structure that the text of some Arrow tables suggests."""
    from cardsim.runs.old_folders import infer_structure  # this imports the games

    return infer_structure(tables, manifest)
