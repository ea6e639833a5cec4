"""Forecasts, and `cardsim check`. Sizes are compared with real runs. Times are tested only with made-up costs."""

import itertools
import re

import pytest
from click.testing import CliRunner

from cardsim import InputError
from cardsim.cli.check import check
from cardsim.runs import pilots, study_forecast
from cardsim.runs.forecast import Forecast, forecast
from cardsim.runs.single import run_scenario
from cardsim.runs.study_forecast import StudyForecast
from cardsim.study.reading import read_study
from tests.support import planned

STRONG = {"game": "bridge", "method": "sample", "condition": "hcp(north) >= 18"}


@pytest.fixture(autouse=True)
def ticking_clock(monkeypatch):
    """Each step of a pilot takes a millisecond, so that its length is the same on any machine."""
    monkeypatch.setattr(pilots, "_clock", itertools.count(step=0.001).__next__)


def checked(write, text, *flags, name="study.yaml"):
    return CliRunner().invoke(check, [str(write(text, name)), *flags], catch_exceptions=False).stdout


@pytest.mark.parametrize(
    "keys",
    [
        {"trials": 123_456},
        {"produce": 20_000},
        {"produce": 1e9, "trials": 50_000},
        {"precision": 0.01, "average": "hcp(south)"},
        {"precision": "0.5%"},
        {"precision": 0.005, "average": "hcp(south)", "condition": None},
    ],
)
def test_the_size_is_that_of_a_run(keys):
    scenario = planned(**STRONG | keys)
    assert forecast(scenario, 0.1).deals == pytest.approx(run_scenario(scenario, "k").total.tally.deals, rel=0.1)


def test_an_enumeration_is_sized_in_outcomes():
    scenario = planned(game="poker", method="exact", players=["AKo", "TT+"], board="2c 3d 4h")
    assert forecast(scenario, 0.1).deals == pytest.approx(run_scenario(scenario, "k").total.tally.deals, rel=0.25)


def test_a_pilot_with_no_match_gives_a_lower_bound():
    expected = forecast(planned(**STRONG | {"condition": "rnd(30000) + rnd(30000) == 0", "produce": 10}), 0.005)
    assert expected.at_least and expected.deals == 10 * expected.pilot.deals


def test_a_division_by_zero_does_not_end_a_forecast():
    assert 0 < forecast(planned(**STRONG | {"condition": "1 / hcp(north)"}), 0.1).pilot.deals < 10_000


@pytest.mark.parametrize("first", [0, 0.37, 0.96])
def test_the_profile_of_an_enumeration_finds_where_its_cost_lies(monkeypatch, first):
    scenario = planned(game="poker", method="exact", players=["AKo", "22+"], condition="top_pair(p1, flop)")
    positions = scenario.most_deals
    low, high = first * positions, (first + 0.04) * positions

    def cost(start, stop):
        return (stop - start) * 1e-11 + max(0, min(stop, high) - max(start, low)) * 1e-8

    monkeypatch.setattr(pilots, "_time_positions", lambda _, start, stop: (1e-5 + cost(start, stop), stop - start))
    profile = pilots.profile_enumeration(scenario.plan.program, positions, 0.1)
    for start in (0, int((low + high) / 2)):
        assert profile.seconds(start, positions) == pytest.approx(cost(start, positions), rel=0.1)


def test_solves_are_counted_from_the_cheap_part_of_the_condition(write, solves):
    script = "generate 1000000\nproduce 1000000\ncondition tricks(south, notrump) > 8 and hcp(south) >= 18"
    assert re.search(r"1,000,000 deals; about (40|41|42),000 double-dummy solves", checked(write, script, name="s.dlr"))
    assert 0 < len(solves) <= 200


def test_check_describes_each_kind_of_scenario_and_solves_no_large_table(write, monkeypatch):
    monkeypatch.setattr(study_forecast, "_MOST_TABLE_PILOTS", 0)
    shown = checked(
        write,
        """
        scenarios:
        - {game: bridge, trials: 1000, method: sample}
        - {game: poker, players: [AsAh, KsKh], method: exact}
        - {game: bridge, time: 8h, method: sample}
        - {game: arithmetic, cards: 6, values: 1-13, target: 31, trials: 1e6, average: solvable}
        """,
    )
    assert "size       1,000 deals\n  expect     under a second on one core" in shown
    assert "about 1,700,000 outcomes" in shown and "about 8h00m on one core" in shown
    assert re.search(r"table +18,\d\d\d hands to solve first: about \w+ on one core", shown)
    assert re.search(r"\nin all: about 8h\d\dm on this machine's \d+ cores?\n$", shown)


def test_a_large_study_is_listed_in_part_and_checked_in_full(write):
    study = "scenarios: [{game: bridge, trials: 9, replicate: '${a}${b}', sweep: {a: 1..15, b: 10..24}}]"
    shown = checked(write, study)
    assert "225 scenarios" in shown and shown.count("limits") == 30 and "and 195 more" in shown
    assert checked(write, study, "--all").count("limits") == 225
    wrong = {"game": "bridge", "trials": 9, "average": "1 / (${a} * 100 + ${b} - 1220)"}
    unchecked = read_study({"scenarios": [wrong | {"sweep": {"a": "1..15", "b": "10..24"}}]}, most_plans=0)
    with pytest.raises(InputError, match="divides by zero"):
        StudyForecast(unchecked, 0)


def test_the_total_finds_a_few_dear_scenarios_among_many_and_divides_by_the_cores(monkeypatch):
    piloted = []
    monkeypatch.setattr(study_forecast, "granted_cores", lambda: 4)
    monkeypatch.setattr(
        study_forecast, "forecast", lambda one, _: piloted.append(1) or Forecast(0, one.most_deals / 1e4)
    )
    cheap = {"name": "a", "game": "bridge", "method": "sample", "trials": 1e7, "replicate": "${k}"}
    scenarios = [cheap | {"sweep": {"k": "1..1000"}}, cheap | {"name": "b", "trials": 1e10, "sweep": {"k": "1..3"}}]
    total = StudyForecast(read_study({"scenarios": scenarios}), 0)
    assert total.seconds - total.planning_seconds == pytest.approx(4e6 / 4)
    assert len(piloted) < 100


def test_the_groups_of_quotas_do_not_solve_if_the_scenario_may_not(solves):
    scenario = planned(game="bridge", condition="tricks(south, notrump) > 8", by="aces(south) > 1", keep={"each": 2})
    assert forecast(scenario, 0.01, may_solve=False).solves > 0
    assert not solves
