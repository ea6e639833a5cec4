"""A reader who has only a report can tell what was measured, and is not misled by its rounding."""

import html
import logging
import re

import pytest

import cardsim
from cardsim.report.page.estimates import RoundedEstimate
from cardsim.report.plots import drawing
from tests.support import cli, run_one

ALL_BUT_ONE = {"game": "bridge", "method": "exact", "predeal": "south SAKQJT98765432"}
"""North holds all the hearts in one deal of 8,122,425,444."""


def reports(results):
    return [(results.folder / name).read_text(encoding="utf-8") for name in ("report.txt", "report.html")]


def everything_shown(results):
    return [*reports(results), results._repr_html_()]


def test_a_named_group_shows_its_expression():
    results = run_one(game="bridge", trials=500, average="hcp(south)", by={"length": "spades(north)"})
    assert all("length = spades(north)" in shown for shown in reports(results))
    unnamed = run_one(game="bridge", trials=500, average="hcp(south)", by="spades(north)")
    assert not any("= spades(north)" in shown for shown in reports(unnamed))


def test_a_verdict_names_another_option_that_is_better_at_matchpoints():
    options = {"gamble": "aces(north) == 4 ? 50000 : 0", "safe": "100"}
    for shown in everything_shown(run_one(game="bridge", method="exact", compare={"c": options})):
        assert "By matchpoints and IMPs, 'safe' has the highest mean." in " ".join(html.unescape(shown).split())


def test_a_negative_bar_has_another_colour(show):
    results = run_one(game="bridge", trials=500, compare={"c": {"won": "hcp(north)", "lost": "-hcp(north)"}})
    bars = show(results.folder).locator("figure", has_text="mean of each option").locator(".column")
    assert len(set(bars.evaluate_all("bars => bars.map(bar => getComputedStyle(bar).fill)"))) == 2


def test_the_error_bars_of_two_curves_stand_apart(show, ax):
    options = {"a": "hcp(north)", "b": "hcp(south)"}
    results = run_one(game="bridge", trials=500, compare={"c": options}, by="aces(east)")
    results.plot_comparison(ax=ax)
    first, second = (curve.lines[0] for curve in ax.containers)
    assert list(first.get_xdata()) == list(second.get_xdata())
    assert len({line.get_transform().transform((0, 0))[0] for line in (first, second)}) == 2
    lines = show(results.folder).locator("figure polyline")
    assert len(set(lines.evaluate_all("lines => lines.map(line => line.points[0].x)"))) == 2


def test_only_bridge_speaks_of_matchpoints(ax):
    results = run_one(game="poker", players=["AA", "KK"], trials=500, compare={"c": {"a": "rank(p1)", "b": "rank(p2)"}})
    for shown in everything_shown(results):
        assert ("matchpoints" in shown, "how often greater" in shown) == (False, True)
    assert all("A tie counts half" in shown for shown in reports(results))
    assert results.plot_comparison(scoring="matchpoints", ax=ax).get_ylabel().startswith("how often greater against")
    results = run_one(game="bridge", trials=500, compare={"c": {"a": "hcp(north)", "b": "hcp(south)"}})
    for shown in everything_shown(results):
        assert ("matchpoints" in shown, "how often greater" in shown) == (True, False)


@pytest.mark.parametrize(
    ("share", "low", "high", "written"),
    [
        (0.9996, 0.97, 0.99999, ">99.9% (97.0 to >99.9)"),
        (0.0004, 0.00001, 0.03, "<0.1% (<0.1 to 3.0)"),
        (1, 0.97, 1, "100.0% (97.0 to 100.0)"),
        (0, 0, 0.03, "0% (0 to 3.0)"),
        (1 - 1e-9, 1 - 1e-9, 1 - 1e-9, ">99.999% certain"),
    ],
)
def test_the_page_rounds_no_share_to_all_or_nothing(share, low, high, written):
    figure = RoundedEstimate.of({"share": share, "ci_low": low, "ci_high": high, "exact": None}, "share")
    assert f"{figure} {figure.certainty}" == written


def test_no_report_shows_a_near_certainty_as_certain(show, ax):
    test = "hearts(north) < 13"
    results = run_one(**ALL_BUT_ONE, average={"usual": test}, frequency={"one": test, "two": [test, "spades(south)"]})
    text, page = reports(results)[0], show(results.folder).locator("main").inner_text()
    assert re.search(r"usual +>99.9999% ", text)
    assert re.search(r"0 +1 +<0.001%\n +1 +[\d,]+ +>99.999% ", text)
    assert ">99.999%" in page
    assert re.search(r"\s<0.1\s+1\s+>99.9\s", page)
    assert "&gt;99.9999% (exact)" in results._repr_html_()
    assert [one.get_text() for one in results.plot_frequency("two", ax=ax).texts][:2] == ["<0.1", ">99.9"]


