import codecs
import csv
import io
import shutil

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import cardsim
from cardsim.model.columns import COLUMNS
from cardsim.runs.exporting import Spreadsheets, csv_text, export_boards, spreadsheets
from tests.support import ROOT, cli, run_one

STUDY = {
    "seed": 3,
    "defaults": {"trials": 2000, "method": "sample"},
    "scenarios": [
        {"name": "=1+1", "game": "bridge", "average": {"@café ♠": "hcp(north) - 20"}, "keep": 50},
        {"name": "signs", "game": "bridge", "frequency": {"gap": "spades(north) - 5"}, "keep": 3},
        {"name": "coin", "game": "poker", "players": ["AsKs", "AhKh"], "board": "2c3d7c8d", "method": "exact"},
    ],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return cardsim.run(STUDY, tmp_path_factory.mktemp("export") / "night").folder


def rows(content):
    assert content.startswith(codecs.BOM_UTF8)
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def cell(text):
    """What is written for a text, which is the same in a row and as a column's name."""
    batch = pa.record_batch({text: [text, "plain"], "n": [1, 2]})
    (name, _), (value, _), last = rows(csv_text.heading(batch.schema.names) + csv_text.lines(batch))
    assert (name, last) == (value, ["plain", "2"])
    return value


@pytest.mark.parametrize(
    "text",
    [
        *("=1+1", "+A1", "-hcp(north)", "@SUM(A1)", "\tx", "\rx", "  =1", "\n=1", "\xa0\u200b-A1", "\uff1d1", '=a,"b"'),
        *("1/2", "-3/4", "1 1/2", "1-10", "22:0.5", "1.2.3", "mar1", "3-May", "-1, 2", "-1+2"),
        *("0445", "1e5", "22,33", "1.50", "1234567890123456", "'quoted"),
    ],
)
def test_text_that_a_spreadsheet_would_change_gets_an_apostrophe(text):
    assert cell(text).startswith("'")
    assert cell(text).replace("'", "") == text.replace("'", "")


@pytest.mark.parametrize(
    "text",
    ["AKs", "a=b", "-3", "0", "-0.25", "22", "15%", "3, FLUSH", "1 3 4 6", 'a "b"\r\nc', "♠", "5432.32.432.5432"],
)
def test_other_text_is_unchanged(text):
    assert cell(text) == text


def test_no_cell_is_a_formula_where_lines_are_split_at_semicolons():
    assert cell('a;=1+1;"@x\t-y') == "a;'=1+1;'\"@x\t'-y"


def test_numbers_stay_numbers_with_all_their_digits():
    batch = pa.record_batch({"n": [-3, 2**63 - 1, None], "x": [-0.1, 1e-20 / 3, float("-inf")], "m": [1, None, 2]})
    assert csv_text.lines(batch) == f"-3,-0.1,1\r\n{2**63 - 1},{1e-20 / 3},\r\n,,2\r\n".encode()
    assert csv_text.long_numbers(batch) == ["n"]


def test_export_writes_the_tables_and_the_deals_beside_the_folder(folder):
    before = sorted(folder.rglob("*"))
    done, out = cli("export", ".", cwd=folder), folder.with_name("night-csv")
    assert (done.returncode, done.stdout, str(out) in done.stderr) == (0, "", True)
    assert sorted(folder.rglob("*")) == before
    sources = {out / f"{name}.csv": folder / f"{name}.parquet" for name in COLUMNS}
    sources |= {out / "deals" / f"{path.parent.name}.csv": path for path in folder.glob("deals/*/*.parquet")}
    assert (len(sources), set(out.rglob("*.csv"))) == (7, sources.keys())
    for path, source in sources.items():
        table = pq.ParquetFile(source).read()
        names, *written = rows(path.read_bytes())
        assert path.read_bytes().count(b"\r\n") == path.read_bytes().count(b"\n") == len(table) + 1
        assert [name.removeprefix("'") for name in names] == table.column_names
        for texts, row in zip(written, table.to_pylist(), strict=True):
            for text, value in zip(texts, row.values(), strict=True):
                assert (text == "") if value is None else (type(value)(text.removeprefix("'")) == value)
    averages = pd.read_csv(out / "averages.csv")
    assert averages[["scenario", "measure"]].values.tolist() == [["'=1+1", "'@café ♠"]]
    assert averages["mean"][0] < 0
    assert pd.read_csv(out / "equity.csv")["exact"].tolist() == ["'1/2", "'1/2"]


def test_one_table_goes_to_stdout(folder):
    shown = cli("export", folder, "--table", "scenarios", "--scenario", "coin", encoding="utf-8").stdout
    assert [row[0] for row in rows(shown.encode())] == ["scenario", "coin"]
    shown = cli("export", folder, "--table", "deals", "--scenario", "signs", encoding="utf-8").stdout
    assert [row[0] for row in rows(shown.encode())] == ["deal", "1", "2", "3"]


def test_a_long_table_comes_in_parts_with_a_warning(folder, monkeypatch, caplog):
    whole = b"".join(Spreadsheets(folder, ["=1+1"]).table("deals"))
    monkeypatch.setattr(spreadsheets, "_ROWS_AT_ONCE", 10)
    monkeypatch.setattr(spreadsheets, "_SHEET_ROWS", 49)
    parts = list(Spreadsheets(folder, ["=1+1"]).table("deals"))
    assert (len(parts), b"".join(parts)) == (6, whole)
    assert "there are 50 rows" in caplog.text


def test_a_later_export_tells_of_files_that_it_did_not_write(folder, tmp_path):
    assert "left" not in cli("export", folder, "--out", tmp_path).stderr
    assert "left 1 file" in cli("export", folder, "--out", tmp_path, "--scenario", "signs").stderr
    assert len(list(tmp_path.glob("deals/*.csv"))) == 2
    assert len(rows((tmp_path / "equity.csv").read_bytes())) == 1


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--table", "deals"], "2 scenarios kept deals: choose one"),
        (["--table", "deals", "--scenario", "coin"], "no kept deals"),
        (["--scenario", "sings"], "did you mean 'signs'?"),
        (["--out", "manifest.json"], "is a file"),
        (["--out", "x", "--table", "equity"], "one or the other"),
        (["--out", "x", "--format", "pbn"], "go with CSV"),
        (["--shuffle"], "goes with boards"),
    ],
)
def test_a_mistake_exits_2(folder, flags, words):
    done = cli("export", ".", *flags, cwd=folder)
    assert (done.returncode, done.stdout, words in done.stderr) == (2, "", True)


