"""Comparisons in the text report, on the page, in a notebook and in a plot."""

import html
import re

import pytest

import cardsim
from cardsim.report.ranking import Ranking
from cardsim.results.folder import Folder
from cardsim.runs.reporting import remake_reports

MARKUP = '<img src=x onerror="alert(1)">$a$'
SUITS = {suit: f"{suit}(north)" for suit in ("clubs", "spades", "hearts")}
STUDY = [
    {"name": "clear", "condition": "spades(north) >= 5 and hearts(north) >= 3", "compare": {"longest": SUITS}},
    {"name": "close", "compare": {"longest": {"of": SUITS, "where": "hcp(north) > 12"}}},
    {"name": "exact", "method": "exact", "compare": {"even": SUITS, MARKUP: {"b": "aces(north)", MARKUP: "2.5"}}},
    {"name": "never", "condition": "hcp(north) > 36", "compare": {"longest": SUITS}},
    {"name": "grouped", "by": {"long": "spades(north) >= 4"},
     "compare": {"longest": {"spades": "spades(north)", "three": "3"}}},
    {"name": "swept", "condition": "spades(north) == ${option}", "sweep": {"option": [1, 2, 5]},
     "compare": {"longest": {"spades": "spades(north)", "hearts": "hearts(north)"}}},
    {"name": "many", "game": "poker", "players": ["random", "random"], "trials": 200,
     "compare": {"wide": {f"o{number}": f"rank(p1) + {number}" for number in range(64)}}},
]  # fmt: skip


@pytest.fixture(scope="module")
def results():
    defaults = {"game": "bridge", "method": "sample", "trials": 3000}
    return cardsim.run({"seed": 1, "defaults": defaults, "scenarios": STUDY}, workers=1)


def text_of(results, name):
    """The lines of one scenario in `report.txt`."""
    sections = re.split(r"\n(?=.*\n=+\n)", (results.folder / "report.txt").read_text(encoding="utf-8"))
    return next(section for section in sections if section.startswith(f"{name}\n"))


def text_table(text, heading):
    (table,) = (block for block in text.split("\n\n") if block.strip().startswith(heading))
    return [re.split(r" {2,}", line.strip()) for line in table.splitlines()]


def section(page, name):
    return page.locator(page.get_by_role("link", name=name, exact=True).get_attribute("href"))


def cells(table):
    script = "table => [...table.rows].map(row => [...row.cells].map(cell => cell.textContent.trim()))"
    return table.evaluate(script)


def stored(results, name, scoring, option, against=None):
    rows = results.comparisons
    rows = rows[(rows["scenario"] == name) & (rows["scoring"] == scoring) & (rows["option"] == option)]
    return rows[rows["against"] == against if against else rows["against"].isna()].iloc[0]


def ranking_of(means, errors):
    """The ranking of options with these means. The interval of a pair reaches as far as both errors together."""

    def row(scoring, option, against, mean, error):
        bars = {"mean": mean, "ci_low": mean - error, "ci_high": mean + error}
        return {"scoring": scoring, "option": option, "against": against, "matches": 10, **bars}

    rows = [row("value", option, None, mean, 100) for option, mean in means.items()]
    for own, mean in means.items():
        others = {other: mean - theirs for other, theirs in means.items() if other != own}
        rows.append(row("difference", own, None, sum(others.values()) / len(others), 100))
        for other, lead in others.items():
            rows.append(row("difference", own, other, lead, errors.get(own, 0) + errors.get(other, 0)))
    return Ranking(rows)


@pytest.mark.parametrize(
    ("means", "errors", "order", "verdict"),
    [
        ({"a": 1, "b": 3, "c": 2}, {"b": 0.9}, "bca", "'b' leads 'c', the next best, by 1."),
        ({"a": 1, "b": 3, "c": 2}, {"b": 1}, "bca", "'b' has the highest mean, but its margin over 'c' is within"),
        ({"a": 1, "b": 3, "c": 2}, {"a": 5}, "bca", "'b' has the highest mean, but its margin over 'a' is within"),
        ({"a": -1, "c": 2, "b": 2}, {}, "cba", "'c' and 'b' tie for the lead."),
        ({"a": 2, "b": 2}, {"a": 1}, "ab", "'a' has the highest mean, but its margin over 'b' is within"),
        ({"a": 1, "b": 2, "c": 2}, {"a": 3}, "bca", "'b' and 'c' tie for the lead. Their margin over 'a' is within"),
    ],
)
def test_the_verdict_goes_by_the_paired_interval_against_every_option(means, errors, order, verdict):
    ranking = ranking_of(means, errors)
    assert "".join(ranking.options) == order
    assert ranking.verdict(lambda row: str(row["mean"])).startswith(verdict)


def test_a_verdict_counts_the_options_that_it_has_no_room_to_name():
    assert "'12' and 51 more is within" in ranking_of(dict.fromkeys(map(str, range(64)), 0), {"0": 1}).verdict(str)


