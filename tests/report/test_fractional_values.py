"""Fractions, bin widths, filters, categories and named groups in the reports and the plots."""

import re

import numpy as np
import pytest

import cardsim
from cardsim.results.folder import Folder
from cardsim.runs.reporting import remake_reports

BAND = {"weak": "hcp(north) < 10", "medium": "hcp(north) < 15", "strong": "else"}
STUDY = [
    {"name": "bins", "frequency": {
        "halves": "aces(north) / 2.0",
        "whole": "aces(north)",
        "tenths": "hcp(north) * 0.1",
        "wide": {"of": "cccc(north)", "width": 100},
        "bounded": {"of": "hcp(north)", "from": 5, "to": 12.5, "width": 2.5},
        "fine": "rnd(600) * 0.01",
        "scattered": "1.0 * aces(north) / (1 + aces(south) * 1000)",
        "grid": ["aces(north)", {"of": "aces(south) * 0.5", "width": 1.5}],
        "some": {"of": "aces(north)", "where": "aces(north) >= 2"},
    }},
    {"name": "means", "average": {
        "thirds": "(aces(north) > 0) / 3.0 - 0.5",
        "whole": "1000 * (aces(north) > 0)",
        "some": {"of": "aces(north)", "where": "aces(north) >= 2"},
    }},
    {"name": "halves", "by": {"half": "(spades(north) % 3) / 2.0"},
     "average": {"points": "hcp(south)", "none": {"of": "hcp(north)", "where": "hcp(north) > 36"}}},
    {"name": "bands", "define": {"band": BAND}, "by": "band", "keep": 12, "frequency": {"bands": "band"},
     "average": {"quarter": "hcp(north) / 4.0", "strong": {"of": "hcp(north)", "where": "band == strong"}}},
    {"name": "turn", "game": "poker", "players": ["AsAh", "random"], "keep": 2, "frequency": {"turn": "card(turn)"}},
]  # fmt: skip


@pytest.fixture(scope="module")
def results():
    defaults = {"game": "bridge", "method": "sample", "trials": 3000}
    return cardsim.run({"seed": 1, "defaults": defaults, "scenarios": STUDY}, workers=1)


def text_block(results, start):
    """The cells of the first block of `report.txt` that starts with these words."""
    blocks = (results.folder / "report.txt").read_text(encoding="utf-8").split("\n\n")
    lines = next(block for block in blocks if re.match(start, block.strip())).splitlines()
    return [re.split(r" {2,}", line.strip()) for line in lines]


def chart(page, title):
    return page.locator("figure").filter(has=page.locator("figcaption").get_by_text(title, exact=True))


def counted(results, measure):
    return results.frequencies.query("measure == @measure")["count"].sum()


@pytest.mark.parametrize(
    ("title", "bins"),
    [
        ("halves", ["0", "0.5", "1", "1.5", "2"]),
        ("whole", ["0", "1", "2", "3", "4"]),
        ("bounded (bin width 2.5)", ["Low", "5", "7.5", "10", "12.5", "High"]),
        ("bands", ["weak", "medium", "strong"]),
    ],
)
def test_bins_have_their_true_names(show, results, title, bins):
    label, bracket, width = title.partition(" (")
    assert [line[0] for line in text_block(results, f"{label}: .*{re.escape(bracket + width)}\n")[1:]] == bins
    assert [name.strip() for name in chart(show(results.folder), title).locator("th").all_inner_texts()] == bins


def test_a_grid_says_which_axis_has_the_width(show, results):
    title, across, *rows = text_block(results, "grid")
    assert (title, across) == (["grid: aces(north) by aces(south) * 0.5 (bin width 1.5 across)"], ["0", "1.5"])
    assert [row[0] for row in rows] == ["0", "1", "2", "3", "4"]
    figure = show(results.folder).locator("figure", has_text="grid (bin width 1.5 across)")
    assert figure.locator("th[scope=col]").all_inner_texts() == across


@pytest.mark.parametrize(
    ("measure", "title", "step", "shift"), [("tenths", "tenths", 0.1, 0), ("wide", "wide (bin width 100)", 100, 50)]
)
def test_columns_stand_over_their_values(show, results, ax, measure, title, step, shift):
    middles = results.frequencies.query("measure == @measure")["value"].to_numpy() + shift
    picture = chart(show(results.folder), title).locator("svg[role=img]")
    ticks = picture.locator("text[y='208']").evaluate_all("all => all.map(t => [t.getAttribute('x'), t.textContent])")
    slope, start = np.polyfit([float(x) for x, _ in ticks], [float(text.replace(",", "")) for _, text in ticks], 1)
    columns = np.array(
        re.findall(r"M([\d.]+) 190V[\d.]+h([\d.]+)", picture.locator(".column").get_attribute("d")), float
    )
    assert start + slope * (columns[:, 0] + columns[:, 1] / 2) == pytest.approx(middles, abs=step / 20)
    assert slope * columns[:, 1] == pytest.approx(0.85 * step, rel=0.02)

    results.plot_frequency(measure, "bins", ax=ax)
    assert ax.get_xlabel() == title
    assert [bar.get_center()[0] for bar in ax.patches] == pytest.approx(middles)
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([0.85 * step] * len(middles))


