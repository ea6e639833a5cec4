"""Distributions, grids of cards, panels, options and captions, on the page and in Matplotlib."""

import re

import numpy as np
import pytest

import cardsim
from cardsim.report.captions import shortened, shortened_in_middle
from tests.support import run_one

FLOP = {"game": "poker", "method": "exact", "players": ["TT+, AQs+:0.25", "QQ+, AK"], "board": "Kh7h2c"}
BANDS = {"weak": "hcp(north) < 10", "medium": "hcp(north) < 15", "strong": "else"}
SUITS = {"hearts": "hearts(north)", "spades": "spades(north)", "two": "2"}
STUDY = {
    "title": "Thursday's <b>lesson</b>",
    "note": "First line.\nSecond <i>line</i>.",
    "seed": 1,
    "defaults": {"trials": 4000},
    "scenarios": [
        {"name": "combos", **FLOP, "by": "combo(p1)"},
        {"name": "turns", **FLOP, "by": "card(turn)"},
        {"name": "rankings", "game": "poker", "method": "sample", "players": ["random", "random"],
         "by": "rank(p1, flop)", "frequency": {"final": "rank(p1)"}, "average": {"best": "rank(p1)"}, "keep": 12},
        {"name": "bands", "game": "bridge", "method": "sample", "note": "Is there a $fit$?", "by": "band",
         "condition": "spades(north) >= 4", "define": {"band": BANDS, "trumps": "spades(NS)"},
         "average": {"fit": {"of": "trumps >= 8", "where": "aces(east) < 3"}},
         "frequency": {"lengths": ["spades(north)", "spades(south)"], "kind": "band"}, "compare": {"longest": SUITS}},
        {"name": "spots", "game": "poker", "players": ["AsAh", "KsKh"], "board": "${flop}",
         "rows": [{"flop": flop} for flop in ("2c3c4d", "Kd7c2d", "QdJcTd", "Ad7c2d")]},
    ],
}  # fmt: skip


@pytest.fixture(scope="module")
def results():
    return cardsim.run(STUDY, workers=1)


def texts(artists):
    return [artist.get_text() for artist in artists]


def chart(page, name, title):
    section = page.locator(page.get_by_role("link", name=name, exact=True).get_attribute("href"))
    return section.locator("figure").filter(has=page.locator("figcaption", has_text=title))


def groups_of(results, scenario):
    return results.equity.query("scenario == @scenario and player == 1 and group.notna()")


def area(xs, ys):
    """The area under a curve of straight pieces."""
    return float(np.sum(np.diff(xs) * (np.asarray(ys[1:]) + ys[:-1]) / 2))


def drawn_area(figure):
    """The same for the curve in a figure of the page, read by the ticks of its axes. Both are in percent."""
    ticks = figure.locator("svg[role=img] text").evaluate_all(
        "a => a.map(t => [t.getAttribute('text-anchor'), +t.getAttribute('x'), +t.getAttribute('y'), t.textContent])"
    )
    across = [(x, float(text[:-1])) for anchor, x, _, text in ticks[:-1] if anchor == "middle"]
    up = [(y - 4, float(text[:-1])) for anchor, _, y, text in ticks if anchor == "end"]
    points = np.array([one.split(",") for one in figure.locator("polyline").get_attribute("points").split()], float)
    xs, ys = (
        np.polyval(np.polyfit(*np.transpose(axis), 1), at) for axis, at in zip((across, up), points.T, strict=True)
    )
    assert list(ys) == sorted(ys, reverse=True)
    return area(xs, ys) / 10_000


def test_the_area_under_the_curve_of_combos_is_the_equity_of_the_range(show, results, ax):
    whole, combos = results.equity["equity"][0], groups_of(results, "combos")
    assert abs(combos["equity"].mean() - whole) > 0.01, "the weights must matter"
    (curve,) = results.plot_equity("combos", ax=ax).lines
    assert list(curve.get_ydata()[::2]) == sorted(combos["equity"], reverse=True)
    assert area(*curve.get_data()) == pytest.approx(whole)
    assert drawn_area(chart(show(results.folder), "combos", "by combo(p1)")) == pytest.approx(whole, abs=0.002)


