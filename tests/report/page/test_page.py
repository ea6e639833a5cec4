"""`report.html`, as a browser shows it."""

import shutil

import pytest
from playwright.sync_api import expect

import cardsim
from cardsim.model.scales import NUMBERS
from cardsim.report.page import html_report
from cardsim.report.page.estimates import RoundedEstimate
from cardsim.results.folder import Folder
from cardsim.results.structure import Dimension
from cardsim.runs.card_notation import CARD_NOTATION
from cardsim.runs.loading import load_tables
from tests.support import ROOT, cli, run_one

MARKUP = '</title><img src=x onerror="alert(1)">{{ 7 * 7 }} &amp; <b>'
STUDY = {
    "seed": 3,
    "defaults": {"trials": 40_000, "method": "sample", "game": "bridge"},
    "scenarios": [
        {"name": "aces", "game": "poker", "players": ["AsAh", "KsKh"], "method": "exact"},
        {"name": "draw", "game": "poker", "players": ["AsTs", "AKs,TT+"], "board": "Js 7s 2d", "keep": 3},
        {"name": "hands", "game": "poker", "players": ["random", "random"], "by": "starting_hand(p1)"},
        {"name": "flat", "define": {"even": "shape(north, any 4333) # of cards", "idle": 1}, "condition": "even",
         "keep": 20, "predeal": "east SAK3", "average": {"partner": "hcp(south)"},
         "frequency": {"points": "hcp(south)", "fit": ["spades(north)", "spades(south)"], "aces": "aces(west)"}},
        {"name": "fit", "condition": "spades(north) == ${length} and hcp(north) >= ${points}",
         "average": {"support": "spades(south)"}, "sweep": {"length": [4, 5, 6], "points": [0, 12]}},
        {"name": "fails", "condition": "100 / (hcp(north) - 20) < 0"},
        {"name": "timed", "time": "1ms", "trials": 1e15},
    ],
}  # fmt: skip


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return cardsim.run(STUDY, tmp_path_factory.mktemp("study"))


def section(page, name):
    return page.locator(page.get_by_role("link", name=name, exact=True).get_attribute("href"))


def chart(page, name, title):
    return section(page, name).locator("figure").filter(has=page.locator("figcaption", has_text=title))


def test_the_summary_comes_first_and_marks_what_is_exact_or_partial(show, results):
    page = show(results.folder)
    assert page.locator("h2").first.inner_text() == "Summary"
    marks = {
        row.locator("a").inner_text(): row.locator(".mark").all_inner_texts()
        for row in page.locator(".summary tbody tr").all()
    }
    assert list(marks) == [scenario["name"] for scenario in STUDY["scenarios"]]
    assert {name: mark for name, mark in marks.items() if mark} == {
        "aces": ["exact"], "fails": ["failed"], "timed": ["partial"],
    }  # fmt: skip
    assert "82.637% = 707495/856152" in page.locator(".summary").inner_text()
    assert "zero" in section(page, "fails").locator(".warning").inner_text()


def test_cards_are_drawn_and_ranges_are_not(show, results):
    page = show(results.folder)
    facts = section(page, "draw").locator(".facts").first
    assert facts.locator(".card").all_inner_texts() == ["A♠", "10♠", "J♠", "7♠", "2♦"]
    assert "AKs,TT+" in facts.inner_text()
    assert section(page, "flat").locator(".facts .hand").inner_text() == "♠AK3 ♥— ♦— ♣—"


def test_a_condition_comes_with_the_definitions_that_it_uses(show, results):
    condition = section(show(results.folder), "flat").locator(".condition")
    assert condition.locator("code").all_inner_texts() == ["even", "even = shape(north, any 4333)"]
    assert f"{results.scenarios.set_index('scenario').matches['flat']:,} matching" in condition.inner_text()


@pytest.mark.parametrize(
    ("mean", "half", "written"),
    [
        (6.569631, 0.0067, "6.5696 (6.5629 to 6.5763)"),
        (6.569631, 0.0021, "6.5696 (6.5675 to 6.5717)"),
        (33.2, 36, "33 (\N{MINUS SIGN}3 to 69)"),
        (-1234.5, 480, "\N{MINUS SIGN}1,230 (\N{MINUS SIGN}1,710 to \N{MINUS SIGN}750)"),
        (5, 0, "5 certain"),
    ],
)
def test_an_estimate_has_the_digits_that_its_error_supports(mean, half, written):
    figure = RoundedEstimate.of({"mean": mean, "ci_low": mean - half, "ci_high": mean + half, "exact": None}, "mean")
    assert f"{figure} {figure.certainty}" == written