def test_a_damaged_or_missing_table_is_named(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "equity.parquet").write_bytes(b"PAR1")
    with pytest.raises(cardsim.InputError, match=r"cannot read .*equity\.parquet"):
        Spreadsheets(copy).write(tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["scenarios.csv"]
    (copy / "scenarios.parquet").unlink()
    with pytest.raises(cardsim.InputError, match="has no tables yet"):
        Spreadsheets(copy)


def exported(folder, table):
    names, *lines = rows(b"".join(Spreadsheets(folder).table(table)))
    return [dict(zip(names, line, strict=True)) for line in lines]


def test_fractions_stay_numbers_and_options_and_categories_stay_text():
    results = run_one(
        game="bridge",
        trials=200,
        keep=200,
        define={"band": {"1-9": "hcp(north) < 10", "+10": "else"}},
        by={"=band": "band", "half": "aces(north) * -0.5"},
        frequency={"band": {"of": "band", "where": "aces(north) > 0"}},
        compare={"pick": {"=A1": "hcp(north) * -0.25", "@b": "0"}},
    )
    table = exported(results.folder, "comparisons")
    assert {row["option"] for row in table} == {row["against"] for row in table} - {""} == {"'=A1", "'@b"}
    assert [float(row["mean"]) for row in table] == results.comparisons["mean"].tolist()
    assert {row["'=band"] for row in table} == {"", "'1-9", "'+10"}
    assert {"", "-0.5", "-1"} <= {row["half"] for row in table}
    deals = exported(results.folder, "deals")
    assert {row["band_label"] for row in deals} == {"", "'1-9", "'+10"}
    assert [float(row["pick_=A1"]) for row in deals] == results.deals("it")["pick_=A1"].tolist()


def test_a_folder_of_format_1_gives_comparisons_with_no_rows(tmp_path):
    Spreadsheets(ROOT / "tests" / "folders" / "release_9e2bc7b" / "finished").write(tmp_path)
    (names,) = rows((tmp_path / "comparisons.csv").read_bytes())
    assert names[: len(COLUMNS["comparisons"])] == list(COLUMNS["comparisons"])


def test_boards_are_the_same_whatever_columns_the_deals_have():
    columns = {
        "define": {"dealer": {"west": "hcp(west) > 9", "east": "else"}},
        "by": "dealer",
        "frequency": {"north": {"of": "dealer", "where": "aces(north)"}},
        "compare": {"pick": {"a": "hcp(north) * 0.5", "b": "1"}},
    }
    runs = [run_one(game="bridge", trials=8, keep=8, **keys) for keys in ({"average": "hcp(north)"}, columns)]
    plain, measured = (b"".join(export_boards(results.folder, "pbn")) for results in runs)
    assert (plain.count(b"[Deal "), measured) == (8, plain)
