import json
import re

import pytest

import cardsim
from cardsim import InputError
from cardsim.games.poker.ranges import read_range
from cardsim.games.poker.ranges.combos import write_combos
from cardsim.games.poker.variants import HOLDEM
from cardsim.text.located import Source, Text
from tests.support import cli, run_one


def read(written):
    return read_range(Text.of(Source(written, "range")), HOLDEM)


@pytest.mark.parametrize(
    ("written", "combos", "expansion"),
    [
        ("KdAh", 1, "AhKd"),
        ("AK", 16, "AKs,AKo"),
        ("tt+", 30, "AA,KK,QQ,JJ,TT"),
        ("A9s+", 20, "AKs,AQs,AJs,ATs,A9s"),
        ("T7o+", 36, "T9o,T8o,T7o"),
        ("66-88", 18, "88,77,66"),
        ("A5s - A3s", 12, "A5s,A4s,A3s"),
        ("76s-98s", 12, "98s,87s,76s"),
        ("AA,AA, AsAh\n22", 12, "AA,22"),
        ("KAs:0.5 QQ@25,JJ:0", 10, "AKs:0.5,QQ:0.25"),
        ("AA,[50]KK,A10s[/50],[2.5]22[/2.5]", 22, "AA,ATs:0.5,KK:0.5,22:0.025"),
        ("QhQs-TsTh", 3, "QhQs,JhJs,ThTs"),
        ("Ad Jd - Ad 9d", 3, "AdJd,AdTd,Ad9d"),
        ("8c7d-Tc9d", 3, "Tc9d,9c8d,8c7d"),
        ("KsKd+, AhJc+", 5, "AdAs,AhKc,AhQc,AhJc,KdKs"),
        ("JJ+!AA", 18, "KK,QQ,JJ"),
        ("JJ+ ! (AA, QQ) ! KsKh", 11, "KdKs,KdKh,KcKs,KcKh,KcKd,JJ"),
        ("TT+:QQ-55", 18, "QQ,JJ,TT"),
        ("22+:(55),AK:Axs:0.5", 10, "AKs:0.5,55"),
        ("QQ+,AA:0.5", 18, "AA:0.5,KK,QQ"),
        ("AA:0.5,QQ+", 18, "AA:0.5,KK,QQ"),
        ("QQ+:0.2,KK+:0.4,AA", 18, "AA,KK:0.4,QQ:0.2"),
        ("QQ+,KK:0", 12, "AA,QQ"),
        ("{AA-KK, AKs}", 16, "AA,AKs,KK"),
        ("[KK+, AKs:0.5]", 16, "AA,AKs:0.5,KK"),
        ("[99]", 6, "99"),
        ("[Ah Qh] [9s 9d]", 2, "AhQh,9d9s"),
        ("AA,[50](KK,QQ:0.5)[/50],{JJ,TT}@10", 30, "AA,KK:0.5,QQ:0.25,JJ:0.1,TT:0.1"),
    ],
)
def test_notation(written, combos, expansion):
    assert (len(read(written).hands), write_combos(read(written))) == (combos, expansion)


@pytest.mark.parametrize(
    ("percent", "published"),
    [
        ("5%", "88+,AJs+,KQs,AKo"),
        ("top 10%", "77+,A9s+,KTs+,QTs+,AJo+,KQo"),
        ("15 %", "77+,A7s+,K9s+,QTs+,JTs,ATo+,KTo+,QJo"),
        ("20%", "66+,A4s+,K8s+,Q9s+,J9s+,T9s,A9o+,KTo+,QTo+,JTo"),
        ("5%-10%", "77,ATs-A9s,KJs-KTs,QTs+,AQo-AJo,KQo"),
        ("5-10%:0.5, AA", "AA,[50]77,ATs-A9s,KJs-KTs,QTs+,AQo-AJo,KQo[/50]"),
        ("100%", "random"),
    ],
)
def test_top_percentages_are_those_of_pokerstoves_slider(percent, published):
    assert write_combos(read(percent)) == write_combos(read(published))