def test_many_fractions_are_merged_into_equal_columns(show, results):
    picture = chart(show(results.folder), "fine").locator("svg[role=img]")
    assert "in columns of 0.1<" in picture.inner_html()
    heights = 190 - np.array(re.findall(r"190V([\d.]+)", picture.locator(".column").get_attribute("d")), float)
    counts = results.frequencies.query("measure == 'fine'")["count"].to_numpy().reshape(60, 10).sum(axis=1)
    assert heights / heights.max() == pytest.approx(counts / counts.max(), abs=0.01)


def test_values_that_lie_very_close_are_drawn_as_lines(results, ax):
    results.plot_frequency("scattered", "bins", ax=ax)
    assert not ax.patches
    assert len(ax.collections[0].get_segments()) == len(results.frequencies.query("measure == 'scattered'"))


def test_a_plot_names_fractional_bins_beside_low_and_high(results, ax):
    results.plot_frequency("bounded", "bins", ax=ax)
    assert [label.get_text() for label in ax.get_xticklabels()] == ["Low", "5", "7.5", "10", "12.5", "High"]


def test_the_least_and_the_greatest_value_have_decimals_only_if_they_need_them(show, results):
    _, thirds, whole, _ = text_block(results, "average +matches")
    assert (thirds[-3:-1], whole[-3:-1]) == (["-0.5", "-0.166667"], ["0", "1,000"])
    averages = chart(show(results.folder), "Averages").first.inner_text()
    assert "from -0.5 to -0.166667" in averages
    assert "from 0 to 1,000\n" in averages


def test_a_filtered_measure_says_how_many_matches_it_counted(show, results):
    matches = results.averages.query("measure == 'some'")["matches"].item()
    assert [line[1] for line in text_block(results, "average +matches")[1:]] == ["3,000", "3,000", f"{matches:,}"]
    page, title = show(results.folder), f"some, {counted(results, 'some'):,} of 3,000 matches"
    remarks = chart(page, "Averages").first.inner_text()
    assert re.findall(r"\S+ of 3,000 matches", remarks) == [f"{matches:,} of 3,000 matches"]
    assert text_block(results, "some")[0] == [title.replace("some", "some: aces(north) where aces(north) >= 2")]
    assert chart(page, title).count() == 1


def test_groups_go_by_their_name_and_may_be_decimals(show, results, ax):
    assert [line[1] for line in text_block(results, "average +half")] == ["half", "all", "0", "0.5", "1", "all"]
    assert text_block(results, "bands, with")[0] == ["bands, with band = weak"]
    page = show(results.folder)
    assert chart(page, "points, by half").locator("polyline").count() == 1
    assert chart(page, "quarter, by band").locator("th").all_inner_texts() == list(BAND)
    results.plot_average("points", x="half", ax=ax)
    assert (ax.get_xlabel(), list(ax.containers[0].lines[0].get_xdata())) == ("half", [0, 0.5, 1])


@pytest.mark.parametrize(("group", "title"), [(0.5, "0.5"), (1.0, "1")])
def test_a_plot_takes_a_group_as_a_float(results, ax, group, title):
    assert results.plot_average("points", group=group, ax=ax).get_title() == f"halves, in group {title}"


def test_kept_deals_show_labels_fractions_and_filtered_measures(show, results):
    page = show(results.folder)
    expected = [
        f"quarter {deal.quarter:g} · strong {f'{deal.strong:g}' if deal.band == 'strong' else '—'}"
        f" · bands {deal.band} · band {deal.band}"
        for deal in results.deals("bands").itertuples()
    ]
    assert page.locator(".board small").all_inner_texts() == expected
    assert not [name for name in page.locator(".kept th").all_inner_texts() if name.endswith("_label")]
    assert page.locator(".kept td:last-child .card").count() == 2


def test_a_notebook_shows_fractional_bins(results):
    values = re.findall(r"<td>(?:halves|whole)</td><td>([\d.]+)</td>", results._repr_html_().split(".frequencies")[1])
    assert values == ["0", "0.5", "1", "1.5", "2", "0", "1", "2", "3", "4"]


def test_the_reports_are_made_again_from_the_stored_tables(results):
    paths = [results.folder / name for name in ("report.txt", "report.html")]
    before = [path.read_bytes() for path in paths]
    remake_reports(Folder(results.folder))
    assert [path.read_bytes() for path in paths] == before
