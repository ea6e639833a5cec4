"""The second promise: folders that a release wrote open, report, export, merge and resume in this cardsim."""

import json
import shutil

import pandas as pd
import pytest

import cardsim
from cardsim.study.reading import read_study
from tests.support import ROOT, cli

STORED = ROOT / "tests" / "folders" / "release_9e2bc7b"
TABLES = ("scenarios", "equity", "averages", "frequencies")
INTERVALS = ["ci_low", "ci_high"]
"""They are worked out from the tallies each time, by a rule that may be corrected."""


@pytest.fixture
def copy_of(tmp_path):
    return lambda name: shutil.copytree(STORED / name, tmp_path / name)


def stored_table(folder, name):
    return pd.read_parquet(STORED / folder / f"{name}.parquet")


def stored_deals(folder):
    paths = json.loads((STORED / folder / "manifest.json").read_text(encoding="utf-8"))["deals"]
    return {name: pd.read_parquet(STORED / folder / "deals" / path / "deals.parquet") for name, path in paths.items()}


def assert_same_as_finished(out):
    """Every row, column and kept deal of the release's finished run is there, with its type."""
    for name in TABLES:
        before = stored_table("finished", name).drop(columns=INTERVALS)
        pd.testing.assert_frame_equal(pd.read_parquet(out / f"{name}.parquet")[before.columns], before)
    assert_keeps(out, stored_deals("finished"))


def assert_keeps(out, kept):
    assert len(kept) == 8
    for name, before in kept.items():
        after = pd.read_parquet(out / "deals" / name / "deals.parquet")
        pd.testing.assert_frame_equal(after[before.columns].head(len(before)), before)


@pytest.mark.parametrize("folder", ["finished", "interrupted"])
def test_the_tables_and_kept_deals_open(folder):
    results = cardsim.load(STORED / folder)
    assert results.seed == 2026
    for name in TABLES:
        before = stored_table(folder, name)
        assert len(before) == len(getattr(results, name)) > 0
        assert set(before.columns) <= set(getattr(results, name).columns)
    assert results.equity.query("scenario == 'pair[cards=aces]'")["group"].dropna().min() == "PAIR"
    for name, before in stored_deals(folder).items():
        assert results.deals(name)["deal"].tolist() == before["deal"].tolist()


@pytest.mark.parametrize("folder", ["finished", "interrupted"])
def test_the_reports_and_exports_are_made(copy_of, folder):
    out = copy_of(folder)
    report = cli("report", out).stdout
    for row in stored_table(folder, "scenarios").query("method == 'sample'").itertuples():
        assert f"{row.deals:,} deals" in report
    assert "opening" in (out / "report.html").read_text(encoding="utf-8")

    assert cli("export", out).returncode == 0
    exported = pd.read_csv(out.parent / f"{folder}-csv" / "averages.csv")
    assert exported["matches"].tolist() == stored_table(folder, "averages")["matches"].tolist()
    boards = cli("export", out, "--format", "pbn", "--scenario", "majors").stdout
    assert boards.count('[Vulnerable "NS"]') == 5
    assert stored_deals(folder)["majors"]["north"][0] in boards


@pytest.mark.parametrize(
    ("folder", "state"), [("finished", "finished"), ("interrupted", "unfinished"), ("shards", "finished")]
)
def test_status_finds_the_work(copy_of, folder, state):
    status = json.loads(cli("status", copy_of(folder), "--json").stdout)
    found = {row["scenario"]: row["deals"] for row in status["scenarios"]}
    saved = stored_table(folder.replace("shards", "finished"), "scenarios").query("method == 'sample'")
    assert status["state"] == state
    assert [found[name] for name in saved["scenario"]] == saved["deals"].tolist()


@pytest.mark.parametrize("folder", ["finished", "shards"])
def test_finished_work_resumes_without_dealing(copy_of, dealt, folder):
    cardsim.run(STORED / "study.yaml", out := copy_of(folder))
    assert not dealt
    assert_same_as_finished(out)


@pytest.mark.parametrize("folder", ["finished", "shards"])
def test_finished_work_merges(copy_of, folder):
    out = copy_of(folder)
    assert cli("merge", out).returncode == 0
    assert_same_as_finished(out)


def test_an_interrupted_run_merges_as_far_as_it_came(copy_of):
    out = copy_of("interrupted")
    assert cli("merge", out, "--partial").returncode == 0
    columns = ["scenario", "deals", "matches", "stopped_by"]
    assert pd.read_parquet(out / "scenarios.parquet")[columns].equals(stored_table("interrupted", "scenarios")[columns])
    assert_keeps(out, stored_deals("interrupted"))


def test_an_interrupted_run_goes_on_after_its_deals(copy_of, dealt):
    results = cardsim.run(STORED / "study.yaml", out := copy_of("interrupted"), workers=1)
    keys = {one.name: one.deals_key(results.seed) for one in read_study(STORED / "study.yaml").scenarios}
    before, after = (
        table.set_index("scenario") for table in (stored_table("interrupted", "scenarios"), results.scenarios)
    )
    assert after["stopped_by"].tolist() == stored_table("finished", "scenarios")["stopped_by"].tolist()
    for name in after.query("stopped_by == 'trials'").index:
        assert sum(deals for key, deals in dealt if key == keys[name]) == after["deals"][name] - before["deals"][name]
    assert (after["exact"].dropna() == stored_table("finished", "scenarios")["exact"].dropna().to_numpy()).all()
    assert_keeps(out, stored_deals("interrupted"))


def test_a_shard_that_was_lost_is_run_again_beside_the_others(copy_of):
    out = copy_of("shards")
    for path in out.glob("_cardsim/checkpoints/shard-1-*"):
        path.unlink()
    assert "--shard 1/3" in cli("merge", out).stderr
    assert cli("run", STORED / "study.yaml", "--out", out, "--shard", "1/3").returncode == 0
    assert cli("merge", out).returncode == 0
    after, finished = cardsim.load(out).scenarios, stored_table("finished", "scenarios")
    assert after["stopped_by"].tolist() == finished["stopped_by"].tolist()
    assert after.query("stopped_by == 'trials'")["deals"].equals(finished.query("stopped_by == 'trials'")["deals"])
