"""`rows`: a scenario for each row of a table, however the table was saved."""

import csv
import io
import tracemalloc

import pandas as pd
import pyarrow as pa
import pytest
from click.testing import CliRunner

import cardsim
from cardsim import InputError
from cardsim.cli import cardsim as commands
from cardsim.study.reading import read_study, restore_study
from tests.support import contents

SPOTS = [
    ["hero", "villain", "third", "board", "pot_size", "ticket"],
    ["AsAh", "QQ+,AKs", "", "Kc7d2h", "1.5", "0445"],
    ["22", "22,33", "random", "", "1200.25", "17"],
]
SCENARIO = {
    "name": "spot",
    "game": "poker",
    "players": ["${hero}", "${villain}", "${third}"],
    "board": "${board}",
    "average": {"won": "${pot_size} * wins(p1)"},
    "trials": 500,
}
COLUMNS = [
    {"row": 1, "hero": "AsAh", "villain": "QQ+,AKs", "board": "Kc7d2h", "pot_size": 1.5, "ticket": "0445"},
    {"row": 2, "hero": "22", "villain": "22,33", "third": "random", "pot_size": 1200.25, "ticket": "17"},
]


def saved(rows=SPOTS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def study_of(rows, **keys):
    return read_study({"scenarios": [SCENARIO | {"rows": rows} | keys]})


def columns_of(study):
    return [one.sweep_columns for one in study.scenarios]


def typed_frame():
    return pd.DataFrame(SPOTS[1:], columns=SPOTS[0]).replace("", None).astype({"pot_size": float})


CLEAN, SEMICOLONS = saved(), saved(delimiter=";")
FORMS = {
    "semicolons": SEMICOLONS,
    "tabs": saved(delimiter="\t"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands and trailing zeros": SEMICOLONS.replace("1.5", "1,50").replace("1200.25", "1.200,25"),
    "thousands by commas": CLEAN.replace("1200.25", '"1,200.25"'),
    "quoted decimal commas": saved([[cell.replace(".", ",") for cell in row] for row in SPOTS]),
    "all quoted": saved(quoting=csv.QUOTE_ALL, lineterminator="\r\n"),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": saved(delimiter="\t").encode("utf-16"),
    "a declared delimiter": "sep=;\n" + SEMICOLONS,
    "a title": "Hands played, March\n\n" + CLEAN,
    "a padded title": "hero;Pat;;;;\n;;;;;\n" + SEMICOLONS,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,,,\n"),
    "a loose header": CLEAN.replace("hero,villain", " Hero , VILLAIN").replace("pot_size", "Pot  Size"),
    "spaces after commas": CLEAN.replace(',"', ', "').replace(",Kc", ", Kc"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "a header with more empty cells than the rows": CLEAN.replace("\n", ",,\n", 1),
    "no last line end": CLEAN.rstrip(),
}


def test_a_row_is_the_scenario_that_would_be_written_for_it(write):
    by_hand = [
        SCENARIO | {"name": "a", "players": ["AsAh", "QQ+,AKs"], "board": "Kc7d2h", "average": "1.5 * wins(p1)"},
        SCENARIO | {"name": "b", "players": ["22", "22,33", "random"], "board": None, "average": "1200.25 * wins(p1)"},
    ]
    study, expected = study_of(write(CLEAN, "spots.csv")), read_study({"scenarios": by_hand})
    assert [one.name for one in study.scenarios] == ["spot[row=1]", "spot[row=2]"]
    assert [one.key(1) for one in study.scenarios] == [one.key(1) for one in expected.scenarios]
    assert columns_of(study) == COLUMNS


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_file_reads_as_the_clean_one(write, form):
    study = study_of(write(FORMS[form], "saved.csv"))
    assert columns_of(study) == COLUMNS
    assert [one.key(1) for one in study.scenarios] == [one.key(1) for one in study_of(typed_frame()).scenarios]
    assert study.warnings == []


@pytest.mark.parametrize("kind", ["csv", "parquet", "frame", "arrow", "dicts", "yaml"])
def test_each_source_is_restored_without_the_original(tmp_path, write, kind):
    path = write(CLEAN, "spots.csv")
    typed_frame().set_axis([5, 3]).to_parquet(parquet := tmp_path / "spots.parquet")
    sources = {"csv": path, "parquet": parquet, "frame": typed_frame(), "arrow": pa.table(typed_frame())}
    if kind == "yaml":
        rows = [dict(zip(SPOTS[0], row, strict=True)) for row in SPOTS[1:]]
        study = read_study(write(str({"scenarios": [SCENARIO | {"rows": rows}]})))
    else:
        study = study_of(sources.get(kind, typed_frame().to_dict("records")))
    path.unlink()
    parquet.unlink()
    restored = restore_study(study.source, study.files)
    assert columns_of(restored) == columns_of(study) == COLUMNS
    assert restored.identity == study.identity


def test_the_columns_come_back_in_the_tables(tmp_path):
    frame = pd.DataFrame({"Hero": ["22", "33"], "equity": [0.5, None], "row": [7, 9], "deal": ["x", "y"]})
    frame["game"] = "NLHE"
    scenario = {"name": "s", "game": "poker", "players": ["${hero}", "AA"], "trials": 50, "keep": 1}
    study = {"defaults": {"rows": frame}, "scenarios": [scenario | {"sweep": {"k": "1..2"}}]}
    results = cardsim.run(study, tmp_path / "out")
    assert list(results.scenarios["scenario"]) == [f"s[row={row},k={k}]" for row in (1, 2) for k in (1, 2)]
    first = results.equity[results.equity["player"] == 1]
    assert first[["row", "k", "Hero", "row_2"]].to_numpy().tolist() == [
        [1, 1, "22", 7],
        [1, 2, "22", 7],
        [2, 1, "33", 9],
        [2, 2, "33", 9],
    ]
    assert first["equity_2"].fillna(-1).tolist() == [0.5, 0.5, -1, -1]
    assert set(first["game_2"]) == set(results.scenarios["game_2"]) == {"NLHE"}
    assert results.deals("s[row=2,k=1]")["deal_2"].tolist() == ["y"]


def test_many_combinations_at_once_agree_with_each_alone(write):
    study = study_of(write(CLEAN, "spots.csv"), sweep={"h": "starting_hands", "ticket": "3..1"}, average=None)
    sweep, numbers = study.items[0].sweep, [0, 4, 506, 507, 1013]
    table = pa.table(sweep.table_columns(numbers, study.column_types)).to_pylist()
    for number, row, suffix in zip(numbers, table, sweep.suffixes(numbers), strict=True):
        scenario = study.items[0].plan(number)
        assert {name: cell for name, cell in row.items() if cell is not None} == scenario.sweep_columns
        assert scenario.name == "spot" + suffix
    assert table[-1]["ticket_2"] == "17"


@pytest.mark.parametrize(
    ("content", "keys", "cells"),
    [
        ("x;y\n22,33;1\n", {"players": ["${x}", "AA"]}, ["22,33"]),
        ("x;y\n22,33;1\n", {"condition": "in_range(p1, ${x})"}, ["22,33"]),
        ("x;y\n22,33;1\n", {"average": "${x} * wins(p1)"}, [22.33]),
        ("x;y\n22,33;1\n", {}, ["22,33"]),
        ("x;y\n22,33;1\n1,5;2\n", {}, [22.33, 1.5]),
        ("x;y\n0,5%;1\n", {"precision": "${x}"}, ["0.5%"]),
        ("x;y\n1,500;1\n", {}, [1.5]),
        ('x,y\n"1,500",1\n', {}, [1500]),
        ("x\ty\n1,500\t1\n", {}, ["1,500"]),
        ("x\ty\n1,500\t0,5\n", {}, [1.5]),
        ("x;y\n1.500;0,5\n", {}, [1500]),
        ("x,y\n10 100,1\n", {}, ["10 100"]),
        ("x\nQQ+,AKs\n\n22\n", {"players": ["${x}", "random"]}, ["QQ+,AKs", "22"]),
        ('x,y\n"two\nlines",1\nshort\n', {}, ["two\nlines", "short"]),
        ("x,y\n12345678901234567890,1\n", {}, ["12345678901234567890"]),
    ],
)
def test_a_cell_is_read_as_its_key_needs(write, content, keys, cells):
    scenario = {"game": "poker", "players": ["random", "KK"], "rows": write(content, "x.csv")} | keys
    assert [one["x"] for one in columns_of(read_study({"scenarios": [scenario]}))] == cells


def test_a_whole_number_among_decimals_is_divided_as_they_are(write):
    scenario = {"game": "bridge", "rows": write("pot,n\n8,8\n7.5,7\n", "x.csv"), "average": "${pot} / 3 + ${n} % 3"}
    resolved = read_study({"scenarios": [scenario]}).resolved
    assert [one["average"] for one in resolved] == ["8.0 / 3 + 8 % 3", "7.5 / 3 + 7 % 3"]


def test_references_inside_brackets_need_no_quotes(write):
    write(CLEAN, "x.csv")
    text = "scenarios:\n- {game: poker, rows: x.csv, players: [${hero}, ${Villain}], average: {x: max(${Pot Size}, 2)}}"
    first, _ = read_study(write(text)).resolved
    assert (first["players"], first["average"]) == (["AsAh", "QQ+,AKs"], {"x": "max(1.5, 2)"})


def test_shards_are_merged_without_the_file(tmp_path, write):
    path = write(FORMS["decimal commas"], "x.csv")
    study = write(str({"seed": 1, "scenarios": [SCENARIO | {"rows": "x.csv", "method": "sample"}]}))
    cardsim.run(study, tmp_path / "whole")
    for shard in (0, 1):
        invoke("run", study, "--out", tmp_path / "parts", "--shard", f"{shard}/2")
    path.unlink()
    assert "spot[row=2]" in invoke("status", tmp_path / "parts")
    invoke("merge", tmp_path / "parts")
    assert contents(tmp_path / "parts") == contents(tmp_path / "whole")


def invoke(*arguments):
    done = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def test_an_empty_cell_is_an_absent_value():
    scenario = {
        "game": "poker",
        "players": ["${a}", "${b}", "KK"],
        "board": "${flop} ${turn}",
        "dead": ["${dead}"],
        "trials": "${n}",
        "average": {"x": "${measure}"},
        "rows": [dict.fromkeys(["a", "flop", "turn", "dead", "n", "measure"]) | {"b": ["AA", "QQ"]}],
    }
    (resolved,) = read_study({"scenarios": [scenario]}).resolved
    assert resolved == {"game": "poker", "players": ["AA", "QQ", "KK"], "name": "scenario_1[row=1]"}


@pytest.mark.parametrize(
    ("content", "keys", "words"),
    [
        (
            "Title\n\n" + CLEAN.replace("random,", "random,Kc Kc 6c"),
            {},
            r"x.csv:5, row 2, column 'board': board 'Kc Kc",
        ),
        (CLEAN.replace("1200.25", ""), {}, r"x.csv:3, row 2, column 'pot_size': the cell is empty"),
        (CLEAN.replace("1200.25", "lots"), {}, r"x.csv:3, row 2, where pot_size is 'lots'$"),
        (CLEAN.replace('"', ""), {}, r"x.csv:2, row 1: it has 7 cells, and the header has 6; .* double quotes"),
        (CLEAN.replace("17", '"17'), {}, r"x.csv:3, row 2: a quote is left open"),
        (CLEAN + '"' + "x" * 200_000, {}, r"x.csv:4, row 3: a cell is longer than"),
        (CLEAN, {"board": "${baord}"}, r"no column of .*x.csv; did you mean 'board'"),
        (CLEAN, {"board": "${zzz}"}, r"whose columns are hero, villain"),
        (CLEAN.replace("ticket", "HERO"), {}, r"several columns called 'hero'"),
        (CLEAN, {"sweep": {"row": [1]}}, r"a sweep cannot be called 'row'"),
        (CLEAN.splitlines()[0], {}, r"x.csv:1: there are no rows below this header"),
        ("\n\n", {}, r"there is no table here"),
        (b"PK\x03\x04", {}, r"Excel"),
        (b"PAR1 and no more", {}, r"x.csv: this Parquet file is damaged"),
        ("hero," * 1001 + "\nAA\n", {}, r"1,000 columns"),
        (CLEAN, {"rows": "${f}"}, r"'rows' cannot be swept"),
        (CLEAN, {"rows": ["AA"]}, r"each item of 'rows' is a mapping"),
        (CLEAN, {"rows": []}, r"'rows' has no value"),
        (CLEAN, {"rows": {"hero": ["AA"]}}, r"a list of mappings"),
        (CLEAN, {"rows": typed_frame()[:0]}, r"the table has no rows"),
        (CLEAN, {"rows": typed_frame().replace("22", "2z")}, r"\['rows'\], row 2, column 'hero': "),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_mistake_is_located(write, content, keys, words):
    with pytest.raises(InputError, match=words):
        read_study({"scenarios": [SCENARIO | {"rows": write(content, "x.csv")} | keys]})


def test_a_sweep_that_hides_a_column_gets_a_warning(write):
    (warning,) = study_of(write(CLEAN, "x.csv"), sweep={"pot_size": [3]}).warnings
    assert "stands for the sweep, and not for the column" in warning


def test_a_long_file_makes_no_object_for_each_cell_and_a_late_mistake_names_its_cell(write):
    rows = ["AsAh,KsKh,1"] * 100_000
    rows[70_000] = "AsAh,AsKh,2"
    path = write("\n".join(["a,b,c", *rows]), "long.csv")
    study = {"scenarios": [{"game": "poker", "players": ["${a}", "${b}"], "rows": path}]}
    read_study(study)
    tracemalloc.start()
    (item,) = read_study(study).items
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 2 * path.stat().st_size
    assert item.context.plans_made == 1  # equal rows share their plan
    with pytest.raises(InputError, match=r"long.csv:70002, row 70001, column 'b': hand 'AsKh' has the ace of spades"):
        item.plan(70_000)