def test_bars_and_their_error_bars_are_to_scale(show, results):
    rows = results.frequencies.query("measure == 'aces'")
    bars = chart(show(results.folder), "flat", "aces")
    boxes = bars.locator("path").evaluate_all("paths => paths.map(p => [p.getBBox().x, p.getBBox().width])")
    scale = 100 / rows.ci_high.max()
    assert [width for _, width in boxes[::2]] == pytest.approx(list(scale * rows.share), abs=0.1)
    assert [x for x, _ in boxes[1::2]] == pytest.approx(list(scale * rows.ci_low), abs=0.1)
    assert [x + width for x, width in boxes[1::2]] == pytest.approx(list(scale * rows.ci_high), abs=0.1)


def test_a_long_histogram_has_a_column_and_an_error_bar_for_each_bin(show, results):
    drawn = chart(show(results.folder), "flat", "points").locator("svg[role=img] g path")
    bins = len(results.frequencies.query("measure == 'points'"))
    assert [path.get_attribute("d").count("M") for path in drawn.all()] == [bins, bins]


def test_a_heat_map_has_the_shares_of_its_table_and_is_darkest_at_the_greatest(show, results):
    shares = list(100 * results.frequencies.query("measure == 'fit'").share)
    cells = chart(show(results.folder), "flat", "spades(north) down, spades(south) across").locator("td[class]")
    assert [float(text.lstrip("<")) for text in cells.all_inner_texts()] == pytest.approx(shares, abs=0.51)
    greys = cells.evaluate_all(
        r"cells => cells.map(c => getComputedStyle(c).backgroundColor.match(/\d+/g).reduce((a, b) => a + +b, 0))"
    )
    assert [grey for _, grey in sorted(zip(shares, greys, strict=True))] == sorted(greys, reverse=True)
    assert len(set(greys)) > 3


def test_starting_hands_fill_the_customary_grid(show, results):
    rows = chart(show(results.folder), "hands", "starting_hand").locator("tr")
    cells = [[text.split() for text in row.locator("td").all_inner_texts()] for row in rows.all()]
    assert [len(row) for row in cells] == [13] * 13
    assert [cells[r][c][0] for r, c in ((0, 0), (0, 1), (1, 0), (12, 12))] == ["AA", "AKs", "AKo", "22"]
    equity = results.equity.query("scenario == 'hands' and player == 1").set_index("group").equity
    assert all(abs(float(text) - 100 * equity[hand]) <= 0.51 for row in cells for hand, text in row)


def test_a_sweep_has_a_curve_for_each_value_and_no_two_differ_by_colour_alone(show, results):
    support = chart(show(results.folder), "fit", "average support")
    assert support.locator(".legend li").all_inner_texts() == ["points = 0", "points = 12"]
    for curve in support.locator("polyline").all():
        heights = [float(point.split(",")[1]) for point in curve.get_attribute("points").split()]
        assert len(heights) == 3
        assert heights == sorted(heights)  # the longer North's spades, the lower the curve
    assert len({marker.get_attribute("d") for marker in support.locator(".legend .markers").all()}) == 2


def test_a_diagram_shows_its_kept_deal_by_the_compass(show, results):
    board, deal = section(show(results.folder), "flat").locator(".board").first, results.deals("flat").iloc[0]
    seats = {seat: board.locator(f".{seat}") for seat in ("north", "east", "south", "west")}
    for seat, hand in seats.items():
        assert ".".join(text[1:].strip("—") for text in hand.locator("p").all_inner_texts()) == deal[seat]
    north, east, south, west = (hand.bounding_box() for hand in seats.values())
    assert north["y"] < west["y"] == east["y"] < south["y"]
    assert west["x"] < north["x"] == south["x"] < east["x"]


@pytest.mark.parametrize(("media", "width"), [("screen", 340), ("print", 700)])
def test_nothing_runs_off_a_phone_or_a_sheet(show, results, media, width):
    page = show(results.folder, width, media)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator(".hands").evaluate("grid => grid.scrollWidth <= grid.parentNode.clientWidth")


