"""Reports of tables that are too large to read whole. The limits are lowered here, so that small studies pass them."""

import html
import re
import shutil

import pyarrow.parquet as pq
import pytest

import cardsim
from cardsim.report import coverage
from cardsim.results import excerpt
from cardsim.results.excerpt import Excerpt
from cardsim.results.folder import Folder
from cardsim.runs.reporting import remake_reports
from tests.support import ROOT

OPTIONS = {"longer": {"s": "spades(north)", "h": "hearts(north)"}}
SCENARIOS = [
    {"name": "grouped", "by": "hcp(north)", "average": "hcp(south)", "compare": OPTIONS,
     "frequency": {"wide": {"of": "hcp(south)", "from": 0, "to": 99}, "narrow": "aces(south)"}},
    {"name": "<few>", "by": "aces(north) > 0", "condition": "hcp(east) < 20", "average": "hcp(south)"},
    {"name": "swept", "average": "hcp(south)", "frequency": "aces(west)", "sweep": {"k": list(range(7))}},
    {"name": "last", "average": "4 % aces(north)"},
]  # fmt: skip


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "results"
    study = {"seed": 1, "defaults": {"game": "bridge", "method": "sample", "trials": 300}, "scenarios": SCENARIOS}
    return cardsim.run(study, path).folder


@pytest.fixture
def folder(original, tmp_path, monkeypatch):
    """A copy whose tables come in many row groups and batches."""
    monkeypatch.setattr(excerpt, "_BATCH_ROWS", 7)
    for path in shutil.copytree(original, tmp_path / "results").glob("*.parquet"):
        pq.write_table(pq.read_table(path), path, row_group_size=40)
    return Folder(tmp_path / "results")


def reports(folder):
    remake_reports(folder)
    return folder.report.read_text(encoding="utf-8"), html.unescape(folder.page.read_text(encoding="utf-8"))


def rows(folder, table, name):
    return [row for row in pq.read_table(folder.table(table)).to_pylist() if row["scenario"] == name]


@pytest.mark.parametrize("old", [None, "format_1/results", "release_9e2bc7b/finished"])
def test_an_excerpt_that_has_every_row_gives_the_same_reports(folder, tmp_path, monkeypatch, old):
    folder = Folder(shutil.copytree(ROOT / "tests" / "folders" / old, tmp_path / "old")) if old else folder
    whole = reports(folder)
    monkeypatch.setattr(excerpt, "fits_whole", lambda *_: False)
    assert reports(folder) == whole


def test_the_first_scenarios_are_shown_and_all_are_counted(folder, monkeypatch):
    monkeypatch.setattr(coverage, "LARGE_STUDY", 9)
    monkeypatch.setattr(coverage, "SHOWN_OF_LARGE_STUDY", 3)
    monkeypatch.setattr(excerpt, "MOST_LISTED", 8)
    text, page = reports(folder)
    assert re.findall(r"(.*)\n=+\n", text) == ["grouped", "<few>", "swept[k=0]"]
    assert "the first 3 of 10 scenarios. For the other 7, see scenarios.parquet" in text
    assert text.endswith("In the whole study, 1 scenario failed.\n")
    assert "the first 8 of 10 scenarios. For the other 2, see scenarios.parquet" in page
    assert "The first 6 scenarios, over k" in page
    assert "1 scenario ended by an error" in page
    assert page.count('class="scenario"') == 3


def test_scenarios_with_many_measures_shorten_the_list(folder, monkeypatch):
    monkeypatch.setattr(
        excerpt, "MOST_OVERALL_ROWS", 3 + sum(not row["group"] for row in rows(folder, "comparisons", "grouped"))
    )
    assert Excerpt(folder).scenarios["scenario"].to_pylist() == ["grouped", "<few>", "swept[k=0]"]


def test_a_huge_histogram_is_left_out_whole(folder, monkeypatch):
    monkeypatch.setattr(excerpt, "MOST_HISTOGRAM_ROWS", 90)
    missing = sum(row["measure"] == "wide" for row in rows(folder, "frequencies", "grouped"))
    for report in reports(folder):
        assert f"the scenario has {missing:,} more rows in frequencies.parquet" in report
        assert "narrow" in report
        assert not re.search(r"(  |>)wide\b", report)


@pytest.mark.parametrize("most", [1, 100, 400])
def test_groups_are_whole_and_the_first_come_first(folder, monkeypatch, most):
    monkeypatch.setattr(excerpt, "MOST_GROUP_ROWS", most)
    tables, left_out = Excerpt(folder).tables(["grouped", "<few>"])
    taken = 0
    for table in ("averages", "frequencies", "comparisons"):
        for name in ("grouped", "<few>"):
            every, kept = (
                rows(folder, table, name),
                [row for row in tables[table].to_pylist() if row["scenario"] == name],
            )
            groups = list(dict.fromkeys(row["group"] for row in every))[: len({row["group"] for row in kept})]
            assert kept == [row for row in every if row["group"] in groups]
            assert left_out.get(name, {}).get(table, 0) == len(every) - len(kept)
            taken += sum(row["group"] is not None for row in kept)
    assert most / 2 < taken <= most
    assert all("more rows in frequencies.parquet" in report for report in reports(folder))


def test_the_lines_of_lists_keep_text_as_text(tmp_path):
    keys = {"game": "bridge", "trials": 9, "average": {"<u>": "hcp(north)"}, "condition": "hcp(north)<hcp(east)"}
    scenarios = [keys | {"name": "<s>\x1b"}, keys | {"sweep": {"k": ["<s>", "&lt;"]}}]
    page = (cardsim.run({"scenarios": scenarios}, tmp_path).folder / "report.html").read_text(encoding="utf-8")
    assert not re.search("<[su]>|<hcp|\x1b", page)
    assert all(text in page for text in ("&lt;s&gt;\\x1b</a>", "&amp;lt;</a>", "<p>average &lt;u&gt; <span>"))
