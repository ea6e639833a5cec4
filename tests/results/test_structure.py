"""The structure that is stored with the tables, and what depends on it."""

import base64
import contextlib
import dataclasses
import html
import zlib
from collections.abc import Mapping
from pathlib import Path

import hypothesis
import pyarrow.parquet as pq
import pytest
from hypothesis import strategies
from matplotlib.figure import Figure

import cardsim
from cardsim.model.partial_result import PartialResult, Result
from cardsim.model.plan import Axis
from cardsim.model.scales import LabelGrid, Scale
from cardsim.model.tally import Moments, Tally
from cardsim.results.folder import Folder
from cardsim.results.stored_structure import StoredStructure, alike
from cardsim.results.structure import METADATA_KEY, build_structure
from cardsim.results.tables import TableWriter
from cardsim.runs.loading import load_tables
from cardsim.runs.reporting import remake_reports
from tests.results.test_table_writer import planned_study
from tests.support import planned, run_one

PAIRS = {"game": "poker", "players": ["22,33,44", "random"], "by": "starting_hand(p1)"}
POINTS = {"game": "bridge", "by": "22 + 11 * (aces(north) % 3)", "average": {"points": "hcp(south)"}}


def structure_of(results):
    return load_tables(Folder(results.folder), {}).structure


def page_of(results):
    return html.unescape((results.folder / "report.html").read_text(encoding="utf-8"))


def ticks(ax):
    return [label.get_text() for label in ax.get_xticklabels()]


def invented_results(scales, groups):
    """The results of a game that cardsim does not have, whose `by` has these scales. A group's mean is its index."""
    by = ["aces(north)", "aces(south)"][: len(scales)]
    scenario = planned(name="it", game="bridge", by=by, average={"points": "hcp(east)"})
    plan = dataclasses.replace(scenario.plan, groups=tuple(map(Axis, scales)))
    moments = {group: Moments(1, mean, mean * mean, mean, mean) for mean, group in enumerate(groups)}
    tally = Tally(len(groups), len(groups), moments={plan.averages[0].table: moments})
    return [Result(dataclasses.replace(scenario, plan=plan), PartialResult("key", tally=tally), "trials")]


def any_folder(path):
    return cardsim.run({"scenarios": [{"game": "bridge", "trials": 1}]}, path).folder


def write_tables(folder, results, sweep_types=None):
    with contextlib.closing(TableWriter(folder, sweep_types or {})) as writer:
        for position, result in enumerate(results):
            writer.add(position, result)
        writer.write()


def load_invented(path, scales, groups):
    folder = Folder(any_folder(path))
    write_tables(folder, invented_results(scales, groups))
    remake_reports(folder)
    return cardsim.load(folder.path)


def test_a_sweep_is_known_whatever_its_name_and_labels_contain():
    labels = {"a,j=1": 5, "x[k=2]": 8, "b, c]": 10}
    scenario = {"name": "fit[k=0]", "game": "bridge", "trials": 50, "condition": "hcp(north) >= ${k} + ${j}"}
    results = cardsim.run({"seed": 1, "scenarios": [scenario | {"sweep": {"k": labels, "j": [0, 1]}}]})
    scenarios = list(structure_of(results).values())
    assert {one.base_name for one in scenarios} == {"fit[k=0]"}
    assert [one.point for one in scenarios] == [(k, j) for k in labels for j in "01"]
    assert [(one.title, one.scale.kind, one.scale.labels) for one in scenarios[0].sweeps] == [
        ("k", "label", tuple(labels)),
        ("j", "number", ("0", "1")),
    ]
    assert "6 scenarios, over k and j" in page_of(results)
    ax = results.plot_probability("fit[k=0]", x="k", ax=Figure().subplots())
    assert (ticks(ax), [len(curve.lines[0].get_xdata()) for curve in ax.containers]) == (list(labels), [3, 3])


def test_the_parts_of_a_group_may_contain_commas_brackets_and_equals_signs(tmp_path):
    sizes, colours = Scale("size", ("z, small", "[a=1], b", "10", "9")), Scale("colour", ("red, dark", "=", "blue"))
    groups = [(size, colour) for size in range(4) for colour in range(3)]
    results = load_invented(tmp_path, [sizes, colours], groups)
    parts = [(sizes.labels[size], colours.labels[colour]) for size, colour in groups]
    assert list(map(structure_of(results)["it"].group_parts, results.averages["group"].dropna())) == parts
    assert results.averages["group"].cat.categories.tolist() == [", ".join(labels) for labels in parts]
    page = page_of(results)
    assert all(f'<th scope="row">{label}<td' in page for label in sizes.labels)
    assert all(f'<th scope="col">{label}' in page for label in colours.labels)


def test_any_game_can_declare_a_grid(tmp_path):
    rows = tuple(tuple(f"{row}{column}" for column in "1234") for row in "1234")
    scale = Scale("square", sum(rows, ()), LabelGrid(tuple("wxyz"), rows, "as on the board"))
    results = load_invented(tmp_path, [scale], [(index,) for index in range(16)])
    ax = results.plot_average(ax=Figure().subplots())
    assert ax.images[0].get_array().tolist() == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 13, 14, 15]]
    assert (ticks(ax), ax.get_xlabel()) == (list("wxyz"), "aces(north): as on the board")
    assert "<b>23</b>6" in page_of(results)


