"""Tables that have no stored structure are ordered, reported and plotted as those that have one."""

import shutil

import pandas as pd
import pyarrow.parquet as pq
import pytest
from matplotlib.figure import Figure

import cardsim
from cardsim.model.columns import COLUMNS
from cardsim.report.page import html_report
from cardsim.results.folder import Folder
from cardsim.results.tables import as_rows
from cardsim.runs.card_notation import CARD_NOTATION
from cardsim.runs.loading import load_tables
from cardsim.runs.reporting import remake_reports
from tests.support import ROOT

POKER = {"game": "poker", "players": ["random", "random"]}
STUDY = [
    {"name": "hands", **POKER, "by": "starting_hand(p1)", "frequency": {"made": "rank(p1)"}},
    {"name": "parts", **POKER, "by": ["suits(flop)", "rank(p1)"], "frequency": {"turn": "card(turn)"}},
    {"name": "short", **POKER, "variant": "short_deck", "frequency": {"both": ["rank(p1)", "wins(p1)"]}},
    {"name": "swept", "game": "poker", "players": ["${hero}", "random"], "variant": "short_deck",
     "sweep": {"hero": "starting_hands"}},
    {"name": "fit[n=1]", "game": "bridge", "define": {"least": "${n}"}, "condition": "hcp(${seat}) >= least",
     "by": "aces(west)", "average": {"partner": "hcp(south)"},
     "frequency": {"points": {"of": "hcp(south)", "from": 8, "to": 9}},
     "sweep": {"n": [5, 8, 10], "seat": {"a, b": "north", "c": "east"}}},
]  # fmt: skip


def without_structure(folder, copy, dropped=()):
    shutil.copytree(folder, copy)
    for name in COLUMNS:
        table = pq.read_table(copy / f"{name}.parquet").replace_schema_metadata()
        pq.write_table(
            table.select([one for one in table.column_names if one not in dropped]), copy / f"{name}.parquet"
        )
    remake_reports(Folder(copy))
    return cardsim.load(copy)


@pytest.fixture(scope="module")
def new():
    return cardsim.run({"seed": 1, "defaults": {"trials": 1000, "method": "sample"}, "scenarios": STUDY})


@pytest.fixture(scope="module")
def old(new, tmp_path_factory):
    return without_structure(new.folder, tmp_path_factory.mktemp("old") / new.folder.name)


def test_the_tables_and_the_page_are_the_same(new, old):
    for name in COLUMNS:
        pd.testing.assert_frame_equal(getattr(old, name), getattr(new, name))
    # The tables alone do not say how the measures were written, nor how much each scenario of a sweep counts.
    tables, structure = load_tables(Folder(new.folder), {})
    plain = {name: one._replace(measures=(), definitions=(), weighting=None) for name, one in structure.items()}
    rows = {name: as_rows(table, name) for name, table in tables.items()}
    page = html_report(rows, plain, CARD_NOTATION, title=new.folder.name, seed=1, first_deals=lambda *_: [])
    assert (old.folder / "report.html").read_text(encoding="utf-8") == page


@pytest.mark.parametrize("scenario", [one["name"] for one in STUDY])
def test_the_plots_are_the_same(new, old, scenario):
    def drawn(results):
        ax = results.plot(scenario, ax=Figure().subplots())
        return ax.get_title(), ax.get_xlabel(), len(ax.containers), [one.get_array().tolist() for one in ax.images]

    assert drawn(old) == drawn(new)


def test_groups_are_ordered_even_without_the_columns_of_expressions(new, tmp_path):
    oldest = without_structure(new.folder, tmp_path / "oldest", ("by_text", "axes_text", "condition_text"))
    groups = oldest.equity.query("scenario == 'parts' and player == 1")["group"].dropna()
    assert len(groups) > 5
    assert groups.is_monotonic_increasing
    assert "the first value down" in (oldest.folder / "report.html").read_text(encoding="utf-8")


def test_the_sweeps_of_a_released_folder_are_found():
    folder = Folder(ROOT / "tests" / "folders" / "release_9e2bc7b" / "finished")
    scenario = load_tables(folder, folder.read_manifest()).structure["opening[least=20]"]
    assert (scenario.base_name, scenario.point, scenario.sweeps[0].scale.kind) == ("opening", ("20",), "number")