def test_a_distribution_names_its_highest_and_lowest(show, results, ax):
    ranked = groups_of(results, "combos").sort_values("equity", ascending=False, kind="stable")["group"].tolist()
    ends = ranked[:5] + ranked[-5:]
    listed = results.plot_equity("combos", ax=ax).texts[0].get_text().splitlines()
    assert [line.split()[0] for line in listed if line.endswith("%")] == ends
    on_page = chart(show(results.folder), "combos", "by combo(p1)").locator(".ends th").all_inner_texts()
    assert [text.strip().replace("10", "T").translate(str.maketrans("♠♥♦♣", "shdc")) for text in on_page] == ends


def test_cards_fill_a_grid_of_four_by_thirteen_with_gaps_for_the_board(show, results, ax):
    equity = groups_of(results, "turns").set_index("group")["equity"]
    cells = results.plot_equity("turns", ax=ax).images[0].get_array()
    assert (cells.shape, cells.count()) == ((4, 13), 49)
    assert [cells[0, 0], cells[1, 2], cells[2, 12]] == [equity["As"], equity["Qh"], equity["2d"]]
    rows = chart(show(results.folder), "turns", "by card(turn)").locator("tr").all()
    written = [[text.split() for text in row.locator("td").all_inner_texts()] for row in rows]
    assert [len(row) for row in written] == [13] * 4
    assert (written[1][1], written[1][2]) == (["Kh"], ["Qh", f"{100 * equity['Qh']:.1f}"])


@pytest.mark.parametrize(
    ("method", "keys"),
    [
        ("plot_equity", {"scenario": "rankings"}),
        ("plot_equity", {"scenario": "combos", "x": "group"}),
        ("plot_equity", {"scenario": "spots"}),
        ("plot_average", {"measure": "fit"}),
        ("plot_frequency", {"measure": "kind"}),
        ("plot_comparison", {}),
    ],
)
def test_labels_are_not_joined_by_lines(results, ax, method, keys):
    getattr(results, method)(**keys, ax=ax)
    assert ax.lines or ax.patches
    assert {line.get_linestyle() for line in ax.lines} <= {"None"}


def test_the_page_joins_neither_labels_nor_the_numbers_of_rows(show, results):
    assert show(results.folder).locator("figure:has(polyline) figcaption").all_inner_texts() == [
        "Equity of p1, by combo(p1) from the highest down"
    ]


def test_each_group_has_a_panel_of_a_2d_histogram_with_the_same_shades(show, results, ax):
    results.plot_frequency("lengths", ax=ax)
    rows = results.frequencies.query("measure == 'lengths' and group.notna()")
    figures = chart(show(results.folder), "bands", "lengths, with")
    assert len(ax.images) == figures.count() == 3
    shades = []
    for band, image, figure in zip(BANDS, ax.images, figures.all(), strict=True):
        shares = rows[rows["group"] == band]["share"].tolist()
        assert image.get_array().ravel().tolist() == shares
        assert image.get_clim() == (0, rows["share"].max())
        assert f"band = {band}" in texts(ax.texts)
        assert f"band = {band}" in figure.inner_text()
        classes = figure.locator("td[class]").evaluate_all("cells => cells.map(cell => cell.className)")
        shades += zip(shares, classes, strict=True)
    assert [shade for _, shade in sorted(shades)] == sorted(shade for _, shade in shades)


def test_too_many_panels_are_counted(ax):
    results = run_one(game="bridge", trials=2000, by="rnd(15)", frequency={"f": ["aces(north)", "aces(south)"]})
    assert len(results.plot_frequency(ax=ax).images) == 12
    assert "the 12 commonest of 15 histograms" in " ".join(texts(ax.texts))
    assert "The first 12 of 15 are drawn" in (results.folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("keys", "label", "order"),
    [
        ({}, "mean of longest", ["spades", "hearts", "two"]),
        ({"against": "spades"}, "difference against spades", ["hearts", "two"]),
        ({"scoring": "matchpoints"}, "matchpoints against all", ["spades", "hearts", "two"]),
        ({"scoring": "matchpoints", "against": "two"}, "matchpoints against two", ["spades", "hearts"]),
    ],
)
def test_a_comparison_is_plotted_by_any_scoring(results, ax, keys, label, order):
    results.plot_comparison("longest", group="all", **keys, ax=ax)
    scoring = keys.get("scoring", "difference" if keys else "value")
    rows = results.comparisons[results.comparisons["scoring"] == scoring].query("group.isna()")
    rows = rows[rows["against"] == keys["against"] if "against" in keys else rows["against"].isna()].set_index("option")
    points, _, (bars,) = ax.containers[0].lines
    assert (ax.get_ylabel(), texts(ax.get_xticklabels())) == (f"{label} (95% intervals)", order)
    assert list(points.get_ydata()) == [rows["mean"][option] for option in order]
    assert [bar[1, 1] for bar in bars.get_segments()] == pytest.approx([rows["ci_high"][option] for option in order])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"scoring": "imp"}, "did you mean 'imps'"),
        ({"against": "spade"}, "did you mean 'spades'"),
        ({"scoring": "value", "against": "two"}, "not against another option"),
        ({"scenario": "combos"}, "has no comparison"),
        ({"x": "nothing"}, "cannot run along"),
    ],
)
def test_a_plot_of_a_comparison_refuses_unknown_names(results, keys, message):
    with pytest.raises(cardsim.InputError, match=message):
        results.plot_comparison(**keys)


