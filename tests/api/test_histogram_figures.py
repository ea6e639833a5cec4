"""`Results.quantiles` and `Results.correlation`, against NumPy on the kept deals and against known values."""

import math
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import cardsim
from cardsim.results.statistics import correlation_row, quantile_rows
from tests.support import run_one

LEVELS = [0, 0.05, 0.1, 0.5, 0.975, 1]


@pytest.fixture(scope="module")
def sampled():
    bounded = {"of": "hcp(north)", "from": 8, "to": 12}
    return run_one(
        game="bridge",
        trials=1000,
        keep=1000,
        sweep={"quantile": ["south", "east"]},
        define={"band": {"weak": "hcp(west) < 10", "strong": "else"}},
        by="band",
        frequency={
            "points": "hcp(${quantile}) * 0.5",
            "bounded": bounded,
            "binned": {"of": "hcp(north)", "width": 4},
            "named": "band",
            "never": {**bounded, "where": "hcp(north) > 35"},
            "both": ["hcp(north)", "controls(north) * 0.5"],
            "cut_off": ["hcp(south)", bounded],
            "roomy": [{"of": "hcp(north)", "from": 0, "to": 37}, "controls(north)"],
            "coarse": ["hcp(south)", {"of": "hcp(north)", "width": 4}],
            "labelled": ["band", "hcp(west)"],
        },
    )


def deals_of(results, row):
    deals = results.deals(row.scenario)
    return deals if pd.isna(row.group) else deals[deals["band"] == row.group]


def test_quantiles_are_numpys_in_each_scenario_and_group(sampled):
    table = sampled.quantiles("points", LEVELS)
    assert len(table) == 2 * 3 * len(LEVELS)
    assert table["band"].cat.categories.tolist() == ["weak", "strong"]
    assert table["quantile_2"].unique().tolist() == ["south", "east"]
    for row in table.itertuples():
        values = deals_of(sampled, row)["points"]
        assert (row.value, row.matches) == (np.quantile(values, row.quantile, method="inverted_cdf"), len(values))
        assert row.ci_low <= row.value <= row.ci_high
        assert (row.ci_low == -math.inf, row.ci_high == math.inf) == (row.quantile == 0, row.quantile == 1)
    assert len(sampled.quantiles("points", np.float64(0.5), scenario="it[quantile=east]")) == 3
    assert sampled.quantiles("points", np.array(LEVELS), scenario="it").equals(table)


def test_a_quantile_in_a_wide_bin_says_so(sampled):
    def overall(measure, levels):
        return sampled.quantiles(measure, levels, scenario="it[quantile=east]").query("group.isna()")

    ends = overall("bounded", [0.05, 0.95])
    assert ends["value"].isna().all()
    assert ends[["label", "ci_low", "ci_high"]].values.tolist() == [["Low", -math.inf, 8], ["High", 12, math.inf]]
    assert overall("binned", 0.5)[["value", "width", "ci_low", "ci_high"]].values.tolist() == [[8, 4, 8, 12]]
    named = overall("named", [0.1, 0.9])[["value", "label", "ci_low_label", "ci_high_label"]]
    assert named.values.tolist() == [[0, "weak", "weak", "weak"], [1, "strong", "strong", "strong"]]
    never = overall("never", 0.5)
    assert (never["matches"].item(), never["value"].isna().item()) == (0, True)


def test_a_scripts_bin_width_is_found_where_the_folder_does_not_record_it(write):
    results = run_one(game="bridge", file=str(write('action bktfreq "p" (hcp(north), 0, 39, 4)', "a.dlr")), trials=999)
    recorded = results.quantiles("p", 0.5)
    histograms = results._structure["it"].histograms
    histograms["p"] = (histograms["p"][0]._replace(width=None),)
    assert recorded["width"].tolist() == [4]
    assert results.quantiles("p", 0.5).equals(recorded)