def test_the_list_beside_a_distribution_keeps_its_near_certainties():
    data = drawing.PlotData(None, "equity", "", "", "")
    assert [drawing._write(share, data).strip() for share in (0.9996, 0.99999, 1)] == ["99.96%", ">99.99%", "100.00%"]


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ({"trials": 50}, "stopped at the number of deals asked for"),
        ({"produce": 50}, "stopped at the number of matches asked for"),
        ({"precision": 0.1}, "stopped at the precision asked for"),
    ],
)
def test_each_limit_is_put_in_words(limit, words):
    results = run_one(game="bridge", condition="hcp(north) > 9", **limit)
    assert all(f"deals, {words}" in shown for shown in reports(results))
    assert results.scenarios["stopped_by"].tolist() == list(limit)
    if "produce" in limit:
        assert words in cli("status", results.folder).stdout


@pytest.mark.parametrize("method", ["exact", "sample"])
def test_the_seed_and_the_errors_are_explained_only_for_a_sample(method):
    results = run_one(seed=4321, game="bridge", method=method, trials=50, average="hcp(north)")
    for shown in everything_shown(results):
        assert ("eed 4321" in shown, "standard error" in shown) == (method == "sample",) * 2


def test_a_sweep_says_which_of_its_scenarios_is_the_example():
    keys = {
        "predeal": "spades(north) == ${length}",
        "average": {"x": "hcp(north) + ${length}"},
        "frequency": "hcp(east)",
    }
    text, page = reports(run_one(game="bridge", trials=50, sweep={"length": "1..13"}, **keys))
    assert "all stopped at the number of deals asked for\nfor example, with length = 1:\n" in text
    for words in ("For example, with length = 1: ", "(shown for length = 1)", "with a row for each value of length"):
        assert words in page


def test_a_sweep_that_names_its_scenarios_is_one_sweep_in_both_reports(show):
    rows = [{"who": f"ann{number}", "least": number} for number in range(13)]
    results = run_one(game="bridge", name="${who}", rows=rows, condition="hcp(north) > ${least}", trials=50)
    page = show(results.folder)
    assert "${who}\n======\nbridge, 13 scenarios" in reports(results)[0]
    assert page.locator(".summary a").all_inner_texts() == ["${who}"]
    assert page.locator(".points a").all_inner_texts() == results.scenarios["scenario"].tolist()


def test_a_new_sweep_that_finds_earlier_work_is_not_said_to_resume(tmp_path, caplog):
    def notes(*items):
        caplog.clear()
        scenarios = [{"game": "bridge", "method": "sample", "trials": 50} | keys for keys in items]
        with caplog.at_level(logging.INFO, "cardsim"):
            cardsim.run({"seed": 1, "scenarios": scenarios}, tmp_path)
        return [record.getMessage() for record in caplog.records if "50 deals" in record.getMessage()]

    assert notes({"condition": "hcp(north) > 3"}) == []
    swept = {"condition": "hcp(north) > ${k}", "sweep": {"k": [3, 4, 5]}}
    assert notes(swept) == [
        "the results folder already has 50 deals from an earlier run, which answer 1 of 3 scenarios"
    ]
    assert notes(swept) == ["resuming with 150 deals done; 3 of 3 scenarios finished"]
    assert notes(swept, {"condition": "hcp(south) > ${k}", "sweep": {"k": [3, 4]}})[0].startswith("the results folder")


def test_a_grid_by_card_is_blue_above_zero_and_red_below(show):
    keys = {"players": ["AsKs", "QQ+"], "board": "Qs7s2d", "method": "exact", "by": "card(turn, 1)"}
    results = run_one(game="poker", average={"gain": "equity(p1) - 0.3"}, **keys)
    grid = show(results.folder).locator("figure", has_text="gain, by")
    cells = grid.locator("td[class]").evaluate_all(
        r"cells => cells.map(c => [c.lastChild.data, getComputedStyle(c).backgroundColor.match(/\d+/g).map(Number)])"
    )
    colours = {float(text.replace("\N{MINUS SIGN}", "-")): colour for text, colour in cells}
    assert min(colours) < -0.05 < 0.05 < max(colours)
    assert all((red > blue) == (value < 0) for value, (red, _, blue) in colours.items() if abs(value) > 0.05)
    assert "red is below" in grid.inner_text()
    assert grid.locator("td").evaluate_all("cells => cells.every(cell => cell.scrollWidth <= cell.clientWidth)")


def test_the_groups_of_a_comparison_are_as_wide_as_they_are_likely():
    keys = {"players": ["AsKs", "QQ+"], "board": "Qs7s2d", "method": "exact", "by": "card(turn, 1)"}
    page = reports(run_one(game="poker", compare={"c": {"call": "equity(p1)", "fold": 0}}, **keys))[1]
    assert ("share of the deals" in page, "count equally" in page, "errors are paired" in page) == (True, False, False)