def test_the_page_draws_each_option_and_its_distance_from_the_best(show, results):
    page = show(results.folder)
    rows = results.comparisons.query("group.isna() and scoring == 'difference' and against == 'spades'")
    assert chart(page, "bands", "mean of each option").locator("th").all_inner_texts() == ["spades", "hearts", "two"]
    written = chart(page, "bands", "distance from spades").locator("td b").all_inner_texts()
    behind = [float(text.replace("\N{MINUS SIGN}", "-")) for text in written]
    assert behind == pytest.approx(sorted(rows["mean"], reverse=True), abs=0.01)


def test_the_page_says_what_was_measured(show, results):
    page = show(results.folder)
    assert page.locator("h1").inner_text() == STUDY["title"]
    assert page.locator("header .remark").inner_text() == STUDY["note"]
    assert page.locator(".scenario .remark").inner_text() == "Is there a $fit$?"
    averages = chart(page, "bands", "Averages")
    assert averages.locator("code").all_inner_texts() == ["trumps >= 8", "where aces(east) < 3"]
    share = results.averages.query("measure == 'fit'")["mean"].iloc[0]
    assert averages.locator("td b").inner_text() == f"{share:.1%}"
    assert "trumps = spades(NS)" in page.locator(".definitions code").all_inner_texts()
    options = chart(page, "bands", "mean of each option").locator("code").all_inner_texts()
    assert options == [f"{option}: {expression}" for option, expression in SUITS.items()]


def test_no_line_of_the_page_ends_within_a_span_of_hands(show):
    spans = "AQs-A2s, KQs-K9s, QJs-Q9s, JTs-54s, AQo-ATo, KQo-KJo"
    results = run_one(game="poker", players=[spans, "random"], trials=10)
    page = show(results.folder, width=340)
    words = page.locator(".facts .word")
    assert words.all_inner_texts() == spans.split(", ")
    assert set(words.evaluate_all("words => words.map(word => word.getClientRects().length)")) == {1}


def test_a_plot_says_what_was_measured_once_however_often_it_is_drawn(results, ax):
    for _ in range(2):
        results.plot_average("fit", ax=ax)
    assert ax.get_title() == f"{STUDY['title']}: bands"
    assert texts(ax.texts) == ["trumps >= 8; where aces(east) < 3; trumps = spades(NS)\nIs there a $fit$?"]
    assert ax.yaxis.get_major_formatter()(0.5).rstrip("0.%") == "5"


def test_rankings_read_as_words(show, results, ax):
    results.plot_frequency("final", ax=ax)
    assert "Two pair" in texts(ax.get_xticklabels())
    assert "Two pair" in texts(ax.get_yticklabels())
    text = show(results.folder).locator("main").inner_text()
    assert "Two pair" in text
    assert "PAIR" not in text


@pytest.mark.parametrize("shorten", [shortened, shortened_in_middle])
def test_no_cut_falls_within_a_hand(shorten):
    hands = ["AsKsQhJh", "AKs-ATs:0.25", "QJ93.A7652.84.T3", "2c2d"]
    text = ", ".join(hands * 2)
    for most in range(4, len(text)):
        short = shorten(text, most)
        assert "…" in short
        assert set(short.replace("…", " ").replace(",", " ").split()) <= set(hands)


