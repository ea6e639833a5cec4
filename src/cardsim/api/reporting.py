"""Write a folder's reports, from its tables."""

from collections.abc import Mapping

from cardsim.report.text import text_report
from cardsim.results.folder import DEALS_FILE, Folder
from cardsim.results.tables import Row, Tables, read_rows, read_tables
from cardsim.results.writing import write_text


def write_reports(folder: Folder, tables: Tables, seed: int | None, deals_folders: Mapping[str, str]) -> str:
    """Write `report.txt` and `report.html`. The result is the first."""
    from cardsim.report.page import html_report  # it needs Jinja

    def first_deals(scenario: str, most: int) -> list[Row]:
        path = folder.deals / deals_folders.get(scenario, "") / DEALS_FILE
        return read_rows(path, most) if scenario in deals_folders and path.exists() else []

    text = text_report(tables, seed)
    write_text(folder.report, text)
    write_text(folder.page, html_report(tables, folder.path.resolve().name, seed, first_deals))
    return text


def remake_reports(folder: Folder) -> str:
    """The same from the stored tables. The manifest, if it is there, adds the seed and the kept deals."""
    manifest = folder.read_manifest()
    if not folder.table("scenarios").exists():
        folder.require()
        raise folder.no_tables()
    return write_reports(folder, read_tables(folder), manifest.get("seed"), manifest.get("deals", {}))
