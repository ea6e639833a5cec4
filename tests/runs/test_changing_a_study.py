import pytest

import cardsim
from cardsim.runs.run import Options, run_study
from cardsim.study.reading import read_study
from tests.support import contents

ACES = {"name": "aces", "game": "poker", "players": ["AsAh", "KsKh"], "keep": 5}
STRONG = {"name": "strong", "game": "bridge", "condition": "hcp(north) > 20", "average": {"a": "hcp(south)"}, "keep": 9}
STRONG |= {"method": "sample"}


@pytest.fixture
def run(tmp_path, dealt):
    """Run into one folder, check the tables against a fresh run's, and say how many deals that took."""

    def run_and_compare(*scenarios, trials=100_000):
        study = {"seed": 3, "defaults": {"trials": trials}, "scenarios": scenarios}
        fresh = cardsim.run(study)
        dealt.clear()
        assert contents(cardsim.run(study, tmp_path / "out").folder) == contents(fresh.folder)
        return sum(deals for _, deals in dealt)

    return run_and_compare


def test_only_the_extra_deals_are_dealt(run):
    assert [run(ACES, STRONG, trials=trials) for trials in (100_001, 100_001, 250_000)] == [200_002, 0, 299_998]


def test_a_lowered_limit_is_dealt_anew_and_the_longer_work_stays(run):
    assert [run(ACES, trials=trials) for trials in (90_000, 20_000, 90_000)] == [90_000, 20_000, 0]


def test_adding_renaming_reordering_and_removing_redo_nothing(run):
    assert run(ACES) == run(ACES, STRONG) == 100_000
    assert run(STRONG | {"name": "mighty", "average": {"b": "hcp( south )"}}, ACES | {"name": "strong"}) == 0
    assert run(STRONG) == run(ACES) == 0


def test_an_edit_redoes_that_scenario_with_a_note(run, write, caplog):
    course = {
        "name": "course",
        "game": "poker",
        "method": "sample",
        "file": write("As Ah ?0 ?1 ?2\nKs Kh ?0 ?1 ?2", "hands.txt"),
    }
    run(course, STRONG)
    write("As Ah ?0 ?1 ?2\nQs Qh ?0 ?1 ?2", "hands.txt")
    assert run(course, STRONG) == 100_000
    assert "dealing 'course' anew: the scenario, the seed or cardsim has changed" in caplog.text
    write("As Ah ?0 ?1 ?2\nKs Kh ?0 ?1 ?2", "hands.txt")
    assert run(course, STRONG) == 0


def test_a_change_of_keep_deals_only_for_the_deals_that_it_lacks(run):
    run(STRONG | {"keep": 0}, trials=10**7)
    assert 0 < run(STRONG, trials=10**7) < 10**6
    assert 0 < run(STRONG | {"keep": 500}, trials=10**7) < 10**6
    assert run(STRONG | {"keep": 2}, trials=10**7) == 0


def test_equal_scenarios_with_different_limits_both_resume(run):
    twins = (ACES | {"trials": 30_000}, ACES | {"name": "longer", "keep": 40_000})
    assert [run(*twins), run(*twins), run(*twins, trials=110_000)] == [130_000, 0, 10_000]


def test_a_study_with_no_seed_goes_on_with_the_recorded_one(tmp_path):
    first = cardsim.run({"scenarios": [ACES]}, tmp_path)
    (tmp_path / "manifest.json").unlink()
    assert cardsim.run({"scenarios": [ACES | {"trials": 2e6}]}, tmp_path).seed == first.seed
    assert cardsim.run({"scenarios": [ACES]}).seed != first.seed


def test_time_is_summed_over_resumes(tmp_path, dealt):
    first = cardsim.run({"scenarios": [ACES | {"time": "0.2s"}]}, tmp_path)
    dealt.clear()
    assert cardsim.run({"scenarios": [ACES | {"time": "0.2s"}]}, tmp_path).equity.equals(first.equity)
    assert not dealt
    longer = cardsim.run({"scenarios": [ACES | {"time": "0.4s"}]}, tmp_path)
    assert longer.scenarios["deals"][0] > first.scenarios["deals"][0]


def test_fresh_removes_only_what_cardsim_wrote(run, tmp_path):
    run(ACES, STRONG)
    own = [tmp_path / "out" / name for name in ("notes.txt", "mine.parquet", "deals/aces/plot.png")]
    for path in own:
        path.write_text("mine")
    run_study(read_study({"scenarios": [{"game": "bridge"}]}), tmp_path / "out", Options(fresh=True))
    assert [path.read_text() for path in own] == ["mine"] * 3
    assert not list((tmp_path / "out").rglob("deals.parquet"))
    own[1].unlink()
    assert run(ACES) == 100_000