@pytest.mark.parametrize(("scoring", "scale"), [("difference", 1), ("matchpoints", 100), ("imps", 1)])
def test_both_cross_tables_have_the_figures_of_the_table(show, results, scoring, scale):
    title = scoring.replace("imps", "IMPs")
    figure = section(show(results.folder), "clear").locator("figure", has_text=f"longest: {title}")
    order = ["spades", "hearts", "clubs"]
    for heading, *rows in (text_table(text_of(results, "clear"), title), cells(figure.locator("table"))):
        assert heading[-4:] == ["against all", *(f"v {option}" for option in order)]
        assert [row[0] for row in rows] == order
        for option, *written in rows:
            for against, cell in zip([None, *order], written[-4:], strict=True):
                if against == option:
                    assert cell in ("", "-")
                    continue
                row, number = stored(results, "clear", scoring, option, against), cell.split()[0]
                assert number.endswith("%") == (scale == 100)
                value = float(number.rstrip("%").replace("\N{MINUS SIGN}", "-"))
                assert value == pytest.approx(scale * row["mean"], abs=scale * row["stderr"])
                assert re.search("±| to ", cell) or not row["stderr"]
            if scoring == "difference":
                mean = stored(results, "clear", "value", option)["mean"]
                assert float(written[0].split()[0]) == pytest.approx(mean, abs=0.01)


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("clear", r"'spades' leads 'hearts', the next best, by 1\.\d+ [±(]"),
        ("close", r"has the highest mean, but its margin over '\w+' and '\w+' is within its error"),
        ("exact", "'clubs', 'spades' and 'hearts' tie for the lead"),
    ],
)
def test_every_report_gives_the_same_verdict(show, results, name, verdict):
    page = show(results.folder)
    assert re.search(verdict, text_of(results, name))
    assert re.search(verdict, section(page, name).locator(".verdict").first.inner_text())
    assert re.search(verdict, page.locator(".summary").inner_text())
    assert re.search(verdict, html.unescape(results._repr_html_()))


def test_an_exact_comparison_has_no_errors(results):
    text = text_of(results, "exact")
    assert "leads 'b', the next best, by 1.5." in text
    assert "±" not in text


def test_a_comparison_says_how_many_deals_it_counted(show, results):
    page, counted = show(results.folder), stored(results, "close", "value", "clubs")["matches"]
    for name, words in (("close", f"{counted:,} of 3,000 matches"), ("never", "No deal was counted")):
        assert words in text_of(results, name)
        assert words in section(page, name).inner_text()
    assert section(page, "never").locator("table").count() == 0


def test_each_group_and_each_point_of_a_sweep_has_its_best_option(show, results):
    page = show(results.folder)
    expected = [["long", "best", "verdict"], ["0", "three", "leads 'spades'"], ["1", "spades", "leads 'three'"]]
    assert [row[:3] for row in text_table(text_of(results, "grouped"), "longest, the best")[1:]] == expected
    assert [row[:3] for row in cells(section(page, "grouped").locator(".options").last)] == expected
    leaders = cells(section(page, "swept").locator(".options"))[1:]
    assert [row[:2] for row in leaders] == [["1", "hearts"], ["2", "hearts"], ["5", "spades"]]
    assert "hearts in 2 scenarios, spades in 1 scenario" in page.locator(".summary").inner_text()


def test_the_most_options_all_have_a_row_and_the_page_fits_a_phone(show, results):
    page, text = show(results.folder, width=360), text_of(results, "many")
    on_page = cells(section(page, "many").locator(".options").first)
    for (heading, *rows), opponents in ((text_table(text, "difference"), 5), (on_page, 16)):
        assert [row[0] for row in rows] == [f"o{number}" for number in reversed(range(64))]
        assert len(heading) == 3 + opponents
    assert "Only the best 5 of the 64 options have a column: comparisons.parquet" in text
    assert "Only the best 16 of the 64 options" in section(page, "many").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_labels_and_options_stay_text(show, results):
    page = show(results.folder)
    assert page.locator("img").count() == 0
    assert section(page, "exact").locator(".options").get_by_role("rowheader", name=MARKUP).count() == 3
    results_of_one = cardsim.run({"scenarios": [{"game": "bridge", **STUDY[2]}]}, workers=1)
    assert "&lt;img" in results_of_one._repr_html_()
    assert not re.search(r"<img|\$a\$", results_of_one._repr_html_())


def test_the_reports_are_made_again_from_the_stored_tables(results):
    paths = [results.folder / name for name in ("report.txt", "report.html")]
    before = [path.read_bytes() for path in paths]
    remake_reports(Folder(results.folder))
    assert [path.read_bytes() for path in paths] == before


def test_a_plot_has_the_means_of_the_options_with_the_best_first(results, ax):
    results.plot("clear", ax=ax)
    order = [label.get_text() for label in ax.get_xticklabels()]
    assert order == ["spades", "hearts", "clubs"]
    rows = [stored(results, "clear", "value", option) for option in order]
    points, _, (bars,) = ax.containers[0].lines
    assert list(points.get_ydata()) == [row["mean"] for row in rows]
    assert [bar[0, 1] for bar in bars.get_segments()] == pytest.approx([row["ci_low"] for row in rows])


@pytest.mark.parametrize(("name", "x_label", "places"), [("swept", "option", [1, 2, 5]), ("grouped", "long", [0, 1])])
def test_a_plot_over_a_sweep_or_groups_has_a_curve_for_each_option(results, ax, name, x_label, places):
    results.plot(name, ax=ax)
    assert ax.get_xlabel() == x_label
    assert [list(curve.lines[0].get_xdata()) for curve in ax.containers] == [places, places]


@pytest.mark.parametrize(("name", "x_label"), [("many", "the best 40 of 64 options"), ("never", "options compared")])
def test_a_plot_of_very_many_options_or_of_no_deals(results, ax, name, x_label):
    assert results.plot(name, ax=ax).get_xlabel() == x_label