def test_all_flops_are_weighted_for_card_removal_and_give_the_preflop_equity(show, ax):
    keys = {"game": "poker", "variant": "short_deck", "players": ["AA", "KK"], "method": "exact"}
    results = run_one(**keys, board="${flop}", sweep={"flop": "all_flops"})
    whole = run_one(**keys).equity["equity"][0]
    flops = results.equity.query("player == 1 and equity.notna()")
    assert abs(np.average(flops["equity"], weights=flops["weight"]) - whole) > 0.005, "card removal must matter"
    assert area(*results.plot(ax=ax).lines[0].get_data()) == pytest.approx(whole)
    page = show(results.folder)
    assert drawn_area(chart(page, "it", "by flop")) == pytest.approx(whole, abs=0.004)
    assert chart(page, "it", "Overall").locator("td").inner_text().split() == [f"{whole:.3%}", "exact"]
    assert f"{whole:.3%} exact overall" in page.locator(".summary").inner_text()
    assert show(results.folder, width=340).evaluate("document.documentElement.scrollWidth") == 340


def test_values_with_no_known_weight_are_said_to_count_equally(ax):
    values = {f"v{number}": number for number in range(41)}
    results = run_one(game="bridge", trials=50, average={"a": "hcp(north) * ${k}"}, sweep={"k": values})
    assert area(*results.plot(ax=ax).lines[0].get_data()) == pytest.approx(results.averages["mean"].mean())
    assert ax.get_xlabel().startswith("share of the values, which count equally")
    assert "which count equally</text>" in (results.folder / "report.html").read_text(encoding="utf-8")


def test_a_comparison_of_tests_is_in_percent(show, ax):
    options = {"aces": "aces(north) > 0", "void": "spades(north) == 0"}
    results = run_one(game="bridge", trials=2000, method="sample", compare={"c": options})
    written = chart(show(results.folder), "it", "mean of each option").locator("td b").all_inner_texts()
    shares = results.comparisons.query("scoring == 'value'")["mean"]
    assert [float(text.removesuffix("%")) for text in written] == pytest.approx(list(100 * shares), abs=0.5)
    assert results.plot_comparison(ax=ax).yaxis.get_major_formatter()(0.5).endswith("%")


def test_histograms_of_a_category_stand_side_by_side(results, ax):
    results.plot_frequency("kind", ax=ax)
    shares = results.frequencies.query("measure == 'kind' and group.notna()")["share"]
    assert [bar.get_height() for bar in ax.patches] == shares.tolist()
    assert len({bar.get_x() for bar in ax.patches}) == 9
    assert texts(ax.get_xticklabels()) == texts(ax.get_legend().get_texts()) == list(BANDS)


def test_a_notebook_has_the_title_and_the_note_and_a_test_in_percent(results):
    shown = results._repr_html_()
    assert "lesson&lt;/b&gt;</strong>" in shown
    assert "First line. Second &lt;i&gt;" in shown
    assert re.search(r"<td>bands</td><td>fit</td>(<td>[^<]*</td>)*?<td>[\d.]+% ±", shown)


def test_comparisons_whose_options_change_with_the_sweep_have_no_overall_chart():
    options = {"c": {"${suit}": "${suit}(north)", "aces": "aces(north)"}, "d": SUITS}
    results = run_one(game="bridge", trials=100, method="sample", compare=options, sweep={"suit": ["clubs", "hearts"]})
    page = (results.folder / "report.html").read_text(encoding="utf-8")
    assert ("c, overall" in page, "d, overall" in page) == (False, True)


def test_a_histogram_that_is_mostly_empty_lists_the_values_that_turned_up(show):
    results = run_one(game="bridge", trials=500, frequency={"pays": "aces(north) ? 250 : -10"})
    assert len(results.frequencies) > 200
    listed = chart(show(results.folder), "it", "pays").locator("th").all_inner_texts()
    assert listed == ["-10", "250"]


def test_a_grid_with_both_signs_is_centred_on_zero_and_has_equal_decimals(ax):
    average = {"gain": "wins(p1) ? 20 : -10"}
    results = run_one(game="poker", players=["random", "random"], trials=5000, by="starting_hand(p1)", average=average)
    results.plot_average("gain", ax=ax)
    means = results.averages["mean"]
    assert means.min() < 0 < means.max()
    assert ax.images[0].get_clim() == (-means.abs().max(), means.abs().max())
    assert sum(bool(re.fullmatch(r"\w+\n-?\d+\.\d", text)) for text in texts(ax.texts)) == 169


def test_a_notebook_has_a_comparison_of_tests_in_percent():
    results = run_one(game="bridge", trials=1000, compare={"c": {"ace": "aces(north) > 0", "two": "aces(north) > 1"}})
    assert re.search(r"<td>ace</td><td>[\d.]+% ±", results._repr_html_())