def test_22_is_a_pair_where_the_function_gives_starting_hands():
    results = run_one(**PAIRS, trials=300)
    assert results.equity["group"].cat.categories.tolist() == ["44", "33", "22"]
    assert ticks(results.plot_equity(ax=Figure().subplots())) == ["44", "33", "22"]
    assert "<polyline" not in page_of(results)


def test_22_is_a_number_where_the_expression_gives_numbers():
    results = run_one(**POINTS, trials=300)
    assert results.averages["group"].cat.categories.tolist() == ["22", "33", "44"]
    assert results.plot_average(ax=Figure().subplots()).lines[0].get_xdata().tolist() == [22, 33, 44]
    assert "<polyline" in page_of(results)


@pytest.mark.parametrize(
    ("by", "order"),
    [("20 + aces(north) % 3", ["20", "21", "AA", "22"]), ("21 + aces(north) % 3", ["21", "22", "23", "AA"])],
)
def test_a_column_with_22_of_both_kinds_keeps_its_numbers_in_order(by, order):
    pairs = PAIRS | {"players": ["22,AA", "random"], "average": {"points": "wins(p1)"}}
    study = {"seed": 1, "defaults": {"trials": 300, "method": "sample"}, "scenarios": [pairs, POINTS | {"by": by}]}
    assert cardsim.run(study).averages["group"].cat.categories.tolist() == order


def test_scenarios_that_are_named_after_starting_hands_make_a_grid():
    hands = ["AA", "AKs", "AKo", "KK", "QQ", "JJ", "TT", "99", "88", "22"]
    scenarios = [{"name": hand, "game": "poker", "players": [hand, "random"]} for hand in hands]
    results = cardsim.run({"seed": 1, "defaults": {"trials": 20, "method": "sample"}, "scenarios": scenarios})
    assert results.plot_equity(ax=Figure().subplots()).images[0].get_array().count() == len(hands)


def test_damaged_structure_is_noticed(tmp_path):
    path = any_folder(tmp_path) / "scenarios.parquet"
    table = pq.read_table(path)
    stored = table.schema.metadata[METADATA_KEY]
    pq.write_table(table.replace_schema_metadata({METADATA_KEY: stored[:20] + stored[24:]}), path)
    with pytest.raises(cardsim.InputError, match=r"scenarios\.parquet': it is damaged"):
        cardsim.load(path.parent)


def by_value(item):
    """A structure in which scales compare by their fields."""
    if isinstance(item, Scale):
        return dataclasses.astuple(item)
    if isinstance(item, Mapping):
        return [(key, by_value(value)) for key, value in item.items()]
    return list(map(by_value, item)) if isinstance(item, tuple) else item


def test_storing_loses_nothing(tmp_path):
    sweep = {"k": [1, 2], "x": [0.5, 3], "who": ["a", "b; c"]}
    keys = {"define": {"n": "${k}"}, "condition": "hcp(north) > n", "by": {"a": "aces(east)"}, "sweep": sweep}
    histogram = {"h": {"of": "hcp(south) * ${x}", "width": 2}}
    study = planned_study({"scenarios": [{"game": "bridge", **keys, "frequency": histogram}]})
    odd = dataclasses.replace(study[0], name="odd", plan=dataclasses.replace(study[0].plan, conditions=("a; b",)))
    results = [Result(one, PartialResult("key"), "trials") for one in [*study, odd]]
    results += invented_results([Scale("size", ("a, b", "c"))] * 2, [(0, 1), (1, 1)])
    write_tables(Folder(tmp_path), results, {"k": int, "x": float, "who": str})
    structure = load_tables(Folder(tmp_path), {}).structure
    assert by_value(structure) == by_value(build_structure(results))
    assert [len(names) for _, names in alike(structure)] == [4, 4, 1, 1]


def test_rows_that_another_program_has_sorted_keep_their_own_structure(tmp_path):
    scenarios = [{"name": "b", **POINTS}, {"name": "a", "game": "bridge"}]
    path = cardsim.run({"defaults": {"trials": 9}, "scenarios": scenarios}, tmp_path).folder / "scenarios.parquet"
    pq.write_table(pq.read_table(path).sort_by("scenario"), path)
    assert [(name, len(one.by)) for name, one in structure_of(cardsim.load(tmp_path)).items()] == [("a", 0), ("b", 1)]


@pytest.fixture(scope="module")
def scenarios_table(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("stored"))
    write_tables(folder, invented_results([Scale("size", ("a, b", "c"))] * 2, [(0, 1), (1, 1)]))
    return pq.read_table(folder.table("scenarios"))


@hypothesis.given(start=strategies.integers(0, 600), cut=strategies.integers(0, 12), text=strategies.text('[]{}",:01'))
def test_any_change_to_the_json_gives_a_structure_or_a_clear_error(scenarios_table, start, cut, text):
    document = zlib.decompress(base64.b64decode(scenarios_table.schema.metadata[METADATA_KEY]))
    changed = base64.b64encode(zlib.compress(document[:start] + text.encode() + document[start + cut :]))
    with contextlib.suppress(cardsim.InputError):
        structure = StoredStructure(Path("it"), scenarios_table.replace_schema_metadata({METADATA_KEY: changed}))
        assert [names for _, names in alike(structure)] == [list(dict(structure))] == [["it"]]
