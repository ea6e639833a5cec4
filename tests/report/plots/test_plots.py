"""The plots of `Results`, read back from their artists, and its table for notebooks."""

import re

import numpy as np
import pandas as pd
import pytest

import cardsim
from cardsim.report.notebook import notebook_html

ODD = r"_$\nosuch{$ <b>&"
HEADS_UP = {"game": "poker", "players": ["random", "random"]}
STUDY = [
    {"name": "aces", "game": "poker", "players": ["AsAh", "KsKh"], "frequency": {"made": "rank(p1)"}},
    {"name": "flops", **HEADS_UP, "by": "rank(p1, flop)"},
    {"name": "hands", **HEADS_UP, "by": "starting_hand(p1)", "frequency": {"final": "rank(p1)"}},
    {"name": "dealt", **HEADS_UP, "frequency": {"hand": "starting_hand(p1)"}},
    {"name": "swept", "game": "poker", "players": ["${hero}", "random"], "sweep": {"hero": "starting_hands"}},
    {"name": ODD, "game": "bridge", "condition": "hcp(north) >= ${least}", "average": {ODD: "hcp(${seat})"},
     "frequency": {"points": {"of": "hcp(south)", "from": 8, "to": 10}},
     "sweep": {"least": [15, 5, 10], "seat": {ODD: "south", "opener": "north"}}},
    {"name": "fit", "game": "bridge", "by": "hcp(north) / 2", "average": {"partner": "hcp(south)"},
     "frequency": {"fit": ["spades(north)", {"of": "spades(south)", "from": 2, "to": 4}], "wide": "rnd(1000000)"}},
    {"name": "never", "game": "bridge", "condition": "hcp(north) > 36", "average": {"none": "hcp(south)"},
     "frequency": {"empty": ["hcp(south)", "hcp(east)"], "zeros": {"of": "hcp(south)", "from": 1, "to": 2}}},
]  # fmt: skip


@pytest.fixture(scope="module")
def results():
    return cardsim.run({"seed": 1, "defaults": {"trials": 3000, "method": "sample"}, "scenarios": STUDY})


def texts(artists):
    return [artist.get_text() for artist in artists]


def in_words(rankings):
    return [ranking.replace("_", " ").capitalize() for ranking in rankings]


def intervals(container):
    return np.array([segment[:, 1] for segment in container.lines[2][0].get_segments()])


def test_a_histogram_has_the_tables_shares_and_intervals(results, ax):
    assert results.plot(ax=ax) is ax
    rows = results.frequencies.query("measure == 'made'")
    assert [bar.get_height() for bar in ax.patches] == rows["share"].tolist()
    assert texts(ax.get_xticklabels()) == in_words(rows["label"])
    assert intervals(ax.containers[1]) == pytest.approx(rows[["ci_low", "ci_high"]].to_numpy())


def test_players_stand_side_by_side_on_a_new_figure(results):
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    ax = results.plot_equity("aces")
    plt.close(ax.figure)
    assert texts(ax.get_xticklabels()) == ["p1 AsAh", "p2 KsKh"]
    assert list(ax.lines[0].get_ydata()) == results.equity["equity"][:2].tolist()


def test_groups_give_each_player_its_points(results, ax):
    results.plot("flops", ax=ax)
    rows = results.equity.query("scenario == 'flops' and player == 2 and group.notna()")
    assert (texts(ax.get_xticklabels()), ax.get_xlabel()) == (in_words(rows["group"]), "rank(p1, flop)")
    assert list(ax.containers[1].lines[0].get_ydata()) == rows["equity"].tolist()


def test_a_sweep_gives_curves_whose_names_stay_text(results, ax):
    results.plot_average(ODD, ax=ax)
    assert (texts(ax.get_legend().get_texts()), ax.get_title()) == ([ODD, "opener"], ODD)
    rows = results.averages.query("seat == 'opener'").sort_values("least")
    assert ax.containers[1].lines[0].get_xydata().tolist() == rows[["least", "mean"]].to_numpy().tolist()
    assert intervals(ax.containers[1]) == pytest.approx(rows[["ci_low", "ci_high"]].to_numpy())


