import pandas as pd
import pyarrow.parquet as pq
import pytest

import cardsim
from cardsim.model.columns import COLUMNS
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.tally import Tally
from cardsim.results.tables import build_tables
from tests.support import planned, run_one

WIDE = "hcp(north) * 40000000 - hcp(south) * 100003 + hcp(east) * 1009 + spades(west) * 14 + hearts(west)"


@pytest.mark.parametrize("group", ["spades(north)", "spades(north) * -1000000"])
def test_the_tables_are_what_pandas_makes_of_the_kept_deals(group):
    # The wide value has so many bins, and there are so many deals, that the machine must pause for both.
    results = run_one(
        game="bridge", trials=90_000, keep=10**6, condition="hcp(west) > 5", by=[group, "hascard(east, 2C)"],
        average={"points": "hcp(south)", "wide": WIDE, "g1": group, "g2": "hascard(east, 2C)"},
        frequency={"wide": WIDE, "points": "hcp(south)"},
    )  # fmt: skip
    deals = results.deals("it")
    assert len(deals) == results.scenarios["matches"][0] > 70_000
    assert deals["deal"].is_monotonic_increasing
    deals["group"] = deals["g1"].astype(str) + ", " + deals["g2"].astype(str)
    for measure in ("points", "wide"):
        averages = results.averages[results.averages["measure"] == measure].set_index("group")
        ours = averages[["matches", "mean", "stddev", "min", "max"]]
        summaries = ["count", "mean", "std", "min", "max"]
        assert ours.iloc[0].tolist() == pytest.approx(deals[measure].agg(summaries).tolist())
        theirs = deals.groupby("group")[measure].agg(summaries).loc[ours.index[1:]]
        assert ours.iloc[1:].to_numpy() == pytest.approx(theirs.to_numpy(), nan_ok=True)

        bins = results.frequencies.query("measure == @measure and count > 0")
        overall, grouped = bins[bins["group"].isna()], bins[bins["group"].notna()]
        assert overall.set_index("value")["count"].to_dict() == deals[measure].value_counts().to_dict()
        assert (
            grouped.set_index(["group", "value"])["count"].to_dict() == deals.value_counts(["group", measure]).to_dict()
        )
        assert grouped.groupby("group")["share"].sum().tolist() == pytest.approx([1] * len(theirs))


def test_bounds_add_low_and_high_on_each_axis():
    bounded = {"of": "hcp(north)", "from": 9, "to": 11}
    results = run_one(
        game="bridge", trials=3000, keep=3000, frequency={"one": bounded, "two": ["hascard(east, AS)", bounded]}
    )
    deals, table = results.deals("it"), results.frequencies
    one, two = table[table["measure"] == "one"], table[table["measure"] == "two"]
    assert one["label"].astype("string").fillna("").tolist() == ["Low", "", "", "", "High"]
    assert one["value"].dropna().tolist() == [9, 10, 11]
    assert one["count"].tolist() == deals["one"].clip(8, 12).value_counts().sort_index().tolist()
    assert two["label2"].astype("string").fillna("").tolist() == ["Low", "", "", "", "High"] * 2
    assert two["count"].tolist() == pd.crosstab(deals["two"], deals["two_2"].clip(8, 12)).to_numpy().ravel().tolist()


def test_bounds_may_reach_beyond_the_values_that_have_labels():
    made = {"of": "rank(p1)", "from": -1, "to": 9}
    table = run_one(game="poker", players=["AsAh", "random"], trials=100, frequency={"made": made}).frequencies
    assert table.loc[table["label"].isna(), "value"].tolist() == [-1, 9]


def test_with_no_match_the_tables_are_still_whole_and_honest():
    results = run_one(game="bridge", trials=1000, condition="hcp(north) > 36", average="hcp(south)", keep=3)
    row = results.scenarios.iloc[0]
    assert (row["matches"], row["probability"], row["ci_low"]) == (0, 0, 0)
    assert row["ci_high"] == pytest.approx(0.003827, abs=1e-6)
    assert results.averages["mean"].isna().all()
    assert list(results.deals("it")) == ["deal", "north", "east", "south", "west", "hcp(south)"]
    for name, columns in COLUMNS.items():
        schema = pq.read_schema(results.folder / f"{name}.parquet")
        assert {field.name: str(field.type) for field in schema} == columns


def test_a_count_too_large_for_the_table_is_null():
    scenario = planned(game="bridge", condition="hcp(north) > 9")
    (row,) = build_tables([Result(scenario, PartialResult("key", tally=Tally(2**64, 2**62)), "trials")])["scenarios"]
    assert (row["deals"], row["matches"], row["probability"]) == (None, 2**62, 0.25)


def test_any_name_is_a_safe_folder_and_stays_text(tmp_path):
    names = ["../out", "a/b", "A/B", ".hidden", "_x", "nul", "é" * 300, "\x1b[31m[bold]", "x=1"]
    scenarios = [{"name": name, "game": "bridge", "trials": 9, "keep": n + 1} for n, name in enumerate(names)]
    results = cardsim.run({"scenarios": scenarios}, tmp_path / "results")
    assert results.scenarios["scenario"].tolist() == names
    assert [len(results.deals(name)) for name in names] == list(range(1, 10))
    assert sorted(len(pd.read_parquet(folder)) for folder in (results.folder / "deals").iterdir()) == list(range(1, 10))
    assert list(tmp_path.iterdir()) == [results.folder]
    assert "\x1b" not in (results.folder / "report.txt").read_text(encoding="utf-8")
