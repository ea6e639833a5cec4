import numpy as np
import pytest
from scipy import stats

from cardsim.model.estimates import Sample
from cardsim.model.tally import Moments, Tally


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