def test_correlations_are_numpys(sampled):
    table = sampled.correlation("both")
    assert (len(table), table["message"].isna().all()) == (6, True)
    for row in table.itertuples():
        deals = deals_of(sampled, row)
        assert row.correlation == pytest.approx(np.corrcoef(deals["both"], deals["both_2"])[0, 1])
        assert row.ci_low < row.correlation - row.stderr < row.correlation + row.stderr < row.ci_high
    assert sampled.correlation("roomy")["correlation"].tolist() == pytest.approx(table["correlation"].tolist())


def test_a_correlation_that_the_bins_cannot_give_is_null_with_a_reason(sampled):
    table = sampled.correlation("cut_off")
    assert table["correlation"].isna().all()
    assert table["message"].str.contains("Low or High").all()
    overall, weak, _ = sampled.correlation("labelled", scenario="it[quantile=east]").itertuples()
    assert (overall.correlation > 0.7, "each label counts as its number" in overall.message) == (True, True)
    assert (math.isnan(weak.correlation), "never varies" in weak.message) == (True, True)


def test_exact_histograms_give_exact_figures_even_where_counts_pass_64_bits():
    measures = {"length": "spades(north)", "both": ["spades(north)", "spades(south)"]}
    results = run_one(game="bridge", method="exact", frequency=measures)
    (row,) = results.correlation("both").itertuples()
    assert (row.correlation, row.stderr, row.ci_low) == (pytest.approx(-1 / 3), 0, row.ci_high)
    assert pd.isna(row.matches)
    void = Fraction(math.comb(39, 13), math.comb(52, 13))
    table = results.quantiles("length", [0, void, void + Fraction(1, 10**30), 0.5, 1])
    assert table["value"].tolist() == table["ci_low"].tolist() == table["ci_high"].tolist() == [0, 0, 1, 3, 13]


def sampled_bins(points):
    cells, counts = np.unique(points, axis=0, return_counts=True)
    shared = {"label": None, "ci_low": 0, "ci_high": 1}
    return [
        shared | {"value": x, "value2": y, "count": count, "share": count / len(points)}
        for (x, y), count in zip(cells.tolist(), counts.tolist(), strict=True)
    ]


def test_intervals_cover_the_truth_of_a_skewed_distribution():
    rng, trials, quantiles, correlations = np.random.default_rng(1), 400, 0, 0
    for _ in range(trials):
        shared, first, second = rng.exponential(size=(3, 300))
        (row,) = quantile_rows(sampled_bins(np.column_stack([shared, shared])), [Fraction(9, 10)], None)
        quantiles += row["ci_low"] <= math.log(10) <= row["ci_high"]
        row = correlation_row(sampled_bins(np.column_stack([shared + first, shared + second])))
        correlations += row["ci_low"] <= 0.5 <= row["ci_high"]
    assert 0.94 <= quantiles / trials <= 0.99
    assert 0.91 <= correlations / trials <= 0.98


def test_a_sample_on_a_line_claims_no_error():
    row = correlation_row(sampled_bins(np.array([[1, 2], [2, 4], [3, 6], [4, 8], [5, 10]])))
    assert (row["correlation"], "stderr" in row, "no error" in row["message"]) == (pytest.approx(1), False, True)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda results: results.quantiles("pionts"), "did you mean 'points'?"),
        (lambda results: results.quantiles(None), "add it under 'frequency'"),
        (lambda results: results.quantiles("both"), "need a histogram of one"),
        (lambda results: results.quantiles("points", scenario="its"), "did you mean 'it'?"),
        (lambda results: results.quantiles("points", [5, 50]), "q: '5' is not a number from 0 to 1"),
        (lambda results: results.quantiles("points", math.nan), "'nan' is not a number"),
        (lambda results: results.quantiles("points", "median"), "write 0.5 for the median"),
        (lambda results: results.quantiles("points", []), "no number here"),
        (lambda results: results.correlation("points"), "a list of two"),
        (lambda results: results.correlation("coarse"), "give it no 'width'"),
    ],
)
def test_mistakes(sampled, call, words):
    with pytest.raises(cardsim.InputError, match=re.escape(words)):
        call(sampled)
