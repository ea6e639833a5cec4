import contextlib
import math
import shutil
import statistics
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import cardsim
from cardsim import InputError

SMALL_PACK = {"variant": "short_deck", "dead": [rank + suit for rank in "689T" for suit in "shdc"]}
"""It leaves 20 cards, so there are few flops and the players block many of them."""
FLOPS = {"board": "${flop}", "sweep": {"flop": "all_flops"}}
MEASURES = {
    "condition": "rank(p1, flop) >= pair",
    "by": "rank(p2, flop)",
    "average": {"ahead": "wins(p1, flop)", "kept": {"of": "wins(p1)", "where": "wins(p1, flop)"}},
    "frequency": {"final": "rank(p1)", "gap": "rank(p1) - rank(p2)"},
    "compare": {"best": {"first": "rank(p1)", "second": "rank(p2)"}},
}
KEYS = {
    "scenarios": [],
    "equity": ["player", "group"],
    "averages": ["measure", "group"],
    "frequencies": ["measure", "group", "value"],
    "comparisons": ["measure", "option", "against", "scoring", "group"],
}


def run(*scenarios, seed=1, **defaults):
    defaults = {"game": "poker", "method": "exact"} | defaults
    named = [{"name": name, **keys} for name, keys in zip(["swept", "whole"], scenarios, strict=False)]
    return cardsim.run({"seed": seed, "defaults": defaults, "scenarios": named})


def fractions(frame, table):
    rows = frame[frame["exact"].notna() & (frame["exact"] != "0")].to_dict("records")
    return {tuple(None if pd.isna(row[key]) else row[key] for key in KEYS[table]): row["exact"] for row in rows}


def whole(results, table):
    return getattr(results, table).query("scenario == 'whole'")


def assert_equals_the_whole(results):
    combined = results.combined("swept")
    for table in KEYS:
        assert fractions(getattr(combined, table), table) == fractions(whole(results, table), table), table
    for column in ("win", "tie", "equity"):
        assert combined.equity[column].tolist() == pytest.approx(whole(results, "equity")[column].tolist())
    assert combined.equity["group"].tolist() == whole(results, "equity")["group"].tolist()
    return combined


@pytest.mark.parametrize(
    "players",
    [
        ["AA:0.5, KK:0.3", "AKs, QQ:0.25, JJ"],  # three aces on the flop leave the first only one weight
        ["AhKh", "QQ:0.5, AJs"],
        ["AsAh, KQs:0.2", "JJ", "77:0.5, AQo"],
    ],
)
def test_all_flops_combine_to_the_scenario_with_no_board(players):
    results = run(FLOPS, {}, players=players, **SMALL_PACK, **MEASURES)
    combined = assert_equals_the_whole(results)
    assert all(len(fractions(getattr(combined, table), table)) > 3 for table in KEYS if table != "scenarios")
    assert "how likely" in combined.note
    first = results.equity.query("player == 1 and group.isna() and scenario != 'whole'").set_index("scenario")
    assert combined.weights.sum() == pytest.approx(1)
    assert (first["equity"] * combined.weights).sum() == pytest.approx(combined.equity["equity"][0])


def test_starting_hands_combine_to_a_random_hand():
    swept = {"players": ["${own}", "KK:0.5, AsQs"], "sweep": {"own": "starting_hands"}}
    combined = assert_equals_the_whole(run(swept, {"players": ["**", "KK:0.5, AsQs"]}, board="Kc7d9hAh", **MEASURES))
    assert combined.equity.query("player == 1")["hand"].isna().all()


def test_a_typed_sweep_beside_a_list_can_be_kept_and_batches_are_weighed():
    rivals = ["KK:0.5, AQs", "77", "A9o, 22:0.1"]
    swept = {"players": ["${own}", "${rival}"], "sweep": {"own": "starting_hands", "rival": rivals}}
    results = run(swept, {"players": ["random", "${rival}"], "sweep": {"rival": rivals}}, board="Kc7d9hAh")
    each = whole_rows = results.equity.query("player == 1 and scenario.str.startswith('whole')")
    kept = results.combined("own").equity.query("player == 1")
    assert (kept["rival"].tolist(), kept["exact"].tolist()) == (rivals, each["exact"].tolist())
    overall = results.combined("swept")
    assert overall.equity["exact"][0] == str(sum(map(Fraction, whole_rows["exact"])) / 3)
    assert "'rival' count equally" in overall.note


