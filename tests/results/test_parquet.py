import os
import subprocess
import sys
from pathlib import Path

import hypothesis
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import strategies

import cardsim
from cardsim.results.parquet import as_arrow

STUDY = {"seed": 1, "scenarios": [{"name": "it", "game": "bridge", "trials": 100, "keep": 2, "average": "hcp(north)"}]}


@pytest.mark.parametrize("count", [0, 1, 2, 9, 5000])
def test_rows_become_the_table_that_arrow_would_make(count):
    kinds = [
        {"text": "♠ é" * 300, "whole": 2**63 - 1, "real": -0.1},
        {},
        {"text": "", "whole": 0, "real": 3},
        {"text": None},
    ]
    rows = [kinds[number % 4] for number in range(count)]
    table = as_arrow(rows, {"text": "string", "whole": "int64", "real": "double"})
    table.validate(full=True)
    assert table == pa.Table.from_pylist(rows, table.schema)


@hypothesis.given(strategies.text(), strategies.integers(-(2**63), 2**63 - 1), strategies.floats(allow_nan=False))
@hypothesis.example("2026-01-01", 0, 5e-324)
@hypothesis.example("\0\n" * 10**6, 0, -0.0)
def test_every_value_is_converted_exactly(text, whole, real):
    table = as_arrow([{"a": text, "b": whole, "c": real, "unlisted": 1}], {"a": "string", "b": "int64", "c": "double"})
    assert repr(table.to_pylist()) == repr([{"a": text, "b": whole, "c": real}])


@pytest.mark.parametrize("name", ["~", "a#b?c%20", *[os.fsdecode(b"caf\xe9")] * (sys.platform == "linux")])
def test_a_folder_is_where_python_says_that_it_is(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert cardsim.run(STUDY, Path(name, "out")).deals("it")["deal"].tolist() == [1, 2]


def test_one_changed_figure_is_noticed(tmp_path):
    path = cardsim.run(STUDY, tmp_path).folder / "averages.parquet"
    content = bytearray(path.read_bytes())
    column = pq.ParquetFile(path).schema_arrow.get_field_index("mean")
    content[pq.read_metadata(path).row_group(0).column(column).data_page_offset - 8] ^= 1
    path.write_bytes(content)
    with pytest.raises(cardsim.InputError, match=r"averages\.parquet': it is damaged"):
        cardsim.load(tmp_path)


def test_a_table_of_other_columns_is_refused(tmp_path):
    pq.write_table(pa.table({"mine": [1]}), cardsim.run(STUDY, tmp_path).folder / "equity.parquet")
    with pytest.raises(cardsim.InputError, match=r"equity\.parquet': it has no column 'scenario'"):
        cardsim.load(tmp_path)


def test_results_keep_their_tables_when_the_folder_is_run_again(tmp_path):
    first = cardsim.run(STUDY, tmp_path)
    cardsim.run({"scenarios": [{"name": "other", "game": "bridge", "trials": 1}]}, tmp_path)
    assert first.averages["scenario"].tolist() == ["it"]


def test_writing_the_tables_needs_no_pandas(tmp_path, write):
    code = "import sys; from cardsim.cli import cardsim; cardsim(standalone_mode=False)"
    code = f"import atexit, sys; atexit.register(lambda: print('pandas' in sys.modules)); {code}"
    command = [sys.executable, "-c", code, "run", write("scenarios: [{game: bridge, trials: 1, average: hcp(north)}]")]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).endswith("\nFalse\n")
