import collections
import itertools
import json
import math
import re

import pytest
from scipy import stats

import cardsim
from cardsim import InputError
from cardsim.games.poker import joint
from cardsim.games.poker.ranges import read_range, write_range
from cardsim.model.text import Source, Text
from tests.support import assert_near, cli, planned, run_one


def read(written):
    return read_range(Text.of(Source(written, "range")))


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
    ],
)
def test_notation(written, combos, expansion):
    assert (len(read(written)), write_range(read(written))) == (combos, expansion)


def test_a_connector_with_a_plus_gets_a_warning(caplog):
    assert (len(read("AKs+")), caplog.text) == (4, "")
    assert len(read("T9s+")) == 4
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
    ],
)
def test_a_faulty_item_is_named(item):
    with pytest.raises(InputError, match=re.escape(f"'{item}'")):
        read(f"QQ, {item}, 32o")


@pytest.mark.parametrize("fair_chance", [0, 2], ids=["drawing again", "counting"])
def test_ranges_have_their_true_joint_distribution(monkeypatch, fair_chance):
    monkeypatch.setattr(joint, "_FAIR_CHANCE", fair_chance)
    ranges = ["AA:0.3,KsKh,AsKs:0.05", "AKs,QsQh", "AsQs,AhQh:0.7,KdKc,Js2s"]
    results = run_one(game="poker", players=[ranges[0], "Jh", *ranges[1:]], board="Js", trials=200_000, keep=200_000)
    deals = results.deals("it")
    cards = (deals["p1"] + deals["p2"] + deals["p3"] + deals["p4"] + deals["board"]).str.findall("..")
    assert (cards.map(lambda dealt: len(set(dealt))) == 13).all()

    seen, expected = collections.Counter(zip(deals["p1"], deals["p3"], deals["p4"], strict=True)), {}
    for choice in itertools.product(*(read(written).items() for written in ranges)):
        hands = tuple(write_range({combo: 1}) for combo, _ in choice)
        if len(set(re.findall("..", "".join(hands) + "JsJh"))) == 8:
            expected[hands] = float(math.prod(weight for _, weight in choice))
    assert seen.keys() == expected.keys()
    scale = 200_000 / sum(expected.values())
    assert stats.chisquare([seen[hands] for hands in expected], [scale * w for w in expected.values()]).pvalue > 1e-4


@pytest.mark.parametrize("players", [["QQ+,AK"] * 6, ["AA,KK"] * 4, ["22+"] * 10, ["AA,KK", "AA", "AA", "QQ+"]])
def test_ranges_that_nearly_always_clash_are_still_dealt(players):
    equities = run_one(game="poker", players=players, trials=100_000).equity["equity"]
    assert abs(equities[1] - equities[2]) < 0.01


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"players": ["AA"] * 3}, "cannot be dealt together"),
        ({"players": ["AA", "AA", "AK"]}, "cannot be dealt together"),
        ({"players": ["A2+"] * 5}, "clash too much to deal"),
        ({"players": ["AA", "KK"], "board": "AsAhAd"}, "no hand of the range 'AA' is left"),
    ],
)
def test_ranges_that_cannot_be_dealt_are_an_error_at_once(keys, words):
    with pytest.raises(InputError, match=words):
        planned(game="poker", **keys)


def test_the_cases_on_which_other_calculators_went_wrong():
    def first(*players, **keys):
        return run_one(game="poker", players=players, **keys).equity.drop(columns="hand").iloc[0]

    assert first("AA,AA,22", "KK").equals(first("AA,22", "KK"))
    assert 0 < first("AA,72o", "KK,QQ:0.7", board="Kc7d2h")["equity"] < 1
    chopping = first("5s4h", "random", board="KsJhTh8h8c")
    assert chopping["win"] == 0
    assert_near(chopping["tie"], 259 / 990, 10**6)


def test_intervals_cover_the_exact_equity_19_times_in_20():
    scenario = {
        "game": "poker",
        "players": ["AsAh", "KsKh"],
        "trials": 2000,
        "replicate": "${n}",
        "sweep": {"n": range(1000)},
    }
    aces = cardsim.run({"seed": 1, "scenarios": [scenario]}).equity.query("player == 1")
    assert 0.93 < ((aces["ci_low"] < 707495 / 856152) & (aces["ci_high"] > 707495 / 856152)).mean() < 0.97


def test_the_equity_command_gives_the_rows_of_a_study():
    printed = json.loads(
        cli("equity", "AsAh", "QQ+,AKs", "--board", "Kc7d2h", "--trials", "1e4", "--seed", 1, "--json").stdout
    )
    table = run_one(game="poker", players=["AsAh", "QQ+,AKs"], board="Kc7d2h", trials=10_000).equity
    assert [list(row) for row in printed["players"]] == [list(table.columns)] * 2
    assert [row["equity"] for row in printed["players"]] == table["equity"].tolist()
    assert "± 0.0" in cli("equity", "As2s3d4d", "random", "--variant", "omaha_hi_lo").stdout
    wrong = cli("equity", "AsAh", "QQ+,AKx")
    assert (wrong.returncode, wrong.stderr.startswith("player 2: 'AKx' is not")) == (2, True)


def test_check_shows_each_expansion(write):
    study = write("scenarios: [{game: poker, players: [AsAh, 'KK+, AKs:0.5']}]")
    assert "p2 has 9 combos: AcAd,AdKd:0.5,AcKc:0.5,KK" in cli("check", study).stdout
