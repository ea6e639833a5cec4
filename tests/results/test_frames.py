"""The tables as pandas, Polars and DuckDB see them."""

import duckdb
import pandas as pd
import polars
import pyarrow.parquet as pq
import pytest

import cardsim
from tests.support import mixed_study, run_one

USUAL = [ranking.name for ranking in reversed(cardsim.HandRanking)]
POKER = {"game": "poker", "players": ["random", "random"], "trials": 3000}


def categories(column):
    assert column.cat.ordered
    return column.cat.categories.tolist()


def test_labels_of_several_measures_have_one_order():
    measures = {"card": "card(turn)", "made": "rank(p1)", "high": {"of": "high_card(flop)", "from": 8, "to": 9}}
    table = run_one(**POKER, frequency=measures | {"both": ["wins(p1)", "rank(p2)"]}).frequencies
    order = categories(table["label"])
    assert (order[:10], order[10:12], order[-2:]) == (["Low", *USUAL], ["2s", "2h"], ["Ac", "High"])
    assert categories(table["label2"]) == USUAL
    assert (table["label"] == "FLUSH").sum() == 1
    assert table["group"].isna().all()
    assert table.query("measure == 'made' and label > 'FULL_HOUSE'")["value"].tolist() == [7, 8]


@pytest.mark.parametrize("by", ["high_card(flop) - 9", "starting_hand(p1)", "combo(p1)", ["suits(flop)", "rank(p1)"]])
@pytest.mark.parametrize("variant", ["holdem", "short_deck_trips_beat_straight"])
def test_groups_sort_as_their_values_do(by, variant):
    groups = run_one(**POKER, by=by, variant=variant).equity.query("player == 1")["group"].dropna()
    assert len(groups) > 5
    assert groups.is_monotonic_increasing


@pytest.mark.parametrize(("variants", "order"), [(["razz"], USUAL[::-1]), (["razz", "short_deck"], USUAL)])
def test_rankings_have_their_variants_order_unless_those_disagree(variants, order):
    table = run_one(**POKER, variant="${kind}", sweep={"kind": variants}, frequency={"made": "rank(p1)"}).frequencies
    assert categories(table["label"]) == order


def test_a_sweep_of_text_keeps_its_written_order_in_every_table():
    sweep = {"seat": ["west", "east", "north"], "least": [9, 3]}
    results = run_one(game="bridge", trials=100, sweep=sweep, average={"points": "hcp(${seat})"}, keep=2)
    for table in (results.scenarios, results.averages, results.equity, results.deals("it[seat=east,least=3]")):
        assert categories(table["seat"]) == sweep["seat"]
        assert table["least"].dtype == "int64"


def test_duckdb_and_polars_read_every_file_as_plain_columns(tmp_path):
    results = cardsim.run(mixed_study(trials=20_000), tmp_path)
    paths = [*tmp_path.glob("*.parquet"), *tmp_path.glob("deals/*/*.parquet")]
    assert len(paths) > 6
    for path in paths:
        table = pq.ParquetFile(path).read()
        assert {str(kind) for kind in table.schema.types} <= {"string", "int64", "double"}
        assert polars.read_parquet(path, glob=False).to_dicts() == table.to_pylist()
        assert duckdb.read_parquet(str(path)).fetchall() == [tuple(row.values()) for row in table.to_pylist()]
    kept = duckdb.read_parquet(str(tmp_path / "deals" / "holdem*" / "*.parquet"))
    assert kept.aggregate("rival, count(*)").order("rival").fetchall() == [("7d2c", 30), ("KsKh", 30)]
    plain = pd.read_parquet(tmp_path / "equity.parquet")
    assert plain["group"].dropna().tolist() == results.equity["group"].dropna().tolist()


def test_the_manuals_options_read_a_sweeps_kept_deals_with_no_junk_column(tmp_path):
    scenario = {"name": "nt", "game": "bridge", "condition": "hcp(north) >= ${points}", "trials": 100, "keep": 2}
    folder = cardsim.run({"scenarios": [scenario | {"sweep": {"points": [8, 9]}}]}, tmp_path).folder / "deals"
    frames = [
        polars.read_parquet(folder / "nt[points=8]" / "deals.parquet", glob=False),
        polars.read_parquet(folder / "nt*" / "deals.parquet", hive_partitioning=False),
        duckdb.read_parquet(f"{folder}/nt*/deals.parquet", hive_partitioning=False).df(),
        pd.read_parquet(folder, partitioning=None),
    ]
    assert {tuple(frame.columns) for frame in frames} == {("deal", "north", "east", "south", "west", "points")}
    assert list(map(len, frames)) == [2, 4, 4, 4]