def test_x_chooses_what_runs_along_the_bottom(results, ax):
    results.plot_probability(ODD, x="seat", ax=ax)
    assert texts(ax.get_xticklabels()) == [ODD, "opener"]
    assert texts(ax.get_legend().get_texts()) == ["5", "10", "15"]


def test_a_swept_histogram_keeps_its_outer_bins_at_the_ends(results, ax):
    results.plot_frequency("points", ax=ax)
    assert (texts(ax.get_xticklabels()), len(ax.containers)) == (["Low", "8", "9", "10", "High"], 6)


@pytest.mark.parametrize(("scenario", "column"), [("hands", "group"), ("swept", "hero")])
def test_starting_hands_make_a_grid(results, ax, scenario, column):
    results.plot_equity(scenario, ax=ax)
    rows = results.equity[results.equity["scenario"].str.startswith(scenario)].query("player == 1")
    cells, equity = ax.images[0].get_array(), dict(zip(rows[column], rows["equity"], strict=True))
    assert [cells[0, 0], cells[0, 1], cells[1, 0], cells[12, 7]] == [equity[h] for h in ("AA", "AKs", "AKo", "72o")]


def test_two_axes_make_a_heat_map(results, ax):
    results.plot_frequency("fit", group=5, ax=ax)
    rows = results.frequencies.query("measure == 'fit' and group == '5'")
    assert ax.images[0].get_array().ravel().tolist() == rows["share"].tolist()
    assert (texts(ax.get_xticklabels()), ax.get_title()) == (["Low", "2", "3", "4", "High"], "fit, in group 5")


@pytest.mark.parametrize(("measure", "shape"), [("final", (169, 9)), ("hand", (13, 13))])
def test_many_groups_or_hands_make_cells(results, ax, measure, shape):
    assert results.plot_frequency(measure, ax=ax).images[0].get_array().shape == shape


def test_a_sparse_histogram_has_a_line_for_each_bin(results, ax):
    results.plot_frequency("wide", group="all", ax=ax)
    assert len(ax.collections[0].get_segments()) == len(results.frequencies.query("measure == 'wide' and group.isna()"))


def test_a_scenario_with_no_match_draws_empty_axes(results, ax):
    assert np.isnan(results.plot_average("none", ax=ax).lines[0].get_ydata().astype(float)).all()
    assert np.isnan([bar.get_height() for bar in results.plot_frequency("zeros", ax=ax).patches]).all()


@pytest.mark.parametrize(
    ("method", "keys", "message"),
    [
        ("plot", {"scenario": "acse"}, "no scenario 'acse'; did you mean 'aces'"),
        ("plot_average", {"measure": "partnre"}, "did you mean 'partner'"),
        ("plot_frequency", {"measure": "aces"}, "give it as scenario="),
        ("plot_frequency", {"measure": "empty"}, "no frequency 'empty'"),
        ("plot_average", {"scenario": "aces"}, "'aces' has no average"),
        ("plot_equity", {"scenario": "fit"}, "'fit' has no equity"),
        ("plot_equity", {"player": 3}, "numbered from 1 to 2"),
        ("plot_equity", {"scenario": "flops", "group": "pairr"}, "did you mean 'PAIR'"),
        ("plot_average", {"x": "laest"}, "did you mean 'least'"),
        ("plot", {"ax": [1, 2]}, "one Matplotlib Axes"),
    ],
)
def test_unknown_names_are_refused(results, method, keys, message):
    with pytest.raises(cardsim.InputError, match=message):
        getattr(results, method)(**keys)


def test_a_notebook_gets_names_as_text(results):
    page = results._repr_html_()
    assert "<b>" not in page
    assert "&lt;b&gt;&amp;" in page
    assert not re.search(r"(?<!<span>)[$\\]", page)
    assert f"the first 10 of {len(results.scenarios)} rows" in page


def test_a_notebooks_table_does_not_grow_with_the_study(results):
    many = pd.concat([results.scenarios] * 60).assign(scenario="x" * 1000)
    assert len(many) > 10_000
    assert len(notebook_html({"scenarios": many}, {}, 1, "folder")) < 5000