@pytest.mark.parametrize("players", [["AA:0.5, KK:0.3", "AKs, QQ:0.25"], ["AA, KQs:0.2", "JJ", "AQo"], ["AA, KK:0.1"]])
def test_a_sampled_flop_has_the_weight_of_an_enumerated_one(players):
    keys = {"players": players, "average": {"made": "rank(p1, turn)"}, **SMALL_PACK}
    sweep = {"flop": "all_flops", "how": ["exact", "sample"]}
    results = run({"board": "${flop}", "method": "${how}", "trials": 2000, "sweep": sweep}, **keys)
    ways = {one.point: one.likelihood for one in results._structure.values()}
    for (flop, how), sampled in ways.items():
        if how == "sample":
            assert abs(sampled.ways / ways[flop, "exact"].ways - 1) <= 5 * sampled.error
    exact, sampled = results.combined("flop").averages.itertuples()
    assert 0 < abs(sampled.mean - exact.mean) < 4 * sampled.stderr


def test_the_error_of_a_sampled_sweep_is_the_spread_of_its_results():
    keys = {"players": ["AA, KQs:0.5", "JJ, AQo"], "condition": "rank(p2) >= full_house", **SMALL_PACK}
    sweep = {"flop": "all_flops", "again": "1..60"}
    swept = {"board": "${flop}", "method": "sample", "trials": 100, "replicate": "${again}", "sweep": sweep}
    results = run(swept, {}, **keys)
    combined = results.combined("flop")
    for table, column in (("equity", "equity"), ("scenarios", "probability")):
        rows, truth = getattr(combined, table).drop_duplicates("again"), whole(results, table)[column].iloc[0]
        assert 0.75 < statistics.pstdev(rows[column], truth) / rows["stderr"].mean() < 1.3
        assert rows.eval(f"ci_low < {truth} < ci_high").mean() > 0.9


def test_a_plain_sweep_weighs_its_values_equally():
    swept = {"condition": "hcp(north) == ${k}", "average": {"south": "hcp(south)"}, "sweep": {"k": [4, 10, 22]}}
    results = run(swept, game="bridge")
    combined = results.combined("swept")
    assert combined.averages["exact"].tolist() == [str(Fraction(40 - 12, 3))]
    assert combined.note == "The values of 'k' count equally."
    assert combined.weights.tolist() == [1 / 3] * 3


def test_errors_cancel_only_between_scenarios_with_other_deals():
    keys = {"game": "bridge", "method": "sample", "trials": 1000, "sweep": {"k": "1..4"}}
    results = run(
        {"average": {"x": "hcp(north) + ${k}"}}, {"average": {"x": "hcp(north)"}, "replicate": "${k}"}, **keys
    )
    errors = results.averages["stderr"].tolist()
    assert results.combined("swept").averages["stderr"][0] == pytest.approx(errors[0])
    assert results.combined("whole").averages["stderr"][0] == pytest.approx(math.hypot(*errors[4:]) / 4)


def test_a_histogram_whose_bins_are_swept_is_left_out():
    histograms = {"same": "hcp(north)", "moved": {"of": "hcp(north)", "from": "${k}", "to": 20}}
    combined = run({"frequency": histograms, "sweep": {"k": [5, 10]}}, game="bridge").combined("swept")
    assert set(combined.frequencies["measure"]) == {"same"}
    assert "'moved' is left out" in combined.note


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"average": {"x": "suit(card(flop, 1)) == hearts"}}, "tells those suits apart"),
        ({"by": "combo(p1)"}, "tells those suits apart"),
        ({"players": ["${own}", "JJ"], "sweep": {"flop": "all_flops", "own": ["AA", "AhKh, AhQh"]}}, "suits apart"),
        ({"players": ["${own}, 77", "JJ"], "board": "AsKs7d", "sweep": {"own": "starting_hands"}}, "not one of the"),
        ({"board": "7s7d7c", "name": "swept"}, "not the board's flop"),
        ({"average": {"x": "1 / (rank(p1, flop) - full_house)"}}, "failed or did not finish"),
    ],
)
def test_a_sweep_whose_weights_would_be_wrong_is_refused(keys, words, tmp_path):
    scenario = {"name": "swept", "game": "poker", "method": "exact", "players": ["AA,KK", "JJ"]} | SMALL_PACK | FLOPS
    with contextlib.suppress(cardsim.RunError):
        cardsim.run({"scenarios": [scenario | keys]}, out=tmp_path / "out")
    with pytest.raises(InputError, match=f"'swept' cannot be combined: .*{words}"):
        cardsim.load(tmp_path / "out").combined("swept")


def test_names_that_are_no_sweep():
    results = run({"sweep": {"k": [1, 2]}}, {}, game="bridge", condition="hcp(north) > 3")
    with pytest.raises(InputError, match="did you mean 'swept'"):
        results.combined("swep")
    with pytest.raises(InputError, match="a single scenario"):
        results.combined("whole")


def test_an_older_folder_says_how_to_get_the_weights(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "folders/format_2/results", tmp_path / "results")
    results = cardsim.load(folder)
    assert (results.title, results.note) == ("", "")
    with pytest.raises(InputError, match="Run the study again"):
        results.combined("strong")
