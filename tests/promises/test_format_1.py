"""Folders of format 1 have no comparisons, and their samples with measures were dealt from another stream."""

import shutil

import pandas as pd
import pytest

import cardsim
from cardsim.model.columns import COLUMNS
from cardsim.study.reading import read_study
from tests.support import ROOT, cli

FOLDERS = ROOT / "tests" / "folders"
STUDY = FOLDERS / "format_1_half" / "study.yaml"
STORED_DEALS = {"unmeasured": 1_999_872, "grouped": 1_999_872, "enumerated": 685_056}


@pytest.fixture
def half(tmp_path):
    return shutil.copytree(STUDY.with_name("results"), tmp_path / "results")


@pytest.fixture(scope="module")
def fresh():
    return cardsim.run(STUDY)


def assert_finished(results, fresh):
    """Only the sample with measures may differ from a fresh run. It still has the deals that were kept."""
    for table in ("scenarios", "equity", "frequencies"):
        ours, theirs = (getattr(one, table).query("scenario != 'grouped'") for one in (results, fresh))
        pd.testing.assert_frame_equal(*(one.drop(columns="message", errors="ignore") for one in (ours, theirs)))
    pd.testing.assert_frame_equal(results.deals("unmeasured"), fresh.deals("unmeasured"))
    assert results.comparisons.empty

    grouped = results.scenarios.set_index("scenario").loc["grouped"]
    overall, *groups = results.averages.itertuples()
    assert grouped["deals"] == 4_000_000
    assert grouped["matches"] == overall.matches == sum(group.matches for group in groups)
    assert [group.length for group in groups] == [int(group.group) for group in groups]
    kept = results.deals("grouped")
    assert (len(kept), kept["deal"].max()) == (3, 49)


@pytest.mark.parametrize("folder", ["format_1/results", "release_9e2bc7b/finished", "release_9e2bc7b/interrupted"])
def test_it_opens_with_no_comparisons(folder):
    comparisons = cardsim.load(FOLDERS / folder).comparisons
    assert comparisons.empty
    assert set(COLUMNS["comparisons"]) <= set(comparisons.columns)


def test_a_run_deals_only_what_is_missing(half, fresh, dealt):
    results = cardsim.run(STUDY, half, workers=1)
    missing = sum(results.scenarios["deals"]) - sum(STORED_DEALS.values())
    assert sum(deals for _, deals in dealt) == missing
    (enumeration,) = (one for one in read_study(STUDY).scenarios if one.exact)
    resumed = sum(deals for key, deals in dealt if key == enumeration.deals_key(2026))
    assert resumed == enumeration.plan.size - STORED_DEALS["enumerated"]
    assert_finished(results, fresh)


def test_the_other_shard_is_run_and_both_are_merged(half, fresh):
    assert cli("run", STUDY, "--out", half, "--shard", "1/2").returncode == 0
    assert cli("merge", half).returncode == 0
    assert_finished(cardsim.load(half), fresh)
    assert pd.read_parquet(half / "comparisons.parquet").empty
