"""Write a folder's `report.txt` and `report.html` from its tables."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cardsim.model.columns import COLUMNS
from cardsim.model.scenario import Preface
from cardsim.report.coverage import LARGE_STUDY, Coverage
from cardsim.report.rows import readable_label
from cardsim.report.text import TextReport
from cardsim.results.folder import Folder
from cardsim.results.parquet import as_arrow, first_rows, reading
from cardsim.results.rows import Row
from cardsim.results.structure import Structure, label_scales
from cardsim.results.tables import as_rows
from cardsim.results.writing import write_text
from cardsim.runs.garbage import rare_garbage_collection


@rare_garbage_collection()
def remake_reports(folder: Folder) -> str:
    """Write both reports, and return what to print: `report.txt` if that is short, and otherwise a summary.

    Of large tables only an excerpt is read. Without a manifest the reports lack the seed, the deals and the warnings.
    """
    from cardsim.report.page import html_report  # this imports Jinja
    from cardsim.results.excerpt import fits_whole
    from cardsim.results.stored_structure import preface_of
    from cardsim.runs.card_notation import CARD_NOTATION
    from cardsim.runs.loading import load_tables

    manifest = folder.read_manifest() if folder.table("scenarios").exists() else folder.require_tables()
    seed, warnings, deals = manifest.get("seed"), manifest.get("warnings", ()), manifest.get("deals", {})

    def first_deals(scenario: str, most: int) -> list[Row]:
        path = folder.deals_tables({scenario: deals[scenario]})[scenario] if scenario in deals else None
        return _readable_deals(path, most) if path and path.exists() else []

    if fits_whole(folder, LARGE_STUDY):
        (arrow_tables, structure), coverage = load_tables(folder, manifest), None
        preface = preface_of(structure)
    else:
        arrow_tables, structure, preface, coverage = _read_excerpt(folder, manifest)
    tables = {name: as_rows(table, name) for name, table in arrow_tables.items()}
    text = TextReport(tables, structure, seed, preface, warnings, coverage)
    write_text(folder.report, text.full)
    title = preface.title or folder.path.resolve().name
    page = html_report(
        tables,
        structure,
        CARD_NOTATION,
        title=title,
        note=preface.note,
        seed=seed,
        first_deals=first_deals,
        warnings=warnings,
        coverage=coverage,
    )
    write_text(folder.page, page)
    return text.for_terminal(str(folder.report))


def _readable_deals(path: Path, most: int) -> list[Row]:
    """The first deals of a file, with their labels as readers see them."""
    with reading(path) as file:
        scales = label_scales(file.schema_arrow)
    return [
        deal | {name: readable_label(deal[name], scale) for name, scale in scales.items() if deal.get(name)}
        for deal in first_rows(path, most)
    ]


def _read_excerpt(
    folder: Folder, manifest: Mapping[str, Any]
) -> tuple[Mapping[str, Any], Structure, Preface, Coverage]:
    """The rows that the reports will show, as Arrow tables, with their structure and an account of the rest."""
    from cardsim.report.page import scenarios_in_detail
    from cardsim.results.excerpt import Excerpt, column_values
    from cardsim.results.stored_structure import preface_of
    from cardsim.runs.loading import inferred_structure, stored_structure

    excerpt = Excerpt(folder)
    coverage = Coverage.add_up(column_values(folder, ["method", "stopped_by", "deals"]))
    stored = stored_structure(folder, excerpt.scenarios, (name for (name,) in column_values(folder, ["scenario"])))
    only_scenarios = {name: as_arrow([], columns) for name, columns in COLUMNS.items()} | {
        "scenarios": excerpt.scenarios
    }
    structure = dict(stored or inferred_structure(only_scenarios, manifest))
    detailed = scenarios_in_detail(structure, coverage).union(itertools.islice(structure, coverage.most_in_full))
    tables, left_out = excerpt.tables(detailed)
    whole = structure if stored else inferred_structure(tables, manifest)
    return tables, whole, preface_of(stored), coverage._replace(left_out=left_out)
