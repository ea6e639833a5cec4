"""Finished work outlives an upgrade that deals differently, or that names the work differently."""

import logging
import shutil

import pandas as pd
import pytest

import cardsim
from cardsim.engine import dealing
from cardsim.engine.shards import Shard
from cardsim.results.checksums import checksummed_line, read_checksummed_line
from cardsim.results.folder import Folder
from cardsim.runs.merge import merge
from cardsim.runs.run import Options, run_study
from cardsim.study.reading import read_study
from tests.support import ROOT

STRONG = {"name": "strong", "game": "bridge", "method": "sample", "condition": "hcp(north) >= 20"}
STRONG |= {"average": {"partner": "hcp(south)"}}
STORED = ROOT / "tests" / "folders" / "release_9e2bc7b"


def study(**keys):
    return {"seed": 1, "scenarios": [STRONG | keys]}


@pytest.fixture
def run_as_earlier_version(tmp_path, monkeypatch):
    """Run as a cardsim would that has other deals, and the number of the stream before this one."""

    def run(earlier_study, shard=None):
        deal_chunk = dealing.deal_chunk
        with monkeypatch.context() as patch:
            patch.setattr(dealing, "deal_chunk", lambda chunk: deal_chunk(chunk._replace(key=f"old {chunk.key}")))
            run_study(read_study(earlier_study), tmp_path, Options(shard=shard))
        folder, stream = Folder(tmp_path), read_study(earlier_study).scenarios[0].stream - 1
        for path in folder.checkpoints.iterdir():
            header, *partials = map(read_checksummed_line, path.read_bytes().splitlines())
            path.write_text(
                checksummed_line(header)
                + "".join(checksummed_line(partial | {"stream": stream}) for partial in partials)
            )
        for path in list(folder.kept.glob("*")):
            path.rename(path.with_name(f"{path.name.split('-')[0]}-{stream}"))
        return None if shard else cardsim.load(tmp_path)

    return run


def fresh_deals(trials):
    return cardsim.run(study(trials=trials, keep=10**6)).deals("strong")


def test_an_unfinished_sample_goes_on_after_its_deals(run_as_earlier_version, tmp_path, dealt, caplog):
    caplog.set_level(logging.INFO, "cardsim")
    old = run_as_earlier_version(study(trials=20_000, keep=10**6)).deals("strong")
    fresh = fresh_deals(50_000)
    assert not old.equals(fresh.head(len(old)))

    dealt.clear()
    results = cardsim.run(study(trials=50_000, keep=10**6), tmp_path)
    assert sum(deals for _, deals in dealt) == 30_000
    assert "the digits will differ from a fresh run's" in caplog.text
    assert "a fresh run's digits may differ" in results.scenarios["message"][0]
    expected = pd.concat([old, fresh.query("deal > 20_000")], ignore_index=True)
    assert results.deals("strong").equals(expected)
    assert (results.scenarios["deals"][0], results.scenarios["matches"][0]) == (50_000, len(expected))
    assert results.averages["mean"][0] == pytest.approx(expected["partner"].mean(), rel=1e-12)

    dealt.clear()
    assert cardsim.run(study(trials=60_000, keep=10**6), tmp_path).deals("strong").head(len(expected)).equals(expected)
    assert sum(deals for _, deals in dealt) == 10_000


def test_produce_counts_the_earlier_matches(run_as_earlier_version, tmp_path):
    old = run_as_earlier_version(study(produce=100, keep=150)).deals("strong")
    results = cardsim.run(study(produce=150, keep=150), tmp_path)
    later = fresh_deals(50_000).query(f"deal > {old['deal'].max()}").head(50)
    assert results.deals("strong").equals(pd.concat([old, later], ignore_index=True))
    assert results.scenarios["deals"][0] == later["deal"].max()


def test_a_finished_sample_stands_as_it_was(run_as_earlier_version, tmp_path, dealt):
    old = run_as_earlier_version(study(trials=20_000, keep=7))
    kept = old.deals("strong")
    dealt.clear()
    for _ in range(2):
        results = cardsim.run(study(trials=20_000, keep=7), tmp_path)
        assert (results.scenarios.equals(old.scenarios), results.deals("strong").equals(kept), dealt) == (
            True,
            True,
            [],
        )


def test_further_deals_to_keep_come_from_the_new_stream(run_as_earlier_version, tmp_path):
    old = run_as_earlier_version(study(trials=20_000, keep=3)).deals("strong")
    kept = cardsim.run(study(trials=30_000, keep=10), tmp_path).deals("strong")
    assert kept.equals(pd.concat([old, fresh_deals(30_000).query("deal > 20_000").head(7)], ignore_index=True))


def test_a_finished_sample_that_must_keep_more_is_dealt_anew(run_as_earlier_version, tmp_path, caplog):
    run_as_earlier_version(study(trials=20_000, keep=3))
    assert cardsim.run(study(trials=20_000, keep=10), tmp_path).deals("strong").equals(fresh_deals(20_000).head(10))
    assert "lacks the deals to keep" in caplog.text


def test_shards_of_two_versions_merge(run_as_earlier_version, tmp_path, dealt):
    whole = study(trials=2**20, keep=10**6)
    run_as_earlier_version(whole, Shard(1, 2))
    dealt.clear()
    for number in range(2):
        run_study(read_study(whole), tmp_path, Options(shard=Shard(number, 2)))
    merge(tmp_path)
    assert sum(deals for _, deals in dealt) == 2**19
    results, first_half = cardsim.load(tmp_path), fresh_deals(2**19)
    kept = results.deals("strong")
    assert kept.head(len(first_half)).equals(first_half)
    assert (len(kept), kept["deal"].is_unique) == (results.scenarios["matches"][0], True)


def test_an_enumeration_stands_if_finished_and_else_starts_again(run_as_earlier_version, tmp_path, dealt, caplog):
    exact = {"scenarios": [{"game": "poker", "method": "exact", "players": ["AsAh", "KsKh", "7d6d"]}]}
    run_as_earlier_version(exact, Shard(0, 2))
    results = cardsim.run(exact, tmp_path)
    assert "began the enumeration in another order" in caplog.text
    assert results.equity["exact"].equals(run_as_earlier_version(exact).equity["exact"])
    dealt.clear()
    assert (cardsim.run(exact, tmp_path).equity.equals(results.equity), dealt) == (True, [])


def test_work_known_by_its_text_is_not_taken_for_another_meaning(tmp_path):
    """The release knew `QQ+, AKs` without its blank. Its work belongs to the recorded study, and to no other."""
    out = shutil.copytree(STORED / "finished", tmp_path / "out")
    before = cardsim.load(out).averages.query("scenario == 'ranges'")["mean"].item()
    ranges = {"game": "poker", "method": "sample", "players": ["random", "random"], "trials": 900_000}
    ranges |= {"condition": "in_range(p1, AQs+, TT+)"}

    def mean(dominating):
        edited = {"seed": 2026, "scenarios": [ranges | {"average": f"in_range(p2, {dominating})"}]}
        return cardsim.run(edited, out).averages["mean"].item()

    assert mean("KK+, AKs") < 0.8 * before
    assert mean("AKs QQ+") == before
