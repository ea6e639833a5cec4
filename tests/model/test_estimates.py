import builtins

import numpy as np
import pytest
from scipy import stats

import cardsim
from cardsim.model.estimates import Sample, interval_at_last_match
from cardsim.model.tally import Moments, Tally
from tests.support import contents, mixed_study, run_one


def sample_of(values, span):
    values = [int(value) for value in values]
    return Sample(Moments(len(values), sum(values), sum(v * v for v in values), min(values), max(values)), span)


@pytest.mark.parametrize(("hits", "tries"), [(0, 1), (0, 10**9), (1, 10), (81, 263), (10, 10), (3, 10**15)])
def test_a_share_has_wilsons_interval(hits, tries):
    estimate = Sample.of_hits(hits, tries).estimate()
    z, share = stats.norm.ppf(0.975), hits / tries
    half = z * (share * (1 - share) * tries + z * z / 4) ** 0.5
    wilson = [(hits + z * z / 2 + sign * half) / (tries + z * z) for sign in (-1, 1)]
    assert [estimate.ci_low, estimate.ci_high] == pytest.approx(wilson, rel=1e-9, abs=1e-22)
    assert estimate.stderr == pytest.approx((share * (1 - share) / tries) ** 0.5)


@pytest.mark.parametrize("size", [2, 3, 4, 10, 1000])
def test_a_mean_far_from_its_bounds_has_students_interval(size):
    values = np.random.default_rng(size).integers(100, size=size)
    estimate = sample_of(values, (-(2**31), 2**31 - 1)).estimate()
    interval = stats.t.interval(0.95, size - 1, values.mean(), stats.sem(values))
    assert [estimate.ci_low, estimate.ci_high] == pytest.approx(interval, abs=0.01 * stats.sem(values) * 3)
    assert (estimate.stddev, estimate.stderr) == pytest.approx((values.std(ddof=1), stats.sem(values)))


def test_intervals_cover_the_mean_19_times_in_20():
    rows = np.random.default_rng(1).binomial(13, 0.1, size=(2000, 60))
    covered = [(found := sample_of(row, (0, 13)).estimate()).ci_low <= 1.3 <= found.ci_high for row in rows]
    assert 0.935 < np.mean(covered) < 0.965


def test_values_that_have_not_varied_still_leave_doubt():
    estimate = sample_of([0] * 1000, (0, 100)).estimate()
    assert (estimate.mean, estimate.ci_low) == (0, 0)
    assert estimate.ci_high == pytest.approx(0.3827, abs=1e-4)


def test_tallies_stay_exact_past_64_bits():
    n = 2**63 - 1
    half = Tally(
        n, n, {"c": {(1,): n}}, {"m": {(): Moments(n, n * 2**30 + 1, n * 2**60 + 2**31 + 1, 2**30, 2**30 + 1)}}
    )
    whole = half + half
    assert (whole.deals, whole.counts["c"][1,]) == (2**64 - 2, 2**64 - 2)
    # One value in n is greater by one, which floats would lose entirely.
    assert Sample(whole.moments["m"][()], (0, 2**31)).estimate().stddev == pytest.approx(n**-0.5)


@pytest.mark.parametrize(("jackpot", "least", "most"), [(0, 0.93, 0.975), (50, 0.9, 1), (1000, 0.9, 1), (-500, 0.9, 1)])
def test_a_rare_large_value_does_not_spoil_the_intervals_of_small_groups(jackpot, least, most):
    void = stats.hypergeom.pmf(0, 52, 13, 13)
    average = f"{jackpot} * (hearts(west) == 0) + hearts(west)"
    by = ["rnd(30)", "rnd(rnd(20) + 20)"]
    rows = run_one(game="bridge", trials=40_000, average=average, by=by).averages.query("10 <= matches <= 99")
    mean = 3.25 + jackpot * void
    assert len(rows) > 800
    assert least <= ((rows["ci_low"] <= mean) & (mean <= rows["ci_high"])).mean() <= most


def test_an_interval_is_not_stretched_toward_values_that_cannot_occur():
    narrow = run_one(game="bridge", produce=40, condition="hcp(west) >= 15 and hcp(west) <= 17", average="hcp(west)")
    unbounded = run_one(game="arithmetic", preset="twenty_four", trials=1000, average="solutions")
    for row in (narrow.averages.iloc[0], unbounded.averages.iloc[0]):
        assert row["ci_high"] - row["ci_low"] < 4.2 * row["stderr"]


@pytest.mark.parametrize("produce", [1, 2, 5, 40, 1000])
@pytest.mark.parametrize("probability", [1e-7, 0.0145, 0.2])
def test_the_interval_after_produce_covers_19_times_in_20(produce, probability):
    misses = np.random.default_rng(produce).negative_binomial(produce, probability, 4000)
    intervals = np.array([interval_at_last_match(produce, produce + int(count)) for count in misses])
    assert 0.94 < np.mean((intervals[:, 0] <= probability) & (probability <= intervals[:, 1])) < 0.985


def test_a_scenario_that_produce_stops_has_that_interval():
    row = run_one(game="bridge", produce=1, condition="hcp(west) >= 21").scenarios.iloc[0]
    assert row["ci_high"] == pytest.approx(stats.beta.ppf(0.975, 1, row["deals"] - 1), rel=0.02)
    assert row["ci_low"] <= stats.beta.ppf(0.025, 1, row["deals"])


def test_no_table_depends_on_how_python_adds_floats(monkeypatch):
    """`sum` rounds floats differently from Python 3.12 on. Here it is made to be a little off."""
    study = mixed_study(20_000)
    study["scenarios"].append({"game": "bridge", "trials": 400, "by": "hcp(north)", "average": "hcp(south)"})
    study["scenarios"].append({"game": "poker", "players": ["TT+,AQs+"] * 5, "trials": 1000})
    first, plain_sum = cardsim.run(study), sum

    def inexact_sum(*arguments):
        total = plain_sum(*arguments)
        return total * (1 + 1e-9) if isinstance(total, float) else total

    monkeypatch.setattr(builtins, "sum", inexact_sum)
    second = cardsim.run(study)
    assert contents(second.folder) == contents(first.folder)
