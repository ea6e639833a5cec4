"""The studies in `configs/poker` run, and give the answers that are known."""

import functools
import re
from fractions import Fraction

import pytest

import cardsim
from cardsim.study.reading import read_study
from tests.support import ROOT, assert_near, planned

FOLDER = ROOT / "configs" / "poker"


@functools.cache
def results(name, most_trials=200_000):
    study = read_study(FOLDER / f"{name}.yaml").source
    for keys in (study.get("defaults", {}), *study["scenarios"]):
        keys |= dict.fromkeys(keys.keys() & {"trials", "keep"}, most_trials)
    return cardsim.run(study)


def mean(found, scenario, measure, column="mean"):
    return found.averages.set_index(["scenario", "measure"])[column][scenario, measure]


def test_range_hits():
    found = results("range_hits")
    on_one, on_all, on_texture = found.scenarios["deals"]
    assert on_one < on_all / 19_600 == 270
    assert mean(found, "ace_high_rainbow", "flush_draw") == 0 < mean(found, "all_flops", "flush_draw")
    assert 0 < on_texture < on_all


def test_equity_distribution():
    found = results("equity_distribution")
    groups = found.equity.query("player == 1").dropna(subset="group")
    assert len(groups.query("scenario == 'each_turn_card'")) == 49
    above = found.frequencies.query("value >= 0.6")["share"].sum()
    assert mean(found, "flopping_well", "60% or more") == pytest.approx(above)
    assert 0.1 < above < 0.5


def test_pql():
    found = results("pql")
    assert_near(found.equity["equity"][0], 0.85204, 200_000)  # the well-known equity of aces
    assert (
        0 < mean(found, "aces_lead_trail_and_win", "lead, trail, win") < mean(found, "ace_deuce_quartered", "quartered")
    )
    assert found.frequencies.sort_values("count")["label"].iloc[-1] == "TWO_PAIR"


def test_side_pots():
    chips = results("side_pots").averages.query("measure.str.startswith('chips')").groupby("scenario")["mean"].sum()
    assert chips.to_dict() == pytest.approx({"three_way_all_in": 1.5, "double_board": 0}, abs=1e-9)


def test_jackpots():
    found = results("jackpots", 3_000_000)
    assert 1e-5 < found.scenarios["probability"][0] < 1e-4
    hands = {800: 4, 50: 36, 25: 624, 9: 3744, 6: 5108, 4: 10_200, 3: 54_912, 2: 123_552, 1: 337_920}
    paid = Fraction(sum(pays * count for pays, count in hands.items()), 2_598_960)
    assert Fraction(mean(found, "pay_table", "return", "exact")) == paid


def test_omaha_draws():
    found = results("omaha_draws")
    assert found.frequencies["value"].max() == 17
    assert 0 < mean(found, "flush_draws", "to the nuts") < mean(found, "flush_draws", "any")


def test_training_set():
    deals = results("training_set", 5000).deals("hands", cards="numbers")
    assert len(deals) == 5000
    assert all(kind.kind in "if" for kind in deals.drop(columns="made_label").dtypes)
    assert deals["turn_equity"].corr(deals["result"]) > deals["flop_equity"].corr(deals["result"]) > 0.5


def test_each_expression_in_the_table_for_pql_is_sound():
    page = (ROOT / "docs" / "poker-questions.md").read_text(encoding="utf-8")
    cells = [
        line.split("|")[2] for line in page.partition("| PQL | cardsim |")[2].splitlines() if line.startswith("| `")
    ]
    expressions = [expression for cell in cells for expression in re.findall("`([^`]+)`", cell)]
    assert len(expressions) > 50
    for expression in expressions:
        variant = "omaha_hi_lo" if "low" in expression else "holdem"
        assert planned(game="poker", variant=variant, seats=2, frequency=expression).plan.frequencies
