"""Write a folder's reports, from its tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from cardsim.report.text import text_report
from cardsim.results.folder import Folder
from cardsim.results.parquet import first_rows
from cardsim.results.tables import Row, Tables, read_tables
from cardsim.results.writing import write_text


def write_reports(
    folder: Folder, tables: Tables, seed: int | None, deals: Mapping[str, Path], warnings: Sequence[str]
) -> str:
    """Write `report.txt` and `report.html`. The result is the first."""
    from cardsim.report.page import html_report  # it needs Jinja

    def first_deals(scenario: str, most: int) -> list[Row]:
        return first_rows(deals[scenario], most) if scenario in deals and deals[scenario].exists() else []

    text = text_report(tables, seed, warnings)
    write_text(folder.report, text)
    write_text(folder.page, html_report(tables, folder.path.resolve().name, seed, first_deals, warnings))
    return text


def remake_reports(folder: Folder) -> str:
    """The same from the stored tables. The manifest, if it is there, adds the seed, kept deals and warnings."""
    manifest = folder.read_manifest() if folder.table("scenarios").exists() else folder.require_tables()
    deals = folder.deals_tables(manifest.get("deals", {}))
    return write_reports(folder, read_tables(folder), manifest.get("seed"), deals, manifest.get("warnings", ()))