@pytest.mark.parametrize(
    ("written", "holds"),
    [
        *((written, lambda hand: "K" in hand) for written in ("Kx", "K?", "k*", "K? ")),
        *((written, lambda hand: "Kd" in hand) for written in ("Kd??", "Kd x", "Kd..")),
        ("Kxs", lambda hand: "K" in hand and hand[1] == hand[3]),
        ("KXo", lambda hand: "K" in hand and hand[1] != hand[3]),
        ("Kdxd", lambda hand: "Kd" in hand and hand[1] == hand[3]),
        ("*h*h", lambda hand: hand[1] == hand[3] == "h"),
        ("K?Q?", lambda hand: hand[::2] == "KQ"),
        ("??", lambda hand: True),
        ("any!Ax", lambda hand: "A" not in hand),
    ],
)
def test_a_mark_stands_for_any_card(written, holds):
    every, found = read("random"), read(written)
    assert set(map(found.write, found.hands.tolist())) == set(filter(holds, map(every.write, every.hands.tolist())))


def test_one_top_share_less_another_is_a_band():
    assert read("15%!5%").digest == read("5%-15%").digest
    assert len(read("22+!AA").hands) == 72


def test_items_that_overlap_in_part_may_not_differ_in_weight():
    with pytest.raises(InputError, match=r"give K.K. different weights, and neither is the narrower"):
        read("KK+:0.5,KK-QQ")


def test_a_connector_with_a_plus_gets_a_warning(caplog):
    assert (len(read("AKs+").hands), caplog.text) == (4, "")
    assert len(read("T9s+").hands) == 4
    assert "T9s-AKs would climb" in caplog.text


@pytest.mark.parametrize(
    "item",
    [
        "AKx",
        "AAs",
        "A",
        "AsAs",
        "A5s-A2o",
        "AKs-T8s",
        "AA-A2",
        "KK:2",
        "KK:",
        "KK@x",
        "[50]",
        "[/50]",
        "QQ:0.5",
        "KK--22",
        "0%",
        "120%",
        "15%6h",
        "JhJs-9h9d",
        "AxKx",
        "!AA",
        "22+!",
        "TT+:55",
        "x",
    ],
)
def test_a_faulty_item_is_named(item):
    with pytest.raises(InputError, match=re.escape(f"'{item}'")):
        read(f"QQ, {item}, 32o")


def test_the_cases_on_which_other_calculators_went_wrong():
    def first(*players, **keys):
        return run_one(game="poker", method="auto", players=players, **keys).equity.drop(columns="hand").iloc[0]

    assert first("AA,AA,22", "KK").equals(first("AA,22", "KK"))
    assert 0 < first("AA,72o", "KK,QQ:0.7", board="Kc7d2h")["equity"] < 1
    chopping = first("5s4h", "random", board="KsJhTh8h8c")
    assert (chopping["win"], chopping["tie"], chopping["exact"]) == (0, 259 / 990, "259/1980")


def test_intervals_cover_the_exact_equity_19_times_in_20():
    scenario = {
        "game": "poker",
        "players": ["AsAh", "KsKh"],
        "trials": 2000,
        "method": "sample",
        "replicate": "${n}",
        "sweep": {"n": range(1000)},
    }
    aces = cardsim.run({"seed": 1, "scenarios": [scenario]}).equity.query("player == 1")
    assert 0.93 < ((aces["ci_low"] < 707495 / 856152) & (aces["ci_high"] > 707495 / 856152)).mean() < 0.97


def test_the_equity_command_gives_the_rows_of_a_study():
    printed = json.loads(
        cli("equity", "AsAh", "QQ+,AKs", "--board", "Kc7d2h", "--trials", "1e3", "--seed", 1, "--json").stdout
    )
    table = run_one(game="poker", method="auto", players=["AsAh", "QQ+,AKs"], board="Kc7d2h", trials=1000).equity
    assert [list(row) for row in printed["players"]] == [list(table.columns)] * 2
    assert [row["equity"] for row in printed["players"]] == table["equity"].tolist()
    assert "± 0.0" in cli("equity", "As2s3d4d", "random", "--variant", "omaha_hi_lo").stdout
    assert "707495/856152" in cli("equity", "AsAh", "KsKh").stdout
    wrong = cli("equity", "AsAh", "QQ+,AKx")
    assert (wrong.returncode, wrong.stderr.startswith("player 2: 'AKx' is not")) == (2, True)


def test_check_shows_each_expansion(write):
    study = write("scenarios: [{game: poker, players: [AsAh, 'KK+, AKs:0.5']}]")
    assert "p2 has 9 combos: AcAd,AdKd:0.5,AcKc:0.5,KK" in cli("check", study).stdout
