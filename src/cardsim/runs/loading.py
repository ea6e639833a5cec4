"""Read a folder's four tables together with their structure, whichever version of cardsim wrote them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from cardsim.model.columns import COLUMNS
from cardsim.results.folder import Folder
from cardsim.results.structure import Structure
from cardsim.results.tables import read_table, stored_structure


class LoadedTables(NamedTuple):
    """The tables of one folder."""

    tables: Mapping[str, Any]
    """Each Arrow table, by its name."""
    structure: Structure


def load_tables(folder: Folder, manifest: Mapping[str, Any]) -> LoadedTables:
    """Read the tables. If no structure is stored with them, work it out from their text."""
    tables = {name: read_table(folder, name) for name in COLUMNS}
    structure = stored_structure(folder, tables["scenarios"])
    if structure is None:
        from cardsim.runs.old_folders import infer_structure  # this imports the games

        structure = infer_structure(tables, manifest)
    return LoadedTables(tables, structure)
