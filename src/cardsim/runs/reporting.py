"""Write a folder's `report.txt` and `report.html`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from cardsim.report.text import text_report
from cardsim.results.folder import Folder
from cardsim.results.parquet import first_rows
from cardsim.results.rows import Row
from cardsim.results.structure import Structure
from cardsim.results.tables import Tables
from cardsim.results.writing import write_text
from cardsim.runs.loading import load_tables


def write_reports(
    folder: Folder,
    tables: Tables,
    structure: Structure,
    *,
    seed: int | None,
    deals: Mapping[str, Path],
    warnings: Sequence[str],
) -> str:
    """Write both reports, and return the text of `report.txt`. `deals` has each scenario's table of kept deals."""
    from cardsim.report.page import html_report  # this imports Jinja
    from cardsim.runs.card_notation import CARD_NOTATION

    def first_deals(scenario: str, most: int) -> list[Row]:
        return first_rows(deals[scenario], most) if scenario in deals and deals[scenario].exists() else []

    text = text_report(tables, structure, seed, warnings)
    write_text(folder.report, text)
    title = folder.path.resolve().name
    page = html_report(
        tables, structure, CARD_NOTATION, title=title, seed=seed, first_deals=first_deals, warnings=warnings
    )
    write_text(folder.page, page)
    return text


def remake_reports(folder: Folder) -> str:
    """Write the reports again from the stored tables. Without a manifest they lack the seed, deals and warnings."""
    manifest = folder.read_manifest() if folder.table("scenarios").exists() else folder.require_tables()
    tables, structure = load_tables(folder, manifest)
    return write_reports(
        folder,
        {name: table.to_pylist() for name, table in tables.items()},
        structure,
        seed=manifest.get("seed"),
        deals=folder.deals_tables(manifest.get("deals", {})),
        warnings=manifest.get("warnings", ()),
    )
