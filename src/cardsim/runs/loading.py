"""Read a folder's four tables together with their structure, whichever version of cardsim wrote them."""

from collections.abc import Mapping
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
    scenarios = tables["scenarios"]
    if METADATA_KEY in (scenarios.schema.metadata or {}):
        stored = StoredStructure(folder.table("scenarios"), scenarios)
        if stored.describes(stored):
            return LoadedTables(tables, stored)
    from cardsim.runs.old_folders import infer_structure  # this imports the games

    return LoadedTables(tables, infer_structure(tables, manifest))
