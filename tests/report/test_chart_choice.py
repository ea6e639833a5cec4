"""The kind of chart that the page and Matplotlib each get for the same results."""

import itertools
from dataclasses import replace

import pytest

from cardsim.games.poker.scales import CARDS, STARTING_HANDS, combo_scale
from cardsim.model.scales import NUMBERS, PLAIN_LABELS
from cardsim.report.chart_choice import MATPLOTLIB, PAGE, choose_for_estimates, choose_for_histograms, choose_histogram

PAIRS = tuple(2 * value for value in "AKQJT98765432")


def numbers(count):
    return NUMBERS, [str(number) for number in range(count)]


def words(count):
    return PLAIN_LABELS, [f"word {number}" for number in range(count)]


def hands(count):
    return STARTING_HANDS, STARTING_HANDS.labels[:count]


def combos(count):
    return combo_scale(), combo_scale().labels[:count]


def scales_and_points(dimensions):
    scales, labels = zip(*dimensions, strict=True)
    return scales, list(itertools.product(*labels))


@pytest.mark.parametrize(
    ("dimensions", "on_page", "in_matplotlib"),
    [
        ([hands(10)], ("LABEL_GRID", 0), ("LABEL_GRID", 0)),
        ([hands(9)], ("BARS", 0), ("POINTS", 0)),
        ([(PLAIN_LABELS, STARTING_HANDS.labels)], ("DISTRIBUTION", 0), ("DISTRIBUTION", 0)),
        ([(CARDS, CARDS.labels[3:])], ("LABEL_GRID", 0), ("LABEL_GRID", 0)),
        ([numbers(4), (replace(STARTING_HANDS, labels=PAIRS), PAIRS)], ("HEAT_MAP", 0), ("HEAT_MAP", 0)),
        ([combos(9)], ("BARS", 0), ("POINTS", 0)),
        ([combos(10)], ("DISTRIBUTION", 0), ("DISTRIBUTION", 0)),
        ([words(40)], ("BARS", 0), ("POINTS", 0)),
        ([numbers(3), words(41)], ("DISTRIBUTION", 1), ("DISTRIBUTION", 1)),
        ([words(10), words(41)], ("HEAT_MAP", 0), ("HEAT_MAP", 1)),
        ([numbers(41)], ("CURVES", 0), ("CURVES", 0)),
        ([numbers(12), hands(169)], ("LABEL_GRID", 1), ("LABEL_GRID", 1)),
        ([numbers(13), hands(169)], ("LABEL_GRID", 1), ("HEAT_MAP", 0)),
        ([words(8), numbers(3)], ("CURVES", 1), ("CURVES", 1)),
        ([words(9), numbers(3)], ("HEAT_MAP", 1), ("CURVES", 1)),
        ([words(10), numbers(3)], ("HEAT_MAP", 1), ("HEAT_MAP", 1)),
        ([numbers(2)], ("BARS", 0), ("CURVES", 0)),
        ([numbers(70), numbers(100)], ("BARS", 1), ("HEAT_MAP", 1)),
    ],
)
def test_estimates_over_sweeps_or_groups(dimensions, on_page, in_matplotlib):
    choices = [choose_for_estimates(*scales_and_points(dimensions), medium) for medium in (PAGE, MATPLOTLIB)]
    assert [(choice.kind.name, choice.main) for choice in choices] == [on_page, in_matplotlib]


def test_the_user_may_choose_what_runs_along_the_bottom():
    assert choose_for_estimates(*scales_and_points([hands(169)]), MATPLOTLIB, along=0).kind.name == "POINTS"


@pytest.mark.parametrize(
    ("axes", "kinds"),
    [
        ([numbers(16)], ["BARS", "COLUMNS"]),
        ([numbers(17)], ["COLUMNS", "COLUMNS"]),
        ([hands(169)], ["LABEL_GRID", "LABEL_GRID"]),
        ([numbers(5), numbers(60)], ["HEAT_MAP", "HEAT_MAP"]),
        ([numbers(5), numbers(61)], ["BARS", "HEAT_MAP"]),
    ],
)
def test_one_histogram(axes, kinds):
    assert [choose_histogram(*scales_and_points(axes), medium).name for medium in (PAGE, MATPLOTLIB)] == kinds


@pytest.mark.parametrize(
    ("scale", "histograms", "bins", "kind"),
    [
        (NUMBERS, 9, 100, "CURVES"),
        (NUMBERS, 10, 20, "HEAT_MAP"),
        (PLAIN_LABELS, 3, 16, "COLUMNS"),
        (PLAIN_LABELS, 3, 17, "HEAT_MAP"),
    ],
)
def test_several_histograms_in_matplotlib(scale, histograms, bins, kind):
    assert choose_for_histograms(scale, histograms, bins, MATPLOTLIB).name == kind


def test_several_histograms_on_the_page():
    assert choose_for_histograms(NUMBERS, 180, 20, PAGE).name == "HEAT_MAP"
    assert choose_for_histograms(NUMBERS, 181, 20, PAGE) is None
