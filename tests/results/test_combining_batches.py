"""The overall figures of a sweep of flops that is answered in batches."""

import pytest

import cardsim
from cardsim import InputError
from cardsim.games.poker import batching
from cardsim.study import jobs
from cardsim.study.reading import read_study

SMALL_PACK = {"variant": "short_deck", "dead": [rank + suit for rank in "6789T" for suit in "shdc"]}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(jobs, "MOST_UNBATCHED", 0)
    monkeypatch.setattr(batching, "_FEWEST_MATCHUPS", 3)


def run_over_flops(players, sweep, **keys):
    """Run a sweep over all flops, and beside it the same with no board. Most of its scenarios must be in batches."""
    shared = {"game": "poker", "method": "exact", "players": players} | SMALL_PACK | keys
    swept = shared | {"name": "swept", "board": "${flop}", "sweep": sweep | {"flop": "all_flops"}}
    study = {"scenarios": [swept, shared | {"name": "whole"} | ({"sweep": sweep} if sweep else {})]}
    read = read_study(study)
    assert sum(job.size for job in read.jobs() if isinstance(job, jobs.BatchJob)) > read.size / 2
    return cardsim.run(study)


@pytest.mark.parametrize(
    ("players", "sweep", "keys"),
    [
        # Three aces on the flop leave the first range only one weight, and three jacks leave nothing of JJ.
        (["AA:0.5, KK:0.3", "${rival}"], {"rival": ["AKs, QQ:0.25", "JJ", "random", "KQo:0.4, AA:0.7"]}, {}),
        (["AsKs", "${rival}"], {}, {"rows": [{"rival": "random"}, {"rival": "?? ??"}]}),
    ],
)
def test_the_flops_combine_to_the_scenario_with_no_board(players, sweep, keys):
    results = run_over_flops(players, sweep, **keys)
    whole = results.equity.query("scenario.str.startswith('whole')")
    assert results.combined("flop").equity["exact"].tolist() == whole["exact"].tolist()
    assert "\n  overall " in (results.folder / "report.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("sweep", "keys"), [({"rival": ["JJ", "QQ", "AKo", "AhKh, QhJh"]}, {}), ({}, {"rows": [{"rival": "KcQc"}]})]
)
def test_a_swept_hand_that_tells_the_suits_apart_is_refused(sweep, keys):
    results = run_over_flops(["random" if keys else "AA, KK", "${rival}"], sweep, **keys)
    with pytest.raises(InputError, match="tells those suits apart"):
        results.combined("swept")