def test_names_and_labels_stay_text(show, tmp_path):
    hostile = {
        "name": MARKUP + "\x1b[2J\u202e" + "W" * 90,
        "game": "bridge",
        "condition": "hcp(north) < 1 + ${level} or 1 <hcp(south)> 0",
        "average": {MARKUP: "hcp(north)"},
        "frequency": {MARKUP: "hcp(north)"},
        "keep": 1,
        "sweep": {"level": [5, 6, 7], "kind": {MARKUP: 1, "'</text>": 2}},
    }
    results = cardsim.run({"defaults": {"trials": 2000}, "scenarios": [hostile]}, tmp_path / "<i>&lt;")
    page = show(results.folder, 360)
    assert page.title().startswith("<i>&lt;")
    assert page.locator("img").count() == 0
    assert page.locator(".summary a").inner_text() == MARKUP + r"\x1b[2J\u202e" + "W" * 90
    assert page.locator(".legend li").first.inner_text() == f"kind = {MARKUP}"
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("swept", [False, True])
def test_ten_thousand_scenarios_are_all_listed_and_can_be_searched(show, tmp_path, swept):
    results = run_one(game="poker", players=["AsAh", "random"], trials=1000, frequency={"made": "rank(p1)"})
    names = {f"it[n={n}]" if swept else f"it {n}": {"n": n} if swept else {} for n in range(10_000)}
    stored = load_tables(Folder(results.folder), {})
    rows_of_one = {table: rows.to_pylist() for table, rows in stored.tables.items()}
    tables = {
        table: [row | {"scenario": name, **values} for name, values in names.items() for row in rows]
        for table, rows in rows_of_one.items()
    }
    one, sweeps = stored.structure["it"], (Dimension("n", NUMBERS),)
    structure = {
        name: one._replace(sweeps=sweeps, point=(str(values["n"]),)) if swept else one._replace(base_name=name)
        for name, values in names.items()
    }
    content = html_report(tables, structure, CARD_NOTATION, title="many", seed=1, first_deals=lambda *_: []).encode()
    assert len(content) < 10_000_000
    (tmp_path / "report.html").write_bytes(content)
    page = show(tmp_path)
    assert page.locator(".long tbody tr").count() == 10_000
    page.locator("input").fill("9876")
    found = page.locator(".long tbody tr:not([hidden])")
    found.scroll_into_view_if_needed()
    expect(found).to_contain_text("9876", use_inner_text=True)
    assert f"{100 * results.equity.equity[0]:.1f}%" in found.inner_text()


@pytest.mark.parametrize(
    ("scenario", "said"),
    [
        ({"condition": "0", "average": "hcp(north)", "frequency": {"f": {"of": 1, "from": 0, "to": 2}}}, "No deal"),
        ({"frequency": "rnd(1000000)", "by": "aces(north)"}, "in columns of"),
        ({"frequency": "hcp(north) * 1000", "method": "exact"}, "exact"),
        ({"frequency": {"f": ["rnd(300)", "rnd(300)"]}}, "the commonest of"),
        ({"average": "-2000000000 + rnd(2)", "by": ["rnd(100)", "rnd(100)"]}, "highest and the lowest"),
        ({"average": "7", "by": "aces(north)", "trials": 1}, "certain"),
        ({"average": "7", "by": "aces(north)"}, "<polyline"),
        ({"average": "hcp(north)", "by": ["aces(north) > 0", "hcp(south)", "hcp(east)"]}, "by aces(north) &gt; 0 and"),
        ({"average": "hcp(south)", "by": ["hcp(north)", "spades(north)"]}, "hcp(north) down"),
        ({"keep": 1, "sweep": {"north": [1, 2]}}, 'aria-label="north"><p><i class="s">'),
        ({"average": "hcp(north)", "sweep": {"x": ["0.000001", "0.00002", "0.5"]}}, "<polyline"),
        ({"average": "hcp(north)", "by": "1000000 + aces(north)"}, ">1,000,002</text>"),
        ({"average": "2000000000 + hcp(north)", "by": "aces(north)"}, "counted from 2,000,000,0"),
        ({"frequency": {"f": "${x}"}, "sweep": {"x": {"one": 1, "two": [1, "aces(north)"]}}}, "its bins differ"),
        ({"frequency": {"f": "rnd(100)"}, "by": "aces(north)"}, "do not fit in one"),
        ({"frequency": {"f": 1}, "sweep": {"x": ["a, b", "a"], "y": ["c", "b, c"]}}, '"row">a / b, c'),
    ],
)
def test_awkward_results_still_make_a_small_page(scenario, said):
    results = run_one(**{"game": "bridge", "trials": 20_000} | scenario)
    page = (results.folder / "report.html").read_text(encoding="utf-8")
    assert said in page
    assert len(page) < 200_000


def test_the_command_makes_the_same_reports_again_from_the_tables(results, tmp_path):
    folder = shutil.copytree(
        results.folder, tmp_path / results.folder.name, ignore=shutil.ignore_patterns("report.*", "_cardsim")
    )
    assert f"The full report is {folder / 'report.txt'}" in cli("report", folder).stdout
    for name in ("report.txt", "report.html"):
        assert (folder / name).read_bytes() == (results.folder / name).read_bytes()

    (folder / "manifest.json").unlink()
    assert cli("report", folder).returncode == 0
    assert "even = shape" in (folder / "report.html").read_text(encoding="utf-8")

    (folder / "averages.parquet").write_bytes(b"PAR1")
    done = cli("report", folder)
    assert (done.returncode, "averages.parquet': it is damaged" in done.stderr) == (2, True)
    assert "no such folder" in cli("report", tmp_path / "missing").stderr


def test_a_folder_whose_tables_have_no_descriptions_gains_a_page(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "folders" / "format_1" / "results", tmp_path / "old")
    assert cli("report", folder).returncode == 0
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert all(name in page for name in cardsim.load(folder).scenarios.scenario)
