"""`where`, `width`, `compare` and named groups, checked against pandas on the kept deals."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import cardsim
from cardsim import InputError
from cardsim.games.bridge.functions.scoring import imps_for
from tests.support import planned, run_one

BAND = {"weak": "hcp(north) < 8", "medium": "hcp(north) < 13", "strong": "else"}
OPTIONS = {"spades": "30 * spades(north)", "hearts": "30 * hearts(north)", "points": "10.5 * hcp(north)"}
SCORINGS = {
    "difference": lambda difference: difference,
    "matchpoints": lambda difference: (np.sign(difference) + 1) / 2,
    "imps": lambda difference: difference.map(imps_for),
}


def kept(**keys):
    results = run_one(game="bridge", trials=3000, keep=3000, **keys)
    return results, results.deals("it")


def test_each_row_of_a_comparison_is_the_mean_of_its_deals():
    results, deals = kept(define={"band": BAND}, by="band", condition="hcp(south) > 7", compare={"best": OPTIONS})
    assert len(results.comparisons) == 4 * (3 + 3 * 3 * 3)
    for row in results.comparisons.itertuples():
        group = deals if pd.isna(row.group) else deals[deals["band"] == row.group]
        own = group[f"best_{row.option}"]
        others = [option for option in OPTIONS if option != row.option] if pd.isna(row.against) else [row.against]
        if row.scoring != "value":
            own = sum(SCORINGS[row.scoring](own - group[f"best_{other}"]) for other in others) / len(others)
        assert (row.matches, row.mean) == (len(own), pytest.approx(own.mean(), abs=1e-12))
        assert row.stderr == pytest.approx(own.sem(), rel=0.01)
        assert row.ci_low < row.mean < row.ci_high


def test_an_exact_comparison_and_a_game_without_imps():
    options = {"spades": "spades(north)", "hearts": "hearts(north)"}
    table = run_one(game="bridge", method="exact", compare={"longest": options}).comparisons
    exact = table.groupby("scoring", observed=True)["exact"].agg(set).to_dict()
    assert exact == {"value": {"13/4"}, "difference": {"0"}, "matchpoints": {"1/2"}, "imps": {"0"}}
    poker = run_one(game="poker", players=["AsAh", "KsKh"], trials=99, compare={"r": {"a": "rank(p1)", "b": "2"}})
    assert set(poker.comparisons["scoring"]) == {"value", "difference", "matchpoints"}


def test_the_order_of_options_does_not_change_what_is_stored():
    keys = {
        planned(game="bridge", compare={"x": dict(order)}).key(1) for order in itertools.permutations(OPTIONS.items())
    }
    assert len(keys) == 1


def test_where_filters_one_measure_and_guards_its_divisions():
    ratio = {"of": "1.0 * hcp(north) / aces(north)", "where": "aces(north)"}
    results, deals = kept(
        average={"ratio": ratio, "points": "hcp(north)", "aces": "aces(north)"},
        frequency={"fit": ["spades(north)", {"of": "rnd(100000)", "where": "aces(north) > 1"}]},
        compare={"suit": {"of": {"a": "spades(north)", "b": "3"}, "where": "aces(north) == 0"}},
    )
    expected = (deals["points"] / deals["aces"]).where(deals["aces"] > 0)
    assert deals["ratio"].to_numpy() == pytest.approx(expected.to_numpy(), abs=5e-7, nan_ok=True)
    averages = results.averages.set_index("measure")
    assert list(averages["matches"]) == [expected.count(), 3000, 3000]
    assert averages.loc["ratio", "mean"] == pytest.approx(expected.mean(), abs=1e-6)
    assert results.frequencies["count"].sum() == (deals["aces"] > 1).sum()
    assert set(results.comparisons["matches"]) == {(deals["aces"] == 0).sum()}


@pytest.mark.parametrize(
    ("expression", "bins"),
    [
        ("cccc(north)", {"width": 100}),
        ("hcp(north) - 12", {"width": 5}),
        ("hcp(north) - 12", {"width": 5, "from": -7, "to": 4}),
        ("hcp(north)", {"width": 2.5}),
        ("0.5 * hcp(north) - 3", {"from": -1, "to": 2}),
        ("0.5 * hcp(north) - 3", {"from": -0.75, "to": 2, "width": 0.75}),
        ("1000.0 * hcp(north) / (1 + hcp(south))", {"width": 250}),
    ],
)
def test_bins_hold_the_values_from_their_own_up_to_the_next(expression, bins):
    results, deals = kept(frequency={"it": {"of": expression, **bins}})
    first, width = bins.get("from", 0), bins.get("width", 0.5)
    lowest = first + np.floor((deals["it"] - first) / width) * width
    inside = lowest.between(bins.get("from", -math.inf), bins.get("to", math.inf))
    table = results.frequencies
    listed = table.dropna(subset="value").set_index("value")["count"]
    assert listed[listed > 0].to_dict() == lowest[inside].value_counts().to_dict()
    assert set(np.diff(listed.index)) == {width}
    assert table.loc[table["value"].isna(), "count"].sum() == (~inside).sum()


def test_a_named_group_gets_a_typed_column():
    by = {"band": "band", "length": "spades(north)", "half": "0.5 * aces(north)", "mean": "hascard(north, AS)"}
    results, deals = kept(define={"band": BAND}, by=by, average="hcp(south)", frequency={"bands": "band"})
    groups = results.averages.dropna(subset="group")
    parts = [groups["band"].astype(str), *(groups[name].map("{:g}".format) for name in ("length", "half", "mean_2"))]
    assert list(map(", ".join, zip(*parts, strict=True))) == list(groups["group"])
    assert results.averages.loc[0, ["band", "length", "half", "mean_2"]].isna().all()
    assert {"band", "length", "half", "mean"} <= set(results.frequencies) & set(results.equity) & set(deals)
    assert deals.groupby(list(by), observed=True).ngroups == len(groups)
    assert list(deals["bands_label"]) == list(deals["band"]) == [list(BAND)[code] for code in deals["bands"]]


def test_kept_deals_name_the_card_of_a_measure():
    deals = run_one(game="poker", players=["AsAh", "KsKh"], trials=50, keep=50, frequency={"turn": "card(turn)"}).deals(
        "it"
    )
    assert list(deals["turn_label"]) == [board[6:8] for board in deals["board"]]


def test_a_sweep_may_have_the_name_of_a_column_of_comparisons():
    compare = {"c": {"a": "hcp(north)", "b": "${option}"}}
    results = run_one(game="bridge", trials=9, sweep={"option": [1, 2]}, compare=compare)
    assert list(results.scenarios["option"]) == [1, 2]
    assert (set(results.comparisons["option"]), set(results.comparisons["option_2"])) == ({"a", "b"}, {1, 2})


@pytest.mark.parametrize(
    ("scenario", "measure"),
    [
        ({"game": "bridge", "condition": "hcp(north) > 14 and rnd(2)"}, "hcp(south) + rnd(3)"),
        ({"game": "bridge", "condition": "hcp(north) > 30", "trials": 1e10}, "losers(south)"),
        ({"game": "poker", "players": ["QQ+,AK", "random"], "condition": "wins(p2)"}, "rank(p1, flop)"),
        ({"game": "arithmetic", "preset": "twenty_four"}, "total"),
        ({"game": "knock", "players": 3}, "points(p1) * 2"),
    ],
)
def test_the_deals_do_not_depend_on_the_measures(scenario, measure):
    def deals(**keys):
        return run_one(**{"trials": 1e5, **scenario}, produce=20, keep=20, **keys).deals("it")

    plain = deals()
    measured = deals(average={"a": measure}, by={"g": measure}, compare={"c": {"x": measure, "y": "1"}})
    assert len(plain) == 20
    pd.testing.assert_frame_equal(measured[plain.columns], plain)
    assert not deals(replicate=1).equals(plain)


def test_another_point_count_measures_the_same_deals():
    hands = [kept(average="hcp(north)", **count)[1]["north"] for count in ({}, {"pointcount": [4.5, 3, 1.5, 0.75]})]
    assert hands[0].equals(hands[1])


def test_intervals_of_paired_differences_and_of_filtered_means_cover_95_percent():
    keys = {
        "game": "bridge",
        "average": {"long": {"of": "0.5 * hcp(north)", "where": "spades(north) >= 5"}},
        "compare": {
            "points": {"all": "hcp(north)", "more": "hcp(north) + 0.5 * tens(north) - aces(north)", "ten": "10"}
        },
    }
    exact = run_one(method="exact", **keys)
    runs = 400
    sampled = run_one(trials=500, sweep={"run": list(range(runs))}, replicate="${run}", **keys)
    for table in ("averages", "comparisons"):
        truths = getattr(exact, table)["exact"].map(Fraction).astype(float).to_numpy()
        low, high = (getattr(sampled, table)[end].to_numpy().reshape(runs, -1) for end in ("ci_low", "ci_high"))
        varying = getattr(sampled, table)["stderr"].to_numpy().reshape(runs, -1).min(axis=0) > 0
        coverage = ((low <= truths) & (truths <= high)).mean(axis=0)[varying]
        assert len(coverage)
        assert coverage.min() > 0.91
        assert 0.935 < coverage.mean() < 0.975


@pytest.mark.parametrize("precision", ["0.01", "5%"])
def test_precision_covers_the_rows_of_a_comparison(precision):
    options = {"up": "aces(north)", "down": "2.5 - aces(north)", "same": "aces(north)"}
    results = run_one(game="bridge", precision=precision, compare={"c": options})
    rows = results.comparisons
    assert results.scenarios["stopped_by"][0] == "precision"
    allowed = 0.01 if precision == "0.01" else 0.05 * rows["mean"].abs()
    assert (rows["stderr"] <= allowed).all()
    assert results.scenarios["deals"][0] < 100_000


def test_precision_waits_for_a_filtered_average():
    results = run_one(game="bridge", precision=0.5, average={"a": {"of": "hcp(south)", "where": "hcp(north) > 22"}})
    assert results.averages["matches"][0] >= 1000


@pytest.mark.parametrize(
    ("keys", "line", "message"),
    [
        ("compare:\n  c:\n    a: hcp(north)", 4, "the comparison 'c' has 1 option, and needs 2 to 64"),
        ("compare:\n  a: hcp(north)\n  b: hcp(south)", 4, "a comparison needs a label and then its options"),
        (f"compare:\n  c: {{{', '.join(f'o{n}: 1' for n in range(65))}}}", 4, "has 65 options"),
        (
            "compare:\n" + "".join(f"  c{k}: {{{', '.join(f'o{n}: 1' for n in range(64))}}}\n" for k in range(3)),
            6,
            "5,000 pairs",
        ),
        ("compare:\n  c: {a: 1000000000.0 * hcp(north), b: 0.000000001}", 4, "too large or too fine"),
        ("average:\n  a: {where: 1}", 4, "the average 'a' lacks 'of'"),
        ("average:\n  a: {of: 1, width: 2}", 4, "unknown key 'width'"),
        ("frequency:\n  a: {of: hcp(north), width: 0}", 4, "'width' must be above 0"),
        ("frequency:\n  a: {of: hcp(north), width: wide}", 4, "'width' must be a number"),
        ("frequency:\n  a: {of: 1.0 * hcp(north) / hcp(east), from: 0, to: 9}", 4, "give it a greater 'width'"),
        ("frequency:\n  a: [{of: 1, where: 1}, {of: 2, where: 1}]", 4, "takes one 'where'"),
        ("define: {c: {a: 1}}\nfrequency:\n  a: {of: c, width: 2}", 5, "'c' has labels"),
    ],
)
def test_mistakes_name_their_line(write, keys, line, message):
    path = write("scenarios:\n- game: bridge\n" + "".join(f"  {row}\n" for row in keys.splitlines()))
    with pytest.raises(InputError, match=f"study.yaml:{line}: .*{message}"):
        cardsim.run(path, path.with_name("out"))
